"""Code for the back row. A block's longest line sets its type size, so long lines are shortened."""

import ast
import re
import textwrap

COLUMNS = 64


def for_a_slide(source: str) -> str:
    """The same code, but a documented function loses its annotations and is rewrapped."""
    try:
        functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    except SyntaxError:  # a fragment, or a cell that uses IPython's own syntax
        return source
    lines = source.splitlines()
    for function in reversed(functions):  # from the end, so that line numbers stay true
        if docstring := ast.get_docstring(function):
            for node in ast.walk(function.args):
                if isinstance(node, ast.arg):
                    node.annotation = None
            head = [f"def {function.name}({ast.unparse(function.args)}):"]
            body = lines[function.body[0].end_lineno : function.end_lineno]
            width = max(COLUMNS, *map(len, head + body))
            paragraphs = [
                textwrap.fill(text, width, initial_indent="    ", subsequent_indent="    ")
                for text in f'"""{docstring}"""'.split("\n\n")
            ]
            lines[function.lineno - 1 : function.end_lineno] = head + paragraphs + body
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))
