# %% [markdown]
# # Problem set 9: Separation and regularisation
#
# [Chapter 9](../notebooks/09_separation_and_regularisation.ipynb) met data that have no best fit.
# Here you learn to recognise such data and to make some. Then you work with three cures: the two
# penalties of the chapter, and a third that needs no tuning.
#
# Run the next cell first. Every `X` already has its leading column of ones, labels are 0 or 1, and
# losses are sums over the rows, not averages.

# %%
import numpy as np

from logitlab.course.checker import Checker
from logitlab.models.logistic import logistic

check = Checker("09_separation_and_regularisation")

# %% tags=["grading"]
from logitlab.course.exercise import Code, Exercise, Written
from logitlab.models.features import with_intercept
from logitlab.models.logistic import gradient, hessian


def labelled(rng):
    for n, d in (5, 2), (8, 2), (12, 3), (20, 4):
        X = with_intercept(rng.normal(size=(n, d - 1)).round(1))
        X[:, 1] += np.linspace(-1, 1, n).round(1)
        y = rng.permutation(np.arange(n) % 3 == 0).astype(float)
        yield dict(X=X, y=y, w=rng.uniform(0.2, 0.7, d).round(2))
    yield dict(X=X, y=1 - y, w=rng.uniform(0.2, 0.7, d).round(2) * [-1, -1, 1, -1])


# %% [markdown]
# ## 9.1 Check the evidence
#
# Finding weights that separate the classes takes a search, but checking someone else's takes a few
# lines. Say what the weights `v` show about the data, by returning one of three strings:
#
# - `"complete"` if every row is strictly on its own label's side of the plane $x^\top v = 0$;
# - `"quasi-complete"` if some rows are, and all the others lie on the plane;
# - `"nothing"` in any other case.
#
# Judge `v` as it stands, and do not try $-v$. All the inputs are whole numbers, so you may test for
# zero exactly.


# %%
def separation_shown(X, y, v):
    """One of the three strings, for X (n, d), labels y (n,) in {0, 1} and weights v (d,)."""
    margins = (2 * y - 1) * (X @ v)
    if np.all(margins > 0):
        return "complete"
    if np.all(margins >= 0) and np.any(margins > 0):
        return "quasi-complete"
    return "nothing"


# %% tags=["grading"]
exercise = Exercise(separation_shown, points=2, minutes=8, level="warm-up", see="9.3")
exercise.hints(
    "Can you give each row one number that is positive on its own side, zero on the plane and "
    "negative on the wrong side?",
    "Turn the labels into −1 and +1, and multiply by the scores. Then ask whether those margins "
    "are all positive. If not, ask whether none is negative while at least one is positive.",
    "Take scores of −1, 0 and 2, with labels 0, 0 and 1. The margins are 1, 0 and 2, so the "
    "separation is quasi-complete. Margins of 0, 0 and 0 would show nothing, and so would 1, 0 "
    "and −2.",
    case=dict(X=[[1.0, -1.0], [1.0, 0.0], [1.0, 2.0]], y=[0.0, 0.0, 1.0], v=[0.0, 1.0]),
)
exercise.milestones(margins="the margins")


@exercise.inputs
def _(rng):
    for x, y, slope in [
        ([-2, -1, 1, 2], [0, 0, 1, 1], 1),
        ([-1, 0, 0, 1], [0, 0, 1, 1], 1),
        ([-2, -1, 1, 2], [0, 1, 0, 1], 1),
        ([-2, -1, 1, 2], [0, 1, 0, 1], 0),
        ([-2, -1, 1, 2], [0, 0, 0, 1], 1),
        ([-2, 0, 0, 1, 3], [0, 0, 1, 0, 1], 1),
        ([-3, -1, 0, 0, 2], [1, 1, 0, 1, 0], -1),
        ([-3, -1, 2], [1, 1, 0], -1),
        ([-1, 0, 2], [0, 0, 1], 1),
        ([-1, 0, 2], [0, 1, 1], 1),
        ([-1, 0, 1], [1, 0, 1], 1),
        ([0, 0, 2], [0, 1, 1], 1),
        ([-2, 0, 0], [0, 0, 1], 1),
    ]:
        centre, order = rng.integers(1, 6), rng.permutation(len(x))
        v = 1.0 * (slope * rng.integers(1, 4) * np.array([-centre, 1]))
        yield dict(X=with_intercept(centre + np.array(x)[order]), y=1.0 * np.array(y)[order], v=v)
    # One row that is only just on the wrong side, first and then last, among negative features.
    X, v = with_intercept(np.array([-3.0, -4, -2, 1])), np.array([2.0, 1])
    for rows in slice(None), slice(None, None, -1):
        yield dict(X=X[rows], y=np.array([1.0, 0, 0, 1])[rows], v=v)


