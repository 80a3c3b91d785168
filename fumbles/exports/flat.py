"""A table as plain one-column tables, for formats that have no matrix and no conditions."""

from collections import Counter
from collections.abc import Iterator
from math import gcd
from typing import NamedTuple

from fumbles.dice.dice import Dice, one_die
from fumbles.dice.ranges import OPEN, Span
from fumbles.exports.documents import file_stem
from fumbles.marks import Link, LiveDice, Text, Title, joined, runs
from fumbles.resolve.situation import needed_die
from fumbles.wording import tables
from fumbles.wording.charts import Section, Selection, column_ruling

# A column with no die is exported as a d1 with one row.
_ALWAYS = one_die(1)
_ITS_ONLY_ROW = Span(1, 1)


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
        if section.column:
            part = ", ".join(section.column.when.values())
        else:
            part = section.heading
        stem = file_stem(f"{table.name} {part}")
        stems[stem] += 1
        if stems[stem] > 1:
            stem += f"-{stems[stem]}"
        if section.die:
            die = needed_die(table, amounts, section.die)
        else:
            die = _ALWAYS
        flat.append(
            FlatTable(
                part=part,
                stem=stem,
                die=die,
                rows=_rows(section, die),
                rules=_rules(section),
                is_subtable=section.column is None,
            )
        )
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
    """`die` as other tools spell it: every die with its count, and no d66 or z10."""
    if die.is_d66:
        return "1d6*10+1d6"
    terms = _terms(die)
    text = "+".join(terms).replace("+-", "-")
    is_sum = len(terms) > 1
    for sign, number in die.steps:
        text = _worked(text, is_sum, sign, number)
        is_sum = sign == "+"
        if sign == "/" and with_floor:
            text = f"floor({text})"
    return text


def _terms(die: Dice) -> list[str]:
    terms = [f"{count}d{sides}{_keeping(die)}" for count, sides in die.groups]
    terms += map(formula, die.parts)
    bonus = die.bonus
    if die.from_zero:
        # Other tools number faces from 1, so each die that counts shows one too many.
        bonus -= sum(abs(die.keep) or count for count, _ in die.groups)
    if bonus:
        terms.append(str(bonus))
    return terms


def _keeping(die: Dice) -> str:
    if die.keep > 0:
        return f"kh{die.keep}"
    if die.keep < 0:
        return f"kl{-die.keep}"
    return ""


def _worked(text: str, is_sum: bool, sign: str, number: int) -> str:
    if sign == "+":
        return f"{text}{number:+}"
    if is_sum:
        text = f"({text})"
    if sign == "x":
        return f"{text}*{number}"
    return f"{text}/{number}"


def _rules(section: Section) -> list[str]:
    column = section.column
    if column is None:
        return []
    rules = tables.trigger_notes([column], only_unusual=True)
    if column.chart and column.modifier:
        rules.append(f"Roll {section.roll}.")
    return rules


def _rows(section: Section, die: Dice) -> list[FlatRow]:
    """Closed ranges in order. The end rows stretch to the die's ends, as they do in a roll."""
    ruling = column_ruling(section.column)
    texts: dict[Span, Text] = {}
    for entry in section.entries:
        text = joined(*entry.paragraphs, ruling, between="\n")
        texts |= dict.fromkeys(entry.spans or [_ITS_ONLY_ROW], text)
    in_order = sorted(texts)
    lowest = die.lowest
    highest = die.highest
    ways = die.ways()
    rows = []
    for written in in_order:
        span = written
        if written == in_order[0]:
            span = _down_to(lowest, span)
        if written == in_order[-1]:
            span = _up_to(highest, span)
        reachable = range(max(span.low, lowest), min(span.high, highest) + 1)
        rows.append(FlatRow(span, sum(ways.get(total, 0) for total in reachable), texts[written]))
    return rows


def _down_to(lowest: int, span: Span) -> Span:
    if span.low == -OPEN:
        return Span(min(lowest, span.high), span.high)
    return Span(min(lowest, span.low), span.high)


def _up_to(highest: int, span: Span) -> Span:
    if span.high == OPEN:
        return Span(span.low, max(highest, span.low))
    return Span(span.low, max(highest, span.high))
