# %% [markdown]
# # Problem set 2: Gradient descent
#
# These go with [chapter 2](../notebooks/02_gradient_descent.ipynb). You will find a speed limit,
# hunt a bug that raises no error, choose the perfect step, fit a line that outliers cannot drag,
# and catch a loss that only looks convex.
#
# Run the next cell first. Then, for each exercise, write your answer, run its cell, and run the
# `check` below it.

# %%
import numpy as np

from logitlab.course.checker import Checker

check = Checker("02_gradient_descent")

# %% [markdown]
# ## 2.1 The speed limit
#
# Gradient descent on the *summed* least-squares loss $L(w) = \frac12\lVert Xw - y\rVert^2$
# converges from every start if the step size is below a certain limit, and not otherwise. Find the
# limit.
#
# `np.linalg.eigvalsh(A)` gives the eigenvalues of a symmetric matrix. Why are you not given $y$?


# %%
def largest_safe_step(X):
    """The limit on η, a number, for X of shape (n, d) with independent columns."""
    curvatures = np.linalg.eigvalsh(X.T @ X)
    return 2 / curvatures.max()


# %% tags=["grading"]
from logitlab.course.exercise import Code, Exercise, Written

exercise = Exercise(largest_safe_step, points=2, minutes=10, level="warm-up", see="2.2")
exercise.hints(
    "On a parabola with curvature λ, what does one step multiply the error by? When is that "
    "factor smaller than 1 in size?",
    "The error along each eigenvector of the Hessian is multiplied by 1 − ηλ. Find the Hessian of "
    "the summed loss, and the η at which the first of those factors reaches −1.",
    "Take X with rows (1, 0), (0, 2) and (0, 1). Then XᵀX is diagonal, with entries 1 and 5, and "
    "the factors are 1 − η and 1 − 5η. The second reaches −1 when η = 0.4.",
    case=dict(X=[[1.0, 0.0], [0.0, 2.0], [0.0, 1.0]]),
)
exercise.milestones(curvatures="the eigenvalues of the Hessian")


@exercise.inputs
def _(rng):
    for shape in (3, 2), (5, 2), (8, 3), (20, 4):
        yield dict(X=(rng.normal(0.5, 1, shape) + 2 * np.eye(*shape)).round(1))
    yield dict(X=(rng.normal(0, 0.3, (6, 3)) + np.tile(3 * np.eye(3) - 1, (2, 1))).round(1))


@exercise.mistake("That limit suits the gentlest direction. Which direction blows up first?", "2.2")
def _(X):
    return 2 / np.linalg.eigvalsh(X.T @ X).min()


@exercise.mistake(
    "That step lands exactly on the bottom of the sharpest parabola. A run can overshoot and still "
    "converge: by how much?",
    see="2.2",
)
def _(X):
    return 1 / np.linalg.eigvalsh(X.T @ X).max()


@exercise.mistake(
    "That is the limit for the chapter's averaged loss. This one is summed; what is its Hessian?",
    see="2.2",
)
def _(X):
    return 2 / np.linalg.eigvalsh(X.T @ X / len(X)).max()


@exercise.mistake("That is the fastest fixed step size, not the largest that converges.", "2.7")
def _(X):
    curvatures = np.linalg.eigvalsh(X.T @ X)
    return 2 / (curvatures[0] + curvatures[-1])


@exercise.alternative
def _(X):
    return 2 * np.linalg.norm(X, 2) ** -2


# %% [markdown] tags=["solution"]
# **Solution.** The Hessian is $X^\top X$, so the error along its sharpest eigenvector is multiplied
# by $1 - \eta\lambda_\text{max}$ at each step, and shrinks only if $\eta < 2/\lambda_\text{max}$.
# The targets $y$ move the bowl but do not change its shape. Notice that repeating every row would
# double the Hessian and halve the limit: a summed loss needs smaller steps as the data grow.

# %% [markdown]
# ## 2.2 The path that went nowhere
#
# This function should record a run of gradient descent. It raises no error, and its last row is
# right. Yet a plot of its path shows a single dot. Try
# `descent_path(lambda t: t, np.array([8.0]), 0.5, 3)`, find out why, and mend it. It must also
# leave the caller's `theta` as it was.


