# %% [markdown]
# # Problem set 10: Softmax
#
# The model of [chapter 10](../notebooks/10_softmax.ipynb) is the last layer of most neural networks
# that classify, and the tools in this set are in daily use there. You will also try the obvious
# rival to softmax, and see where it differs.
#
# Run the next cell first. As in the chapter, `S` has a row for each example and a column for each
# class, `W` has a column for each class, and labels `y` are integers from 0 to $K - 1$.

# %%
import numpy as np

from logitlab import LogisticRegression
from logitlab.course.checker import Checker
from logitlab.models.softmax import log_sum_exp, one_hot, softmax

check = Checker("10_softmax")

# %% tags=["grading"]
from logitlab.course.exercise import Code, Exercise, Written
from logitlab.models.features import with_intercept


def models(rng):
    for n, d, K in (3, 2, 3), (4, 2, 2), (6, 3, 4), (9, 4, 3):
        X = with_intercept(rng.normal(size=(n, d - 1)).round(1))
        yield rng.normal(size=(d, K)).round(1), X


# %% [markdown]
# ## 10.1 Log-probabilities
#
# Return $\log p_{ik}$ for every row and class, without calling `log_sum_exp`. One of the points is
# for scores in the thousands, where some probabilities are too small to store but their logs
# are not.


# %%
def log_softmax(S):
    """The log-probabilities, shape (n, K), for scores S (n, K)."""
    shifted = S - S.max(axis=1, keepdims=True)
    totals = np.exp(shifted).sum(axis=1, keepdims=True)
    return shifted - np.log(totals)


# %% tags=["grading"]
exercise = Exercise(
    log_softmax,
    points=3,
    minutes=8,
    level="warm-up",
    see="10.3",
    forbid=["logitlab.models.softmax.log_sum_exp"],
)
exercise.hints(
    "Take the log of the softmax fraction on paper. Which part still needs an exponential?",
    "Only the row's total does: log pₖ = sₖ − log Σ exp(sⱼ). Subtract each row's own largest "
    "score from the whole row first, which changes no probability. Keep the maxima and the totals "
    "as columns, so that they line up with the rows.",
    "Take the row (1000, 1001). Shifted, it is (−1, 0), whose exponentials add up to 1.368. The "
    "log of that is 0.313, so the result is (−1.313, −0.313).",
    case=dict(S=[[1000.0, 1001.0]]),
)
exercise.milestones(
    shifted="the scores less their own row's largest", totals="each row's total of exponentials"
)


@exercise.inputs
def _(rng):
    for shape in (2, 2), (2, 3), (3, 3), (5, 4):
        yield dict(S=rng.normal(0, 2, shape).round(1))


@exercise.extremes(
    "scores in the thousands",
    points=1,
    hint="Does each row get a shift of its own, and does only its total go through exp and back?",
)
def _(rng):
    S = np.array([[2000, 2001, 0], [-3000, -3001, -3002]]) + rng.uniform(size=(2, 3)).round(1)
    yield dict(S=S)


@exercise.mistake(
    "You normalised down the columns. Which probabilities should add up to 1?", see="10.2"
)
def _(S):
    return S - np.log(np.exp(S).sum(axis=0))


@exercise.mistake("You used one total for the whole table. Each example needs its own.", "10.2")
def _(S):
    return S - np.log(np.exp(S).sum())


@exercise.mistake(
    "You shifted the scores inside the sum, and did not make up for it outside.", see="10.3"
)
def _(S):
    return S - np.log(np.exp(S - S.max(axis=1, keepdims=True)).sum(axis=1, keepdims=True))


@exercise.mistake(
    "Your row totals have shape (n,), so NumPy lines them up with the columns. Look up keepdims.",
    see="10.3",
)
def _(S):
    return S - np.log(np.exp(S).sum(axis=1))


@exercise.mistake(
    "A probability has rounded to 0 before you take its log. Take the log on paper first.", "10.3"
)
def _(S):
    return np.log(softmax(S))


