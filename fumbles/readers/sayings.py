"""Tells what a row's words say: its title, the dice to roll, and whether to roll again.

Only other formats are read this way. Our own YAML says such things with keys. Many tables need
few of these patterns, so most are left for `re` to compile on first use.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.notation import DIE_LETTERS, bare_dice, parse_dice, parse_inline
from fumbles.errors import NotationError
from fumbles.loader.prose import BRACKETED
from fumbles.readers.cells import Cell
from fumbles.text import one_line

_LONGEST_TITLE = 80
_MOST_DICE = 10
_MOST_CHARACTERS_SEARCHED = 2000

# The stop, colon or dash that sets a title off from its text, and the space after that.
_AFTER_A_TITLE = r"^(?:[.:!]|\s*[-–—:](?=\s)|\s*—)?\s*"

_MAY_HAVE_DICE = re.compile(rf"(?i)[{DIE_LETTERS}][0-9%]")
_WORD_AFTER_DICE = r"(?: (?P<word>[^\W\d]{2,20})\b)?"
_LINKING_WORDS = ("and", "or", "to", "on", "for", "of", "in", "at", "if", "the")

_BETWEEN_SENTENCES = r"(?<=[.!?:])\s+|\n| [-–—] "
_TIMES = {"twice": 2, "two": 2, "2": 2, "thrice": 3, "three": 3, "3": 3, "four": 4, "4": 4}
_ON_THIS_TABLE = r"(?: on (?:this|the same)(?: \w+)? (?:table|chart|list))"
# "Reroll" or "roll twice on this table", which ends its sentence or says what to do with the rolls.
_AGAIN = (
    r"(?i)\b(?:re-?roll"
    rf"|roll(?={_ON_THIS_TABLE}? (?:again|twice|thrice|once more|\w+ (?:more )?times)))"
    rf"(?P<here_first>{_ON_THIS_TABLE})?"
    r"(?: again)?(?: once| (?P<times>twice|thrice|two|three|four|[234]))?(?: more| again| times)*"
    rf"(?P<here_last>{_ON_THIS_TABLE})?"
    r"(?:$|[,;(]? \(?(?:and )?"
    r"(?:ignor|re-?roll|appl|combin|suffer|disregard|tak\w+ (?:both|all)).*)"
)
_CONDITION = r"(?i)\b(?:if|unless|may|can|or|otherwise|fail\w*|when\w*|each|next)\b"
_ANOTHER_KIND_OF_ROLL = r"(?i)\b(?:attack roll|to hit|sav(?:e|ing)|check|initiative|test)\b"
# "Ignoring this result", or a "reroll" that is not the first word.
_SKIPPING = r"(?i)ignor|disregard|.re-?roll"
_BEFORE_A_CLAUSE = (", ", " and ", " then ", "; ", "(")


def title_and_text(cell: Cell) -> tuple[str | None, str]:
    """Split a result into its title, if it has one, and its text.

    A bold start is the title, unless it is all there is or the sentence runs on from it.
    """
    name = cell.first_bold
    if not name or len(name) > _LONGEST_TITLE or not cell.text.startswith(name):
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


def dice_in(text: str) -> Iterator[tuple[str, Dice]]:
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


class Again(NamedTuple):
    """How many more `times` to roll on the same table, and whether those rolls skip this row."""

    times: int
    skips: bool


NOT_AGAIN = Again(times=0, skips=False)


def rolls_again(text: str) -> Again:
    """The further rolls on this table that `text` clearly asks for."""
    if "roll" not in text.lower():
        return NOT_AGAIN
    before = ""
    for sentence in re.split(_BETWEEN_SENTENCES, text[:_MOST_CHARACTERS_SEARCHED]):
        found = re.search(_AGAIN, sentence.rstrip(".!) "))
        if found and _means_this_table(found, before):
            times = found["times"] or "once"
            skipping = re.search(_SKIPPING, text[len(before) + found.start() :])
            return Again(times=_TIMES.get(times.lower(), 1), skips=bool(skipping))
        before += sentence
    return NOT_AGAIN


def _means_this_table(found: re.Match[str], before: str) -> bool:
    """Whether a "roll again" surely applies, and to this table. `before` are earlier sentences."""
    lead = found.string[: found.start()]
    if re.search(_CONDITION, lead):
        return False
    if found["here_first"] or found["here_last"]:
        return True
    if lead and not lead.endswith(_BEFORE_A_CLAUSE):
        return False
    if before.endswith(":") and re.search(_CONDITION, before):
        return False
    return not re.search(_ANOTHER_KIND_OF_ROLL, before + lead)
