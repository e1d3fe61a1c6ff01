# %% [markdown]
# # Problem set 1: Fitting is optimising
#
# [Chapter 1](../notebooks/01_fitting_is_optimising.ipynb) turned models into losses, and asked what
# the bottom of a loss looks like. Here you do both for yourself.
#
# Run the next cell first. Then, for each exercise, replace the line that raises
# `NotImplementedError` with your answer, run that cell, and run the `check` below it. The check
# tries your function on several inputs. If it fails, the check looks for the mistake and the line
# that it is on, and you may try as often as you like. When you are stuck, run
# `check.hint("waiting_loss")` in a new cell, with the name of the function that you are writing.
# The written questions are not checked.

# %%
import numpy as np

from logitlab.course.checker import Checker

check = Checker("01_fitting_is_optimising")

# %% tags=["grading"]
from logitlab import datasets
from logitlab.course.exercise import Code, Exercise, Written

# %% [markdown]
# ## 1.1 Waiting for the bus
#
# If buses come at random, at an average of $\theta$ an hour, then the wait $t$ for the next one has
# density $p(t \mid \theta) = \theta e^{-\theta t}$. You have recorded some independent waits.
# Return their negative log-likelihood.
#
# One point is for staying finite with thousands of waits, or with one enormously long one. A line
# of algebra before you type will earn it.


# %%
def waiting_loss(theta, waits):
    """The negative log-likelihood, a number, for a rate theta > 0 and waits of shape (n,)."""
    return theta * np.sum(waits) - len(waits) * np.log(theta)


# %% tags=["grading"]
exercise = Exercise(waiting_loss, points=3, minutes=8, level="warm-up", see="1.4")
exercise.hints(
    "What is the logarithm of one wait's density, simplified as far as it will go?",
    "Independent waits multiply their densities, so their logs add. Each wait contributes log θ − "
    "θt. Add those up, and change the sign.",
    "Take θ = 2 and waits of 0.5 and 1.5. Their log-densities are 0.693 − 1 = −0.307 and 0.693 − "
    "3 = −2.307. The loss is minus their sum, 2.614.",
    case=dict(theta=2.0, waits=[0.5, 1.5]),
)


@exercise.inputs
def _(rng):
    for n in 2, 3, 8:
        yield dict(theta=round(rng.uniform(1.5, 4), 1), waits=rng.uniform(0.5, 2, n).round(1))
    # A rate below 1 has a negative log, and short waits have a negative loss.
    for theta, longest in (0.4, 3), (6.0, 0.2):
        yield dict(theta=theta, waits=rng.uniform(0.05, longest, 4).round(2))


@exercise.extremes(
    "thousands of waits, or a very long one",
    points=1,
    hint=(
        "Does any density, or product of densities, appear in your code? Take the log on paper, "
        "so that none has to be stored."
    ),
)
def _(rng):
    yield dict(theta=round(rng.uniform(1.5, 4), 1), waits=Code("np.linspace(0.1, 3, 3000)"))
    yield dict(theta=2.0, waits=np.array([0.5, rng.integers(500, 900)]))


@exercise.mistake(
    "The product underflows to 0 before the log can rescue it. What is the log of a product?", "1.4"
)
def _(theta, waits):
    return -np.log(np.prod(theta * np.exp(-theta * waits)))


@exercise.mistake(
    "You take logs before adding, but a single density can underflow too. Simplify its log on "
    "paper.",
    see="1.4",
)
def _(theta, waits):
    return -np.sum(np.log(theta * np.exp(-theta * waits)))


@exercise.mistake("Every wait brings its own factor of θ. You counted only one.", see="1.3")
def _(theta, waits):
    return theta * np.sum(waits) - np.log(theta)


@exercise.mistake("The minus sign must reach both parts of the log-density.", see="1.4")
def _(theta, waits):
    return -len(waits) * np.log(theta) - theta * np.sum(waits)


@exercise.mistake("You added the densities. How do independent probabilities combine?", see="1.3")
def _(theta, waits):
    return -np.log(np.sum(theta * np.exp(-theta * waits)))


@exercise.mistake("The waits enter correctly, but check the sign of your log θ term.", see="1.4")
def _(theta, waits):
    return len(waits) * np.log(theta) + theta * np.sum(waits)


@exercise.alternative
def _(theta, waits):
    return -sum(np.log(theta) - theta * t for t in waits)


