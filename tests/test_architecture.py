import ast
import subprocess
import sys
from pathlib import Path

import pytest

import logitlab

PACKAGE = Path(logitlab.__file__).parent
# What each part of the maths may import, beside itself, NumPy and the standard library.
MAY_USE = {
    "shapes": set(),
    "datasets": {"shapes"},
    "optimize": {"shapes"},
    "models": {"shapes", "optimize"},
    "metrics": {"shapes", "models"},
    "fitting": {"shapes", "optimize", "models"},
    "__init__": {"fitting"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: path.relative_to(PACKAGE).as_posix()
)
def test_imports_point_one_way(path):
    part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    ours = {name[1] for name in imports(path) if name[0] == "logitlab" and name[1:]} - {part}
    others = {name[0] for name in imports(path)} - {"logitlab", *sys.stdlib_module_names}
    assert "plots" not in ours
    assert part == "plots" or "matplotlib" not in others
    if part not in ("plots", "course", "classroom", "publishing", "cli"):
        assert ours <= MAY_USE[part]
        assert others <= {"numpy"}


def test_importing_logitlab_loads_nothing_but_numpy():
    code = "import sys, numpy; old = {*sys.modules}; import logitlab; print(*{*sys.modules} - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    assert packages - {"numpy"} == {"logitlab"}
    assert not [name for name in loaded if name.startswith(("logitlab.plots", "logitlab.course"))]
