# %% [markdown]
# # Problem set 7: Likelihood and cross-entropy
#
# [Chapter 7](../notebooks/07_likelihood_and_cross_entropy.ipynb) derived one loss and its gradient.
# Here you meet that loss in disguise, catch it going silently wrong, and race it against the
# obvious alternative.
#
# Run the next cell first. Then, for each exercise, write your answer, run its cell, and run the
# `check` below it. Logarithms are natural, losses are sums and not averages, and every `X` has its
# leading column of ones.

# %%
import numpy as np

from logitlab.course.checker import Checker
from logitlab.models.logistic import logistic

check = Checker("07_likelihood_and_cross_entropy")

# %% tags=["grading"]
from logitlab import datasets
from logitlab.course.exercise import Exercise, Written
from logitlab.models.features import with_intercept


def examples(rng):
    for n, d in (3, 2), (5, 2), (8, 3), (13, 4):
        X = with_intercept(rng.normal(size=(n, d - 1)).round(1))
        X[:, 1] += np.arange(n) % 2 * 3
        yield dict(w=rng.uniform(0.2, 0.9, d).round(1), X=X, y=np.arange(n) % 2.0)
    yield dict(w=rng.uniform(0.2, 0.9, d).round(1) * [-1, -1, 1, -1], X=X, y=np.arange(n) % 2.0)


# %% [markdown]
# ## 7.1 The score to beat
#
# The simplest model ignores the features, and gives everyone the same score $w_0$. Write down
# $L(w_0)$, set its derivative to zero, and solve: this is one of the few cases with a closed form.
# Return the best $w_0$ and the loss there. Both labels occur in `y`.
#
# A model with features has learnt something only if its loss is below this one.


# %%
def intercept_only(y):
    """The pair (best w₀, its loss L), for labels y (n,) in {0, 1}."""
    p = y.mean()
    return np.log(p / (1 - p)), -len(y) * (p * np.log(p) + (1 - p) * np.log(1 - p))


# %% tags=["grading"]
exercise = Exercise(intercept_only, points=2, minutes=10, level="warm-up", see="7.6")
exercise.hints(
    "Everybody has the same μ. At which μ do the errors μ − yᵢ add up to zero?",
    "At the share of 1s. Turn that probability into a score. For the loss, each 1 costs −log μ "
    "and each 0 costs −log(1 − μ), and the costs are summed.",
    "Take three 0s and a 1. Then μ = 0.25, the odds are 1/3, and w₀ = −1.099. The 1 costs 1.386 "
    "and each 0 costs 0.288, so L = 2.249.",
    case=dict(y=[0.0, 0.0, 0.0, 1.0]),
)
exercise.milestones(p="the share of 1s")


@exercise.inputs
def _(rng):
    yield dict(y=np.array([0.0, 0.0, 0.0, 1.0]))
    for n in 7, 15, 41:
        yield dict(y=1.0 * rng.permutation(np.arange(n) < rng.integers(1, n)))
    yield dict(y=np.array([1.0, 1.0, 0.0, 1.0, 1.0, 0.0]))


def constant_loss(w0, y):
    return np.sum(np.logaddexp(0, w0) - y * w0)


@exercise.mistake("That is the best probability. Which score gives it?", see="6.2")
def _(y):
    return y.mean(), intercept_only(y)[1]


@exercise.mistake(
    "You used the share of 1s as a score. At the minimum, is it w₀ or μ that equals that share?",
    see="7.6",
)
def _(y):
    return y.mean(), constant_loss(y.mean(), y)


@exercise.mistake("A score is not the log of a probability. What is it the log of?", see="6.2")
def _(y):
    return np.log(y.mean()), intercept_only(y)[1]


@exercise.mistake("Your loss charges for the 1s only. The 0s were not certain either.", see="7.2")
def _(y):
    return intercept_only(y)[0], -y.sum() * np.log(y.mean())


@exercise.mistake("Your w₀ is right, but that is one example's average loss. What is L?", see="7.2")
def _(y):
    w0, total = intercept_only(y)
    return w0, total / len(y)


@exercise.mistake(
    "Your w₀ is right, but you counted log(1 + eˢ) only once. How many examples have that score?",
    see="7.2",
)
def _(y):
    w0 = intercept_only(y)[0]
    return w0, np.logaddexp(0, w0) - y.sum() * w0