# %% [markdown] tags=["solution"]
# **Solution.** One wait has log-density $\log\theta - \theta t$, so
# $L = \theta\sum_i t_i - n\log\theta$. The log has undone the exponential, and nothing is left to
# underflow. Setting $L' = \sum_i t_i - n/\theta$ to zero gives the MLE, one over the mean wait.

# %% [markdown]
# ## 1.2 A slope that must earn its keep
#
# Fit a line through the origin, $y \approx wx$, by minimising the regularised empirical risk
#
# $$L(w) = \frac1n\sum_i \tfrac12(wx_i - y_i)^2 + \frac\lambda2\,w^2.$$
#
# Use the first-order condition to find the minimiser in closed form. (`lambda` is a reserved word
# in Python, so the argument is called `lam`.)


# %%
def shrunken_slope(x, y, lam):
    """The minimiser w, a number, for x and y of shape (n,) and a penalty lam > 0."""
    return np.mean(x * y) / (np.mean(x**2) + lam)


# %% tags=["grading"]
exercise = Exercise(shrunken_slope, points=2, minutes=10, level="warm-up", see="1.5")
exercise.hints(
    "What is the derivative of each term of L with respect to w, and which of them carry the 1/n?",
    "L′(w) is the mean of xᵢ(wxᵢ − yᵢ), plus λw. Set that to zero, gather the two terms in w on "
    "one side, and divide.",
    "Take x = (1, 3), y = (2, 4) and λ = 2. The mean of x² is 5 and the mean of xy is 7, so L′(w) "
    "= 5w − 7 + 2w. That is zero at w = 1. Without the penalty it would have been 1.4.",
    case=dict(x=[1.0, 3.0], y=[2.0, 4.0], lam=2.0),
)


@exercise.inputs
def _(rng):
    for n, lam in (2, 0.5), (4, 2.0), (9, 0.3):
        x = rng.integers(1, 6, n).astype(float)
        yield dict(x=x, y=2 * x + rng.integers(-1, 4, n), lam=lam)
    x = rng.integers(1, 4, 6) * np.array([1.0, -1, 1, -1, 1, 1])
    yield dict(x=x, y=rng.integers(-1, 2, 6) - 3 * x, lam=1.5)


@exercise.mistake(
    "You minimised the sum of the costs plus the penalty. The 1/n applies to only one of the two "
    "terms, so here it cannot be dropped.",
    see="1.3",
)
def _(x, y, lam):
    return x @ y / (x @ x + lam)


@exercise.mistake("That is the least-squares slope. The penalty has a derivative too.", see="1.5")
def _(x, y, lam):
    return x @ y / (x @ x)


@exercise.mistake("Your penalty is twice too strong. What becomes of its ½?", see="1.5")
def _(x, y, lam):
    return np.mean(x * y) / (np.mean(x**2) + 2 * lam)


@exercise.mistake("Check the sign of λ. A huge penalty should only ever shrink the slope.", "1.3")
def _(x, y, lam):
    return np.mean(x * y) / (np.mean(x**2) - lam)


@exercise.mistake(
    "You add λ after dividing, so the penalty enlarges the slope. Is a bracket missing?",
    see="1.5",
)
def _(x, y, lam):
    return np.mean(x * y) / np.mean(x**2) + lam


@exercise.mistake(
    "You centred the data, as for a line with an intercept. Has this line one?", "1.5"
)
def _(x, y, lam):
    return np.mean((x - x.mean()) * y) / (x.var() + lam)


@exercise.alternative
def _(x, y, lam):
    column = np.append(x, np.sqrt(len(x) * lam))[:, None]
    return np.linalg.lstsq(column, np.append(y, 0), rcond=None)[0][0]


# %% [markdown] tags=["solution"]
# **Solution.** $L'(w) = \frac1n\sum_i x_i(wx_i - y_i) + \lambda w$, which is zero at
# $w = \sum_i x_iy_i \big/ \big(\sum_i x_i^2 + n\lambda\big)$. The second derivative is positive
# everywhere, so this is the minimum. The penalty enlarges the denominator and pulls the slope
# towards zero. It also gives a unique answer when every $x_i$ is 0, where least squares alone has
# none to prefer.

# %% [markdown]
# ## 1.3 A Hessian from the loss alone
#
# The chapter measured the Hessian by nudging the gradient. Suppose that you have only the loss.
# Entry $H_{jk}$ is the derivative along $e_j$ of the derivative along $e_k$, so take a central
# difference of central differences, each with nudge $h$. Write it out on paper: you should find
# four values of the loss. Then compute the whole matrix.
#
# One point is for a `theta` that holds integers, such as `np.array([1, 2])`.


