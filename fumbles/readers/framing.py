"""The keys that hold a file's results: its inputs, and its columns with their dice and rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fumbles.dice.ranges import range_text
from fumbles.loader.nodes import Items, Node, Pairs, Scalar, mapping_at
from fumbles.model.effects import TARGET, WHO
from fumbles.model.tables import CRIT, Reading
from fumbles.readers.drafts import FoundChart, FoundTable
from fumbles.readers.headers import as_word
from fumbles.text import distinct, slug

Fields = dict[str, Node | str | None]

_FUMBLE = "fumble"
_CHART_FOR: dict[str | None, str] = {WHO: _FUMBLE, TARGET: CRIT}
# The end of a header such as `Melee crit`, or the start of `Fumble (ranged)`.
_WHICH_CHART = r"(?i)^(?:fumbles?|crits?|critical hits?)\b|\b(?:fumbles?|crits?|critical hits?)$"


class _Pick(NamedTuple):
    """How a column is picked: by its `chart` in a pair, and by the `word` for its `header`.

    `short` is one word for both, where its header names both.
    """

    chart: str | None
    header: str = ""
    word: str = ""
    short: str = ""


def frame_of(parts: Sequence[FoundTable], by_column: Sequence[Sequence[Node]]) -> Fields:
    """The keys for one table or a pair, where `by_column` has the results of each column's rows."""
    charts = [chart for part in parts for chart in part.columns]
    first, place = charts[0], charts[0].name
    picks = _picks(parts)
    added = [part.columns[0].added for part in parts for _ in part.columns]
    columns = list(map(_column, charts, picks, added))
    inputs = named(place, _inputs(parts, picks).items())
    if len(charts) == 1:
        return {"inputs": inputs, **columns[0], **_rolled(first, by_column[0])}
    shared: Fields = {}
    if all(_have_the_same_rolls(first, other) for other in charts):
        by_row = [Items(list(row), row[0].line) for row in zip(*by_column, strict=True)]
        shared = _rolled(first, by_row)
    nodes: list[Node] = [
        mapping_at(chart.name, **keys, **({} if shared else _rolled(chart, results)))
        for chart, keys, results in zip(charts, columns, by_column, strict=True)
    ]
    return {"inputs": inputs, "columns": Items(nodes), **shared}


def reading_of(parts: Sequence[FoundTable]) -> Reading:
    """How one table or a pair was understood."""
    first = parts[0].columns[0]
    readings = [part.reading for part in parts]
    if len(parts) == 1:
        added = (_input_for(first.added), f"{first.die} {first.added}") if first.added else ("", "")
        return readings[0]._replace(added=added)
    return Reading(
        layout=" and ".join(distinct(*(each.layout for each in readings))),
        side_by_side=any(each.side_by_side for each in readings),
        gaps=tuple(gap for each in readings for gap in each.gaps),
        headers=distinct(*(word for each in readings for word in each.headers)),
    )


def rows_of(chart: FoundChart, results: Sequence[Node]) -> Pairs:
    keys = [row.place.reworded(range_text(row.spans)) for row in chart.rows]
    return Pairs(list(zip(keys, results, strict=True)), keys[0].line)


def named(place: Scalar, nodes: Iterable[tuple[str, Node]]) -> Pairs | None:
    """A mapping of `nodes` by their names, if there are any."""
    pairs: list[tuple[Node, Node]] = [(place.reworded(name), node) for name, node in nodes]
    return Pairs(pairs) if pairs else None


def _rolled(chart: FoundChart, results: Sequence[Node]) -> Fields:
    return {"die": str(chart.die), "rows": rows_of(chart, results)}


def _have_the_same_rolls(one: FoundChart, other: FoundChart) -> bool:
    if one.die != other.die:
        return False
    return [row.spans for row in one.rows] == [row.spans for row in other.rows]


