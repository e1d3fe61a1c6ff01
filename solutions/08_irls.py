# %% [markdown]
# # Problem set 8: IRLS
#
# [Chapter 8](../notebooks/08_irls.ipynb) turned Newton's method into a loop of weighted least
# squares. Nothing in that loop was special to yes-or-no labels. Here you take it apart, and then
# reuse it to fit counts, a different S-curve, and a line that shrugs off outliers.
#
# Run the next cell first. Then, for each exercise, write your answer, run its cell, and run the
# `check` below it. Every `X` already has its leading column of ones.
#
# Two things are called weights here: the model's $w$, one for each column, and the *row weights*
# $m$. To fit targets `b` with row weights `m`, call `weighted_least_squares(X, m, mb=m * b)`.

# %%
import math

import numpy as np

from logitlab.course.checker import Checker
from logitlab.models.least_squares import least_squares, weighted_least_squares
from logitlab.models.logistic import logistic

check = Checker("08_irls")

# %% tags=["grading"]
from logitlab.course.exercise import Exercise, Written
from logitlab.models.features import with_intercept


def design(rng, n, d):
    return with_intercept(rng.normal(size=(n, d - 1)).round(1))


def labelled(rng):
    for n, d in (3, 2), (6, 2), (9, 3), (14, 4):
        y = rng.permutation(np.arange(n) % 2).astype(float)
        yield dict(X=design(rng, n, d), y=y, w=rng.uniform(0.2, 0.7, d).round(2))
    w = rng.uniform(0.2, 0.6, 3).round(2) * [-1, 1, -1]
    yield dict(X=design(rng, 10, 3), y=(np.arange(10) % 3 == 1).astype(float), w=w)


# %% [markdown]
# ## 8.1 The working response
#
# IRLS never fits the labels themselves. It fits stand-ins $b$ that live on the scale of the scores
# (§8.3). Compute them for the current weights $w$.
#
# One of the points is for getting $b$ right when a score is as large as ±50. There $\mu$ can round
# to exactly 1, yet $b$ is a perfectly ordinary number if the label agrees with the score.


# %%
def working_response(X, y, w):
    """The working response b, shape (n,), for X (n, d), labels y (n,) in {0, 1} and w (d,)."""
    s = X @ w
    mu = logistic(s)
    moves = np.where(y == 1, 1 / mu, -1 / logistic(-s))
    return s + moves


# %% tags=["grading"]
exercise = Exercise(working_response, points=3, minutes=10, level="warm-up", see="8.3")
exercise.hints(
    "The label is y − μ away, on the scale of probabilities. If the curve were as steep "
    "everywhere as it is here, how far would the score have to move?",
    "Divide y − μ by the slope μ(1 − μ), and add the score. For large scores, write that fraction "
    "out once for y = 1 and once for y = 0, and cancel. Get 1 − μ from the curve's symmetry, and "
    "not by subtracting.",
    "Take s = log 3 = 1.099 and y = 0. Then μ = 0.75, and the slope is 0.1875. The fraction is "
    "−0.75/0.1875 = −4, which is also −1/(1 − μ). So b = −2.901.",
    case=dict(X=[[1.0]], y=[0.0], w=[np.log(3)]),
)
exercise.milestones(s="the scores", mu="the probabilities", moves="how far each score must move")
exercise.inputs(labelled)


@exercise.extremes(
    "scores near ±50",
    points=1,
    hint=(
        "Where does μ round to 1 in your code, and what is then lost? Cancel on paper, once for "
        "each label."
    ),
)
def _(rng):
    far = rng.uniform(45, 55, 2).round(1)
    X = with_intercept(np.array([far[0], -far[1], 0.5]))
    yield dict(X=X, y=np.array([1.0, 0.0, 1.0]), w=np.array([0.0, 1.0]))


@exercise.mistake(
    "It looks as if you multiplied y − μ by the weights. "
    "How far must the score move to shift μ that much?",
    see="8.3",
)
def _(X, y, w):
    mu = logistic(X @ w)
    return X @ w + mu * (1 - mu) * (y - mu)


