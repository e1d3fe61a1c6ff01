# %% [markdown]
# # Problem set 12: Making it fast
#
# [Chapter 12](../notebooks/12_making_it_fast.ipynb) saved time by finding work that need not be
# done. Here you look for some yourself. No mark depends on a stopwatch. Instead, some inputs are so
# large that the wasteful way needs billions of steps or tens of gigabytes, while a good way needs
# a moment. Try those only through `check`, which stops an answer that runs away.
#
# Run the next cell first. Every `X` already has its leading column of ones.

# %%
import numpy as np

from logitlab.course.checker import Checker
from logitlab.models.logistic import logistic

check = Checker("12_making_it_fast")

# %% tags=["grading"]
from logitlab.course.exercise import Code, Exercise, Written
from logitlab.models.features import with_intercept


def design(rng, n, d):
    return with_intercept(rng.normal(size=(n, d - 1)).round(1))


# %% [markdown]
# ## 12.1 Five billion pairs
#
# The AUC of chapter 11 compares every row labelled 1 with every row labelled 0. A smooth relative
# of it asks that the first score should beat the second by 1, and averages the squared misses:
#
# ```python
# total, pairs = 0.0, 0
# for a in s[y == 1]:
#     for b in s[y == 0]:
#         total += (1 - (a - b)) ** 2
#         pairs += 1
# return total / pairs
# ```
#
# Compute the same number with no loop. One input has 150,000 rows, so a table of all the pairs
# will not do either. Think of $a$ and $b$ as drawn independently, and recall that the mean of a
# square is the square of the mean plus the variance. Both labels always occur.


# %%
def ranking_loss(s, y):
    """The mean of (1 − (a − b))² over all pairs, for scores s (n,) and labels y (n,) in {0, 1}."""
    a, b = s[y == 1], s[y == 0]
    miss = 1 - a.mean() + b.mean()
    return miss**2 + a.var() + b.var()


# %% tags=["grading"]
exercise = Exercise(ranking_loss, points=3, minutes=10, level="warm-up", see="B.5")
exercise.hints(
    "Treat the miss 1 − a + b as one random quantity. What are its mean and its variance?",
    "Its mean comes from the two classes' means. Because a and b are independent, their variances "
    "add, whatever their signs. Each variance divides by the size of its own class, and not by "
    "one less.",
    "Let the 1s score 1 and 3, and the 0s score 0 and 4. The four misses are 0, 4, −2 and 2, "
    "whose squares average 6. Without the pairs, the mean miss is 1 − 2 + 2 = 1 and the variances "
    "are 1 and 4, which gives 1² + 1 + 4.",
    case=dict(s=[1.0, 3.0, 0.0, 4.0], y=[1, 1, 0, 0]),
)
exercise.milestones(
    a="the scores of the rows labelled 1",
    b="the scores of the rows labelled 0",
    miss="the mean miss",
)


@exercise.inputs
def _(rng):
    for n in 5, 8, 13:
        y = rng.permutation(np.arange(n) % 2)
        yield dict(s=(rng.normal(size=n) + y).round(1), y=y)
    yield dict(s=np.r_[0, 0, (rng.normal(size=n - 2) - 0.8 * y[2:]).round(1)], y=np.r_[1, 0, y[2:]])
    s = Code("np.linspace(-1, top, 150_000)", top=round(rng.uniform(2, 4), 2))
    yield dict(s=s, y=Code("np.repeat([0, 1, 0, 1], [50_000, 20_000, 30_000, 50_000])"))


@exercise.mistake(
    "That is the miss of the average pair, squared. Would the loop give 0 just because the two "
    "means were 1 apart?",
    see="B.5",
)
def _(s, y):
    return (1 - s[y == 1].mean() + s[y == 0].mean()) ** 2


@exercise.mistake(
    "You subtracted one variance from the other. Can more scatter in b make a − b less variable?",
    see="B.5",
)
def _(s, y):
    a, b = s[y == 1], s[y == 0]
    return (1 - a.mean() + b.mean()) ** 2 + a.var() - b.var()


