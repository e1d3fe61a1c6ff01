# %% [markdown]
# # Problem set 5: Constraints and kinks
#
# [Chapter 5](../notebooks/05_constraints_and_kinks.ipynb) kept the weights inside a ball. Here you
# build fences of three other shapes, meet two new kinks, and use a multiplier to load a die. At the
# end, one of your projections takes a census of penguins.
#
# Run the next cell first. Then, for each exercise, write your answer, run its cell, and run the
# `check` below it. Keep a pencil handy: most of these are a few lines of code after a few of
# algebra.

# %%
import numpy as np

from logitlab.course.checker import Checker

check = Checker("05_constraints_and_kinks")

# %% tags=["grading"]
from logitlab.course.exercise import Exercise, Written

# %% [markdown]
# ## 5.1 A box
#
# Suppose that each parameter has limits of its own: $\text{low}_j \le \theta_j \le \text{high}_j$.
# Find the feasible point nearest to $z$. Sketch a rectangle first, with one $z$ beside an edge and
# another beyond a corner.


# %%
def project_onto_box(z, low, high):
    """The nearest point of the box, shape (d,), for z, low and high of shape (d,)."""
    return np.clip(z, low, high)


# %% tags=["grading"]
exercise = Exercise(project_onto_box, points=2, minutes=5, level="warm-up", see="5.4")
exercise.hints(
    "Does the best value for one coordinate depend on what the others do?",
    "It does not, so treat each alone. One that is below its lower limit rises to it, one that is "
    "above its upper limit falls to it, and any other stays where it is.",
    "Take z = (5, 1, −4), with limits of 0 to 2, 0 to 3, and −1 to 1. The first is too large, the "
    "second is fine, and the third is too small. The nearest point is (2, 1, −1).",
    case=dict(z=[5.0, 1.0, -4.0], low=[0.0, 0.0, -1.0], high=[2.0, 3.0, 1.0]),
)


@exercise.inputs
def _(rng):
    for place in [2.0, 0.25], [-1.0, 0.75, 1.5], [0.25, 0.5], [-0.5, 3.0, 0.75, -2.0]:
        low, width = 1.0 * rng.integers(-3, 3, len(place)), rng.integers(1, 5, len(place))
        yield dict(z=low + width * place, low=low, high=low + width)
    yield dict(z=np.array([0.5, -9, -4.5]), low=np.full(3, -6.0), high=-rng.integers(1, 4, 3) / 2)


@exercise.mistake("Some coordinates still end up too large. A box has two sides.", see="5.4")
def _(z, low, high):
    return np.maximum(z, low)


@exercise.mistake(
    "You always go to a corner. Where should a point go if it is feasible already?",
    see="5.4",
)
def _(z, low, high):
    return np.where(z - low < high - z, low, high)


@exercise.mistake(
    "You head for the centre until you meet the box. That finds the nearest point of a ball, but "
    "try it on your sketch.",
    see="5.4",
)
def _(z, low, high):
    centre = (low + high) / 2
    return centre + (z - centre) / max(1, np.max(abs(z - centre) / (high - centre)))


@exercise.mistake(
    "Every coordinate lands on the same limit, wherever it began. Is a lower limit enforced by a "
    "minimum or by a maximum?",
    see="5.4",
)
def _(z, low, high):
    return np.maximum(np.minimum(z, low), high)


@exercise.alternative
def _(z, low, high):
    return [sorted(three)[1] for three in zip(z, low, high, strict=True)]


# %% [markdown] tags=["solution"]
# **Solution.** The squared distance is a sum with one term for each coordinate, and no limit
# involves two coordinates. So each term can be minimised alone, by moving $z_j$ no further than it
# must go.

# %% [markdown]
# ## 5.2 One side of a plane
#
# A spending limit looks like $a^\top\theta \le b$, with $a \ne 0$. To project onto it, minimise
# $\frac12\|\theta - z\|^2$ under that constraint. Write down the KKT conditions of §5.2, and solve
# them for $\theta$ and $\lambda$. Return both, in that order. The point $z$ may be feasible
# already.


# %%
def project_onto_halfspace(z, a, b):
    """The nearest point (d,) and its multiplier, as a pair, for z (d,), a (d,) and a number b."""
    excess = a @ z - b
    lam = max(0, excess / (a @ a))
    return z - lam * a, lam


