"""The loss that the estimator minimises, summed a block of rows at a time (chapter 12)."""

from collections.abc import Iterator
from functools import cached_property, reduce
from operator import iadd

import numpy as np

from logitlab.fitting.design import Copied, Design, Indices, Mask, spread_out
from logitlab.fitting.families import Binary, Softmax, class_grams, gram, squared
from logitlab.models import penalties
from logitlab.shapes import Matrix, Vector


class Objective:
    """L(θ) = Σ weightᵢ · cross-entropyᵢ + (l2/2)‖w‖², where θ = W.ravel() multiplies Z.

    W has shape (d,) for two classes, and (d, K) for more.
    """

    def __init__(
        self, design: Design, y: Indices, K: int, weights: Vector | None = None, l2: float = 0.0
    ) -> None:
        self.design, self.y, self.K, self.weights, self.l2 = design, y, K, weights, l2
        self.family = Binary(y) if K == 2 else Softmax(y)
        self.shape = (design.d,) if K == 2 else (design.d, K)
        if weights is None:
            counts = [float(np.count_nonzero(y == k)) for k in range(K)]
        else:
            counts = np.bincount(y, weights, K).tolist()
        self.counts, self.total = np.array(counts), sum(counts)  # each class's weight, and all
        self.shares = self.counts / self.total
        self.thinning = 1.0  # in a sample, the most rows that any one row stands for
        self._theta, self._has_loss = b"", False
        self._kept: dict[int, Matrix] = {}

    def on(self, design: Design) -> "Objective":
        """The same problem in other coordinates."""
        return Objective(design, self.y, self.K, self.weights, self.l2)

    def sample(self, index: Indices, stands_for: Vector) -> "Objective":
        """An estimate of L from a few rows, each weighted up for those that were left out."""
        weights = stands_for if self.weights is None else stands_for * self.weights[index]
        sample = Objective(self.design.only(index), self.y[index], self.K, weights, self.l2)
        sample.thinning = self.thinning * float(stands_for.max())
        return sample

    def loss(self, theta: Vector) -> float:
        """L(θ)."""
        self._visit(theta, with_loss=True)
        return self._loss

    def gradient(self, theta: Vector, with_loss: bool = True) -> Vector:
        """∇L(θ), in the shape of θ. It is quicker if no one will go on to ask for L(θ)."""
        self._visit(theta, with_loss)
        return self._gradient

    def _visit(self, theta: Vector, with_loss: bool) -> None:
        """Find ∇L, and perhaps L, in one pass over the rows, unless the last pass has done so."""
        if theta.tobytes() == self._theta and (self._has_loss or not with_loss):
            return
        W = theta.reshape(self.shape)
        loss, gradient = self._penalty(W) if self.l2 else (0.0, np.zeros(self.shape))
        for part, Z in self.design.blocks():
            losses, slope = self.family.loss_and_slope(Z.times(W), part, with_loss)
            weights = None if self.weights is None else self.weights[part]
            gradient += Z.transposed_times(slope if weights is None else (slope.T * weights).T)
            if losses is not None:
                loss += float((losses if weights is None else losses * weights).sum())
            if self.design.stored:  # then there is room to keep the slopes for a Hessian
                self._kept[part.start] = slope
        self._theta, self._has_loss = theta.tobytes(), with_loss
        self._loss, self._gradient = loss, gradient.ravel()

    def _penalty(self, W: Matrix) -> tuple[float, Matrix]:
        """The penalty and its gradient. It falls on the weights in the user's own units."""
        design, w = self.design, self.design.unscaled(W)
        gradient = penalties.l2_gradient(w, self.l2)
        if design.scale is not None:  # the chain rule, back through `unscaled`
            gradient[1:] = (gradient[1:].T / design.scale).T
        if design.basis is not None:
            gradient = design.basis.T @ gradient
        return penalties.l2_penalty(w, self.l2), gradient

    def _slopes(self, theta: Vector) -> Iterator[tuple[Matrix, Matrix, slice, Vector | None]]:
        """For each block: Z, the slopes at θ, the rows and their weights."""
        known = self._kept and theta.tobytes() == self._theta
        W = theta.reshape(self.shape)
        for part, Z in self.design.copies():
            if known:
                slope = self._kept[part.start]
            else:
                slope = self.family.loss_and_slope(Copied(Z).times(W), part, with_loss=False)[1]
            yield Z, slope, part, None if self.weights is None else self.weights[part]

    def hessian(self, theta: Vector, free: Mask | None = None) -> Matrix:
        """The Hessian of the cross-entropies alone, for the free entries of θ or for all."""
        return reduce(iadd, (self.family.hessian(*block, free) for block in self._slopes(theta)))

    def class_hessians(self, theta: Vector) -> Matrix:
        """Only the parts of the softmax Hessian that tie a class to itself, shape (K, d, d)."""
        blocks = self._slopes(theta)
        return reduce(iadd, (class_grams(Z, slope, weights) for Z, slope, _, weights in blocks))

    def gram(self) -> Matrix:
        """ZᵀZ, with each row counted by its weight, shape (d, d)."""
        blocks, weights = self.design.copies(), self.weights
        return reduce(
            iadd, (squared(Z) if weights is None else gram(Z, weights[part]) for part, Z in blocks)
        )

    @cached_property
    def class_sums(self) -> Matrix:
        """ZᵀY: the weighted sum of each class's rows, shape (d, K)."""
        sums = np.zeros((self.design.d, self.K))
        for part, Z in self.design.blocks():
            for k in range(self.K):
                member = (self.y[part] == k).astype(float)
                if self.weights is not None:
                    member *= self.weights[part]
                sums[:, k] += Z.transposed_times(member)
        return sums

    @cached_property
    def ridge(self) -> Matrix:
        """The Hessian of the penalty on one weight vector, shape (d, d)."""
        if self.design.scale is None:
            return penalties.l2_hessian(np.empty(self.design.d), self.l2)
        T = np.sqrt(self.l2) * self.design.unscaled(np.eye(self.design.d))[1:]
        return T.T @ T

    def start(self) -> Vector:
        """The best θ that ignores the features: its intercepts give each class its share."""
        W, logs = np.zeros(self.shape), np.log(self.counts)
        W[0] = logs[1] - logs[0] if self.K == 2 else logs - logs.mean()
        return W.ravel()

    @cached_property
    def null_loss(self) -> float:
        """L at that start, with no pass over the rows."""
        return -float(self.counts @ np.log(self.shares))

    def largest_change(self, step: Vector) -> float:
        """The most that this step in θ moves any row's log-odds. It has no units."""
        W = step.reshape(self.shape)
        changes = [self.family.largest(Z.times(W)) for _, Z in self.design.blocks()]
        return changes[0] if len(changes) == 1 else float(np.max(changes))

    def largest_term(self, step: Vector) -> float:
        """The most that this step typically adds through one column, though others may undo it."""
        return float(np.abs(step.reshape(self.shape).T * self._typical).max())

    @cached_property
    def _typical(self) -> Vector:
        return np.abs(self.design.build(spread_out(self.design.n, 200))).mean(axis=0)
