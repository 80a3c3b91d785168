"""Does to a typed path what a Unix shell would, since Windows and the prompt have no such shell."""

import os
import re

_STARTS_AT_HOME = r"~(?:[/\\]|$)"


def with_home(path: str) -> str:
    """`path`, with the home folder in the place of a leading `~`."""
    if not re.match(_STARTS_AT_HOME, path):
        return path
    return os.path.expanduser(path)  # noqa: PTH111 (keeps a folder's last slash)


def matching(pattern: str) -> list[str]:
    """The files that a pattern such as `out/*.json` stands for. Any other stands for itself."""
    if not re.search(r"[*?]", pattern) or os.path.lexists(pattern):
        return [pattern]
    # Every command with options imports this module, and only a wildcard needs glob.
    from glob import glob

    # Brackets are common in the names of folders, and no wildcard on Windows.
    wildcards_only = with_home(pattern).replace("[", "[[]")
    return sorted(glob(wildcards_only)) or [pattern]  # noqa: PTH207 (takes an absolute pattern)