@exercise.mistake("Your w₀ is right, but that is the log-likelihood. Can L be negative?", "7.2")
def _(y):
    w0, total = intercept_only(y)
    return w0, -total


@exercise.alternative
def _(y):
    w0 = np.log(np.sum(y == 1)) - np.log(np.sum(y == 0))
    return [w0, sum(np.logaddexp(0, w0) - y * w0)]


# %% [markdown] tags=["solution"]
# **Solution.** The derivative is $\sum_i (\mu - y_i) = n(\mu - \bar y)$, so the best probability is
# the share of 1s, and $w_0 = \operatorname{logit}(\bar y)$. The loss there is $n$ times the entropy
# of a coin with that bias: all the divergence has gone, and only the unavoidable surprise is left.

# %% [markdown]
# ## 7.2 Labels of plus and minus one
#
# Many books call the labels $t = +1$ and $t = -1$ where we have $y = 1$ and $y = 0$. The model is
# the same, and so is the value of the loss. Show that the probability of either label is the
# logistic function of one simple product, and so write $L$ as a sum with only one term for each
# example.
#
# Do it without the library's `loss` and `cross_entropy`. One point is for scores near ±1000.


# %%
def signed_loss(w, X, t):
    """Minus the log-likelihood, a number, for w (d,), X (n, d) and labels t (n,) in {−1, +1}."""
    margins = t * (X @ w)
    return np.sum(np.logaddexp(0, -margins))


# %% tags=["grading"]
exercise = Exercise(
    signed_loss,
    points=3,
    minutes=10,
    level="warm-up",
    see="7.2",
    forbid=[f"logitlab.models.logistic.{name}" for name in ("loss", "cross_entropy")],
)
exercise.hints(
    "The label +1 has the probability logistic(s). How can you write the probability of −1 "
    "without subtracting from 1?",
    "Both are logistic(ts), so an example costs log(1 + exp(−ts)). That is the softplus of §7.5, "
    "which shows how to compute it when the exponential would overflow.",
    "Take a score of 2 with t = +1, and a score of 1 with t = −1. The products ts are 2 and −1, "
    "which cost 0.127 and 1.313, or 1.440 in all. A product of −1000 should cost almost exactly "
    "1000.",
    case=dict(w=[0.0, 1.0], X=[[1.0, 2.0], [1.0, 1.0]], t=[1.0, -1.0]),
)
exercise.milestones(margins="each label times its score")


@exercise.inputs
def _(rng):
    for case in examples(rng):
        yield dict(w=case["w"], X=case["X"], t=2 * case["y"] - 1)


@exercise.extremes(
    "scores near ±1000",
    points=1,
    hint=(
        "A badly wrong score of 1000 should cost about 1000, and a confidently right one almost "
        "nothing. Follow each through your code: does anything overflow, round to 0 or get capped?"
    ),
)
def _(rng):
    X = with_intercept(rng.uniform(900, 1100, 3).round() * [1, -1, 1])
    yield dict(w=np.array([0.0, 1.0]), X=X, t=np.array([-1.0, 1.0, 1.0]))


@exercise.mistake(
    "Your loss is large when the score agrees with the label. Which examples should be cheap?",
    see="7.2",
)
def _(w, X, t):
    return np.sum(np.logaddexp(0, t * (X @ w)))


@exercise.mistake(
    "You put t where the chapter has y. That formula uses the label as a switch, which works only "
    "for 0 and 1.",
    see="7.1",
)
def _(w, X, t):
    return np.sum(np.logaddexp(0, X @ w) - t * (X @ w))


@exercise.mistake("That is the likelihood itself. Two steps turn it into a loss.", see="7.2")
def _(w, X, t):
    return np.prod(logistic(t * (X @ w)))


@exercise.mistake(
    "Your formula is right, but on a badly wrong example it overflows or takes the log of 0, "
    "although the loss is an ordinary number.",
    see="7.5",
)
def _(w, X, t):
    return np.sum(np.log(1 + np.exp(-t * (X @ w))))


@exercise.alternative
def _(w, X, t):
    return sum(max(-m, 0) + np.log1p(np.exp(-abs(m))) for m in t * X.dot(w))


