"""A file's bytes, and those bytes as text."""

import codecs
from pathlib import Path

from fumbles import limits
from fumbles.errors import TableError
from fumbles.text import printable

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8", b"{\\rtf")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise TableError.at(str(path), f"cannot read this ({reason}); check the path") from None
    if len(data) > limits.FILE_BYTES:
        limit = f"the limit of {limits.FILE_BYTES // limits.MIB} MiB"
        raise TableError.at(str(path), f"the file is over {limit}; split it up")
    return data


def decode(data: bytes, file: str) -> str:
    """Printable text with `\\n` line ends: by BOM, else as UTF-8, else as Windows-1252."""
    if data.startswith(_BINARY_STARTS):
        raise TableError.at(file, "this is not a text file; save it as xlsx, CSV or plain text")
    declared = _declared_encoding(data)
    try:
        text = data.decode(declared or "utf-8")
    except UnicodeDecodeError as error:
        if declared:
            message = f"byte {error.start:,} is not {declared} like the rest; save it as UTF-8"
            raise TableError.at(file, message) from None
        text = data.decode("cp1252", errors="replace")
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def _declared_encoding(data: bytes) -> str | None:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return encoding
    start = data[:400]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(start) // 4:
            return encoding
    return None
