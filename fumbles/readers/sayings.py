"""Tells what a row's words say: its title, the dice to roll, and whether it rolls again.

Only other formats are read this way, since our own YAML says such things with keys. A further roll
that was not meant spoils an answer, while one that is missed costs the game master a keystroke. So
the words stay mere text unless they are sure.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.notation import DIE_LETTERS, bare_dice, parse_dice, parse_inline
from fumbles.dice.ranges import ABOVE, BELOW, Range, try_range
from fumbles.errors import NotationError
from fumbles.loader.prose import BRACKETED
from fumbles.readers.cells import Cell, Tally
from fumbles.text import one_line, printable, slug

_SIGN_OF_MARKUP = re.compile(r"<[\w!/]|&#?\w+;|\*\*|\[/\w+\]")
_LONGEST_TITLE = 80
_MOST_DICE = 10

# The stop, colon or dash that sets a title off from its text, and the space after that.
_AFTER_A_TITLE = r"^(?:[.:!]|\s*[-–—:](?=\s)|\s*—)?\s*"

_MAY_HAVE_DICE = re.compile(rf"(?i)[{DIE_LETTERS}][0-9%]|[0-9]d")
_WORD_AFTER_DICE = r"(?: (?P<word>[^\W\d]{2,20})\b)?"
_LINKING_WORDS = ("and", "or", "to", "on", "for", "of", "in", "at", "if", "the")

_MOST_CHARACTERS_SEARCHED = 2000
_MOST_WORDS_IN_A_CASE = 3

# The space after a sentence, or after a label such as `Melee:` or `Melee -`.
_BETWEEN_SENTENCES = r"(?<=[.!?:])\s+|\n|(?<= [-–—]) "
_LABEL_ENDS = (":", "-", "–", "—")
_BEFORE_A_CLAUSE = (", ", " and ", " then ", "; ", "(")

_TIMES = {"twice": 2, "two": 2, "2": 2, "thrice": 3, "three": 3, "3": 3, "four": 4, "4": 4}
# "This table" or "the fumble chart", with the words that say which.
_A_TABLE = r"(?P<{}>(?:(?!on )\w+ ){{1,4}}?)(?:table|chart|list)"
_HOW_OFTEN = (
    r"(?: again)?(?: once| (?P<times>twice|thrice|two|three|four|[234]))?"
    r"(?: more| again| times)*(?: in all)?"
)
# What to do with the rolls: "ignoring this result", or "if you get this again, reroll".
_WHAT_TO_DO = (
    r"[,;(]? \(?(?:and )?(?:ignor|re-?roll|appl|combin|suffer|disregard|tak\w+ (?:both|all)"
    r"|if (?:you (?:get|roll) )?this (?:again|result|comes up)).*"
)
_AGAIN = (
    rf"(?i)\b(?P<verb>re-?roll|roll)(?: (?:on )?{_A_TABLE.format('table_first')})?"
    rf"(?P<how_often>{_HOW_OFTEN})(?: on {_A_TABLE.format('table_last')})?"
    rf"(?:$|(?P<what_to_do>{_WHAT_TO_DO}))"
)
_WORDS_FOR_THIS_TABLE = ("the", "critical")
_TABLE_OF_HITS = r"(?i)\bcrit(?:ical)?s?\b(?![ _-](?:miss|fail))|injur|wound"

_CONDITION = r"(?i)\b(?:if|unless|may|can|or|otherwise|else|fail\w*|when\w*|while|each|next|only)\b"
# The start of a case, as in "For damage,", "With a bow," or "On a 1,".
_OPENS_A_CASE = r"(?i)(?:^|[(;] ?)(?:for|with|without|against|on|in|using|no|not|should)\b[^,;]*, $"
# A label such as `Melee:`, `Ranged weapons -` or `No shield:`.
_KIND_OF_ATTACK = (
    r"(?i)(?:(?:melee|ranged?|missiles?|thrown|unarmed|natural|spells?|magic(?:al)?)"
    r"(?: (?:weapon|attack)s?)?|no (?:shield|weapon|armou?r|helm|all[yi]|target)\w*)\W+"
)
_ANOTHER_KIND_OF_ROLL = (
    r"(?i)\b(?:attack roll|next (?:attack|roll)|to hit|sav(?:e|ing)|check|initiative|test"
    r"|(?:dis)?advantage|(?:for|roll|double|its|the|your) (?:\w+ )?damage)\b"
)
_NOT_FOR_MORE_RESULTS = (
    r"(?i)\bthe (?:high|low|wors|be[st])(?:er|est|ter|e|t)\b|\b(?:as|for) damage"
)
# "Ignoring this result", or a "reroll" that is not the first word, up to the end of its clause.
_SKIPPING = r"(?i)(?:ignor|disregard|.re-?roll)(?P<what>.*?)(?:[.;!)\n]|(?:,| and) (?!and |\d)|$)"
_AFTER_THE_TOTALS = r"(?i)(?:,|'?s| results?| rolls?| again| this time| if .*)+$"


def check_pasted_markup(text: str, tally: Tally) -> None:
    """Refuse cells with so much markup in their `text` that it would take too long to read."""
    tally.check_markup(len(_SIGN_OF_MARKUP.findall(text)), limits.MARKUP_IN_CELLS)


def without_markup(cell: Cell) -> Cell:
    """A cell of a sheet or of plain data, less any HTML, bold or forum code that was pasted in."""
    if not _SIGN_OF_MARKUP.search(cell.text):
        return cell
    # Few sheets have any, and the two parsers take a while to import.
    from fumbles.readers.markdown import marked_up

    return marked_up(cell)


def without_colours(text: str) -> str:
    """A value from JSON or YAML, whose own escapes may have hidden a terminal's until now."""
    return printable(re.sub(r"\x1b\[[0-9;]{0,40}[A-Za-z]", "", text))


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


