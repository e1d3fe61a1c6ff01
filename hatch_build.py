"""Let an editable install work in a folder such as C:\\Zoë B.

Hatch would write the path in UTF-8, which older Pythons read in the system's own encoding.
"""

import os
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AsciiPath(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        library = Path(self.root, "lib")
        if version == "editable" and os.name == "nt" and not str(library).isascii():
            # Hatch insists on writing some folder that exists, and a drive's name is plain.
            self.build_config.dev_mode_dirs = [library.anchor]
            self._folder = tempfile.TemporaryDirectory()
            file = Path(self._folder.name, "logitlab.pth")
            file.write_text(f"import sys; sys.path.append({str(library)!a})\n", encoding="ascii")
            build_data["force_include_editable"] = {str(file): file.name}
