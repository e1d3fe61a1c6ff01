"""What to tell someone whose data have no unique fit: the meaning, the place and the cure."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from logitlab.fitting.columns import Columns
from logitlab.fitting.design import Indices
from logitlab.fitting.errors import name_columns
from logitlab.fitting.inputs import Names
from logitlab.fitting.separation import Separation

PENALISED = (
    "Standard errors and summary() are for unpenalised fits: a penalty biases the weights, "
    "so the usual tests and intervals would mislead. Read coef_, or fit with l2=0 and l1=0."
)
CHANGED = (
    "X has changed since the fit, and large data are not copied, so the standard errors "
    "cannot be found. Fit again, and read std_err_ or summary() before changing X."
)


def separated(found: Separation, y: Indices, classes: NDArray[Any], names: Names) -> str:
    """The text of a SeparationError."""
    score = f"a linear score on {name_columns(found.columns, names)}"
    if not found.tied.any():
        what = f"The classes show complete separation: {score} classifies every row correctly."
    else:
        what = f"The classes show quasi-complete separation: {score} "
        unsure = found.tied.any(axis=1)
        apart = np.setdiff1d(np.arange(len(classes)), y[unsure])
        apart = apart[~found.tied[:, apart].any(axis=0)]
        if len(apart):
            what += f"splits class {classes.tolist()[apart[0]]!r} from the rest without error."
        else:
            sure = np.count_nonzero(found.tied.sum(axis=1) < len(classes) - 1)
            what += f"rules out a class for {sure:,} of the {len(y):,} rows, and is never wrong."
    return (
        f"{what} Larger weights always fit better, so no maximum-likelihood estimate exists. "
        "Add a penalty, as in LogisticRegression(l2=1.0), or remove a column that gives the "
        "label away, or merge rare categories. See chapter 9."
    )


def dependent(columns: Columns, names: Names) -> str:
    """The text of a CollinearityWarning."""
    involved, dropped = columns.involved.tolist(), (columns.dropped - 1).tolist()
    if involved == dropped:
        cause = "constant, like the intercept"
    else:
        cause = "linearly dependent" + " with the intercept" * columns.involves_intercept
    return (
        f"In X, {name_columns(involved, names, most=50)} {'are' if involved[1:] else 'is'} "
        f"{cause}, so the coefficients are not unique. The probabilities are unaffected. "
        f"The fit leaves out {name_columns(dropped, names)}, with a coefficient of zero. "
        "Drop what is redundant, or add a penalty."
    )