@exercise.mistake(
    "You shifted every row by the same number. What is left of a row whose scores are all far "
    "below it?",
    see="10.3",
)
def _(S):
    return S - S.max() - np.log(np.exp(S - S.max()).sum(axis=1, keepdims=True))


@exercise.mistake("exp overflows on these scores. What may you do to a row for free?", see="10.3")
def _(S):
    return S - np.log(np.exp(S).sum(axis=1, keepdims=True))


@exercise.alternative
def _(S):
    return [row - np.logaddexp.reduce(row) for row in S]


# %% [markdown] tags=["solution"]
# **Solution.** Subtracting each row's maximum changes no probability, and puts the sum of the
# exponentials between 1 and $K$. Only that sum goes through `np.log`. The score itself never passes
# through `np.exp` and back, so a log-probability of −2000 comes out intact.

# %% [markdown]
# ## 10.2 Temperature
#
# A model can pick the right classes and still be too sure, or not sure enough. A cheap repair is to
# divide all its scores by a *temperature* $T > 0$, and use $\operatorname{softmax}(s/T)$.
#
# Given the scores and labels of held-out examples, return their **mean** cross-entropy at each of
# the temperatures, so that we can choose the best. One point is for a temperature as low as 0.001.
# You may use your `log_softmax`, or the library's `log_sum_exp`.


# %%
def temperature_losses(S, y, temperatures):
    """The mean cross-entropies, shape (t,), for S (n, K), labels y (n,) and temperatures (t,)."""
    gaps = S - S[np.arange(len(y)), y][:, None]
    return np.array([np.logaddexp.reduce(gaps / T, axis=1).mean() for T in temperatures])


# %% tags=["grading"]
exercise = Exercise(temperature_losses, points=3, minutes=12, level="core", see="10.5")
exercise.hints(
    "What does one row cost, in terms of its scores and with no probability in sight?",
    "It costs the log-sum-exp of its scores, less the score of its own label. Divide the original "
    "scores by T first. Pick one entry from each row, and average over the rows.",
    "Take rows (2, 0) and (0, 4), both labelled 0, and T = 2. They become (1, 0) and (0, 2). The "
    "first costs 1.313 − 1 and the second 2.127 − 0, so the mean is 1.220.",
    case=dict(S=[[2.0, 0.0], [0.0, 4.0]], y=[0, 0], temperatures=[2.0]),
)


@exercise.inputs
def _(rng):
    for n, K in (2, 3), (5, 3), (8, 4):
        S = rng.normal(0, 1.5, (n, K)).round(1)
        y = np.r_[S[0].argmin(), rng.integers(K, size=n - 1)]
        yield dict(S=S, y=y, temperatures=np.array([0.5, 1, rng.integers(3, 6)]))
    yield dict(S=S, y=y, temperatures=np.array([2.5, 0.8, 1.5, 0.3]))


@exercise.extremes(
    "a temperature of 0.001",
    points=1,
    hint=(
        "The scores are now in the thousands. Can you get each row's cost without forming a "
        "probability?"
    ),
)
def _(rng):
    S = np.array([[3, 0, 1], [0, 4, 1]]) + rng.uniform(size=(2, 3)).round(1)
    yield dict(S=S, y=np.array([0, 2]), temperatures=np.array([0.001, 1]))


def surprise(S, y):
    return np.mean(log_sum_exp(S) - S[np.arange(len(y)), y])


@exercise.mistake(
    "Your model grows surer as the temperature rises. It should grow less sure.", see="10.2"
)
def _(S, y, temperatures):
    return [surprise(S * T, y) for T in temperatures]


@exercise.mistake(
    "You divided the log-probabilities by T, after which the probabilities no longer add up to 1. "
    "Divide earlier.",
    see="10.2",
)
def _(S, y, temperatures):
    return surprise(S, y) / temperatures


@exercise.mistake(
    "You scored the class that the model likes best. The loss asks about a different one.", "10.5"
)
def _(S, y, temperatures):
    return [surprise(S / T, S.argmax(axis=1)) for T in temperatures]