def verdict(complete, quasi):
    return "complete" if complete else "quasi-complete" if quasi else "nothing"


@exercise.mistake(
    "Multiplying a score by a label of 0 wipes it out. What should that label do to its score?",
    see="9.2",
)
def _(X, y, v):
    z = y * (X @ v)
    return verdict(all(z > 0), all(z >= 0) and any(z > 0))


@exercise.mistake(
    "By your test, v = 0 would show separation in any data at all. Does a move along it improve "
    "any row?",
    see="9.3",
)
def _(X, y, v):
    z = (2 * y - 1) * (X @ v)
    return verdict(all(z > 0), all(z >= 0))


@exercise.mistake("A row that lies on the plane is not strictly on its own side.", see="9.2")
def _(X, y, v):
    z = (2 * y - 1) * (X @ v)
    return verdict(all(z >= 0), False)


@exercise.mistake(
    "A row on the plane is not enough for quasi-complete separation. Where are the other rows?",
    see="9.3",
)
def _(X, y, v):
    z = (2 * y - 1) * (X @ v)
    return verdict(all(z > 0), any(z == 0))


@exercise.mistake(
    "Some rows are on their own side and some are on the plane. Have you accounted for the rest?",
    see="9.3",
)
def _(X, y, v):
    z = (2 * y - 1) * (X @ v)
    return verdict(all(z > 0), any(z > 0) and any(z == 0))


@exercise.mistake(
    "You compare predictions with labels, so a row on the plane can count as correct. Is it "
    "strictly on its own side?",
    see="9.2",
)
def _(X, y, v):
    z = (2 * y - 1) * (X @ v)
    return verdict(all((X @ v > 0) == y), all(z >= 0) and any(z > 0))


@exercise.mistake(
    "You count a row labelled 0 that lies on the plane as right. Is it strictly on its own side?",
    see="9.2",
)
def _(X, y, v):
    s = X @ v
    right = (s > 0) == y
    return verdict(all(right), any(right) and not any(s[~right]))


@exercise.alternative
def _(X, y, v):
    sides = {np.sign(x @ v if label else -x @ v) for x, label in zip(X, y, strict=True)}
    if sides == {1}:
        return "complete"
    return "quasi-complete" if sides == {0, 1} else "nothing"


# %% [markdown] tags=["solution"]
# **Solution.** The factor $2y - 1$ turns the labels into signs, and so the scores into margins.
# At least one margin must be positive, or else $v = 0$ would count, and so would any $v$ along the
# flat valley of §9.4. The answer `"nothing"` does not prove that the classes overlap, since some
# other $v$ may separate them.

# %% [markdown]
# ## 9.2 A tie is enough
#
# You are given one feature `x`, in no particular order. One value occurs twice, and it is neither
# the smallest nor the largest. All the others occur once.
#
# Choose labels so that a model with an intercept and this feature has **no MLE, although no
# threshold on `x` classifies every row correctly**. Use both labels. There is more than one right
# answer.


# %%
def quasi_separating_labels(x):
    """Labels in {0, 1}, shape (n,), for the rows of x (n,) in the order given."""
    values, counts = np.unique(x, return_counts=True)
    tie = values[counts.argmax()]
    y = (x > tie).astype(int)
    y[np.flatnonzero(x == tie)[0]] = 1
    return y


