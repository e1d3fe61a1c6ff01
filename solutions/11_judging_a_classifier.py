# %% [markdown]
# # Problem set 11: Judging a classifier
#
# [Chapter 11](../notebooks/11_judging_a_classifier.ipynb) was about not fooling yourself. Here you
# build some of its measures, plug a leak, and repair a model whose probabilities cannot be trusted.
# Then you get a table and a free hand, and are marked on rows whose labels you are not given.
#
# Run the next cell first. Then, for each exercise, write your answer, run its cell, and run the
# `check` below it. Labels are integers, 0 or 1, and no `X` has a column of ones.

# %%
import numpy as np

from logitlab import LogisticRegression, datasets
from logitlab.course.checker import Checker
from logitlab.metrics.scores import log_loss
from logitlab.metrics.splits import train_test_split
from logitlab.models.logistic import logistic

check = Checker("11_judging_a_classifier")

# %% tags=["grading"]
from logitlab.course.exercise import Code, Exercise, Written


def forecasts(rng, n):
    mu = rng.choice(np.arange(1, 100), n, replace=False) / 100
    y = rng.binomial(1, mu)
    y[:2] = 0, 1
    return y, mu


# %% [markdown]
# ## 11.1 Precision and recall
#
# Flag the rows with $\mu > t$, strictly, and report the precision and the recall of §11.3. There
# will always be at least one 1 among the labels.
#
# One point is for a threshold so high that nobody is flagged. Take the precision to be 0 then, and
# still return a pair.


# %%
def precision_and_recall(y, mu, t):
    """The pair (precision, recall), for labels y (n,), probabilities mu (n,) and a threshold t."""
    flagged = mu > t
    caught = y[flagged].sum()
    return caught / max(flagged.sum(), 1), caught / y.sum()


# %% tags=["grading"]
exercise = Exercise(precision_and_recall, points=3, minutes=5, level="warm-up", see="11.3")
exercise.hints(
    "Both fractions have the same count on top. Whom does it count, and whom does each have "
    "underneath?",
    "On top are the 1s that were flagged. Precision divides by everyone who was flagged, and "
    "recall by all the 1s. Deal with an empty set of flagged rows before you divide.",
    "Take labels (1, 0, 1, 1, 1), with μ = (0.9, 0.8, 0.5, 0.3, 0.1) and t = 0.5. Just the first "
    "two rows are flagged, and one of them is a 1. There are four 1s in all, so the precision is "
    "0.5 and the recall 0.25.",
    case=dict(y=[1, 0, 1, 1, 1], mu=[0.9, 0.8, 0.5, 0.3, 0.1], t=0.5),
)
exercise.milestones(flagged="which rows are flagged", caught="the number of 1s that are flagged")


@exercise.inputs
def _(rng):
    mu = np.sort(rng.choice(np.arange(1, 10), 5, replace=False)) / 10
    yield dict(y=np.array([0, 1, 0, 1, 0]), mu=mu, t=mu[1])
    for n, t in (10, 0.3), (20, 0.2), (30, 0.6):
        y, mu = forecasts(rng, n)
        yield dict(y=y, mu=mu, t=t)
    yield dict(
        y=np.array([1, 0, 1, 1]), mu=np.array([0.2, 0.3, 0.4, 1.0]), t=rng.integers(5, 9) / 10
    )


@exercise.extremes(
    "nobody flagged",
    points=1,
    hint=(
        "When nobody is flagged, the precision is to be 0, and the recall is still to be returned."
    ),
)
def _(rng):
    yield dict(y=np.array([0, 1, 1]), mu=rng.uniform(0.1, 0.8, 3).round(1), t=0.9)


@exercise.mistake("The two are swapped. Which is a fraction of the people flagged?", see="11.3")
def _(y, mu, t):
    return (mu > t)[y == 1].mean(), y[mu > t].mean()


@exercise.mistake("You flag a row whose μ is exactly t.", see="11.3")
def _(y, mu, t):
    return y[mu >= t].mean(), (mu >= t)[y == 1].mean()


@exercise.mistake(
    "Your first number is the accuracy. Precision takes no notice of rows that are not flagged.",
    see="11.3",
)
def _(y, mu, t):
    return np.mean(y == (mu > t)), (mu > t)[y == 1].mean()


