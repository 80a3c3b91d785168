"""What the words of a header or a heading say."""

import re

from fumbles.dice import Dice, parse_die
from fumbles.errors import NotationError
from fumbles.text import slug

_ONE_DIE = r"\d{0,3}[dw](?:\d{1,2},000|\d{1,9}|%)"
_DICE = re.compile(rf"(?i)(?<![^\W_])({_ONE_DIE}(?: ?[+-] ?(?:{_ONE_DIE}|\d{{1,9}}))*)(?![^\W_])")
_PERCENTILE = re.compile(r"(?i)(?<![\d\w])%|percentile")
_ROLL_WORDS = frozenset(
    "roll rolls rolled die dice range total "  # noqa: SIM905
    "jet dé dés wurf würfel tirada dado dados tiro rolagem worp rzut".split()
)
_FILLER_WORDS = frozenset("a the of and on result score value de du".split())  # noqa: SIM905
_NAME_WORDS = frozenset({"name", "title", "nom", "titre", "nombre"})
_PROSE_WORDS = _NAME_WORDS | frozenset(
    "result outcome fumble mishap description desc effect detail text note comment "  # noqa: SIM905
    "consequence flavor flavour fluff narrative narration summary entry event mechanic mechanical "
    "game rule short long full what happens happen additional extra special gm dm critical "
    "failure miss effet résultat beschreibung effekt wirkung ergebnis efecto "
    "descripción resultado remark".split()
)
_DETAIL_WORDS = frozenset(
    "duration damage save saving throw dc penalty severity condition recovery type category "  # noqa: SIM905
    "source page example tag durée dauer duración".split()
)


def stated_dice(text: str) -> list[Dice]:
    found = []
    for notation in _DICE.findall(text) or (["d100"] if _PERCENTILE.search(text) else []):
        try:
            found.append(parse_die(notation.lower().replace("w", "d").replace(",", "")))
        except NotationError:
            continue
    return found


def without_dice(text: str) -> str:
    return _PERCENTILE.sub(" ", _DICE.sub(" ", text))


def heads_rolls(text: str) -> bool:
    """Whether a header says only that rolls stand beneath it: `d100`, `Roll`, `dice: 1d20`."""
    if len(text) > 60:
        return False
    words = set(_words(without_dice(text))) - _FILLER_WORDS
    return words <= _ROLL_WORDS and bool(words or _DICE.search(text) or _PERCENTILE.search(text))


def heads_name(text: str) -> bool:
    return _only(text, _NAME_WORDS)


def heads_prose(text: str) -> bool:
    """Whether a header names a part of a result that reads well with no label."""
    return _only(text, _PROSE_WORDS)


def heads_part(text: str) -> bool:
    """Whether a header names a part of one result, and not a situation."""
    return _only(text, _PROSE_WORDS | _DETAIL_WORDS)


def _only(text: str, known: frozenset[str]) -> bool:
    words = [word for word in _words(text) if word not in {"and", "or", "of", "the", "in", "s"}]
    return bool(words) and all(word in known or word.removesuffix("s") in known for word in words)


def _words(text: str) -> list[str]:
    return [word for word in slug(text).split("-") if word]