# %%
def measured_hessian(loss, theta, h):
    """The Hessian, shape (d, d), of the function loss at theta (d,), using nudges of size h."""
    nudges = h * np.eye(len(theta))

    def slope(point, e):
        return (loss(point + e) - loss(point - e)) / (2 * h)

    return np.array(
        [[(slope(theta + a, b) - slope(theta - a, b)) / (2 * h) for b in nudges] for a in nudges]
    )


# %% tags=["grading"]
# The tolerances also admit the three-point formula on the diagonal.
exercise = Exercise(
    measured_hessian, points=4, minutes=15, level="core", see="1.9", rtol=1e-4, atol=1e-4
)
exercise.hints(
    "A central difference along eₖ uses the loss at two points. If you work it out once at θ + "
    "heⱼ and once at θ − heⱼ, which points have you visited?",
    "They are the four corners θ ± heⱼ ± heₖ. Count a corner as positive where its two signs "
    "agree and negative where they differ, and divide by 2h twice. When j = k the two nudges fall "
    "on the same entry, and must add.",
    "Take L = θ₁²θ₂ at (1, 2), with h = 0.5. For the entry off the diagonal, the corners give "
    "5.625 − 3.375 − 0.625 + 0.375 = 2, and (2h)² is 1. For the first diagonal entry they give 8 "
    "− 2 − 2 + 0 = 4. For the second they give 3 − 2 − 2 + 1 = 0.",
    case=dict(loss=Code("lambda t: t[0] ** 2 * t[1]"), theta=[1.0, 2.0], h=0.5),
)


@exercise.inputs
def _(rng):
    a = int(rng.integers(2, 6))
    quadratic = Code("lambda t: t[0]**2 + a * t[0] * t[1] + 4 * t[1]**2", a=a)
    yield dict(loss=quadratic, theta=np.array([1.0, 2.0]), h=0.01)
    for d, h in (2, 0.001), (3, 0.002):
        loss = Code("lambda t: np.exp(np.sum(t)) + a * t[0]**3 * t[-1]", a=a)
        yield dict(loss=loss, theta=rng.uniform(0.3, 1, d).round(1), h=h)
    loss = Code("lambda t: -np.exp(t[0] - t[1]) - a * t[0]**2 * t[2] - t[1] * t[2]**3 - 9", a=a)
    yield dict(loss=loss, theta=rng.uniform(0.3, 1, 3).round(1) * [-1, 1, -1], h=0.001)


@exercise.extremes(
    "a theta of integers",
    points=1,
    hint="What happens to a small nudge that is stored in an array of integers?",
)
def _(rng):
    yield dict(loss=Code("lambda t: t[0]**2 * t[1]**2"), theta=rng.integers(1, 5, 2), h=0.001)


def corners(loss, theta, h, signs=(1, -1, -1, 1), store=float):
    H = np.zeros((len(theta), len(theta)))
    for j, k in np.ndindex(H.shape):
        for sign, (a, b) in zip(signs, [(h, h), (h, -h), (-h, h), (-h, -h)], strict=True):
            point = theta.astype(store)
            point[j] += a
            point[k] += b
            H[j, k] += sign * loss(point)
    return H / (4 * h**2)


@exercise.mistake(
    "Your diagonal is right, but the rest is zero. The slope along one parameter can change when "
    "another one moves.",
    see="1.8",
)
def _(loss, theta, h):
    return np.diag(np.diag(corners(loss, theta, h)))


@exercise.mistake("You filled in the upper triangle. The Hessian is symmetric.", see="1.8")
def _(loss, theta, h):
    return np.triu(corners(loss, theta, h))


@exercise.mistake("You took two differences, but divided by h only once.", see="1.9")
def _(loss, theta, h):
    return corners(loss, theta, h) * h


@exercise.mistake(
    "Check the sign of the term with both nudges negative. Two minus signs meet there.", "1.9"
)
def _(loss, theta, h):
    return corners(loss, theta, h, signs=(1, -1, -1, -1))


@exercise.mistake(
    "A copy of an integer array still holds integers, so a nudge written into it is cut off.", "1.9"
)
def _(loss, theta, h):
    return corners(loss, theta, h, store=theta.dtype)


@exercise.mistake(
    "Every entry is almost zero. Do your values of the loss differ, and do you divide by the "
    "whole divisor? Python reads `x / a * b` as `(x / a) * b`.",
    see="1.9",
)
def _(loss, theta, h):
    return corners(loss, theta, h) * h**4


