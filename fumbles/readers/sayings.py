"""Finds a row's title, and the dice in its words. Our own YAML says such things with keys."""

import re
from collections.abc import Iterator
from itertools import islice

from fumbles.dice.dice import Dice
from fumbles.dice.notation import DIE_LETTERS, bare_dice, parse_dice, parse_inline
from fumbles.errors import NotationError
from fumbles.loader.prose import BRACKETED
from fumbles.readers.cells import Cell
from fumbles.text import one_line

_LONGEST_TITLE = 80
_MOST_DICE = 10

# The stop, colon or dash that sets a title off from its text, and the space after that.
_AFTER_A_TITLE = r"^(?:[.:!]|\s*[-–—:](?=\s)|\s*—)?\s*"

_MAY_HAVE_DICE = re.compile(rf"(?i)[{DIE_LETTERS}][0-9%]|[0-9]d")
_WORD_AFTER_DICE = r"(?: (?P<word>[^\W\d]{2,20})\b)?"
_LINKING_WORDS = ("and", "or", "to", "on", "for", "of", "in", "at", "if", "the")


def title_and_text(cell: Cell) -> tuple[str | None, str]:
    """Split a result into its title, if it has one, and its text.

    A bold start is the title, unless it is all there is or the sentence runs on from it.
    """
    name = cell.bold_start
    if not name or len(name) > _LONGEST_TITLE:
        return None, cell.text
    if Cell(name.rstrip(".:")).spans:
        # In `**17:** You yelp. **18:** You faint.` the numbers share out a row.
        return None, cell.text
    rest = cell.text.removeprefix(name)
    text = re.sub(_AFTER_A_TITLE, "", rest)
    if not text or not _is_set_off(name, rest, text):
        return None, cell.text
    title = one_line(name).rstrip(".:-–— ")
    if rest.startswith("!"):
        title += "!"
    return title or None, text


def _is_set_off(name: str, rest: str, text: str) -> bool:
    """Whether a bold `name` stands apart. `text` is the `rest` of its cell less any punctuation."""
    ends_in_mid_word = re.match(r"\w", rest)
    if ends_in_mid_word:
        return False
    is_punctuated = name.endswith((".", ":", "!", "?")) or text != rest.lstrip(" ")
    starts_anew = text[0].isalnum() and not text[0].islower()
    return is_punctuated or starts_anew


def with_our_dice(text: str) -> str:
    """Write `[[1W4]]` and the like as `[[1d4]]`."""
    if "[[" not in text:
        return text
    return BRACKETED.sub(_translated, text)


def _translated(match: re.Match[str]) -> str:
    bracketed = match.group()
    inside = bracketed.removeprefix("[[").removesuffix("]]")
    try:
        if parse_inline(inside):
            return bracketed
        dice = parse_dice(inside)
    except NotationError:
        return bracketed
    if dice.is_number:
        return bracketed
    return f"[[{dice}]]"


def labelled_dice(text: str) -> Iterator[tuple[str, Dice]]:
    """The dice that `text` asks for, each labelled with its own words, such as `1d4 rounds`."""
    if not _MAY_HAVE_DICE.search(text):
        return
    start = 0
    for written, dice in islice(bare_dice(text), _MOST_DICE):
        outside_brackets = rf"(?<![\w\[]){re.escape(written)}(?![\w\]])"
        found = re.compile(outside_brackets + _WORD_AFTER_DICE).search(text, start)
        if not found:
            continue
        start = found.end()
        if found["word"] in _LINKING_WORDS:
            yield written, dice
        else:
            yield found.group(), dice