# %% tags=["grading"]
exercise = Exercise(quasi_separating_labels, points=3, minutes=12, level="core", see="9.3")
exercise.hints(
    "Which two rows must every threshold treat alike?",
    "The tied ones, so give them different labels. Then make sure that a threshold at the tie "
    "gets every other row right. The labels must come back in the order of x, which is not sorted.",
    "Take x = (7, 4, 1, 4). The tie is at 4, so the second and fourth rows get a 0 and a 1, "
    "either way round. The 7 is above it and the 1 below, so (1, 0, 0, 1) will do.",
)


@exercise.inputs
def _(rng):
    for n in 3, 5, 8, 12:
        values = np.sort(rng.choice(30, n, replace=False))
        yield dict(x=1.0 * rng.permutation(np.append(values, values[rng.integers(1, n - 1)])))


@exercise.conditions
def _(y, x):
    y = np.asarray(y)
    if y.shape != x.shape or set(y.tolist()) != {0, 1}:
        return {"there is one label for each row, with both 0 and 1 used and nothing else": False}
    gap = max(x[y == 1].min() - x[y == 0].max(), x[y == 0].min() - x[y == 1].max())
    return {
        "every threshold makes a mistake": gap <= 0,
        "the loss keeps falling as the curve steepens, which rules out an MLE": gap >= 0,
    }


@exercise.mistake(
    "Your classes are completely separated. Which two rows can no threshold tell apart?", see="9.3"
)
def _(x):
    return (x > x.min()).astype(int)


@exercise.mistake(
    "Your classes overlap, so too steep a curve is punished and the MLE exists. Apart from the "
    "tie, are all the 1s on one side? And are your labels in the order of x, which is not sorted?",
    see="9.3",
)
def _(x):
    return ((x == x.min()) | (x == x.max())).astype(int)


@exercise.mistake(
    "Return just the labels: one for each entry of x, each 0 or 1, and not all the same.", see="9.2"
)
def _(x):
    return np.sign(x - np.median(x))


@exercise.alternative
def _(x):
    order = np.argsort(x)
    last_one = np.flatnonzero(np.diff(x[order]) == 0)[0]
    return np.argsort(order) <= last_one


# %% [markdown] tags=["solution"]
# **Solution.** Give the two tied rows different labels, so that every threshold gets one of them
# wrong. Label everything above the tie 1 and everything below it 0, or the other way round. If the
# tie is at $c$, then $v = (-c, 1)$ gives the tied rows a margin of zero and all the others a
# positive one. As the curve steepens, the loss falls towards $2\log 2$, the cost of two coin
# tosses, and never reaches it.

# %% [markdown]
# ## 9.3 Mend the penalised IRLS
#
# This function is meant to take one full Newton step on
# $L(w) + \frac{\lambda_2}{2}\sum_{j \ge 1} w_j^2$, written as a weighted least-squares fit (§8.2).
# Repeat it and it converges nicely, to the wrong answer: the fitted probabilities do not add up to
# the number of 1s, and with a huge `l2` they all approach ½, however rare the 1s are.
#
# Find the fault and mend it. It may help to redo §8.2 on paper, with the penalty included.


# %%
def ridge_irls_step(X, y, w, l2):
    """The next iterate, shape (d,), for X (n, d), labels y (n,), the current w (d,) and l2 ≥ 0."""
    s = X @ w
    m = logistic(s) * logistic(-s)
    ridge = l2 * np.eye(len(w))
    ridge[0, 0] = 0
    return np.linalg.solve((X.T * m) @ X + ridge, X.T @ (m * s + y - logistic(s)))


# %% tags=["grading"]
exercise = Exercise(ridge_irls_step, points=3, minutes=12, level="core", see="9.6")
exercise.hints(
    "The penalty's sum starts at j = 1. Which weights does the code pull towards zero?",
    "The penalty's Hessian is λ₂ times a matrix D, which is the identity except that it does "
    "nothing to the intercept. Newton's step solves H w_new = Hw − g. Put in both H and g, and "
    "see what is left of D on the right.",
    "Take rows (1, 1) and (1, −1), both labelled 1, with w = 0 and λ₂ = 1.5. Then XᵀMX = "
    "diag(0.5, 0.5), and the right-hand side is (1, 0). The step should give (2, 0). The faulty "
    "code divides the 1 by 0.5 + 1.5, and gets 0.5.",
    case=dict(X=[[1.0, 1.0], [1.0, -1.0]], y=[1.0, 1.0], w=[0.0, 0.0], l2=1.5),
)
exercise.milestones(m="the row weights", ridge="the penalty's Hessian")


