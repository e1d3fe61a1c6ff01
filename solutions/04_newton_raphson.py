# %% [markdown]
# # Problem set 4: Newton-Raphson
#
# [Chapter 4](../notebooks/04_newton_raphson.ipynb) showed Newton's method at its best and at its
# worst. Here you use it, do without its derivative, mend it, trap it in a cycle, and teach it to
# walk away from a saddle.
#
# Run the next cell first. Then, for each exercise, write your answer, run its cell, and run the
# `check` below it.

# %%
import numpy as np

from logitlab.course.checker import Checker

check = Checker("04_newton_raphson")

# %% [markdown]
# ## 4.1 Square roots
#
# The square root of $a > 0$ is a root of $f(\theta) = \theta^2 - a$. Write down Newton's step for
# this $f$ and simplify it. You should find a rule so natural that it was known in ancient times.
# Return the start and the iterates that follow it.


# %%
def square_root_iterates(a, theta, steps):
    """The start theta > 0 and the next `steps` iterates: steps + 1 numbers in all."""
    path = [theta]
    for _ in range(steps):
        path.append((path[-1] + a / path[-1]) / 2)
    return path


# %% tags=["grading"]
from logitlab.course.exercise import Code, Exercise, Written

exercise = Exercise(
    square_root_iterates,
    points=2,
    minutes=10,
    level="warm-up",
    see="4.1",
    forbid=["logitlab.optimize.newton.newton_root", "logitlab.optimize.newton.newton"],
)
exercise.hints(
    "What is f′, and where does the tangent at θ cross zero?",
    "The step is θ − f(θ)/f′(θ). Put that over one denominator, and it turns out to be an average "
    "of two numbers. Keep a list that begins with the start.",
    "Take a = 9 and a start of 1. There f = −8 and f′ = 2, so the next iterate is 5. There f = 16 "
    "and f′ = 10, so the next is 3.4. Two steps give three numbers.",
    case=dict(a=9.0, theta=1.0, steps=2),
)


@exercise.inputs
def _(rng):
    for steps in 1, 2, 3, 4:
        yield dict(a=float(rng.integers(5, 9)), theta=rng.choice([1.5, 2.0, 4.0]), steps=steps)


def repeated(step, theta, steps):
    path = [theta]
    for _ in range(steps):
        path.append(step(path[-1]))
    return path


@exercise.mistake("A sign error: if θ² is too large, which way should θ move?", see="4.1")
def _(a, theta, steps):
    return repeated(lambda t: t + (t**2 - a) / (2 * t), theta, steps)


@exercise.mistake("Each step is twice too long, so you hop back and forth. Check f′.", see="4.1")
def _(a, theta, steps):
    return repeated(lambda t: a / t, theta, steps)


@exercise.mistake(
    "You used f′/f″, which finds where f is flat. Here we want the place where f is zero.", "4.1"
)
def _(a, theta, steps):
    return repeated(lambda t: 0.0, theta, steps)


@exercise.mistake("The iterates are right, but the start itself is missing.", see="4.1")
def _(a, theta, steps):
    return repeated(lambda t: (t + a / t) / 2, theta, steps)[1:]


@exercise.mistake(
    "You multiply by θ where you meant to divide. Python reads `x / 2 * t` as `(x / 2) * t`.",
    see="4.1",
)
def _(a, theta, steps):
    return repeated(lambda t: t - (t**2 - a) / 2 * t, theta, steps)


@exercise.mistake(
    "A sign slipped as you simplified. Your rule should leave θ = √a where it is.", see="4.1"
)
def _(a, theta, steps):
    return repeated(lambda t: (t - a / t) / 2, theta, steps)


@exercise.alternative
def _(a, theta, steps):
    path = np.full(steps + 1, theta)
    for k in range(steps):
        path[k + 1] = path[k] - (path[k] ** 2 - a) / (2 * path[k])
    return path


