"""Reads Foundry VTT RollTables of every version, as JSON, pack source or an old `.db` pack.

A document that has our own keys is passed on as it is.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.notation import parse_dice, parse_die
from fumbles.dice.ranges import Span, range_text
from fumbles.errors import NotationError
from fumbles.hints import Option
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Items, Node, Null, Pairs, Scalar
from fumbles.model import Reading
from fumbles.readers.cells import Cell, Reference
from fumbles.readers.decoding import COLOUR_CODE, File, is_foundry
from fumbles.readers.draft import Draft, Options
from fumbles.readers.found import Contents, FoundChart, FoundRow, FoundTable, KeyedTable
from fumbles.readers.json_nodes import parse_json
from fumbles.readers.markup import from_html, in_our_notation
from fumbles.readers.styled_text import Piece, StyledMatch, StyledText, bold, link, styled
from fumbles.spans import Text
from fumbles.text import listed, one_line, printable, quoted, tidy

_OUR_KEYS = ("rows", "columns", "extends")
_KEPT_APART = (
    "this table lists only the ids of its rows, which are kept in other files; "
    "export the table from Foundry, or unpack its pack with 'fvtt package unpack'"
)

# A number such as `3`, or `3.0`.
_WHOLE_NUMBER = re.compile(r"(?P<whole>-?[0-9]{1,9})(?:\.0*)?")
# `@Kind[target]{label}` or `&Kind[target]{label}`, where the label may be left out.
_LINK = r"(?:@|&amp;|&)(?P<kind>\w{1,30})\[(?P<target>[^\[\]]*)\](?:\{(?P<label>[^{}]*)\})?"
# `[[command]]{label}`, where the command may hold brackets and the label may be left out.
_INLINE_ROLL = r"\[\[(?P<command>(?:[^\[\]]|\[[^\[\]]*\]){1,500})\]\](?:\{(?P<label>[^{}]*)\})?"
_ROLL_COMMAND = r"/(?:r|roll|gmr|gmroll|br|blindroll|pr|sr|damage|heal|healing) +"
# The `fire` of `1d6[fire]`, `1d6 fire` or `1d6 type=fire`.
_DAMAGE_KIND = r"\[(?P<bracketed>[^\[\]]*)\]| (?:\w+=)?(?P<word>[a-z]{3,})\b(?!\()"
_EXPLODING_DIE = re.compile(r"(?i)d[0-9]+x")


def read(file: File) -> Contents:
    """List the tables in a JSON or YAML file."""
    tables = []
    for document in _live(_documents(file)):
        name = one_line(_text(document, "name", "title"))
        if is_foundry(document):
            roll_table = partial(_roll_table, document, file.name)
            anchor = _text(document, "_id")
            tables.append(KeyedTable(name, document.line, read=roll_table, anchor=anchor))
        elif any(document.get(key) for key in _OUR_KEYS):
            own_table = partial(_own_table, document, file.name)
            tables.append(KeyedTable(name, document.line, read=own_table))
    return tables


def _documents(file: File) -> Iterator[Node]:
    """Each document in the file, with the items of a list in the list's place."""
    for root in _roots(file):
        if isinstance(root, Items):
            yield from root.items
        else:
            yield root


def _roots(file: File) -> list[Node]:
    if file.yaml_root is None:
        return parse_json(file.text, file.name)
    return [file.yaml_root]


def _live(documents: Iterable[Node]) -> list[Pairs]:
    """An old pack is a log, in which a later line replaces or deletes one with the same id."""
    live: dict[str | int, Pairs] = {}
    for document in documents:
        if not isinstance(document, Pairs):
            continue
        key = _text(document, "_id") or id(document)
        if _text(document, "$$deleted") == "true":
            live.pop(key, None)
        else:
            live[key] = document
    return list(live.values())


def _own_table(document: Pairs, file: str, _options: Options) -> Draft:
    return Draft(file, document)


class _Result(NamedTuple):
    span: Span
    cell: Cell


def _roll_table(table: Pairs, file: str, options: Options) -> FoundTable:
    checker = Checker(file)
    nodes = checker.items(table.get("results"))
    check_size(checker, table, len(nodes), len(nodes))
    if not nodes:
        raise checker.refusal(table, "this table is empty; add rows")
    if all(isinstance(node, Scalar) for node in nodes):
        raise checker.refusal(table, _KEPT_APART)

    formula = one_line(_text(table, "formula"))
    if formula:
        results = _results_by_range(nodes, checker)
    else:
        results = _results_by_weight(nodes, checker)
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
        notes=_styled_text(_text(table, "description")).cell().text,
    )