@exercise.mistake(
    "There is a sign error in the correction. Should a label of 1 pull b above the score, or "
    "below it?",
    see="8.3",
)
def _(X, y, w):
    mu = logistic(X @ w)
    return X @ w + (mu - y) / (mu * (1 - mu))


@exercise.mistake("This is how far each score should move, not where it should end up.", see="8.3")
def _(X, y, w):
    mu = logistic(X @ w)
    return (y - mu) / (mu * (1 - mu))


@exercise.mistake(
    "You added y − μ, a difference of probabilities, to a score. What converts one scale into the "
    "other?",
    see="8.3",
)
def _(X, y, w):
    return X @ w + y - logistic(X @ w)


@exercise.mistake(
    "At a large score μ rounds to 1, and your fraction becomes 0/0. Write it out for y = 1 and for "
    "y = 0: does anything cancel?",
    see="8.5",
)
def _(X, y, w):
    mu = logistic(X @ w)
    return X @ w + (y - mu) / (mu * (1 - mu))


@exercise.mistake(
    "Your denominator survives a large score, but y − μ has rounded to 0 above it. Two tiny "
    "numbers can have a ratio that is not tiny.",
    see="8.5",
)
def _(X, y, w):
    s = X @ w
    return s + (y - logistic(s)) / (logistic(s) * logistic(-s))


@exercise.mistake(
    "Only one factor of m has ended up below the line. How does Python read a / b * c?", see="8.3"
)
def _(X, y, w):
    mu = logistic(X @ w)
    return X @ w + (y - mu) / mu * (1 - mu)


@exercise.alternative
def _(X, y, w):
    signs = 2 * y - 1
    return [s + t * (1 + math.exp(-t * s)) for s, t in zip(X @ w, signs, strict=True)]


# %% [markdown] tags=["solution"]
# **Solution.** The definition is $b = s + (y-\mu)/\big(\mu(1-\mu)\big)$. For $y = 1$ the factor
# $1-\mu$ cancels and leaves $s + 1/\mu$; for $y = 0$ the factor $\mu$ cancels and leaves
# $s - 1/(1-\mu)$. Cancelling on paper spares the computer a 0/0. It also shows that $b$ is always
# at least 1 away from $s$, on the side of the label.

# %% [markdown]
# ## 8.2 An interval for a probability
#
# A flight director has little use for a weight's standard error, and would rather have an interval
# for the *risk* at one temperature. Figure 8.6 drew a band of them. Now compute one yourself.
#
# The fitted weights `w` have covariance matrix about $H^{-1}$, where $H = X^\top M X$ is the
# Hessian at the fit. So the score $x^\top w$ of a new example $x$ has variance $x^\top H^{-1} x$.
# Take 1.96 standard errors either side of that score, and turn both ends into probabilities.


# %%
def risk_interval(X, w, x):
    """The 95% interval (low, high) for the probability at x (d,), from X (n, d) and w (d,)."""
    mu = logistic(X @ w)
    H = (X.T * mu * (1 - mu)) @ X
    variance = x @ np.linalg.solve(H, x)
    spread = 1.96 * np.sqrt(variance)
    return logistic(x @ w - spread), logistic(x @ w + spread)


# %% tags=["grading"]
from logitlab.models.logistic import hessian

# The tolerance admits the exact quantile 1.95996… as well as 1.96.
exercise = Exercise(risk_interval, points=3, minutes=15, level="core", see="8.8", rtol=1e-3)
exercise.hints(
    "On which scale is the error roughly normal: the score's or the probability's?",
    "The score's. Build H from the rows of X, each with its own μ(1 − μ). Solve with it to get "
    "xᵀH⁻¹x, and take the square root. Go 1.96 of those either side of the new score, and apply "
    "the logistic function last.",
    "Take only an intercept, four rows and w = 0. Each row has the weight 0.25, so H = 1, and the "
    "standard error of the score is 1. The scores −1.96 and 1.96 give the interval from 0.123 to "
    "0.877.",
    case=dict(X=[[1.0], [1.0], [1.0], [1.0]], w=[0.0], x=[1.0]),
)
exercise.milestones(
    mu="the probabilities of the rows of X",
    H="the Hessian",
    variance="the variance of the new score",
    spread="1.96 standard errors",
)


