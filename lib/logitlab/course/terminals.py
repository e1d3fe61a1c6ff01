"""JupyterLab's terminals, as start.py sets them up: one command must work in all of them."""

from typing import Any

from jupyter_server_terminals.terminalmanager import TerminalManager


class BookTerminals(TerminalManager):
    def new_terminal(self, **options: Any) -> Any:
        # A login shell may reset PATH, and lose the private environment.
        shell = [word for word in self.shell_command if word != "-l"]
        top = (self.extra_env or {}).get("JUPYTER_SERVER_ROOT")
        return super().new_terminal(**options | {"shell_command": shell, "cwd": top})
