"""What was understood of a table that has no effect keys, row by row, for its author to check."""

from collections.abc import Iterator

from fumbles.model import TARGET, Effect, Result, Table
from fumbles.spans import Aside, Key, Text, joined
from fumbles.text import counted
from fumbles.wording.effects import effect_in_brief
from fumbles.wording.phrases import Line

_MOST_READ = 1000
_INDENT = "  "


def understood_rows(table: Table) -> list[Line]:
    """A line for each result whose words do something, and a count of the others."""
    results = list(_with_their_places(table))
    lines = []
    for place, result in results[:_MOST_READ]:
        if text := _understood(table, result):
            lines.append(Line(text, lead=Key(f"{_INDENT}{place}: ")))
    if not lines:
        return []
    read = min(len(results), _MOST_READ)
    heading = f"Understood from their words, {len(lines):,} of {counted(read, 'row')}:"
    if read < len(results):
        heading = f"Understood from their words, {len(lines):,} of the first {read:,} rows:"
    return [Line(heading), *lines]


def _with_their_places(table: Table) -> Iterator[tuple[str, Result]]:
    shared = _in_every_column(table)
    headed = [("", list(shared.values()))]
    for column in table.columns:
        headed.append((column.heading, [each for each in column.results if each.id not in shared]))
    for name, chart in table.subtables.items():
        headed.append((name, [row.result for row in chart.rows]))
    headed.append(("", list(table.results.values())))

    seen = set()
    for heading, results in headed:
        for result in results:
            if id(result) not in seen:
                seen.add(id(result))
                yield joined(heading if table.is_inline(result) else "", result.id), result


def _in_every_column(table: Table) -> dict[str, Result]:
    first, *others = ({each.id: each for each in column.results} for column in table.columns)
    return {
        key: result
        for key, result in first.items()
        if all(other.get(key) == result for other in others)
    }


def _understood(table: Table, result: Result) -> Text:
    found = [table.understood(result, clause) for clause in result.clauses]
    effects = [_effect(effect) for each in found for effect in each.effects]
    kinds = ""
    if table.takes_kinds_from_its_words:
        kinds = ", ".join(dict.fromkeys(kind for each in found for kind in each.kinds))
    return joined(joined(*effects, between="; "), kinds and Aside(f"kind: {kinds}"), between=" · ")


def _effect(effect: Effect) -> Text:
    if effect.on == TARGET:
        return Text("the target: ", effect_in_brief(effect))
    return effect_in_brief(effect)