@exercise.mistake(
    "Only your diagonal is wrong: it is zero. When j = k, does one nudge overwrite the other?",
    see="1.9",
)
def _(loss, theta, h):
    return corners(loss, theta, h) * (1 - np.eye(len(theta)))


@exercise.mistake("You nudge to one side only, which leaves an error proportional to h.", see="1.9")
def _(loss, theta, h):
    nudges, here = h * np.eye(len(theta)), loss(theta)
    return [
        [(loss(theta + a + b) - loss(theta + a) - loss(theta + b) + here) / h**2 for b in nudges]
        for a in nudges
    ]


@exercise.alternative
def _(loss, theta, h):
    E = h * np.identity(len(theta))
    H = np.diag([(loss(theta + e) - 2 * loss(theta) + loss(theta - e)) / h**2 for e in E])
    for j in range(len(theta)):
        for k in range(j):
            along = loss(theta + E[j] + E[k]) + loss(theta - E[j] - E[k])
            across = loss(theta + E[j] - E[k]) + loss(theta - E[j] + E[k])
            H[j, k] = H[k, j] = (along - across) / (4 * h * h)
    return H


# %% [markdown] tags=["solution"]
# **Solution.** With $a = he_j$ and $b = he_k$,
#
# $$H_{jk} \approx
# \frac{L(\theta+a+b) - L(\theta+a-b) - L(\theta-a+b) + L(\theta-a-b)}{4h^2}.$$
#
# Adding rows of `h * np.eye(d)` makes new arrays of floats, so integers do no harm. Rounding errors
# are now divided by $h^2$, which is why these nudges are larger than the chapter's.

# %% [markdown]
# ## 1.4 What am I standing on?
#
# An optimiser has stopped, and you know the gradient `g` and the Hessian `H` at that point. Return
# one of the strings `"not critical"`, `"minimum"`, `"maximum"`, `"saddle"` or `"cannot tell"`,
# following the table in §1.8. Computed numbers are seldom exactly zero, so count an entry of the
# gradient or an eigenvalue as zero if its size is below `1e-8`.
#
# `np.linalg.eigvalsh` gives the eigenvalues of a symmetric matrix.


# %%
def classify_point(g, H):
    """The verdict, a string, for a gradient g (d,) and a symmetric Hessian H (d, d)."""
    if np.any(np.abs(g) >= 1e-8):
        return "not critical"
    curvatures = np.linalg.eigvalsh(H)
    up, down = curvatures >= 1e-8, curvatures <= -1e-8
    if up.any() and down.any():
        return "saddle"
    if up.all():
        return "minimum"
    return "maximum" if down.all() else "cannot tell"


# %% tags=["grading"]
exercise = Exercise(classify_point, points=3, minutes=12, level="core", see="1.8")
exercise.hints(
    "In what order must the questions be asked? Which verdict needs no Hessian, and which is safe "
    "even if one eigenvalue is zero?",
    "Look at the sizes of g's entries first. Then sort the eigenvalues into clearly positive, "
    "clearly negative and too small to trust. One of each sign settles it. Otherwise you need "
    "them all to be of one clear sign.",
    "Take g = 0, and H with 1 on its diagonal and 2 off it. The diagonal looks like a bowl's, but "
    "the eigenvalues are 3 and −1, so this is a saddle. With eigenvalues 3, −1 and 0 it still "
    "would be. With just 3 and 0 you could not tell.",
    case=dict(g=[0.0, 0.0], H=[[1.0, 2.0], [2.0, 1.0]]),
)


@exercise.inputs
def _(rng):
    a, b = (float(k) for k in rng.integers(2, 6, 2))
    bowl = np.array([[a, -1], [-1, b]])
    hessians = [
        bowl,
        -bowl,
        np.array([[1, a], [a, 1]]),
        np.diag([a, 0]),
        np.diag([-a, 0]),
        np.diag([a, -b, 0]),
        np.diag([a, -1, -b]),
        np.diag([a, 1e-12]),
        np.diag([a, -1e-12]),
        np.zeros((2, 2)),
        -np.eye(3),
        bowl / 1e5,
        -bowl / 1e5,
        np.array([[1, -a], [-a, 1]]) / 1e5,
        -np.full((2, 2), a),
        np.diag([-a, 1, b]),
        np.diag([-a, -1e-12]),
    ]
    for H in hessians:
        yield dict(g=np.zeros(len(H)), H=H)
    for g in [a, -a], [0, -b], [a, 0], [1e-12, 0], [1e-5, 0], [0, -1e-5]:
        yield dict(g=np.array(g), H=bowl)
    yield dict(g=np.array([1e-5, -1e-5]), H=bowl / 1e5)


