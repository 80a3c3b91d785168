"""The keys that hold a file's results: its inputs, and its columns with their dice and rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from fumbles.dice.ranges import range_text
from fumbles.loader.nodes import Items, Node, Pairs, Scalar, mapping_at
from fumbles.model.effects import TARGET, WHO
from fumbles.model.tables import CRIT, Reading
from fumbles.readers.drafts import FoundChart, FoundTable
from fumbles.readers.headers import as_word
from fumbles.text import distinct, slug

Fields = dict[str, Node | str | None]

_FUMBLE = "fumble"


def frame_of(parts: Sequence[FoundTable], by_column: Sequence[Sequence[Node]]) -> Fields:
    """The keys for one table or a pair, where `by_column` has the results of each column's rows."""
    charts = [chart for part in parts for chart in part.columns]
    first, place = charts[0], charts[0].name
    columns = [keys for part in parts for keys in _columns(part, is_paired=len(parts) > 1)]
    inputs = named(place, _inputs(parts).items())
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


def _columns(part: FoundTable, is_paired: bool) -> Iterator[Fields]:
    """The keys of each column, apart from its die and its rows."""
    words, added = _words(part), part.columns[0].added
    modifier = added and ("-" if added.startswith(("-", "−")) else "") + _input_for(added)
    for chart, word in zip_longest(part.columns, words):
        is_critical = chart.sufferer == TARGET
        which = (CRIT if is_critical else _FUMBLE) if is_paired else None
        keys: Fields = {
            "when": mapping_at(chart.name, chart=which, situation=word) if which or word else None,
            "title": chart.name.text if word and chart.name.text != word.text else None,
            "critical": "yes" if is_critical else None,
            "modifier": modifier,
        }
        yield {key: value for key, value in keys.items() if value}


def _words(part: FoundTable) -> list[Scalar]:
    """The word that picks each column. An only column needs none."""
    headers = [chart.name for chart in part.columns] if part.columns[1:] else []
    return [
        header.reworded(as_word(header.text) or as_word(str(position)))
        for position, header in enumerate(headers, 1)
    ]


def _inputs(parts: Sequence[FoundTable]) -> dict[str, Node]:
    place = parts[0].columns[0].name
    inputs: dict[str, Node] = {}
    words = _words(parts[0])
    for hits in parts[1:]:
        both = Items([place.reworded(_FUMBLE), place.reworded(CRIT)])
        inputs["chart"] = mapping_at(place, choices=both, default=_FUMBLE)
        known = {word.text for word in words}
        words += [word for word in _words(hits) if word.text not in known]
    if words:
        choices = Items(list(words), place.line)
        inputs["situation"] = mapping_at(place, choices=choices, **_as_a_pair(parts[0]))
    for added in filter(None, (part.columns[0].added for part in parts)):
        about = f"What goes with the die: {added}"
        inputs[_input_for(added)] = mapping_at(place, number=about, default="0")
    return inputs


def _as_a_pair(table: FoundTable) -> Fields:
    """Two columns, of fumbles and of critical hits, are picked as the charts of a pair are.

    Those that stand side by side are still shown together, unless one is picked.
    """
    words = dict(zip((chart.sufferer for chart in table.columns), _words(table), strict=False))
    if len(table.columns) > 2 or words.keys() != {WHO, TARGET}:
        return {}
    hits = words[TARGET]
    return {
        "aliases": None if hits.text == CRIT else mapping_at(hits, **{CRIT: hits}),
        "default": None if table.reading.layout == "situations-across" else words[WHO],
    }


def _input_for(added: str) -> str:
    """The input for the `+ level` after a die. It goes by its own words, if it starts so."""
    words = re.fullmatch(r"(?:plus|[+−-]) ?(?!(?:situation|chart)$)([^\W\d]{2}[^\d+]*)", added)
    return slug(words[1]) if words else "bonus"
