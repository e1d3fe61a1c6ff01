# %% [markdown]
# # Problem set 6: The logistic model
#
# [Chapter 6](../notebooks/06_the_logistic_model.ipynb) moved between three scales: probabilities,
# odds and scores. These exercises make you fluent in all three, and none of them needs an
# optimiser.
#
# Run the next cell first. Then, for each exercise, write your answer, run its cell, and run the
# `check` below it. Logarithms are natural.

# %%
import numpy as np

from logitlab.course.checker import Checker

check = Checker("06_the_logistic_model")

# %% tags=["grading"]
from logitlab import datasets
from logitlab.course.exercise import Exercise, Written
from logitlab.models.features import with_intercept
from logitlab.models.logistic import logistic, logit

# %% [markdown]
# ## 6.1 Both chances
#
# Turn scores into the probability of each label, without the library's `logistic`. Return the
# probabilities of a 0 first.
#
# A tiny probability is not the same as none, so each must be right to six *significant* figures,
# even at a score of ±50. At ±1000 the smaller one is too small for a float and should come out as
# exactly 0: not as NaN, and not as the answer for some smaller score.


# %%
def both_chances(s):
    """The pair (1 − μ, μ), each of shape (n,), for scores s of shape (n,)."""
    e = np.exp(-np.abs(s))
    larger, smaller = 1 / (1 + e), e / (1 + e)
    return np.where(s > 0, smaller, larger), np.where(s > 0, larger, smaller)


# %% tags=["grading"]
exercise = Exercise(
    both_chances,
    points=3,
    minutes=10,
    level="warm-up",
    see="6.2",
    forbid=[f"logitlab.models.logistic.{name}" for name in ("logistic", "capped_odds")],
    atol=1e-100,
)
exercise.hints(
    "How is the chance of a 0 at the score s related to the chance of a 1 at the score −s?",
    "They are equal, so neither needs a subtraction from 1. Let e be exp(−|s|), which cannot "
    "overflow. The likelier label has the chance 1/(1 + e), the other has e/(1 + e), and the sign "
    "of s says which is which.",
    "Take s = −2. Then e = 0.135, and the two chances are 0.881 and 0.119. The score is negative, "
    "so the larger goes to the label 0. At s = −50 the same steps give the smaller as 1.9 × "
    "10⁻²², with every digit intact.",
    case=dict(s=[-2.0]),
)


@exercise.inputs
def _(rng):
    yield dict(s=np.array([0.0, 1.0, -2.0]))
    for n in 2, 6:
        yield dict(s=rng.uniform(-5, 5, n).round(1))
    yield dict(s=rng.uniform(0.05, 0.3, 4).round(2) * [1, -1, 1, -1])


@exercise.extremes(
    "scores near ±50",
    points=1,
    hint="Is a tiny probability rounded away, by a subtraction from 1 or by a limit of your own?",
)
def _(rng):
    yield dict(s=rng.uniform(45, 55, 2).round() * [1, -1])


@exercise.extremes(
    "scores near ±1000",
    points=1,
    atol=0,
    hint=(
        "Follow a score of 1000 through your code, and then −1000. The chances must be exactly 0 "
        "and 1, with no NaN."
    ),
)
def _(rng):
    yield dict(s=rng.uniform(900, 1100, 2).round() * [1, -1])


@exercise.mistake(
    "Your two results have changed places. Which label should a large positive score favour, and "
    "which comes first?",
    see="6.2",
)
def _(s):
    return logistic(s), logistic(-s)


@exercise.mistake(
    "At a large score μ rounds to exactly 1, and subtracting it from 1 leaves nothing. The curve "
    "has a symmetry that spares you the subtraction.",
    see="6.2",
)
def _(s):
    return 1 - logistic(s), logistic(s)


@exercise.mistake(
    "For a huge score your fraction is ∞/∞. Can you arrange that exp never sees a positive number?",
    see="6.2",
)
def _(s):
    return 1 / (1 + np.exp(s)), np.exp(s) / (1 + np.exp(s))