def from_signs(g, curvatures, tol=1e-8):
    if np.abs(g).max() > tol:
        return "not critical"
    signs = frozenset(np.sign(curvatures) * (np.abs(curvatures) > tol))
    if {1, -1} <= signs:
        return "saddle"
    return "cannot tell" if 0 in signs else "minimum" if 1 in signs else "maximum"


@exercise.mistake(
    "You read the diagonal, which gives the curvature along the axes only. The loss can curve down "
    "along a slanting direction.",
    see="1.8",
)
def _(g, H):
    return from_signs(g, np.diag(H))


@exercise.mistake("Curvature settles nothing while the ground still slopes. Look at g.", see="1.5")
def _(g, H):
    return from_signs(0 * g, np.linalg.eigvalsh(H))


@exercise.mistake("A large negative entry of the gradient is not close to zero.", see="1.5")
def _(g, H):
    return from_signs(np.maximum(g, 0), np.linalg.eigvalsh(H))


@exercise.mistake(
    "You give up whenever an eigenvalue is zero. Can the others ever settle the matter?", see="1.8"
)
def _(g, H):
    curvatures = np.linalg.eigvalsh(H)
    return from_signs(g, curvatures * (np.abs(curvatures).min() > 1e-8))


@exercise.mistake("You treat an eigenvalue of 1e-12 as real curvature. It may be rounding.", "1.8")
def _(g, H):
    return from_signs(g.round(8), np.linalg.eigvalsh(H), tol=0)


@exercise.mistake(
    "You call it a minimum when no eigenvalue is negative. That is necessary, but is it enough?",
    see="1.8",
)
def _(g, H):
    curvatures = np.linalg.eigvalsh(H)
    if curvatures.min() > -1e-8:
        return from_signs(g, np.ones(1))
    return from_signs(g, curvatures[np.abs(curvatures) > 1e-8])


@exercise.mistake(
    "You call a point critical when one entry of g is zero. They all must be.", see="1.5"
)
def _(g, H):
    return from_signs(g * (np.abs(g).min() > 1e-8), np.linalg.eigvalsh(H))


@exercise.mistake(
    "You treat a slope of 1e-12 as real. The tolerance applies to g as well.", see="1.8"
)
def _(g, H):
    return from_signs(np.sign(g), np.linalg.eigvalsh(H))


@exercise.mistake(
    "You compare with an exact zero. Anything smaller in size than 1e-8 should count as zero.",
    see="1.8",
)
def _(g, H):
    return from_signs(g, np.linalg.eigvalsh(H), tol=0)


@exercise.mistake(
    "Your test for a saddle takes an eigenvalue of −1e-12 for real curvature.", see="1.8"
)
def _(g, H):
    curvatures = np.linalg.eigvalsh(H)
    return from_signs(g, np.where(curvatures < 0, -1, curvatures))


@exercise.mistake(
    "The determinant is the product of the eigenvalues. With three of them, can its sign tell you "
    "theirs?",
    see="1.8",
)
def _(g, H):
    D = np.linalg.det(H)
    return from_signs(g, np.array([0] if abs(D) < 1e-8 else [1, -1] if D < 0 else [H[0, 0]]))


@exercise.alternative
def _(g, H):
    values = np.linalg.eigvals(H).real
    low, high = min(values), max(values)
    cases = [np.linalg.norm(g) > 1e-8, low > 1e-8, high < -1e-8, min(-low, high) > 1e-8, True]
    return ["not critical", "minimum", "maximum", "saddle", "cannot tell"][cases.index(True)]


# %% [markdown] tags=["solution"]
# **Solution.** The order matters. Test the gradient first. Then one direction up and one down make
# a saddle, whatever any zero eigenvalue is hiding. Only when there is no such pair does a zero
# leave the question open, as it did for $\theta_1^2 \pm \theta_2^4$.

# %% [markdown]
# ## 1.5 Round up the suspects
#
# Find the $\theta$ that minimises $L(\theta) = \theta^3 + a\theta^2 + b\theta$ over the interval
# $\text{low} \le \theta \le \text{high}$. Find it exactly, without trying a grid of values. The
# inputs are chosen so that there is only one minimiser, but $L$ may have no critical point at all.


# %%
def cubic_argmin(a, b, low, high):
    """The minimiser, a number, of θ³ + aθ² + bθ on the interval from low to high."""
    suspects = [low, high]
    if a**2 >= 3 * b:
        roots = (-a + np.array([-1, 1]) * np.sqrt(a**2 - 3 * b)) / 3
        suspects += [t for t in roots if low <= t <= high]
    return min(suspects, key=lambda t: t**3 + a * t**2 + b * t)


