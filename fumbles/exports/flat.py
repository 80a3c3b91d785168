"""A table as plain one-column tables, for formats that have no matrix and no conditions."""

from collections import Counter
from collections.abc import Iterator
from math import gcd
from typing import NamedTuple

from fumbles.dice.dice import Dice, one_die
from fumbles.dice.ranges import OPEN, Span
from fumbles.marks import Link, LiveDice, Text, Title, joined, runs
from fumbles.resolve.situation import needed_die
from fumbles.text import DITTOS, slug
from fumbles.wording.charts import Section, Selection, column_ruling
from fumbles.wording.tables import trigger_notes


class Document(NamedTuple):
    """A file to write. `stem` is its name in a folder."""

    stem: str
    text: str


def file_stem(name: str) -> str:
    """`name` as it is safe to call a file."""
    return slug(name) or "table"


def is_ditto(text: str) -> bool:
    """Whether a cell with just `text` would be read back as "the same as the row above"."""
    return text.lower() in DITTOS


class FlatRow(NamedTuple):
    """A closed range of totals, the number of `ways` to roll one of them, and what happens."""

    span: Span
    ways: int
    text: str


class FlatTable(NamedTuple):
    """One column or subtable, which stands alone.

    `part` names it, and is empty where the table has only one. `rules` say what the other tool
    cannot do by itself: when to roll, and what to add.
    """

    part: str
    stem: str
    die: Dice
    rows: list[FlatRow]
    rules: list[str]
    is_subtable: bool


def flatten(selection: Selection) -> list[FlatTable]:
    """A flat table for each column and subtable of `selection`."""
    table = selection.table
    amounts = selection.situation.amounts_in(table)
    flat = []
    stems: Counter[str] = Counter()
    for section in selection.sections():
        column = section.column
        part = ", ".join(column.when.values()) if column else section.heading
        stem = file_stem(f"{table.name} {part}")
        stems[stem] += 1
        if stems[stem] > 1:
            stem += f"-{stems[stem]}"
        # A column with no die is a d1 with one row.
        die = needed_die(table, amounts, section.die or one_die(1))
        rules = trigger_notes(section.columns, only_unusual=True)
        if column and column.chart and column.modifier:
            rules.append(f"Roll {section.roll}.")
        flat.append(FlatTable(part, stem, die, _rows(section, die), rules, is_subtable=not column))
    return flat


def pieces(text: str) -> Iterator[str]:
    """A row's text with only the marks that other tools have: dice, links, and its own title.

    All that stands between them is one plain string, so that it can be escaped as a whole.
    """
    plain = ""
    for index, run in enumerate(runs(text)):
        mark = run.innermost
        is_own_title = index == 0 and isinstance(mark, Title)
        if mark and (is_own_title or isinstance(mark, LiveDice | Link)):
            yield plain
            yield mark
            plain = ""
        else:
            plain += run.words
    yield plain


def on_one_die(flat: FlatTable) -> FlatTable:
    """The same table on one plain die, with a face for each way to roll a row."""
    reachable = [row for row in flat.rows if row.ways]
    ways_to_a_face = gcd(*(row.ways for row in reachable))
    rows = []
    high = 0
    for row in reachable:
        faces = row.ways // ways_to_a_face
        rows.append(FlatRow(Span(high + 1, high + faces), faces, row.text))
        high += faces
    return flat._replace(die=one_die(high), rows=rows)


def formula(die: Dice, with_floor: bool = True) -> str:
    """`die` as other tools spell it: every die with its count, and no d66 or z10.

    Dice Roller hangs on a minus that follows no number, so `-1d4+10` is written `10-1d4`.
    """
    if die.is_d66:
        return "1d6*10+1d6"
    terms = [f"{count}d{sides}{die.keeping}" for count, sides in die.groups]
    terms += map(formula, die.parts)
    # Other tools number faces from 1, so each die that counts shows one too many.
    too_many = sum(abs(die.keep) or count for count, _ in die.groups if die.from_zero)
    if die.bonus != too_many:
        terms.append(str(die.bonus - too_many))
    if terms[0].startswith("-"):
        added = [term for term in terms if not term.startswith("-")]
        terms = [*(added or ["0"]), *(term for term in terms if term not in added)]
    text, is_a_sum = "+".join(terms).replace("+-", "-"), len(terms) > 1
    for sign, number in die.steps:
        if sign == "+":
            text += f"{number:+}"
        else:
            text = f"({text})" if is_a_sum else text
            text = f"0-{text}" if number < 0 else f"{text}{sign.replace('x', '*')}{number}"
        is_a_sum = sign == "+" or number < 0
        if sign == "/" and with_floor:
            text = f"floor({text})"
    return text


def _rows(section: Section, die: Dice) -> list[FlatRow]:
    """Closed ranges in order. The end rows stretch to the die's ends, as they do in a roll."""
    texts: dict[Span, Text] = {}
    for entry in section.entries:
        text = joined(*entry.paragraphs, column_ruling(section.column), between="\n")
        texts |= dict.fromkeys(entry.spans or [Span(1, 1)], text)
    in_order, ways = sorted(texts), die.ways()
    rows = []
    for written in in_order:
        low, high = written
        if written == in_order[0]:
            low = min(die.lowest, high if low == -OPEN else low)
        if written == in_order[-1]:
            high = max(die.highest, low if high == OPEN else high)
        reachable = range(max(low, die.lowest), min(high, die.highest) + 1)
        count = sum(ways.get(total, 0) for total in reachable)
        rows.append(FlatRow(Span(low, high), count, texts[written]))
    return rows
