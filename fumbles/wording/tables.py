"""What is said of a table as a whole: its size, its trigger, its notes, and what was understood."""

from collections.abc import Iterator, Sequence
from math import inf

from fumbles.dice.dice import Dice
from fumbles.dice.ranges import range_text
from fumbles.marks import Aside, Key, Text, joined
from fumbles.model.effects import TARGET
from fumbles.model.plain_rows import PlainRows
from fumbles.model.results import Result
from fumbles.model.tables import NATURAL_ONE, NATURAL_TWENTY, Column, Input, Table, Trigger
from fumbles.resolve.situation import in_common
from fumbles.text import counted, distinct, listed
from fumbles.wording.phrases import (
    RULING,
    Line,
    bracketed,
    lasting,
    needing,
    occasion,
    ruling_line,
    totals_text,
)

_MOST_READ = 1000
_INDENT = "  "
_THE_OTHERS = "A row that says no more leaves a reminder, which fades after the next round."


def dice_of(table: Table) -> str:
    """The dice that the table's columns are rolled with, such as `d6 or no die`."""
    dice = (str(column.chart.die) if column.chart else "no die" for column in table.columns)
    return " or ".join(distinct(*dice))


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
    return chart.die.highest if chart and isinstance(chart.die, Dice) else inf


def trigger_notes(columns: Sequence[Column], only_unusual: bool = False) -> list[str]:
    """When an attack is a fumble or a critical hit, unless that is on a natural 1 or 20.

    With `only_unusual`, it is said only where there is more to it than a range on a die.
    """
    headings: dict[str, list[str]] = {}
    for column in columns:
        trigger = column.trigger
        if trigger is None or trigger == (NATURAL_TWENTY if column.critical else NATURAL_ONE):
            continue
        if trigger.by or trigger.confirm or trigger.first_only or not only_unusual:
            headings.setdefault(_trigger_text(trigger, column.critical), []).append(column.heading)
    every_trigger = {(column.critical, column.trigger) for column in columns if column.trigger}
    if len(every_trigger) == len(dict(every_trigger)):
        return list(headings)
    return [f"For {'; '.join(where)}: {text}" for text, where in headings.items()]


def footnotes(table: Table) -> list[Text]:
    """The table's notes, then the rulings on its defaults."""
    # A note is free text, in which an author marks a ruling by writing the word.
    split = (note.split(RULING) for note in table.notes)
    notes = [Text(first, *(RULING + words for words in later)) for first, *later in split]
    return notes + [
        ruling_line(each.ruling_text) for each in table.inputs.values() if each.ruling_text
    ]


def amount_notes(table: Table) -> list[str]:
    """What each number that a formula can name stands for."""
    numbers = (given for given in table.inputs.values() if given.kind == "number")
    return [f"The number {given.name}: {_meaning(given)}." for given in numbers]


def words_explained(table: Table) -> dict[str, str]:
    """What each input of the table means, and then the columns' short names and the weapons."""
    inputs = table.inputs.values()
    words = {each.name + ("" if each.kind == "fact" else "="): _meaning(each) for each in inputs}
    shorts = [f"{column.short}: {column.heading}" for column in table.columns if column.short]
    weapons: dict[tuple[str, ...], list[str]] = {}
    for name, meant in table.weapons.items():
        weapons.setdefault(meant, []).append(name)
    by_kind = [f"{' '.join(meant)}: {', '.join(names)}" for meant, names in weapons.items()]
    more = {"for short": "; ".join(shorts), "weapons": "\n".join(by_kind)}
    return words | {label: text for label, text in more.items() if text}


def first_only_text(critical: bool) -> str:
    return f"Only a round's first attack can {'be a critical hit' if critical else 'fumble'}."


def _trigger_text(trigger: Trigger, critical: bool) -> str:
    what = occasion([critical])
    die = f"{trigger.die} die" if trigger.die.inputs else trigger.die
    bands = [f"{range_text(spans)} with {trigger.by} {band}" for band, spans in trigger.bands]
    if bands:
        text = f"On the {die}, a {what} is {'; '.join(bands)}."
    else:
        text = f"A {what} is {range_text(trigger.spans)} on the {die}."
    if trigger.confirm:
        dice, goal = trigger.confirm.dice or trigger.die, trigger.confirm.goal
        if trigger.confirm.averts:
            text += f" Then roll {dice}, {needing(dice, goal, {})}: a success is just a miss."
        elif critical:
            text += f" Then roll {dice}, {needing(dice, goal, {})}: a failure is just a hit."
        else:
            text += f" It counts only if a roll of {dice} then comes to {goal}."
    return f"{text} {first_only_text(critical)}" if trigger.first_only else text


def _meaning(given: Input) -> str:
    def with_aliases(text: str, word: str) -> str:
        others = ", ".join(given.aliases_of(word))
        return f"{text} (also {others})" if others else text

    meaning = ", ".join(with_aliases(choice, choice) for choice in given.choices)
    meaning = meaning or with_aliases((given.about or given.kind).rstrip("."), given.name)
    if denials := given.aliases_of(f"no-{given.name}"):
        meaning += f"; {listed(denials)} means no-{given.name}"
    if given.implies:
        meaning += f"; it also means {listed(given.implies.values())}"
    return meaning if given.default is None else f"{meaning}; {given.default} unless given"


def understood_rows(table: Table) -> list[Line]:
    """A line for each result whose words say more than that it is to be recalled."""
    rows = PlainRows(table)
    results = list(_with_their_places(table))
    lines = []
    for place, column, result in results[:_MOST_READ]:
        if text := _understood(rows, column, result):
            lines.append(Line(text, lead=Key(f"{_INDENT}{place}: ")))
    read = counted(len(results), "row")
    if len(results) > _MOST_READ:
        read = f"the first {_MOST_READ:,} rows"
    heading = [Line(f"Understood from their words, {len(lines):,} of {read}:")] if lines else []
    has_others = table.is_plain and len(lines) < len(results)
    return [*heading, *lines, *([Line(_THE_OTHERS)] if has_others else [])]


def _with_their_places(table: Table) -> Iterator[tuple[str, Column, Result]]:
    first = table.columns[0]
    shared = in_common([{each.id: each for each in column.results} for column in table.columns])
    headed = [("", first, list(shared.values()))]
    for column in table.columns:
        its_own = [each for each in column.results if each.id not in shared]
        headed.append((column.heading, column, its_own))
    for name, chart in table.subtables.items():
        headed.append((name, first, [row.result for row in chart.rows]))
    headed.append(("", first, list(table.results.values())))

    seen = set()
    for heading, column, results in headed:
        for result in results:
            if id(result) not in seen:
                seen.add(id(result))
                yield joined(heading if table.is_inline(result) else "", result.id), column, result


def _understood(rows: PlainRows, column: Column, result: Result) -> Text:
    found = [rows.understood(column, result, clause) for clause in result.clauses]
    said = [
        joined(
            "the target:" if effect.on == TARGET else "",
            "a reminder" if effect.reminder else effect.name,
            bracketed(totals_text(effect.totals)),
            lasting(effect, str(effect.length)),
        )
        for each in found
        for effect in each.effects
        if not (effect.reminder and effect.fades)
    ]
    kinds = ", ".join(dict.fromkeys(kind for each in found for kind in each.kinds))
    kind = Aside(f"kind: {kinds}") if kinds and rows.are_read_for_kinds else ""
    return joined(joined(*said, between="; "), kind, between=" · ")