# %% tags=["grading"]
exercise = Exercise(cubic_argmin, points=4, minutes=15, level="core", see="1.8")
exercise.hints(
    "Where can the lowest point of a smooth curve on an interval be, other than where its slope "
    "is zero?",
    "List the two ends. Add each real root of L′ = 3θ² + 2aθ + b, if there are any and if it lies "
    "in the interval. Then compare L across the list, and keep the θ.",
    "Take L = θ³ − 3θ on the interval from −3 to 2. Its slope is zero at −1 and 1. At the "
    "suspects −3, −1, 1 and 2, the loss is −18, 2, −2 and 2. The valley at 1 loses to the left "
    "end, so the answer is −3.",
    case=dict(a=0.0, b=-3.0, low=-3.0, high=2.0),
)


@exercise.inputs
def _(rng):
    # The hilltop is near −2 and the valley near 2.
    for low, high in (-1, 4), (-7, 4), (-1, 1), (3, 5), (-3, 3):
        a, b = round(rng.uniform(0.1, 0.5), 1), round(rng.uniform(-13, -11), 1)
        yield dict(a=a, b=b, low=float(low), high=float(high))
    yield dict(a=1.0, b=float(rng.integers(2, 6)), low=-2.0, high=1.0)
    # Close calls: the left end is just below the valley, and then just above it.
    for a, valley in (4.0, 1.0), (-5.0, 4.0), (9.0, -1.0):
        valley += round(rng.uniform(0, 0.4), 1)
        b, level = round(-3 * valley**2 - 2 * a * valley, 2), -a - 2 * valley
        for shift in -0.1, 0.1:
            yield dict(a=a, b=b, low=round(level + shift, 2), high=valley + 2)
    # A shallow valley that is only just inside a short interval; then one that is just outside.
    valley = round(rng.uniform(-2.3, -2.1), 1)
    for low, high in (-0.1, 0.1), (-0.4, -0.1), (0.1, 0.4):
        b = round(-3 * valley**2 - 16 * valley, 2)
        yield dict(a=8.0, b=b, low=round(valley + low, 1), high=round(valley + high, 1))


def turning_points(a, b, low=-np.inf, high=np.inf):
    return [t.real for t in np.roots([3, 2 * a, b]) if t.imag == 0 and low <= t.real <= high]


def lowest(suspects, a, b):
    return min(suspects, key=np.poly1d([1, a, b, 0]))


@exercise.mistake(
    "You trust the valley whenever it lies in the interval. A local minimum can be beaten by an "
    "end.",
    see="1.8",
)
def _(a, b, low, high):
    valley = [t for t in turning_points(a, b, low, high) if 3 * t + a > 0]
    return lowest(valley or [low, high], a, b)


@exercise.mistake("One of your suspects lies outside the interval.", see="1.2")
def _(a, b, low, high):
    return lowest([low, high, *turning_points(a, b)], a, b)


@exercise.mistake("That is the min. The question asks for the argmin.", see="1.2")
def _(a, b, low, high):
    return np.polyval([1, a, b, 0], [low, high, *turning_points(a, b, low, high)]).min()


@exercise.mistake(
    "You only ever choose an end. Where else can a minimum be, and does your code find it?", "1.5"
)
def _(a, b, low, high):
    return lowest([low, high], a, b)


@exercise.alternative
def _(a, b, low, high):
    L = np.polynomial.Polynomial([0, b, a, 1])
    points = np.clip(np.r_[L.deriv().roots().real, low, high], low, high)
    return points[np.argmin(L(points))]


# %% [markdown] tags=["solution"]
# **Solution.** The minimiser is an end of the interval, or a root of
# $L' = 3\theta^2 + 2a\theta + b$ that lies inside it. That makes at most four suspects, so compare
# their losses. There is no need for second derivatives: a hilltop on the list simply loses.

# %% [markdown]
# ## 1.6 Sharing out the likelihood
#
# Model penguins' masses as independent and normal, with standard deviation $\sigma$ and an unknown
# mean. Given some candidates $\theta_1, \ldots, \theta_m$ for that mean, return each one's share of
# their total likelihood,
#
# $$\frac{\mathcal L(\theta_j)}{\mathcal L(\theta_1) + \cdots + \mathcal L(\theta_m)}.$$
#
# For a few birds you can type that as it stands. Three of the points are for the whole colony,
# where every likelihood underflows although the shares are ordinary numbers. The log trick alone
# will not do, since you must leave the logs again in order to add. What can you do to all the
# likelihoods without changing their shares?


