"""What is said of a table as a whole: its size, when it is rolled, its notes and its words."""

from collections.abc import Iterator, Sequence

from fumbles.dice import Dice
from fumbles.dice.ranges import range_text
from fumbles.model import NATURAL_ONE, Column, Input, Table, Trigger
from fumbles.text import counted
from fumbles.wording.cases import RULING, joined, with_rulings_marked


def dice_of(table: Table) -> str:
    dice = [str(column.chart.die) if column.chart else "no die" for column in table.columns]
    return " or ".join(dict.fromkeys(dice))


def size_of(table: Table) -> str:
    """Such as `d20, 20 rows, 6 columns`, and for another format the layout that it was read in."""
    rows = max(len(column.results) for column in table.columns)
    size = f"{dice_of(table)}, {counted(rows, 'row')}, {counted(len(table.columns), 'column')}"
    return f"{size}; layout {table.reading.layout}" if table.reading else size


def simplest_first(tables: Sequence[Table]) -> list[Table]:
    """By the size of the first column's die, and those with no die last."""

    def size(table: Table) -> float:
        chart = table.columns[0].chart
        return chart.die.highest if chart and isinstance(chart.die, Dice) else float("inf")

    return sorted(tables, key=size)


def trigger_notes(columns: Sequence[Column], only_unusual: bool = False) -> list[str]:
    """When an attack is a fumble, unless that is on a natural 1.

    With `only_unusual`, it is said only where it depends on a number or must be confirmed.
    """
    headings: dict[Trigger, list[str]] = {}
    for column in columns:
        trigger = column.trigger
        if (
            trigger
            and trigger != NATURAL_ONE
            and (trigger.by or trigger.confirm or not only_unusual)
        ):
            headings.setdefault(trigger, []).append(column.heading)
    is_general = len(headings) == 1 and all(c.trigger in (*headings, None) for c in columns)
    return [
        joined("" if is_general else f"For {'; '.join(where)}:", _trigger_text(trigger))
        for trigger, where in headings.items()
    ]


def footnotes(table: Table) -> list[str]:
    """The table's notes, then the rulings on its defaults."""
    rulings = [given.ruling_text for given in table.inputs.values() if given.ruling_text]
    return [*map(with_rulings_marked, table.notes), *(f"{RULING} {text}" for text in rulings)]


def amount_notes(table: Table) -> list[str]:
    """What each number that a formula can name stands for."""
    numbers = (given for given in table.inputs.values() if given.kind == "number")
    return [f"The number {given.name}: {_meaning(given)}." for given in numbers]


def words_explained(table: Table) -> Iterator[tuple[str, str]]:
    for name, given in table.inputs.items():
        yield name if given.kind == "fact" else f"{name}=", _meaning(given)
    shorts = [f"{column.short}: {column.heading}" for column in table.columns if column.short]
    if shorts:
        yield "for short", "; ".join(shorts)


def _trigger_text(trigger: Trigger) -> str:
    die = f"{trigger.die} die" if trigger.die.inputs else trigger.die
    text = f"A fumble is {range_text(trigger.spans)} on the {die}."
    if trigger.by:
        bands = [f"{range_text(spans)} with {trigger.by} {band}" for band, spans in trigger.bands]
        text = f"On the {die}, a fumble is {'; '.join(bands)}."
    if trigger.confirm:
        dice, spans = trigger.confirm
        text += f" It counts only if a roll of {dice} then comes to {range_text(spans)}."
    return text


def _meaning(given: Input) -> str:
    choices = ", ".join(choice + _aliases(given, choice) for choice in given.choices)
    default = "" if given.default is None else f"; {given.default} unless given"
    return (
        choices or (given.about or given.kind).rstrip(".") + _aliases(given, given.name)
    ) + default


def _aliases(given: Input, word: str) -> str:
    others = given.aliases_of(word)
    return f" (also {', '.join(others)})" if others else ""
