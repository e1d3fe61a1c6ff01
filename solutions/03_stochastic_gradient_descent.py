# %% [markdown]
# # Problem set 3: Stochastic gradient descent
#
# [Chapter 3](../notebooks/03_stochastic_gradient_descent.ipynb) left SGD buzzing about on its noise
# floor. After some practice with batches and two more optimisers, you will find two ways under that
# floor, neither of which shrinks the step.
#
# Run the next cell first. Wherever data appear, the loss is the **mean** of
# $\frac12(x_i^\top w - y_i)^2$, and `X` already has its column of ones. The shuffles are handed to
# you, so that the checker can follow your every step: draw no random numbers of your own.

# %%
import numpy as np

from logitlab.course.checker import Checker

check = Checker("03_stochastic_gradient_descent")

# %% tags=["grading"]
from itertools import accumulate, islice

from logitlab.course.exercise import Code, Exercise, Written
from logitlab.models.features import with_intercept


def regression(rng, n, d):
    X = with_intercept(rng.normal(size=(n, d - 1)).round(1))
    return dict(X=X, y=(X.sum(axis=1) + np.arange(n) / 2 + rng.uniform(1, 1.4, n)).round(1))


def slopes(rng):
    """Gradients of three bowls, each with a place to start."""
    a = float(rng.integers(2, 5))
    yield dict(gradient=Code("lambda t: a * t", a=a), theta=np.array([1.0]))
    yield dict(gradient=Code("lambda t: np.array([1, a]) * t", a=a), theta=np.array([2.0, -1.0]))
    yield dict(gradient=Code("lambda t: t**3 + np.sum(t)"), theta=rng.uniform(0.5, 1.2, 3).round(1))


# %% [markdown]
# ## 3.1 No runt in the litter
#
# Cutting 97 rows into batches of 32 leaves a last batch of one row, whose gradient has 32 times the
# variance of the others. Dropping it would waste a row. Share the rows out evenly instead.
#
# Cut `order` into consecutive pieces. Use as few as possible, with at most `size` rows in each.
# Their lengths may differ by at most one, and the longer ones come first. So 7 rows with `size` 3
# give lengths 3, 2, 2. Any NumPy function is allowed.


# %%
def even_batches(order, size):
    """A list of arrays that together hold all of order, an array of shape (n,) with n ≥ 1."""
    count = (len(order) + size - 1) // size
    return np.array_split(order, count)


# %% tags=["grading"]
exercise = Exercise(even_batches, points=2, minutes=10, level="warm-up", see="3.2")
exercise.hints(
    "How many batches must there be? Settle that before you think about their lengths.",
    "Divide the number of rows by `size` and round up. Then share the rows among that many "
    "batches: each gets the quotient, and the first few get one more. NumPy has a function that "
    "splits an array in just this way.",
    "Take the rows 10 to 16, with `size` 3. Seven rows need 3 batches, and 7 is 3 × 2 with 1 "
    "over. So the batches are (10, 11, 12), (13, 14) and (15, 16). Six rows would need only 2.",
    case=dict(order=[10, 11, 12, 13, 14, 15, 16], size=3),
)
exercise.milestones(count="the number of batches")


@exercise.inputs
def _(rng):
    for n, size in (7, 3), (6, 2), (9, 4), (3, 5), (14, 4), (4, 1):
        yield dict(order=rng.permutation(n), size=size)


@exercise.mistake("No row is lost, but the last batch can still be a runt.", see="3.2")
def _(order, size):
    return [order[i : i + size] for i in range(0, len(order), size)]


