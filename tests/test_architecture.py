import ast
import subprocess
import sys
from pathlib import Path

import pytest

import logitlab
from logitlab.classroom.release import GRADESCOPE_PACKAGES

PACKAGE = Path(logitlab.__file__).parent
# What each part may import, beside itself, NumPy and the standard library.
MATHS = {
    "shapes": set(),
    "datasets": {"shapes"},
    "optimize": {"shapes"},
    "models": {"shapes", "optimize"},
    "metrics": {"shapes", "models"},
    "fitting": {"shapes", "optimize", "models"},
    "__init__": {"fitting"},
}
# The course tools, from the bottom up. Each may use those in earlier rows.
LAYERS = [
    ["course.__init__"],
    ["course.marking"],
    ["course.tutor", "course.files", "course.exercise"],
    ["course.runners", "course.kernel"],
    ["course.authoring", "course.checker", "course.pytest_plugin", "course.report"],
    ["classroom", "publishing", "course.source", "course.terminals"],
    ["cli"],
]
RANK = {part: rank for rank, parts in enumerate(LAYERS) for part in parts}
MODULES = {".".join(p.relative_to(PACKAGE).with_suffix("").parts): p for p in PACKAGE.rglob("*.py")}


def imports(module):
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_of(name):
    words = name.split(".")
    if words[0] != "course":
        return words[0]
    folder_or_file = any(module.split(".")[:2] == words[:2] for module in MODULES)
    return ".".join(words[:2]) if folder_or_file else "course.__init__"


@pytest.mark.parametrize("module", sorted(MODULES))
def test_imports_point_one_way(module):
    part, names = part_of(module), list(imports(module))
    ours = {part_of(n.partition(".")[2]) for n in names if n.startswith("logitlab.")} - {part}
    others = {name.partition(".")[0] for name in names} - {"logitlab", *sys.stdlib_module_names}
    assert "plots" not in ours
    assert part == "plots" or "matplotlib" not in others
    if part in MATHS:
        assert ours <= MATHS[part]
        assert others <= {"numpy"}
    elif part == "plots":
        assert not ours & RANK.keys()
    else:
        assert all(RANK[used] < RANK[part] for used in ours & RANK.keys())


@pytest.mark.parametrize("module", [m for m in sorted(MODULES) if m.startswith("course.marking")])
def test_marking_touches_no_process_signal_or_file(module):
    systems = {"subprocess", "signal", "multiprocessing", "threading", "os", "pathlib", "tempfile"}
    assert not systems & {name.partition(".")[0] for name in imports(module)}


def loaded_by(*modules):
    code = f"import sys, numpy.random; old = {{*sys.modules}}; import {', '.join(modules)}; "
    code += "print(*{*sys.modules} - old)"
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_importing_logitlab_loads_none_of_the_course():
    assert not [name for name in loaded_by("logitlab") if name.startswith("logitlab.course")]


def test_marking_inline_needs_nothing_but_numpy():
    loaded = loaded_by("logitlab.course.tutor.review", "logitlab.course.runners.inline")
    packages = {
        name.partition(".")[0] for name in loaded if name[0] != "_"
    } - sys.stdlib_module_names
    assert packages - {"numpy"} == {"logitlab"}


def test_grading_does_not_wait_for_jupyter_to_load():
    assert not {"nbformat", "jupytext", "IPython"} & set(loaded_by("logitlab.classroom.grade"))


def test_gradescope_needs_no_package_that_it_does_not_install():
    loaded = {name.partition(".")[0] for name in loaded_by("logitlab.classroom.gradescope")}
    ours = {name for name in loaded - sys.stdlib_module_names if not name.startswith("_")}
    assert ours <= {"logitlab", *GRADESCOPE_PACKAGES.split()}