# %% tags=["grading"]
exercise = Exercise(project_onto_halfspace, points=3, minutes=10, level="warm-up", see="5.2")
exercise.hints(
    "When the gradient of the Lagrangian is zero, in which direction does θ lie from z?",
    "That condition gives θ = z − λa. If z is feasible, λ is 0. Otherwise θ is on the plane, so "
    "put it into aᵀθ = b and solve for λ.",
    "Take z = (3, 4), a = (1, 2) and b = 1. Then aᵀz = 11, which is 10 too much, and each unit of "
    "λ takes off aᵀa = 5. So λ = 2, and θ = (1, 0).",
    case=dict(z=[3.0, 4.0], a=[1.0, 2.0], b=1.0),
)
exercise.milestones(excess="the amount by which aᵀz is over b")


@exercise.inputs
def _(rng):
    for d, excess in (2, 5), (2, -3), (3, 2), (5, 7):
        z, a = 1.0 * rng.integers(-4, 5, d), rng.choice([-2.0, 1, 2, 3], d)
        yield dict(z=z, a=a, b=a @ z - excess)
    for sign in 1, -1:  # just outside and just inside, where aᵀz has either sign
        z, a = sign * rng.integers(1, 4, 3) * np.array([1.0, -1, 1]), np.array([1.0, -2, 3])
        for excess in 0.25, -0.25:
            yield dict(z=z, a=a, b=a @ z - excess)


@exercise.mistake(
    "Your fence pulls as well as pushes: it moves points that were feasible. Which KKT condition "
    "have you left out?",
    see="5.2",
)
def _(z, a, b):
    lam = (a @ z - b) / (a @ a)
    return z - lam * a, lam


@exercise.mistake(
    "The direction is right, but you overshoot the plane. Put your θ into aᵀθ = b: it works only "
    "if a has length 1.",
    see="5.2",
)
def _(z, a, b):
    lam = max(0, a @ z - b)
    return z - lam * a, lam


@exercise.mistake(
    "Your λ is the distance to the plane. How far does a move of λ times a really go?", see="5.2"
)
def _(z, a, b):
    lam = max(0, a @ z - b) / np.linalg.norm(a)
    return z - lam * a, lam


@exercise.mistake(
    "Your point is right, but your λ is its distance from z. The multiplier goes with a as it is "
    "given, not with a unit vector.",
    see="5.2",
)
def _(z, a, b):
    lam = max(0, a @ z - b) / np.linalg.norm(a)
    return z - lam * a / np.linalg.norm(a), lam


@exercise.mistake(
    "Your point is right, but λ has the wrong sign. The Lagrangian adds λ times aᵀθ − b.", see="5.2"
)
def _(z, a, b):
    lam = min(0, (b - a @ z) / (a @ a))
    return z + lam * a, lam


@exercise.alternative
def _(z, a, b):
    if np.dot(a, z) <= b:
        return z, 0
    system = np.block([[np.eye(len(z)), a[:, None]], [a, 0]])
    *theta, lam = np.linalg.solve(system, np.append(z, b))
    return theta, lam


# %% [markdown] tags=["solution"]
# **Solution.** The first condition is $\theta - z + \lambda a = 0$, so we move along the plane's
# normal. If $z$ is feasible, $\lambda = 0$ meets every condition. Otherwise $\theta$ is on the
# plane, and $a^\top z - \lambda\,a^\top a = b$ gives $\lambda$, which is then positive, as it must
# be.

# %% [markdown]
# ## 5.3 Mend the elastic net
#
# The *elastic net* uses both of the chapter's penalties at once:
# $R(u) = \lambda_1\|u\|_1 + \frac{\lambda_2}2\|u\|^2$. Its proximal step is the $u$ that minimises
# $\frac12\|u - z\|^2 + \eta R(u)$.
#
# The function below is meant to compute that, and has **two** bugs. Work through the three cases of
# §5.6 for this penalty, and mend it.


# %%
def elastic_net_prox(z, eta, l1, l2):
    """The minimiser u, shape (d,), for z (d,), a step size eta and the strengths l1 and l2."""
    excess = np.maximum(np.abs(z) - eta * l1, 0)
    return np.sign(z) * excess / (1 + eta * l2)


