"""Reads Foundry VTT RollTables of every version, as JSON, pack source or an old `.db` pack."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.notation import parse_die
from fumbles.dice.ranges import Span, range_text
from fumbles.errors import NotationError
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node, Null, Pairs, Scalar, items_in, text_of, value_in
from fumbles.marks import Option, Text
from fumbles.model.tables import Reading, Source
from fumbles.readers.cells import Cell, Link, Tally
from fumbles.readers.found import Candidate, FoundChart, FoundRow, FoundTable
from fumbles.readers.foundry_text import our_formula, worded
from fumbles.text import listed, one_line, quoted, tidy

_Names = Mapping[str, str]
"""The names of a file's tables, by their ids."""

_KEPT_APART = (
    "this table lists only the ids of its rows, which are kept in other files; "
    "export the table from Foundry, or unpack its pack with 'fvtt package unpack'"
)

# A number such as `3`, or `3.0`.
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,9})(?:\.0*)?")


def roll_tables(tables: list[Pairs], file: str) -> list[Candidate]:
    """Each of a file's RollTables, to choose among."""
    names = {_text(table, "_id"): _name_of(table) for table in tables}
    return [
        Candidate(
            (_name_of(table),),
            table.line,
            partial(_roll_table, table, file, names),
            anchor=_text(table, "_id"),
        )
        for table in tables
    ]


def _name_of(table: Pairs) -> str:
    return one_line(_text(table, "name", "title"))


class _Result(NamedTuple):
    span: Span
    cell: Cell


def _roll_table(table: Pairs, file: str, names: _Names, source: Source) -> FoundTable:
    checker = Checker(file)
    nodes = items_in(table.get("results"))
    if not nodes:
        raise checker.refusal(table, "this table is empty; add rows")
    if all(isinstance(node, Scalar) for node in nodes):
        raise checker.refusal(table, _KEPT_APART)

    tally = Tally(file)
    tally.add(len(nodes) * 2)
    html = "".join(_text(node, "description", "text") for node in nodes if isinstance(node, Pairs))
    tally.check_markup(html.count("</") + html.count("[") // 2, limits.MARKUP_IN_CELLS)
    formula = one_line(_text(table, "formula"))
    results = _results(nodes, not formula, names, checker)
    die = _die(formula or f"d{results[-1].span.high}", table, source, checker)
    rows = _rows(results, die, checker)
    _warn_of_overlaps_and_gaps(rows, checker)

    name = Cell(one_line(_text(table, "name")), table.line, table.column)
    return FoundTable(
        title=name.text,
        columns=[FoundChart(name, die, rows)],
        reading=Reading("foundry"),
        warnings=tuple(checker.remarks),
        notes=worded(_text(table, "description"), name, names).text,
    )


def _die(formula: str, table: Pairs, source: Source, checker: Checker) -> Dice:
    if source.die:
        return parse_die(source.die)
    try:
        return parse_die(our_formula(formula))
    except NotationError as error:
        cause = Text(f"cannot roll the formula {quoted(formula)} (", error.message, ")")
        message = cause + "; name a die, like " + Option("die", "d20")
        raise checker.refusal(table.get("formula") or table, message) from None


def _results(nodes: list[Node], by_weight: bool, names: _Names, checker: Checker) -> list[_Result]:
    """Each result with its range. `by_weight`, each gets as many faces as its weight."""
    results: list[_Result] = []
    for node in nodes:
        place = value_in(node, "weight" if by_weight else "range") or node
        numbers = [_WHOLE_NUMBER.fullmatch(text_of(each)) for each in items_in(place)]
        ends = [int(number[1]) for number in numbers if number]
        if by_weight and (ends or place is node):
            last = results[-1].span.high if results else 0
            ends = [last + 1, last + (ends[0] if ends else 1)]
        if not isinstance(node, Pairs):
            checker.problem(node, "this is not a result; export the table from Foundry again")
        elif len(ends) != 2:
            needed = "a whole 'weight'" if by_weight else "a 'range' of two whole numbers"
            checker.problem(place, f"this result needs {needed}; give it one")
        elif ends[0] <= ends[1]:
            cell = _cell(node, Cell("", place.line, place.column), names)
            if not cell.text:
                checker.problem(place, f"the result for {Span(*ends)} has no text; give it some")
            results.append(_Result(Span(*ends), cell))
        elif not by_weight or ends[0] > ends[1] + 1:
            checker.problem(place, f"the range {ends} is reversed; check both numbers")
    if not (results or checker.problems):
        checker.problem(nodes[0], "no result has any weight; give the table a formula")
    checker.stop_if_faulty()
    return results


def _cell(result: Pairs, place: Cell, names: _Names) -> Cell:
    """`text` up to version 12; after that a `name`, and a `description` that may repeat it."""
    name = tidy(_text(result, "name"))
    html = _text(result, "description", "text")
    # A result of text may still carry an old address, on which Foundry does not draw.
    is_a_document = _text(result, "type") in ("1", "2", "document", "pack")
    address = _text(result, "documentUuid", "documentId", "resultId") if is_a_document else ""
    cell = worded(html or (f"@UUID[{address}]" if address and not name else ""), place, names)
    if not cell.text.startswith(name):
        cell = cell.with_text(f"{name}\n{cell.text}")
        cell.bold = (name,)
    if address:
        cell.links += (Link(address.rpartition(".")[2], label=""),)
    return cell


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