@exercise.mistake(
    "Indexing with [:, y] pairs every row with every label. Each row needs only its own.", "10.5"
)
def _(S, y, temperatures):
    return [-np.log(softmax(S / T)[:, y]).mean() for T in temperatures]


@exercise.mistake(
    "You averaged over every entry of an n × K table. How many losses does each example have?",
    see="10.5",
)
def _(S, y, temperatures):
    return [surprise(S / T, y) / S.shape[1] for T in temperatures]


@exercise.mistake(
    "At a low temperature the true class's probability rounds to 0, although its log is an "
    "ordinary number. Do not go by way of the probability.",
    see="10.3",
)
def _(S, y, temperatures):
    return [-np.log(softmax(S / T)[np.arange(len(y)), y]).mean() for T in temperatures]


@exercise.alternative
def _(S, y, temperatures):
    from logitlab.models.softmax import loss

    K = S.shape[1]
    return [loss(np.eye(K) / T, S, one_hot(y, K)) / len(y) for T in temperatures]


# %% [markdown] tags=["solution"]
# **Solution.** Row $i$ costs $\operatorname{lse}(s_i/T) - s_{iy_i}/T$. Measuring the scores from
# that of the true class leaves just a log-sum-exp, which `np.logaddexp.reduce` computes safely.
# Dividing by $T$ keeps the scores in order, so it changes no prediction. As $T$ grows the loss
# tends to $\log K$, the cost of a blind guess. As $T$ falls to zero, one mistake sends it to
# infinity.

# %% [markdown]
# ## 10.3 Softer labels
#
# A one-hot label asks for a probability of exactly 1, which no finite score can give. *Label
# smoothing* asks for less. It takes a share $\varepsilon$ of each label away, and spreads that
# share evenly over **all** $K$ classes, the true one included. The loss is still
# $-\sum_i \sum_k y_{ik} \log p_{ik}$, with these softer $y_{ik}$ and no penalty.
#
# Return its gradient with respect to $W$. Check which steps of §10.5 still hold. A small batch of
# rows need not contain every class.


# %%
def smoothed_gradient(W, X, y, epsilon):
    """The gradient, shape (d, K), for W (d, K), X (n, d), labels y (n,) and 0 ≤ epsilon < 1."""
    K = W.shape[1]
    Y = (1 - epsilon) * one_hot(y, K) + epsilon / K
    P = softmax(X @ W)
    return X.T @ (P - Y)


# %% tags=["grading"]
exercise = Exercise(smoothed_gradient, points=3, minutes=12, level="core", see="10.5")
exercise.hints(
    "The derivation in §10.5 used just one fact about a row of labels. Is it true of a softened "
    "row?",
    "The row still adds up to 1, so the gradient keeps its form, with the soft labels in place of "
    "Y. Every class gets ε/K, and the true one gets 1 − ε on top. Take K from W, since y may lack "
    "a class.",
    "Take K = 3, ε = 0.3, W = 0 and one row x = 2 with the label 0. The soft labels are (0.8, "
    "0.1, 0.1), and each probability is 1/3. Twice their difference is (−0.933, 0.467, 0.467).",
    case=dict(W=[[0.0, 0.0, 0.0]], X=[[2.0]], y=[0], epsilon=0.3),
)
exercise.milestones(P="the probabilities", Y="the soft labels")


@exercise.inputs
def _(rng):
    for W, X in models(rng):
        classes = min(W.shape[1], 3)  # so one batch lacks its last class
        y = rng.permutation(np.arange(len(X)) % classes)
        yield dict(W=W, X=X, y=y, epsilon=rng.choice([0.1, 0.2, 0.3]))


def towards(W, X, y, true, other):
    return X.T @ (softmax(X @ W) - np.where(one_hot(y, W.shape[1]), true, other))


@exercise.mistake(
    "You spread ε over the wrong classes only. Here the true class gets its part too.", see="10.5"
)
def _(W, X, y, epsilon):
    return towards(W, X, y, 1 - epsilon, epsilon / (W.shape[1] - 1))


@exercise.mistake(
    "Your soft labels add up to more than 1: you handed out ε without taking it from anywhere.",
    see="10.5",
)
def _(W, X, y, epsilon):
    return towards(W, X, y, 1 + epsilon / W.shape[1], epsilon / W.shape[1])