@exercise.mistake(
    "Your smaller probability stops shrinking once the score is large. Do you clip the scores? "
    "That avoids overflow by answering a different question.",
    see="6.2",
)
def _(s):
    return logistic(-s.clip(-500, 500)), logistic(s.clip(-500, 500))


@exercise.mistake("These are the odds against and the odds in favour. Do they add up to 1?", "6.2")
def _(s):
    return np.exp(-s), np.exp(s)


@exercise.alternative
def _(s):
    return [np.exp(-np.logaddexp(0, sign * s)) for sign in (1, -1)]


@exercise.alternative
def _(s):
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(s)), 1 / (1 + np.exp(-s))


# %% [markdown] tags=["solution"]
# **Solution.** The odds against the likelier label are $e^{-|s|}$, which is at most 1 and cannot
# overflow. Both probabilities follow from it by a division, and the sign of $s$ says which is
# which. Floats are dense near 0 and sparse near 1, so $10^{-22}$ can be stored but $1 - 10^{-22}$
# cannot: that is why we never subtract. The plain $1/(1 + e^{\pm s})$ also gets there, since
# $1/\infty$ is 0, but it warns of overflow on the way.

# %% [markdown]
# ## 6.2 What a weight does to a risk
#
# A paper reports that some feature has the weight `weight` in a logistic model. Your patients have
# the risks `p`. What risks does the model give to people who are just like them, except that this
# feature is higher by `change`?
#
# One point is for coping with risks of exactly 0 and 1, which no finite change can shift.


# %%
def shifted_risk(p, weight, change):
    """The new probabilities, shape (n,), from probabilities p (n,) and two numbers."""
    ratio = np.exp(weight * change)
    return p * ratio / (p * ratio + (1 - p))


# %% tags=["grading"]
exercise = Exercise(shifted_risk, points=3, minutes=10, level="warm-up", see="6.2")
exercise.hints(
    "A change in the feature adds something to the score. What does that do to the odds?",
    "It multiplies them by r = exp(weight × change). Think of the odds as the pair p : (1 − p), "
    "multiply the first part by r, and ask what share of the total it now is. Then you never "
    "divide by 1 − p.",
    "Take p = 0.2, a weight of log 2 and a change of 2, so that r = 4. The pair 0.2 : 0.8 becomes "
    "0.8 : 0.8, and the new risk is 0.5. The pair 1 : 0 becomes 4 : 0, which is still a certainty.",
    case=dict(p=[0.2], weight=np.log(2), change=2.0),
)
exercise.milestones(ratio="the factor by which the odds change")


@exercise.inputs
def _(rng):
    for n, change in (2, 10.0), (3, -4.0), (5, 2.5):
        p = rng.uniform(0.05, 0.9, n).round(2)
        yield dict(p=p, weight=round(rng.uniform(0.12, 0.3), 2), change=change)
    yield dict(p=np.array([0.1, 0.6, 0.8]), weight=-round(rng.uniform(0.3, 0.6), 2), change=-3.0)


@exercise.extremes(
    "risks of exactly 0 and 1",
    points=1,
    hint=(
        "Follow a risk of exactly 0 through your code, and then one of 1. Each must come out as "
        "it went in."
    ),
)
def _(rng):
    yield dict(p=np.array([0.0, 0.5, 1.0]), weight=round(rng.uniform(0.2, 0.9), 1), change=2.0)


@exercise.mistake(
    "You multiplied the probability, which can take it past 1. What does a weight multiply?", "6.2"
)
def _(p, weight, change):
    return p * np.exp(weight * change)


@exercise.mistake("These are the new odds. One step is left.", see="6.2")
def _(p, weight, change):
    return p / (1 - p) * np.exp(weight * change)


@exercise.mistake(
    "You multiplied the odds ratio for one unit by the number of units. If one unit triples the "
    "odds, what do two units do?",
    see="6.2",
)
def _(p, weight, change):
    odds = p / (1 - p) * np.exp(weight) * change
    return odds / (1 + odds)


@exercise.mistake("You added a change of score to a probability. On which scale is it?", see="6.2")
def _(p, weight, change):
    return p + weight * change


@exercise.mistake(
    "A certainty has infinite odds, so your last step is ∞/∞. Can you clear the inner fraction on "
    "paper?",
    see="6.2",
)
def _(p, weight, change):
    odds = p / (1 - p) * np.exp(weight * change)
    return odds / (1 + odds)


