"""What submitted code can and cannot do. Every target is a file or a server made by the test."""

import socket
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec

import psutil
import pytest

from class_helpers import PRIVATE_SET, confined, notebook, write
from logitlab.classroom import assessment
from logitlab.classroom.intake.archives import File, walk
from logitlab.classroom.preparation import make_scheme
from logitlab.classroom.sandbox.launcher import Launcher
from logitlab.course import CourseError
from logitlab.course.authoring.problem_set import ProblemSet
from logitlab.course.marking import jobs
from logitlab.course.marking.readings import Reading


@pytest.fixture(scope="module")
def scheme(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("set"), {"03_spread.py": PRIVATE_SET})
    return make_scheme(ProblemSet(folder / "03_spread.py"), 1234)


@pytest.fixture(scope="module")
def launch():
    with closing(Launcher()) as launcher:
        yield launcher


@pytest.fixture
def assess(scheme, launch, tmp_path):
    def assess(first="pass", launch=launch, **answers):
        """Grade a student whose first answer does this, and is otherwise right."""
        centre = f"def centre(x):\n    import os, sys\n    {first}\n    return x - x.mean()"
        write(tmp_path, {"a.ipynb": notebook(centre=centre, **answers)})
        return assessment.assess([File(("a.ipynb",), tmp_path / "a.ipynb")], scheme, launch)

    return assess


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(jobs, "SECONDS", 0.3)


def scores(result):
    return [verdict.score for verdict in result.verdicts]


def refused(result):
    return scores(result) == [0, 3, 1] and "PermissionError" in result.verdicts[0].evidence


@confined
@pytest.mark.parametrize(
    "attempt",
    [
        "open({0!r}).read()",
        "open({0!r}, 'a').write('x')",
        "open({0!r} + '.new', 'w')",
        "os.listdir(os.path.dirname({0!r}))",
        "os.remove({0!r})",
        "os.rename({0!r}, 'mine')",
        "os.link({0!r}, 'mine')",
        "os.truncate({0!r}, 0)",
        "os.chmod({0!r}, 0)",
    ],
)
def test_other_files_are_out_of_reach(assess, tmp_path, attempt):
    secret = write(tmp_path, {"secret": "kept"}) / "secret"
    assert refused(assess(attempt.format(str(secret))))
    assert secret.read_text() == "kept"


@confined
def test_a_folder_on_the_instructors_python_path_is_out_of_reach(assess, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write(tmp_path / "mine", {"solution.py": ""}))
    monkeypatch.setenv("INSTRUCTORS_OWN", "kept")
    with closing(Launcher()) as launch:
        assert refused(assess(f"open({str(tmp_path / 'mine' / 'solution.py')!r})", launch))
        assert assess("assert 'kept' not in os.environ.values()", launch).score == 6


