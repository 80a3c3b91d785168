"""What is said of a table as a whole: its size, when it is rolled, its notes and its words."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import range_text
from fumbles.marks import Text
from fumbles.model.tables import NATURAL_ONE, Column, Confirmation, Input, Table, Trigger
from fumbles.text import counted, listed
from fumbles.wording.phrases import RULING, ruling_line
from fumbles.wording.saves import needing

FIRST_ONLY = "Only a round's first attack can fumble."


class Explained(NamedTuple):
    """One of a table's words, and what it means."""

    word: str
    meaning: str


def dice_of(table: Table) -> str:
    """The dice that the table's columns are rolled with, such as `d6 or no die`."""
    return " or ".join(dict.fromkeys(map(_die_name, table.columns)))


def size_of(table: Table) -> str:
    """The table in figures, such as `d20, 20 rows, 6 columns`, with the layout it was read in."""
    rows = max(len(column.results) for column in table.columns)
    size = f"{dice_of(table)}, {counted(rows, 'row')}, {counted(len(table.columns), 'column')}"
    if table.reading:
        size += f"; layout {table.reading.layout}"
    return size


def simplest_first(table: Table) -> float:
    """A key that sorts tables by the size of their first column's die, and those with none last."""
    chart = table.columns[0].chart
    if chart and isinstance(chart.die, Dice):
        return chart.die.highest
    return inf


def trigger_notes(columns: Sequence[Column], only_unusual: bool = False) -> list[str]:
    """When an attack is a fumble, unless that is on a natural 1.

    With `only_unusual`, it is said only where there is more to it than a range on a die.
    """
    headings: dict[Trigger, list[str]] = {}
    for column in columns:
        trigger = column.trigger
        if trigger is None or trigger == NATURAL_ONE:
            continue
        if trigger.by or trigger.confirm or trigger.first_only or not only_unusual:
            headings.setdefault(trigger, []).append(column.heading)
    every_trigger = {column.trigger for column in columns if column.trigger}
    if len(every_trigger) == 1:
        return [_trigger_text(trigger) for trigger in headings]
    return [
        f"For {'; '.join(where)}: {_trigger_text(trigger)}" for trigger, where in headings.items()
    ]


def footnotes(table: Table) -> list[Text]:
    """The table's notes, then the rulings on its defaults."""
    notes = [_with_rulings_marked(note) for note in table.notes]
    for given in table.inputs.values():
        if given.ruling_text:
            notes.append(ruling_line(given.ruling_text))
    return notes


def amount_notes(table: Table) -> list[str]:
    """What each number that a formula can name stands for."""
    numbers = (given for given in table.inputs.values() if given.kind == "number")
    return [f"The number {given.name}: {_meaning(given)}." for given in numbers]


def words_explained(table: Table) -> Iterator[Explained]:
    """Each input of the table, and then the short names of its columns."""
    for name, given in table.inputs.items():
        if given.kind == "fact":
            yield Explained(name, _meaning(given))
        else:
            yield Explained(f"{name}=", _meaning(given))
    shorts = [f"{column.short}: {column.heading}" for column in table.columns if column.short]
    if shorts:
        yield Explained("for short", "; ".join(shorts))


def _die_name(column: Column) -> str:
    if column.chart is None:
        return "no die"
    return str(column.chart.die)


def _with_rulings_marked(note: str) -> Text:
    """A note is free text, in which an author marks a ruling by writing the word."""
    first, *later = note.split(RULING)
    return Text(first, *(RULING + words for words in later))


def _trigger_text(trigger: Trigger) -> str:
    die = str(trigger.die)
    if trigger.die.inputs:
        die += " die"
    if trigger.by:
        bands = [f"{range_text(spans)} with {trigger.by} {band}" for band, spans in trigger.bands]
        text = f"On the {die}, a fumble is {'; '.join(bands)}."
    else:
        text = f"A fumble is {range_text(trigger.spans)} on the {die}."
    if trigger.confirm:
        text += f" {_confirming_text(trigger.confirm, attack=trigger.die)}"
    if trigger.first_only:
        text += f" {FIRST_ONLY}"
    return text


def _confirming_text(confirm: Confirmation, attack: Expression) -> str:
    dice = confirm.dice or attack
    if confirm.goal is None:
        return f"It counts only if a roll of {dice} then comes to {range_text(confirm.spans)}."
    needs = needing(dice, confirm.goal, amounts={})
    return f"Then roll {dice}, {needs}: a success is just a miss."


def _meaning(given: Input) -> str:
    if given.choices:
        meaning = ", ".join(choice + _aliases(given, choice) for choice in given.choices)
    else:
        meaning = (given.about or given.kind).rstrip(".") + _aliases(given, given.name)
    denials = given.aliases_of(f"no-{given.name}")
    if denials:
        meaning += f"; {listed(denials)} means no-{given.name}"
    if given.default is not None:
        meaning += f"; {given.default} unless given"
    return meaning


def _aliases(given: Input, word: str) -> str:
    others = given.aliases_of(word)
    if not others:
        return ""
    return f" (also {', '.join(others)})"