@exercise.mistake("With nobody flagged, your precision is 0/0.", see="11.3")
def _(y, mu, t):
    return y[mu > t].sum() / np.sum(mu > t), (mu > t)[y == 1].mean()


@exercise.mistake(
    "Your count on top includes the 0s that were rightly left alone. Which rows count as caught?",
    see="11.3",
)
def _(y, mu, t):
    right = np.sum((mu > t) == y)
    return right / max(np.sum(mu > t), 1), right / y.sum()


@exercise.mistake("Your recall counts every row that is not flagged as a miss. Is a 0 one?", "11.3")
def _(y, mu, t):
    caught = y[mu > t].sum()
    return caught / max(np.sum(mu > t), 1), caught / (caught + np.sum(mu <= t))


@exercise.alternative
def _(y, mu, t):
    said = {i for i, p in enumerate(mu) if p > t}
    true = set(np.flatnonzero(y))
    return [len(said & true) / len(rows) if rows else 0 for rows in (said, true)]


# %% [markdown] tags=["solution"]
# **Solution.** Both have the same numerator, the 1s that were caught. Precision divides it by a
# column total of the confusion matrix, and recall by a row total. Lowering the threshold can only
# raise the recall. It usually lowers the precision, but not always.

# %% [markdown]
# ## 11.2 The AUC, with no curve
#
# Compute the AUC from its other meaning (§11.5). Over all pairs of a row labelled 1 and a row
# labelled 0, find the fraction in which the 1 has the higher score. A tie counts as half. Do not
# use the library's `auc` or `roc_curve`.
#
# One point is for the ties.


# %%
def auc_by_pairs(y, s):
    """The AUC, a number, for labels y (n,) that include both classes and scores s (n,)."""
    ones, zeros = s[y == 1, None], s[y == 0]
    return np.mean(ones > zeros) + np.mean(ones == zeros) / 2


# %% tags=["grading"]
exercise = Exercise(
    auc_by_pairs,
    points=3,
    minutes=10,
    level="warm-up",
    see="11.5",
    forbid=["logitlab.metrics.scores.auc", "logitlab.metrics.scores.roc_curve"],
)
exercise.hints(
    "With five rows labelled 1 and three labelled 0, how many pairs are there?",
    "Fifteen, since every 1 meets every 0. Pick out the two groups of scores, and compare them in "
    "two loops, or as a column against a row. A win counts 1 and a tie ½, and you want the mean.",
    "Let the 1s score 3 and 2, and the 0s score 2 and 1. The 3 wins twice. The 2 ties once and "
    "wins once. That is 3.5 from four pairs, or 0.875.",
    case=dict(y=[1, 1, 0, 0], s=[3.0, 2.0, 2.0, 1.0]),
)
exercise.milestones(
    ones="the scores of the rows labelled 1", zeros="the scores of the rows labelled 0"
)


@exercise.inputs
def _(rng):
    for n in 4, 7, 15, 40:
        y, mu = forecasts(rng, n)
        yield dict(y=y, s=(10 * mu - 5).round(1))
    yield dict(y=np.array([1, 0, 0, 1, 0]), s=rng.integers(1, 4) * np.array([-3.0, -4, 2, 1, -1]))


@exercise.extremes(
    "tied scores",
    points=1,
    hint=(
        "What does your code give a pair whose two scores are equal? It should be exactly half a "
        "win."
    ),
)
def _(rng):
    yield dict(y=np.array([1, 0, 0, 1, 0]), s=rng.integers(1, 5) * np.array([1.0, 1, 1, 2, 0]))
    y, mu = forecasts(rng, 30)
    yield dict(y=y, s=(3 * mu).round())


@exercise.mistake("This is the chance that the 0 outscores the 1.", see="11.5")
def _(y, s):
    return np.mean(1 - np.sign(s[y == 1, None] - s[y == 0])) / 2


@exercise.mistake(
    "You count the winning pairs correctly, but divide by too many. Which pairs can be compared?",
    see="11.5",
)
def _(y, s):
    return np.sum(s[y == 1, None] > s[y == 0]) / (len(y) * (len(y) - 1) / 2)


