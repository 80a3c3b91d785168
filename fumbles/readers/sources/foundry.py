"""Reads Foundry VTT RollTables of every version, as JSON, pack source or an old `.db` pack."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.notation import parse_die
from fumbles.dice.ranges import Span, range_text
from fumbles.errors import NotationError
from fumbles.hints import Option
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Items, Node, Null, Pairs, Scalar, items_in
from fumbles.model import Reading
from fumbles.readers.cells import Cell, Reference
from fumbles.readers.draft import Options
from fumbles.readers.found import FoundChart, FoundRow, FoundTable, KeyedTable
from fumbles.readers.foundry_text import link_to, our_formula, worded
from fumbles.readers.styled_text import bold, styled
from fumbles.readers.whose_keys import is_foundry
from fumbles.spans import Text
from fumbles.text import listed, one_line, quoted, tidy

_Names = Mapping[str, str]
"""The names of a file's tables, by their ids."""

_KEPT_APART = (
    "this table lists only the ids of its rows, which are kept in other files; "
    "export the table from Foundry, or unpack its pack with 'fvtt package unpack'"
)

# A number such as `3`, or `3.0`.
_WHOLE_NUMBER = re.compile(r"(?P<whole>-?[0-9]{1,9})(?:\.0*)?")


def roll_tables(documents: Iterable[Pairs], file: str) -> list[KeyedTable]:
    """The RollTables among a file's documents, or inside them as in an adventure."""
    found = list(_tables_within(_live(documents)))
    names = {_text(table, "_id"): _name_of(table) for table in found}
    tables = []
    for table in found:
        read = partial(_roll_table, table, file, names)
        tables.append(KeyedTable(_name_of(table), table.line, read, anchor=_text(table, "_id")))
    return tables


def _name_of(table: Pairs) -> str:
    return one_line(_text(table, "name", "title"))


def _tables_within(nodes: Iterable[Node]) -> Iterator[Pairs]:
    for node in nodes:
        if isinstance(node, Items):
            yield from _tables_within(node.items)
        elif isinstance(node, Pairs) and is_foundry(node):
            yield node
        elif isinstance(node, Pairs):
            yield from _tables_within(value for _, value in node.pairs)


def _live(documents: Iterable[Pairs]) -> list[Pairs]:
    """An old pack is a log, in which a later line replaces or deletes one with the same id."""
    live: dict[str | int, Pairs] = {}
    for document in documents:
        key = _text(document, "_id") or id(document)
        if _text(document, "$$deleted") == "true":
            live.pop(key, None)
        else:
            live[key] = document
    return list(live.values())


class _Result(NamedTuple):
    span: Span
    cell: Cell


def _roll_table(table: Pairs, file: str, names: _Names, options: Options) -> FoundTable:
    checker = Checker(file)
    nodes = items_in(table.get("results"))
    check_size(checker, table, len(nodes), len(nodes))
    if not nodes:
        raise checker.refusal(table, "this table is empty; add rows")
    if all(isinstance(node, Scalar) for node in nodes):
        raise checker.refusal(table, _KEPT_APART)

    formula = one_line(_text(table, "formula"))
    if formula:
        results = _results_by_range(nodes, names, checker)
    else:
        results = _results_by_weight(nodes, names, checker)
        formula = f"d{results[-1].span.high}"
    die = _die(formula, table, options, checker)
    rows = _rows(results, die, checker)
    _warn_of_overlaps_and_gaps(rows, checker)

    name = Cell(one_line(_text(table, "name")), table.line, table.column)
    return FoundTable(
        title=name.text,
        columns=[FoundChart(name, die, rows)],
        reading=Reading("foundry"),
        warnings=tuple(checker.remarks),
        notes=worded(_text(table, "description"), names).cell().text,
    )


def _die(formula: str, table: Pairs, options: Options, checker: Checker) -> Dice:
    if options.die:
        return parse_die(options.die)
    try:
        return parse_die(our_formula(formula))
    except NotationError as error:
        cause = Text(f"cannot roll the formula {quoted(formula)} (", error.message, ")")
        message = cause + "; name a die, like " + Option("die", "d20")
        raise checker.refusal(table.get("formula") or table, message) from None


def _results_by_range(nodes: list[Node], names: _Names, checker: Checker) -> list[_Result]:
    results = []
    for node in _mappings(nodes, checker):
        place = node.get("range") or node
        ends = [end for end in map(_whole_number, items_in(place)) if end is not None]
        if len(ends) != 2:
            checker.problem(place, "this result needs a 'range' of two whole numbers; give it one")
            continue
        low, high = ends
        if low > high:
            checker.problem(place, _reversed(low, high))
        else:
            results.append(_result(node, Span(low, high), place, names, checker))
    checker.stop_if_faulty()
    return results


