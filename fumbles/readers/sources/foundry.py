"""Foundry VTT RollTables of every version, as JSON, pack source or an old `.db` pack."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.notation import parse_die
from fumbles.dice.ranges import Span
from fumbles.errors import NotationError, option
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Items, Node, Null, Pairs, Text
from fumbles.model import Reading
from fumbles.readers import is_foundry
from fumbles.readers.cells import Cell, Reference, bold
from fumbles.readers.draft import Draft, Options
from fumbles.readers.found import Candidate, Found, FoundChart, FoundRow
from fumbles.readers.sources.foundry_text import marked_text, our_formula
from fumbles.text import listed, one_line, quoted, tidy

_KEPT_APART = (
    "this table lists only the ids of its rows, which are kept in other files; "
    "export the table from Foundry, or unpack its pack with 'fvtt package unpack'"
)


class _Result(NamedTuple):
    span: Span
    cell: Cell


def candidates(documents: Sequence[Node], file: str) -> list[Candidate]:
    found = []
    for document in _live(documents):
        name = one_line(_text(document, "name") or _text(document, "title"))
        if is_foundry(document):
            read = partial(_read, document, file)
            found.append(Candidate((name,), document.line, read, anchor=_text(document, "_id")))
        elif document.get("rows") or document.get("columns") or document.get("extends"):
            found.append(Candidate((name,), document.line, partial(_ours, document, file)))
    return found


def _ours(document: Pairs, file: str, _: Options) -> Draft:
    return Draft(file, document)


def _live(documents: Sequence[Node]) -> list[Pairs]:
    """An old pack is a log, in which a later line replaces or deletes one with the same id."""
    live: dict[str | int, Pairs] = {}
    for document in documents:
        for each in document.items if isinstance(document, Items) else [document]:
            if isinstance(each, Pairs):
                key = _text(each, "_id") or id(each)
                live[key] = each
                if _text(each, "$$deleted") == "true":
                    del live[key]
    return list(live.values())


def _read(table: Pairs, file: str, options: Options) -> Found:
    checker = Checker(file)
    results = checker.items(table.get("results"))
    check_size(checker, table, len(results), len(results))
    if not results or all(isinstance(each, Text) for each in results):
        raise checker.refusal(table, _KEPT_APART if results else "this table is empty; add rows")
    formula = one_line(_text(table, "formula"))
    found = list(_results(results, checker, by_weight=not formula))
    checker.stop_if_faulty()
    weighed = f"d{found[-1].span.high}"
    die = parse_die(options.die) if options.die else _die(formula or weighed, table, checker)
    name = Cell(one_line(_text(table, "name")), table.line, table.column)
    rows = FoundChart(name, die, _entries(found, die, checker))
    notes = Cell(marked_text(_text(table, "description"))).text
    return Found(name.text, [rows], Reading("foundry"), [*checker.remarks], notes=notes)


def _die(formula: str, table: Pairs, checker: Checker) -> Dice:
    try:
        return parse_die(our_formula(formula))
    except NotationError as error:
        unknown = f"cannot roll the formula {quoted(formula)} ({error})"
        place = table.get("formula") or table
        raise checker.refusal(
            place, f"{unknown}; name a die, like {option('die', 'd20')}"
        ) from None


def _results(results: list[Node], checker: Checker, by_weight: bool) -> Iterator[_Result]:
    high = 0
    for result in results:
        if not isinstance(result, Pairs):
            checker.problem(result, "this is not a result; export the table from Foundry again")
            continue
        place = result.get("weight" if by_weight else "range") or result
        if by_weight:
            weight = _whole(result.get("weight") or Text("1"))
            ends = [high + 1, high + weight] if weight is not None else []
        else:
            ends = [end for end in map(_whole, checker.items(place)) if end is not None]
        if len(ends) != 2:
            wanted = "a whole 'weight'" if by_weight else "a 'range' of two whole numbers"
            checker.problem(place, f"this result needs {wanted}; give it one")
        elif ends[0] <= ends[1]:
            high = ends[1]
            cell = _cell(result, place)
            if not cell.text:
                checker.problem(place, f"the result for {Span(*ends)} has no text; give it some")
            yield _Result(Span(*ends), cell)
        elif not by_weight or ends[1] < high:
            checker.problem(place, f"the range {ends} is reversed; check both numbers")
    if by_weight and not high:
        checker.problem(results[0], "no result has any weight; give the table a formula")


def _entries(results: list[_Result], die: Dice, checker: Checker) -> list[FoundRow]:
    """Foundry draws every row that holds the total, and rolls again where none does."""
    edges = {die.lowest, die.highest + 1}
    starts: dict[int, list[int]] = {}
    for index, (span, _) in enumerate(results):
        starts.setdefault(span.low, []).append(index)
        edges.add(span.high + 1)
    entries: list[FoundRow] = []
    drawn: list[int] = []
    cells = 0
    for low, following in pairwise(sorted(edges | set(starts))):
        span = Span(low, following - 1)
        drawn = sorted(i for i in [*drawn, *starts.get(low, ())] if results[i].span.high >= low)
        place = results[drawn[-1] if drawn else 0].cell
        cells += len(drawn)
        check_size(checker, place, len(entries), cells)
        if drawn or die.reaches(*span):
            entries.append(FoundRow(place, (span,), tuple(results[index].cell for index in drawn)))
    overlaps = [entry for entry in entries if len(entry.results) > 1]
    for found, warning in (
        (overlaps, "rows overlap at {}; as in Foundry, all of them apply"),
        (
            [e for e in entries if not e.results],
            "there is no row for {}; as in Foundry, that rolls again",
        ),
    ):
        if found:
            totals = listed((str(entry.spans[0]) for entry in found), "and")
            checker.remark(found[0].place, warning.format(totals))
    return entries


def _cell(result: Pairs, place: Node) -> Cell:
    """`text` up to version 12; after that a `name`, and a `description` that may repeat it."""
    name = tidy(_text(result, "name"))
    marked = marked_text(_text(result, "description") or _text(result, "text"))
    cell = Cell(marked, place.line, place.column)
    if not cell.text.startswith(name):
        cell.fill(f"{bold(name)}\n{marked}" if cell.text else name)
    address = (
        _text(result, "documentUuid") or _text(result, "documentId") or _text(result, "resultId")
    )
    cell.links += (Reference(address.rpartition(".")[2], ""),) if address else ()
    return cell


def _text(node: Pairs, key: str) -> str:
    value = node.get(key)
    return value.text if isinstance(value, Text) and not isinstance(value, Null) else ""


def _whole(node: Node) -> int | None:
    match = re.fullmatch(r"(-?[0-9]{1,9})(?:\.0*)?", node.text) if isinstance(node, Text) else None
    return int(match[1]) if match else None
