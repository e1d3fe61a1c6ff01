"""Let an editable install work in a folder such as C:\\Zoë B.

Hatch would write the path in UTF-8, which older Pythons read in the system's own encoding.
"""

import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AsciiPath(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            library = str(Path(self.root, "lib"))
            # Editors understand only a bare path, so give one wherever that is safe.
            line = library if library.isascii() else f"import sys; sys.path.append({library!a})"
            self._folder = tempfile.TemporaryDirectory()
            file = Path(self._folder.name, "logitlab.pth")
            file.write_text(f"{line}\n", encoding="ascii")
            build_data["force_include_editable"] = {str(file): file.name}
