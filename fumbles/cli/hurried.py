"""What someone in a hurry types at the prompt, in the exact words that a script must use."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from fumbles.cli.abbreviations import names_started, one_of_each_meaning
from fumbles.fight.names import near_names
from fumbles.model.effects import TARGET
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


def with_denials(words: Sequence[str]) -> list[str]:
    """`words`, in which `no shield` is `no-shield`. With a capital, `No` may be a name."""
    joined: list[str] = []
    for word in words:
        joined.append(f"{joined.pop()}-{word}" if joined[-1:] == ["no"] else word)
    return joined


def with_a_target(words: Sequence[str], table: Table, known: Collection[str]) -> list[str]:
    """`words`, in which `on orc1` is `target=orc1`."""
    for place, (word, following) in enumerate(pairwise(words)):
        if fold(word) not in _BEFORE_A_TARGET or not _is_free(word, table, known):
            continue
        is_whole = is_one_of(following, known) or near_names(following, known)
        meant = [following] if is_whole else names_started(following, known)
        if len(meant) == 1:
            return [*words[:place], f"{TARGET}={meant[0]}", *words[place + 2 :]]
    return list(words)


def as_a_step(words: Sequence[str], table: Table, known: Collection[str]) -> list[str] | None:
    """The step that words such as `orc4 dead` stand for, if any."""
    for end, others in ((words[-1], words[:-1]), (words[0], words[1:])):
        step = _STEPS_BESIDE_A_NAME.get(fold(end))
        if step and others and _is_free(end, table, known) and not names_started(end, known):
            return [*step, *(word for word in others if fold(word) not in _BEFORE_A_STEP)]
    return None


def mended(word: str, table: Table, known: Collection[str], commands: Collection[str]) -> str:
    """The only name or word that `word` is one slip away from, if it means nothing as it is.

    One with a capital can only be a name. No slip is taken for a weapon that nobody has, or is
    mended if it could as well be one of the `commands`.
    """
    weapons = [fold(name) for name in weapons_among(known)]
    if not _is_free(word, table, [*known, *weapons]) or re.search("[=@/]", word):
        return word
    people = [name for name in known if not weapon_in(name)]
    meant = [name for name in people if near_names(word, [name, *name.split()])]
    if word.islower() and len(word) >= _SHORTEST_WORD_WITH_A_SLIP:
        meant += one_of_each_meaning(table, near_names(word, [*weapons, *meanings(table)]))
    return meant[0] if len(meant) == 1 and not near_names(word, commands) else word


def _is_free(word: str, table: Table, known: Collection[str]) -> bool:
    return not (understood(table, word) or is_one_of(word, known))
