"""Reads a file's bytes, and turns those bytes into text."""

import codecs
import os
import re
from pathlib import Path

from fumbles import limits
from fumbles.errors import Problem, TableError, UsageError
from fumbles.hints import Option
from fumbles.spans import Text
from fumbles.text import printable, quoted

_LEVEL_DB = (
    "this is a Foundry pack in LevelDB form; turn it into JSON with 'fvtt package unpack', "
    "from @foundryvtt/foundryvtt-cli, and read that"
)

_BINARY_STARTS = (
    b"PK\x03\x04",  # zip, which is also docx and ods
    b"\xd0\xcf\x11\xe0",  # doc and xls
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8",  # JPEG
    b"{\\rtf",
)

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BYTES_SAMPLED_FOR_UTF_16 = 400

_WINDOWS_1252 = "cp1252"
_LIKELY_ENCODINGS = [
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp850",
    "cp866",
    "koi8_r",
    "mac_roman",
    "shift_jis",
    "gb18030",
    "big5",
    "euc_kr",
]

# How another alphabet comes out of Windows-1252.
_GARBLED = (
    r"[À-ÿ]{4}"  # a run of accents
    r"|[a-z][À-Þ]"  # an accented capital inside a word
    r"|[^\W\d][¡-³µ¶¸-¿ƒ†‡ˆ‰‹˜›][^\W\d]"  # a sign inside a word
    r"|\ufffd"  # a byte that means nothing there
)


def read_bytes(path: Path) -> bytes:
    """Read a table's file, or raise a `TableError` that says why it cannot be one."""
    file = str(path)
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        if _is_level_db_folder(path):
            raise TableError.at(file, _LEVEL_DB) from None
        reason = getattr(error, "strerror", None) or error
        raise TableError.at(file, f"cannot read this ({reason}); check the path") from None
    if _is_level_db_file(path, data):
        raise TableError.at(file, _LEVEL_DB)
    if len(data) > limits.FILE_BYTES:
        limit = f"the limit of {limits.FILE_BYTES // limits.MIB} MiB"
        raise TableError.at(file, f"the file is over {limit}; split it up")
    return data


def _is_level_db_folder(path: Path) -> bool:
    return os.path.exists(path / "CURRENT")  # noqa: PTH110 (never raises)


def _is_level_db_file(path: Path, data: bytes) -> bool:
    if path.name == "CURRENT":
        return data.startswith(b"MANIFEST")
    return path.suffix == ".ldb"


def decode(data: bytes, file: str, encoding: str | None) -> tuple[str, list[Problem]]:
    """Turn bytes into printable text with `\\n` line ends, with a warning if that took a guess.

    `encoding` is the one that the user named, if any.
    """
    if data.startswith(_BINARY_STARTS):
        raise TableError.at(file, "this is not a text file; save it as xlsx, CSV or plain text")
    known_encoding = encoding or _evident_encoding(data)
    warnings: list[Problem] = []
    try:
        text = data.decode(known_encoding or "utf-8")
    except UnicodeDecodeError as error:
        if known_encoding:
            fault = f"byte {error.start:,} is not {known_encoding} like the rest"
            raise TableError.at(file, f"{fault}; save it as UTF-8") from None
        text, warnings = _decode_by_guess(data, file)
    except (LookupError, ValueError):
        advice = "use one like utf-8, cp1252 or mac-roman"
        raise UsageError(f"{quoted(str(encoding))} is not an encoding; {advice}") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return printable(text), warnings


def _evident_encoding(data: bytes) -> str | None:
    """The encoding that a file shows by its byte order mark, or by the zero bytes of UTF-16."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    sample = data[:_BYTES_SAMPLED_FOR_UTF_16]
    half_of_the_characters = len(sample) // 4
    if sample[1::2].count(0) > half_of_the_characters:
        return "utf-16-le"
    if sample[::2].count(0) > half_of_the_characters:
        return "utf-16-be"
    return None


def _decode_by_guess(data: bytes, file: str) -> tuple[str, list[Problem]]:
    """Take Windows-1252 if it is plausible, since a short file gives a detector little to go on."""
    text = data.decode(_WINDOWS_1252, errors="replace")
    if not re.search(_GARBLED, text):
        return text, []
    encoding = _detected_encoding(data)
    message = Text(
        f"this is not UTF-8, and is read as {encoding}; ",
        "if its letters look wrong, name the right one, like ",
        Option("encoding", "cp1251"),
    )
    warning = Problem(file, line=0, column=0, message=message)
    return data.decode(encoding, errors="replace"), [warning]


def _detected_encoding(data: bytes) -> str:
    # Importing the detector takes longer than loading a table, and few files need it.
    from charset_normalizer import from_bytes

    best = from_bytes(data[: limits.MIB], cp_isolation=_LIKELY_ENCODINGS).best()
    if best is None:
        return _WINDOWS_1252
    return best.encoding