@exercise.mistake("Each of your 1s meets at most one 0. It must meet them all.", see="11.5")
def _(y, s):
    return np.mean([a > b for a, b in zip(s[y == 1], s[y == 0], strict=False)])


@exercise.mistake(
    "A tie earns nothing here. What AUC would you give a model that scores everyone alike?", "11.5"
)
def _(y, s):
    return np.mean(s[y == 1, None] > s[y == 0])


@exercise.mistake(
    "A tie counts as a win here, so a model that scores everyone alike would be perfect.", "11.5"
)
def _(y, s):
    return np.mean(s[y == 1, None] >= s[y == 0])


@exercise.mistake(
    "Your sort settles each tie by the order of the rows. Shuffling them should change nothing.",
    see="11.5",
)
def _(y, s):
    ordered = y[np.argsort(s, kind="stable")]
    return np.cumsum(1 - ordered)[ordered == 1].mean() / np.sum(1 - y)


@exercise.alternative
def _(y, s):
    zeros = np.sort(s[y == 0])
    beaten = [np.searchsorted(zeros, s[y == 1], side) for side in ("left", "right")]
    return np.mean(beaten) / len(zeros)


# %% [markdown] tags=["solution"]
# **Solution.** A column of the 1s' scores against a row of the 0s' broadcasts to a table of all the
# pairs. Half marks for a tie are what a coin toss would earn, and give a constant score an AUC of
# ½. The table has up to $n^2/4$ entries, which is why the library sorts instead.

# %% [markdown]
# ## 11.3 Plug the leak
#
# To predict from a category, such as a postcode, one can use the rate of 1s among earlier cases in
# that category. Adding one imaginary case of each kind keeps the rate away from 0 and 1:
#
# $$\mu = \frac{\text{number of 1s} + 1}{\text{number of cases} + 2}.$$
#
# The function below claims to give each row its cross-validated prediction: the one made by a model
# that was fitted with that row's fold held out. Yet it predicts coin tosses from random postcodes
# remarkably well. Mend it.


# %%
def held_out_rates(category, y, fold):
    """Each row's prediction, shape (n,), from its category, label and fold number, all (n,)."""
    mu = np.empty(len(y))
    for i in range(len(y)):
        known = (category == category[i]) & (fold != fold[i])
        mu[i] = (y[known].sum() + 1) / (known.sum() + 2)
    return mu


# %% tags=["grading"]
exercise = Exercise(held_out_rates, points=3, minutes=10, level="core", see="11.2")
exercise.hints(
    "When row i is predicted, which rows is the model allowed to have seen?",
    "Only those in other folds. Both counts, of 1s and of cases, must be over the rows that share "
    "its category and do not share its fold.",
    "Take three rows of one category, with labels (1, 1, 0) and folds (0, 0, 1). The first two "
    "may see only the third, so each gets (0 + 1)/(1 + 2) = 0.333. The third sees both of them, "
    "and gets (2 + 1)/(2 + 2) = 0.75.",
    case=dict(category=[7, 7, 7], y=[1, 1, 0], fold=[0, 0, 1]),
)
exercise.milestones(known="the rows that each prediction may use")


@exercise.inputs
def _(rng):
    for n, kinds, k in (6, 2, 2), (12, 3, 3), (30, 4, 5):
        category = np.append(rng.integers(kinds, size=n - 1), kinds)  # one is seen only once
        yield dict(category=category, y=rng.integers(2, size=n), fold=rng.permutation(n) % k)


@exercise.planted_bug("Whose labels go into the prediction for row i?", see="11.2")
def _(category, y, fold):
    mu = np.empty(len(y))
    for k in np.unique(fold):
        for i in np.flatnonzero(fold == k):
            alike = category == category[i]
            mu[i] = (y[alike].sum() + 1) / (alike.sum() + 2)
    return mu


def rates(y, counted, cases):
    return (counted @ y + 1) / (cases.sum(axis=1) + 2)


@exercise.mistake(
    "A row no longer sees its own label, but it still sees others that are held out with it.",
    "11.1",
)
def _(category, y, fold):
    known = (category[:, None] == category) & ~np.eye(len(y), dtype=bool)
    return rates(y, known, known)