@exercise.mistake(
    "You multiplied the probability, and had to cap it at 1. What does a weight multiply?", "6.2"
)
def _(p, weight, change):
    return np.minimum(p * np.exp(weight * change), 1)


@exercise.alternative
def _(p, weight, change):
    with np.errstate(divide="ignore"):
        return 1 / (1 + np.exp(np.log(1 - p) - np.log(p) - weight * change))


# %% [markdown] tags=["solution"]
# **Solution.** The odds $p : (1-p)$ become $pr : (1-p)$, with $r = e^{\text{weight}\times
# \text{change}}$. The new probability is the first part's share of the total, $pr/(pr + 1 - p)$,
# whose denominator is never 0. For a rare event that denominator is nearly 1, and only then is it
# fair to say that the *risk* is multiplied by $r$.

# %% [markdown]
# ## 6.3 A fit by counting
#
# Take one yes-or-no feature $z$, such as "BMI is 30 or more", and the model
# $\mu = \operatorname{logistic}(w_0 + w_1 z)$. There are two groups of people and two weights, so
# the model can match the share of 1s in each group exactly, and that is its best fit.
#
# Find those weights by counting. You will be tested on samples from the diabetes survey, in which
# each group contains both labels.


# %%
def two_group_weights(z, y):
    """The weights (w₀, w₁), for a feature z (n,) and labels y (n,) that are both 0 or 1."""
    without, with_it = (np.log(y[z == k].sum() / (1 - y[z == k]).sum()) for k in (0, 1))
    return without, with_it - without


# %% tags=["grading"]
exercise = Exercise(
    two_group_weights,
    points=3,
    minutes=10,
    level="core",
    see="6.2",
    forbid=["logitlab.LogisticRegression", "logitlab.models.irls.irls"],
)
exercise.hints(
    "What is the score of somebody with z = 0? And with z = 1?",
    "They are w₀ and w₀ + w₁. Each must equal its own group's log-odds, which is the log of its "
    "number of 1s over its number of 0s. Pick out a group with a comparison, since an array of 0s "
    "and 1s would be read as row numbers.",
    "Suppose that the group with z = 0 has one 1 and two 0s, and the other has three 1s and one "
    "0. Their log-odds are log ½ = −0.693 and log 3 = 1.099. So w₀ = −0.693, and w₁ = 1.792.",
    case=dict(z=[0, 0, 0, 1, 1, 1, 1], y=[0, 0, 1, 0, 1, 1, 1]),
)
exercise.milestones(
    without="the log-odds of the group with z = 0", with_it="the log-odds of the group with z = 1"
)
survey = datasets.load("diabetes")


@exercise.inputs
def _(rng):
    yield dict(z=np.array([0, 0, 0, 1, 1, 1, 1]), y=np.array([0, 0, 1, 0, 1, 1, 1]))
    for feature, cut in ("bmi", 30), ("age", 60):
        rows = rng.choice(len(survey.y), 400, replace=False)
        yield dict(z=(survey[feature][rows] >= cut).astype(int), y=survey.y[rows])


def group_shares(z, y):
    return np.array([y[z == 0].mean(), y[z == 1].mean()])


@exercise.mistake(
    "Your w₁ is the whole score of the group with z = 1. That group gets the intercept as well.",
    see="6.2",
)
def _(z, y):
    return logit(group_shares(z, y))


@exercise.mistake("Your w₁ compares the groups' risks. What should it compare?", see="6.2")
def _(z, y):
    p = group_shares(z, y)
    return logit(p[0]), np.log(p[1] / p[0])


@exercise.mistake("Your intercept describes everybody. Whose score is w₀ alone?", see="6.2")
def _(z, y):
    s = logit(group_shares(z, y))
    return logit(y.mean()), s[1] - s[0]


@exercise.mistake("That is the least-squares line. These weights belong to a score.", see="6.2")
def _(z, y):
    p = group_shares(z, y)
    return p[0], p[1] - p[0]