# %%
def descent_path(gradient, theta, eta, steps):
    """The start and every iterate, shape (steps + 1, d), for theta of shape (d,)."""
    path = [theta]
    for _ in range(steps):
        theta = theta - eta * gradient(theta)
        path.append(theta)
    return np.array(path)


# %% tags=["grading"]
exercise = Exercise(
    descent_path,
    points=3,
    minutes=10,
    level="warm-up",
    see="2.1",
    forbid=["logitlab.optimize.gradient_descent.gradient_descent"],
)
exercise.hints(
    "Does `append` store the numbers that are in an array at that moment, or the array itself?",
    "It stores the array itself, and `-=` then writes into that same array. Each step has to make "
    "a new array, and leave the old ones as they were.",
    "Start at 8, with the gradient θ and η = 0.5. The path should be 8, 4, 2, 1. The faulty list "
    "holds one array four times, so after the first step it reads 4, 4, and after the second 2, "
    "2, 2.",
    case=dict(gradient=Code("lambda t: t"), theta=[8.0], eta=0.5, steps=3),
)


@exercise.inputs
def _(rng):
    for d, steps in (1, 2), (2, 3), (3, 6):
        gradient = Code("lambda t: c * t", c=rng.uniform(1, 3, d).round(1))
        yield dict(gradient=gradient, theta=rng.uniform(1, 5, d).round(1), eta=0.1, steps=steps)
    # Here each slope depends on both weights.
    gradient = Code("lambda t: A @ t", A=np.array([[2.0, 1.0], [1.0, 2.0]]))
    yield dict(gradient=gradient, theta=np.full(2, 1.0 * rng.integers(1, 4)), eta=0.1, steps=1)
    yield dict(gradient=gradient, theta=rng.uniform(1, 3, 2).round(1) * [-2, 1], eta=0.4, steps=3)


@exercise.planted_bug(
    "Every row is still the same. How many different arrays does the list really hold?", see="2.1"
)
def _(gradient, theta, eta, steps):
    path = [theta]
    for _ in range(steps):
        theta -= eta * gradient(theta)
        path.append(theta)
    return np.array(path)


@exercise.mistake(
    "The later rows are right now, but the first still changes after you have stored it, and so "
    "does the caller's array.",
    see="2.1",
)
def _(gradient, theta, eta, steps):
    path = [theta]
    for _ in range(steps):
        theta -= eta * gradient(theta)
        path.append(theta.copy())
    return np.array(path)


@exercise.mistake(
    "The path is right, but the caller's starting point has been overwritten. Which line writes "
    "into it?",
    see="2.1",
)
def _(gradient, theta, eta, steps):
    path = [theta.copy()]
    for _ in range(steps):
        theta -= eta * gradient(theta)
        path.append(theta.copy())
    return np.array(path)


@exercise.mistake(
    "The caller's array is safe now, but your own copy is still stored again and again.", see="2.1"
)
def _(gradient, theta, eta, steps):
    theta = theta.copy()
    path = [theta]
    for _ in range(steps):
        theta -= eta * gradient(theta)
        path.append(theta)
    return np.array(path)


@exercise.mistake(
    "You move one weight at a time, so the second is steered by a point that the first has "
    "already left. At which point should all the slopes of one step be measured?",
    see="2.1",
)
def _(gradient, theta, eta, steps):
    path = [theta]
    for _ in range(steps):
        theta = theta.copy()
        for j in range(len(theta)):
            theta[j] -= eta * gradient(theta)[j]
        path.append(theta)
    return np.array(path)


@exercise.alternative
def _(gradient, theta, eta, steps):
    path = np.tile(theta, (steps + 1, 1))
    for k in range(steps):
        path[k + 1] = path[k] - eta * gradient(path[k])
    return path


# %% [markdown] tags=["solution"]
# **Solution.** On an array, `theta -= ...` writes into the existing array, and `append` stores a
# reference and not a copy. So the list held one array, the caller's, many times over. Writing
# `theta = theta - ...` makes a new array at each step and cures both faults.

# %% [markdown]
# ## 2.3 The perfect step
#
# On the bowl $L(\theta) = \frac12\theta^\top A\theta - b^\top\theta$, with $A$ symmetric and
# positive definite, the gradient is $g = A\theta - b$ and there is no need to backtrack. Along the
# ray $\theta - \eta g$ the loss is a parabola in $\eta$, so you can solve for the $\eta$ that makes
# it smallest. Do that on paper, and then run gradient descent with this *exact line search* at
# every step.
#
# One point is for staying put at the minimum, whether you start there or land there.


