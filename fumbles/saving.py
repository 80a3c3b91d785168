"""Writing a file whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from fumbles.errors import FileError


def exists_error(path: Path) -> FileError:
    return FileError(f"{path} already exists; add --force to replace it, or pick another name")


def save(path: Path, text: str, overwrite: bool) -> None:
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".fumble-{os.getpid()}.tmp")
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            # A device or a pipe, such as /dev/stdout, is written to and never replaced.
            path.write_bytes(text.encode())
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if not overwrite and not _link_unless_taken(scratch, target):
            raise exists_error(path)
        if overwrite:
            with suppress(FileNotFoundError):
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        advice = "check the folder, its permissions and the free space"
        raise FileError(f"cannot write {path} ({error.strerror}); {advice}") from None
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
