"""Reads a file's bytes, and turns those bytes into text."""

import os
from contextlib import suppress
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

_LIKELY_ENCODINGS = [
    *["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"],
    *["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"],
    *["cp850", "cp866", "koi8_r", "mac_roman", "shift_jis", "gb18030", "big5", "euc_kr"],
]
_COMMONEST_ENCODING = "cp1252"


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
    warnings: list[Problem] = []
    if not encoding:
        encoding, *others = _encodings_of(data, file)
        warnings = _warnings_of_a_guess(encoding, others, file)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        fault = f"byte {error.start:,} is not {encoding} like the rest"
        raise TableError.at(file, f"{fault}; save it as UTF-8") from None
    except (LookupError, ValueError):
        advice = "use one like utf-8, cp1252 or mac-roman"
        raise UsageError(f"{quoted(encoding)} is not an encoding; {advice}") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return printable(text), warnings


def _encodings_of(data: bytes, file: str) -> list[str]:
    """The encodings that the bytes may be in, with the likeliest first."""
    # Text that is UTF-8 needs no guess, and the detector would get some short tables wrong.
    with suppress(UnicodeDecodeError):
        if "\0" not in data.decode():
            return ["utf_8"]

    # Importing the detector takes longer than loading a table, and few files need it.
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS)
    if not matches:
        advice = Text("save it as UTF-8, or name its encoding, like ", Option("encoding", "cp1252"))
        raise TableError.at(file, Text("this is not text in any usual encoding; ", advice))
    # A short table fits several encodings, and then the detector's first is often wrong.
    western = [match for match in matches if _COMMONEST_ENCODING in match.could_be_from_charset]
    others = [match.encoding for match in matches if match not in western]
    if western:
        return [_COMMONEST_ENCODING, *others]
    return others


def _warnings_of_a_guess(taken: str, others: list[str], file: str) -> list[Problem]:
    if taken.startswith("utf"):
        return []
    another = Option("encoding", next(iter(others), _COMMONEST_ENCODING))
    message = Text(f"read as {taken}; if garbled, try ", another)
    return [Problem(file, line=0, column=0, message=message)]
