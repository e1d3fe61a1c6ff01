"""Softmax regression: logistic regression for K classes (chapter 10).

X has shape (n, d) and W (d, K), with one column a class and the intercepts in row 0.
The scores S = XW, the probabilities P and the one-hot labels Y are all (n, K).
"""

import numpy as np
from numpy.typing import ArrayLike

from logitlab.shapes import Matrix, Vector


def log_sum_exp(S: Matrix) -> Vector:
    """log Σₖ exp(sₖ) for each row, with the row's maximum taken out so that exp cannot overflow."""
    top = S.max(axis=-1, keepdims=True)
    return top[..., 0] + np.log(np.exp(S - top).sum(axis=-1))


def softmax(S: Matrix) -> Matrix:
    """pₖ = exp(sₖ) / Σⱼ exp(sⱼ) for each row: make positive, then normalise."""
    E = np.exp(S - S.max(axis=-1, keepdims=True))
    return E / E.sum(axis=-1, keepdims=True)


def one_hot(y: ArrayLike, K: int) -> Matrix:
    """Labels in {0, …, K − 1}, shape (n,), as rows of zeros with a single one, shape (n, K)."""
    return np.equal.outer(y, np.arange(K)).astype(float)


def loss(W: Matrix, X: Matrix, Y: Matrix) -> float:
    """L(W) = −Σᵢ Σₖ yᵢₖ log pᵢₖ, where log pᵢₖ = sᵢₖ − log Σⱼ exp(sᵢⱼ)."""
    S = X @ W
    return float(np.sum(Y * (log_sum_exp(S)[:, None] - S)))


def gradient(W: Matrix, X: Matrix, Y: Matrix) -> Matrix:
    """∇L(W) = Xᵀ(P − Y), shape (d, K)."""
    return X.T @ (softmax(X @ W) - Y)


def hessian(W: Matrix, X: Matrix) -> Matrix:
    """∇²L(W), shape (dK, dK), with the weights in the order of W.ravel().

    Between classes j and k it is XᵀMX, with M = diag(pⱼ(δⱼₖ − pₖ)).
    """
    P, (d, K) = softmax(X @ W), W.shape
    H = np.empty((d, K, d, K))
    for j, k in np.ndindex(K, K):
        H[:, j, :, k] = (X.T * (P[:, j] * ((j == k) - P[:, k]))) @ X
    return H.reshape(d * K, d * K)