# %%
def exact_descent(A, b, theta, steps):
    """The iterate, shape (d,), after `steps` steps from theta (d,), for A (d, d) and b (d,)."""
    for _ in range(steps):
        g = A @ theta - b
        if not g.any():
            break
        eta = (g @ g) / (g @ A @ g)
        theta = theta - eta * g
    return theta


# %% tags=["grading"]
exercise = Exercise(exact_descent, points=4, minutes=20, level="core", see="1.5")
exercise.hints(
    "Put θ − ηg into L and multiply out. What are the coefficients of η and of η²?",
    "You should get L(θ) − η gᵀg + ½η² gᵀAg. Find where its slope in η is zero. Both g and η are "
    "new at every step, and if g is all zeros there is nowhere to go.",
    "Take A = diag(1, 3), b = 0 and θ = (3, 1). Then g = (3, 3), gᵀg = 18 and gᵀAg = 36, so the "
    "best η is 0.5. The step lands on (1.5, −0.5).",
    case=dict(A=[[1.0, 0.0], [0.0, 3.0]], b=[0.0, 0.0], theta=[3.0, 1.0], steps=1),
)
exercise.milestones(g="the gradient", eta="the best step size")


@exercise.inputs
def _(rng):
    for d, steps in (2, 1), (2, 2), (3, 3), (4, 5):
        root = rng.integers(1, 3, (d, d))
        A = root @ root.T + np.diag(np.arange(1.0, d + 1))
        b, theta = rng.uniform(-2, 2, (2, d)).round(2)
        yield dict(A=A, b=b, theta=theta, steps=steps)
    # Level along the first axis alone, which is no reason to stop.
    A, b = np.array([[2.0, 1.0], [1.0, 3.0]]), np.array([2.0, rng.integers(2, 6)])
    yield dict(A=A, b=b, theta=np.array([1.0, 0.0]), steps=2)
    # Nor are slopes that add up to zero.
    yield dict(A=A, b=rng.integers(2, 6) * np.array([1.0, -1.0]), theta=np.zeros(2), steps=2)


@exercise.extremes(
    "a point exactly at the minimum",
    points=1,
    hint="What does each step do when the gradient is exactly zero, at the start or later?",
)
def _(rng):
    A, theta = np.diag([1.0, 4.0]), 1.0 * rng.integers(1, 9, 2)
    yield dict(A=A, b=A @ theta, theta=theta, steps=2)
    # Along an axis of the bowl, the first step lands on the bottom.
    yield dict(A=A, b=A @ theta, theta=theta + np.array([0, 2]), steps=3)


def stepping(A, b, theta, steps, choose):
    for _ in range(steps):
        g = A @ theta - b
        theta = theta - choose(g) * g
    return theta


@exercise.mistake("Your step size is upside down: a sharper bowl needs a shorter step.", "2.2")
def _(A, b, theta, steps):
    return stepping(A, b, theta, steps, lambda g: (g @ A @ g) / (g @ g))


@exercise.mistake(
    "Your first step is perfect, and then you keep its η. The best η depends on the direction.",
    see="2.2",
)
def _(A, b, theta, steps):
    first = A @ theta - b
    return stepping(A, b, theta, steps, lambda g: (first @ first) / (first @ A @ first))


@exercise.mistake("A sign error: you step along the gradient, which points uphill.", see="2.1")
def _(A, b, theta, steps):
    return stepping(A, b, theta, steps, lambda g: -(g @ g) / (g @ A @ g))


@exercise.mistake(
    "Your steps are half as long as they should be. Differentiate the η² term again.", see="1.5"
)
def _(A, b, theta, steps):
    return stepping(A, b, theta, steps, lambda g: (g @ g) / (2 * g @ A @ g))


@exercise.mistake("What does your formula for η give when the gradient is zero?", see="2.4")
def _(A, b, theta, steps):
    return stepping(A, b, theta, steps, lambda g: (g @ g) / (g @ A @ g))


@exercise.mistake(
    "You look for a zero gradient once, at the start. Could a perfect step land on the minimum, "
    "with steps still to go?",
    see="2.4",
)
def _(A, b, theta, steps):
    steps = steps if (A @ theta - b).any() else 0
    return stepping(A, b, theta, steps, lambda g: (g @ g) / (g @ A @ g))