def _die(formula: str, table: Pairs, options: Options, checker: Checker) -> Dice:
    if options.die:
        return parse_die(options.die)
    try:
        return parse_die(_our_formula(formula))
    except NotationError as error:
        cause = Text(f"cannot roll the formula {quoted(formula)} (", error.message, ")")
        message = cause + "; name a die, like " + Option("die", "d20")
        raise checker.refusal(table.get("formula") or table, message) from None


def _results_by_range(nodes: list[Node], checker: Checker) -> list[_Result]:
    results = []
    for node in _mappings(nodes, checker):
        place = node.get("range") or node
        ends = [end for end in map(_whole_number, checker.items(place)) if end is not None]
        if len(ends) != 2:
            checker.problem(place, "this result needs a 'range' of two whole numbers; give it one")
            continue
        low, high = ends
        if low > high:
            checker.problem(place, _reversed(low, high))
        else:
            results.append(_result(node, Span(low, high), place, checker))
    checker.stop_if_faulty()
    return results


def _results_by_weight(nodes: list[Node], checker: Checker) -> list[_Result]:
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
            results.append(_result(node, Span(high + 1, high + weight), place, checker))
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


def _result(node: Pairs, span: Span, place: Node, checker: Checker) -> _Result:
    """`text` up to version 12; after that a `name`, and a `description` that may repeat it."""
    name = tidy(_text(node, "name"))
    text = _styled_text(_text(node, "description", "text"))
    cell = text.cell(place.line, place.column)
    if name and not cell.text:
        cell = Cell(name, place.line, place.column)
    elif not cell.text.startswith(name):
        cell = styled(bold(name), "\n", text).cell(place.line, place.column)
    if address := _text(node, "documentUuid", "documentId", "resultId"):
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


def _styled_text(html: str) -> StyledText:
    """Read the text of a result: HTML, with Foundry's own links and rolls in it."""
    text = StyledText(printable(re.sub(COLOUR_CODE, "", html)))
    if "[" in text.text:
        text = text.sub(_LINK, _link_text)
        text = text.sub(_INLINE_ROLL, _roll_text)
    return from_html(text)


def _link_text(match: StyledMatch) -> Piece:
    """A link's label. With none, the end of a document's address, or all of a game's own tag."""
    kind = match["kind"].text
    target = match["target"].text
    label = match["label"].text
    if kind in ("UUID", "Compendium"):
        _, _, document_id = target.rpartition(".")
        return link(document_id, label or document_id)
    shown = label or f"{kind} ({target})"
    if kind == "RollTable":
        return link(f"#{target}", shown)
    return shown


def _roll_text(match: StyledMatch) -> Piece:
    """Dice that we can roll stay live. Any other command is shown by its label or its words."""
    command = match["command"].strip()
    label = match["label"]
    formula, flavour = _formula_and_flavour(command)
    if _EXPLODING_DIE.search(formula.text):
        # In brackets with a word beside it, it is taken neither for live dice nor for bare ones.
        return label or styled("[[", formula.strip(), ", exploding]]")
    if roll := _live_roll(formula):
        purpose = label or flavour
        if purpose:
            return styled(purpose, " (", roll, ")")
        return roll
    if label:
        return label
    if command.text.startswith("/"):
        return formula.sub("^/", "")
    return match.whole


def _formula_and_flavour(command: StyledText) -> tuple[StyledText, StyledText]:
    """Split a command such as `/r 1d8#Direction`."""
    words = command.sub(_ROLL_COMMAND, "")
    if "#" not in words.text:
        return words, StyledText()
    sign = words.text.index("#")
    return words[:sign], words[sign + 1 :]


def _live_roll(formula: StyledText) -> StyledText | None:
    """`[[1d6]] fire` for `1d6[fire]`, if we can roll its dice."""
    arithmetic = " ".join(re.sub(_DAMAGE_KIND, " ", formula.text).split())
    try:
        dice = _our_formula(arithmetic)
        if parse_dice(dice).is_number:
            return None
    except NotationError:
        return None
    pieces: list[Piece] = [f"[[{dice}]]"]
    for match in formula.matches(_DAMAGE_KIND):
        if kind := match["bracketed"] or match["word"]:
            pieces += [" ", kind]
    return styled(*pieces)


def _our_formula(formula: str) -> str:
    """To Foundry, a d66 has 66 sides, and an `x` after a die makes it explode."""
    if _EXPLODING_DIE.search(formula):
        raise NotationError("its dice explode")
    return in_our_notation(re.sub(r"(?i)d66\b", "d066", formula))