# %% tags=["grading"]
exercise = Exercise(elastic_net_prox, points=3, minutes=10, level="core", see="5.6")
exercise.hints(
    "What should a step of size 0 do to z? And should a penalty on size ever change a sign?",
    "For u > 0, set the slope u − z + ηλ₁ + ηλ₂u to zero. That solution counts only if it really "
    "is positive, and u < 0 is its mirror image. If neither counts, the minimum is at the kink.",
    "Take η = 0.5, λ₁ = 2 and λ₂ = 1. For z = 4 the slope is 1.5u − 3, so u = 2. For z = 0.5 the "
    "slope on the right is 1.5u + 0.5, and on the left 1.5u − 1.5. Neither is zero on its own "
    "side, so u = 0.",
    case=dict(z=[4.0, 0.5], eta=0.5, l1=2.0, l2=1.0),
)
exercise.milestones(excess="each entry's size beyond the threshold, or 0")


@exercise.inputs
def _(rng):
    for eta in 0.5, 0.25, 0.1:
        z = np.array([rng.integers(3, 9), 0.1, -rng.integers(3, 9), -0.1])
        yield dict(z=z, eta=eta, l1=1.0 * rng.integers(2, 5), l2=1.0 * rng.integers(1, 5))
    yield dict(z=np.array([1.5, -1.5, 0]), eta=0.5, l1=2.0, l2=1.0 * rng.integers(1, 5))
    yield dict(z=np.array([0.6, -0.7, 0.1]), eta=0.5, l1=0.4, l2=1.0 * rng.integers(1, 5))


@exercise.planted_bug(
    "Both bugs are still there. Try a tiny z by hand, and then a step size of 0.", see="5.6"
)
def _(z, eta, l1, l2):
    pulled_in = z - eta * l1 * np.sign(z)
    return pulled_in / (1 + l2)


@exercise.mistake(
    "Large entries are right now, but small ones change sign. Should a penalty on size push "
    "anything through zero?",
    see="5.6",
)
def _(z, eta, l1, l2):
    return (z - eta * l1 * np.sign(z)) / (1 + eta * l2)


@exercise.mistake(
    "Small entries are right now, but large ones shrink too much. What should a step of size 0 do?",
    see="5.6",
)
def _(z, eta, l1, l2):
    return (z - np.clip(z, -eta * l1, eta * l1)) / (1 + l2)


@exercise.mistake(
    "You apply the two penalties in the wrong order. Take u > 0, set the slope to zero, and solve.",
    see="5.6",
)
def _(z, eta, l1, l2):
    shrunk = z / (1 + eta * l2)
    return shrunk - np.clip(shrunk, -eta * l1, eta * l1)


@exercise.mistake("Negative entries all become zero. The penalty treats u and −u alike.", see="5.6")
def _(z, eta, l1, l2):
    return np.maximum(z - eta * l1, 0) / (1 + eta * l2)


@exercise.mistake(
    "You send too wide an interval to zero. For which z is your formula for u > 0 really positive?",
    see="5.6",
)
def _(z, eta, l1, l2):
    return np.where(abs(z) <= l1, 0, elastic_net_prox(z, eta, l1, l2))


@exercise.mistake(
    "Your ridge penalty pulls twice as hard as it should. Look at the ½ in R.", see="5.6"
)
def _(z, eta, l1, l2):
    return elastic_net_prox(z, eta, l1, 2 * l2)


@exercise.alternative
def _(z, eta, l1, l2):
    return [np.median([0, v - eta * l1, v + eta * l1]) / eta / (1 / eta + l2) for v in z]


# %% [markdown] tags=["solution"]
# **Solution.** For $u > 0$ the slope is $u - z + \eta\lambda_1 + \eta\lambda_2 u$, which vanishes
# at $(z - \eta\lambda_1)/(1 + \eta\lambda_2)$. So the denominator had lost its $\eta$. That point
# is positive only if $z > \eta\lambda_1$, and the case $u < 0$ is the mirror image. In between, the
# answer is 0. The faulty code took a subgradient step there, and jumped over the kink.