@exercise.mistake(
    "Your soft labels add up to less than 1. Has every class had its part of ε?", see="10.5"
)
def _(W, X, y, epsilon):
    return towards(W, X, y, 1 - epsilon, epsilon / W.shape[1])


@exercise.mistake("You gave the whole of ε to every class. They must share it.", see="10.5")
def _(W, X, y, epsilon):
    return towards(W, X, y, 1, epsilon)


@exercise.mistake(
    "You counted the classes in y, but a batch may lack one. Which argument always knows K?",
    see="10.1",
)
def _(W, X, y, epsilon):
    K = y.max() + 1
    return X.T @ (softmax(X @ W) - ((1 - epsilon) * one_hot(y, K) + epsilon / K))


@exercise.alternative
def _(W, X, y, epsilon):
    total = np.zeros(W.shape)
    for x, label in zip(X, y, strict=True):
        errors = np.exp(x @ W) / np.exp(x @ W).sum() - epsilon / W.shape[1]
        errors[label] -= 1 - epsilon
        total += np.outer(x, errors)
    return total


# %% [markdown] tags=["solution"]
# **Solution.** The derivation in §10.5 used one fact about the labels, that each row adds up to 1.
# The soft labels $(1 - \varepsilon)Y + \varepsilon/K$ do, so the gradient is still
# $X^\top(P - Y)$. Every row now belongs a little to every class, so for $\varepsilon > 0$ the
# classes overlap and separation is impossible.

# %% [markdown]
# ## 10.4 One against the rest
#
# Why not make do with two-class models? For each class, fit a `LogisticRegression` with the given
# `l2` to the question "is it this class, or not?". For a new row that gives $K$ probabilities of
# "yes". They need not add up to 1, so divide them by their total.
#
# The labels here are the penguins' species, as strings. Put the columns of your result in sorted
# order of the labels. The features have no column of ones, and should be used as they come.


# %%
def one_against_rest(features, labels, new, l2):
    """Probabilities, shape (m, K), for rows `new` (m, d), from features (n, d) and labels (n,)."""
    fits = [LogisticRegression(l2=l2).fit(features, labels == name) for name in np.unique(labels)]
    yes = np.column_stack([fit.predict_proba(new)[:, 1] for fit in fits])
    return yes / yes.sum(axis=1, keepdims=True)


# %% tags=["grading"]
from logitlab import datasets
from logitlab.models.features import standardise

exercise = Exercise(
    one_against_rest, points=4, minutes=15, level="core", see="10.7", rtol=1e-4, atol=1e-6
)
exercise.hints(
    "For one class, what are the labels of its two-class problem? Which column of `predict_proba` "
    'then means "yes"?',
    'Go through the sorted distinct labels. For each, fit a model with the given `l2` to "is the '
    'label this one?", and keep its probabilities of True for the new rows. Stand those side by '
    "side, and divide each row by its own total.",
    "Suppose that for one new bird the Adelie, Chinstrap and Gentoo models say 0.6, 0.5 and 0.1. "
    "Those add up to 1.2, so its row of the result is (0.5, 0.417, 0.083).",
)
exercise.milestones(yes="the table of each model's probabilities of yes")
birds = datasets.load("penguins")


@exercise.inputs
def _(rng):
    for each, m, d in (2, 2, 2), (5, 3, 2), (12, 5, 3):
        groups = [np.flatnonzero(birds.y == name) for name in ("Gentoo", "Adelie", "Chinstrap")]
        rows = np.column_stack([rng.choice(group, each, replace=False) for group in groups]).ravel()
        table = standardise(birds.X[:, :d]).round(1)
        new = table[rng.choice(len(table), m, replace=False)]
        yield dict(features=table[rows], labels=birds.y[rows], new=new, l2=rng.choice([0.5, 2.0]))
    rows = np.r_[groups[0][:3], groups[1][:12], groups[2][:3]]  # one class is in the majority
    yield dict(features=table[rows], labels=birds.y[rows], new=new, l2=4.0)