@exercise.inputs
def _(rng):
    for case in labelled(rng):
        yield case | dict(l2=rng.choice([0.5, 2.0, 3.0]))


@exercise.planted_bug(
    "Probabilities of ½ need every entry of w to be zero. Should the penalty be pulling on all of "
    "them?",
    see="9.6",
)
def _(X, y, w, l2):
    s = X @ w
    m = logistic(s) * logistic(-s)
    ridge = l2 * np.eye(len(w))
    return np.linalg.solve((X.T * m) @ X + ridge, X.T @ (m * s + y - logistic(s)))


def newton_with(X, y, w, curvature, slope):
    return w - np.linalg.solve(hessian(w, X) + np.diag(curvature), gradient(w, X, y) + slope * w)


@exercise.mistake("You spared the last weight. Which column of X holds the ones?", see="9.6")
def _(X, y, w, l2):
    strengths = l2 * (np.arange(len(w)) < len(w) - 1)
    return newton_with(X, y, w, strengths, strengths)


@exercise.mistake(
    "The penalty's gradient is counted twice. Redo the rearrangement of Newton's step, and see "
    "what cancels on the right-hand side.",
    see="8.2",
)
def _(X, y, w, l2):
    strengths = l2 * (np.arange(len(w)) > 0)
    return newton_with(X, y, w, strengths, 2 * strengths)


@exercise.mistake(
    "The penalty is in your Hessian but not in your gradient, so it shortens the steps and leaves "
    "their destination alone.",
    see="9.7",
)
def _(X, y, w, l2):
    return newton_with(X, y, w, l2 * (np.arange(len(w)) > 0), 0)


@exercise.mistake("Your penalty is twice too strong. Differentiate it again, with its ½.", "9.6")
def _(X, y, w, l2):
    strengths = 2 * l2 * (np.arange(len(w)) > 0)
    return newton_with(X, y, w, strengths, strengths)


@exercise.mistake("Your penalty is half as strong as it should be. Differentiate it again.", "9.6")
def _(X, y, w, l2):
    strengths = l2 / 2 * (np.arange(len(w)) > 0)
    return newton_with(X, y, w, strengths, strengths)


@exercise.mistake(
    "Your Hessian is right, but your gradient still has the fault, and it is the gradient that "
    "decides where the steps end.",
    see="9.6",
)
def _(X, y, w, l2):
    return newton_with(X, y, w, l2 * (np.arange(len(w)) > 0), l2)


@exercise.mistake(
    "Your gradient spares the intercept, but your Hessian does not. They must belong to one "
    "penalty.",
    see="9.6",
)
def _(X, y, w, l2):
    return newton_with(X, y, w, np.full(len(w), l2), l2 * (np.arange(len(w)) > 0))


@exercise.alternative
def _(X, y, w, l2):
    mu = 1 / (1 + np.exp(-X @ w))
    D = np.diag([0] + [l2] * (len(w) - 1))
    return w - np.linalg.inv(X.T @ np.diag(mu - mu**2) @ X + D) @ (X.T @ (mu - y) + D @ w)


# %% [markdown] tags=["solution"]
# **Solution.** The intercept was being penalised. Let $D$ be the identity matrix with its first 1
# replaced by 0. The Hessian is $H = X^\top M X + \lambda_2 D$, and the gradient is
# $g = X^\top(\mu - y) + \lambda_2 Dw$. Newton's step solves $Hw_\text{new} = Hw - g$, where the two
# terms $\lambda_2 Dw$ cancel. That leaves $(X^\top M X + \lambda_2 D)\,w_\text{new} = X^\top M b$,
# so the right-hand side was correct all along.

