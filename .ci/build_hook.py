"""Puts a ready-made copy of each bundled table into the wheel.

pyproject.toml names this file. `fumbles/catalog/loading.py` says what the copies are for.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ReadyMadeTables(BuildHookInterface):
    """Loads the tables with the very code that goes into the wheel beside them."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Make the copies. An editable install is a checkout, and goes through the loader."""
        self._scratch = TemporaryDirectory()
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from fumbles.catalog.loading import write_ready_made

        for copy in write_ready_made(Path(self._scratch.name)):
            place = copy.relative_to(self._scratch.name).as_posix()
            build_data["force_include"][str(copy)] = f"fumbles/tables/{place}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Clear away the copies, now that the wheel has them."""
        self._scratch.cleanup()
