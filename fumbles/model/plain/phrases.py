"""Loads `phrases.toml`, and compiles each of its patterns when it is first needed."""

import re
import tomllib
from functools import cache
from pathlib import Path

DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

_NAMED_WORDS = re.compile(rf"(?<!\?P)<({'|'.join(DATA['words'])})>")


@cache
def compiled(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compile a pattern, with each `<name>` in it written out and its lines joined."""
    words = DATA["words"]
    source = _on_one_line(source)
    while _NAMED_WORDS.search(source):
        source = _NAMED_WORDS.sub(lambda named: f"(?:{_on_one_line(words[named[1]])})", source)
    return re.compile(source, flags)


def grammar(name: str) -> re.Pattern[str]:
    """Return the pattern of that name in the data's `grammar`."""
    return compiled(DATA["grammar"][name])


def has_a_cue(text: str, cues: str) -> bool:
    """Say whether `text` has any of the scraps that `cues` lists. With none, any text will do."""
    return not cues or any(cue in text for cue in cues.split())


def _on_one_line(source: str) -> str:
    """Take out each line break and indent, but not a single space that a pattern starts with."""
    return re.sub(r"\n *|^  +", "", source)