# %% [markdown]
# ## 5.4 The median, without sorting
#
# The mean minimises the average squared distance to the data. The median minimises the average
# distance,
#
# $$L(\theta) = \frac1n\sum_i |\theta - x_i|.$$
#
# Write your own subgradient descent for this loss. Step number $k = 0, 1, 2, \dots$ has size
# $\eta/\sqrt{k + 1}$, and at a kink take the slope of $|\cdot|$ to be 0. Make `steps` steps. Of the
# `steps + 1` points visited, the start included, return the one with the lowest loss (the earliest,
# if there is a tie).


# %%
def median_by_descent(x, theta, eta, steps):
    """The best point visited, a number, for data x (n,) and a starting number theta."""
    visited = [theta]
    for k in range(steps):
        slope = np.mean(np.sign(theta - x))
        theta = theta - eta / np.sqrt(k + 1) * slope
        visited.append(theta)
    return min(visited, key=lambda point: np.mean(np.abs(point - x)))


# %% tags=["grading"]
exercise = Exercise(
    median_by_descent,
    points=4,
    minutes=15,
    level="core",
    see="5.5",
    forbid=["logitlab.optimize.constrained.subgradient_descent"],
)
exercise.hints(
    "What does one data point add to the slope of L when it is below θ, above it, or equal to it?",
    "The subgradient is the mean of the signs of θ − xᵢ. Work out each step's size from the "
    "original η. Keep every point that you visit, the first and last too, and compare their "
    "losses at the end.",
    "Take x = (0, 1, 5), a start of 2 and η = 6. The subgradient is 1/3, so the first step goes "
    "to 0. There the signs are 0, −1 and −1, so the second goes up by (6/√2)(2/3), to 2.83. The "
    "losses are 2, 2 and 2.28, and the tie goes to the start, 2.",
    case=dict(x=[0.0, 1.0, 5.0], theta=2.0, eta=6.0, steps=2),
)
exercise.milestones(slope="the subgradient")


@exercise.inputs
def _(rng):
    # Too short a run to arrive; a start that one long step spoils; and two runs that hover.
    for n, offset, eta, steps in (3, 9, 1, 2), (3, 0.01, 30, 1), (7, 3, 4, 12), (11, -2, 5, 30):
        x = rng.permutation(np.cumsum(rng.uniform(0.2, 1, n))).round(2)
        yield dict(x=x, theta=round(np.median(x) + offset, 2), eta=1.0 * eta, steps=steps)
    # A start that is exactly on a kink.
    x = np.cumsum(rng.integers(2, 5, 5)).astype(float)
    yield dict(x=x, theta=x[0], eta=1.0, steps=1)
    yield dict(x=x, theta=x[-1], eta=1.0, steps=1)
    # Data of both signs, and a run that crosses zero.
    x = (np.array([-9, -6, -4, -1, 2]) + rng.uniform(0, 0.5, 5)).round(2)
    yield dict(x=x, theta=1.0, eta=5.0, steps=6)
    yield dict(x=x, theta=round(x[2] + 0.1, 2), eta=40.0, steps=2)  # the start is never beaten


def wander(x, theta, sizes, slope=lambda gaps: np.mean(np.sign(gaps))):
    points = [theta]
    for size in sizes:
        points.append(points[-1] - size * slope(points[-1] - x))
    return points


def best_of(x, points):
    return points[np.abs(np.subtract.outer(points, x)).sum(axis=1).argmin()]


def shrinking(eta, steps):
    return eta / np.sqrt(np.arange(steps) + 1)


@exercise.mistake("You return the last point. Must a subgradient step lower the loss?", see="5.5")
def _(x, theta, eta, steps):
    return wander(x, theta, shrinking(eta, steps))[-1]


@exercise.mistake("Your steps are all of size η, so they never settle at a kink.", see="5.5")
def _(x, theta, eta, steps):
    return best_of(x, wander(x, theta, [eta] * steps))


@exercise.mistake("Your subgradient belongs to the total distance. L is an average.", see="5.5")
def _(x, theta, eta, steps):
    return best_of(x, wander(x, theta, shrinking(eta * len(x), steps)))


@exercise.mistake(
    "Far points pull harder in your version, which leads to the mean. How steep is |θ − x| far "
    "from x?",
    see="5.5",
)
def _(x, theta, eta, steps):
    return best_of(x, wander(x, theta, shrinking(eta, steps), np.mean))