def answers(features, labels, new, l2, names=None):
    names = np.unique(labels) if names is None else names
    fits = [LogisticRegression(l2=l2).fit(features, labels == name) for name in names]
    return np.column_stack([fit.predict_proba(new)[:, 1] for fit in fits])


def shares(table):
    return table / table.sum(axis=1, keepdims=True)


@exercise.mistake("These are the K separate answers. Do your rows add up to 1?", see="10.2")
def _(features, labels, new, l2):
    return answers(features, labels, new, l2)


@exercise.mistake(
    'You collected the probabilities of "no". In what order are the columns of predict_proba?',
    see="9.5",
)
def _(features, labels, new, l2):
    return shares(1 - answers(features, labels, new, l2))


@exercise.mistake(
    "You passed probabilities through softmax. They are positive already, so only one of its two "
    "steps is needed.",
    see="10.2",
)
def _(features, labels, new, l2):
    return softmax(answers(features, labels, new, l2))


@exercise.mistake(
    "Softmax of the K scores normalises their odds. The exercise normalises their probabilities.",
    see="10.4",
)
def _(features, labels, new, l2):
    yes = answers(features, labels, new, l2)
    return shares(yes / (1 - yes))


@exercise.mistake("Your classes are in order of first appearance. Sort them.", see="10.7")
def _(features, labels, new, l2):
    return shares(answers(features, labels, new, l2, dict.fromkeys(labels)))


@exercise.mistake(
    "That is one softmax model. Give each fit labels with only two values.", see="10.7"
)
def _(features, labels, new, l2):
    return LogisticRegression(l2=l2).fit(features, labels).predict_proba(new)


@exercise.mistake("Your fits use a penalty of 1, whatever l2 is passed in.", see="9.6")
def _(features, labels, new, l2):
    return shares(answers(features, labels, new, 1.0))


@exercise.alternative
def _(features, labels, new, l2):
    columns = []
    for name in sorted(set(labels)):
        model = LogisticRegression(l2=l2).fit(features, np.where(labels == name, 0, 1))
        columns.append(1 / (1 + np.exp(new @ model.coef_[0] + model.intercept_[0])))
    return (np.array(columns) / sum(columns)).T


# %% [markdown] tags=["solution"]
# **Solution.** `False` sorts before `True`, so "yes" is column 1 of `predict_proba`. Each of the
# $K$ fits needs a plane with its class on one side and *all* the others on the far side. Softmax
# needs only a plane between each pair of classes. So a class that lies between two others is
# awkward here, and easy for softmax.

# %% [markdown]
# ## 10.5 The Hessian, without the Hessian
#
# With 1,000 features and 100 classes, the Hessian would fill 80 GB. But many methods need only its
# product with a direction: the rate at which the gradient $X^\top(P - Y)$ changes as $W$ moves
# along a matrix $V$ of the same shape.
#
# Return that product exactly, as a $d \times K$ matrix, for the loss with no penalty. Follow the
# change from $W$ to the scores, to the probabilities, to the gradient. Do not call the library's
# `hessian`, and do not build your own: no array need be larger than $X$, $W$ or $P$. Two points are
# for staying under 1 MB on a problem whose Hessian takes 2 MB. One is for a $V$ with entries in the
# millions, which an exact formula does not mind.


# %%
def softmax_hessian_times(W, X, V):
    """The Hessian at W (d, K) applied to V (d, K), for X (n, d). The result has shape (d, K)."""
    P, U = softmax(X @ W), X @ V
    average = np.sum(P * U, axis=1, keepdims=True)
    rates = P * (U - average)
    return X.T @ rates


