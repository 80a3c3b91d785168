"""Tells whether a row's words roll again on their own table, how often, and skipping what.

A further roll that was not meant spoils an answer, while one that is missed costs the game master
a keystroke. So the words stay mere text unless they always apply and surely mean this table.
`tests/readers/test_again.py` has examples of each pattern, and of what it must not take.
"""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from fumbles.dice.ranges import ABOVE, BELOW, Range, try_range
from fumbles.text import slug

_MOST_CHARACTERS_SEARCHED = 2000
_MOST_WORDS_IN_A_CASE = 3

# The space after a sentence, or after a label such as `Melee:` or `Melee -`.
_BETWEEN_SENTENCES = r"(?<=[.!?:])\s+|\n|(?<= [-–—]) "
_LABEL_ENDS = (":", "-", "–", "—")
_BEFORE_A_CLAUSE = (", ", " and ", " then ", "; ", "(")

_TIMES = {"twice": 2, "two": 2, "2": 2, "thrice": 3, "three": 3, "3": 3, "four": 4, "4": 4}
# "This table" or "the fumble chart", with the words that say which.
_A_TABLE = r"(?P<{}>(?:(?!on )\w+ ){{1,4}}?)(?:table|chart|list)"
# "Again", "twice more" or "3 more times in all".
_HOW_OFTEN = (
    r"(?: again)?(?: once| (?P<times>twice|thrice|two|three|four|[234]))?"
    r"(?: more| again| times)*(?: in all)?"
)
# What to do with the rolls: "ignoring this result", or "if you get this again, reroll".
_WHAT_TO_DO = (
    r"[,;(]? \(?(?:and )?(?:ignor|re-?roll|appl|combin|suffer|disregard|tak\w+ (?:both|all)"
    r"|if (?:you (?:get|roll) )?this (?:again|result|comes up)).*"
)
# "Roll twice on this table, ignoring this result", up to the end of its sentence.
_AGAIN = (
    rf"(?i)\b(?P<verb>re-?roll|roll)(?: (?:on )?{_A_TABLE.format('table_first')})?"
    rf"(?P<how_often>{_HOW_OFTEN})(?: on {_A_TABLE.format('table_last')})?"
    rf"(?:$|(?P<what_to_do>{_WHAT_TO_DO}))"
)
_WORDS_FOR_THIS_TABLE = ("the", "critical")
# A title under which "the fumble table" is another one.
_TABLE_OF_HITS = r"(?i)\bcrit(?:ical)?s?\b(?![ _-](?:miss|fail))|injur|wound"

_CONDITION = r"(?i)\b(?:if|unless|may|can|or|otherwise|else|fail\w*|when\w*|while|each|next|only)\b"
# The start of a case, as in "For damage,", "With a bow," or "On a 1,".
_OPENS_A_CASE = r"(?i)(?:^|[(;] ?)(?:for|with|without|against|on|in|using|no|not|should)\b[^,;]*, $"
# A label such as `Melee:`, `Ranged weapons -` or `No shield:`.
_KIND_OF_ATTACK = (
    r"(?i)(?:(?:melee|ranged?|missiles?|thrown|unarmed|natural|spells?|magic(?:al)?)"
    r"(?: (?:weapon|attack)s?)?|no (?:shield|weapon|armou?r|helm|all[yi]|target)\w*)\W+"
)
# After "make a save", to roll again is to roll that save again.
_ANOTHER_KIND_OF_ROLL = (
    r"(?i)\b(?:attack roll|next (?:attack|roll)|to hit|sav(?:e|ing)|check|initiative|test"
    r"|(?:dis)?advantage|(?:for|roll|double|its|the|your) (?:\w+ )?damage)\b"
)
# "Roll twice, and take the worse" gives one result.
_NOT_FOR_MORE_RESULTS = (
    r"(?i)\bthe (?:high|low|wors|be[st])(?:er|est|ter|e|t)\b|\b(?:as|for) damage"
)
# "Ignoring this result", or a "reroll" that is not the first word, up to the end of its clause.
_SKIPPING = r"(?i)(?:ignor|disregard|.re-?roll)(?P<what>.*?)(?:[.;!)\n]|(?:,| and) (?!and |\d)|$)"
_AFTER_THE_TOTALS = r"(?i)(?:,|'?s| results?| rolls?| again| this time| if .*)+$"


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
    sentences = re.split(_BETWEEN_SENTENCES, text[:_MOST_CHARACTERS_SEARCHED])
    for place, sentence in enumerate(sentences):
        found = re.search(_AGAIN, sentence.rstrip(".!) "))
        earlier, later = sentences[:place], sentences[place + 1 :]
        if found and _always_applies(found, earlier) and _means_this_table(found, earlier, names):
            skipping = re.search(_SKIPPING, " ".join([sentence[found.start() :], *later]))
            ignored = _totals_named(skipping["what"]) if skipping else ()
            times = _TIMES.get((found["times"] or "").lower(), 1)
            return NOT_AGAIN if ignored is None else Again(times, bool(skipping), ignored)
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