@exercise.mistake("The point that your final step reaches never gets considered.", see="5.5")
def _(x, theta, eta, steps):
    return best_of(x, wander(x, theta, shrinking(eta, steps))[:-1])


@exercise.mistake("The start might be better than anywhere that you go afterwards.", see="5.5")
def _(x, theta, eta, steps):
    return best_of(x, wander(x, theta, shrinking(eta, steps))[1:])


@exercise.mistake("When θ equals a data point, what slope were you asked to give that term?", "5.5")
def _(x, theta, eta, steps):
    sizes = shrinking(eta, steps)
    return best_of(x, wander(x, theta, sizes, lambda gaps: np.mean(np.where(gaps > 0, 1, -1))))


@exercise.mistake("A data point that equals θ should pull neither way. In yours it does.", "5.5")
def _(x, theta, eta, steps):
    sizes = shrinking(eta, steps)
    return best_of(x, wander(x, theta, sizes, lambda gaps: np.mean(np.where(gaps < 0, -1, 1))))


@exercise.mistake(
    "Your steps shrink too fast. Is each one worked out from the original η, or from the step "
    "before?",
    see="5.5",
)
def _(x, theta, eta, steps):
    return best_of(x, wander(x, theta, eta * np.cumprod(shrinking(1, steps))))


@exercise.mistake("That is the lowest loss. Return the point at which you found it.", see="5.5")
def _(x, theta, eta, steps):
    return np.mean(np.abs(median_by_descent(x, theta, eta, steps) - x))


@exercise.mistake(
    "You return a later point than the best one. When you find a better point, does the loss "
    "to beat change too?",
    see="5.5",
)
def _(x, theta, eta, steps):
    points = wander(x, theta, shrinking(eta, steps))
    return [theta, *(t for t in points if np.mean(abs(t - x)) < np.mean(abs(theta - x)))][-1]


@exercise.alternative
def _(x, theta, eta, steps):
    best = theta
    for k in range(1, steps + 1):
        theta += eta * k**-0.5 * (sum(x > theta) - sum(x < theta)) / len(x)
        if sum(abs(x - theta)) < sum(abs(x - best)):
            best = theta
    return best


# %% [markdown] tags=["solution"]
# **Solution.** Each point contributes a slope of $+1$ if it is below $\theta$ and $-1$ if it is
# above, however far away it lies. So the subgradient is the fraction below minus the fraction
# above, and zero is a subgradient where the two balance: at the median. That also explains why one
# wild value can drag a mean anywhere, and hardly moves a median.

# %% [markdown]
# ## 5.5 The fairest loaded die
#
# A die averages 4.5 and not 3.5. Knowing only that, what probabilities should we give its faces?
# The principle of *maximum entropy* says to take the most spread-out distribution that fits:
#
# $$\text{minimise } \sum_i p_i \log p_i \quad\text{subject to}\quad \sum_i p_i = 1,
# \quad \sum_i p_i x_i = m,$$
#
# where the $x_i$ are the numbers on the faces and $m$ is the given mean. Give each constraint a
# multiplier, and find the form of $p_i$ on paper. The first constraint lets you eliminate its own
# multiplier. Find the other by halving an interval, as in §5.2; it will lie between −10 and 10. Get
# the probabilities right to six decimal places.
#
# One point is for faces that are large numbers, such as years.


# %%
def fairest_die(faces, mean):
    """The probabilities, shape (n,), of greatest entropy with this mean, for faces (n,)."""
    low, high = -10.0, 10.0
    for _ in range(60):
        lam = (low + high) / 2
        p = np.exp(-lam * (faces - mean))
        p = p / p.sum()
        low, high = (lam, high) if p @ faces > mean else (low, lam)
    return p


# %% tags=["grading"]
exercise = Exercise(fairest_die, points=5, minutes=20, level="challenge", see="5.2", atol=2e-6)
exercise.hints(
    "Differentiate the Lagrangian with respect to one pᵢ. How does log pᵢ depend on the number on "
    "that face?",
    "Each pᵢ is proportional to exp(−λxᵢ), and dividing by the total takes care of the first "
    "constraint. The mean falls as λ rises, so halve the interval for λ some fifty times. Moving "
    "all the faces by the same amount changes no pᵢ.",
    "Take faces 0, 1 and 2, and a mean of 4/7. At λ = 0 the mean is 1, which is too high, so λ "
    "must rise. At λ = log 2 the weights are 1, ½ and ¼. They give probabilities of 0.571, 0.286 "
    "and 0.143, whose mean is just right.",
    case=dict(faces=[0.0, 1.0, 2.0], mean=4 / 7),
)


