"""What someone in a hurry types at the prompt, in the exact words that a script must use."""

import re
from collections.abc import Collection, Sequence

from fumbles.cli.abbreviations import one_of_each_meaning
from fumbles.fight.names import near_names
from fumbles.model.tables import Table
from fumbles.resolve.names import is_one_of, weapon_in, weapons_among
from fumbles.resolve.words import meanings, understood
from fumbles.text import fold

_OUT = ["fight", "out"]
_STEPS_AFTER_A_NAME = {
    **dict.fromkeys(["dead", "dies", "died", "killed", "fled", "flees", "out"], _OUT),
    "back": ["fight", "back"],
}
_IDLE = ("is", "are", "vs", "rolls", "rolled")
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
    """The roll that `words` are, less any idle ones, or the step of one such as `orc4 dead`."""

    def is_free(word: str) -> bool:
        return not (understood(table, word) or is_one_of(word, known))

    words = [word for word in words if not (fold(word) in _IDLE and is_free(word))]
    if len(words) > 1 and fold(words[-1]) in _STEPS_AFTER_A_NAME and is_free(words[-1]):
        return [*_STEPS_AFTER_A_NAME[fold(words[-1])], *words[:-1]]
    return words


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
