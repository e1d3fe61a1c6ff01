"""Five real data sets that load with no network. SOURCES.md gives their origins and terms."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logitlab.shapes import Matrix, Vector

NAMES = ("breast_cancer", "challenger", "diabetes", "digits", "penguins")
_FOLDER = Path(__file__).parent


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Features X of shape (n, d), with no column of ones, and labels y of shape (n,)."""

    name: str
    X: Matrix
    y: NDArray[Any]
    features: tuple[str, ...]
    label: str

    def __getitem__(self, feature: str) -> Vector:
        """One feature by name, shape (n,)."""
        if feature not in self.features:
            known = ", ".join(self.features)
            raise KeyError(f"{self.name} has no feature {feature!r}. It has {known}.")
        return self.X[:, self.features.index(feature)]

    def columns(self, *features: str) -> Matrix:
        """Some features by name, shape (n, len(features))."""
        return np.column_stack([self[feature] for feature in features])

    @property
    def source(self) -> str:
        """Who collected the data, on what terms they may be used, and what the columns mean."""
        sections = (_FOLDER / "SOURCES.md").read_text(encoding="utf-8").split("\n## ")
        return next(section for section in sections if section.startswith(self.name))

    def __repr__(self) -> str:
        features = ", ".join(self.features)
        return f"{self.name}: {len(self.y):,} rows; label {self.label}; features {features}"


def load(name: str) -> Dataset:
    """Load a data set by name. Labels are integers, except the penguins' species."""
    if name not in NAMES:
        raise ValueError(f"There is no data set called {name!r}. Choose from {', '.join(NAMES)}.")
    header, *rows = (_FOLDER / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    *features, label = header.split(",")
    X = np.loadtxt(rows, delimiter=",", usecols=range(len(features)), ndmin=2)
    y = np.array([row.rpartition(",")[2] for row in rows])
    return Dataset(name, X, y.astype(int) if y[0].isdigit() else y, tuple(features), label)