@exercise.inputs
def _(rng):
    for faces, shift in ([1, 2, 3], 0.5), (range(1, 7), 1.2), (range(1, 7), -1), ([0, 1, 4, 6], -1):
        faces = np.array(faces, dtype=float)
        yield dict(faces=faces, mean=round(faces.mean() + shift * rng.uniform(0.6, 1.2), 1))
    for sign in 1, -1:  # close faces need a large multiplier
        mean = sign * round(rng.uniform(0.14, 0.15), 3)
        yield dict(faces=np.array([0.2, -0.2, 0]), mean=mean)


@exercise.extremes(
    "faces near 2000",
    points=1,
    hint=(
        "How large do your exponents get? Would the probabilities change if you moved every face "
        "by the same amount?"
    ),
)
def _(rng):
    for shift in 4.4, 0.6:
        first = rng.integers(1990, 2030)
        yield dict(faces=first + np.arange(6.0), mean=first + shift)


def tilted(faces, mean, weigh, low=-10.0, high=10.0):
    for _ in range(60):
        lam = (low + high) / 2
        weights = weigh(lam)
        low, high = (lam, high) if weights @ faces / weights.sum() > mean else (low, lam)
    return weights / weights.sum()


@exercise.mistake(
    "You can lower the mean but not raise it. These constraints are equalities: must their "
    "multipliers be positive?",
    see="5.2",
)
def _(faces, mean):
    return tilted(faces, mean, lambda lam: np.exp(-lam * (faces - mean)), low=0.0)


@exercise.mistake(
    "Your search runs to one end of its interval. Does a larger multiplier raise the mean, or "
    "lower it?",
    see="5.2",
)
def _(faces, mean):
    p = np.exp(10 * np.sign(faces.mean() - mean) * (faces - mean))
    return p / p.sum()


@exercise.mistake(
    "Your probabilities lie on a straight line, which minimises the sum of their squares. What is "
    "the derivative of p log p?",
    see="5.2",
)
def _(faces, mean):
    centred = faces - faces.mean()
    return 1 / len(faces) + (mean - faces.mean()) * centred / (centred @ centred)


@exercise.mistake("This works only for evenly spaced faces. Use the numbers on them.", see="5.2")
def _(faces, mean):
    return tilted(faces, mean, lambda lam: np.exp(-lam * np.arange(len(faces))))


@exercise.mistake(
    "An exponential has overflowed or vanished. Would the probabilities change if you moved every "
    "face, and the mean, by the same amount?",
    see="5.2",
)
def _(faces, mean):
    return tilted(faces, mean, lambda lam: np.exp(-lam * faces))


@exercise.alternative
def _(faces, mean):
    gaps, p = faces - mean, np.ones(len(faces)) / len(faces)
    for _ in range(50):  # Newton's method on the dual
        p = p * np.exp(-gaps * (p @ gaps) / (p @ gaps**2))
        p /= p.sum()
    return p


# %% [markdown] tags=["solution"]
# **Solution.** With multipliers $\nu$ and $\lambda$, the derivative of the Lagrangian in $p_i$ is
# $\log p_i + 1 + \nu + \lambda x_i$. So $p_i$ is proportional to $e^{-\lambda x_i}$, which is
# positive without our asking, and $\nu$ only makes the total 1. The mean falls as $\lambda$ rises,
# so halving an interval finds $\lambda$. Subtracting $m$ from the faces multiplies every weight by
# the same factor, and keeps the exponents small. "Exponentiate, then divide by the total" returns
# in chapter 10 under the name *softmax*.

