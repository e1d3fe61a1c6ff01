"""The table of coefficients, as text for a terminal and as HTML for a notebook."""

import math
from dataclasses import dataclass
from html import escape

import numpy as np

from logitlab.shapes import Vector

Z_95 = 1.959963984540054  # a standard normal lies within ± this 95% of the time
_HEADINGS = "", "coef", "std err", "z", "p", "2.5%", "97.5%", "odds ratio", "2.5%", "97.5%"


@dataclass(frozen=True, repr=False, eq=False)
class Summary:
    """Wald inference. Each array has an entry for each term of each comparison in turn."""

    comparisons: list[str]
    terms: list[str]
    coef: Vector
    std_err: Vector
    n: float
    deviance: float
    null_deviance: float
    aic: float

    @property
    def z(self) -> Vector:
        """How many standard errors each coefficient lies from zero."""
        return self.coef / self.std_err

    @property
    def p(self) -> Vector:
        """The chance of a z as far from zero, if the true coefficient were zero."""
        return np.array([math.erfc(abs(z) / math.sqrt(2)) for z in self.z])

    @property
    def interval(self) -> Vector:
        """The two ends of each coefficient's 95% confidence interval."""
        return self.coef[:, None] + np.outer(self.std_err, [-Z_95, Z_95])

    @property
    def odds_ratio(self) -> Vector:
        """The factor by which one more unit of the feature multiplies the odds."""
        return _exp(self.coef)

    def _tables(self) -> list[tuple[str, list[list[str]]]]:
        """Each comparison's title and rows of cells."""
        ends = self.interval
        numbers = [self.coef, self.std_err, self.z, self.p, ends, self.odds_ratio, _exp(ends)]
        tables = np.split(np.column_stack(numbers), len(self.comparisons))
        return [
            (f"Log-odds of {title}", list(map(_cells, self.terms, table)))
            for title, table in zip(self.comparisons, tables, strict=True)
        ]

    def _footer(self) -> str:
        return (
            f"{self.n:,.10g} observations; deviance {self.deviance:.3f} "
            f"(null {self.null_deviance:.3f}); AIC {self.aic:.3f}"
        )

    def __repr__(self) -> str:
        lines: list[str] = []
        for title, rows in self._tables():
            rows = [list(_HEADINGS), *rows]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines.append("\n" * bool(lines) + title)
            for term, *cells in rows:
                padded = map(str.rjust, cells, widths[1:])
                lines.append("  ".join([term.ljust(widths[0]), *padded]).rstrip())
        return "\n".join([*lines, self._footer()])

    def _repr_html_(self) -> str:
        head = "".join(f"<th>{heading}</th>" for heading in _HEADINGS)
        parts = []
        for title, rows in self._tables():
            parts.append(f"<table><caption>{escape(title)}</caption><tr>{head}</tr>")
            for term, *cells in rows:
                data = "".join(f"<td>{escape(cell)}</td>" for cell in cells)
                parts.append(f"<tr><th>{escape(term)}</th>{data}</tr>")
            parts.append("</table>")
        # The classes keep MathJax from reading a name such as "$ in, $ out" as a formula.
        body = "\n".join(parts)
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}<p>{self._footer()}</p></div>'


def _exp(x: Vector) -> Vector:
    with np.errstate(over="ignore", under="ignore"):
        return np.exp(x)


def _cells(term: str, numbers: Vector) -> list[str]:
    coef, std_err, z, p, *rest = numbers
    if np.isnan(std_err):
        return [term, "dropped", *[""] * 8]
    chance = f"{p:.3g}" if p > 1e-300 else "<1e-300"
    return [term, f"{coef:.5g}", f"{std_err:.5g}", f"{z:.3f}", chance, *(f"{x:.4g}" for x in rest)]