@exercise.inputs
def _(rng):
    for n, d in (6, 2), (20, 2), (30, 3), (40, 3):
        x = np.r_[1, rng.uniform(0.5, 1.5, d - 1).round(1)]
        yield dict(X=design(rng, n, d), w=rng.uniform(0.3, 1, d).round(2), x=x)
    w = rng.uniform(0.5, 1, d).round(2) * [-1, 1, -1]
    yield dict(X=design(rng, n, d), w=w, x=x * [1, -1, 1])


def around(score, error):
    return logistic(score - 1.96 * error), logistic(score + 1.96 * error)


@exercise.mistake("You stepped 1.96 variances either side of the score. Check the units.", "8.8")
def _(X, w, x):
    return around(x @ w, x @ np.linalg.solve(hessian(w, X), x))


@exercise.mistake(
    "Your interval widens as the loss curves more sharply. Should more data make you less sure?",
    see="8.8",
)
def _(X, w, x):
    return around(x @ w, np.sqrt(x @ hessian(w, X) @ x))


@exercise.mistake(
    "You used each weight's own variance and left out how the weights vary together. An error in "
    "the slope can be offset by one in the intercept.",
    see="8.8",
)
def _(X, w, x):
    return around(x @ w, np.sqrt(x**2 @ np.diag(np.linalg.inv(hessian(w, X)))))


@exercise.mistake("That is the interval for the score. One step is left.", see="8.8")
def _(X, w, x):
    return x @ w + np.array([-1.96, 1.96]) * np.sqrt(x @ np.linalg.solve(hessian(w, X), x))


@exercise.mistake(
    "You added an error in the score to a probability, which can take it outside [0, 1]. Do the "
    "two steps in the other order.",
    see="8.8",
)
def _(X, w, x):
    error = np.sqrt(x @ np.linalg.solve(hessian(w, X), x))
    return logistic(x @ w) + np.array([-1.96, 1.96]) * error


@exercise.mistake(
    "Every row of your H has the new example's μ(1 − μ). Whose μ should weight each row of X?",
    see="8.1",
)
def _(X, w, x):
    mu = logistic(x @ w)
    return around(x @ w, np.sqrt(x @ np.linalg.solve(mu * (1 - mu) * X.T @ X, x)))


@exercise.alternative
def _(X, w, x):
    rows = X / (2 * np.cosh(X @ w / 2))[:, None]
    error = np.linalg.norm(np.linalg.pinv(rows).T @ x)
    return [1 / (1 + math.exp(z * error - x @ w)) for z in (1.959964, -1.959964)]


# %% [markdown] tags=["solution"]
# **Solution.** One solve gives $H^{-1}x$, with no need for the whole inverse. The logistic
# function is increasing, so the true probability lies between the two transformed ends exactly when
# the true score lies between the original ones. The interval keeps its 95%, stays inside $(0, 1)$,
# and is lopsided near either end, as it should be.

# %% [markdown]
# ## 8.3 Counts
#
# To predict a count, such as visits to a doctor in a year, *Poisson regression* takes the mean to
# be $\mu = e^{s}$, with $s = x^\top w$. Up to a constant, minus its log-likelihood is
#
# $$L(w) = \sum_i \big(e^{s_i} - y_i s_i\big).$$
#
# Find the gradient and the Hessian, and follow §8.2 to write Newton's step as weighted least
# squares. What are the row weights $m$ now, and what is $b$? Return $w$ after **one** step.


# %%
def poisson_step(X, y, w):
    """The next iterate, shape (d,), for X (n, d), counts y (n,) and the current w (d,)."""
    s = X @ w
    mu = np.exp(s)
    mb = mu * s + y - mu
    return weighted_least_squares(X, mu, mb=mb)


