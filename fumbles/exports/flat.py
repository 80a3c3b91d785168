"""A table as plain one-column tables, for formats that have no matrix and no conditions."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fumbles.answer import marks
from fumbles.answer.marks import stretches
from fumbles.dice import Dice
from fumbles.dice.notation import parse_dice
from fumbles.dice.ranges import OPEN, Span
from fumbles.resolve.situation import needed_die
from fumbles.text import slug
from fumbles.wording import tables
from fumbles.wording.charts import Section, Selection, column_ruling

_ALWAYS = Dice(((1, 1),))


class Document(NamedTuple):
    """A file to write. `stem` is its name in a folder."""

    stem: str
    text: str


class FlatRow(NamedTuple):
    span: Span
    ways: int
    text: str


class FlatTable(NamedTuple):
    """`part` names the column or subtable, and is empty where the table has only one.

    `rules` say what the other tool cannot do by itself: when to roll, and what to add.
    """

    part: str
    stem: str
    die: Dice
    rows: list[FlatRow]
    rules: list[str]
    is_subtable: bool


class Piece(NamedTuple):
    """A stretch of a row's text. `kind` is the mark for dice, a subtable or the row's title."""

    text: str
    kind: str = ""

    @property
    def dice(self) -> Dice | None:
        return parse_dice(self.text) if self.kind == marks.DICE else None


def flatten(selection: Selection) -> list[FlatTable]:
    table, flat = selection.table, []
    amounts = selection.situation.amounts_in(table)
    stems: Counter[str] = Counter()
    for section in selection.sections():
        column = section.column
        part = ", ".join(column.when.values()) if column else section.heading
        die = needed_die(table, amounts, section.die) if section.die else _ALWAYS
        stem = file_stem(f"{table.name} {part}")
        stems[stem] += 1
        stem += f"-{stems[stem]}" if stems[stem] > 1 else ""
        rules = tables.trigger_notes([column], only_unusual=True) if column else []
        rules += [f"Roll {section.roll}."] if column and column.chart and column.modifier else []
        flat.append(FlatTable(part, stem, die, _rows(section, die), rules, column is None))
    return flat


def pieces(text: str) -> Iterator[Piece]:
    plain = ""
    for index, (words, kinds) in enumerate(stretches(text)):
        kind = kinds[-1:]
        if kind in (marks.DICE, marks.SUBTABLE) or (kind == marks.TITLE and not index):
            yield from (Piece(plain), Piece(words, kind))
            plain = ""
        else:
            plain += words
    yield Piece(plain)


def file_stem(name: str) -> str:
    return slug(name) or "table"


def formula(die: Dice) -> str:
    """`die` as other tools spell it: every die with its count, and no d66 or z10."""
    if die.is_d66:
        return "1d6*10+1d6"
    kept = f"k{'h' if die.keep > 0 else 'l'}{abs(die.keep)}" if die.keep else ""
    terms = [f"{count}d{sides}{kept}" for count, sides in die.groups] + list(
        map(formula, die.parts)
    )
    bonus = die.bonus - die.from_zero * sum(abs(die.keep) or count for count, _ in die.groups)
    text = "+".join([*terms, *([str(bonus)] if bonus else [])]).replace("+-", "-")
    is_sum = len(terms) + bool(bonus) > 1
    for sign, number in ([("x", die.times)] if die.times != 1 else []) + list(die.steps):
        whole = f"({text})" if is_sum else text
        worked = {
            "+": f"{text}{number:+}",
            "x": f"{whole}*{number}",
            "/": f"floor({whole}/{number})",
        }
        text, is_sum = worked[sign], sign == "+"
    return text


def _rows(section: Section, die: Dice) -> list[FlatRow]:
    """Closed ranges in order. The end rows stretch to the die's ends, as they do in a roll."""
    ruling = column_ruling(section.column)
    cells = sorted(
        (span, "\n".join(filter(None, [*entry.paragraphs, ruling])))
        for entry in section.entries
        for span in entry.spans or [Span(1, 1)]
    )
    lowest, highest, ways = die.lowest, die.highest, die.ways()
    rows = []
    for index, ((low, high), text) in enumerate(cells):
        if index == 0:
            low = min(lowest, high if low == -OPEN else low)
        if index == len(cells) - 1:
            high = max(highest, low if high == OPEN else high)
        totals = range(max(low, lowest), min(high, highest) + 1)
        rows.append(FlatRow(Span(low, high), sum(ways.get(total, 0) for total in totals), text))
    return rows