@exercise.mistake("You fit on the held-out fold, which is the one part to stay away from.", "11.1")
def _(category, y, fold):
    known = (category[:, None] == category) & (fold[:, None] == fold)
    return rates(y, known, known)


@exercise.mistake(
    "The held-out labels are gone, but their rows still count as cases, as if they were all 0s.",
    see="11.2",
)
def _(category, y, fold):
    alike = category[:, None] == category
    return rates(y, alike & (fold[:, None] != fold), alike)


@exercise.alternative
def _(category, y, fold):
    counts = np.zeros((fold.max() + 1, category.max() + 1, 2))
    np.add.at(counts, (fold, category, y), 1)
    others = (counts.sum(axis=0) - counts + 1)[fold, category]
    return others[:, 1] / others.sum(axis=1)


# %% [markdown] tags=["solution"]
# **Solution.** The loop went through the folds but never held one out, so every row's own label was
# in its prediction. With a postcode that occurs once, the leaky rate is ⅔ if the label is 1 and ⅓
# if it is 0: the answer in disguise. The mended one is ½. The same leak appears whenever such a
# rate is added to a table as a feature before the table is split.

# %% [markdown]
# ## 11.4 The cheapest threshold
#
# The formula of §11.4 trusts the probabilities. If we do not, we can try thresholds on held-out
# rows, and keep the one whose errors cost least in total.
#
# As before, flag the rows with $\mu > t$. Every $\mu$ is strictly between 0 and 1, so the only
# thresholds worth trying are 0 and the values in `mu`. If several of those are equally cheap,
# return the smallest. The costs are whole numbers.


# %%
def cheapest_threshold(y, mu, cost_fp, cost_fn):
    """The best t, for y (n,), mu (n,), and the costs of a false positive and a false negative."""

    def total(t):
        return cost_fp * np.sum(y[mu > t] == 0) + cost_fn * np.sum(y[mu <= t] == 1)

    return min(np.append(0, np.sort(mu)), key=total)


# %% tags=["grading"]
exercise = Exercise(cheapest_threshold, points=4, minutes=15, level="core", see="11.4")
exercise.hints(
    "For one threshold, which rows are false positives and which are false negatives? On which "
    "side is a row whose μ equals it?",
    "Such a row is not flagged. Try 0 and every value of μ in rising order, and add up the two "
    "kinds of error at their own prices. Keep the first threshold that reaches the lowest total.",
    "Take μ = (0.8, 0.6, 0.4, 0.2), labels (1, 0, 1, 0), and both costs 1. The thresholds 0, 0.2, "
    "0.4, 0.6 and 0.8 cost 2, 1, 2, 1 and 2. Two of them tie, and the smaller is 0.2.",
    case=dict(y=[1, 0, 1, 0], mu=[0.8, 0.6, 0.4, 0.2], cost_fp=1, cost_fn=1),
)


@exercise.inputs
def _(rng):
    # In order of μ: a tie for the cheapest, then flagging everyone, then flagging nobody.
    for labels, cost_fp, cost_fn in ([0, 1, 0, 1], 1, 1), ([1, 0, 0, 1], 1, 5), ([0, 1, 0], 4, 1):
        mu = np.sort(rng.choice(np.arange(1, 10), len(labels), replace=False)) / 10
        yield dict(y=np.array(labels)[::-1], mu=mu[::-1], cost_fp=cost_fp, cost_fn=cost_fn)
    # Close calls: two false positives against one miss, and then one against two.
    for cost_fp, cost_fn in (2, 3), (2, 5), (5, 2), (5, 3):
        labels = [0, 1, 0, 0, 1, 1] if cost_fp == 2 else [0, 1, 1, 0, 1, 1]
        mu = np.sort(rng.choice(np.arange(1, 10), 6, replace=False)) / 10
        yield dict(y=np.array(labels), mu=mu, cost_fp=cost_fp, cost_fn=cost_fn)
    yield dict(y=np.array([0, 1, 0, 1]), mu=mu[:4], cost_fp=3, cost_fn=3)  # a tie, in rising order
    yield dict(y=np.array([1, 0, 1]), mu=mu[:3], cost_fp=2, cost_fn=2)  # flagging everyone ties
    shared = rng.integers(1, 8) / 10  # a 0 and a 1 that no threshold can part
    yield dict(y=np.array([0, 1, 1]), mu=np.array([shared, shared, 0.9]), cost_fp=1, cost_fn=3)
    for n in 20, 40:
        y, mu = forecasts(rng, n)
        yield dict(y=y, mu=mu.round(1).clip(0.1, 0.9), cost_fp=2, cost_fn=rng.integers(3, 8))