# %%
def likelihood_shares(masses, candidates, sigma):
    """The shares, shape (m,), for masses (n,), candidate means (m,) and a number sigma."""
    losses = np.sum((masses - candidates[:, None]) ** 2, axis=1) / (2 * sigma**2)
    relative = np.exp(losses.min() - losses)
    return relative / relative.sum()


# %% tags=["grading"]
exercise = Exercise(likelihood_shares, points=5, minutes=18, level="challenge", see="1.4")
exercise.hints(
    "If every likelihood were divided by the same number, would the shares change? What is that "
    "division, for their logs?",
    "For each candidate, add up −(mass − θ)²/(2σ²) over the birds. Subtract the largest of those "
    "totals from them all. Only then exponentiate, and divide by the sum.",
    "Take masses 0 and 2, σ = 1, and candidates 1 and 2. The logs are −1 and −2, apart from a "
    "shared constant. Shifted, they are 0 and −1, which give 1 and 0.368, and so shares of 0.731 "
    "and 0.269. Logs of −5001 and −5002 must give the very same.",
    case=dict(masses=[0.0, 2.0], candidates=[1.0, 2.0], sigma=1.0),
)
exercise.milestones(
    losses="each candidate's total of squared misses over 2σ²",
    relative="the likelihoods as fractions of the largest",
)


@exercise.inputs
def _(rng):
    colony = datasets.load("penguins")["body_mass_g"]
    for n, m, sigma in (2, 3, 800.0), (5, 2, 700.0), (12, 4, 900.0):
        yield dict(
            masses=rng.choice(colony, n), candidates=3800 + 300.0 * np.arange(m), sigma=sigma
        )


@exercise.extremes(
    "the whole colony",
    points=3,
    hint=(
        "What can you subtract from all the log-likelihoods, so that the largest exponential is 1?"
    ),
)
def _(rng):
    colony = Code("datasets.load('penguins')['body_mass_g']")
    near = np.array([4150.0, 4200, 4250]) + rng.integers(-20, 20)
    yield dict(masses=colony, candidates=near, sigma=800.0)
    yield dict(masses=colony, candidates=near, sigma=300.0)
    yield dict(masses=colony, candidates=np.r_[500, near, 8000], sigma=800.0)
    yield dict(masses=colony, candidates=np.r_[near[0], 500, 8000], sigma=100.0)


def misfit(masses, candidates, sigma):
    return np.array([np.sum((masses - theta) ** 2) / (2 * sigma**2) for theta in candidates])


def shares(values):
    return values / values.sum()


@exercise.mistake(
    "Every likelihood underflows, and the shares are 0/0. Rescale them all while they are still "
    "logs.",
    see="1.4",
)
def _(masses, candidates, sigma):
    constant = len(masses) * np.log(sigma * np.sqrt(2 * np.pi))
    return shares(np.exp(-misfit(masses, candidates, sigma) - constant))


@exercise.mistake(
    "Dropping the densities' constant factor helps, but with a small σ they still all underflow. "
    "Let the likelihoods themselves choose the scale.",
    see="1.4",
)
def _(masses, candidates, sigma):
    return shares(np.exp(-misfit(masses, candidates, sigma)))


@exercise.mistake(
    "Rescaling is the right idea, but your yardstick is so small that the good candidates "
    "overflow. Which candidate would be a safe one?",
    see="1.4",
)
def _(masses, candidates, sigma):
    losses = misfit(masses, candidates, sigma)
    return shares(np.exp(losses.max() - losses))


@exercise.mistake(
    "These are shares of the log-likelihood. The log keeps the order of numbers, but not their "
    "ratios.",
    see="1.4",
)
def _(masses, candidates, sigma):
    constant = len(masses) * np.log(sigma * np.sqrt(2 * np.pi))
    return shares(misfit(masses, candidates, sigma) + constant)


@exercise.mistake("Your worst candidate gets the largest share. A loss is minus a log.", see="1.4")
def _(masses, candidates, sigma):
    losses = misfit(masses, candidates, sigma)
    return shares(np.exp(losses - losses.max()))


@exercise.mistake(
    "These are shares of the squared misses. You must leave the logs before you add.",
    see="1.4",
)
def _(masses, candidates, sigma):
    return shares(misfit(masses, candidates, sigma))