# %% [markdown]
# ## 9.4 Where the path ends
#
# In Figure 9.7 a strong enough L1 penalty sets every weight to zero, and leaves only the intercept.
# Software finds that strength first, so as to know where to start its grid.
#
# Return the smallest $\lambda_1$ at which $w_1 = \dots = w_{d-1} = 0$ minimises
# $L(w) + \lambda_1 \sum_{j \ge 1} |w_j|$. You need no search and no fitting: work out what $\mu$ is
# at that solution, and use §9.8. Take the columns as they come, without standardising. Both labels
# will be present. One of the tests uses a sample of the tumours.


# %%
def emptying_l1(X, y):
    """The smallest l1 that zeroes all weights but the intercept, for X (n, d) and y (n,)."""
    pulls = X[:, 1:].T @ (y - y.mean())
    return np.abs(pulls).max()


# %% tags=["grading"]
exercise = Exercise(emptying_l1, points=4, minutes=15, level="core", see="9.8")
exercise.hints(
    "If only the intercept is free, and it is not penalised, what is everybody's μ?",
    "It is the share of 1s. At that μ, the data pull on weight j with the force Σ xᵢⱼ(yᵢ − μ). "
    "The weight stays at zero as long as λ₁ is at least the size of its pull, and that must hold "
    "for every feature.",
    "Take y = (1, 0, 0, 0), so that y − μ = (0.75, −0.25, −0.25, −0.25). The feature (1, 2, 3, 4) "
    "pulls with −1.5, and the feature (4, 0, 2, 0) with 2.5. To hold both takes 2.5.",
    case=dict(X=[[1.0, 1, 4], [1, 2, 0], [1, 3, 2], [1, 4, 0]], y=[1.0, 0.0, 0.0, 0.0]),
)
exercise.milestones(pulls="the pull on each feature's weight")


@exercise.inputs
def _(rng):
    for case in labelled(rng):
        for sign in 1, -1:
            X = with_intercept(sign * case["X"][:, 1:] + 10)
            yield dict(X=X, y=case["y"])
    yield dict(X=with_intercept(case["X"][:, 1:] - 3), y=case["y"])
    yield dict(X=case["X"], y=case["y"])
    first = int(rng.integers(4))
    table = "datasets.load('breast_cancer')"
    yield dict(
        X=Code(f"np.insert({table}.X[first::4], 0, 1, axis=1)", first=first),
        y=Code(f"{table}.y[first::4]", first=first),
    )


@exercise.mistake(
    "You took every μ to be ½, but the intercept is free. What does its own equation say about μ?",
    see="9.1",
)
def _(X, y):
    return np.abs(X[:, 1:].T @ (y - 0.5)).max()


@exercise.mistake("The data can pull a weight down as well as up.", see="9.8")
def _(X, y):
    return (X[:, 1:].T @ (y - y.mean())).max()


@exercise.mistake("The data can pull a weight up as well as down.", see="9.8")
def _(X, y):
    return (X[:, 1:].T @ (y.mean() - y)).max()


@exercise.mistake(
    "You added up the pulls, but each weight meets the full friction on its own.", see="9.8"
)
def _(X, y):
    return np.abs(X[:, 1:].T @ (y - y.mean())).sum()


@exercise.mistake(
    "That is enough to hold the weight with the weakest pull. It must hold them all.", see="9.8"
)
def _(X, y):
    return np.abs(X[:, 1:].T @ (y - y.mean())).min()


@exercise.alternative
def _(X, y):
    gaps = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
    return max(abs(gaps)) * sum(y == 1) * sum(y == 0) / len(y)


# %% [markdown] tags=["solution"]
# **Solution.** With only an intercept, every row has the same $\mu$. The intercept is not
# penalised, so its equation $\sum_i \mu_i = \sum_i y_i$ still holds, and $\mu = \bar y$. Weight $j$
# stays at zero as long as its pull $\sum_i x_{ij}(y_i - \bar y)$ is at most $\lambda_1$ in size, so
# the answer is the largest of those sizes. The problem is convex, so these conditions are enough.
# With standardised columns, the last weight to go is that of the feature most correlated with the
# label.

