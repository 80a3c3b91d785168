"""Finds a table's header among its first rows, and tells what the words of a header say.

A header that is not among the words for parts may name a situation, such as a kind of weapon.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.notation import DIE_LETTERS, parse_die, with_sides
from fumbles.errors import NotationError
from fumbles.readers.cells import Form, Row, at, filled, is_blank, text_at
from fumbles.text import fold, one_line, slug

COMMON_SIDES = (4, 6, 8, 10, 12, 20, 100)

# With no count, T4 or K9 may be a name, so those letters count only with the sides of a real die.
_ONE_DIE = (
    rf"(?:(?:\d{{1,3}}[{DIE_LETTERS}z]|[dwкд])(?:\d{{1,2}},000|\d{{1,9}}|%)(?:k[hl]\d?)?"
    rf"|[{DIE_LETTERS}z](?:100|1[02]|20|66|[468]))"
)
# A die and whatever is added to it, standing as a word of its own.
_DICE = re.compile(rf"(?i)(?<![^\W_])({_ONE_DIE}(?: ?[+-] ?(?:{_ONE_DIE}|\d{{1,9}}))*)(?![^\W_])")
_PERCENTILE = re.compile(r"(?i)(?<![\d\w])%|percentile")

_LONGEST_ROLL_HEADER = 60
_LONGEST_HEADER = 39
_LONGEST_TITLE = 59
_MOST_TITLE_ROWS = 3
_ROWS_SAMPLED = 50
_SENTENCE_ENDS = (".", "!", "?")


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ROLL_WORDS = _vocabulary("""
    roll rolls rolled die dice range total number jet dé dés wurf würfel tirada dado dados tiro
    rolagem worp rzut slag tärning kast hod бросок кубик
""")
_AROUND_ROLLS = _vocabulary("a the of and on result score value de du")
_COUNT_WORDS = _vocabulary("id no index row")
_WEIGHT_WORDS = _vocabulary("weight weighting chance odds probability frequency gewicht poids peso")
_FUMBLE_WORDS = _vocabulary("fumble mishap")
_SAVE_WORDS = _vocabulary("save saving throw")
_NAME_WORDS = _vocabulary("name title nom titre nombre nome titel naam namn nazwa название")
_PROSE_WORDS = _NAME_WORDS | _vocabulary("""
    result outcome fumble mishap injury description desc effect detail text note comment remark
    consequence flavor flavour fluff narrative narration summary entry event mechanic rule happen
    wound scar label message msg meaning explanation
    effet résultat conséquence séquelle blessure beschreibung effekt wirkung auswirkung ergebnis
    folge efecto consecuencia descripción resultado efeito descrição effetto descrizione risultato
    gevolg resultat beskrivning efekt opis wynik эффект описание результат
""")
_PART_WORDS = _PROSE_WORDS | _vocabulary("""
    duration round damage save saving throw dc stat penalty severity condition recovery healing
    location type category source page example tag durée dauer duración
""")
_AROUND_PARTS = _vocabulary("""
    and or of the in s game mechanical short long full what additional extra special gm dm critical
""")


class End(Enum):
    """One end of a range."""

    LOW = auto()
    HIGH = auto()


_ENDS = {
    **dict.fromkeys(_vocabulary("from min low start"), End.LOW),
    **dict.fromkeys(_vocabulary("to max high end"), End.HIGH),
}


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


def without_dice(text: str) -> str:
    """`text` with a space in the place of any dice."""
    return _PERCENTILE.sub(" ", _DICE.sub(" ", text))


def as_word(header: str) -> str:
    """A header as a word, which a bare number or range cannot be: it would read as a roll."""
    word = slug(header)
    if word.replace("-", "").isdigit():
        return f"column-{word}"
    return word


def heads_rolls(text: str) -> bool:
    """Whether a header says only that rolls stand beneath it: `d100`, `Roll`, `dice: 1d20`."""
    if len(text) > _LONGEST_ROLL_HEADER:
        return False
    text = with_sides(text)
    words = set(_words(without_dice(text))) - _AROUND_ROLLS
    if words:
        return words <= _ROLL_WORDS
    return bool(_DICE.search(text) or _PERCENTILE.search(text))


def end_headed(text: str) -> tuple[End | None, str]:
    """The end of a range that a header such as `Axe min` names, if any, and its other words."""
    words = text.replace("_", " ").split()
    for word in words:
        if end := _ENDS.get(fold(word)):
            return end, " ".join(other for other in words if other != word)
    return None, text


def heads_count(text: str) -> bool:
    """Whether a header may stand over mere row numbers. A sheet's first row number is one."""
    return not slug(text) or text.isdigit() or _says_only(text, _COUNT_WORDS)


def heads_weights(text: str) -> bool:
    """Whether a header says that its numbers tell how likely each row is."""
    return _says_only(text, _WEIGHT_WORDS)


def heads_rival(text: str, situations: Sequence[str]) -> bool:
    """Whether a header that could name a part is a situation here: Fumble beside Critical."""
    if _says_only(text, _FUMBLE_WORDS):
        # Beside `Effect on the attacker`, it is the name of that effect.
        return not all(heads_prose(other.split()[0]) for other in situations)
    return _says_only(text, _SAVE_WORDS) and len(situations) > 1


def heads_name(text: str) -> bool:
    """Whether a header says that the titles of results stand beneath it."""
    return _says_only(text, _NAME_WORDS)