@exercise.mistake(
    "Your shares are too uneven. Check the 2 in the normal density's exponent.", see="1.3"
)
def _(masses, candidates, sigma):
    losses = 2 * misfit(masses, candidates, sigma)
    return shares(np.exp(losses.min() - losses))


@exercise.mistake(
    "Dividing the logs by n takes a root of each likelihood, and that changes their ratios.",
    see="1.4",
)
def _(masses, candidates, sigma):
    return shares(np.exp(-misfit(masses, candidates, sigma) / len(masses)))


@exercise.alternative
def _(masses, candidates, sigma):
    logs = -len(masses) * (candidates - masses.mean()) ** 2 / 2 / sigma**2
    return np.exp(logs - np.logaddexp.reduce(logs))


# %% [markdown] tags=["solution"]
# **Solution.** Dividing every likelihood by the same number leaves the shares alone, and in logs
# that is a subtraction. Divide by the largest. The best candidate then has the value 1, so nothing
# overflows and the total is at least 1. A hopeless candidate may still underflow to 0, which is its
# share to hundreds of decimal places. The same move returns in chapter 10, under the name softmax.

# %% [markdown]
# ## 1.7 The lemma, stretched
#
# Let $f$ be any real function of $\theta$.
#
# 1. Prove that if $g$ is strictly *decreasing*, the minimisers of $g(f(\theta))$ are exactly the
#    maximisers of $f$.
# 2. Suppose only that $g$ never decreases. One of the sets $\operatorname{argmax} f$ and
#    $\operatorname{argmax} g(f)$ must still contain the other. Prove which, and give an example in
#    which they differ.
# 3. A friend minimises $f^2$ in place of $f$, "because squaring is increasing". When is that safe?

# %% tags=["grading"]
question = Written(points=4, minutes=12)

# %% [markdown] tags=["solution"]
# **Solution.**
#
# 1. If $a \ge b$ then $g(a) \le g(b)$, and if $a < b$ then $g(a) > g(b)$. So
#    $f(\hat\theta) \ge f(\theta)$ exactly when $g(f(\hat\theta)) \le g(f(\theta))$. One holds for
#    all $\theta$ exactly when the other does.
# 2. If $f(\hat\theta) \ge f(\theta)$ for all $\theta$, then $g(f(\hat\theta)) \ge g(f(\theta))$
#    too, so every maximiser of $f$ maximises $g(f)$. The converse fails: with a constant $g$, every
#    $\theta$ maximises $g(f)$, though only 0 maximises $f = -\theta^2$.
# 3. It is safe if $f$ is never negative, since squaring is strictly increasing there. Otherwise it
#    may not be: $\theta^2 - 1$ is least at 0, but its square is least at ±1.

# %% [markdown]
# ## 1.8 A different story
#
# Suppose that each $y_i$ is $\theta$ plus independent *Laplace* noise, so that
# $p(y \mid \theta) = \frac12 e^{-|y - \theta|}$. Find the negative log-likelihood. What is the set
# of maximum likelihood estimates for the data 1, 2, 9? And for 1, 2, 4, 9? Why does solving
# $L'(\theta) = 0$ miss the first answer?

# %% tags=["grading"]
question = Written(points=3, minutes=8)

# %% [markdown] tags=["solution"]
# **Solution.** $L(\theta) = \sum_i |y_i - \theta| + n\log 2$. Between data points its slope is the
# number of points to the left of $\theta$ minus the number to the right. For 1, 2, 9 the slopes are
# −3, −1, 1, 3, so the only minimiser is the median, 2. The slope is never zero: it jumps over zero
# at a kink. For 1, 2, 4, 9 the slope is zero between the middle two points, and the argmin is the
# whole interval $[2, 4]$.

# %% [markdown]
# ## Put it to work
#
# What do more data do to a likelihood? This cell uses your `likelihood_shares` on 5, 40 and all 333
# penguins. Predict how the curves will differ before you run it.

# %%
from logitlab import datasets
from logitlab.plots.curves import curves

picture = None
if check.passed("likelihood_shares"):
    masses = np.random.default_rng(0).permutation(datasets.load("penguins")["body_mass_g"])
    grid = np.linspace(3000, 5500, 251)
    lines = {f"{n} birds": likelihood_shares(masses[:n], grid, 800.0) for n in (5, 40, 333)}
    picture = curves(grid, lines, "candidate mean (g)", "share of the likelihood")
picture

# %% [markdown]
# *Each curve peaks at the mean of its sample, and more birds make the peak narrower. The place of
# the optimum is our estimate, and the curvature there says how sure we may be. Chapter 8 turns that
# remark into error bars.*

# %%
check.score()