@exercise.mistake("The rows left over after the last full batch are never used.", see="3.2")
def _(order, size):
    return [order[i * size : (i + 1) * size] for i in range(len(order) // size)]


@exercise.mistake("You made `size` batches. It is the most rows that one batch may hold.", "3.2")
def _(order, size):
    return np.array_split(order, size)


@exercise.mistake("When size divides the number of rows exactly, you make a batch too many.", "3.2")
def _(order, size):
    return np.array_split(order, len(order) // size + 1)


@exercise.mistake("Some batches are too long. Which way should their number be rounded?", "3.2")
def _(order, size):
    return np.array_split(order, max(len(order) // size, 1))


@exercise.mistake(
    "With fewer rows than size you ask for no batches at all. Check your rounding.", see="3.2"
)
def _(order, size):
    return np.array_split(order, len(order) // size)


@exercise.mistake(
    "Your lengths are right, but each piece should be a consecutive run of order.", see="3.2"
)
def _(order, size):
    count = (len(order) + size - 1) // size
    return [order[i::count] for i in range(count)]


@exercise.alternative
def _(order, size):
    rest, pieces = list(order), []
    for left in range(int(np.ceil(len(order) / size)), 0, -1):
        length = int(np.ceil(len(rest) / left))
        pieces.append(rest[:length])
        rest = rest[length:]
    return pieces


# %% [markdown] tags=["solution"]
# **Solution.** We need $n/\text{size}$ batches, rounded up, and `np.array_split` shares the rows
# among that many with the longer pieces first. The 97 rows become 25, 24, 24 and 24.

# %% [markdown]
# ## 3.2 The loop that learns nothing
#
# This training loop runs without complaint, and its loss even falls at first. But on real data it
# learns the intercept and leaves every other weight near zero. Mend it.
#
# It should start from $w = 0$. In each epoch it should visit the rows in the order given by one row
# of `orders`, which always refers to the *original* `X`. It takes `size` rows at a time, keeps a
# short last batch, and steps against each batch's mean gradient. There is more than one bug.


# %%
def train_in_batches(X, y, orders, size, eta):
    """The final w, shape (d,), for X (n, d), y (n,) and orders of shape (epochs, n)."""
    w = np.zeros(X.shape[1])
    for order in orders:
        for first in range(0, len(y), size):
            rows = order[first : first + size]
            g = X[rows].T @ (X[rows] @ w - y[rows]) / len(rows)
            w = w - eta * g
    return w


# %% tags=["grading"]
exercise = Exercise(train_in_batches, points=3, minutes=12, level="warm-up", see="3.2")
exercise.hints(
    "Follow one row through the shuffle. Which target does it meet? And how many rows has the "
    "last batch?",
    "Cut each batch's row numbers from the order, and use those same numbers on the original X "
    "and the original y. Divide the gradient by the number of rows that the batch really has.",
    "Take x = y = (1, 2, 3), the order (2, 0, 1), `size` 2 and η = 0.1. The first batch has x = 3 "
    "and 1, so its mean gradient at 0 is −(9 + 1)/2, and w becomes 0.5. The second has just x = "
    "2, with the gradient 2(1 − 2) = −2. So w ends at 0.7.",
    case=dict(X=[[1.0], [2.0], [3.0]], y=[1.0, 2.0, 3.0], orders=[[2, 0, 1]], size=2, eta=0.1),
)
exercise.milestones(rows="each batch's row numbers", g="each batch's mean gradient")


@exercise.inputs
def _(rng):
    for n, d, epochs, size in (5, 2, 1, 2), (6, 2, 2, 3), (11, 3, 3, 4):
        orders = np.array([rng.permutation(n) for _ in range(epochs)])
        yield regression(rng, n, d) | dict(orders=orders, size=size, eta=0.2)
    case = regression(rng, n, d)
    yield case | dict(y=(5 - case["y"]).round(1), orders=orders, size=3, eta=0.1)


@exercise.planted_bug("After the shuffle, whose target is each row of X compared with?", see="3.2")
def _(X, y, orders, size, eta):
    w = np.zeros(X.shape[1])
    for order in orders:
        shuffled = X[order]
        for first in range(0, len(y), size):
            inputs, targets = shuffled[first : first + size], y[first : first + size]
            w = w - eta * inputs.T @ (inputs @ w - targets) / size
    return w


def through(X, y, orders, size, eta, divide=len, y_orders=None):
    w = np.zeros(X.shape[1])
    for order, y_order in zip(orders, orders if y_orders is None else y_orders, strict=True):
        for first in range(0, len(order), size):
            rows, targets = order[first : first + size], y[y_order[first : first + size]]
            w = w - eta * X[rows].T @ (X[rows] @ w - targets) / divide(rows)
    return w


def compounded(orders):
    """Where the rows end up if each shuffle is applied to the result of the last."""
    return list(accumulate(orders, lambda so_far, order: so_far[order]))


@exercise.mistake(
    "Rows and targets now stay together. One bug is left: is every batch's gradient a mean?", "3.2"
)
def _(X, y, orders, size, eta):
    return through(X, y, orders, size, eta, divide=lambda rows: size)


@exercise.mistake("You removed the shuffle. On sorted data that does its own damage.", see="3.2")
def _(X, y, orders, size, eta):
    return through(X, y, np.sort(orders), size, eta)


@exercise.mistake(
    "Your first epoch is right, but the next one shuffles rows that were already shuffled.", "3.2"
)
def _(X, y, orders, size, eta):
    return through(X, y, compounded(orders), size, eta)


@exercise.mistake("You skip the short last batch. Its rows deserve a step too.", see="3.2")
def _(X, y, orders, size, eta):
    return through(X, y, orders[:, : len(y) // size * size], size, eta)


@exercise.mistake(
    "Every gradient is a mean now. One bug is left: whose target does each row get?",
    see="3.2",
)
def _(X, y, orders, size, eta):
    return through(X, y, orders, size, eta, y_orders=np.sort(orders))


@exercise.mistake(
    "Your first epoch is right. In the second, is y still the y that you were given?",
    see="3.2",
)
def _(X, y, orders, size, eta):
    return through(X, y, orders, size, eta, y_orders=compounded(orders))


@exercise.mistake(
    "Rows and targets stay together for one epoch only. In the second, is y still the y that you "
    "were given?",
    see="3.2",
)
def _(X, y, orders, size, eta):
    return through(X, y, orders, size, eta, lambda rows: size, compounded(orders))


@exercise.mistake(
    "You divide by the number of rows in all. A batch's mean is over its own rows.", see="3.1"
)
def _(X, y, orders, size, eta):
    return through(X, y, orders, size, eta, divide=lambda rows: len(y))


@exercise.alternative
def _(X, y, orders, size, eta):
    w = 0 * X[0]
    for order in orders.tolist():
        while order:
            w = w - eta * np.mean([(X[i] @ w - y[i]) * X[i] for i in order[:size]], axis=0)
            order = order[size:]
    return w


# %% [markdown] tags=["solution"]
# **Solution.** The loop shuffled `X` and not `y`, so each person was paired with a stranger's
# target. No feature predicts a stranger's target, and the best that can be done is to guess the
# mean. Indexing both arrays by the same row numbers makes that bug impossible. The quieter bug was
# to divide a short batch by `size`, and not by its own length.

# %% [markdown]
# ## 3.3 Look before you leap
#
# Momentum is about to move $\theta$ by $-\eta\gamma v$, whatever the new gradient says.
# Nesterov's idea is to measure the gradient *there*, at the point where coasting would take us.
# Apart from that, the update is the one in §3.5, with $v$ starting from 0.
#
# Write it as an endless generator that yields the start first, like `gradient_descent`. Yield
# $\theta$ itself, and not the point that you look ahead to.


# %%
def nesterov(gradient, theta, eta, gamma):
    """Yield the iterates, each of shape (d,), starting with theta. gradient maps (d,) to (d,)."""
    v = np.zeros(len(theta))
    while True:
        yield theta
        ahead = theta - eta * gamma * v
        v = gamma * v + gradient(ahead)
        theta = theta - eta * v


# %% tags=["grading"]
exercise = Exercise(nesterov, points=3, minutes=12, level="core", see="3.5", take=6)
exercise.hints(
    "If the new gradient were zero, where would this step take θ?",
    "It would go to θ − ηγv, so measure g there. Then do as ordinary momentum does: v ← γv + g, "
    "and θ ← θ − ηv. Yield θ at the top of an endless loop.",
    "Take the gradient θ, a start of 1, and η = γ = 0.5. At first v = 0, so g = 1, v = 1 and θ = "
    "0.5. Next you look ahead to 0.5 − 0.25, where g = 0.25. That makes v = 0.75 and θ = 0.125.",
    case=dict(gradient=Code("lambda t: t"), theta=[1.0], eta=0.5, gamma=0.5),
)
exercise.milestones(ahead="the point to look ahead to", v="the velocity")


@exercise.inputs
def _(rng):
    for case, gamma in zip(slopes(rng), (0.5, 0.9, 0.7), strict=True):
        yield case | dict(eta=0.1, gamma=gamma)


def peeking(gradient, theta, eta, gamma, ahead, share=1):
    v = 0 * theta
    while True:
        yield theta
        v = gamma * v + share * gradient(theta + ahead * v)
        theta = theta - eta * v


@exercise.mistake("This is ordinary momentum. Where should the gradient be measured?", see="3.5")
def _(gradient, theta, eta, gamma):
    return peeking(gradient, theta, eta, gamma, ahead=0)


@exercise.mistake("You look behind. Does θ move along v, or against it?", see="3.5")
def _(gradient, theta, eta, gamma):
    return peeking(gradient, theta, eta, gamma, ahead=eta * gamma)


@exercise.mistake("You look too far. Here v is a sum of gradients, and not yet a distance.", "3.5")
def _(gradient, theta, eta, gamma):
    return peeking(gradient, theta, eta, gamma, ahead=-gamma)


@exercise.mistake("You look a whole old step ahead, but friction acts first.", see="3.5")
def _(gradient, theta, eta, gamma):
    return peeking(gradient, theta, eta, gamma, ahead=-eta)


@exercise.mistake("Your v is a fading mean, as in Adam. Momentum keeps a fading sum.", see="3.5")
def _(gradient, theta, eta, gamma):
    return peeking(gradient, theta, eta, gamma, ahead=-eta * gamma, share=1 - gamma)


@exercise.mistake(
    "The iterates are right, but the start is missing. Yield before you step.", see="2.1"
)
def _(gradient, theta, eta, gamma):
    return islice(peeking(gradient, theta, eta, gamma, ahead=-eta * gamma), 1, None)


@exercise.mistake(
    "You hand back a single step. A generator uses `yield`, inside an endless loop.",
    see="1.6",
)
def _(gradient, theta, eta, gamma):
    return theta - eta * gradient(theta)


@exercise.mistake(
    "You yield one array again and again, and each step overwrites it. What does `-=` do to an "
    "array?",
    see="2.1",
)
def _(gradient, theta, eta, gamma):
    latest = theta.copy()
    for iterate in peeking(gradient, theta, eta, gamma, ahead=-eta * gamma):
        latest[:] = iterate
        yield latest


@exercise.alternative
def _(gradient, theta, eta, gamma):
    previous = theta
    while True:
        yield theta
        coast = theta + gamma * (theta - previous)
        previous, theta = theta, coast - eta * gradient(coast)


# %% [markdown] tags=["solution"]
# **Solution.** Only the argument of `gradient` changes. If coasting would overshoot, the gradient
# at the look-ahead point already slopes back, so the ball brakes one step earlier than it would
# have. Another way to say it: coast first, and then take a plain gradient step from where you land.

# %% [markdown]
# ## 3.4 AdaGrad that forgets
#
# *RMSProp* lies halfway between AdaGrad and Adam. It takes AdaGrad's step, with $\varepsilon$ in
# the same place, but its $r$ is the fading mean of §3.7, starting from 0 and updated before each
# step. It has no momentum, and makes no correction for the start. Write it as an endless generator.
#
# Before you check, work out how long its first step is when $\rho = 0.99$.


# %%
def rmsprop(gradient, theta, eta, rho, eps):
    """Yield the iterates, each of shape (d,), starting with theta. gradient maps (d,) to (d,)."""
    r = np.zeros(len(theta))
    while True:
        yield theta
        g = gradient(theta)
        r = rho * r + (1 - rho) * g**2
        theta = theta - eta * g / (np.sqrt(r) + eps)


# %% tags=["grading"]
exercise = Exercise(rmsprop, points=3, minutes=12, level="core", see="3.7", take=6)
exercise.hints(
    "A fading mean keeps a share ρ of its old value. What share must the newest g² get?",
    "Entry by entry, r ← ρr + (1 − ρ)g². Then step by ηg/(√r + ε), with the r that you have just "
    "made. Set r to zeros once, before the loop.",
    "Take the gradient θ, a start of 2, η = 0.1, ρ = 0.75 and ε = 0.25. Then g = 2 and r = 0.25 × "
    "4 = 1. The step is 0.1 × 2/1.25 = 0.16, which leads to 1.84.",
    case=dict(gradient=Code("lambda t: t"), theta=[2.0], eta=0.1, rho=0.75, eps=0.25),
)
exercise.milestones(g="the gradient", r="the fading mean of g²")


@exercise.inputs
def _(rng):
    for case, rho, eps in zip(slopes(rng), (0.75, 0.9, 0.99), (0.1, 0.01, 1e-8), strict=True):
        yield case | dict(eta=0.05, rho=rho, eps=eps)


def scaled(gradient, theta, eta, keep, add, scale, square=np.square):
    r, k = 0, 0
    while True:
        yield theta
        g = gradient(theta)
        r, k = keep * r + add * square(g), k + 1
        theta = theta - eta * g / scale(r, k)


@exercise.mistake("Your r is a fading sum. A mean gives the newest g² less weight.", see="3.7")
def _(gradient, theta, eta, rho, eps):
    return scaled(gradient, theta, eta, rho, 1, lambda r, k: np.sqrt(r) + eps)


@exercise.mistake("The two weights are swapped. A ρ near 1 should mean a long memory.", see="3.7")
def _(gradient, theta, eta, rho, eps):
    return scaled(gradient, theta, eta, 1 - rho, rho, lambda r, k: np.sqrt(r) + eps)


@exercise.mistake("Your ε is under the square root. Compare with AdaGrad's step.", see="3.6")
def _(gradient, theta, eta, rho, eps):
    return scaled(gradient, theta, eta, rho, 1 - rho, lambda r, k: np.sqrt(r + eps))


@exercise.mistake("All your entries share one r. Each should keep its own.", see="3.6")
def _(gradient, theta, eta, rho, eps):
    return scaled(gradient, theta, eta, rho, 1 - rho, lambda r, k: r**0.5 + eps, lambda g: g @ g)


@exercise.mistake("You corrected r for starting at 0. Adam does, but RMSProp does not.", see="3.7")
def _(gradient, theta, eta, rho, eps):
    return scaled(gradient, theta, eta, rho, 1 - rho, lambda r, k: (r / (1 - rho**k)) ** 0.5 + eps)


@exercise.mistake(
    "You divide by r, which is in the units of g². Compare with AdaGrad's step.", see="3.6"
)
def _(gradient, theta, eta, rho, eps):
    return scaled(gradient, theta, eta, rho, 1 - rho, lambda r, k: r + eps)


@exercise.mistake(
    "The iterates are right, but the start is missing. Yield before you step.", see="2.1"
)
def _(gradient, theta, eta, rho, eps):
    return islice(scaled(gradient, theta, eta, rho, 1 - rho, lambda r, k: r**0.5 + eps), 1, None)


@exercise.alternative
def _(gradient, theta, eta, rho, eps):
    seen = []
    while True:
        yield theta
        seen.insert(0, gradient(theta))
        mean = (1 - rho) * sum(rho**age * g * g for age, g in enumerate(seen))
        theta = theta - seen[0] * eta / (eps + mean**0.5)


# %% [markdown] tags=["solution"]
# **Solution.** After one gradient $r = (1-\rho)g^2$, so each weight first moves by about
# $\eta/\sqrt{1-\rho}$. With $\rho = 0.99$ that is ten times $\eta$. This opening lurch is what
# Adam's division by $1 - \rho^k$ prevents.

# %% [markdown]
# ## 3.5 The middle of the swarm
#
# On the noise floor the iterates surround the minimum, so their mean should be closer to it than
# they are. But the early ones, made on the way there, would spoil that mean.
#
# For every $k$, return the mean of the *later half* of the iterates so far: those numbered `k // 2`
# to `k`, with both ends included. Once it works, see whether you can avoid adding up each window
# afresh.


# %%
def tail_averages(path):
    """The averages, shape (m, d), for iterates path[0], …, path[m − 1], each of shape (d,)."""
    totals = np.cumsum(path, axis=0)
    last = np.arange(len(path))
    first = last // 2
    return (totals - totals[first] + path[first]) / (last - first + 1)[:, None]


# %% tags=["grading"]
exercise = Exercise(tail_averages, points=3, minutes=15, level="core", see="B.5")
exercise.hints(
    "Write out the window for k = 0, 1, 2 and 3. How many iterates has each?",
    "Window k runs from k // 2 to k, so its slice must stop at k + 1. Average down the rows, and "
    "keep the columns apart. For the quick way, take a difference of running totals, and check "
    "that the window's first iterate is still in it.",
    "Take the iterates 1, 3, 5 and 10. The windows are (1), (1, 3), (3, 5) and (3, 5, 10), so the "
    "averages are 1, 2, 4 and 6.",
    case=dict(path=[[1.0], [3.0], [5.0], [10.0]]),
)


@exercise.inputs
def _(rng):
    for m, d in (4, 1), (5, 2), (12, 3):
        yield dict(path=rng.permutation(m * d).reshape(m, d) + 1.0)
    yield dict(path=rng.permutation(14).reshape(7, 2) - 9.0)


def windows(path, first, last=lambda k: k + 1):
    return np.array([path[first(k) : last(k)].mean(axis=0) for k in range(len(path))])


@exercise.mistake("You average from the very start, so the journey is never forgotten.", see="B.5")
def _(path):
    return windows(path, lambda k: 0)


@exercise.mistake("Your window stops short of iterate k. A slice leaves out its end.", see="B.5")
def _(path):
    return windows(path, lambda k: k // 2, lambda k: max(k, 1))


@exercise.mistake("For odd k your window starts one iterate late.", see="B.5")
def _(path):
    return windows(path, lambda k: (k + 1) // 2)


@exercise.mistake(
    "The difference of two running totals leaves out the first iterate of the window.", see="B.5"
)
def _(path):
    totals, k = np.cumsum(path, axis=0), np.arange(len(path))
    return (totals - totals[k // 2]) / (k - k // 2 + 1)[:, None]


@exercise.mistake(
    "Your first window is empty, and the rest stop short. A slice leaves out its end.",
    see="B.5",
)
def _(path):
    return windows(path, lambda k: k // 2, lambda k: k)


@exercise.mistake(
    "You average the entries of each iterate together too. Which axis runs over k?", see="B.2"
)
def _(path):
    return windows(path, lambda k: k // 2).mean(axis=1)


@exercise.mistake(
    "Only your first two rows are wrong. What does Python make of the index −1?", see="B.5"
)
def _(path):
    totals, k = np.cumsum(path, axis=0), np.arange(len(path))
    return (totals - totals[k // 2 - 1]) / (k - k // 2 + 1)[:, None]


@exercise.mistake(
    "Your sums are right. For odd k, count the iterates in the window again.", see="B.5"
)
def _(path):
    return [path[k // 2 : k + 1].sum(axis=0) / (k // 2 + 1) for k in range(len(path))]


@exercise.alternative
def _(path):
    return [sum(path[k // 2 : k + 1]) / (k + 1 - k // 2) for k in range(len(path))]


# %% [markdown] tags=["solution"]
# **Solution.** The sum over a window is the difference of two running totals, so one `cumsum`
# serves for all of them, though averaging each slice is correct too. The averages are never fed
# back: SGD keeps its long steps, and we merely report something steadier. As the window grows the
# noise in it cancels, with no schedule to tune. The idea is known as Polyak–Ruppert averaging.

# %% [markdown]
# ## 3.6 Cancel the noise
#
# A batch that pulls too far left at one point will pull too far left at nearby points too. So take
# a *snapshot* $\tilde w$, and pay one full pass for its exact gradient $\nabla\bar L(\tilde w)$.
# You can then tell exactly how wrong any batch is at the snapshot.
#
# *Stochastic variance-reduced gradient* (SVRG) steps against the batch's mean gradient at the
# current $w$, **less that same batch's error at the snapshot**. Write one epoch of it. The snapshot
# is the `w` that you are given, and it stays fixed while you take one step for each batch in turn.
# Each array in `cuts` holds one batch's row numbers.
#
# To test your formula, ask what it gives when $w$ and $\tilde w$ are both the minimiser.


# %%
def svrg_epoch(X, y, w, cuts, eta):
    """The last iterate, shape (d,), for X (n, d), y (n,), w (d,) and a list of batches, cuts."""

    def mean_gradient(w, rows):
        return X[rows].T @ (X[rows] @ w - y[rows]) / len(rows)

    snapshot, exact = w, mean_gradient(w, np.arange(len(y)))
    for rows in cuts:
        error = mean_gradient(snapshot, rows) - exact
        w = w - eta * (mean_gradient(w, rows) - error)
    return w


# %% tags=["grading"]
exercise = Exercise(svrg_epoch, points=5, minutes=22, level="challenge", see="3.3")
exercise.hints(
    "At the snapshot you know what a batch says, and what it should have said. What is its error?",
    "The error is the batch's mean gradient at the snapshot, less the whole table's mean gradient "
    "there. Subtract it from the batch's mean gradient at the current w, and step. The snapshot "
    "must not move while w does.",
    "Take x = (1, 2), y = 0, a snapshot of 1, η = 0.1 and one row to a batch. The rows' gradients "
    "are w and 4w, and the exact one at the snapshot is 2.5. So the errors are −1.5 and 1.5. The "
    "first step follows 1 + 1.5, to 0.75. The second follows 3 − 1.5, to 0.6.",
    case=dict(
        X=[[1.0], [2.0]],
        y=[0.0, 0.0],
        w=[1.0],
        cuts=Code("[np.array([0]), np.array([1])]"),
        eta=0.1,
    ),
)
exercise.milestones(
    exact="the whole table's mean gradient at the snapshot",
    error="each batch's error at the snapshot",
)


@exercise.inputs
def _(rng):
    for n, d, count in (5, 2, 3), (8, 2, 3), (14, 3, 4):
        w, cuts = rng.uniform(-1, 0, d).round(1), np.array_split(rng.permutation(n), count)
        yield regression(rng, n, d) | dict(w=w, cuts=cuts, eta=0.2)
    yield regression(rng, n, d) | dict(w=8 + w, cuts=cuts, eta=0.1)
    yield regression(rng, n, d) | dict(w=w + np.array([20, 0, -20]), cuts=cuts, eta=0.1)


def corrected(X, y, w, cuts, eta, direction):
    """direction(g, w, snapshot, rows) gives each step; g(w) with no rows is the exact gradient."""

    def g(w, rows=slice(None)):
        return np.mean(X[rows].T * (X[rows] @ w - y[rows]), axis=1)

    snapshot = w
    for rows in cuts:
        w = w - eta * direction(g, w, snapshot, rows)
    return w


@exercise.mistake("This is plain SGD: your correction is missing, or comes to zero.", see="3.3")
def _(X, y, w, cuts, eta):
    return corrected(X, y, w, cuts, eta, lambda g, w, s, rows: g(w, rows))


@exercise.mistake("You added the batch's error, which doubles the noise.", see="3.3")
def _(X, y, w, cuts, eta):
    return corrected(X, y, w, cuts, eta, lambda g, w, s, rows: g(w, rows) + g(s, rows) - g(s))


@exercise.mistake(
    "Every step follows the exact gradient at the snapshot. Is your snapshot moving with w? After "
    "`snapshot = w`, the line `w -= step` changes both.",
    see="3.3",
)
def _(X, y, w, cuts, eta):
    return corrected(X, y, w, cuts, eta, lambda g, w, s, rows: g(s))


@exercise.mistake(
    "You retake the snapshot at every step. That is gradient descent, at a full pass a step.", "3.1"
)
def _(X, y, w, cuts, eta):
    return corrected(X, y, w, cuts, eta, lambda g, w, s, rows: g(w))


@exercise.mistake("Your batch gradients are means, but your exact gradient is a sum.", see="3.1")
def _(X, y, w, cuts, eta):
    return corrected(
        X, y, w, cuts, eta, lambda g, w, s, rows: g(w, rows) - g(s, rows) + len(y) * g(s)
    )


@exercise.mistake(
    "Your snapshot moves with w, and so does the caller's array. After `snapshot = w`, the line "
    "`w -= step` changes both.",
    see="3.3",
)
def _(X, y, w, cuts, eta):
    w[:] = corrected(X, y, w, cuts, eta, lambda g, w, s, rows: g(s))
    return w


@exercise.mistake("Your first step goes uphill. Check the sign of the exact gradient.", see="3.3")
def _(X, y, w, cuts, eta):
    return corrected(X, y, w, cuts, eta, lambda g, w, s, rows: g(w, rows) - g(s, rows) - g(s))


@exercise.mistake(
    "You end where you began. Is each step's direction zero? A batch's error is what it says less "
    "what it should have said.",
    see="3.3",
)
def _(X, y, w, cuts, eta):
    return corrected(X, y, w, cuts, eta, lambda g, w, s, rows: g(w, rows) - g(s, rows))


@exercise.alternative
def _(X, y, w, cuts, eta):
    pull, moved = (X @ w - y) @ X / len(X), np.zeros_like(w)
    for rows in cuts:
        moved -= eta * (pull + X[rows].T @ X[rows] @ moved / len(rows))
    return w + moved


# %% [markdown] tags=["solution"]
# **Solution.** With $g$ for the batch's mean gradient, the direction is
# $g(w) - g(\tilde w) + \nabla\bar L(\tilde w)$. The last two terms cancel on average, so there is
# still no bias. The noise lies in $g(w) - g(\tilde w)$, which vanishes as $w$ and $\tilde w$ both
# near the minimiser. With no steady supply of noise there is no floor, and a small enough constant
# step converges. The price is three gradients for each row in an epoch.

# %% [markdown]
# ## 3.7 A schedule that gives up
#
# A friend shrinks the step by one per cent each time: $\eta_k = 0.99^k\,\eta$, for
# $k = 0, 1, \ldots$
#
# 1. Which of the two conditions in §3.4 does this break?
# 2. Suppose that no gradient is ever longer than $G$. Show that the iterates converge, however
#    noisy the gradients are, and bound their distance from the start.
# 3. Your friend sees the iterates settle, and declares the loss minimised. What do you say?

# %% tags=["grading"]
question = Written(points=3, minutes=10)

# %% [markdown] tags=["solution"]
# **Solution.** The steps sum to $\eta/(1 - 0.99) = 100\eta$, which is finite, so the first
# condition fails. Step $k$ moves $\theta$ by at most $\eta_k G$. Those lengths have a finite sum,
# so the iterates converge, to a point within $100\eta G$ of the start. If the minimiser is further
# away than that, they cannot reach it, and yet they settle just the same. Settling is a property of
# this schedule, and says nothing about the loss. Ask to see the full gradient.

# %% [markdown]
# ## Put it to work
#
# Here are your two cures on the chapter's waists, both with the constant step that left SGD
# stranded. SVRG is charged three passes for each epoch. Which cure do you expect to lead early, and
# which late?

# %%
from logitlab import datasets
from logitlab.models.features import standardise, with_intercept
from logitlab.models.least_squares import gradient, least_squares
from logitlab.optimize.stochastic import batch_gradients, batches, sgd
from logitlab.plots.stochastic import per_pass

picture = None
if check.passed("tail_averages", "svrg_epoch"):
    people = datasets.load("diabetes")
    facts = people.columns("bmi", "age", "male", "total_cholesterol", "hba1c")
    X, y = with_intercept(standardise(facts)), people["waist_cm"]
    rng, start = np.random.default_rng(0), np.zeros(6)

    path = np.array(list(sgd(batch_gradients(gradient, X, y, 32, 18, rng), start, eta=0.1)))
    snapshots = [start]
    for _ in range(6):
        snapshots.append(svrg_epoch(X, y, snapshots[-1], batches(len(y), 32, rng), 0.1))

    runs = {}
    for name, iterates in ("SGD", path), ("averaged", tail_averages(path)), ("SVRG", snapshots):
        errors = np.array(iterates) - least_squares(X, y)
        runs[name] = np.sum(errors @ (X.T @ X / len(y)) * errors, axis=1) / 2
    picture = per_pass({"": runs}, passes=18)
picture

# %% [markdown]
# *Averaging costs no extra gradients and is under the floor almost at once, but then gains slowly.
# SVRG starts behind, and gains about the same number of digits in every epoch.*

# %%
check.score()