# %% [markdown]
# ## 5.6 The nearest probabilities
#
# The *simplex* is the set of vectors with $p_i \ge 0$ and $\sum_i p_i = 1$. Project $z$ onto it.
#
# Put a price $\lambda$ on the sum alone, and minimise the Lagrangian
# $\frac12\|p - z\|^2 + \lambda(\sum_i p_i - 1)$ over $p \ge 0$, one coordinate at a time. Then find
# the price, of either sign, at which the sum is 1. You may search for it, to six decimal places, or
# work it out exactly from the sorted entries.
#
# One point is for entries in the thousands.


# %%
def project_onto_simplex(z):
    """The nearest vector of probabilities, shape (d,), to z (d,)."""
    # The price that would be right if just the k largest entries stayed positive, for each k.
    prices = (np.cumsum(np.sort(z)[::-1]) - 1) / np.arange(1, len(z) + 1)
    return np.maximum(z - prices.max(), 0)


# %% tags=["grading"]
exercise = Exercise(
    project_onto_simplex, points=5, minutes=20, level="challenge", see="5.3", atol=2e-6
)
exercise.hints(
    "For a fixed price λ, each coordinate has a parabola of its own. Where is its lowest point "
    "with pᵢ ≥ 0?",
    "It is at zᵢ − λ, or at 0 if that is negative. The sum of those falls as λ rises. It is 0 "
    "when λ is the largest entry, and at least 1 when λ is 1 less than that, so search between "
    "the two.",
    "Take z = (1, 0.6, −0.5). A price of 0.5 leaves a sum of 0.6, and a price of 0 leaves 1.6. At "
    "0.3 the entries are 0.7, 0.3 and 0, which add up to 1.",
    case=dict(z=[1.0, 0.6, -0.5]),
)


@exercise.inputs
def _(rng):
    for z in [0.9, 0.5], [0.1, 0.3, 0.2], [1.2, 0.8, -0.9], [1.4, 1.1, 0.4, -2, 0.1], [3, 0.5, 1]:
        yield dict(z=rng.permutation(z + rng.uniform(-0.04, 0.04, len(z))).round(2))


@exercise.extremes(
    "entries in the thousands",
    points=1,
    hint=(
        "The right price is within 1 of the largest entry. Can your method reach it there, to six "
        "decimal places?"
    ),
)
def _(rng):
    for centre in 5000, -3000:
        yield dict(z=(centre + rng.uniform(0, 1, 4)).round(2))


@exercise.mistake(
    "Clipping and then dividing by the total gives a feasible point, but not the nearest. Does the "
    "price scale the entries, or shift them?",
    see="5.4",
)
def _(z):
    return np.maximum(z, 0) / np.maximum(z, 0).sum()


@exercise.mistake("Your entries sum to 1, but some can be negative.", see="5.4")
def _(z):
    return z - (z.sum() - 1) / len(z)


@exercise.mistake(
    "Your sum was 1 until you clipped the negative entries. The price has to allow for the "
    "clipping.",
    see="5.3",
)
def _(z):
    return np.maximum(z - (z.sum() - 1) / len(z), 0)


def searched(z, low, high):
    for _ in range(70):
        lam = (low + high) / 2
        low, high = (lam, high) if np.maximum(z - lam, 0).sum() > 1 else (low, lam)
    return np.maximum(z - lam, 0)


@exercise.mistake(
    "When the entries sum to less than 1, you leave them short. The constraint is an equality, so "
    "can your price be negative?",
    see="5.2",
)
def _(z):
    return searched(z, 0, z.max())


@exercise.mistake(
    "The right price is outside the interval that you search. Can you bracket it, using the "
    "largest entry of z?",
    see="5.2",
)
def _(z):
    return searched(z, -100, 100)


@exercise.mistake(
    "You search only between the smallest entry and the largest. If the price were the smallest "
    "entry, must the sum be as much as 1?",
    see="5.2",
)
def _(z):
    return searched(z, z.min(), z.max())


@exercise.mistake(
    "You shift once, clip and then rescale. That is feasible, but not the nearest point: the "
    "shift itself has to allow for the clipping.",
    see="5.3",
)
def _(z):
    p = np.maximum(z - (z.sum() - 1) / len(z), 0)
    return p / p.sum()


@exercise.alternative
def _(z):
    low, high = max(z) - 1, max(z)
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if (z - middle).clip(0).sum() > 1 else (low, middle)
    return (z - low).clip(0)