# %% [markdown] tags=["solution"]
# **Solution.** The label $+1$ has probability $\operatorname{logistic}(s)$, and $-1$ has
# $1 - \operatorname{logistic}(s) = \operatorname{logistic}(-s)$. Both are
# $\operatorname{logistic}(ts)$, so the loss is $\log(1 + e^{-ts})$, the softplus of $-ts$. The
# product $ts$ is called the *margin*. It is positive when the example is on the right side, and the
# loss is a smooth, convex stand-in for counting the negative margins.

# %% [markdown]
# ## 7.3 The cost of a wrong belief
#
# Compute $\operatorname{KL}(p\,\Vert\,q)$ for two distributions over the same $K$ outcomes.
#
# One point is for zeros. An outcome with $p_k = 0$ never happens, and adds nothing whatever $q_k$
# is. If an outcome can happen but $q$ calls it impossible, return `np.inf`. Do not nudge the zeros
# with a tiny number, which would make that answer finite, and do not take a tiny number for zero.


# %%
def kl_divergence(p, q):
    """KL(p ‖ q), a number, for p and q of shape (K,) that each sum to 1."""
    p, q = p[p > 0], q[p > 0]
    return np.sum(p * np.log(p / q)) if q.all() else np.inf


# %% tags=["grading"]
exercise = Exercise(kl_divergence, points=3, minutes=10, level="core", see="7.3")
exercise.hints(
    "Which of the two distributions says how often each outcome happens, and so does the "
    "weighting?",
    "Add up pₖ log(pₖ/qₖ), but first throw out the outcomes whose pₖ is exactly 0. If a qₖ of "
    "exactly 0 is still left after that, the answer is infinite.",
    "Take p = (0.5, 0.5, 0) and q = (0.25, 0.5, 0.25). The third outcome is dropped, and the "
    "others give 0.5 log 2 + 0.5 log 1 = 0.347. With p and q exchanged, the third would make it "
    "infinite.",
    case=dict(p=[0.5, 0.5, 0.0], q=[0.25, 0.5, 0.25]),
)


@exercise.inputs
def _(rng):
    yield dict(p=np.array([0.5, 0.5]), q=np.array([0.9, 0.1]))
    for K in 3, 4, 6:
        p, q = (1 + rng.multinomial(100 - K, rng.dirichlet(np.ones(K)), 1)[0] for _ in "pq")
        yield dict(p=p / 100, q=q / 100)


@exercise.extremes(
    "probabilities at or near zero",
    points=1,
    hint=(
        "Take the cases one at a time: pₖ is exactly 0; only qₖ is exactly 0; one of them is "
        "merely tiny."
    ),
)
def _(rng):
    a = rng.integers(1, 5) / 10
    yield dict(p=np.array([a, 1 - a, 0]), q=np.array([0.5, 0.25, 0.25]))
    yield dict(p=np.array([0, a, 1 - a]), q=np.array([0, 0.5, 0.5]))
    yield dict(p=np.array([a, 1 - a]), q=np.array([1.0, 0]))
    yield dict(p=np.array([1.0, 0]), q=np.array([a, 1 - a]))
    for tiny in 1e-9, 1e-30:  # which are not zero
        yield dict(p=np.array([a, 1 - a]), q=np.array([1 - tiny, tiny]))
    yield dict(p=np.array([1 - 1e-12, 1e-12]), q=np.array([1.0, 0]))


@exercise.mistake("This is KL(q ‖ p). Which distribution says how often things happen?", see="7.3")
def _(p, q):
    return kl_divergence(q, p)


@exercise.mistake("This is the cross-entropy. What should you get when q equals p?", see="7.3")
def _(p, q):
    return -np.sum(p * np.log(q))


@exercise.mistake(
    "To NumPy, 0 × log 0 is NaN. Deal with the outcomes that never happen before you take logs.",
    see="7.3",
)
def _(p, q):
    return np.sum(p * np.log(p / q))


@exercise.mistake(
    "You skip the outcomes that q calls impossible. How surprised is q when one of them happens?",
    see="7.3",
)
def _(p, q):
    both = (p > 0) & (q > 0)
    return np.sum(p[both] * np.log(p[both] / q[both]))