@exercise.mistake(
    "You are heading for the bottom of a different bowl. Check the sign of b.", see="2.1"
)
def _(A, b, theta, steps):
    return stepping(A, -b, theta, steps, lambda g: (g @ g) / (g @ A @ g))


@exercise.mistake(
    "You stop when one entry of the gradient is zero. At the minimum they all are.", see="2.4"
)
def _(A, b, theta, steps):
    return stepping(A, b, theta, steps, lambda g: (g @ g) / (g @ A @ g) if g.all() else 0)


@exercise.alternative
def _(A, b, theta, steps):
    for _ in range(steps):
        r = b - A.dot(theta)
        theta = theta + r * np.sum(r**2) / max(r.dot(A).dot(r), 1e-300)
    return list(theta)


# %% [markdown] tags=["solution"]
# **Solution.** With $g = A\theta - b$, expanding gives
# $L(\theta - \eta g) = L(\theta) - \eta\,g^\top g + \frac12\eta^2 g^\top A g$, which is smallest at
# $\eta = g^\top g / g^\top A g$. That is one over the curvature in the direction of $g$, just as
# $\eta = 1/\lambda$ landed on the bottom of a parabola. At the minimum it is 0/0, so we stop there.

# %% [markdown]
# ## 2.4 A line that outliers cannot drag
#
# Squaring lets one wild row dominate a fit. *Huber's loss* is a parabola for small misses and a
# straight line for large ones:
#
# $$h(r) = \begin{cases} r^2/2 & \text{if } |r| \le \delta, \\
# \delta\,(|r| - \delta/2) & \text{otherwise.}\end{cases}$$
#
# Minimise the **average** $L(w) = \frac1n\sum_i h(x_i^\top w - y_i)$ by gradient descent with a
# fixed step size, starting from $w = 0$. Sketch $h'$ before you write any code.


# %%
def huber_descent(X, y, delta, eta, steps):
    """The weights, shape (d,), after `steps` steps, for X (n, d) and y (n,)."""
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        misses = X @ w - y
        slopes = np.clip(misses, -delta, delta)
        w = w - eta * X.T @ slopes / len(y)
    return w


# %% tags=["grading"]
exercise = Exercise(huber_descent, points=4, minutes=20, level="core", see="2.1")
exercise.hints(
    "What is the slope of h on its middle piece, and on each of the two straight pieces?",
    "The slope h′(r) is r for a small miss, and never goes past δ or −δ. The gradient is Xᵀ times "
    "those slopes, divided by n, where the misses are Xw − y.",
    "Take one column of ones, y = (0.5, 10), δ = 2 and η = 0.1. At w = 0 the misses are −0.5 and "
    "−10, so their slopes are −0.5 and −2. The mean is −1.25, and one step goes to w = 0.125.",
    case=dict(X=[[1.0], [1.0]], y=[0.5, 10.0], delta=2.0, eta=0.1, steps=1),
)
exercise.milestones(misses="the misses", slopes="the slopes h′ of the misses")


@exercise.inputs
def _(rng):
    for n, d, steps in (4, 2, 1), (6, 2, 2), (12, 3, 5), (20, 3, 20):
        X = rng.normal(size=(n, d)).round(1)
        y = np.r_[8, -7, rng.normal(0, 0.5, n - 2)].round(1)
        yield dict(X=X, y=y, delta=rng.choice([0.5, 1.5]), eta=0.1, steps=steps)
    yield dict(X=X, y=np.linspace(-3, 3, n).round(1), delta=0.8, eta=0.3, steps=4)


def descending(X, y, eta, steps, slope):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - eta * X.T @ slope(X @ w - y) / len(y)
    return w


@exercise.mistake("That is descent on the sum. This loss is an average.", see="2.1")
def _(X, y, delta, eta, steps):
    return descending(X, y, eta * len(y), steps, lambda r: np.clip(r, -delta, delta))


@exercise.mistake("You cap large positive misses but not large negative ones.", see="2.1")
def _(X, y, delta, eta, steps):
    return descending(X, y, eta, steps, lambda r: np.minimum(r, delta))


@exercise.mistake("All your large misses pull the same way. What is the slope of |r|?", see="2.1")
def _(X, y, delta, eta, steps):
    return descending(X, y, eta, steps, lambda r: np.where(abs(r) <= delta, r, delta))


