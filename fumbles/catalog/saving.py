"""Writes a file whole or not at all."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from fumbles.errors import FileError

# Whatever its ending and its folder, such a file would be written to the device and be lost.
_NAMED_FOR_A_DEVICE = r"(?i)(con|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *\."


def exists_error(path: Path) -> FileError:
    """The error for a file that would be replaced without leave."""
    return FileError(f"{path} already exists; add --force to replace it, or pick another name")


def is_folder(output: str) -> bool:
    """Whether a path that the user gave is a folder, or is written as one to be made."""
    return output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112 (never raises)


def save(path: Path, text: str, overwrite: bool) -> None:
    """Write `text` as UTF-8. If that fails, whatever was at `path` is still there."""
    if sys.platform == "win32" and (device := re.match(_NAMED_FOR_A_DEVICE, path.name)):
        raise FileError(f"Windows keeps the name {device[1]} for a device; pick another name")
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, is written to and never replaced.
            path.write_bytes(text.encode())
            return
        was_written = _write_beside_and_move(Path(os.path.realpath(path)), text, overwrite)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "this system does not allow the name"
        advice = "check the name, the folder's permissions and the free space"
        raise FileError(f"cannot write {path} ({reason}); {advice}") from None
    if not was_written:
        raise exists_error(path)


def _write_beside_and_move(target: Path, text: str, overwrite: bool) -> bool:
    scratch = target.with_name(f".fumble-{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            return _link_unless_taken(scratch, target)
        with suppress(FileNotFoundError):
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
        return True
    finally:
        with suppress(OSError):
            scratch.unlink()


def _link_unless_taken(scratch: Path, target: Path) -> bool:
    """A hard link fails if the name is taken, so two imports at once cannot both succeed."""
    try:
        target.hardlink_to(scratch)
    except FileExistsError:
        return False
    except OSError:
        # Some file systems have no hard links.
        if target.exists():
            return False
        scratch.replace(target)
    return True