@exercise.mistake(
    "Your loss rewards the rows labelled 0 for scoring higher. Check the signs inside the bracket.",
    see="B.5",
)
def _(s, y):
    a, b = s[y == 1], s[y == 0]
    return (1 + a.mean() - b.mean()) ** 2 + a.var() + b.var()


@exercise.mistake(
    "Your variances divide by one less than the count. The loop estimates nothing: it takes a "
    "plain average.",
    see="B.5",
)
def _(s, y):
    a, b = s[y == 1], s[y == 0]
    return (1 - a.mean() + b.mean()) ** 2 + a.var(ddof=1) + b.var(ddof=1)


@exercise.mistake(
    "You used the variance of all the scores together. Each of a and b is drawn from one class.",
    see="B.5",
)
def _(s, y):
    return (1 - s[y == 1].mean() + s[y == 0].mean()) ** 2 + s.var()


@exercise.alternative
def _(s, y):
    u, b = 1 - s[y == 1], s[y == 0]
    return np.mean(u**2) + 2 * np.mean(u) * np.mean(b) + np.mean(b**2)


# %% [markdown] tags=["solution"]
# **Solution.** The miss $1 - a + b$ has mean $1 - \bar a + \bar b$. Running through all the pairs
# makes $a$ and $b$ independent, so their variances add. Broadcasting `a[:, None] - b` would have
# removed the loops and kept the work, with a temporary of 45 GB. Algebra removes the work.

# %% [markdown]
# ## 12.2 A table that arrives in blocks
#
# To standardise a table that is too large for memory, we need each column's mean and variance
# from one pass over its blocks (§12.3). The function below is right when there is one block, and
# wrong otherwise. Mend it, keeping only a few rows' worth of numbers between blocks. The blocks
# must never be joined, so do without `np.vstack` and `np.concatenate`.
#
# `blocks` is an iterator, so it can be read only once. The blocks may differ in length, and none is
# empty. The variance divides by $n$, as `np.var` does. One point is for a column of timestamps,
# whose values are near $10^9$ and differ by only a few units. Two are for a long stream, of which
# you must hold less than half at any time.


# %%
def streamed_moments(blocks):
    """The columns' (means, variances), each (d,), from an iterator of arrays (rows, d)."""
    n, mean, squares = 0, 0.0, 0.0
    for block in blocks:
        k, gap = len(block), block.mean(axis=0) - mean
        squares = squares + k * block.var(axis=0) + gap**2 * n * k / (n + k)
        mean = mean + gap * k / (n + k)
        n += k
    return mean, squares / n


# %% tags=["grading"]
joining = ["numpy.vstack", "numpy.concatenate"]
exercise = Exercise(streamed_moments, points=4, minutes=20, level="core", see="B.5", forbid=joining)
exercise.hints(
    "Averages of blocks cannot simply be averaged. What can simply be added?",
    "Counts and sums can. Keep the count, the sum and the sum of squares, and finish with the "
    "mean square less the squared mean. To save that subtraction from rounding, measure "
    "everything from one fixed row, such as the first.",
    "Take the blocks (1, 3) and (8), and measure from 1. They become (0, 2) and (7), so the count "
    "is 3, the sum 9 and the sum of squares 53. The mean is 1 + 3 = 4, and the variance is 53/3 − "
    "3² = 8.667.",
    case=dict(blocks=Code("iter([np.array([[1.0], [3.0]]), np.array([[8.0]])])")),
)


@exercise.inputs
def _(rng):
    for lengths, d in ((3, 2), 1), ((4, 4, 1), 2), ((2, 6, 3, 5), 3):
        parts = [1.0 * rng.integers(0, 6, (k, d)) + (-4) ** d * i for i, k in enumerate(lengths)]
        yield dict(blocks=Code("map(np.array, parts)", parts=[part.tolist() for part in parts]))