def cheapest(y, mu, cost_fp, cost_fn, tried, flag=np.greater):
    flagged = flag(mu, tried[:, None])
    return tried[np.argmin(cost_fp * flagged @ (1 - y) + cost_fn * ~flagged @ y)]


@exercise.mistake("That is the formula for calibrated probabilities. Ask the labels.", see="11.4")
def _(y, mu, cost_fp, cost_fn):
    return cost_fp / (cost_fp + cost_fn)


@exercise.mistake("The costs are swapped. A false positive is a 0 that gets flagged.", see="11.4")
def _(y, mu, cost_fp, cost_fn):
    return cheapest(y, mu, cost_fn, cost_fp, np.union1d(0, mu))


@exercise.mistake("Sometimes it is cheapest to flag everyone. Can your thresholds?", see="11.4")
def _(y, mu, cost_fp, cost_fn):
    return cheapest(y, mu, cost_fp, cost_fn, np.unique(mu))


@exercise.mistake("Your threshold is as cheap as any, but a smaller one ties with it.", see="11.4")
def _(y, mu, cost_fp, cost_fn):
    return cheapest(y, mu, cost_fp, cost_fn, np.union1d(0, mu)[::-1])


@exercise.mistake("You count a row whose μ is exactly t as flagged.", see="11.4")
def _(y, mu, cost_fp, cost_fn):
    return cheapest(y, mu, cost_fp, cost_fn, np.union1d(0, mu), np.greater_equal)


@exercise.mistake("A 1 whose μ is exactly t is not flagged. Do you charge for it?", see="11.4")
def _(y, mu, cost_fp, cost_fn):
    def total(t):
        return cost_fp * np.sum(y[mu > t] == 0) + cost_fn * np.sum(y[mu < t] == 1)

    return min(np.union1d(0, mu), key=total)


@exercise.mistake(
    "A tie goes to whichever threshold comes first in mu, and mu is in no order. Which was asked "
    "for?",
    see="11.4",
)
def _(y, mu, cost_fp, cost_fn):
    return cheapest(y, mu, cost_fp, cost_fn, np.append(0, mu))


@exercise.alternative
def _(y, mu, cost_fp, cost_fn):
    values, place = np.unique(mu, return_inverse=True)
    extra = np.bincount(place, np.where(y == 1, cost_fn, -cost_fp)).cumsum()
    return values[extra.argmin()] if extra.min() < 0 else 0


# %% [markdown] tags=["solution"]
# **Solution.** The cost changes only when the threshold passes one of the $\mu_i$, so these
# candidates cover every possible set of decisions. They are in rising order, and `min` keeps the
# first of a tie. The winning cost is optimistic, because the threshold was fitted to these very
# rows. With few rows and a calibrated model, the formula is the safer choice.

# %% [markdown]
# ## 11.5 Platt scaling
#
# A model can rank well and still be badly calibrated (§11.6). *Platt scaling* repairs it by
# replacing each score $s$ with $as + b$, before the logistic function.
#
# You are given the model's scores `s` on some held-out rows, and their labels, which are not
# separable. Choose $a$ and $b$ to minimise the log-loss on those rows, with no penalty. Return the
# repaired probabilities for the scores `s_new`, to four decimal places. You have seen this
# minimisation before, and may use anything in the library.


# %%
def platt_scale(s, y, s_new):
    """The probabilities of a 1, shape (m,), for s_new (m,), calibrated on s (n,) and y (n,)."""
    return LogisticRegression().fit(s[:, None], y).predict_proba(s_new[:, None])[:, 1]


