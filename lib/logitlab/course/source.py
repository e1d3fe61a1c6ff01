"""Show the library's own code in a notebook, so that the book never holds a stale copy."""

import inspect
from collections.abc import Callable

from IPython.display import Markdown


def show_source(*functions: Callable[..., object]) -> Markdown:
    """The functions' source, as a highlighted block."""
    code = "\n\n".join(inspect.getsource(function) for function in functions)
    return Markdown(f"```python\n{code}```")