@exercise.mistake("Your h′ jumps at |r| = δ, but the two pieces of h meet smoothly.", see="2.1")
def _(X, y, delta, eta, steps):
    return descending(X, y, eta, steps, lambda r: np.where(abs(r) <= delta, r, np.sign(r)))


@exercise.mistake("A sign error: each step raises the loss. Which way round is the miss?", "2.1")
def _(X, y, delta, eta, steps):
    return descending(X, y, -eta, steps, lambda r: np.clip(r, -delta, delta))


@exercise.mistake(
    "You put h itself into the gradient. The chain rule asks for its slope.", see="1.5"
)
def _(X, y, delta, eta, steps):
    def h(r):
        return np.where(abs(r) <= delta, r**2 / 2, delta * (abs(r) - delta / 2))

    return descending(X, y, eta, steps, h)


@exercise.mistake(
    "Your large misses pull harder as they grow, but out there h is a straight line.",
    see="2.1",
)
def _(X, y, delta, eta, steps):
    return descending(X, y, eta, steps, lambda r: np.where(abs(r) <= delta, r, delta * r))


@exercise.mistake("You cap the whole gradient. It is each row's own pull that has a limit.", "2.1")
def _(X, y, delta, eta, steps):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - eta * np.clip(X.T @ (X @ w - y) / len(y), -delta, delta)
    return w


@exercise.alternative
def _(X, y, delta, eta, steps):
    w = np.zeros(len(X[0]))
    for _ in range(steps):
        misses = y - X @ w
        pulls = [r if abs(r) < delta else delta * np.sign(r) for r in misses]
        w += eta * np.mean([pull * x for pull, x in zip(pulls, X, strict=True)], axis=0)
    return w


# %% [markdown] tags=["solution"]
# **Solution.** The slope $h'(r)$ is $r$ clipped to $[-\delta, \delta]$, and the chain rule gives
# $\nabla L = \frac1n X^\top h'(Xw - y)$. This is the least-squares gradient with a cap on how hard
# any row may pull. Since $h''$ is at most 1, a step size that is safe for least squares is safe
# here.

# %% [markdown]
# ## 2.5 Catch a loss that is not convex
#
# Why not cap the *loss* of an outlier too? Here is one way, for a single observation $c$ and a
# scale $\sigma > 0$:
#
# $$L(\theta) = 1 - \exp\!\Big(-\frac{(\theta - c)^2}{2\sigma^2}\Big).$$
#
# It has one valley and one minimum, yet it is not convex. Prove that by returning two points $a$
# and $b$ and a fraction $t$ that break the chapter's definition (§2.5), with the curve above the
# chord by at least 0.01. Your recipe must work for any $c$ and $\sigma$, so sketch $L$ and think
# before you search.


# %%
def find_chord(c, sigma):
    """Three numbers (a, b, t) at which L((1 − t)a + tb) is above the chord by at least 0.01."""
    return c + sigma, c + 5 * sigma, 0.5


# %% tags=["grading"]
exercise = Exercise(find_chord, points=4, minutes=15, level="challenge", see="2.5")
exercise.hints(
    "Where does L bend downwards? A chord can lie below the curve only if it takes in some of "
    "that part.",
    "Measure from c in units of σ, so that one picture serves for every input. Keep both ends on "
    "one side of the valley: one on the steep wall, and one out where the curve has flattened.",
    "At 0, 1, 2, 3 and 4 times σ from c, L is 0, 0.393, 0.865, 0.989 and 1.000. A chord from the "
    "first of these to the third has the height 0.432 in its middle, and the curve there is "
    "0.393, so it fails. Slide it outwards, and try again.",
)


@exercise.inputs
def _(rng):
    for sigma in 1.0, 0.001, 30.0, 5000.0:
        yield dict(c=float(rng.integers(50, 90)), sigma=sigma)
    yield dict(c=-float(rng.integers(50, 90)), sigma=2.0)


@exercise.conditions
def _(answer, c, sigma):
    a, b, t = answer
    left, right, middle = 1 - np.exp(
        -((np.array([a, b, (1 - t) * a + t * b]) - c) ** 2) / 2 / sigma**2
    )
    return {
        "a and b are different points": a != b,
        "t is strictly between 0 and 1": 0 < t < 1,
        "the curve is above the chord by at least 0.01": middle - (1 - t) * left - t * right
        >= 0.01,
    }