# %% tags=["grading"]
exercise = Exercise(platt_scale, points=4, minutes=10, level="core", see="11.6", atol=1e-4)
exercise.hints(
    "Which model do you know that chooses a and b to minimise the log-loss of logistic(as + b)?",
    "It is logistic regression, with the old score as its only feature. The estimator wants that "
    "feature as a table with one column. Fit it with no penalty, and ask for the probability of a "
    "1 at the new scores.",
    "Suppose that a third of the rows with s = 0 are 1s, and two thirds of those with s = 1. The "
    "fit matches both shares, so b = log ½ and a = log 4. At a new score of 2 the odds are ½ × 4² "
    "= 8, and the probability is 0.889.",
    case=dict(s=[0.0, 0, 0, 1, 1, 1], y=[0, 0, 1, 0, 1, 1], s_new=[2.0]),
)


@exercise.inputs
def _(rng):
    for n, m in (6, 3), (15, 4), (40, 5):
        s = rng.permutation(np.linspace(-3, 4, n) + rng.uniform(-0.3, 0.3, n)).round(1)
        y = rng.binomial(1, logistic(s / 2 - 1))
        y[np.argsort(s)[[0, 1, -2, -1]]] = 0, 1, 0, 1  # the classes overlap
        yield dict(s=s, y=y, s_new=rng.uniform(-3, 3, m).round(1))


def refitted(s, y, s_new, l2=0.0):
    return LogisticRegression(l2).fit(s[:, None], y).decision_function(s_new[:, None])


@exercise.mistake("These are the repaired scores. One step is left.", see="11.6")
def _(s, y, s_new):
    return refitted(s, y, s_new)


@exercise.mistake("predict_proba gives a column for each class, and only one is wanted.", "9.5")
def _(s, y, s_new):
    return logistic(np.outer(refitted(s, y, s_new), [-1, 1]))


@exercise.mistake("These are the probabilities of a 0.", see="11.6")
def _(s, y, s_new):
    return logistic(-refitted(s, y, s_new))


@exercise.mistake(
    "You turned the scores into probabilities before fitting. Which a and b would then leave a "
    "perfect model as it is?",
    see="11.6",
)
def _(s, y, s_new):
    return logistic(refitted(logistic(s), y, logistic(s_new)))


@exercise.mistake(
    "You fitted a but not b. Can stretching the scores repair a model that overstates every risk?",
    see="11.6",
)
def _(s, y, s_new):
    from logitlab.models.irls import irls
    from logitlab.optimize.run import run

    return logistic(run(irls(s[:, None], y, np.zeros(1))).answer * s_new)


@exercise.alternative
def _(s, y, s_new):
    A, w = np.c_[s, np.ones(len(s))], np.zeros(2)
    for _ in range(20):
        p = 1 / (1 + np.exp(-A @ w))
        w += np.linalg.solve(A.T * p * (1 - p) @ A, A.T @ (y - p))
    return 1 / (1 + np.exp(-np.polyval(w, s_new)))


# %% [markdown] tags=["solution"]
# **Solution.** This is logistic regression with one feature, the old score. The slope $a$ undoes
# the tripling of Figure 11.4, and the intercept $b$ undoes the shift. If $a > 0$ the ranking is
# untouched, and so is the AUC. The rows must be held out: on its own training rows, an unpenalised
# logistic regression already has the best $a$ and $b$, namely 1 and 0, however badly it has
# overfitted.

# %% [markdown]
# ## 11.6 Project: odd or even?
#
# Each row of the digits data is an 8 × 8 image of a handwritten digit, with 64 pixels from 0 to 16.
# You get 900 images, labelled 1 if the digit is odd. Return the probability that each of some new
# images is odd. You are marked on their log-loss:
#
# - **below 0.3** earns three points;
# - **below 0.13** earns all six.
#
# The odd digits have no one shape in common, so a score that is linear in the pixels will not earn
# all six. Invent better features. You might multiply features together, or measure how much an
# image resembles each of some training images.
#
# Experiment in a cell of your own on the practice rows below, importing `folds` and
# `cross_validate` from `logitlab.metrics.splits`. Put only the winning recipe in the function. It
# must learn from its arguments alone, in a second or two. To see that it does, we also train it on
# labels that say nothing about the digit. It should then be unable to tell odd from even.

