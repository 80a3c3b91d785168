"""What someone in a hurry types at the prompt, in the exact words that a script must use."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from fumbles.cli.abbreviations import names_started, one_of_each_meaning
from fumbles.fight.names import near_names
from fumbles.model.tables import Table
from fumbles.resolve.names import is_one_of, weapon_in, weapons_among
from fumbles.resolve.words import meanings, understood
from fumbles.text import fold

_OUT = ["fight", "out"]
_STEPS_BESIDE_A_NAME = {
    **dict.fromkeys(["dead", "dies", "died", "kill", "killed", "fled", "flees", "out"], _OUT),
    "back": ["fight", "back"],
}
_BEFORE_A_STEP = ("is", "are")
_BEFORE_A_TARGET = ("vs", "on", "at", "against")
# In a shorter one, a slip is as likely to be another word: `and` is no `wand`.
_SHORTEST_WORD_WITH_A_SLIP = 4


def with_denials(words: Sequence[str], known: Collection[str]) -> list[str]:
    """`words`, in which `no shield` is `no-shield`."""
    joined: list[str] = []
    for word in words:
        if joined and fold(joined[-1]) == "no" and not is_one_of("no", known):
            joined[-1] += f"-{word}"
        else:
            joined.append(word)
    return joined


def as_a_command(words: Sequence[str], table: Table, known: Collection[str]) -> list[str]:
    """The step of words such as `orc4 dead`, or else their roll, less the `on` of `on orc4`."""

    def is_free(word: str) -> bool:
        return not (understood(table, word) or is_one_of(word, known))

    def is_a_link(word: str, following: str) -> bool:
        is_a_name = names_started(following, known) or near_names(following, known)
        return fold(word) in _BEFORE_A_TARGET and is_free(word) and bool(is_a_name)

    for end, others in ((words[-1], words[:-1]), (words[0], words[1:])):
        step = _STEPS_BESIDE_A_NAME.get(fold(end))
        if step and others and is_free(end) and not names_started(end, known):
            return [*step, *(word for word in others if fold(word) not in _BEFORE_A_STEP)]
    return [word for word, following in pairwise([*words, ""]) if not is_a_link(word, following)]


def mended(word: str, table: Table, known: Collection[str], commands: Collection[str]) -> str:
    """The only name or word that `word` is one slip away from, if it means nothing as it is.

    A slip that could as well be one of the `commands` is left as it is.
    """
    names = [*known, *weapons_among(known)]
    if understood(table, word) or is_one_of(word, names) or re.search("[=@/]", word):
        return word
    people = [name for name in known if not weapon_in(name)]
    meant = [name for name in people if near_names(word, [name, *name.split()])]
    if len(word) >= _SHORTEST_WORD_WITH_A_SLIP:
        words = [*map(fold, weapons_among(known)), *meanings(table), *table.weapons]
        meant += one_of_each_meaning(table, near_names(word, words))
    return meant[0] if len(meant) == 1 and not near_names(word, commands) else word
