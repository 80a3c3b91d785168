"""What the words of a header or a heading say.

Columns are told apart by their shape. The words for parts settle only what shape cannot, as
where Description and Effect both hold sentences.
"""

import re

from fumbles.dice import Dice
from fumbles.dice.notation import DIE_LETTERS, parse_die
from fumbles.errors import NotationError
from fumbles.text import slug

COMMON_SIDES = (4, 6, 8, 10, 12, 20, 100)

# With no count, T4 or K9 may be a name, so those letters count only with the sides of a real die.
_ONE_DIE = (
    rf"(?:(?:\d{{1,3}}[{DIE_LETTERS}z]|[dwкд])(?:\d{{1,2}},000|\d{{1,9}}|%)(?:k[hl]\d?)?"
    rf"|[{DIE_LETTERS}z](?:100|1[02]|20|66|[468]))"
)
_DICE = re.compile(rf"(?i)(?<![^\W_])({_ONE_DIE}(?: ?[+-] ?(?:{_ONE_DIE}|\d{{1,9}}))*)(?![^\W_])")
_PERCENTILE = re.compile(r"(?i)(?<![\d\w])%|percentile")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ROLL_WORDS = _set("""
    roll rolls rolled die dice range total number jet dé dés wurf würfel tirada dado dados tiro
    rolagem worp rzut slag tärning kast hod бросок кубик
""")
_AROUND_ROLLS = _set("a the of and on result score value de du")
_COUNT_WORDS = _set("id no index row")
_WEIGHT_WORDS = _set("weight weighting chance odds probability frequency gewicht poids peso")
_NAME_WORDS = _set("name title nom titre nombre")
_PROSE_WORDS = _NAME_WORDS | _set("""
    result outcome fumble mishap injury description desc effect detail text note comment remark
    consequence flavor flavour fluff narrative narration summary entry event mechanic rule happen
    effet résultat beschreibung effekt wirkung ergebnis efecto descripción resultado
""")
_DETAIL_WORDS = _set("""
    duration round damage save saving throw dc stat penalty severity condition recovery healing
    location type category source page example tag durée dauer duración
""")
_AROUND_PARTS = _set("""
    and or of the in s game mechanical short long full what additional extra special gm dm critical
""")


def stated_dice(text: str) -> list[Dice]:
    found = []
    for notation in _DICE.findall(text) or (["d100"] if _PERCENTILE.search(text) else []):
        try:
            found.append(parse_die(notation.replace(",", "")))
        except NotationError:
            continue
    return found


def without_dice(text: str) -> str:
    return _PERCENTILE.sub(" ", _DICE.sub(" ", text))


def heads_rolls(text: str) -> bool:
    """Whether a header says only that rolls stand beneath it: `d100`, `Roll`, `dice: 1d20`."""
    if len(text) > 60:
        return False
    words = set(_words(without_dice(text))) - _AROUND_ROLLS
    return words <= _ROLL_WORDS and bool(words or _DICE.search(text) or _PERCENTILE.search(text))


def heads_count(text: str) -> bool:
    """Whether a header may stand over mere row numbers. A sheet's first row number is one."""
    return not slug(text) or text.isdigit() or _only(text, _COUNT_WORDS)


def heads_weights(text: str) -> bool:
    return _only(text, _WEIGHT_WORDS)


def heads_rival(text: str, others: list[str]) -> bool:
    """Whether a header that could name a part is a situation here: Fumble beside Critical."""
    if _only(text, _set("fumble mishap")):
        return bool(others)
    return _only(text, _set("save saving throw")) and len(others) > 1


def heads_name(text: str) -> bool:
    return _only(text, _NAME_WORDS)


def heads_prose(text: str) -> bool:
    """Whether a header names a part of a result that reads well with no label."""
    return _only(text, _PROSE_WORDS)


def heads_part(text: str) -> bool:
    """Whether a header names a part of one result, and not a situation."""
    return _only(text, _PROSE_WORDS | _DETAIL_WORDS)


def _only(text: str, known: frozenset[str]) -> bool:
    words = [word for word in _words(text) if word not in _AROUND_PARTS]
    return bool(words) and all(word in known or word.removesuffix("s") in known for word in words)


def _words(text: str) -> list[str]:
    return [word for word in slug(text).split("-") if word]