# %% [markdown] tags=["solution"]
# **Solution.** The step is $\theta - (\theta^2 - a)/2\theta = \frac12(\theta + a/\theta)$. If
# $\theta$ is too large then $a/\theta$ is too small, so average the two.

# %% [markdown]
# ## 4.2 A step that looks right
#
# This function is meant to take one Newton step with several parameters. It was tested on a loss
# with one parameter, and passed. With two or more it returns nonsense. Mend it.


# %%
def newton_step(gradient, hessian, theta):
    """The next iterate, shape (d,). gradient(theta) has shape (d,) and hessian(theta) (d, d)."""
    g, H = gradient(theta), hessian(theta)
    return theta - np.linalg.solve(H, g)


# %% tags=["grading"]
exercise = Exercise(
    newton_step,
    points=2,
    minutes=5,
    level="warm-up",
    see="4.3",
    forbid=["logitlab.optimize.newton.newton", "logitlab.optimize.newton.damped_newton"],
)
exercise.hints(
    'What shape is a vector divided by a matrix, in NumPy? What does "dividing by H" mean on '
    "paper?",
    "The step p is the solution of the linear system Hp = −g. Have NumPy solve that system, and "
    "add p to θ.",
    "Take θ = 0, g = (3, 0), and H with 2 on its diagonal and 1 off it. The system is 2p₁ + p₂ = "
    "−3 and p₁ + 2p₂ = 0, so the step leads to (−2, 1). The second parameter moves although its "
    "own slope was zero.",
    case=dict(
        gradient=Code("lambda t: np.array([3.0, 0.0])"),
        hessian=Code("lambda t: np.array([[2.0, 1], [1, 2]])"),
        theta=[0.0, 0.0],
    ),
)
exercise.milestones(g="the gradient at θ", H="the Hessian at θ")


@exercise.inputs
def _(rng):
    for d in 2, 3, 4:
        root = rng.integers(1, 3, (d, d))
        A = root @ root.T + np.eye(d)
        yield dict(
            gradient=Code("lambda t: A @ t + np.exp(t)", A=A),
            hessian=Code("lambda t: A + np.diag(np.exp(t))", A=A),
            theta=rng.uniform(0.2, 1, d).round(1) * [1, 1, -3, -4][:d],
        )


@exercise.planted_bug(
    "The result is still a matrix. What does `/` do with a vector and a matrix?", see="4.3"
)
def _(gradient, hessian, theta):
    return theta - gradient(theta) / hessian(theta)


@exercise.mistake(
    "The shape is right now, but taking the reciprocal of each entry does not undo a matrix.", "4.4"
)
def _(gradient, hessian, theta):
    return theta - (1 / hessian(theta)) @ gradient(theta)


@exercise.mistake(
    "You used only the Hessian's diagonal, as if no parameter affected another's slope.",
    see="4.3",
)
def _(gradient, hessian, theta):
    return theta - gradient(theta) / np.diag(hessian(theta))


@exercise.mistake("Your step grows with the curvature. Should it?", see="4.3")
def _(gradient, hessian, theta):
    return theta - hessian(theta) @ gradient(theta)


@exercise.mistake("`*` multiplies entry by entry. It is not a matrix times a vector.", see="4.4")
def _(gradient, hessian, theta):
    return theta - np.linalg.inv(hessian(theta)) * gradient(theta)


@exercise.mistake("That is the step p. Return the point that it leads to.", see="4.3")
def _(gradient, hessian, theta):
    return np.linalg.solve(hessian(theta), -gradient(theta))


@exercise.mistake("You go the right distance the wrong way. Count your minus signs.", see="4.3")
def _(gradient, hessian, theta):
    return theta - np.linalg.solve(hessian(theta), -gradient(theta))


@exercise.alternative
def _(gradient, hessian, theta):
    H = hessian(theta)
    return np.linalg.lstsq(H, H @ theta - gradient(theta), rcond=None)[0]