@exercise.extremes(
    "values near 10⁹",
    points=1,
    rtol=1e-4,
    hint=(
        "Do you subtract two huge numbers that are nearly equal? Measure the values from a point "
        "near them."
    ),
)
def _(rng):
    parts = [rng.uniform(0, 5, (k, 2)).round(1).tolist() for k in (5, 5, 3)]
    yield dict(blocks=Code("(1e9 + np.array(part) for part in parts)", parts=parts))


@exercise.extremes("a stream of 1 MB", points=2, megabytes=0.5)
def _(rng):
    stream = "map(np.random.RandomState(seed).normal, range(50), [1] * 50, [(32, 80)] * 50)"
    yield dict(blocks=Code(stream, seed=rng.integers(2**30)))


@exercise.planted_bug(
    "Every block still has an equal say. Should a block of one row count as much as one of six?",
    see="B.5",
)
def _(blocks):
    count, means, variances = 0, 0.0, 0.0
    for block in blocks:
        count += 1
        means = means + block.mean(axis=0)
        variances = variances + block.var(axis=0)
    return means / count, variances / count


def summaries(blocks):
    return map(np.array, zip(*((len(b), b.mean(0), b.var(0)) for b in blocks), strict=True))


@exercise.mistake(
    "Your means are right, but your variances see only the scatter inside each block. What if "
    "every block were constant, each at a different value?",
    see="B.5",
)
def _(blocks):
    k, means, variances = summaries(blocks)
    return k @ means / k.sum(), k @ variances / k.sum()


@exercise.mistake(
    "Your means are right, but your variance is the single number 0. Did a second loop find the "
    "iterator empty?",
    see="B.5",
)
def _(blocks):
    k, means, _ = summaries(blocks)
    return k @ means / k.sum(), 0.0


@exercise.mistake(
    "You allow for the scatter between the blocks' means, but there each block counts once, "
    "whatever its length.",
    see="B.5",
)
def _(blocks):
    k, means, variances = summaries(blocks)
    return k @ means / k.sum(), k @ variances / k.sum() + means.var(axis=0)


@exercise.mistake(
    "Your means are right, but nothing was added to your variances. A second loop over an "
    "iterator finds it empty, so gather all that you need in the first.",
    see="B.5",
)
def _(blocks):
    k, means, _ = summaries(blocks)
    return k @ means / k.sum(), 0 * means[0]


@exercise.mistake(
    "The mean square and the squared mean are both near 10¹⁸, and their difference is lost in "
    "rounding. What could you subtract from every row without changing the variance?",
    see="B.5",
)
def _(blocks):
    n, total, squares = 0, 0.0, 0.0
    for block in blocks:
        n, total, squares = n + len(block), total + block.sum(0), squares + (block**2).sum(0)
    return total / n, squares / n - (total / n) ** 2


@exercise.mistake(
    "You keep the blocks, so a table too large for memory would still not fit. Which few totals "
    "would let you forget each block as soon as you have read it?",
    see="B.5",
)
def _(blocks):
    table = np.array([row for block in blocks for row in block])
    return table.mean(axis=0), table.var(axis=0)


@exercise.alternative
def _(blocks):
    n, total, squares, centre = 0, 0.0, 0.0, None
    for block in blocks:
        if centre is None:
            centre = block[0]
        n += len(block)
        total = total + (block - centre).sum(axis=0)
        squares = squares + ((block - centre) ** 2).sum(axis=0)
    return centre + total / n, squares / n - (total / n) ** 2


# %% [markdown] tags=["solution"]
# **Solution.** Sums can be added across blocks, and averages cannot. We keep the count, the mean
# and the sum of squared distances from that mean. Joining $k$ new rows to $n$ old ones moves both
# groups' centres to a common one, which adds $nk/(n + k)$ times the squared gap between them.
#
# It is as good to subtract the first row from everything and keep plain sums of values and of
# squares. Without that shift the squares are near $10^{18}$, where neighbouring floats are more
# than 100 apart. The estimator centres its columns for the same reason.