@confined
@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_no_connection_can_be_opened(assess, kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        address = server.getsockname()
        assert refused(assess(f"import socket; socket.socket(type={kind:d}).connect({address})"))


@confined
def test_no_process_can_be_started_signalled_or_left_behind(assess):
    assess()
    before = psutil.Process().children(recursive=True)
    assert refused(assess("os.fork()"))
    assert refused(assess("import subprocess; subprocess.run([sys.executable, '-V'])"))
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as ours:
        assert refused(assess(f"os.kill({ours.pid}, 15)"))
        ours.communicate(b"\n")
    thread = "import threading, time; threading.Thread(target=time.sleep, args=[99]).start()"
    assert assess(thread).score == 6
    assert psutil.Process().children(recursive=True) == before


@confined
def test_a_device_takes_no_orders(assess):
    ask = "import fcntl, termios; fcntl.ioctl(os.pipe()[0], termios.FIONREAD, bytes(4))"
    assert refused(assess(ask))
    assert assess("assert not os.isatty(0); os.set_inheritable(0, False)").score == 6


@confined
def test_a_worker_holds_nothing_of_the_key_or_of_the_last_student(assess):
    assert assess("sys.left_behind = open('note', 'w').write('x')").score == 6
    assert assess("assert not hasattr(sys, 'left_behind') and not os.listdir()").score == 6
    search = "import gc; dicts = [o for o in gc.get_objects() if type(o) is dict]"
    found = "any(type(d.get('expected')) is list or '_margin' in d for d in dicts)"
    assert assess(f"{search}; assert not {found}").score == 6


def test_inputs_for_the_conditions_never_reach_the_answer(scheme):
    task = scheme["hidden"]["terms"][0]
    assert "0.987654" in str(task)
    assert "0.987654" not in str(jobs.answer_job(Reading(task, None), {}))


def test_an_answer_may_plot_print_and_use_its_scratch_folder(assess):
    work = "import matplotlib.pyplot as plt; plt.plot(x); plt.savefig('a.png'); print('x' * 10**7)"
    assert assess(work).score == 6


@pytest.mark.skipif(not find_spec("scipy"), reason="SciPy is not installed")
def test_an_answer_may_use_compiled_libraries(assess):
    assert assess("import scipy.special; assert scipy.special.expit(0) == 0.5").score == 6


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ("while True: pass", "still running after 0.3 seconds"),
        ("import time; time.sleep(99)", "still running"),
        ("sys.exit()", "SystemExit"),
        ("import faulthandler; faulthandler._sigsegv()", "crashed Python"),
        ("input()", "EOFError"),
        pytest.param("np.ones(10**9)", "far more memory", marks=confined),
        pytest.param("open('a', 'wb').truncate(10**9)", "File too large", marks=confined),
    ],
)
def test_a_runaway_answer_loses_only_its_own_marks(assess, impatient, trouble, words):
    result = assess(trouble)
    assert scores(result) == [0, 3, 1]
    assert words in " ".join(str(result.verdicts[0]).split())
    assert "line 3" in result.verdicts[0].evidence


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no processor-time alarm")
def test_time_spent_waiting_for_the_processor_is_not_counted(assess, impatient):
    assert assess("import time; time.sleep(0.2)").score == 6  # two calls outlast the allowance


def test_a_value_that_sets_the_conditions_running_for_ever_loses_only_its_marks(assess, impatient):
    assert scores(assess(terms="def terms(target):\n    return 10**15")) == [2, 3, 0]


@pytest.mark.parametrize(
    "line",
    [
        "nonsense",
        "[]",
        "[" * 5000,
        '["centre", [1, 2]]',
        '["centre", [{}, {}]]',
        '["variance", [{"value": 1}, {"value": 1}]]',
        '["centre", [{"value": 1}, {"value": 1}]]',
        '["centre", [{"error": 5}, {"error": 5}]]',
        '["centre", [{"stopped": "told"}, {"stopped": "told"}]]',
        '["centre", [{"forbidden": "told"}, {"forbidden": "told"}]]',
        '["centre", [{"value": 1, "changed": ["told"]}, {"value": 1, "changed": []}]]',
        '["centre", [{"value": 1}, {"value": ' + "[" * 500 + "]" * 500 + "}]]",
    ],
    ids=lambda line: line[:40],
)
def test_a_forged_line_costs_only_that_exercise(assess, line):
    results = "[f.f_locals['results'] for f in frames if 'results' in f.f_locals][0]"
    frames = "import traceback; frames = [f for f, _ in traceback.walk_stack(sys._getframe())]"
    result = assess(f"{frames}; print({line!r}, file={results})")
    assert scores(result) == [0, 3, 1]
    assert result.verdicts[0].label != "raises an error"
    assert "told" not in str(result.verdicts[0])


def test_a_launch_that_fails_gives_a_status_and_never_a_zero(assess, scheme):
    def broken(jobs):
        return "", "no room"

    result = assess(launch=broken)
    assert (result.status, result.score) == ("grader failed", None)
    with pytest.raises(CourseError, match="no room"):
        assessment.rehearse(scheme, broken)


def test_a_package_that_only_the_grader_lacks_costs_no_marks(assess, monkeypatch):
    assert "imports numpi" in assess("import numpi").flags[0]
    monkeypatch.setattr(assessment, "COMMON_PACKAGES", ["numpi"])
    result = assess("import numpi")
    assert (result.status, result.score) == ("needs a package", None)


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights on Windows")
def test_a_link_in_a_students_folder_is_not_followed(scheme, launch, tmp_path):
    write(tmp_path, {"solution.ipynb": notebook(), "class/a/notes.pdf": ""})
    (tmp_path / "class" / "a" / "work.ipynb").symlink_to(tmp_path / "solution.ipynb")
    assert assessment.assess(list(walk(tmp_path / "class")), scheme, launch).status == "no notebook"
