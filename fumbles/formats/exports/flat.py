"""A table as plain one-column tables, for formats that have no matrix and no conditions."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.ranges import OPEN, Span
from fumbles.model import Column, Table
from fumbles.resolve.situation import Situation, needed_die
from fumbles.text import sentence, slug
from fumbles.wording import charts as sections

_ALWAYS = Dice(((1, 1),))


class Selection(NamedTuple):
    table: Table
    columns: Sequence[Column]
    situation: Situation


class Document(NamedTuple):
    """A file to write. `stem` is its name in a folder."""

    stem: str
    text: str


class FlatRow(NamedTuple):
    span: Span
    ways: int
    text: str


class FlatTable(NamedTuple):
    """`part` names the column or subtable, and is empty where the table has only one."""

    part: str
    stem: str
    die: Dice
    rows: list[FlatRow]


def flatten(selection: Selection) -> list[FlatTable]:
    table, columns, situation = selection
    flat = []
    stems: Counter[str] = Counter()
    for section in sections.as_lists(table, columns, situation.facts):
        part = ", ".join(section.column.when.values()) if section.column else section.heading
        die = needed_die(table, situation, section.die) if section.die else _ALWAYS
        stem = file_stem(f"{table.name} {part}")
        stems[stem] += 1
        stem += f"-{stems[stem]}" if stems[stem] > 1 else ""
        flat.append(FlatTable(part, stem, die, _rows(section, die)))
    return flat


def file_stem(name: str) -> str:
    return slug(name) or "table"


def formula(die: Dice) -> str:
    """`die` as other tools spell it: with the count of every die, and 66 sides as `d66`."""
    terms = [f"{count:+}d{sides}" for count, sides in die.groups]
    bonus = f"{die.bonus:+}" if die.bonus else ""
    return "".join(terms).lstrip("+") + bonus + (f"*{die.times}" if die.times != 1 else "")


def _rows(section: sections.Section, die: Dice) -> list[FlatRow]:
    """Closed ranges in order. The end rows stretch to the die's ends, as they do in a roll."""
    ruling = sections.column_ruling(section.column)
    cells = sorted(
        (span, "\n".join(filter(None, [_whole_text(entry), ruling])))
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


def _whole_text(entry: sections.Entry) -> str:
    cases = "\n".join(filter(None, map(str, entry.cases)))
    title = entry.result.title
    if title and cases:
        return sentence(title) + ("\n" if entry.cases[0].conditions else " ") + cases
    return title or cases or "Nothing happens."
