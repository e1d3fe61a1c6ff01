"""Set up logitlab in a private environment, and then do one of these.

python start.py            open the book in JupyterLab
python start.py mark 08    mark a problem set that you have saved
python start.py update     get the newest edition, keeping your work
python start.py build      restore a notebook that you have renamed or deleted
python start.py test       run the project's tests

Any further options are passed on to JupyterLab, to the logitlab command or to pytest.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# Windows allows 260 characters in a path, and JupyterLab's own file names take about 160.
TOO_DEEP = os.name == "nt" and len(str(ROOT)) > 80
SHORT_NAME = hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:8]
VENV = Path.home() / ".logitlab" / SHORT_NAME if TOO_DEEP else ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
STAMP = VENV / "installed.txt"
TERMINALS = "--TerminalsExtensionApp.terminal_manager_class=logitlab.course.terminals.BookTerminals"


def set_up() -> None:
    # An environment is tied to its folder, but not to whichever Python is running this script.
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = f"{ROOT}\n{hashlib.sha256(wanted).hexdigest()}"
    probe = [PYTHON, "-c", "import pip"]
    works = Path(PYTHON).exists() and not subprocess.call(probe, stderr=subprocess.DEVNULL)
    old = STAMP.read_text(encoding="utf-8") if works and STAMP.exists() else ""
    if old == stamp:
        return
    print(f"Setting up in {VENV}. The first time, this takes a minute or two.", file=sys.stderr)
    fresh = [sys.executable, "-m", "venv", "--clear", str(VENV)]
    if not old.startswith(f"{ROOT}\n") and subprocess.call(fresh):
        sys.exit(
            "Python could not make a private environment. On Debian or Ubuntu, run\n"
            "    sudo apt install python3-venv\n"
            f"Elsewhere, check that you can write to {VENV.parent}. Then run this again."
        )
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*install, "-r", "requirements.txt"], cwd=ROOT):
        sys.exit(
            "The installation failed, for the reason that pip gives above. If that is the "
            "connection or a full disk, put it right and run this again. "
            f"Otherwise, delete {VENV} first."
        )
    STAMP.write_text(stamp, encoding="utf-8")


def command_for(words: list[str]) -> tuple[list[str], Path]:
    """The module to run, with its options, and the folder to run it in."""
    first, *options = words or ["-"]
    if first == "test" and not all(option.startswith("-") for option in options):
        return ["pytest", *options], ROOT
    if first == "test" and (ROOT / "tests").is_dir():
        return [
            "pytest",
            "--numprocesses=auto",
            "--maxprocesses=4",
            "-m",
            "not slow",
            *options,
        ], ROOT
    if first == "test":
        print("This copy comes without the project's tests, so here are your marks.", flush=True)
        return ["logitlab.cli", "mark"], ROOT
    if first in ("mark", "update", "build"):
        return ["logitlab.cli", *words], Path.cwd() if first == "mark" else ROOT
    if not first.startswith("-"):
        sys.exit(f"start.py does not know {first!r}.\n\n{__doc__}")
    page = min((ROOT / "notebooks").glob("*.ipynb")).name
    command = ["jupyterlab", f"--LabApp.default_url=/lab/tree/notebooks/{page}", TERMINALS, *words]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return command + ["--allow-root"] * is_root, ROOT


def main(words: list[str]) -> int:
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("logitlab needs Python 3.10 or newer, from https://www.python.org/downloads/.")
    if words[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    command, folder = command_for(words)
    set_up()
    # So that kernels, and terminals opened in JupyterLab, use the private environment too.
    path = os.pathsep.join([str(Path(PYTHON).parent), os.environ.get("PATH", "")])
    environment = {**os.environ, "PATH": path, "JUPYTER_PREFER_ENV_PATH": "1"}
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program that we start
    return subprocess.call([PYTHON, "-m", *command], cwd=folder, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