@exercise.mistake("You have the odds and the odds ratio. Weights add, and these multiply.", "6.2")
def _(z, y):
    s = logit(group_shares(z, y))
    return np.exp(s[0]), np.exp(s[1] - s[0])


@exercise.mistake("You took logs of the shares themselves. A score is the log of what?", see="6.2")
def _(z, y):
    p = group_shares(z, y)
    return np.log(p[0]), np.log(p[1] / p[0])


@exercise.mistake(
    "You divided each group's count of 1s by the size of the whole sample. Among whom is μ the "
    "share of 1s?",
    see="6.2",
)
def _(z, y):
    s = logit(np.array([np.mean(y * (z == k)) for k in (0, 1)]))
    return s[0], s[1] - s[0]


@exercise.alternative
def _(z, y):
    a, b, c, d = np.bincount(2 * z + y)
    return np.log([b / a, a * d / (b * c)])


# %% [markdown] tags=["solution"]
# **Solution.** The group with $z = 0$ has the score $w_0$, so $w_0$ is its log-odds: the log of its
# number of 1s over its number of 0s. The other group has the score $w_0 + w_1$, so $w_1$ is the
# difference of the two log-odds, and $e^{w_1}$ is the odds ratio that medical papers quote. If a
# group had only one label, its log-odds would be infinite. Chapter 9 returns to that.

# %% [markdown]
# ## 6.4 How far from the boundary?
#
# Find each example's distance from the decision boundary, measured in the space of its features and
# along the shortest route. Give it a sign: positive where the model says yes, and negative where it
# says no. `X` has its leading column of ones, and at least one feature's weight is not zero.


# %%
def boundary_distance(X, w):
    """The signed distances, shape (n,), for X (n, d) and w (d,)."""
    s, length = X @ w, np.linalg.norm(w[1:])
    return s / length


# %% tags=["grading"]
exercise = Exercise(boundary_distance, points=3, minutes=10, level="core", see="6.4")
exercise.hints(
    "If an example moves one unit straight away from the boundary, by how much does its score "
    "change?",
    "By the length of the features' weights, without the intercept, since the column of ones "
    "cannot move. The score is 0 on the boundary. So ask how many such units make up the "
    "example's whole score.",
    "Take w = (−5, 3, 4) and the features (3, 4). The score is −5 + 9 + 16 = 20. Each unit of "
    "distance adds √(9 + 16) = 5 to it, so the distance is 4.",
    case=dict(X=[[1.0, 3.0, 4.0]], w=[-5.0, 3.0, 4.0]),
)
exercise.milestones(s="the scores", length="the length of the features' weights")


@exercise.inputs
def _(rng):
    yield dict(X=with_intercept(np.array([[0.0, 0.0], [3.0, 4.0]])), w=np.array([-5.0, 3.0, 4.0]))
    for n, d in (3, 2), (5, 3), (6, 5):
        w = rng.uniform(1.2, 3, d).round(1) * rng.choice([-1, 1], d)
        yield dict(X=with_intercept(rng.normal(size=(n, d - 1)).round(1)), w=w)


@exercise.mistake(
    "You counted the intercept as part of the normal. Is the column of ones a direction in which "
    "an example can move?",
    see="6.4",
)
def _(X, w):
    return X @ w / np.linalg.norm(w)


@exercise.mistake(
    "These are the scores. Doubling w doubles them, yet leaves the boundary where it is.", see="6.4"
)
def _(X, w):
    return X @ w


@exercise.mistake("Your boundary goes through the origin. What moves it away?", see="6.4")
def _(X, w):
    return X[:, 1:] @ w[1:] / np.linalg.norm(w[1:])


@exercise.mistake("Doubling w halves your distances. Should it change them at all?", see="6.4")
def _(X, w):
    return X @ w / (w[1:] @ w[1:])


@exercise.mistake("The sizes are right, but they no longer say which side a point is on.", "6.4")
def _(X, w):
    return abs(X @ w) / np.linalg.norm(w[1:])


@exercise.alternative
def _(X, w):
    v = w[1:]
    on_boundary = -w[0] * v / (v @ v)
    return [(x[1:] - on_boundary) @ v / np.sqrt(v @ v) for x in X]