# %% tags=["grading"]
exercise = Exercise(
    softmax_hessian_times,
    points=5,
    minutes=25,
    level="challenge",
    see="10.5",
    forbid=["logitlab.models.softmax.hessian"],
)
exercise.hints(
    "As W moves along V, how fast do the scores move? And if a row's scores all move at the same "
    "rate, do its probabilities move at all?",
    "The scores move at the rate U = XV. In each row, pⱼ moves at pⱼ times the amount by which uⱼ "
    "exceeds that row's average of u, weighted by p. The labels stay still, so Xᵀ times those "
    "rates is the answer.",
    "Take one row x = 1, with p = (0.75, 0.25) and u = (1, 0). The weighted average of u is 0.75. "
    "The probabilities move at 0.75 × 0.25 and 0.25 × (−0.75), so the result is (0.1875, −0.1875).",
    case=dict(W=[[np.log(3), 0.0]], X=[[1.0]], V=[[1.0, 0.0]]),
)
exercise.milestones(
    P="the probabilities",
    U="the rates at which the scores move",
    average="each row's weighted average of those rates",
    rates="the rates at which the probabilities move",
)


@exercise.inputs
def _(rng):
    for W, X in models(rng):
        V = rng.normal(size=W.shape).round(1) + np.arange(W.shape[1])
        yield dict(W=W, X=X, V=V)


@exercise.extremes(
    "a very long V",
    points=1,
    hint=(
        "An exact product is linear in V, however long that is. Does yours move W along V, as a "
        "finite difference does?"
    ),
)
def _(rng):
    W, X = next(models(rng))
    yield dict(W=W, X=X, V=1e6 * rng.permutation(W.size).reshape(W.shape))


@exercise.extremes("32 features and 16 classes", points=2, megabytes=1)
def _(rng):
    def table(*shape):
        draw = "np.random.RandomState(seed).normal(size=shape) / 2"
        return Code(draw, seed=rng.integers(2**31), shape=shape)

    yield dict(W=table(32, 16), X=table(6, 32), V=table(32, 16))


@exercise.mistake(
    "You kept only the blocks with j = k. Raising one class's score also lowers the probabilities "
    "of the others.",
    see="10.5",
)
def _(W, X, V):
    P = softmax(X @ W)
    return X.T @ (P * (1 - P) * (X @ V))


@exercise.mistake(
    "You followed the top of the softmax fraction, but its denominator moves too.", see="10.5"
)
def _(W, X, V):
    return X.T @ (softmax(X @ W) * (X @ V))


@exercise.mistake(
    "You subtracted a plain average over the classes. Should an unlikely class count as much as a "
    "likely one?",
    see="10.5",
)
def _(W, X, V):
    U = X @ V
    return X.T @ (softmax(X @ W) * (U - U.mean(axis=1, keepdims=True)))


@exercise.mistake(
    "That follows the change in log p. One more factor turns it into the change in p.", see="10.5"
)
def _(W, X, V):
    U = X @ V
    return X.T @ (U - np.sum(softmax(X @ W) * U, axis=1, keepdims=True))


@exercise.mistake(
    "That is the change in the gradient over the whole step V. The Hessian gives its rate of "
    "change at the start.",
    see="10.5",
)
def _(W, X, V):
    return X.T @ (softmax(X @ (W + V)) - softmax(X @ W))


@exercise.mistake(
    "Multiply out pⱼ(δⱼₖ − pₖ) again. One of your two terms has lost a factor.", see="10.5"
)
def _(W, X, V):
    P, U = softmax(X @ W), X @ V
    return X.T @ (P * U - np.sum(P * U, axis=1, keepdims=True))


@exercise.mistake(
    "A finite difference is a good check on the formula, but it is only an approximation. "
    "Differentiate on paper.",
    see="10.5",
)
def _(W, X, V):
    return X.T @ (softmax(X @ (W + 1e-5 * V)) - softmax(X @ (W - 1e-5 * V))) / 2e-5


@exercise.mistake(
    "You build something as large as the Hessian. What does V do to the scores? Start there, and "
    "every array has the shape of X, W or P.",
    see="10.5",
)
def _(W, X, V):
    rows = zip(X, softmax(X @ W), strict=True)
    H = sum(np.kron(np.outer(x, x), np.diag(p) - np.outer(p, p)) for x, p in rows)
    return (H @ V.ravel()).reshape(V.shape)