@exercise.mistake(
    "The curve does not rise far enough above your chord. Sketch L: is your chord in the valley, "
    "where L bends upwards, or so far out that L is almost flat?",
    see="2.5",
)
def _(c, sigma):
    return c - sigma, c + sigma, 0.5


@exercise.mistake(
    "Beyond the ends of a chord, even a convex curve is above the line. Which t are allowed?", "2.5"
)
def _(c, sigma):
    return c, c + sigma / 4, 3.0


@exercise.mistake("A chord from a point to itself has no room for a gap.", see="2.5")
def _(c, sigma):
    return c + sigma, c + sigma, 0.5


@exercise.mistake(
    "Your chord works in a narrow valley, but not in a wide one. What sets the width?",
    see="2.5",
)
def _(c, sigma):
    return c, c + 5, 0.5


@exercise.mistake(
    "Your chord works for σ = 1 alone. How should it stretch as the valley does?", see="2.5"
)
def _(c, sigma):
    return c + 1, c + 5, 0.5


@exercise.mistake(
    "Your chord works only in the widest valley. Does it move along with c?", see="2.5"
)
def _(c, sigma):
    return sigma, 4 * sigma, 0.5


@exercise.mistake(
    "t is a fraction of the way from a to b, and at either end the chord meets the curve.",
    see="2.5",
)
def _(c, sigma):
    return c + sigma, c + 5 * sigma, 1.0


@exercise.alternative
def _(c, sigma):
    return np.array([c, c - 100 * sigma, 0.1])


# %% [markdown] tags=["solution"]
# **Solution.** In terms of $z = (\theta - c)/\sigma$, the second derivative has the sign of
# $1 - z^2$. So the curve bends downwards beyond one $\sigma$ from $c$, and a chord from $z = 1$ to
# $z = 5$ lies well below it. Measuring from $c$ in units of $\sigma$ makes one recipe fit every
# case. One valley does no harm alone, but a sum of these over several observations can have
# several.

# %% [markdown]
# ## 2.6 A penalty brings a guarantee
#
# Let $L$ be convex, with the eigenvalues of its Hessian between 0 and $\beta$. We add a penalty,
# and minimise $L(\theta) + \frac\gamma2\lVert\theta\rVert^2$ with $\gamma > 0$.
#
# Show that the chapter's theorem (§2.6) now applies, even if $L$ had no minimiser. Give a safe step
# size and a bound on the condition number. A larger $\gamma$ makes descent faster; what is the
# price?

# %% tags=["grading"]
question = Written(points=3, minutes=15)

# %% [markdown] tags=["solution"]
# **Solution.** The penalty adds $\gamma I$ to the Hessian, which adds $\gamma$ to every eigenvalue.
# They now lie between $\gamma > 0$ and $\beta + \gamma$, so the sum is strongly convex and smooth.
# It has exactly one minimiser, $\eta = 1/(\beta + \gamma)$ is safe, and
# $\kappa \le 1 + \beta/\gamma$. The price is that we are solving a different problem: the minimiser
# is pulled towards 0.

# %% [markdown]
# ## Put it to work
#
# Suppose that the decimal point slipped in the masses of the eight longest-flippered penguins,
# making them ten times too heavy. Two of your functions will choose a step size and fit a line
# through the damage.

# %%
from logitlab import datasets
from logitlab.models.features import standardise, with_intercept
from logitlab.models.least_squares import least_squares
from logitlab.plots.curves import curves

picture = None
if check.passed("largest_safe_step", "huber_descent"):
    penguins = datasets.load("penguins")
    order = np.argsort(penguins["flipper_length_mm"])
    flipper, mass = penguins["flipper_length_mm"][order], penguins["body_mass_g"][order] / 1000
    mass[-8:] *= 10
    X = with_intercept(standardise(flipper))
    eta = len(X) * largest_safe_step(X) / 2  # half the limit for the averaged loss
    lines = {
        "least squares": X @ least_squares(X, mass),
        "your Huber fit": X @ huber_descent(X, mass, 0.5, eta, 200),
    }
    picture = curves(flipper, lines, "flipper length (mm)", "recorded mass (kg)", (flipper, mass))
picture

# %% [markdown]
# *Eight bad rows in 333 swing the least-squares line away from the rest of the birds. Huber's line
# stays with them.*

# %%
check.score()