# %% [markdown] tags=["solution"]
# **Solution.** Each coordinate is a parabola with its bottom at $z_i - \lambda$, so
# $p_i = \max(z_i - \lambda, 0)$: lower every entry by the same amount, and stop at zero. The sum
# falls as $\lambda$ rises, and passes 1 between $\max z - 1$ and $\max z$, so bisection works.
#
# For an exact answer, note that the $k$ largest values of $z_i - \lambda$ add up to at most 1 at
# the right price. So that price is at least (the sum of the $k$ largest $z_i$, less 1) $/\,k$ for
# every $k$, with equality when $k$ counts the survivors. It is therefore the largest of those
# numbers.

# %% [markdown]
# ## 5.7 A dual by hand
#
# Minimise $\frac12\theta^2$ subject to $a - \theta \le 0$, where $a$ is a given number. Find the
# dual function $D(\lambda)$, and maximise it over $\lambda \ge 0$, treating $a > 0$ and $a \le 0$
# separately. Is there a gap between the highest floor and the best loss? What does the multiplier
# say in each case about moving the fence?

# %% tags=["grading"]
question = Written(points=3, minutes=10)

# %% [markdown] tags=["solution"]
# **Solution.** The Lagrangian $\frac12\theta^2 + \lambda(a - \theta)$ is least at
# $\theta = \lambda$, so $D(\lambda) = a\lambda - \frac12\lambda^2$. If $a > 0$ this peaks at
# $\lambda = a$, with height $\frac12 a^2$, which is the loss at the feasible point $\theta = a$.
# Easing the fence by a small $\delta$ saves about $a\delta$, as the multiplier says. If $a \le 0$,
# the best allowed price is 0, and $D(0) = 0$ is the loss at the feasible point $\theta = 0$. The
# fence is not in the way, so easing it is worth nothing. In neither case is there a gap.

# %% [markdown]
# ## Put it to work
#
# A field report gives only the *average* measurements of 40 penguins. What share of them belongs to
# each species? We look for the mixture of the three species' averages that comes closest, and
# shares must lie in the simplex. This cell runs projected descent twice: with your projection, and
# with one that only makes the shares sum to 1. The birds happen to be all female, and so on the
# small side. What might the second run do to explain that?

# %%
from functools import partial

from logitlab import datasets
from logitlab.models.features import standardise
from logitlab.models.least_squares import gradient, loss
from logitlab.optimize.constrained import projected_descent
from logitlab.optimize.run import run
from logitlab.plots.constraints import in_the_triangle
from logitlab.plots.contours import Landscape

picture = None
if check.passed("project_onto_simplex"):
    penguins = datasets.load("penguins")
    sizes = standardise(penguins.X[:, :4])
    species = [penguins.y == name for name in ("Adelie", "Gentoo", "Chinstrap")]
    averages = np.column_stack([sizes[birds].mean(axis=0) for birds in species])
    females = [sizes[birds & (penguins["male"] == 0)] for birds in species]
    report = np.vstack([females[0][:20], females[1][:20]]).mean(axis=0)

    methods = {
        "your projection": project_onto_simplex,
        "sum to 1 only": lambda z: z - (z.sum() - 1) / 3,
    }
    slope, paths = partial(gradient, X=averages, y=report), {}
    for name, project in methods.items():
        path = run(projected_descent(slope, project, np.array([0.05, 0.05, 0.9]), 0.1), 150).path
        print(f"{name}: shares {path[-1].round(3)}, loss {loss(path[-1], averages, report):.4f}")
        paths[name] = path

    land = Landscape(
        lambda p: loss(np.append(p, 1 - p.sum()), averages, report),
        xlim=(-0.1, 1.1),
        ylim=(-0.1, 1.1),
        labels=("share of Adélies", "share of Gentoos"),
    )
    picture = in_the_triangle(land, paths)
picture

# %% [markdown]
# *The Chinstraps' share is whatever is left, so on the long edge there are none. The report was
# made from 20 Adélies and 20 Gentoos. One run explains their short bills with a negative number of
# Chinstraps. Yours stops at the lowest point of the edge. Both find too many Adélies,
# since a small Gentoo looks like a step towards the smaller species: a constraint rules out
# nonsense, but does not mend a wrong model.*

# %%
check.score()