# %% tags=["grading"]
exercise = Exercise(poisson_step, points=4, minutes=15, level="core", see="8.2")
exercise.hints(
    "In §8.2 the row weights were the slope of μ with respect to s. What is that slope here?",
    "The gradient is Xᵀ(μ − y), as before, and the row weights are m = μ. So b = s + (y − μ)/m "
    "once more. Remember that `weighted_least_squares` takes m times b.",
    "Take only an intercept, counts of 2 and 4, and w = log 2 = 0.693. Both rows have μ = 2, so "
    "their b are 0.693 and 1.693. The weights are equal, and the fit is the plain mean, 1.193.",
    case=dict(X=[[1.0], [1.0]], y=[2.0, 4.0], w=[np.log(2)]),
)
exercise.milestones(s="the scores", mu="the means μ", mb="the row weights times b")


@exercise.inputs
def _(rng):
    for n, d in (4, 2), (8, 2), (12, 3), (20, 4):
        X = design(rng, n, d)
        X[:, 1] += np.linspace(-1, 1, n).round(2)
        yield dict(X=X, y=1.0 * rng.poisson(3, n), w=rng.uniform(0.1, 0.5, d).round(2))
    yield dict(X=X, y=1.0 * rng.poisson(1, n), w=-rng.uniform(0.1, 0.5, d).round(2))


@exercise.mistake(
    "The weights μ(1 − μ) belong to the logistic curve. What is the slope of this model's μ as a "
    "function of s?",
    see="8.1",
)
def _(X, y, w):
    s = X @ w
    m = np.exp(s) * (1 - np.exp(s))
    return weighted_least_squares(X, m, mb=m * s + y - np.exp(s))


@exercise.mistake(
    "You passed b where weighted_least_squares wants the product of the weights and b.", see="8.5"
)
def _(X, y, w):
    mu = np.exp(X @ w)
    return weighted_least_squares(X, mu, mb=X @ w + (y - mu) / mu)


@exercise.mistake(
    "Your b is right, but you gave every row the same say. Are these targets equally noisy?", "8.4"
)
def _(X, y, w):
    mu = np.exp(X @ w)
    return least_squares(X, X @ w + (y - mu) / mu)


@exercise.mistake("That is the change in w. Return where the step lands.", see="8.2")
def _(X, y, w):
    mu = np.exp(X @ w)
    return weighted_least_squares(X, mu, mb=y - mu)


@exercise.mistake("A sign error: your step has the right length, but it goes uphill.", see="8.2")
def _(X, y, w):
    mu = np.exp(X @ w)
    return w + weighted_least_squares(X, mu, mb=mu - y)


@exercise.alternative
def _(X, y, w):
    mu = np.exp(X.dot(w))
    return w - np.linalg.inv(X.T @ np.diag(mu) @ X) @ X.T @ (mu - y)


# %% [markdown] tags=["solution"]
# **Solution.** The gradient is $X^\top(\mu - y)$, just as before. Since $d\mu/ds = \mu$, the
# Hessian is $X^\top M X$ with $M = \operatorname{diag}(\mu)$, and the algebra of §8.2 goes through
# unchanged: $b = s + (y - \mu)/\mu$. A Poisson count has variance $\mu$, so once again each row
# weight is the variance of the label.

# %% [markdown]
# ## 8.4 A line that ignores outliers
#
# Huber's loss charges a miss $r = y - x^\top w$ the usual $r^2/2$ while $|r| \le \delta$, and only
# $\delta(|r| - \delta/2)$ beyond that. Its derivative is therefore $r$ for small misses and
# $\pm\delta$ for large ones.
#
# Write that derivative as $m \cdot r$. Setting the gradient to zero then gives
# $X^\top M (y - Xw) = 0$: weighted least squares, with row weights that depend on the fit. So
# start from the ordinary least-squares fit and, `steps` times over, work out $m$ and refit.
#
# One point is for coping with a row that the line passes through exactly.


# %%
def robust_line(X, y, delta, steps):
    """The line's w, shape (d,), after `steps` reweighted fits to X (n, d) and y (n,)."""
    w = least_squares(X, y)
    for _ in range(steps):
        misses = y - X @ w
        m = delta / np.maximum(np.abs(misses), delta)
        w = weighted_least_squares(X, m, mb=m * y)
    return w