# %% [markdown] tags=["solution"]
# **Solution.** NumPy's `/` divides entry by entry, and broadcasts the vector against the rows of
# the matrix. "Dividing by $H$" means solving a linear system. The two agree only for a 1 × 1
# matrix, which is why one parameter was too easy a test.

# %% [markdown]
# ## 4.3 The secant method
#
# Suppose that you can evaluate $f$ but not $f'$. In Newton's step, replace the tangent by the
# straight line through the **two latest** points on the graph. This is the idea of §4.7 with one
# parameter.
#
# You are given the guesses $\theta_0$ and $\theta_1$, and each step makes one more. Return the
# newest.
#
# One point is for still returning the root when asked for far more steps than are needed.


# %%
def secant(f, theta0, theta1, steps):
    """The newest guess at a root of f after `steps` steps; one step gives θ₂."""
    for _ in range(steps):
        rise = f(theta1) - f(theta0)
        if rise == 0:
            break
        theta0, theta1 = theta1, theta1 - f(theta1) * (theta1 - theta0) / rise
    return theta1


# %% tags=["grading"]
exercise = Exercise(secant, points=4, minutes=15, level="core", see="4.7")
exercise.hints(
    "What is the slope of the line through the two latest points, and which two are the latest "
    "after a step?",
    "Use that slope where Newton uses f′, and step from the newer guess. Then the newer guess "
    "becomes the older one. If the two values of f are equal there is no line to follow, so stop.",
    "Take f = θ² − 2, with guesses of 2 and then 1. The line through (2, 2) and (1, −1) has slope "
    "3, and crosses zero at 1.333. The line through that point and (1, −1) has slope 2.333, and "
    "crosses at 1.429.",
    case=dict(f=Code("lambda t: t**2 - 2"), theta0=2.0, theta1=1.0, steps=2),
)
exercise.milestones(rise="the difference between the two values of f")


@exercise.inputs
def _(rng):
    for steps in 1, 2, 3, 4:
        f = Code("lambda t: t**3 - a", a=float(rng.integers(3, 7)))
        yield dict(f=f, theta0=4.0, theta1=3.0, steps=steps)
    # Guesses on both sides of a negative root, and in rising order.
    f = Code("lambda t: t**3 + a", a=float(rng.integers(3, 7)))
    yield dict(f=f, theta0=-2.5, theta1=-1.0, steps=3)
    # A small f has the same root, unless some tiny guard is added to it.
    f = Code("lambda t: (t**3 - a) / 1e5", a=float(rng.integers(3, 7)))
    yield dict(f=f, theta0=4.0, theta1=3.0, steps=2)


@exercise.extremes(
    "many more steps than it takes to converge",
    points=1,
    hint=(
        "Once the guesses have converged, what becomes of the slope between them, and what do you "
        "return?"
    ),
)
def _(rng):
    f = Code("lambda t: np.exp(t) - a", a=float(rng.integers(3, 7)))
    yield dict(f=f, theta0=1.0, theta1=2.0, steps=60)


def crossing(f, old, new):
    return new - f(new) * (new - old) / (f(new) - f(old))


@exercise.mistake(
    "Your first step is right, but every later line still passes through the point at θ₀.", "4.7"
)
def _(f, theta0, theta1, steps):
    for _ in range(steps):
        theta1 = crossing(f, theta0, theta1)
    return theta1


@exercise.mistake(
    "You are exactly one step behind. Do you return the older of your two guesses?", "4.7"
)
def _(f, theta0, theta1, steps):
    for _ in range(steps):
        theta0, theta1 = theta1, crossing(f, theta0, theta1)
    return theta0


@exercise.mistake("You multiply by the slope of the line, where Newton divides by it.", see="4.1")
def _(f, theta0, theta1, steps):
    for _ in range(steps):
        theta0, theta1 = theta1, theta1 - f(theta1) * (f(theta1) - f(theta0)) / (theta1 - theta0)
    return theta1