class Again(NamedTuple):
    """How many more `times` to roll on the same table.

    If those rolls `skip` anything, that is this row, and any totals that it names as `ignored`.
    """

    times: int
    skips: bool
    ignored: Range = ()


NOT_AGAIN = Again(times=0, skips=False)


def names_for(titles: Iterable[str], other_titles: Iterable[str]) -> frozenset[str]:
    """The words by which a row may speak of its own table, as in "on the mishap table".

    A table is taken for the fumble table, unless it is for hits or another in its file is.
    """
    title = " ".join(titles)
    is_for_hits = re.search(_TABLE_OF_HITS, title)
    has_a_rival = "fumble" in stems_of(" ".join(other_titles))
    if is_for_hits or has_a_rival:
        return stems_of(title)
    return stems_of(title) | {"fumble"}


def rolls_again(text: str, names: Collection[str]) -> Again:
    """The further rolls that `text` clearly asks for on its own table, which goes by `names`."""
    if "roll" not in text.lower():
        return NOT_AGAIN
    earlier: list[str] = []
    for sentence in re.split(_BETWEEN_SENTENCES, text[:_MOST_CHARACTERS_SEARCHED]):
        found = re.search(_AGAIN, sentence.rstrip(".!) "))
        if found and _always_applies(found, earlier) and _means_this_table(found, earlier, names):
            times = found["times"] or "once"
            from_there = text[sum(map(len, earlier)) + len(earlier) + found.start() :]
            skipping = re.search(_SKIPPING, from_there)
            ignored = _totals_named(skipping["what"]) if skipping else ()
            if ignored is None:
                return NOT_AGAIN
            return Again(_TIMES.get(times.lower(), 1), bool(skipping), ignored)
        earlier.append(sentence)
    return NOT_AGAIN


def _totals_named(words: str) -> Range | None:
    """The totals in "results above 90", or None where the words have numbers that are no range."""
    words = re.sub(r"(?i)between (\d+) and ", r"\1-", words)
    totals = re.search(rf"(?i)(?:\b(?:{ABOVE}|{BELOW})(?: than)? |[<>≤≥]=? ?)?\d.*", words)
    return try_range(re.sub(_AFTER_THE_TOTALS, "", totals[0])) if totals else ()


def _always_applies(found: re.Match[str], earlier: list[str]) -> bool:
    """Whether the words stand under no condition, in their own sentence or in a label before it."""
    lead = found.string[: found.start()]
    if re.search(_CONDITION, lead) or re.search(_OPENS_A_CASE, lead):
        return False
    if not earlier:
        return True
    label = earlier[-1]
    if label.endswith("?"):
        return False
    if not label.endswith(_LABEL_ENDS):
        return True
    if re.search(_CONDITION, label) or re.fullmatch(_KIND_OF_ATTACK, label):
        return False
    is_in_brackets = label.count("(") > label.count(")")
    # At the start of a row a short label is its title, and further on it is one of its cases.
    is_a_case = len(earlier) > 1 and len(slug(label).split("-")) <= _MOST_WORDS_IN_A_CASE
    return not (is_in_brackets or is_a_case)


def _means_this_table(found: re.Match[str], earlier: list[str], names: Collection[str]) -> bool:
    asks_for_more = found["how_often"] or found["verb"].lower() != "roll"
    if not asks_for_more or re.search(_NOT_FOR_MORE_RESULTS, found["what_to_do"] or ""):
        return False
    if table := found["table_first"] or found["table_last"]:
        says_this = table.lower().startswith(("this ", "the same "))
        return says_this or stems_of(table) <= {*_WORDS_FOR_THIS_TABLE, *names}
    lead = found.string[: found.start()]
    if lead and not lead.endswith(_BEFORE_A_CLAUSE):
        return False
    return not re.search(_ANOTHER_KIND_OF_ROLL, " ".join([*earlier, lead]))


def stems_of(text: str) -> frozenset[str]:
    """The words of a table's name, in the form in which they are compared."""
    return frozenset(word.removesuffix("s") for word in slug(text).split("-"))