# %% tags=["grading"]
exercise = Exercise(robust_line, points=4, minutes=20, level="core", see="8.2")
exercise.hints(
    "What must m be for m·r to equal r? And for it to equal δ or −δ, whichever has the sign of r?",
    "A small miss gets the weight 1, and a large one δ/|r|. Write that so that you never divide "
    "by a small miss. On each turn, find the misses of the latest fit, and refit to y itself with "
    "the new weights.",
    "Take only an intercept, y = (0, 0, 9) and δ = 3. The ordinary fit is the mean, 3, which "
    "misses by −3, −3 and 6. The weights are 1, 1 and 0.5, so the next fit is 4.5/2.5 = 1.8.",
    case=dict(X=[[1.0], [1.0], [1.0]], y=[0.0, 0.0, 9.0], delta=3.0, steps=1),
)
exercise.milestones(misses="the misses of the latest fit", m="the row weights")


@exercise.inputs
def _(rng):
    for n, d, steps in (6, 2, 1), (10, 2, 2), (15, 3, 3), (25, 3, 10):
        X = design(rng, n, d)
        y = X.sum(axis=1) + rng.normal(0, 0.3, n) + np.r_[9, -6, np.zeros(n - 2)]
        yield dict(X=X, y=y.round(1), delta=rng.choice([0.5, 0.8, 1.5]), steps=steps)
    yield dict(X=X, y=(np.linspace(-5, 5, n) - y).round(1), delta=2.5, steps=2)


@exercise.extremes(
    "a miss of exactly zero",
    points=1,
    hint="What weight does your code give a row whose miss is exactly 0?",
)
def _(rng):
    # The data are symmetric, so the first fit is exactly the line y = 0.
    y = rng.integers(2, 9) * np.array([1.0, -1, 0, -1, 1])
    yield dict(X=with_intercept(np.arange(-2.0, 3)), y=y, delta=1.0, steps=2)


def reweighted(X, y, steps, weigh):
    w = least_squares(X, y)
    for _ in range(steps):
        m = weigh(y - X @ w)
        w = weighted_least_squares(X, m, mb=m * y)
    return w


@exercise.mistake(
    "Only points above your line lose weight. An outlier can lie on either side.", see="8.2"
)
def _(X, y, delta, steps):
    return reweighted(X, y, steps, lambda r: delta / np.maximum(r, delta))


@exercise.mistake(
    "Your weights jump at |r| = δ. Check that m·r really is ±δ for a large miss.", see="8.2"
)
def _(X, y, delta, steps):
    return reweighted(X, y, steps, lambda r: np.where(abs(r) <= delta, 1, 1 / abs(r)))


@exercise.mistake(
    "You work out the weights once. Each refit changes the misses, and so the weights.", see="8.2"
)
def _(X, y, delta, steps):
    return reweighted(X, y, 1, lambda r: delta / np.maximum(abs(r), delta))


@exercise.mistake(
    "Your weights are squared by the time they reach the normal equations. Scaling a row by m "
    "scales its squared miss by how much?",
    see="8.2",
)
def _(X, y, delta, steps):
    return reweighted(X, y, steps, lambda r: (delta / np.maximum(abs(r), delta)) ** 2)


@exercise.mistake(
    "Dividing the derivative by r is 0/0 for a perfect fit. What weight do all the other small "
    "misses get?",
    see="8.5",
)
def _(X, y, delta, steps):
    return reweighted(X, y, steps, lambda r: np.clip(r, -delta, delta) / r)


@exercise.mistake(
    "Outliers below your line get negative row weights. What sign has the derivative there, and "
    "what sign has r?",
    see="8.2",
)
def _(X, y, delta, steps):
    return reweighted(X, y, steps, lambda r: np.where(abs(r) <= delta, 1, delta / r))


@exercise.mistake(
    "You passed y where weighted_least_squares wants the product of the row weights and the "
    "targets.",
    see="8.5",
)
def _(X, y, delta, steps):
    w = least_squares(X, y)
    for _ in range(steps):
        w = weighted_least_squares(X, delta / np.maximum(abs(y - X @ w), delta), mb=y)
    return w


@exercise.alternative
def _(X, y, delta, steps):
    M = np.eye(len(y))
    for _ in range(steps + 1):
        w = np.linalg.solve(X.T @ M @ X, X.T @ M @ y)
        M = np.diag([1 if abs(r) <= delta else delta / abs(r) for r in y - X @ w])
    return w