@exercise.alternative
def _(W, X, V):
    rows = zip(X, softmax(X @ W), strict=True)
    return sum(np.outer(x, (np.diag(p) - np.outer(p, p)) @ (x @ V)) for x, p in rows)


# %% [markdown] tags=["solution"]
# **Solution.** The scores move at the rate $U = XV$. In one row, $p_j$ then moves at the rate
#
# $$\sum_k p_j(\delta_{jk} - p_k)\,u_k = p_j\Big(u_j - \sum_k p_k u_k\Big),$$
#
# so a class gains when its score rises faster than the weighted average. The labels do not move,
# and multiplying by $X^\top$ finishes the job. That is three matrix products, against the
# gradient's two. If all the columns of $V$ are equal the result is zero, which is the flat valley
# of §10.4.

# %% [markdown]
# ## 10.6 A class in the middle
#
# Three classes lie along one feature: class 0 near $x = -2$, class 1 near $x = 0$ and class 2 near
# $x = 2$.
#
# 1. Give three linear scores for which softmax predicts class 0 below $-1$, class 1 between $-1$
#    and 1, and class 2 above 1. Show that scaling them up takes $p_1$ at $x = 0$ as near 1 as you
#    like.
# 2. Why can no two-class model of "class 1 against the rest", with this feature alone, be
#    confidently right about all three groups?
# 3. Could a softmax model with this feature predict class 0 on *both* sides of class 1?

# %% tags=["grading"]
question = Written(points=3, minutes=15)

# %% [markdown] tags=["solution"]
# **Solution.**
#
# 1. Take $s_0 = -x - 1$, $s_1 = 0$ and $s_2 = x - 1$. The first is positive below $-1$ and the last
#    above 1, and in between both are negative. Scaled by $t$, they give
#    $p_1 = 1/(1 + 2e^{-t})$ at $x = 0$, which tends to 1.
# 2. Its probability is a logistic function of a linear score, so it only rises, only falls or is
#    constant. Its value at 0 lies between its values at $\pm2$, and cannot be high when both are
#    low.
# 3. No. The difference $s_0 - s_1$ is linear in $x$, so if it is positive at two points it is
#    positive between them. Every region is convex (§10.7). A feature such as $x^2$ would be needed.

# %% [markdown]
# ## Put it to work
#
# By the length of its flipper alone, a chinstrap is a class in the middle. This cell fits that one
# feature by softmax and by your `one_against_rest`, and draws the probability of a chinstrap. Then
# it asks your `temperature_losses` whether either model would gain from a change of temperature.
# A best temperature above 1 says that a model was too sure of itself on the held-out birds.

# %%
from logitlab import datasets
from logitlab.metrics.splits import train_test_split
from logitlab.plots.curves import curves

picture = None
if check.passed("temperature_losses", "one_against_rest"):
    penguins = datasets.load("penguins")
    flippers = penguins.columns("flipper_length_mm")
    y = np.unique(penguins.y, return_inverse=True)[1]
    train, test = train_test_split(len(y), 0.5, np.random.default_rng(0))
    joint = LogisticRegression(l2=1).fit(flippers[train], y[train])
    rivals = {
        "softmax": joint.predict_proba,
        "one against the rest": lambda new: one_against_rest(flippers[train], y[train], new, 1.0),
    }
    temperatures = np.linspace(0.5, 2, 16)
    for name, model in rivals.items():
        losses = temperature_losses(np.log(model(flippers[test])), y[test], temperatures)
        best = temperatures[losses.argmin()]
        print(f"{name}: held-out loss {losses[5]:.3f} at T = 1, and lowest at T = {best:.1f}")

    grid = np.linspace(170, 232, 200)
    chances = {name: model(grid[:, None])[:, 1] for name, model in rivals.items()}
    picture = curves(
        grid, chances, "flipper length (mm)", "probability of a chinstrap", (flippers, y == 1)
    )
picture

# %% [markdown]
# *The dots are the birds, at height 1 if they are chinstraps. Softmax all but rules a chinstrap
# out at both ends. The two-class model for chinstraps can slope only one way, so the rival cannot,
# and its hump appears only where the models for the other two species both say no.*

# %%
check.score()
