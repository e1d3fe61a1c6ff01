"""Set up logitlab in a private environment, then open the book or run the tests.

python start.py         open the book in JupyterLab
python start.py test    run the project's tests

Any further options are passed on to JupyterLab or to pytest.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
STAMP = VENV / "installed.txt"


def set_up() -> None:
    # An environment is tied to its folder and its Python, as well as to what it installed.
    place = f"{ROOT} {sys.version_info[:2]}"
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = f"{place}\n{hashlib.sha256(wanted).hexdigest()}"
    old = STAMP.read_text(encoding="utf-8") if STAMP.exists() and Path(PYTHON).exists() else ""
    if old == stamp:
        return
    print(f"Setting up in {VENV}. The first time, this takes a minute or two.", flush=True)
    fresh = [sys.executable, "-m", "venv", "--clear", str(VENV)]
    if not old.startswith(f"{place}\n") and subprocess.call(fresh):
        sys.exit(
            "Python could not make a private environment. On Debian or Ubuntu, run\n"
            "    sudo apt install python3-venv\n"
            f"Elsewhere, check that you can write to {ROOT}. Then run this again."
        )
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*install, "-r", "requirements.txt"], cwd=ROOT):
        sys.exit(
            "The installation failed; pip's reason is above. Check your internet connection and "
            f"free disk space, then run this again. If it still fails, delete {VENV} first."
        )
    STAMP.write_text(stamp, encoding="utf-8")


def main(words: list[str]) -> int:
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("logitlab needs Python 3.10 or newer, from https://www.python.org/downloads/.")
    if words[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if words[:1] == ["test"]:
        command = ["pytest", *words[1:]]
    elif words and not words[0].startswith("-"):
        sys.exit(f"start.py does not know {words[0]!r}.\n\n{__doc__}")
    else:
        page = min((ROOT / "notebooks").glob("*.ipynb")).name
        command = ["jupyterlab", f"--LabApp.default_url=/lab/tree/notebooks/{page}", *words]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--allow-root")
    set_up()
    # So that kernels, and terminals opened in JupyterLab, use the private environment too.
    path = os.pathsep.join([str(Path(PYTHON).parent), os.environ.get("PATH", "")])
    environment = {**os.environ, "PATH": path, "JUPYTER_PREFER_ENV_PATH": "1"}
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program that we start
    return subprocess.call([PYTHON, "-m", *command], cwd=ROOT, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