# %% [markdown]
# ## 12.3 Rows that stand for others
#
# A colleague has sampled each class separately, as in §12.6, and gives you the chosen row numbers
# as `index`. Estimate the Hessian $X^\top M X$ of the *whole* table at $w$ from those rows of $X$
# alone. Each chosen row stands for an equal share of the rows of its own class, itself included.
# No row is chosen twice, and both classes are among those chosen.


# %%
def sampled_hessian(X, y, w, index):
    """The estimate, shape (d, d), for X (n, d), integer 0/1 labels y (n,), w (d,), index (k,)."""
    rows, labels = X[index], y[index]
    stands_for = (np.bincount(y) / np.bincount(labels))[labels]
    mu = logistic(rows @ w)
    m = mu * (1 - mu)
    return (rows.T * (stands_for * m)) @ rows


# %% tags=["grading"]
from logitlab.models.logistic import variance

exercise = Exercise(sampled_hessian, points=3, minutes=15, level="core", see="12.6")
exercise.hints(
    "If 10 rows were chosen from a class of 200, how many rows does each stand for?",
    "Each stands for the size of its class over the number chosen from that class. Multiply its "
    "μ(1 − μ) by that factor, once, and add up the chosen rows' outer products with those weights.",
    "Take w = 0, so that each m is 0.25. From four 0s, the rows x = 1 and x = 2 are chosen, and "
    "each stands for 2. From three 1s, x = 3 is chosen, and stands for 3. The estimate is 0.25 × "
    "(2 × 1 + 2 × 4 + 3 × 9) = 9.25.",
    case=dict(
        X=[[1.0], [2], [5], [5], [3], [5], [5]], y=[0, 0, 0, 0, 1, 1, 1], w=[0.0], index=[0, 1, 4]
    ),
)
exercise.milestones(
    stands_for="the number of rows that each chosen row stands for", m="each chosen row's μ(1 − μ)"
)


@exercise.inputs
def _(rng):
    for n, d, ones, quotas in (7, 2, 1, (2, 1)), (14, 2, 4, (2, 3)), (30, 3, 6, (4, 5)):
        y = rng.permutation(np.arange(n) < ones).astype(int)
        chosen = [rng.choice(np.flatnonzero(y == c), quotas[c], replace=False) for c in (0, 1)]
        w = rng.uniform(0.2, 0.7, d).round(1) * [1, 1, -1][:d]
        yield dict(
            X=design(rng, n, d) - (d == 3) * np.arange(d),
            y=y,
            w=w,
            index=np.sort(np.concatenate(chosen)),
        )


def weighted_up(X, y, w, index, factor):
    rows, labels = X[index], y[index]
    weights = factor(np.bincount(y)[labels], np.bincount(labels)[labels])
    return (rows.T * (weights * variance(rows @ w))) @ rows


@exercise.mistake(
    "That is the Hessian of the sample itself. The whole table's is a sum over many more rows.",
    see="12.6",
)
def _(X, y, w, index):
    return weighted_up(X, y, w, index, lambda members, chosen: 1)


@exercise.mistake(
    "You scaled every row up alike. Were the two classes thinned by the same factor?", see="12.6"
)
def _(X, y, w, index):
    return weighted_up(X, y, w, index, lambda members, chosen: len(y) / len(index))


@exercise.mistake(
    "You weighted each row by its chance of being chosen. Should a row from a heavily thinned "
    "class count for more, or for less?",
    see="12.6",
)
def _(X, y, w, index):
    return weighted_up(X, y, w, index, lambda members, chosen: chosen / members)


@exercise.mistake(
    "Your weights enter twice. If you scale the rows themselves, each appears on both sides of "
    "the product.",
    see="12.3",
)
def _(X, y, w, index):
    return weighted_up(X, y, w, index, lambda members, chosen: (members / chosen) ** 2)


@exercise.mistake(
    "Each of your rows stands for its whole class. It shares that job with the other rows chosen "
    "from the class.",
    see="12.6",
)
def _(X, y, w, index):
    return weighted_up(X, y, w, index, lambda members, chosen: members)