def heads_prose(text: str) -> bool:
    """Whether a header names a part of a result that reads well with no label."""
    return _says_only(text, _PROSE_WORDS)


def heads_part(text: str) -> bool:
    """Whether a header names a part of one result, and not a situation."""
    return _says_only(text, _PART_WORDS)


def heads_detail(text: str) -> bool:
    """Whether a header names a part of a result that needs its label, such as Duration."""
    return heads_part(text) and not heads_prose(text)


def _says_only(text: str, known: frozenset[str]) -> bool:
    words = [word for word in _words(text) if word not in _AROUND_PARTS]
    if not words:
        return False
    return all(word in known or word.removesuffix("s") in known for word in words)


def _words(text: str) -> list[str]:
    return [word for word in slug(text).split("-") if word]


class AroundHeader(NamedTuple):
    """A header, which is empty where a table has none, and the rows on either side of it."""

    above: list[Row]
    header: Row
    below: list[Row]


def find_header(rows: list[Row], roll: int) -> AroundHeader:
    """Find the header, of one row or two, among the rows above a table's first result."""
    places = [index for index, row in enumerate(rows) if not is_blank(row)]
    likely = [index for index in places if _heads_rolls_or_an_end(text_at(rows[index], roll))]
    if not likely:
        likely = [index for index in places if _could_be_a_header(rows[index], roll)]
    if not likely:
        strays = [index for index in places if at(rows[index], roll).is_roll]
        start = min(strays, default=len(rows))
        return AroundHeader(above=rows[:start], header=[], below=rows[start:])

    above = rows[: likely[-1]]
    header, *below = rows[likely[-1] :]
    if below and _holds_subheads(below[0], roll):
        header = _merged(header, below.pop(0), roll)
    elif above and _holds_groups(above[-1], header, roll):
        header = _merged(above.pop(), header, roll)
    return AroundHeader(above, header, below)


def _heads_rolls_or_an_end(text: str) -> bool:
    return heads_rolls(text) or fold(text) in _ENDS


def _could_be_a_header(row: Row, roll: int) -> bool:
    over_rolls = text_at(row, roll)
    if over_rolls[:1].isdigit():
        return False
    first, *more = filled(row)
    if more:
        return True
    return not over_rolls and first is not row[0]


def _holds_subheads(row: Row, roll: int) -> bool:
    """Whether the row under a header divides its columns further."""
    cells = filled(row)
    if text_at(row, roll) or len(cells) < 2:
        return False
    return not any(cell.text.endswith((".", "!")) for cell in cells)


def _holds_groups(row: Row, header: Row, roll: int) -> bool:
    """Whether the row over a header is needed to tell its columns apart."""
    if len(filled(row)) < 2:
        return False
    is_merged_down = at(row, roll) is at(header, roll)
    names = [fold(cell.text) for index, cell in enumerate(header) if cell.text and index != roll]
    return is_merged_down or len(set(names)) < len(names)


def _merged(groups: Row, subheads: Row, roll: int) -> Row:
    """One header from two, where each group in the upper row runs on until the next."""
    header = []
    group = ""
    for index in range(max(len(groups), len(subheads))):
        upper = at(groups, index)
        lower = at(subheads, index)
        if upper.text or not lower.text:
            group = upper.text
        if heads_rolls(lower.text):
            header.append(lower)
        elif group == lower.text:
            header.append(lower.with_text(group))
        else:
            header.append(lower.with_text(f"{group} {lower.text}"))
        if index == roll and heads_rolls(group):
            group = ""
    return header


class Unnumbered(NamedTuple):
    """The parts of a table that has no numbers."""

    titles: list[str]
    header: Row
    results: list[Row]


def split_unnumbered(rows: list[Row], form: Form) -> Unnumbered:
    """Tell the titles and the header from the results, in rows that have no numbers to go by."""
    width = max((len(filled(row)) for row in rows[:_ROWS_SAMPLED]), default=0)
    titles = _titles(rows, width)
    rows = rows[len(titles) :]
    has_columns = width > 1 and form is Form.TABLE
    if has_columns and rows and _has_only_labels(rows[0]):
        return Unnumbered(titles, header=rows[0], results=rows[1:])
    titles = [title for title in titles if not heads_part(title)]
    return Unnumbered(titles, header=[], results=rows)


def _titles(rows: list[Row], width: int) -> list[str]:
    titles = []
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        first, *more = filled(row)
        text = one_line(first.text)
        if width > 1:
            is_title = not more
        else:
            is_title = _stands_out(text, below=rows[index + 1 :], is_first=index == 0)
        if not is_title:
            break
        titles.append(text)
    return titles


def _has_only_labels(row: Row) -> bool:
    texts = [cell.text for cell in filled(row)]
    return all(len(text) <= _LONGEST_HEADER and not text.endswith(".") for text in texts)


def _stands_out(text: str, *, below: list[Row], is_first: bool) -> bool:
    """Whether a line at the top is a name or a header, and not one more result."""
    if text.endswith(_SENTENCE_ENDS):
        return False
    if heads_part(text) or heads_rolls(text):
        return True
    if not is_first or len(text) > _LONGEST_TITLE:
        return False
    if any(die.highest == len(below) for die in stated_dice(text)):
        return True
    completes_a_die = len(below) + 1 in COMMON_SIDES
    if completes_a_die:
        return False
    are_sentences = all(filled(row)[0].text.endswith(_SENTENCE_ENDS) for row in below)
    return text.endswith(":") or (len(below) > 1 and are_sentences)
