"""What the estimator raises, and how its messages name columns."""

from collections.abc import Sequence


class SeparationError(ValueError):
    """The classes can be split, so the likelihood has no maximum (chapter 9)."""


class CollinearityWarning(UserWarning):
    """Some columns are linearly dependent, so their coefficients are not unique (chapter 9)."""


class NotAvailableError(ValueError, AttributeError):
    """The model has no such result. As an AttributeError, it makes hasattr() say no."""


def name_columns(columns: Sequence[int], names: Sequence[object] | None, most: int = 12) -> str:
    """Such as "column 2" or "columns 'age' and 'bmi'". A long list is cut short."""
    words = [str(j) if names is None else repr(names[j]) for j in columns[:most]]
    if len(columns) > most:
        words.append(f"{len(columns) - most:,} more")
    if len(words) == 1:
        return f"column {words[0]}"
    return f"columns {', '.join(words[:-1])} and {words[-1]}"