@exercise.alternative
def _(X, y, w, index):
    H = 0
    for label in 0, 1:
        rows = [X[i] for i in index if y[i] == label]
        terms = [np.outer(x, x) / (2 + 2 * np.cosh(x @ w)) for x in rows]
        H = H + np.sum(y == label) * np.mean(terms, axis=0)
    return H


# %% [markdown] tags=["solution"]
# **Solution.** The Hessian is a sum over the 0s plus a sum over the 1s. Each sum is the size of its
# class times an average, and the chosen rows estimate that average. So a row's weight is the size
# of its class divided by the number chosen from it. The labels do not appear in the true Hessian;
# they appear here only because they decided who was sampled.

# %% [markdown]
# ## 12.4 The rows with most leverage
#
# A step of IRLS fits the targets $b$ with weights $m$. The *leverage* of row $i$ is how far its
# fitted score moves when its own target moves by 1. Books give the leverages as the diagonal of
#
# $$M^{1/2} X\,(X^\top M X)^{-1} X^\top M^{1/2}.$$
#
# Return the $k$ largest of these numbers, largest first. Two points are for a table of 100,000
# rows, where that matrix would fill 80 GB, and so would $M$.


# %%
def top_leverages(X, m, k):
    """The k largest leverages in falling order, shape (k,), for X (n, d) and weights m (n,)."""
    H = (X.T * m) @ X
    B = np.linalg.inv(H)
    leverages = m * np.einsum("ij,ij->i", X @ B, X)
    return np.sort(leverages)[::-1][:k]


# %% tags=["grading"]
exercise = Exercise(top_leverages, points=4, minutes=15, level="core", see="12.3", atol=1e-12)
exercise.hints(
    "Write out entry (i, i) of that matrix. Which rows of X appear in it, outside the inverse?",
    "Only row i does: the entry is mᵢ xᵢᵀH⁻¹xᵢ, where H = XᵀMX is just d × d. The product XH⁻¹ is "
    "no larger than X. Take each of its rows' dot product with the same row of X, and sort at the "
    "end.",
    "Take one column x = (1, 2, 4), with m = (1, 1, 0.125). The products mx² are 1, 4 and 2, so H "
    "= 7, and the leverages are 1/7, 4/7 and 2/7. The top two are 0.571 and 0.286.",
    case=dict(X=[[1.0], [2.0], [4.0]], m=[1.0, 1.0, 0.125], k=2),
)
exercise.milestones(H="the d × d matrix XᵀMX", leverages="every row's leverage")


@exercise.inputs
def _(rng):
    for n, d, k in (4, 2, 2), (8, 2, 3), (15, 3, 4):
        X = design(rng, n, d)
        X[:, 1] += np.arange(n)
        yield dict(X=X, m=rng.uniform(0.05, 0.25, n).round(2), k=k)


@exercise.extremes("100,000 rows", points=2)
def _(rng):
    top = round(rng.uniform(1.5, 3), 2)
    X = Code("np.array([np.ones(100_000), np.linspace(-1, top, 100_000)]).T", top=top)
    yield dict(X=X, m=Code("np.linspace(0.05, 0.25, 100_000)"), k=3)


def sandwiches(X, H):
    return np.einsum("ij,ij->i", X @ np.linalg.inv(H), X)


@exercise.mistake(
    "These are the variances of the fitted scores. What became of the two outer factors?", "8.8"
)
def _(X, m, k):
    return np.sort(sandwiches(X, (X.T * m) @ X))[::-1][:k]


@exercise.mistake(
    "You have one of the outer square roots. A diagonal entry meets one on each side.", "12.3"
)
def _(X, m, k):
    return np.sort(np.sqrt(m) * sandwiches(X, (X.T * m) @ X))[::-1][:k]


@exercise.mistake("These are the leverages of an unweighted fit: m has dropped out.", see="8.2")
def _(X, m, k):
    return np.sort(sandwiches(X, X.T @ X))[::-1][:k]


@exercise.mistake("The right leverages, in the wrong order. np.sort rises.", see="12.3")
def _(X, m, k):
    return np.sort(m * sandwiches(X, (X.T * m) @ X))[-k:]