# %% [markdown] tags=["solution"]
# **Solution.** The score is 0 on the boundary, and grows by $\lVert v\rVert$ for each unit
# travelled along the normal $v = (w_1, \dots, w_{d-1})$. So the distance is $s/\lVert v\rVert$. The
# intercept belongs in the score but not in the length. Multiplying all the weights by a positive
# number changes the top and the bottom alike, as it must.

# %% [markdown]
# ## 6.5 Fool the line
#
# Place $2n$ points on an axis. The first $n$ have the label 0 and the rest have the label 1, and
# every 0 must lie strictly to the left of every 1, so that a threshold could get them all right.
# Arrange for least squares, thresholded at ½ as in §6.1, to get **exactly $k$** of them wrong.
# Points with the same label may share a position, and you may assume that $1 \le k < n$.
#
# No fitted value may be within $10^{-9}$ of ½. It will help to know that the misses of a
# least-squares line add up to zero. Through which point must the line therefore pass?


# %%
def fool_the_line(n, k):
    """The positions, shape (2n,): those of the n zeros, then those of the n ones."""
    x = np.arange(2.0 * n)
    x[-1] = 2 * n * (n + k - 0.5) - x[:-1].sum()
    return x


# %% tags=["grading"]
exercise = Exercise(fool_the_line, points=4, minutes=20, level="challenge", see="6.1")
exercise.hints(
    "The line passes through the point of means, and half of the labels are 1. At which x does it "
    "cross ½?",
    "It crosses at the mean position. So you need exactly k of the 1s to lie to the left of the "
    "mean. Place all the points but one, decide where the mean should be, and put the last point "
    "wherever that takes.",
    "Take n = 3, with the 0s at 0, 1 and 2, and two of the 1s at 3 and 4. To strand just the one "
    "at 3, aim for a mean of 3.5. The six positions must then add up to 21, so the last goes at "
    "11.",
)


@exercise.inputs
def _(rng):
    yield dict(n=5, k=3)
    yield dict(n=2, k=1)
    for n in rng.integers(6, 30, 3):
        yield dict(n=int(n), k=int(rng.integers(2, n - 2)))
    yield dict(n=9, k=8)


@exercise.conditions
def _(x, n, k):
    x, y = np.asarray(x, dtype=float), np.repeat([0, 1], n)
    if x.shape != y.shape or not np.isfinite(x).all() or np.ptp(x) == 0:
        return {"there are 2n finite positions, not all the same": False}
    fitted = np.polynomial.Polynomial.fit(x, y, 1)(x)
    wrong = np.sum((fitted - 0.5) * (2 * y - 1) < -1e-9)
    return {
        "every 0 lies to the left of every 1": x[:n].max() < x[n:].min(),
        "every fitted value is more than 1e-9 away from ½": np.abs(fitted - 0.5).min() > 1e-9,
        "the line gets some point wrong": wrong > 0,
        "the line makes at least k mistakes": wrong >= k,
        "the line makes at most k mistakes": wrong <= k,
    }


@exercise.mistake(
    "The line gets all your points right. What kind of point dragged its boundary in the chapter?",
    see="6.1",
)
def _(n, k):
    return np.arange(2.0 * n)


@exercise.mistake(
    "Your boundary is dragged past too many points. Work out exactly where the line crosses ½ "
    "when the classes are the same size.",
    see="6.1",
)
def _(n, k):
    return np.append(np.arange(2.0 * n - 1), 1e5)


@exercise.mistake(
    "Your classes overlap, so every threshold makes mistakes. The fault must be the line's alone.",
    see="6.1",
)
def _(n, k):
    return np.repeat([-1.0, -0.9, 1], [n, k, n - k]) - 0.2 * (np.arange(2 * n) == n)


@exercise.mistake(
    "One of your points sits on the boundary, where rounding decides. Aim for a gap.", see="6.1"
)
def _(n, k):
    x = np.arange(2.0 * n - 1)
    return np.append(x, 2 * n * (n + k) - x.sum())


@exercise.mistake(
    "You have fooled the line, but about too few points. Work out exactly where it crosses ½, and "
    "count the points that are stranded on the wrong side.",
    see="6.1",
)
def _(n, k):
    return np.repeat([0.0, 1, 1000], [n, n - k, k])


