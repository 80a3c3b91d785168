"""Tells what the words of a header or a heading say.

A header that is not among the words for parts names a column to pick, such as a kind of attack.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from fumbles.dice.dice import Dice
from fumbles.dice.notation import DIE_LETTERS, parse_die, with_sides
from fumbles.errors import NotationError
from fumbles.text import slug

COMMON_SIDES = (4, 6, 8, 10, 12, 20, 100)
_LONGEST_HEADER = 60

# With no count, T4 or K9 may be a name, so those letters count only with the sides of a real die.
_ONE_DIE = (
    rf"(?:(?:\d{{1,3}}[{DIE_LETTERS}z]|[dwкд])(?:\d{{1,2}},000|\d{{1,9}}|%)(?:k[hl]\d?)?"
    rf"|[{DIE_LETTERS}z](?:100|1[02]|20|66|[468]))"
)
# A die and the dice and numbers that are added to it, but not the 10 of `+ 10 per wound`.
_DICE = re.compile(
    rf"(?i)(?<![^\W_])({_ONE_DIE}(?: ?[+-] ?(?:{_ONE_DIE}|\d{{1,9}}(?!/| (?:per|for|x)\b)))*)"
    r"(?![^\W_])"
)
# The `+ level` of `2d6 + level`. In `d20 - Melee`, the dash only sets off a name.
_ADDED = re.compile(r" ?\(?((?:\+|plus\b) ?\w[\w'/+ ]{1,40}|[-−] ?[a-z][\w' ]{1,40})")
_PERCENTILE = re.compile(r"(?i)(?<!\w)%|percentile")
_A_HEADING_FOR_FUMBLES = re.compile(
    r"(?i)fumbl|mishap|misfire|botch|blunder|crit(?:ical)?[ _-](?:miss|fail)|nat(?:ural)? 1s?\b"
    r"|patzer|maladresse|pifia"
)


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


ROLLS = _vocabulary("""
    roll rolled die dice range total number jet dé wurf würfel tirada dado tiro rolagem worp rzut
    slag tärning kast hod бросок кубик
""")
IDS = _vocabulary("id index")
_COUNTS = IDS | _vocabulary("no row")
WEIGHTS = _vocabulary("weight weighting chance odds probability frequency gewicht poids peso")
LOW_ENDS = _vocabulary("from min minimum lo low lower start")
HIGH_ENDS = _vocabulary("to upto max maximum hi high upper end")
NAMES = _vocabulary("name title nom titre nombre nome titel naam namn nazwa название")
FUMBLES = _vocabulary("fumble mishap")
SAVES = _vocabulary("save saving throw")
OUTCOMES = FUMBLES | _vocabulary("""
    result outcome blunder botch injury wound scar event entry label résultat séquelle blessure
    ergebnis resultado risultato resultat wynik результат
""")
"""The words over a whole result, or over its name if another part follows."""
NOTES = _vocabulary("note comment remark notiz anmerkung remarque nota uwagi")
TEXTS = _vocabulary("""
    description desc effect detail text consequence flavor flavour fluff narrative narration summary
    mechanic rule happen message msg meaning explanation effet conséquence beschreibung effekt
    wirkung auswirkung folge efecto consecuencia descripción efeito descrição effetto descrizione
    gevolg beskrivning efekt opis skutek эффект описание
""")
PROSE = NAMES | OUTCOMES | NOTES | TEXTS
"""The words for parts of a result that read well with no label."""
RULES = SAVES | _vocabulary("duration round damage dc penalty")
DETAILS = RULES | _vocabulary("""
    stat severity tier rating rarity condition recovery healing
    remedy cure treatment resolving required location type category source page example tag dice
    durée dauer duración
""")
LABELLED = DETAILS | WEIGHTS
"""The words for parts of a result that are shown with their label."""
PARTS = PROSE | LABELLED

_AROUND_ROLLS = _vocabulary("a the of and on result score value de du")
_AROUND_ENDS = ROLLS | _vocabulary("value result bound up")
_AROUND_PARTS = _vocabulary("""
    and or of the in s game mechanical short long full what additional extra special gm dm critical
""")


def stated_dice(text: str) -> list[Dice]:
    """The dice that a header or a heading names, in order."""
    notations = _DICE.findall(text)
    if not notations and _PERCENTILE.search(text):
        notations = ["d100"]
    dice = []
    for notation in notations:
        with suppress(NotationError):
            dice.append(parse_die(notation.replace(",", "")))
    return dice


def in_our_notation(formula: str) -> str:
    """Write another tool's dice in our notation, where the two differ."""
    if re.sub(r"[ ()]|\b1(?=d)", "", formula.lower()) in ("d6*10+d6", "10*d6+d6", "d66%"):
        return "d66"
    return formula.replace("floor(", "(")


def added_to_die(text: str) -> str:
    """What a header says to add to its die, with the sign: the `+ level` of `2d6 + level`."""
    die = _DICE.search(text)
    added = die and _ADDED.match(text, die.end())
    return added[1].strip() if added else ""


def without_dice(text: str) -> str:
    """`text` with a space in the place of any dice."""
    return _PERCENTILE.sub(" ", _DICE.sub(" ", text))


def speaks_of_fumbles(names: Iterable[str]) -> bool:
    """Whether any of a table's headings says that it is for fumbles or mishaps."""
    return any(map(_A_HEADING_FOR_FUMBLES.search, names))


def as_word(header: str) -> str:
    """A header as a word, which a bare number or range cannot be: it would read as a roll."""
    word = slug(header)
    return f"column-{word}" if word.replace("-", "").isdigit() else word


def says_only(header: str, known: frozenset[str]) -> bool:
    """Whether a header has words that are `known`, and no others that matter."""
    words = _words(header[:_LONGEST_HEADER]) - _AROUND_PARTS
    return bool(words) and all(word in known or word.removesuffix("s") in known for word in words)


def heads_rolls(header: str) -> bool:
    """Whether a header says only that rolls stand beneath it: `d100`, `Roll`, `2d6 + level`."""
    if len(header) > _LONGEST_HEADER:
        return False
    text = with_sides(header.replace(added_to_die(header), ""))
    words = _words(without_dice(text)) - _AROUND_ROLLS
    return says_only(" ".join(words), ROLLS) if words else bool(stated_dice(text))


def heads_a_count(header: str) -> bool:
    """Whether a header may stand over mere row numbers: `#`, `ID`, or nothing."""
    return not any(map(str.isalpha, header)) or says_only(header, _COUNTS)


def heads_an_end(header: str, ends: frozenset[str]) -> bool:
    """Whether a header says only that one end of each range stands beneath it: `Min roll`."""
    return says_only(" ".join(_words(without_dice(header)) - _AROUND_ENDS), ends)


@lru_cache(maxsize=1000)
def _words(text: str) -> frozenset[str]:
    return frozenset(slug(text).split("-")) - {""}