@exercise.mistake("You found the right rows. Return their leverages, not their positions.", "12.3")
def _(X, m, k):
    return np.argsort(-m * sandwiches(X, (X.T * m) @ X))[:k]


@exercise.mistake("The outer factors are there, but the matrix that you invert has lost M.", "8.2")
def _(X, m, k):
    return np.sort(m * sandwiches(X, X.T @ X))[::-1][:k]


@exercise.alternative
def _(X, m, k):
    Q = np.linalg.qr(X * np.sqrt(m)[:, None])[0]
    return -np.sort(-np.sum(Q**2, axis=1))[:k]


# %% [markdown] tags=["solution"]
# **Solution.** Diagonal entry $i$ is $m_i\,x_i^\top H^{-1} x_i$, which involves only row $i$ and a
# $d \times d$ matrix. Row $i$ of $XH^{-1}$ is $x_i^\top H^{-1}$, so we need the dot product of each
# of its rows with the same row of $X$. That is what the `einsum` says, and
# `np.sum((X @ B) * X, axis=1)` does the same. Nothing is larger than $X$. As a check, all $n$
# leverages add up to $d$.

# %% [markdown]
# ## 12.5 Conjugate gradients
#
# The product $Hv$ is `X.T @ (m * (X @ v))`, which takes one pass and no Hessian. Newton's equations
# are $Hp = b$, with $b = -\nabla L$. *Conjugate gradients* solves them from such products alone, by
# minimising the bowl $q(p) = \frac12 p^\top Hp - b^\top p$, whose gradient is $Hp - b$.
# You are given `times(v)`, which is $Hv$ for a positive definite $H$, and a preconditioner
# `solve(r)`, which is $\hat H^{-1} r$ (§12.5).
#
# Start at $p = 0$, and call $r = b - Hp$ the residual. At each step:
#
# 1. Take the direction $u = \hat H^{-1} r + \beta\,u_\text{old}$, with $\beta$ chosen to make
#    $u^\top H u_\text{old} = 0$. On the first step, $u = \hat H^{-1} r$.
# 2. Move to $p + \eta u$, with the $\eta$ that minimises $q$ along that line.
#
# Work out $\beta$ and $\eta$. Yield $p = 0$ and then every iterate, for ever, each as a new array.
# One call of `times` a step is enough, though more are not penalised. One point is for a residual
# that becomes exactly zero: from then on, keep yielding the same $p$.


# %%
def conjugate_gradients(times, b, solve):
    """Yield iterates p, shape (d,), for Hp = b (d,). `times` and `solve` map (d,) to (d,)."""
    p, r, u = np.zeros(len(b)), b, solve(b)
    while r.any():
        yield p
        Hu = times(u)
        eta = (u @ r) / (u @ Hu)
        p, r = p + eta * u, r - eta * Hu
        z = solve(r)
        beta = -(z @ Hu) / (u @ Hu)
        u = z + beta * u
    while True:
        yield p


# %% tags=["grading"]
exercise = Exercise(
    conjugate_gradients, points=5, minutes=25, level="challenge", see="12.5", take=4
)
exercise.hints(
    "What is the slope of q(p + ηu) with respect to η? And what does the condition in step 1 "
    "become when you put u into it?",
    "The slope is η uᵀHu − uᵀr, which gives η. With z for the preconditioned residual, the "
    "condition is zᵀHu + β uᵀHu = 0 in the old u, which gives β. A step changes the residual by "
    "−ηHu. If it becomes exactly zero, stop stepping and go on yielding.",
    "Take H = diag(1, 3), b = (1, 1) and no preconditioner. First u = (1, 1) and η = 2/4, so p = "
    "(0.5, 0.5) and r = (0.5, −0.5). Then β = 1/4, so u = (0.75, −0.25) and η = 0.5/0.75. That "
    "gives p = (1, 0.333), which is the solution.",
    case=dict(
        times=Code("lambda v: np.array([1.0, 3.0]) * v"), b=[1.0, 1.0], solve=Code("lambda r: r")
    ),
)
exercise.milestones(
    Hu="the product of H with the direction",
    eta="the step size η",
    z="the preconditioned residual",
    beta="β",
)


