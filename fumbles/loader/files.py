"""Reads a file's bytes, and turns those bytes into text."""

import os
from pathlib import Path

import chardet

from fumbles import limits
from fumbles.errors import Problem, TableError, UsageError
from fumbles.marks import Option, Text
from fumbles.text import printable, quoted

_LEVEL_DB = (
    "this is a Foundry pack in LevelDB form; turn it into JSON with 'fvtt package unpack', "
    "from @foundryvtt/foundryvtt-cli, and read that"
)

_BINARY_STARTS = (
    b"PK\x03\x04",  # zip, which is also odt and ods
    b"\xd0\xcf\x11\xe0",  # doc and xls
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8",  # JPEG
    b"{\\rtf",
)

# With Mac Roman among them, short English tables with a sign such as ½ would be taken for that.
_LIKELY_ENCODINGS = [
    *["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"],
    *["iso8859-2", "cp866", "koi8-r", "cp932", "gb18030", "big5", "cp949"],
]


def read_bytes(path: Path) -> bytes:
    """Read a table's file, or raise a `TableError` that says why it cannot be one."""
    file = str(path)
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        if os.path.lexists(path / "CURRENT"):
            raise TableError.at(file, _LEVEL_DB) from None
        reason = getattr(error, "strerror", None) or error
        raise TableError.at(file, f"cannot read this ({reason}); check the path") from None
    if path.suffix == ".ldb" or (path.name == "CURRENT" and data.startswith(b"MANIFEST")):
        raise TableError.at(file, _LEVEL_DB)
    if len(data) > limits.FILE_BYTES:
        limit = f"the limit of {limits.FILE_BYTES // limits.MIB} MiB"
        raise TableError.at(file, f"the file is over {limit}; split it up")
    return data


def decode(data: bytes, file: str, encoding: str | None) -> tuple[str, list[Problem]]:
    """Turn bytes into printable text with `\\n` line ends, with a warning if that took a guess.

    `encoding` is the one that the user named, if any.
    """
    if data.startswith(_BINARY_STARTS):
        raise TableError.at(file, "this is not a text file; save it as docx, xlsx, CSV or text")
    warnings = []
    if not encoding:
        encoding = chardet.detect(
            data,
            include_encodings=_LIKELY_ENCODINGS,
            max_bytes=limits.FILE_BYTES,
            compat_names=False,
            no_match_encoding=None,
        )["encoding"]
        if not encoding:
            advice = Text("save it as UTF-8, or name it, like ", Option("encoding", "cp1252"))
            raise TableError.at(file, Text("this is not text in any usual encoding; ", advice))
        if not (encoding.startswith("utf") or data.isascii()):
            advice = Text("if garbled, name another, like ", Option("encoding", "mac-roman"))
            warnings = [Problem(file, 0, 0, Text(f"read as {encoding}; ", advice))]
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        fault = f"byte {error.start:,} is not {encoding} like the rest"
        raise TableError.at(file, f"{fault}; save it as UTF-8") from None
    except (LookupError, ValueError):
        unknown = f"{quoted(encoding)} is not an encoding"
        raise UsageError(f"{unknown}; use one like utf-8, cp1252 or mac-roman") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return printable(text), warnings