# %%
digits = datasets.load("digits")
practice, spare = train_test_split(len(digits.y), 0.5, np.random.default_rng(0))
X_practice, y_practice = digits.X[practice], digits.y[practice] % 2


# %%
def odd_or_even(X, y, X_new):
    """P(odd) for each new image, shape (m,), from X (n, 64), y (n,) and X_new (m, 64)."""
    landmarks = X[:200]

    def resemblance(images):
        squared = (images**2).sum(1)[:, None] - 2 * images @ landmarks.T + (landmarks**2).sum(1)
        return np.exp(-squared / 1500)

    model = LogisticRegression(l2=0.01).fit(resemblance(X), y)
    return model.predict_proba(resemblance(X_new))[:, 1]


# %% tags=["grading"]
exercise = Exercise(odd_or_even, points=6, minutes=35, level="challenge", see="11.7")
exercise.hints(
    'A 1 and a 7 are both odd, and share few pixels. Could "looks like this one, or like that '
    'one" be a linear score of anything?',
    "Choose a few hundred training images as landmarks. Describe any image by its resemblance to "
    "each, as a number that falls from 1 towards 0 with their squared distance. Use the same "
    "landmarks for the new images, and cross-validate both the rate of that fall and the penalty.",
    "Suppose that an image is at squared distances of 500 and 3000 from two landmarks. With "
    "exp(−distance/1000), its features are 0.61 and 0.05, which tells the two apart. With "
    "exp(−distance/10) both are nearly 0, and with exp(−distance/100000) both are nearly 1.",
)


def dealt(rng, target, informative=True):
    train, test = np.split(rng.permutation(len(digits.y)), [900])
    y = digits.y[train] % 2
    if not informative:  # half of each digit's images get a 1
        y[np.argsort(digits.y[train], kind="stable")] = np.arange(900) % 2
    code = "datasets.load('digits').X[rows]"
    return dict(
        X=Code(code, rows=train),
        y=y,
        X_new=Code(code, rows=test),
        _y_new=digits.y[test] % 2,
        _target=target,
        _hidden=False,
    )


@exercise.inputs
def _(rng):
    yield dealt(rng, 0.3)
    yield dealt(rng, None, informative=False)


@exercise.extremes("the harder target", points=3)
def _(rng):
    yield dealt(rng, 0.13)


@exercise.conditions
def _(mu, X, y, X_new, _y_new, _target, _hidden):
    if np.shape(mu) != _y_new.shape or not np.all((mu >= 0) & (mu <= 1)):
        return {"there is one probability, from 0 to 1, for each new image": False}
    given = np.where(_y_new == 1, mu, 1 - mu)
    if _target is None:
        return {"it is lost when the labels tell it nothing": np.mean(given > 0.5) < 0.75}
    allowed = _target * (1.4 if _hidden else 1)  # another deal may be a harder one
    return {
        "two thirds of the images are on the right side of ½": np.mean(given > 0.5) >= 2 / 3,
        "every true label has a probability above 0": given.min() > 0,
        f"the log-loss is below {_target}": -np.log(given).mean() < allowed,
    }


def linear(X, y, l2=100):
    return LogisticRegression(l2=l2).fit(X, y)


@exercise.mistake(
    "Check what you return. It should be neither scores nor a table with a column for each class.",
    see="11.7",
)
def _(X, y, X_new):
    return linear(X, y).predict_proba(X_new)


@exercise.mistake(
    "You were certain and wrong at least once, which costs infinity. Are you returning verdicts, "
    "or probabilities so extreme that they round to 0 or 1?",
    see="11.3",
)
def _(X, y, X_new):
    return linear(X, y).predict(X_new)


@exercise.mistake(
    "Too many verdicts are wrong. Is it the probability of odd that you return? Are the new "
    "images prepared with the training images' own landmarks and scales? Print a few rows of "
    "features: do they differ?",
    see="11.2",
)
def _(X, y, X_new):
    return linear(X, y).predict_proba(X_new)[:, 0]


@exercise.mistake(
    "Your verdicts are mostly right, but the probabilities are too timid or too bold. "
    "Cross-validate the penalty over several powers of ten.",
    see="11.1",
)
def _(X, y, X_new):
    return linear(X, y, l2=5e4).predict_proba(X_new)[:, 1]