@exercise.inputs
def _(rng):
    for d in 4, 5, 7:
        A = rng.integers(-2, 3, (d, d))
        H = 1.0 * A @ A.T + np.diag(np.arange(1, d + 1))
        solve = Code("lambda r: r / h", h=np.diag(H).copy())
        b = rng.uniform(1, 5, d).round(1) * np.where(np.arange(d) < 4, 1, -1)
        yield dict(times=Code("lambda v: H @ v", H=H), b=b, solve=solve)


@exercise.extremes(
    "a perfect preconditioner, which finishes in one step",
    points=1,
    hint=(
        "Once the residual is zero, your generator must go on yielding the same p, and divide by "
        "nothing."
    ),
)
def _(rng):
    h = 2.0 ** rng.integers(0, 4, 3)  # powers of two leave no rounding in the residual
    b = 1.0 * rng.integers(1, 9, 3)
    yield dict(times=Code("lambda v: h * v", h=h), b=b, solve=Code("lambda r: r / h", h=h))


def searching(times, b, solve, beta=lambda r, z, u, Hu: -(z @ Hu) / (u @ Hu), top=np.dot):
    p, r, u = np.zeros(len(b)), b, solve(b)
    while True:
        yield p
        Hu = times(u)
        eta = top(u, r) / (u @ Hu)
        p, r = p + eta * u, r - eta * Hu
        u = solve(r) + beta(r, solve(r), u, Hu) * u


@exercise.mistake(
    "Each of your directions forgets the last, so this is descent with an exact line search, and "
    "it zigzags. Where is β?",
    see="2.7",
)
def _(times, b, solve):
    return searching(times, b, solve, beta=lambda r, z, u, Hu: 0)


@exercise.mistake(
    "Your β has the wrong sign. Put your u into the condition in step 1: do the two terms cancel?",
    see="12.5",
)
def _(times, b, solve):
    return searching(times, b, solve, beta=lambda r, z, u, Hu: (z @ Hu) / (u @ Hu))


@exercise.mistake(
    "Your β would suit a direction built from r itself. What is the first term of your u?",
    see="12.5",
)
def _(times, b, solve):
    return searching(times, b, solve, beta=lambda r, z, u, Hu: -(r @ Hu) / (u @ Hu))


@exercise.mistake(
    "Your η has rᵀr on top, which is right only with no preconditioner. Differentiate q(p + ηu) "
    "with respect to η.",
    see="12.5",
)
def _(times, b, solve):
    return searching(times, b, solve, top=lambda u, r: r @ r)


@exercise.mistake(
    "You yield the same array every time, and then change it, so all your iterates end up as the "
    "last. Does += make a new array?",
    see="2.4",
)
def _(times, b, solve):
    p = np.zeros(len(b))
    for iterate in searching(times, b, solve):
        p[:] = iterate
        yield p


@exercise.mistake("These are the iterates with no preconditioner. Use solve.", see="12.5")
def _(times, b, solve):
    return searching(times, b, lambda r: r)


@exercise.mistake("Your steps are right, but the first thing to yield is the start.", see="2.4")
def _(times, b, solve):
    iterates = searching(times, b, solve)
    next(iterates)
    return iterates


@exercise.mistake(
    "Once the residual is zero, so is the direction, and η is 0/0. What is left to do by then?",
    see="12.7",
)
def _(times, b, solve):
    return searching(times, b, solve)


@exercise.mistake(
    "Your η and β are built from rᵀr, which is right only with no preconditioner. Work both out "
    "from the two conditions.",
    see="12.5",
)
def _(times, b, solve):
    p, r, u = np.zeros(len(b)), b, solve(b)
    while True:
        yield p
        eta, before = (r @ r) / (u @ times(u)), r @ r
        p, r = p + eta * u, r - eta * times(u)
        u = solve(r) + (r @ r) / before * u


