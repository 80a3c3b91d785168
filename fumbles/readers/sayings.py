"""What a row's words say: its title, the dice to roll, and whether to roll again.

Only other formats are read this way. Our own YAML says such things with keys.
"""

import re
from collections.abc import Iterator

from fumbles.dice import Dice
from fumbles.dice.notation import DIE_LETTERS, bare_dice, parse_dice, parse_inline
from fumbles.errors import NotationError
from fumbles.loader.texts import BRACKETED
from fumbles.readers.cells import Cell
from fumbles.text import one_line

_LONGEST_TITLE = 80
_MOST_DICE = 10
_MAY_HAVE_DICE = re.compile(rf"(?i)[{DIE_LETTERS}][0-9%]")
_TIMES = {"twice": 2, "two": 2, "2": 2, "thrice": 3, "three": 3, "3": 3, "four": 4, "4": 4}
_HERE = r"(?: on (?:this|the same)(?: \w+)? (?:table|chart|list))"
_AGAIN = re.compile(
    rf"(?i)\b(?:re-?roll|roll(?={_HERE}? (?:again|twice|thrice|once more|\w+ (?:more )?times)))"
    rf"(?P<here>{_HERE})?(?: again)?(?: once| (?P<times>twice|thrice|two|three|four|[234]))?"
    rf"(?: more| again| times)*(?P<there>{_HERE})?"
    r"(?P<rest>$|[,;(]? \(?(?:and )?"
    r"(?:ignor|re-?roll|appl|combin|suffer|disregard|tak\w+ (?:both|all)).*)"
)
_UNCERTAIN = re.compile(r"(?i)\b(?:if|unless|may|can|or|otherwise|fail\w*|when\w*|each|next)\b")
_ANOTHER_ROLL = re.compile(r"(?i)\b(?:attack roll|to hit|sav(?:e|ing)|check|initiative|test)\b")


def title_and_text(cell: Cell) -> tuple[str | None, str]:
    """A bold start is the title, unless it is all there is or the sentence runs on from it."""
    name = cell.bold[0] if cell.bold else ""
    rest = cell.text[len(name) :]
    if not (0 < len(name) <= _LONGEST_TITLE and cell.text.startswith(name)):
        return None, cell.text
    text = re.sub(r"^(?:[.:!]|\s*[-–—:](?=\s)|\s*—)?\s*", "", rest)
    starts_anew = text[:1].isalnum() and not text[0].islower()
    is_set_off = name[-1] in ".:!?" or text != rest.lstrip(" ") or starts_anew
    if not (text and is_set_off and re.match(r"\W", rest)):
        return None, cell.text
    return one_line(name).rstrip(".:-–— ") + ("!" if rest.startswith("!") else "") or None, text


def with_our_dice(text: str) -> str:
    """`text` with `[[1W4]]` and the like as `[[1d4]]`."""

    def translated(match: re.Match[str]) -> str:
        try:
            is_foreign = not parse_inline(match[1]) and not parse_dice(match[1]).is_number
        except NotationError:
            return match[0]
        return f"[[{parse_dice(match[1])}]]" if is_foreign else match[0]

    return BRACKETED.sub(translated, text) if "[[" in text else text


def dice_in(text: str) -> Iterator[tuple[str, Dice]]:
    """The dice that `text` asks for, each labelled with its own words, such as `1d4 rounds`."""
    start = 0
    for _, (written, dice) in (
        zip(range(_MOST_DICE), bare_dice(text), strict=False) if _MAY_HAVE_DICE.search(text) else ()
    ):
        place = re.compile(rf"(?<![\w\[]){re.escape(written)}(?![\w\]])(?: [^\W\d]{{2,20}}\b)?")
        if found := place.search(text, start):
            start = found.end()
            is_link = re.search(r" (?:and|or|to|on|for|of|in|at|if|the)$", found[0])
            yield written if is_link else found[0], dice


def rolls_again(text: str) -> tuple[int, bool]:
    """How many more rolls on this table `text` clearly asks for, and if they skip this row."""
    if "roll" not in text.lower():
        return 0, False
    before = ""
    for sentence in re.split(r"(?<=[.!?:])\s+|\n| [-–—] ", text[:2000]):
        found = _AGAIN.search(sentence.rstrip(".!) "))
        lead = sentence[: found.start()] if found else ""
        if found and not _UNCERTAIN.search(lead):
            stands_alone = not lead or lead.endswith((", ", " and ", " then ", "; ", "("))
            is_here = found["here"] or found["there"]
            is_about_another = _ANOTHER_ROLL.search(before + lead) or (
                before.endswith(":") and _UNCERTAIN.search(before)
            )
            if is_here or (stands_alone and not is_about_another):
                skips = re.search(
                    r"(?i)ignor|disregard|.re-?roll", text[len(before) + found.start() :]
                )
                return _TIMES.get((found["times"] or "").lower(), 1), bool(skips)
        before += sentence
    return 0, False