def _picks(parts: Sequence[FoundTable]) -> list[_Pick]:
    if len(parts) == 1 and (by_header := _paired_by_header(parts[0])):
        return by_header
    picks = []
    for part in parts:
        for position, chart in enumerate(part.columns, 1):
            which = _CHART_FOR[chart.sufferer] if len(parts) > 1 else None
            word = as_word(chart.name.text) or as_word(str(position))
            # An only column needs no word.
            picks.append(_Pick(which, chart.name.text, word) if part.columns[1:] else _Pick(which))
    return picks


def _paired_by_header(table: FoundTable) -> list[_Pick]:
    """Columns such as `Melee fumble` and `Melee crit` are a pair, if every header says which."""
    picks = []
    for chart in table.columns:
        rest, found = re.subn(_WHICH_CHART, "", chart.name.text, count=1)
        if found and chart.sufferer:
            short = as_word(chart.name.text) if slug(rest) else ""
            header = rest.strip(" ,:-()")
            picks.append(_Pick(_CHART_FOR[chart.sufferer], header, as_word(header), short))
    widths = Counter(pick.chart for pick in picks)
    are_told_apart = all(pick.word or widths[pick.chart] == 1 for pick in picks)
    is_a_pair = len(widths) == 2 and are_told_apart and len(picks) == len(table.columns) > 2
    return picks if is_a_pair else []


def _column(chart: FoundChart, pick: _Pick, added: str) -> Fields:
    """The keys of a column, apart from its die and its rows."""
    when = mapping_at(chart.name, chart=pick.chart, situation=pick.word)
    keys: Fields = {
        "when": when if when.pairs else None,
        "short": pick.short,
        "title": pick.header if pick.header != pick.word else None,
        "critical": "yes" if chart.sufferer == TARGET else None,
        "modifier": added and ("-" if added.startswith(("-", "−")) else "") + _input_for(added),
    }
    return {key: value for key, value in keys.items() if value}


def _inputs(parts: Sequence[FoundTable], picks: Sequence[_Pick]) -> dict[str, Node]:
    charts = [chart for part in parts for chart in part.columns]
    place = charts[0].name
    inputs: dict[str, Node] = {}
    if picks[0].chart:
        both = Items([place.reworded(_FUMBLE), place.reworded(CRIT)])
        inputs["chart"] = mapping_at(place, choices=both, default=_FUMBLE)
    # Both charts may have a word, but within one it is the loader's to refuse a second.
    firsts = {pick.word: pick.chart for pick in reversed(picks)}
    words: list[Node] = [
        chart.name.reworded(pick.word)
        for chart, pick in zip(charts, picks, strict=True)
        if pick.word and pick.chart == firsts[pick.word]
    ]
    if words:
        more = _as_a_pair(parts[0], picks) if len(parts) == 1 and len(picks) == 2 else {}
        inputs["situation"] = mapping_at(place, choices=Items(words, place.line), **more)
    for added in filter(None, (part.columns[0].added for part in parts)):
        about = f"What goes with the die: {added}"
        inputs[_input_for(added)] = mapping_at(place, number=about, default="0")
    return inputs


def _as_a_pair(table: FoundTable, picks: Sequence[_Pick]) -> Fields:
    """Two columns, of fumbles and of critical hits, are picked as the charts of a pair are.

    Those that stand side by side are still shown together, unless one is picked.
    """
    sides = (_CHART_FOR.get(chart.sufferer, "") for chart in table.columns)
    words = {side: pick.word for side, pick in zip(sides, picks, strict=True)}
    if words.keys() != {_FUMBLE, CRIT}:
        return {}
    place = table.columns[0].name
    aliases = ((side, place.reworded(word)) for side, word in words.items() if side != word)
    return {
        "aliases": named(place, aliases),
        "default": None if table.reading.layout == "situations-across" else words[_FUMBLE],
    }


def _input_for(added: str) -> str:
    """The input for the `+ level` after a die. It goes by its own words, if it starts so."""
    words = re.fullmatch(r"(?:plus|[+−-]) ?(?!(?:situation|chart)$)([^\W\d]{2}[^\d+]*)", added)
    return slug(words[1]) if words else "bonus"