@exercise.mistake(
    "You treat every zero in q as a disaster. Does it cost anything to rule out an outcome that "
    "never happens?",
    see="7.3",
)
def _(p, q):
    return kl_divergence(p, q) if q.all() else np.inf


@exercise.mistake(
    "You treat a very small probability as zero. A one-in-a-billion event is a large surprise, "
    "but is it an infinite one?",
    see="7.3",
)
def _(p, q):
    return kl_divergence(p, np.where(np.isclose(q, 0), 0, q))


@exercise.mistake("Your answer is in bits. Which logarithm does this book use?", see="6.2")
def _(p, q):
    return kl_divergence(p, q) / np.log(2)


@exercise.alternative
def _(p, q):
    with np.errstate(divide="ignore"):
        return sum(a * (np.log(a) - np.log(b)) for a, b in zip(p, q, strict=True) if a)


# %% [markdown] tags=["solution"]
# **Solution.** Drop the outcomes with $p_k = 0$, which is right because $p\log p \to 0$ as
# $p \to 0$. A zero that remains in $q$ is an infinite surprise that sometimes happens. So the
# divergence is lopsided: it is cheap to allow for something that never occurs, and ruinous to rule
# out something that does. Adding a small number to $q$ would hide exactly that.

# %% [markdown]
# ## 7.4 A loss that lies
#
# A colleague's function passed all its tests. Then the labels began to arrive as a column of a
# table, with shape `(n, 1)`. There is no error and no warning, but the loss is far too large, and
# minimising it gives every feature a weight of zero.
#
# Find out why, and mend it so that it works for labels of either shape. It must still return a
# number, and not an array with one entry.


# %%
def table_loss(w, X, y):
    """The loss L, a number, for w (d,), X (n, d) and 0/1 labels y of shape (n,) or (n, 1)."""
    s = X @ w
    return np.sum(np.logaddexp(0, s) - y.ravel() * s)


# %% tags=["grading"]
exercise = Exercise(table_loss, points=3, minutes=10, level="core", see="7.2")
exercise.hints(
    "If y has the shape (n, 1) and s has the shape (n,), what is the shape of their product?",
    "It is (n, n), since every label meets every score. Give the labels the same shape as the "
    "scores before they meet, in a way that does nothing to labels that are flat already.",
    "Take scores of 1 and 2, and labels of 0 and 1. The loss should be 1.313 + 0.127 = 1.440. "
    "With a column of labels, the sum also charges the first score for a 1 and the second for a "
    "0, which adds 0.313 and 2.127.",
    case=dict(w=[0.0, 1.0], X=[[1.0, 1.0], [1.0, 2.0]], y=[[0.0], [1.0]]),
)
exercise.milestones(s="the scores")


@exercise.inputs
def _(rng):
    for k, case in enumerate(examples(rng)):
        yield case if k % 2 else case | dict(y=case["y"][:, None])


@exercise.planted_bug(
    "With a column of labels, the sum has more than n terms. Print the shape of each piece.", "7.2"
)
def _(w, X, y):
    s = X @ w
    return np.sum(np.logaddexp(0, s) - y * s)


@exercise.mistake(
    "Dividing makes the size plausible, but each score still meets everybody's label, and not "
    "just its own.",
    see="7.2",
)
def _(w, X, y):
    s = X @ w
    return np.sum(np.logaddexp(0, s) - y * s) / len(y)


@exercise.mistake(
    "Columns of labels now work, but flat labels have caught the same disease.", see="7.2"
)
def _(w, X, y):
    s = (X @ w)[:, None]
    return np.sum(np.logaddexp(0, s) - y * s)


@exercise.mistake(
    "Your shapes still disagree in one place, so each example is counted n times.", see="7.2"
)
def _(w, X, y):
    s = X @ w
    return np.sum(np.logaddexp(0, s) - y.reshape(-1, 1) * s[:, None])


@exercise.alternative
def _(w, X, y):
    s = X.dot(w)
    return np.logaddexp(0, s).sum() - (s @ y).item()


# %% [markdown] tags=["solution"]
# **Solution.** Shapes `(n, 1)` and `(n,)` broadcast to `(n, n)`, so `y * s` pairs every label with
# every score, and `np.sum` hides the evidence. The result is $n$ times the loss that you would get
# if everybody's label were $\bar y$. The link between a person's features and their label is gone,
# which is why the best fit has only an intercept. Flatten the labels once, at the door.