# %% [markdown] tags=["solution"]
# **Solution.** The weight is 1 for a small miss and $\delta/|r|$ for a large one, which
# $\delta / \max(|r|, \delta)$ says without ever dividing by zero. An outlier twice as far away gets
# half the weight, so its pull $m \cdot r$ stays at $\delta$. Here the targets stay fixed and only
# the weights change. This is not Newton's method, whose weights would be the second derivative,
# 1 or 0.

# %% [markdown]
# ## 8.5 Another S-curve
#
# *Probit regression* replaces the logistic function by $\Phi(s)$, the area under the standard
# normal bell $\varphi$ to the left of $s$. Python has it by way of a function called erfc:
#
# $$\mu = \Phi(s) = \tfrac12 \operatorname{erfc}\!\big(-s/\sqrt2\big),
# \qquad \frac{d\mu}{ds} = \varphi(s) = \frac{e^{-s^2/2}}{\sqrt{2\pi}}.$$
#
# This time use the two intuitions, not the Hessian. As in §8.3, let $b$ be the score at which the
# tangent to the curve reaches the label. As in §8.4, weight each row by one over the variance of
# its $b$. The label still has variance $\mu(1-\mu)$, but that is no longer the slope of the curve,
# so less will cancel. Return $w$ after **one** step.
#
# `np.vectorize(math.erfc)` applies erfc to an array. All the scores will be moderate.


# %%
def probit_step(X, y, w):
    """The next iterate, shape (d,), for X (n, d), 0/1 labels y (n,) and the current w (d,)."""
    s = X @ w
    mu = np.vectorize(math.erfc)(-s / np.sqrt(2)) / 2
    slope = np.exp(-(s**2) / 2) / np.sqrt(2 * np.pi)
    b = s + (y - mu) / slope
    m = slope**2 / (mu * (1 - mu))
    return weighted_least_squares(X, m, mb=m * b)


# %% tags=["grading"]
exercise = Exercise(probit_step, points=5, minutes=20, level="challenge", see="8.4")
exercise.hints(
    "In the logistic formulas, μ(1 − μ) is sometimes a slope and sometimes a variance. Which is "
    "it in b?",
    "A slope, so here b = s + (y − μ)/φ(s). Dividing by φ divides the label's variance by φ², and "
    "the row weight is one over the result.",
    "Take only an intercept, w = 0 and two labels of 1. Then μ = 0.5 and φ = 0.399, so each b is "
    "0.5/0.399 = 1.253. Its variance is 0.25/0.159, which gives a weight of 0.637. The weights "
    "are equal, so the fit is 1.253.",
    case=dict(X=[[1.0], [1.0]], y=[1.0, 1.0], w=[0.0]),
)
exercise.milestones(
    mu="the probabilities Φ(s)",
    slope="the slopes φ(s)",
    b="the working response",
    m="the row weights",
)


@exercise.inputs
def _(rng):
    for case in labelled(rng):
        if len(case["y"]) > 3:
            yield case | dict(X=case["X"].clip(-1.5, 1.5))


def probit(X, y, w, weight, scale=lambda slope, variance: slope):
    s = X @ w
    mu = np.vectorize(math.erfc)(-s / np.sqrt(2)) / 2
    parts = np.exp(-(s**2) / 2) / np.sqrt(2 * np.pi), mu * (1 - mu)
    m = weight(*parts)
    return weighted_least_squares(X, m, mb=m * (s + (y - mu) / scale(*parts)))


@exercise.mistake(
    "You changed μ but kept the logistic b and weights. Where μ(1 − μ) appears in them, is it "
    "there as a slope or as a variance?",
    see="8.4",
)
def _(X, y, w):
    return probit(X, y, w, lambda slope, v: v, scale=lambda slope, v: v)


@exercise.mistake(
    "Your b is right, but you weighted by the variance of the label. Work out the variance of b.",
    see="8.4",
)
def _(X, y, w):
    return probit(X, y, w, lambda slope, v: v)