@exercise.mistake(
    "A sound start. To go further you need features that let the boundary bend, and a penalty "
    "chosen afresh for them.",
    see="11.7",
)
def _(X, y, X_new):
    return linear(X, y).predict_proba(X_new)[:, 1]


@exercise.mistake(
    "It tells odd from even when y says nothing about either, so its knowledge comes from outside "
    "its arguments. Does it use the practice rows, or the whole data set? That is a leak.",
    see="11.2",
)
def _(X, y, X_new):
    return linear(digits.X, digits.y % 2).predict_proba(X_new)[:, 1]


@exercise.alternative
def _(X, y, X_new):
    centre = X.mean(axis=0)
    directions = np.linalg.svd(X - centre, full_matrices=False)[2][:16].T
    i, j = np.triu_indices(16)

    def products(images):
        z = (images - centre) @ directions / 10
        return np.hstack([z, z[:, i] * z[:, j]])

    return LogisticRegression(l2=1).fit(products(X), y).predict_proba(products(X_new))[:, 1]


# %% [markdown] tags=["solution"]
# **Solution.** One answer among many. Take 200 training images as landmarks, and describe any image
# by its resemblance to each: 1 for a perfect copy, fading to 0 with the squared distance. A linear
# score in *these* features can say "like this 3, or like that 7", which no weighting of pixels can.
# The landmarks come from the training rows, so nothing leaks. The scale of 1500 is of the order of
# the squared distance between two images, and it and the penalty are the two things to
# cross-validate.

# %% [markdown]
# ## 11.7 A press release
#
# "Our test for a disease that affects 1 person in 1,000 is 99% accurate: it is right for 99% of the
# ill and 99% of the healthy. We tried 200 models, and this one scored best on our test set."
#
# If the figures are true, what fraction of those flagged are ill, and how accurate is a card that
# says "no"? Does that make the test useless? Finally, say why the figures are probably too good.

# %% tags=["grading"]
question = Written(points=3, minutes=10)

# %% [markdown] tags=["solution"]
# **Solution.** Of 100,000 people, 100 are ill and 99 of them are flagged. So are 999 of the 99,900
# who are healthy. The precision is 99/1,098, about 9%, and the card is 99.9% accurate. Still, the
# test raises a person's risk ninety-fold. It trades 999 false alarms for 99 fewer misses, so it
# beats the card if a miss costs more than about ten false alarms.
#
# The test set chose the model, so the winner's score includes the best luck of 200 tries. That luck
# can be large, since even 10,000 test rows would hold only about ten ill people. It needs a fresh
# test set.

# %% [markdown]
# ## Put it to work
#
# Here is a model that has overfitted: it has the pixels, a tiny penalty and only 300 images to
# learn from. Your Platt scaling gets the other practice rows to repair it. Both then meet your
# project on the spare rows. Predict which of the three numbers in each line the repair will change
# most.

# %%
from logitlab.plots.judging import reliability

picture = None
if check.passed("auc_by_pairs", "platt_scale", "odd_or_even"):
    X_spare, y_spare = digits.X[spare], digits.y[spare] % 2
    rash = LogisticRegression(l2=0.1).fit(X_practice[:300], y_practice[:300])
    s_held, s_spare = rash.decision_function(X_practice[300:]), rash.decision_function(X_spare)
    models = {
        "overfitted": logistic(s_spare),
        "repaired": np.array(platt_scale(s_held, y_practice[300:], s_spare)),
        "your project": np.array(odd_or_even(X_practice, y_practice, X_spare)),
    }
    for name, mu in models.items():
        print(
            f"{name:>12}: accuracy {np.mean((mu > 0.5) == y_spare):.1%},",
            f"AUC {auc_by_pairs(y_spare, mu):.3f}, log-loss {log_loss(y_spare, mu):.2f}",
        )
    picture = reliability(y_spare, models)
picture

# %% [markdown]
# *The overfitted model is often wrong when it claims to be nearly certain. Platt scaling makes it
# honest without making it any better at ranking. Only better features do that.*

# %%
check.score()
