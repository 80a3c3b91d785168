"""Opens the zip files that workbooks and Word documents are, within the limits."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

from fumbles import limits
from fumbles.errors import FumbleError, TableError
from fumbles.readers.cells import Tally
from fumbles.text import one_line, shortened


@contextmanager
def unpacked(data: bytes, tally: Tally, most_tags: int, what: str) -> Iterator[dict[str, bytes]]:
    """The files in an archive that is within the limits. Any failure in reading them is named."""
    try:
        with warnings.catch_warnings(action="ignore"), ZipFile(BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
                limit = f"the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB unpacked"
                raise TableError.at(tally.file, f"the file is over {limit}; save just the table")
            files = {
                name: archive.read(name) for name in archive.namelist() if "media/" not in name
            }
            tally.check_markup(tags_in(files), most_tags)
            yield files
    except FumbleError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in zipfile, XML or the library.
        reason = shortened(one_line(str(error)), 100) or type(error).__name__
        message = f"this cannot be read as {what} ({reason}); save it again"
        raise TableError.at(tally.file, message) from None


def tags_in(files: dict[str, bytes]) -> int:
    """How many tags the files of an archive have between them."""
    return sum(xml.count(b"<") for xml in files.values())
