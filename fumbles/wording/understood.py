"""What was understood of a table that has no effect keys, row by row, for its author to check."""

from collections.abc import Iterator

from fumbles.marks import Aside, Key, Text, joined
from fumbles.model.effects import TARGET, Effect
from fumbles.model.plain_rows import PlainRows
from fumbles.model.results import Result
from fumbles.model.tables import Column, Table
from fumbles.text import counted
from fumbles.wording.effects import effect_in_brief
from fumbles.wording.phrases import Line

_MOST_READ = 1000
_INDENT = "  "
_THE_OTHERS = "A row that says no more leaves a reminder, which fades after the next round."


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
    shared = _in_every_column(table)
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


def _in_every_column(table: Table) -> dict[str, Result]:
    first, *others = ({each.id: each for each in column.results} for column in table.columns)
    return {
        key: result
        for key, result in first.items()
        if all(other.get(key) == result for other in others)
    }


def _understood(rows: PlainRows, column: Column, result: Result) -> Text:
    found = [rows.understood(column, result, clause) for clause in result.clauses]
    effects = [effect for each in found for effect in each.effects]
    said = [_effect(effect) for effect in effects if not (effect.reminder and effect.fades)]
    kinds = ", ".join(dict.fromkeys(kind for each in found for kind in each.kinds))
    kind = Aside(f"kind: {kinds}") if kinds and rows.are_read_for_kinds else ""
    return joined(joined(*said, between="; "), kind, between=" · ")


def _effect(effect: Effect) -> Text:
    if effect.on == TARGET:
        return Text("the target: ", effect_in_brief(effect))
    return effect_in_brief(effect)