# %% [markdown]
# ## 9.5 Firth's correction
#
# Under separation the Hessian $H(w) = X^\top M X$ fades to nothing as the weights run away. David
# Firth's penalty charges for exactly that:
#
# $$F(w) = L(w) - \tfrac12 \log\det H(w).$$
#
# It has no strength to choose, does not care about units, and involves every weight, the intercept
# too. Find the gradient of $F$, and return the result of **one** step, $w - H^{-1}\nabla F(w)$.
# Use $H$ itself in that step, and not the Hessian of $F$.
#
# You will need two facts. Writing $m_i = \mu_i(1 - \mu_i)$,
#
# $$H = \sum_i m_i\,x_i x_i^\top, \qquad
# \frac{\partial \log\det H}{\partial m_i} = x_i^\top H^{-1} x_i.$$
#
# Follow the chain from $w$ to $s_i$ to $m_i$. One point is for coping with 100,000 rows.


# %%
def firth_step(X, y, w):
    """The next iterate, shape (d,), for X (n, d), labels y (n,) and the current w (d,)."""
    mu = logistic(X @ w)
    m = mu * (1 - mu)
    H = (X.T * m) @ X
    h = m * np.sum(X * np.linalg.solve(H, X.T).T, axis=1)
    g = -X.T @ (y - mu + h * (0.5 - mu))
    return w - np.linalg.solve(H, g)


# %% tags=["grading"]
exercise = Exercise(firth_step, points=5, minutes=25, level="challenge", see="8.1")
exercise.hints(
    "You are given the slope of log det H with respect to mᵢ. What is the slope of mᵢ with "
    "respect to sᵢ?",
    "It is mᵢ(1 − 2μᵢ). Write hᵢ for mᵢ xᵢᵀH⁻¹xᵢ. Then ∇F is the usual gradient, with hᵢ(½ − μᵢ) "
    "added to each residual yᵢ − μᵢ. Each hᵢ needs only its own row, so build no n × n matrix.",
    "Take only an intercept, two labels of 1, and w = log 3 = 1.099. Then μ = 0.75, m = 0.1875, H "
    "= 0.375 and each h is 0.5. Each residual becomes 0.25 − 0.125, so −∇F = 0.25. The step adds "
    "0.25/0.375, and ends at 1.765.",
    case=dict(X=[[1.0], [1.0]], y=[1.0, 1.0], w=[np.log(3)]),
)
exercise.milestones(
    m="the row weights", H="the Hessian", h="each row's mᵢ xᵢᵀH⁻¹xᵢ", g="the gradient of F"
)
exercise.inputs(labelled)


@exercise.extremes("100,000 rows", points=1)
def _(rng):
    yield dict(
        X=Code("np.vander(np.linspace(-1, 1, 100_000), 2, increasing=True)"),
        y=Code("1.0 * (np.linspace(-1, 1, 100_000) > 0)"),
        w=np.array([0.5, rng.uniform(20, 25)]).round(1),
    )


def corrected(X, y, w, correction):
    """A step with correction(μ, m, q) added to the residuals, where qᵢ = xᵢᵀH⁻¹xᵢ."""
    mu, H = logistic(X @ w), hessian(w, X)
    q = np.sum(X * np.linalg.solve(H, X.T).T, axis=1)
    return w + np.linalg.solve(H, X.T @ (y - mu + correction(mu, mu * (1 - mu), q)))


@exercise.mistake("That is the plain Newton step. The penalty has left no trace on it.", see="8.1")
def _(X, y, w):
    return corrected(X, y, w, lambda mu, m, q: 0)


@exercise.mistake(
    "You differentiated m with respect to μ. One link of the chain is missing: how fast does μ "
    "move with s?",
    see="8.1",
)
def _(X, y, w):
    return corrected(X, y, w, lambda mu, m, q: q * (0.5 - mu))


@exercise.mistake(
    "Your correction has the wrong sign: it pushes the probabilities away from ½, and so helps "
    "the weights to run away.",
    see="9.2",
)
def _(X, y, w):
    return corrected(X, y, w, lambda mu, m, q: m * q * (mu - 0.5))


@exercise.mistake("Your correction is twice too large. Look at the definition of F again.", "8.1")
def _(X, y, w):
    return corrected(X, y, w, lambda mu, m, q: m * q * (1 - 2 * mu))


