"""A file's bytes, and those bytes as text."""

import codecs
import os
import re
from pathlib import Path

from fumbles import limits
from fumbles.errors import Problem, TableError, UsageError, option
from fumbles.text import printable, quoted

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEVEL_DB = (
    "this is a Foundry pack in LevelDB form; turn it into JSON with 'fvtt package unpack', "
    "from @foundryvtt/foundryvtt-cli, and read that"
)
_LIKELY_ENCODINGS = (
    "cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp850 cp866 koi8_r mac_roman "
    "shift_jis gb18030 big5 euc_kr"
)
# Another alphabet comes out of Windows-1252 as runs of accents, or as signs inside words.
_GARBLED = r"[À-ÿ]{4}|[a-z][À-Þ]|[^\W\d][¡-³µ¶¸-¿ƒ†‡ˆ‰‹˜›][^\W\d]|\ufffd"
_BINARY_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8", b"{\\rtf")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        if os.path.exists(path / "CURRENT"):  # noqa: PTH110 (never raises)
            raise TableError.at(str(path), _LEVEL_DB) from None
        raise TableError.at(str(path), f"cannot read this ({reason}); check the path") from None
    if path.suffix == ".ldb" or (path.name == "CURRENT" and data.startswith(b"MANIFEST")):
        raise TableError.at(str(path), _LEVEL_DB)
    if len(data) > limits.FILE_BYTES:
        limit = f"the limit of {limits.FILE_BYTES // limits.MIB} MiB"
        raise TableError.at(str(path), f"the file is over {limit}; split it up")
    return data


def decode(data: bytes, file: str, encoding: str | None) -> tuple[str, list[Problem]]:
    """Printable text with `\\n` line ends, and a warning if its encoding had to be guessed."""
    if data.startswith(_BINARY_STARTS):
        raise TableError.at(file, "this is not a text file; save it as xlsx, CSV or plain text")
    declared = encoding or _declared_encoding(data)
    warnings: list[Problem] = []
    try:
        text = data.decode(declared or "utf-8")
    except (LookupError, UnicodeError, ValueError) as error:
        if not isinstance(error, UnicodeDecodeError):
            advice = "use one like utf-8, cp1252 or mac-roman"
            raise UsageError(f"{quoted(str(encoding))} is not an encoding; {advice}") from None
        if declared:
            message = f"byte {error.start:,} is not {declared} like the rest; save it as UTF-8"
            raise TableError.at(file, message) from None
        text, warnings = _guessed(data, file)
    return printable(text.replace("\r\n", "\n").replace("\r", "\n")), warnings


def _guessed(data: bytes, file: str) -> tuple[str, list[Problem]]:
    """Windows-1252 where that is plausible, since a short file gives a detector little to go on."""
    text = data.decode("cp1252", errors="replace")
    if not re.search(_GARBLED, text):
        return text, []
    from charset_normalizer import from_bytes

    best = from_bytes(data[: limits.MIB], cp_isolation=_LIKELY_ENCODINGS.split()).best()
    name = best.encoding if best else "cp1252"
    advice = f"if its letters look wrong, name the right one, like {option('encoding', 'cp1251')}"
    guess = Problem(file, 0, 0, f"this is not UTF-8, and is read as {name}; {advice}")
    return data.decode(name, errors="replace"), [guess]


def _declared_encoding(data: bytes) -> str | None:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return encoding
    start = data[:400]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(start) // 4:
            return encoding
    return None
