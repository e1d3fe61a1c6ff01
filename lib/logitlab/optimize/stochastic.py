"""Descent on noisy gradients: batches, SGD, momentum, AdaGrad and Adam (chapter 3).

Each optimiser takes a stream of gradient functions, such as one for each batch. It yields
the start and then one iterate for each function. θ and every gradient g have shape (d,).
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from logitlab.shapes import Gradient, Matrix, Vector


def batches(n: int, size: int, rng: np.random.Generator) -> list[NDArray[np.int64]]:
    """One epoch: the row numbers 0, …, n − 1, shuffled and cut up. The last cut may be short."""
    order = rng.permutation(n)
    return [order[start : start + size] for start in range(0, n, size)]


def batch_gradients(
    gradient: Callable[[Vector, Matrix, Vector], Vector],
    X: Matrix,
    y: Vector,
    size: int,
    epochs: int,
    rng: np.random.Generator,
) -> Iterator[Gradient]:
    """For each batch of X (n, d) and y (n,), the function θ ↦ its rows' mean gradient.

    gradient(θ, X, y) is a sum over the rows that it is given.
    """

    def mean_gradient(theta: Vector, rows: NDArray[np.int64]) -> Vector:
        return gradient(theta, X[rows], y[rows]) / len(rows)

    for _ in range(epochs):
        for rows in batches(len(y), size, rng):
            yield partial(mean_gradient, rows=rows)


def sgd(
    gradients: Iterable[Gradient], theta: Vector, eta: float, tau: float = np.inf
) -> Iterator[Vector]:
    """Step against each gradient in turn: θ ← θ − ηₖ g, where ηₖ = η / (1 + k/τ), k = 0, 1, …"""
    yield theta
    for k, gradient in enumerate(gradients):
        theta = theta - eta / (1 + k / tau) * gradient(theta)
        yield theta


def momentum(
    gradients: Iterable[Gradient], theta: Vector, eta: float, gamma: float = 0.9
) -> Iterator[Vector]:
    """Step against a fading sum of the gradients: v ← γv + g, then θ ← θ − ηv."""
    v = np.zeros(np.shape(theta))
    yield theta
    for gradient in gradients:
        v = gamma * v + gradient(theta)
        theta = theta - eta * v
        yield theta


def adagrad(
    gradients: Iterable[Gradient], theta: Vector, eta: float, eps: float = 1e-8
) -> Iterator[Vector]:
    """Give each entry its own step size: r ← r + g², then θ ← θ − η g / (√r + ε)."""
    r = np.zeros(np.shape(theta))
    yield theta
    for gradient in gradients:
        g = gradient(theta)
        r = r + g**2
        theta = theta - eta * g / (np.sqrt(r) + eps)
        yield theta


def adam(
    gradients: Iterable[Gradient],
    theta: Vector,
    eta: float,
    gamma: float = 0.9,
    rho: float = 0.999,
    eps: float = 1e-8,
) -> Iterator[Vector]:
    """Keep fading means v of g and r of g², then θ ← θ − η v̂ / (√r̂ + ε)."""
    v = r = np.zeros(np.shape(theta))
    yield theta
    for k, gradient in enumerate(gradients, start=1):
        g = gradient(theta)
        v = gamma * v + (1 - gamma) * g
        r = rho * r + (1 - rho) * g**2
        # Divide so that the weights in each mean sum to 1.
        v_hat, r_hat = v / (1 - gamma**k), r / (1 - rho**k)
        theta = theta - eta * v_hat / (np.sqrt(r_hat) + eps)
        yield theta