@exercise.alternative
def _(n, k):
    return [-1] * n + [0] * k + [10 * n] * (n - k)


# %% [markdown] tags=["solution"]
# **Solution.** The misses add up to zero, because that is what the derivative with respect to the
# intercept says. So the line passes through the point of means $(\bar x, \bar y)$. Here
# $\bar y = \frac12$, so the boundary is simply $\bar x$, and one point can put a mean wherever it
# likes. Lay the points at $0, 1, 2, \dots$, so that the 1s begin at $n$. Then move the last until
# the mean is $n + k - \frac12$, which strands exactly $k$ of the 1s. The point that does the damage
# is the one that is most obviously right.

# %% [markdown]
# ## 6.6 Naive Bayes is linear too
#
# A spam filter notes which of $d$ words appear in a message: $z_j$ is 1 if word $j$ does and 0 if
# not. *Naive Bayes* is the generative model in which a share $\pi$ of messages are spam ($y = 1$),
# and within each class the words appear independently. Word $j$ appears with probability $a_j$ in
# spam and $b_j$ in other mail, so
#
# $$p_1(z) = \prod_j a_j^{z_j}(1 - a_j)^{1 - z_j}, \qquad
# p_0(z) = \prod_j b_j^{z_j}(1 - b_j)^{1 - z_j}.$$
#
# Follow §6.6 to show that $P(y = 1 \mid z) = \operatorname{logistic}(w_0 + v^\top z)$, and return
# the weights in one array, intercept first. All the probabilities are strictly between 0 and 1. One
# point is for a vocabulary so long that $p_1(z)$ can be too small for a float.


# %%
def naive_bayes_weights(pi, a, b):
    """One array of w₀ and then v, shape (d + 1,), for a number pi, and a and b of shape (d,)."""
    present, absent = np.log(a / b), np.log((1 - a) / (1 - b))
    w0, v = np.log(pi / (1 - pi)) + absent.sum(), present - absent
    return np.append(w0, v)


# %% tags=["grading"]
from logitlab.course.exercise import Code

exercise = Exercise(naive_bayes_weights, points=5, minutes=20, level="challenge", see="6.6")
exercise.hints(
    "What are the log-odds of spam for a message with none of the words? How do they change when "
    "word j appears?",
    "By Bayes' rule they are log(π/(1 − π)), plus one log-ratio for each word. It is log(aⱼ/bⱼ) "
    "if the word is there, and log((1 − aⱼ)/(1 − bⱼ)) if not. A word that appears gains the first "
    "and loses the second. Add logs, and multiply no probabilities.",
    "Take π = 0.2, and one word with a = 0.8 and b = 0.4. Without the word the odds are "
    "(1/4)(1/3), so w₀ = −2.485. With it they are (1/4)(2), which is 6 times as much. So v = log "
    "6 = 1.792.",
    case=dict(pi=0.2, a=[0.8], b=[0.4]),
)
exercise.milestones(
    absent="the log-ratio for each word's absence", w0="the intercept", v="the words' weights"
)


@exercise.inputs
def _(rng):
    for d in 1, 2, 5:
        a, b = rng.uniform(0.5, 0.9, d).round(2), rng.uniform(0.05, 0.4, d).round(2)
        b[1::2], a[1::2] = a[1::2] + 0.03, b[1::2].copy()
        yield dict(pi=round(rng.uniform(0.1, 0.4), 2), a=a, b=b)


@exercise.extremes(
    "a long vocabulary",
    points=1,
    hint="Do you multiply many probabilities together? Add their logs instead.",
)
def _(rng):
    a, b = (Code(f"np.linspace({k / 1000}, 0.999, 180)") for k in rng.integers(992, 998, 2))
    yield dict(pi=0.2, a=a, b=b)


@exercise.mistake(
    "You count only the words that appear. A word's absence is evidence too.", see="6.6"
)
def _(pi, a, b):
    return np.append(logit(pi), np.log(a / b))


@exercise.mistake(
    "Your v is right, but your intercept is only the prior. What is the score of a message with "
    "none of the words?",
    see="6.6",
)
def _(pi, a, b):
    return np.append(logit(pi), logit(a) - logit(b))


