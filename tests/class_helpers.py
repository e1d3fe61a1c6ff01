"""A small private problem set, and ways to hand in work for it."""

import csv
import io
import json
import zipfile

import pytest

from logitlab.classroom.sandbox.launcher import why_unconfined
from logitlab.cli import main

confined = pytest.mark.skipif(bool(why_unconfined()), reason="this system offers no confinement")

PRIVATE_SET = '''\
# %% [markdown]
# # Quiz 3: Spread

# %%
import numpy as np

from logitlab.course.checker import Checker

check = Checker("03_spread")

# %% tags=["grading"]
from logitlab.course.exercise import Exercise, Written


def samples(rng):
    for n in 3, 5:
        yield dict(x=rng.normal(size=n).round(5))


# %% [markdown]
# ## 3.1 Centring


# %%
def centre(x):
    """x less its mean."""
    private_mean = x.sum() / len(x)
    return x - private_mean


# %% tags=["grading"]
exercise = Exercise(centre, points=2, minutes=5, level="warm-up", see="3.1")
exercise.inputs(samples)


@exercise.mistake("You took away the total.", see="3.4")
def _(x):
    private_total = x.sum()
    return x - private_total


# %% [markdown]
# ## 3.2 Variance


# %%
def variance(x):
    """The mean squared distance from the mean."""
    private_squares = (x - x.mean()) ** 2
    return private_squares.mean()


# %% tags=["grading"]
exercise = Exercise(variance, points=3, minutes=5, level="core", see="3.2", forbid=["numpy.var"])
exercise.inputs(samples)


# %% [markdown]
# ## 3.3 A long sum


# %%
def terms(target):
    """Any n for which 0 + 1 + ... + (n - 1) exceeds the target."""
    return int(target) + 3


# %% tags=["grading"]
exercise = Exercise(terms, points=1, minutes=5, level="challenge", see="3.3")


@exercise.inputs
def _(rng):
    yield dict(target=rng.uniform(5, 50), _margin=0.987654)


@exercise.conditions
def _(n, target, _margin):
    return {"the sum is large enough": sum(k for k in range(n)) > target + _margin}


# %% [markdown]
# ## 3.4 Why square?
#
# Say why.

# %% tags=["grading"]
question = Written(points=4, minutes=5)

# %% [markdown] tags=["solution"]
# **Solution.** For a private_reason.
'''

SET_UP = 'import numpy as np\ncheck = Checker("03_spread")'
RIGHT = {
    "centre": "def centre(x):\n    return x - np.mean(x)",
    "variance": "def variance(x):\n    return np.mean(x**2) - np.mean(x) ** 2",
    "terms": "def terms(target):\n    return 100",
}
WRONG_CENTRE = "def centre(x):\n    return x - sum(x)"


def notebook(*extra, prose=(), set_up=SET_UP, **answers):
    """Right answers, but for those that are given."""
    code = [set_up, *(RIGHT | answers).values(), *extra]
    cells = [{"cell_type": "code", "source": source} for source in code]
    return json.dumps({"cells": cells + [{"cell_type": "markdown", "source": p} for p in prose]})


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def logitlab(home, *words):
    """Run the command for an instructor whose home folder this is."""
    with pytest.MonkeyPatch.context() as patch:
        for name in "HOME", "USERPROFILE":
            patch.setenv(name, str(home))
        return main([str(word) for word in words])


def grade(home, submissions, *options, out="out"):
    problems = write(home, {"03_spread.py": PRIVATE_SET}) / "03_spread.py"
    return logitlab(
        home, "grade", problems, submissions, "-o", home / out, "--unconfined", *options
    )


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}