@exercise.mistake(
    "Once it has converged, your two points coincide. What is the slope between them then?", "4.7"
)
def _(f, theta0, theta1, steps):
    for _ in range(steps):
        theta0, theta1 = theta1, crossing(f, theta0, theta1)
    return theta1


@exercise.mistake(
    "You never get past the first step. Do you overwrite one guess before the other has taken its"
    " value?",
    see="4.7",
)
def _(f, theta0, theta1, steps):
    return crossing(f, theta0, theta1)


@exercise.alternative
def _(f, theta0, theta1, steps):
    guesses = [theta0, theta1]
    while len(guesses) < steps + 2 and abs(f(guesses[-1])) > 1e-12:
        a, b = guesses[-2:]
        guesses.append((a * f(b) - b * f(a)) / (f(b) - f(a)))
    return guesses[-1]


# %% [markdown] tags=["solution"]
# **Solution.** The line has slope $(f(\theta_1) - f(\theta_0))/(\theta_1 - \theta_0)$, which takes
# the place of $f'$. Both names must move on together, which Python's paired assignment does safely.
# Once the guesses agree to every digit the slope is 0/0, so we stop.

# %% [markdown]
# ## 4.4 Trap it in a cycle
#
# For $c > 0$, the function
#
# $$f(\theta) = \theta^3 - c\,\theta$$
#
# has three roots. Yet there is a start from which Newton's method for a root of $f$ finds none of
# them, and hops between the same two points for ever. Find such a start for any given $c$.
#
# Sketch $f$ and use its symmetry. A pencil will do better than a search, because the cycle repels:
# starts close to it drift away, so do not round your answer.


# %%
def cycling_start(c):
    """A number θ that Newton's step moves, and that a second step brings back."""
    return np.sqrt(c / 5)


# %% tags=["grading"]
exercise = Exercise(cycling_start, points=4, minutes=20, level="core", see="4.5")
exercise.hints(
    "The function is odd. If a step takes θ to −θ, what does the next step do?",
    "Write Newton's step as a single fraction in θ and c. Set it equal to −θ, cancel a θ, and "
    "solve for θ².",
    "Take c = 20, so that the step is 2θ³/(3θ² − 20). From 1 it goes to −0.118, which is too near "
    "to be a mirror image. From 2.2 it goes to −3.89, which is too far. The start that you want "
    "lies between them.",
)


@exercise.inputs
def _(rng):
    for low in 2, 7, 30:
        yield dict(c=round(rng.uniform(low, 2 * low), 1))


@exercise.conditions
def _(theta, c):
    def step(t):
        return t - (t**3 - c * t) / (3 * t**2 - c)

    theta = np.float64(float(theta))
    return {
        "the tangent there has a slope": abs(3 * theta**2 - c) > 1e-9 * c,
        "the first step moves θ": not abs(step(theta) - theta) < 1e-3,
        "the second step brings it back": abs(step(step(theta)) - theta) < 1e-5 * np.sqrt(c),
    }


@exercise.mistake("That is a root, so Newton stays put. A cycle needs two points.", see="4.5")
def _(c):
    return np.sqrt(c)


@exercise.mistake(
    "There the tangent is flat, so there is no next point at all. That is a different failure.",
    see="4.1",
)
def _(c):
    return np.sqrt(c / 3)


@exercise.mistake(
    "From there Newton moves on and does not return. Since f is odd, where must the first step "
    "land for the second to undo it?",
    see="4.5",
)
def _(c):
    return np.sqrt(c / 7)


@exercise.alternative
def _(c):
    return min(np.roots([5, 0, -c]))


# %% [markdown] tags=["solution"]
# **Solution.** The step is
# $\theta - (\theta^3 - c\theta)/(3\theta^2 - c) = 2\theta^3/(3\theta^2 - c)$, an odd function. So
# if it sends $\theta$ to $-\theta$, it sends $-\theta$ back. That needs
# $2\theta^2 = c - 3\theta^2$, or $\theta = \pm\sqrt{c/5}$.

