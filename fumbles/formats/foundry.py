"""Foundry VTT RollTables of every version, as JSON, pack source or an old `.db` pack."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from fumbles.dice import D66, Dice
from fumbles.dice.notation import parse_dice, parse_die
from fumbles.dice.ranges import Span, range_text
from fumbles.errors import NotationError
from fumbles.formats import is_foundry
from fumbles.formats.draft import Candidate, Draft, Options, fields
from fumbles.formats.markup import html_text
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Items, Node, Null, Pairs, Text
from fumbles.text import listed, one_line, quoted, tidy

D66_FORMULA = "1d6*10+1d6"

_ROLL = re.compile(r"\[\[((?:[^\[\]]|\[[^\[\]]*\]){1,500})\]\](?:\{([^{}]*)\})?")
_ROLL_COMMAND = re.compile(r"/(?:r|roll|gmr|gmroll|br|blindroll|pr|sr|damage|heal|healing) +")
_DAMAGE_KIND = r"\[([^\[\]]*)\]| (?:\w+=)?([a-z]{3,})\b"
_LINK = re.compile(r"(?:@|&amp;|&)(\w{1,30})\[([^\[\]]*)\](?:\{([^{}]*)\})?")


class _Entry(NamedTuple):
    span: Span
    text: Text


def candidates(documents: Sequence[Node], file: str) -> list[Candidate]:
    found = []
    for document in _live(documents):
        name = one_line(_text(document, "name") or _text(document, "title"))
        if is_foundry(document):
            found.append(Candidate((name,), document.line, partial(_draft, document, file)))
        elif document.get("rows") or document.get("columns"):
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


def _draft(table: Pairs, file: str, options: Options) -> Draft:
    checker = Checker(file)
    results = checker.items(table.get("results"))
    check_size(checker, table, len(results), len(results))
    if not results:
        raise checker.refusal(table, "this table is empty; add rows")
    formula = one_line(_text(table, "formula"))
    entries = list(_entries(results, checker, by_weight=not formula))
    checker.stop_if_faulty()
    weighed = f"d{entries[-1].span.high}+0"
    die = parse_die(options.die) if options.die else _die(formula or weighed, table, checker)
    root = fields(
        table,
        title=one_line(_text(table, "name")),
        notes=_plain(_text(table, "description")),
        die=str(die),
        rows=_rows(entries, die, checker),
    )
    return Draft(file, root, warnings=tuple(checker.remarks))


def _die(formula: str, table: Pairs, checker: Checker) -> Dice:
    if re.sub(r"[ ()]|\b1(?=d)", "", formula.lower()) in ("d6*10+d6", "10*d6+d6"):
        return D66
    try:
        # To Foundry, a d66 has 66 sides.
        return parse_die(re.sub(r"(?i)d66\b", "d066", formula))
    except NotationError as error:
        message = f"cannot roll the formula {quoted(formula)} ({error}); name a die with --die"
        raise checker.refusal(table.get("formula") or table, message) from None


def _entries(results: list[Node], checker: Checker, by_weight: bool) -> Iterator[_Entry]:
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
            text = _result_text(result)
            if not text:
                checker.problem(place, f"the result for {Span(*ends)} has no text; give it some")
            yield _Entry(Span(*ends), Text(text, place.line, place.column))
        elif not by_weight or ends[1] < high:
            checker.problem(place, f"the range {ends} is reversed; check both numbers")
    if by_weight and not high:
        checker.problem(results[0], "no result has any weight; give the table a formula")


def _rows(entries: list[_Entry], die: Dice, checker: Checker) -> Pairs:
    """Foundry draws every row that holds the total, and rolls again where none does."""
    edges = {die.lowest, die.highest + 1}
    starts: dict[int, list[int]] = {}
    for index, (span, _) in enumerate(entries):
        starts.setdefault(span.low, []).append(index)
        edges.add(span.high + 1)
    rows: list[tuple[Node, Node]] = []
    overlaps, gaps = [], []
    drawn: list[int] = []
    cells = 0
    for low, following in pairwise(sorted(edges | set(starts))):
        span = Span(low, following - 1)
        drawn = sorted(i for i in [*drawn, *starts.get(low, ())] if entries[i].span.high >= low)
        texts: list[Node] = [entries[index].text for index in drawn]
        place = entries[drawn[-1] if drawn else 0].text
        cells += len(texts)
        check_size(checker, place, len(rows), cells)
        if len(texts) > 1:
            overlaps.append((span, place))
            texts = [fields(place, clauses=Items(texts))]
        elif not texts and die.reaches(*span):
            gaps.append((span, place))
            texts = [fields(place, text="No result, so roll again.", again="1")]
        rows += [(place.reworded(range_text([span])), text) for text in texts]
    for found, warning in (
        (overlaps, "rows overlap at {}; as in Foundry, all of them apply"),
        (gaps, "there is no row for {}; as in Foundry, that rolls again"),
    ):
        if found:
            totals = listed((str(span) for span, _ in found), "and")
            checker.remark(found[0][1], warning.format(totals))
    return Pairs(rows, entries[0].text.line)


def _result_text(result: Pairs) -> str:
    """`text` up to version 12; after that a `name`, and a `description` that may repeat it."""
    name = tidy(_text(result, "name"))
    text = _plain(_text(result, "description") or _text(result, "text"))
    return text if text.startswith(name) else f"{name}: {text}" if text else name


def _plain(html: str) -> str:
    return html_text(_ROLL.sub(_inline_roll, _LINK.sub(_link_text, html)))


def _link_text(match: re.Match[str]) -> str:
    """A link's label. With none, the end of a document's address, or all of a game's own tag."""
    kind, target, label = match.groups()
    is_address = kind in ("UUID", "Compendium")
    return label or (target.rpartition(".")[2] if is_address else f"{kind} ({target})")


def _inline_roll(match: re.Match[str]) -> str:
    """Dice that we can roll stay live. Any other command is shown by its label or its words."""
    command, label = match[1].strip(), match[2]
    formula, _, flavour = _ROLL_COMMAND.sub("", command).partition("#")
    kinds = re.findall(_DAMAGE_KIND, formula)
    dice = " ".join(re.sub(_DAMAGE_KIND, " ", formula).split())
    if not _are_dice(dice):
        return label or (formula.removeprefix("/") if command.startswith("/") else match[0])
    roll = " ".join([f"[[{dice}]]", *filter(None, ("".join(kind) for kind in kinds))])
    return f"{label or flavour} ({roll})" if label or flavour else roll


def _are_dice(text: str) -> bool:
    try:
        return bool(parse_dice(text).groups)
    except NotationError:
        return False


def _text(node: Pairs, key: str) -> str:
    value = node.get(key)
    return value.text if isinstance(value, Text) and not isinstance(value, Null) else ""


def _whole(node: Node) -> int | None:
    match = re.fullmatch(r"(-?[0-9]{1,9})(?:\.0*)?", node.text) if isinstance(node, Text) else None
    return int(match[1]) if match else None