@exercise.mistake(
    "You used the slope of μ where the chain needs the slope of m. Does m rise with s everywhere?",
    see="8.1",
)
def _(X, y, w):
    return corrected(X, y, w, lambda mu, m, q: m * q / 2)


@exercise.alternative
def _(X, y, w):
    mu = 1 / (1 + np.exp(-X @ w))
    Q, R = np.linalg.qr(X * np.sqrt(mu - mu**2)[:, None])
    h = np.sum(Q**2, axis=1)
    return w - np.linalg.inv(R.T @ R) @ X.T @ ((1 + h) * mu - y - h / 2)


# %% [markdown] tags=["solution"]
# **Solution.** The slope of $m_i$ is $dm_i/ds_i = (1 - 2\mu_i)\,m_i$. Write
# $h_i = m_i\,x_i^\top H^{-1} x_i$, which is called the *leverage* of row $i$. The chain rule gives
# $\nabla \log\det H = \sum_i h_i (1 - 2\mu_i)\,x_i$, and so
#
# $$\nabla F = -\sum_i x_i\,\big[\,y_i - \mu_i + h_i(\tfrac12 - \mu_i)\,\big].$$
#
# This is the ordinary gradient for data in which row $i$ has gained $h_i/2$ of an example of *each*
# label. Such data always overlap. The numbers $x_i^\top H^{-1} x_i$ are the diagonal of the
# $n \times n$ matrix $XH^{-1}X^\top$, and the sum along rows finds them without the rest of it.

# %% [markdown]
# ## 9.6 The same column twice
#
# A model has one feature, and is fitted with an L2 penalty of strength $\lambda_2$. Someone
# accidentally includes that column twice, with weights $a$ and $b$, and fits again.
#
# 1. Show that $a = b$, and that the predictions are those of the one-column model with a different
#    strength. Which?
# 2. What happens to $a$, $b$ and the predictions if the penalty is L1 instead? Does L1 cure
#    dependent columns?

# %% tags=["grading"]
question = Written(points=4, minutes=15)

# %% [markdown] tags=["solution"]
# **Solution.** The loss sees only the total $t = a + b$, so for each $t$ the fit takes the cheapest
# way to share it.
#
# 1. Since $a^2 + b^2 = \frac12 t^2 + \frac12(a - b)^2$, the cheapest is $a = b$, and the penalty is
#    then $\frac{\lambda_2/2}{2}\,t^2$. The copy has halved the strength, so the predictions change.
# 2. Here $|a| + |b| \ge |t|$, with equality whenever $a$ and $b$ do not have opposite signs. The
#    penalty on $t$ is what it was, and so are the predictions. But unless $t = 0$ there is a whole
#    segment of equally good pairs, from $(t, 0)$ to $(0, t)$. L1 keeps the weights finite, and does
#    not always make them unique.

# %% [markdown]
# ## Put it to work
#
# Suppose that only the four coldest shuttle flights and the four warmest had been recorded. Your
# functions confirm that there would be no MLE, and then fit those flights in three ways. How much
# do you expect the choice of cure to matter?

# %%
from logitlab import datasets
from logitlab.models.features import standardise, with_intercept
from logitlab.plots.separation import s_curves

picture = None
if check.passed("separation_shown", "ridge_irls_step", "firth_step"):
    flights = datasets.load("challenger")
    rows = np.argsort(flights["temperature_f"])[np.r_[:4, -4:0]]
    temperature, y = flights["temperature_f"][rows], flights.y[rows]
    print("separation:", separation_shown(with_intercept(temperature), y, np.array([70, -1])))

    x = standardise(temperature)
    X = with_intercept(x)
    firth = weak = strong = np.zeros(2)
    for _ in range(100):
        firth = firth_step(X, y, firth)
        weak = ridge_irls_step(X, y, weak, 0.01)
        strong = ridge_irls_step(X, y, strong, 3.0)
    fits = {"Firth": firth, "l2 = 0.01": weak, "l2 = 3": strong}
    picture = s_curves(x, y, fits, "temperature (standardised)")
picture

# %% [markdown]
# *The data say which way the curve slopes, and put no upper limit on how steeply. So the steepness
# of each curve comes from its penalty, and anyone who reports one should say which penalty it was.*

# %%
check.score()