# %% [markdown]
# ## 4.5 Away from the saddle
#
# Along each eigenvector of the Hessian, Newton divides the slope by that eigenvector's eigenvalue.
# A negative eigenvalue therefore turns that part of the step uphill, and one near zero makes it
# huge.
#
# Take one Newton step with a repaired Hessian. It has the same eigenvectors, but each eigenvalue
# $\lambda$ is replaced by $\max(|\lambda|, \text{floor})$. `np.linalg.eigh(H)` returns the
# eigenvalues, and a matrix whose *columns* are the eigenvectors
# ([§B.3](../notebooks/B_linear_algebra.ipynb)).


# %%
def modified_newton_step(g, H, theta, floor):
    """The next iterate, shape (d,), from the gradient g (d,) and Hessian H (d, d) at theta."""
    curvatures, Q = np.linalg.eigh(H)
    repaired = np.maximum(np.abs(curvatures), floor)
    step = -Q @ (Q.T @ g / repaired)
    return theta + step


# %% tags=["grading"]
exercise = Exercise(modified_newton_step, points=5, minutes=25, level="challenge", see="4.5")
exercise.hints(
    "If the columns of Q are the eigenvectors, what do the entries of Qᵀg tell you?",
    "They are the slopes along the eigenvectors. Divide each by its own repaired eigenvalue, use "
    "Q to turn the result back into ordinary coordinates, and subtract it from θ.",
    "Take θ = 0, g = (2, 0), and H with 1 on its diagonal and 3 off it. Its eigenvalues are 4 "
    "along (1, 1) and −2 along (1, −1), and g is the sum of those two vectors. Dividing them by 4 "
    "and by 2 gives (0.25, 0.25) + (0.5, −0.5). So the step leads to (−0.75, 0.25).",
    case=dict(g=[2.0, 0.0], H=[[1.0, 3.0], [3.0, 1.0]], theta=[0.0, 0.0], floor=0.1),
)
exercise.milestones(
    curvatures="the eigenvalues",
    repaired="the repaired eigenvalues",
    step="the step, in ordinary coordinates",
)


def problem(rng, curvatures):
    d = len(curvatures)
    Q = np.linalg.qr(rng.normal(size=(d, d)))[0]
    g, theta = rng.uniform(0.5, 2, (2, d)).round(1)
    return dict(g=g, H=(Q * curvatures @ Q.T).round(2), theta=theta, floor=0.1)


@exercise.inputs
def _(rng):
    for curvatures in [-1, 3], [-2, 1, 4], [1, 2, 5], [-3, -1, 2, 6]:
        yield problem(rng, curvatures)
    case, signs = problem(rng, [-2, 1, 3]), np.array([-1, 1, -1])
    yield case | dict(g=case["g"] * signs, theta=case["theta"] * signs, floor=1.5)


@exercise.extremes(
    "an eigenvalue at or near zero",
    points=1,
    hint=(
        "Follow an eigenvalue of 0 through your code, and then one of −0.03. Does each end up as "
        "the floor?"
    ),
)
def _(rng):
    yield problem(rng, [-0.03, 0.03, 2])
    yield problem(rng, [1, 2]) | dict(H=np.diag([0.0, 2.0]))


def repaired(g, H, theta, repair):
    curvatures, Q = np.linalg.eigh(H)
    return theta - Q @ (Q.T @ g / repair(curvatures))


@exercise.mistake("That is the plain Newton step, which heads for the saddle.", see="4.5")
def _(g, H, theta, floor):
    return theta - np.linalg.solve(H, g)


@exercise.mistake(
    "You raise a negative eigenvalue to the floor, so a sharp ridge is treated as nearly flat.",
    "4.5",
)
def _(g, H, theta, floor):
    return repaired(g, H, theta, lambda c: np.maximum(c, floor))