@exercise.mistake(
    "Your b is right, but you weighted by the slope alone. That took a cancellation which only the "
    "logistic curve allows.",
    see="8.4",
)
def _(X, y, w):
    return probit(X, y, w, lambda slope, v: slope)


@exercise.mistake("Your noisiest targets get the most weight.", see="8.4")
def _(X, y, w):
    return probit(X, y, w, lambda slope, v: v / slope**2)


@exercise.mistake("Dividing a random quantity by c does not divide its variance by c.", see="8.4")
def _(X, y, w):
    return probit(X, y, w, lambda slope, v: slope / v)


@exercise.mistake(
    "Your row weights are right, but your b follows the logistic curve's tangent. How steep is "
    "this curve?",
    see="8.3",
)
def _(X, y, w):
    return probit(X, y, w, lambda slope, v: slope**2 / v, scale=lambda slope, v: v)


@exercise.alternative
def _(X, y, w):
    from statistics import NormalDist

    pull, information = 0, 0
    for x, label in zip(X, y, strict=True):
        mu, slope = NormalDist().cdf(x @ w), NormalDist().pdf(x @ w)
        pull += x * slope * (label / mu - (1 - label) / (1 - mu))
        information += np.outer(x, x) * slope**2 / mu / (1 - mu)
    return w + np.linalg.solve(information, pull)


# %% [markdown] tags=["solution"]
# **Solution.** The tangent reaches $y$ at $b = s + (y-\mu)/\varphi$. Dividing by $\varphi$ divides
# a variance by $\varphi^2$, so $b$ has variance $\mu(1-\mu)/\varphi^2$, and the weight is the
# reciprocal of that. The method is called *Fisher scoring*. It is Newton's method with the Hessian
# averaged over the labels that the model expects. The logistic Hessian contains no labels, which
# is why the two methods coincide there.

# %% [markdown]
# ## 8.6 The first step
#
# Show that one step of IRLS for logistic regression, started from $w = 0$, is an *ordinary*
# least-squares fit, and say what targets it is fitted to. Then show that this first iterate
# predicts the same classes as fitting the 0/1 labels by least squares and answering 1 wherever the
# fit exceeds ½.

# %% tags=["grading"]
question = Written(points=3, minutes=10)

# %% [markdown] tags=["solution"]
# **Solution.** At $w = 0$ every score is 0, so every $\mu$ is ½ and $M = I/4$. Equal weights cancel
# from the weighted normal equations and leave $X^\top X w = X^\top b$, with
# $b = (y - \frac12)/\frac14 = 4y - 2$. The targets are ±2.
#
# Let $v$ be the least-squares fit to $y$. The solution is linear in the targets, and the constant
# 2 is fitted exactly by the intercept, so the first iterate has scores $4x^\top v - 2$. These are
# positive exactly when $x^\top v > \frac12$.

# %% [markdown]
# ## Put it to work
#
# Does it matter which S-curve we fit to the Challenger flights? This cell runs your probit step to
# convergence, and draws the result beside the logistic fit and your interval for it. Predict first:
# will the probit curve leave the interval anywhere?

# %%
from logitlab import datasets
from logitlab.models.features import with_intercept
from logitlab.models.irls import irls
from logitlab.optimize.run import run
from logitlab.plots.irls import risk_band

picture = None
if check.passed("risk_interval", "probit_step"):
    flights = datasets.load("challenger")
    X, y = with_intercept(flights.X), flights.y
    w = run(irls(X, y, np.zeros(2))).answer
    v = np.zeros(2)
    for _ in range(25):
        v = probit_step(X, y, v)

    grid = np.linspace(30, 85, 100)
    rows = with_intercept(grid)
    band = np.transpose([risk_interval(X, w, row) for row in rows])
    fits = {
        "logistic": logistic(rows @ w),
        "probit": np.vectorize(math.erfc)(-(rows @ v) / np.sqrt(2)) / 2,
    }
    picture = risk_band(flights["temperature_f"], y, grid, fits, band, "temperature (°F)")
picture

# %% [markdown]
# *The two curves can hardly be told apart, while the interval around them is wide. With 23 flights,
# the choice of curve is the least of our uncertainties.*

# %%
check.score()