def _results_by_weight(nodes: list[Node], names: _Names, checker: Checker) -> list[_Result]:
    """With no formula, each result gets as many faces as its weight."""
    results = []
    high = 0
    for node in _mappings(nodes, checker):
        place = node.get("weight") or node
        weight: int | None = 1
        if place is not node:
            weight = _whole_number(place)
        if weight is None:
            checker.problem(place, "this result needs a whole 'weight'; give it one")
        elif weight < 0:
            checker.problem(place, _reversed(high + 1, high + weight))
        elif weight > 0:
            results.append(_result(node, Span(high + 1, high + weight), place, names, checker))
            high += weight
    if not results:
        checker.problem(nodes[0], "no result has any weight; give the table a formula")
    checker.stop_if_faulty()
    return results


def _mappings(nodes: list[Node], checker: Checker) -> Iterator[Pairs]:
    for node in nodes:
        if isinstance(node, Pairs):
            yield node
        else:
            checker.problem(node, "this is not a result; export the table from Foundry again")


def _reversed(low: int, high: int) -> str:
    return f"the range [{low}, {high}] is reversed; check both numbers"


def _result(node: Pairs, span: Span, place: Node, names: _Names, checker: Checker) -> _Result:
    """`text` up to version 12; after that a `name`, and a `description` that may repeat it."""
    name = tidy(_text(node, "name"))
    html = _text(node, "description", "text")
    address = _text(node, "documentUuid", "documentId", "resultId")
    if address and not (name or html):
        html = link_to(address)
    text = worded(html, names)
    cell = text.cell(place.line, place.column)
    if name and not cell.text:
        cell = Cell(name, place.line, place.column)
    elif not cell.text.startswith(name):
        cell = styled(bold(name), "\n", text).cell(place.line, place.column)
    if address:
        _, _, document_id = address.rpartition(".")
        cell.links += (Reference(target=document_id, label=""),)
    if not cell.text:
        checker.problem(place, f"the result for {span} has no text; give it some")
    return _Result(span, cell)


def _rows(results: list[_Result], die: Dice, checker: Checker) -> list[FoundRow]:
    """Foundry draws every result that holds the total, and rolls again where none does."""
    starting_at: dict[int, list[int]] = defaultdict(list)
    edges = {die.lowest, die.highest + 1}
    for index, result in enumerate(results):
        starting_at[result.span.low].append(index)
        edges.update((result.span.low, result.span.high + 1))

    rows: list[FoundRow] = []
    drawn: list[int] = []
    cell_count = 0
    for low, next_low in pairwise(sorted(edges)):
        span = Span(low, next_low - 1)
        still_drawn = [index for index in drawn if results[index].span.high >= low]
        drawn = sorted(still_drawn + starting_at.get(low, []))
        place = results[max(drawn, default=0)].cell
        cell_count += len(drawn)
        check_size(checker, place, len(rows), cell_count)
        if drawn or die.reaches(span.low, span.high):
            cells = tuple(results[index].cell for index in drawn)
            rows.append(FoundRow(place, spans=(span,), results=cells))
    return rows


def _warn_of_overlaps_and_gaps(rows: list[FoundRow], checker: Checker) -> None:
    overlaps = [row for row in rows if len(row.results) > 1]
    if overlaps:
        warning = f"rows overlap at {_totals_of(overlaps)}; as in Foundry, all of them apply"
        checker.remark(overlaps[0].place, warning)
    gaps = [row for row in rows if not row.results]
    if gaps:
        warning = f"there is no row for {_totals_of(gaps)}; as in Foundry, that rolls again"
        checker.remark(gaps[0].place, warning)


def _totals_of(rows: list[FoundRow]) -> str:
    return listed((range_text(row.spans) for row in rows), "and")


def _text(document: Pairs, *keys: str) -> str:
    """The text under the first of `keys` that has any."""
    for key in keys:
        value = document.get(key)
        if isinstance(value, Scalar) and not isinstance(value, Null) and value.text:
            return value.text
    return ""


def _whole_number(node: Node) -> int | None:
    if not isinstance(node, Scalar):
        return None
    match = _WHOLE_NUMBER.fullmatch(node.text)
    if not match:
        return None
    return int(match["whole"])