@exercise.mistake(
    "You took absolute values of the Hessian's entries. Those are not its eigenvalues.", see="B.3"
)
def _(g, H, theta, floor):
    return theta - np.linalg.solve(np.maximum(np.abs(H), floor), g)


@exercise.mistake("You took the rows of the matrix from eigh to be the eigenvectors.", see="B.3")
def _(g, H, theta, floor):
    curvatures, Q = np.linalg.eigh(H)
    return theta - Q.T @ (Q @ g / np.maximum(np.abs(curvatures), floor))


@exercise.mistake("Nothing stops you from dividing by a tiny curvature. Use the floor.", see="4.5")
def _(g, H, theta, floor):
    return repaired(g, H, theta, np.abs)


@exercise.mistake("You multiply by the repaired Hessian, where Newton solves with it.", see="4.3")
def _(g, H, theta, floor):
    return repaired(g, H, theta, lambda c: 1 / np.maximum(np.abs(c), floor))


@exercise.mistake(
    "You divide g's own entries, which are the slopes along the axes. Each eigenvalue belongs to "
    "an eigenvector.",
    see="B.3",
)
def _(g, H, theta, floor):
    return theta - g / np.maximum(np.abs(np.linalg.eigvalsh(H)), floor)


@exercise.mistake("That is the step. Return the point that it leads to.", see="4.3")
def _(g, H, theta, floor):
    return repaired(g, H, 0, lambda c: np.maximum(np.abs(c), floor))


@exercise.alternative
def _(g, H, theta, floor):
    _, sizes, rows = np.linalg.svd(H)
    return theta + np.linalg.solve(rows.T @ np.diag(sizes.clip(floor)) @ rows, -g)


# %% [markdown] tags=["solution"]
# **Solution.** With $H = Q\Lambda Q^\top$, the vector $Q^\top g$ lists the slopes along the
# eigenvectors. Divide each by its repaired curvature, and $Q$ carries the result back. The repaired
# matrix is positive definite, so the step sets off downhill along *every* eigenvector, and a saddle
# repels it. Where all the eigenvalues are above the floor, it is the ordinary Newton step.

# %% [markdown]
# ## 4.6 Least squares in one step
#
# For $L(w) = \frac12\lVert Xw - y\rVert^2$, where $X$ has independent columns, show that one Newton
# step from *any* start lands on the solution of the normal equations. Then say what the formula for
# the error in §4.2 has to do with this.

# %% tags=["grading"]
question = Written(points=3, minutes=15)

# %% [markdown] tags=["solution"]
# **Solution.** The gradient is $X^\top X w - X^\top y$ and the Hessian is $X^\top X$, which is
# invertible because the columns are independent. So the step lands on
#
# $$w - (X^\top X)^{-1}(X^\top X w - X^\top y) = (X^\top X)^{-1}X^\top y,$$
#
# whatever $w$ was. In §4.2 the new error was proportional to a third derivative. A quadratic has
# none, so the new error is zero.

# %% [markdown]
# ## Put it to work
#
# In §4.6 even damped Newton slid into a saddle of the egg box. Here are your two steps, from the
# same start.

# %%
from logitlab.plots.contours import Landscape

picture = None
if check.passed("newton_step", "modified_newton_step"):
    plain, modified = [np.array([0.5, 2.5])], [np.array([0.5, 2.5])]
    for _ in range(8):
        plain.append(newton_step(lambda t: -np.sin(t), lambda t: np.diag(-np.cos(t)), plain[-1]))
        t = modified[-1]
        modified.append(modified_newton_step(-np.sin(t), np.diag(-np.cos(t)), t, floor=0.7))
    egg_box = Landscape(lambda t: np.cos(t).sum(), (-1.5, 5), (0.8, 5.4), best=[np.pi, np.pi])
    picture = egg_box.paths({"Newton": np.array(plain), "modified": np.array(modified)})
picture

# %% [markdown]
# *Newton's step settles on the pass at (0, π). The modified step turns away from it and finds the
# hollow, marked by the star.*

# %%
check.score()
