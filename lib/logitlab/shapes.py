"""Names for the kinds of value that the formulas pass around."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.floating[Any]]  # shape (d,) or (n,)
Matrix: TypeAlias = NDArray[np.floating[Any]]  # shape (n, d) or (d, d)

Scalar: TypeAlias = Callable[[float], float]  # a function of one number
Loss: TypeAlias = Callable[[Vector], float]  # θ ↦ L(θ)
Gradient: TypeAlias = Callable[[Vector], Vector]  # θ ↦ ∇L(θ), shape (d,)
Hessian: TypeAlias = Callable[[Vector], Matrix]  # θ ↦ ∇²L(θ), shape (d, d)