@exercise.mistake("Your weights do not depend on how common spam is.", see="6.6")
def _(pi, a, b):
    return np.append(np.log((1 - a) / (1 - b)).sum(), logit(a) - logit(b))


@exercise.mistake(
    "Your intercept is right, but part of each word's weight is missing. Expand the term in "
    "1 − zⱼ: does all of it go to the intercept?",
    see="6.6",
)
def _(pi, a, b):
    return np.append(logit(pi) + np.log((1 - a) / (1 - b)).sum(), np.log(a / b))


@exercise.mistake(
    "A product of many probabilities rounds to 0 before you take its logarithm.", see="6.6"
)
def _(pi, a, b):
    return np.append(logit(pi) + np.log(np.prod(1 - a) / np.prod(1 - b)), logit(a) - logit(b))


@exercise.alternative
def _(pi, a, b):
    w0 = np.log(pi) - np.log(1 - pi) + sum(np.log1p(-a)) - sum(np.log1p(-b))
    return [w0, *np.log(a * (1 - b) / (b * (1 - a)))]


# %% [markdown] tags=["solution"]
# **Solution.** By Bayes' rule the log-odds are
#
# $$\log\frac{\pi}{1-\pi} + \sum_j \Big[z_j\log\frac{a_j}{b_j}
# + (1 - z_j)\log\frac{1-a_j}{1-b_j}\Big].$$
#
# Setting $z = 0$ gives the intercept. Switching word $j$ on gains the first logarithm and loses the
# second, so $v_j = \operatorname{logit}(a_j) - \operatorname{logit}(b_j)$. Each weight is set
# without a glance at the other words, so two words that always appear together are counted twice.
# Logistic regression fits its weights jointly, and shares the credit.

# %% [markdown]
# ## 6.7 Bells of different widths
#
# Take one feature, equal priors, and normal classes with the same centre 0. Class 0 has standard
# deviation 1, and class 1 has standard deviation 2. Find the log-odds as a function of $z$, and say
# where class 1 is the likelier. Can logistic regression on $x = (1, z)$ represent this? What could
# you change so that it can?

# %% tags=["grading"]
question = Written(points=3, minutes=10)

# %% [markdown] tags=["solution"]
# **Solution.** Neither the constants nor the squares cancel now:
#
# $$\log\frac{p_1(z)}{p_0(z)} = -\log 2 - \frac{z^2}{8} + \frac{z^2}{2} = \frac38 z^2 - \log 2.$$
#
# Class 1 is the likelier in both tails, where $|z| > \sqrt{\frac83\log 2} \approx 1.36$. A score
# $w_0 + w_1 z$ changes sign at most once, so it cannot say that. But the model need only be linear
# in its *weights*. With $x = (1, z, z^2)$, the weights $(-\log 2, 0, \frac38)$ are exact.

# %% [markdown]
# ## Put it to work
#
# This cell uses your counting to find the odds ratio of diabetes for people of 60 and over, against
# younger adults. A headline would say that they are that many times "as likely" to have it. Your
# `shifted_risk` shows what such an odds ratio really does to a risk. Predict first: for which
# starting risks is the headline nearly true?

# %%
from logitlab import datasets
from logitlab.plots.curves import curves

picture = None
if check.passed("two_group_weights", "shifted_risk"):
    people = datasets.load("diabetes")
    older = (people["age"] >= 60).astype(int)
    w0, w1 = two_group_weights(older, people.y)
    risks = people.y[older == 0].mean(), people.y[older == 1].mean()
    print(f"odds ratio {np.exp(w1):.1f}; ratio of the risks {risks[1] / risks[0]:.1f}")

    p = np.linspace(0, 0.4, 100)
    readings = {"multiply the odds": shifted_risk(p, w1, 1.0), "multiply the risk": p * np.exp(w1)}
    picture = curves(p, readings, "risk when younger", "risk when older")
picture

# %% [markdown]
# *The two readings agree only while the event is rare. Beyond that the headline exaggerates, and
# soon it promises probabilities above 1.*

# %%
check.score()