# %% [markdown]
# ## 7.5 Why not square the errors?
#
# Keep the logistic model, $\mu_i = \operatorname{logistic}(x_i^\top w)$, but judge it by
#
# $$S(w) = \tfrac12\sum_i (\mu_i - y_i)^2.$$
#
# Find $\nabla S$ by the chain rule, as in §7.6. You can test your answer with
# `logitlab.optimize.finite_differences.gradient_error` before you ask the checker.


# %%
def squared_error_gradient(w, X, y):
    """∇S(w), shape (d,), for w (d,), X (n, d) and labels y (n,) in {0, 1}."""
    mu = logistic(X @ w)
    pulls = (mu - y) * mu * (1 - mu)
    return X.T @ pulls


# %% tags=["grading"]
exercise = Exercise(squared_error_gradient, points=3, minutes=10, level="core", see="7.6")
exercise.hints(
    "The chain runs from w to the score, to μ, to S. What is the slope of each link, for one "
    "example?",
    "The slopes are x, then μ(1 − μ), then μ − y. Multiply the last two entry by entry, so that "
    "each example has one number. Then add up the rows of X with those numbers as weights.",
    "Take w = 0, a row (1, 2) labelled 1 and a row (1, 4) labelled 0. Both have μ = 0.5 and a "
    "slope of 0.25, so their numbers are −0.125 and 0.125. The gradient is (0, 0.25).",
    case=dict(w=[0.0, 0.0], X=[[1.0, 2.0], [1.0, 4.0]], y=[1.0, 0.0]),
)
exercise.milestones(
    mu="the probabilities", pulls="each example's slope of S with respect to its score"
)
exercise.inputs(examples)


@exercise.mistake(
    "That is the gradient of the cross-entropy, in which one link of the chain cancelled another. "
    "Does anything cancel here?",
    see="7.6",
)
def _(w, X, y):
    return X.T @ (logistic(X @ w) - y)


@exercise.mistake(
    "You wrote the logistic function's slope in terms of the score. Check what goes into that "
    "formula.",
    see="7.6",
)
def _(w, X, y):
    s = X @ w
    return X.T @ ((logistic(s) - y) * s * (1 - s))


@exercise.mistake("That is linear regression's gradient. Where did the S-curve go?", see="7.6")
def _(w, X, y):
    return X.T @ (X @ w - y)


@exercise.mistake(
    "Your slopes have been added up into one number. Each example's error needs its own.", "7.6"
)
def _(w, X, y):
    mu = logistic(X @ w)
    return X.T @ (mu - y) * (mu @ (1 - mu))


@exercise.alternative
def _(w, X, y):
    e = np.exp(-X @ w)
    return np.sum(X * ((1 / (1 + e) - y) * e / (1 + e) ** 2)[:, None], axis=0)


# %% [markdown] tags=["solution"]
# **Solution.** The three links are $\mu - y$, then $\mu(1-\mu)$, then $x$, and nothing cancels. The
# factor $\mu(1-\mu)$ is tiny whenever the model is confident, whether it is right or wrong. So the
# worst mistakes hardly pull at all. Under cross-entropy they pull hardest.

# %% [markdown]
# ## 7.6 Fit in good units, report in real ones
#
# Gradient descent wants standardised features, but a doctor wants the weight of a year or a
# centimetre. Serve both, on samples from the diabetes survey.
#
# 1. Subtract each column's mean, divide by its `np.std`, and put a column of ones first.
#    Call the result $Z$.
# 2. From $w = 0$, take exactly `steps` steps of gradient descent on $L$, with $\eta = 4/\lambda$,
#    where $\lambda$ is the largest eigenvalue of $Z^\top Z$.
# 3. Return the weights that give those same scores from the *raw* features, intercept first.
#
# No column is constant. You may import and use any function that the chapter does.


# %%
def fit_in_raw_units(features, y, steps):
    """Weights of shape (d + 1,), for raw features (n, d) with no ones, and labels y (n,)."""
    centre, spread = features.mean(axis=0), features.std(axis=0)
    Z = np.column_stack([np.ones(len(y)), (features - centre) / spread])
    eta = 4 / np.linalg.eigvalsh(Z.T @ Z)[-1]
    w = np.zeros(Z.shape[1])
    for _ in range(steps):
        w = w - eta * Z.T @ (logistic(Z @ w) - y)
    intercept, slopes = w[0], w[1:]
    v = slopes / spread
    return np.append(intercept - v @ centre, v)