@exercise.alternative
def _(times, b, solve):
    p, u, old = 0 * b, 0 * b, 1.0
    while True:
        yield p
        r = b - times(p)
        size = r @ solve(r)
        if size > 0:
            u, old = solve(r) + size / old * u, size
            p = p + size / (u @ times(u)) * u


# %% [markdown] tags=["solution"]
# **Solution.** Along the line, $q$ has slope $\eta\,u^\top Hu - u^\top r$, so
# $\eta = u^\top r / u^\top Hu$. With $z = \hat H^{-1}r$, the condition on the new direction gives
# $\beta = -z^\top Hu_\text{old} / u_\text{old}^\top Hu_\text{old}$. The residual changes by
# $-\eta Hu$, so the one product $Hu$ serves all three.
#
# The condition means that moving along $u$ leaves the slope along $u_\text{old}$ at zero: no step
# spoils the one before. In fact it spoils none of the earlier ones, so without rounding the method
# finishes in at most $d$ steps. With a good preconditioner it is close long before that.

# %% [markdown]
# ## 12.6 Why not sample both?
#
# Take one parameter and the loss $L = \frac h2(\theta - \theta^*)^2$. A fixed sample has the loss
# $\hat L = \frac{\hat h}2(\theta - \hat\theta)^2$, with $\hat h > 0$ and
# $\hat\theta \ne \theta^*$. Where does the step $\theta \leftarrow \theta - g/\hat h$ lead if $g$
# is the sample's gradient? For which $\hat h$ does it converge if $g$ is the true gradient, and to
# what? Use your answer to say which is worse: a sample that overstates the curvature threefold, or
# one that sees only a third of it.

# %% tags=["grading"]
question = Written(points=3, minutes=10)

# %% [markdown] tags=["solution"]
# **Solution.** With the sample's gradient, $g/\hat h = \theta - \hat\theta$. We land on
# $\hat\theta$ at once and stay there, and no number of steps removes the error.
#
# With the true gradient, each step multiplies $\theta - \theta^*$ by $1 - h/\hat h$. That lies
# between −1 and 1 exactly when $\hat h > h/2$, and then the limit is $\theta^*$ itself. Overstating
# the curvature threefold gives a factor of 2/3, which is slow but safe. Seeing a third of it gives
# −2, and the steps diverge unless a line search shortens them. So the danger lies in what a sample
# misses, and that is why the estimator keeps every row of a rare category.

# %% [markdown]
# ## Put it to work
#
# Here are Newton's equations for 20,000 rows and 60 correlated columns. Your conjugate gradients
# solves them twice without ever seeing their Hessian: once unaided, and once preconditioned by your
# estimate from 2,000 rows. How many passes will each need for six digits?

# %%
from itertools import islice

from logitlab.models.features import with_intercept
from logitlab.models.logistic import gradient, variance
from logitlab.plots.curves import histories

picture = None
if check.passed("sampled_hessian", "conjugate_gradients"):
    rng = np.random.default_rng(12)
    X = with_intercept(rng.normal(size=(20_000, 59)).cumsum(axis=1) / 5)
    w = rng.normal(0, 0.1, 60)
    y = (rng.random(20_000) < logistic(X @ w)).astype(int)
    m, b = variance(X @ w), -gradient(w, X, y)

    def times(v):
        return X.T @ (m * (X @ v))

    index = np.concatenate([np.flatnonzero(y == label)[:1000] for label in (0, 1)])
    B = np.linalg.inv(sampled_hessian(X, y, w, index))
    residuals = {}
    for name, solve in ("unaided", np.copy), ("with a sample's Hessian", B.dot):
        iterates = islice(conjugate_gradients(times, b, solve), 16)
        residuals[name] = [np.linalg.norm(b - times(p)) / np.linalg.norm(b) for p in iterates]
    picture = histories(residuals, "‖b − Hp‖ / ‖b‖", xlabel="passes")
picture

# %% [markdown]
# *With the sample's help, each pass gains most of a digit. Unaided, fifteen passes are nowhere near
# enough for six.*

# %%
check.score()
