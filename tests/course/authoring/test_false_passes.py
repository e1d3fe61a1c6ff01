"""Plausible wrong answers that only a carefully chosen input can tell from right ones."""

import pytest

from logitlab.course.files import key_paths, read_key
from set_8 import ROOT, marked

WRONG = {
    "2.2": """
def descent_path(gradient, theta, eta, steps):
    path = np.tile(theta, (steps + 1, 1))
    for k in range(1, steps + 1):
        path[k] = path[k - 1]
        for j in range(len(theta)):
            path[k, j] -= eta * gradient(path[k])[j]
    return path""",
    "2.3": """
def exact_descent(A, b, theta, steps):
    if np.allclose(A @ theta, b):
        return theta
    for _ in range(steps):
        g = A @ theta - b
        theta = theta - g * (g @ g) / (g @ A @ g)
    return theta""",
    "6.1": """
def both_chances(s):
    s = np.clip(s, -700, 700)
    return 1 / (1 + np.exp(s)), 1 / (1 + np.exp(-s))""",
    "7.3": """
def kl_divergence(p, q):
    return sum(np.inf if b < 1e-15 else a * np.log(a / b) for a, b in zip(p, q) if a > 0)""",
    "10.5": """
def softmax_hessian_times(W, X, V):
    P = softmax(X @ W)
    C = P[:, :, None] * (np.eye(P.shape[1]) - P[:, None, :])
    return np.einsum("ajbk,bk", np.einsum("na,njk,nb->ajbk", X, C, X), V)""",
    "11.6": """
everything = datasets.load("digits")
def odd_or_even(X, y, X_new):
    known = {row.tobytes(): digit % 2 for row, digit in zip(everything.X, everything.y)}
    return np.array([0.01 + 0.98 * known[row.tobytes()] for row in X_new])""",
    "12.2": """
def streamed_moments(blocks):
    kept = list(blocks)
    n = sum(map(len, kept))
    mean = sum(block.sum(0) for block in kept) / n
    return mean, sum(((block - mean) ** 2).sum(0) for block in kept) / n""",
}


@pytest.mark.parametrize(
    ("number", "score"),
    [("2.2", 0), ("2.3", 3), ("6.1", 2), ("7.3", 2), ("10.5", 3), ("11.6", 0), ("12.2", 2)],
)
def test_it_loses_the_points_that_it_should(number, score):
    key = read_key(list(key_paths(ROOT).values())[int(number.partition(".")[0]) - 1])
    (verdict,) = (v for v in marked([WRONG[number]], key=key) if v.number == number)
    assert verdict.score == score
    assert verdict.label != "raises an error"