# %% tags=["grading"]
exercise = Exercise(fit_in_raw_units, points=5, minutes=25, level="challenge", see="7.8")
exercise.hints(
    "Write the score in terms of the standardised features, and put in what each of those is. "
    "What multiplies a raw feature, and what is left over?",
    "Each raw weight is the standardised one divided by its column's standard deviation. What is "
    "left over is the standardised intercept, less each raw weight times its column's mean.",
    "Take a feature of 10 and 30, with labels 0 and 1. Its mean is 20 and its deviation 10, so "
    "the column becomes (−1, 1), λ = 2 and η = 2. The gradient at 0 is (0, −1), so one step gives "
    "(0, 2). The score 2(x − 20)/10 has the intercept −4 and the weight 0.2.",
    case=dict(features=[[10.0], [30.0]], y=[0.0, 1.0], steps=1),
)
exercise.milestones(
    Z="the standardised table with its ones",
    eta="the step size",
    slopes="the standardised features' weights after the last step",
    v="the raw features' weights",
)
survey = datasets.load("diabetes")


@exercise.inputs
def _(rng):
    yield dict(features=np.array([[20.0], [30], [40], [70]]), y=np.array([0.0, 1, 0, 1]), steps=1)
    for names, steps in (["bmi"], 3), (["age", "waist_cm"], 10), (["bmi", "age", "hba1c"], 40):
        rows = rng.choice(len(survey.y), 100, replace=False)
        yield dict(features=survey.columns(*names)[rows], y=1.0 * survey.y[rows], steps=steps)
    # Here one mean is negative, and the labels are the other way round.
    features = survey.columns("bmi", "age")[rows] * [-1, 1]
    yield dict(features=features, y=1.0 - survey.y[rows], steps=5)


def in_good_units(features, y, steps):
    centre, spread = features.mean(axis=0), features.std(axis=0)
    return fit_in_raw_units((features - centre) / spread, y, steps), centre, spread


def descend_with(features, y, steps, centre, spread, rate=4.0, eigenvalue=-1):
    Z = with_intercept((features - centre) / spread)
    eta, w = rate / np.linalg.eigvalsh(Z.T @ Z)[eigenvalue], np.zeros(Z.shape[1])
    for _ in range(steps):
        w = w - eta * Z.T @ (logistic(Z @ w) - y)
    v = w[1:] / spread
    return np.append(w[0] - np.sum(v * centre), v)


@exercise.mistake(
    "These weights are still for the standardised features. Do you convert them back, with the "
    "means and deviations of the raw ones?",
    see="7.8",
)
def _(features, y, steps):
    return in_good_units(features, y, steps)[0]


@exercise.mistake(
    "Your slopes are right, but your intercept is still the score of the average person. Whose "
    "score is it in raw units?",
    see="7.8",
)
def _(features, y, steps):
    w, _, spread = in_good_units(features, y, steps)
    return np.append(w[0], w[1:] / spread)


@exercise.mistake(
    "You converted the slopes as you would convert a feature. If a column's numbers grow tenfold, "
    "what must its weight do?",
    see="7.8",
)
def _(features, y, steps):
    w, centre, spread = in_good_units(features, y, steps)
    return np.append(w[0] - w[1:] * spread @ centre, w[1:] * spread)


@exercise.mistake(
    "Your slopes are right, but you corrected the intercept with the standardised ones, which "
    "are in different units from the means.",
    see="7.8",
)
def _(features, y, steps):
    w, centre, spread = in_good_units(features, y, steps)
    return np.append(w[0] - w[1:] @ centre, w[1:] / spread)


@exercise.mistake("You are one step short. Is the starting point a step?", see="7.8")
def _(features, y, steps):
    return fit_in_raw_units(features, y, steps - 1)


@exercise.mistake(
    "One feature works, but several do not: you pooled all the columns into one mean and one "
    "standard deviation. Print their shapes.",
    see="7.8",
)
def _(features, y, steps):
    return descend_with(features, y, steps, features.mean(), features.std())


@exercise.mistake("Your steps are n times too short. Is L a sum or an average?", see="7.6")
def _(features, y, steps):
    return descend_with(features, y, steps, features.mean(0), features.std(0), rate=4 / len(y))


@exercise.mistake("Your steps are too long. In which order does eigvalsh list its results?", "7.8")
def _(features, y, steps):
    return descend_with(features, y, steps, features.mean(0), features.std(0), eigenvalue=0)


@exercise.alternative
def _(features, y, steps):
    from itertools import islice

    from logitlab.models.features import standardise, with_intercept
    from logitlab.models.logistic import gradient
    from logitlab.optimize.gradient_descent import gradient_descent

    Z = with_intercept(standardise(features))
    eta = 4 / np.linalg.norm(Z, 2) ** 2
    iterates = gradient_descent(lambda w: gradient(w, Z, y), np.zeros(len(Z.T)), eta)
    scores = Z @ next(islice(iterates, steps, None))
    return np.linalg.lstsq(with_intercept(features), scores, rcond=None)[0]


# %% [markdown] tags=["solution"]
# **Solution.** With means $c_j$ and standard deviations $\sigma_j$, the score is
# $w_0 + \sum_j w_j (z_j - c_j)/\sigma_j$. The raw feature $z_j$ therefore has the weight
# $v_j = w_j/\sigma_j$, and the constants collect into $w_0 - \sum_j v_j c_j$. The standardised
# intercept is the score of the average person. The raw one is the score of somebody with no age and
# no waist, so it seldom means much by itself.

# %% [markdown]
# ## 7.7 The squared error is not convex
#
# Take one example, with the label 0, so that $S = \frac12\mu^2$. Find $d^2S/ds^2$ in terms of
# $\mu$, and say for which $\mu$ it is negative. What does gradient descent on $S$ do when it starts
# at $s = 10$, and how does that compare with descent on the cross-entropy?

# %% tags=["grading"]
question = Written(points=3, minutes=10)

# %% [markdown] tags=["solution"]
# **Solution.** Each derivative with respect to $s$ brings a factor $\mu(1-\mu)$. So
# $S' = \mu^2(1-\mu)$ and $S'' = (2\mu - 3\mu^2)\,\mu(1-\mu) = \mu^2(1-\mu)(2 - 3\mu)$, which is
# negative when $\mu > \frac23$. It had to bend somewhere, since a convex function on the whole line
# cannot rise and yet stay below ½.
#
# At $s = 10$ the model could hardly be more wrong, but $S' \approx e^{-10}$, so descent barely
# moves. The cross-entropy's slope there is $\mu \approx 1$, some 22,000 times as large.

# %% [markdown]
# ## Put it to work
#
# This cell starts two descents from a confidently wrong model, which thinks that almost everybody
# has diabetes. One follows the cross-entropy and the other follows your squared-error gradient,
# each with a step size that is safe for it. Your `signed_loss` keeps the score, and your
# `intercept_only` sets the mark to beat.

# %%
from functools import partial
from itertools import islice

from logitlab import datasets
from logitlab.models.features import standardise, with_intercept
from logitlab.models.logistic import gradient
from logitlab.optimize.gradient_descent import gradient_descent
from logitlab.plots.curves import curves

picture = None
if check.passed("intercept_only", "signed_loss", "squared_error_gradient"):
    people = datasets.load("diabetes")
    Z, y = with_intercept(standardise(people["hba1c"])), people.y
    # One example's curvature is at most 1/4 under L, and below 1/12 under S. Here λ = n.
    racers = {"cross-entropy": (gradient, 4), "squared error": (squared_error_gradient, 12)}
    losses = {}
    for name, (slope, step) in racers.items():
        path = gradient_descent(partial(slope, X=Z, y=y), np.array([7.0, 0.0]), step / len(y))
        losses[f"descent on {name}"] = [signed_loss(w, Z, 2 * y - 1) for w in islice(path, 301)]
    losses["intercept only"] = np.full(301, intercept_only(y)[1])
    picture = curves(np.arange(301), losses, "step", "loss L", log="y")
picture

# %% [markdown]
# *Cross-entropy beats the featureless model within a few steps. Squared error spends about a
# hundred on a plateau, because it is too wrong to notice.*

# %%
check.score()
