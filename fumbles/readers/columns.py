"""Tells by their headers which columns of text are to choose among, and joins those that are parts.

A header that names a part, such as Name, Effect or Notes, joins the result. Any other is a column.
Cells that hold only a letter are explained by the legend below them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.model.tables import Source
from fumbles.readers import headers
from fumbles.readers.cells import Cell, Cells, Grid, as_one_cell, filled, is_blank, mostly
from fumbles.readers.headers import as_word, says_only
from fumbles.text import fold, sentence, slug

EMPTY = "This cell of the chart is empty."

_LONGEST_TITLE = 80

_CODE = r"[A-Z]{1,2}"
# The start of an entry: `A = ` or `A: ` after any stop, or `A. ` at the start of a line.
_ENTRY = re.compile(rf"(?:^|(?<=[;,.:]) +)({_CODE}) ?(?:[=:]|[-–—] )|^({_CODE})[.)] ")


class GridColumn(NamedTuple):
    """One column of the finished table: the cells with its rolls, and a result for each.

    `die` is set where the layout has made it up. `words` pick the file's columns that it is made
    from.
    """

    name: Cell
    roll_header: Cell
    rolls: list[Cell]
    results: list[Cell]
    die: Dice | None = None
    words: tuple[str, ...] = ()
    subtables: Sequence["GridColumn"] = ()


def or_empty(cell: Cell) -> Cell:
    """The cell, or for a blank one, words that say so."""
    return cell if cell.text else cell.with_text(EMPTY)


def read_columns(
    grid: Grid, roll: int, texts: Sequence[int], source: Source, or_each_apart: bool = False
) -> list[GridColumn]:
    """The columns that those in `texts` make, beside the rolls in `roll`.

    If the headers name no two situations, they make one result, `or_each_apart` a situation.
    """
    if not texts:
        return []
    situations = {} if source.join else _situations(grid, texts)
    if len(situations) < 2:
        situations = {index: [index] for index in texts} if or_each_apart else {}

    words = {as_word(grid.header[index].text): index for index in texts}
    words.pop("", None)
    picked = words.get(slug(source.column or ""))
    if picked is not None:
        # A situation keeps the parts that it shares with the others.
        situations = {picked: situations.get(picked, [picked])}
    columns = [_column(grid, roll, parts, main) for main, parts in situations.items()]
    columns = columns or [_column(grid, roll, texts, None)]
    return [columns[0]._replace(words=tuple(words)), *columns[1:]]


def _situations(grid: Grid, texts: Sequence[int]) -> dict[int, list[int]]:
    """Each column that is a situation, with all the columns that make up its results.

    A part belongs to every situation, unless its header ties it to the one on its left.
    """
    names = {index: fold(grid.header[index].text) for index in texts}
    uses = Counter(names.values())
    mains: list[int] = []
    owners: dict[int, int] = {}
    for index, name in names.items():
        # After Melee, `Melee effect` is tied to it, as is an `Effect` for each, or no header.
        left = names[mains[-1]] if mains else ""
        is_its_part = name.startswith(f"{left} ") and says_only(name[len(left) :], headers.PARTS)
        is_a_detail = grid.header[index].text in grid.details
        if mains and (is_its_part or not name or (uses[name] > 1 and name != left)):
            owners[index] = mains[-1]
        elif name and not is_a_detail and not says_only(name, headers.PARTS):
            mains.append(index)

    # Beside Critical, Fumble is a situation too, and so is Save beside Attack and Skill.
    rivals = headers.SAVES if len(mains) > 1 else frozenset()
    if not all(says_only(names[main].split()[0], headers.PROSE) for main in mains):
        rivals |= headers.FUMBLES
    mains = sorted(mains + [i for i in texts if i not in owners and says_only(names[i], rivals)])

    shared = sorted(set(texts) - owners.keys() - set(mains))
    parts = {main: [main, *shared] for main in mains}
    for index, owner in owners.items():
        parts[owner].append(index)
    return {main: sorted(indexes) for main, indexes in parts.items()}


def _column(grid: Grid, roll: int, texts: Sequence[int], main: int | None) -> GridColumn:
    """Join the columns in `texts`. With a `main` one, the others are only its parts."""
    names = {index: grid.header[index].text for index in texts}
    # A column headed % only says how likely each row is, which the die says already.
    names = {index: name for index, name in names.items() if name != "%"} or names
    title = _title_column({i: name for i, name in names.items() if i != main}, grid)
    if main is not None and title is not None and not says_only(names[title], headers.NAMES):
        title = None
    labels = _labels(names, title, main, grid)

    # A roll that is merged down over several rows has them all as its text.
    by_roll: dict[Cell, dict[str, Cell]] = {}
    for row in grid.rows:
        if main is not None and not row[main].text:
            result = row[main]
        else:
            result = _joined_parts(row, title, labels)
        if not (row[roll].is_empty and is_blank(row[index] for index in texts)):
            by_roll.setdefault(row[roll], {}).setdefault(result.text, result)
    results = [or_empty(as_one_cell([*each.values()], between="\n")) for each in by_roll.values()]
    if main is None:
        main = next((i for i in names if not says_only(names[i], headers.PARTS)), texts[0])
    return GridColumn(grid.header[main], grid.header[roll], list(by_roll), results, grid.die)


def _title_column(names: dict[int, str], grid: Grid) -> int | None:
    """The column headed Name. Failing that, one such as Result or Blunder, before its Effect."""
    for index, name in names.items():
        if says_only(name, headers.NAMES):
            return index
    worded = [
        index
        for index, name in names.items()
        if name not in grid.details and not says_only(name, headers.LABELLED | headers.NOTES)
    ]
    if len(worded) < 2:
        return None
    first, second = names[worded[0]], names[worded[1]]
    is_a_name = not first or says_only(first, headers.OUTCOMES)
    is_before_its_text = says_only(second, headers.PROSE) and not says_only(first, headers.TEXTS)
    return worded[0] if is_a_name or is_before_its_text else None


def _labels(
    names: dict[int, str], title: int | None, main: int | None, grid: Grid
) -> dict[int, str]:
    """What stands before each part, with the title first. The result's own text needs nothing."""
    body = [index for index in names if index != title]
    unknown = [
        i for i in body if not says_only(names[i], headers.PARTS) and names[i] not in grid.details
    ]
    if main is None and unknown == body[:1]:
        main = next(iter(body), None)
    situation = fold(names.get(main, "")) if main is not None else ""
    labels = {} if title is None else {title: ""}
    for index in body:
        name = fold(names[index]).removeprefix(situation)
        labels[index] = f"{names[index]}: " if name and not says_only(name, headers.PROSE) else ""
    return labels


def _joined_parts(row: Cells, title: int | None, labels: dict[int, str]) -> Cell:
    """The parts of a row as one result: its title in bold, its text, and labelled details."""
    parts = {row[index]: label for index, label in labels.items() if not row[index].is_empty}
    if len(labels) == 1 or not parts:
        return row[next(iter(labels))]
    first, *others = parts
    texts = [label + cell.text for cell, label in parts.items()]
    # A whole sentence is no title, whatever its header.
    is_short = len(first.text) <= _LONGEST_TITLE and not (first.text.endswith(".") or first.is_roll)
    if title is not None and first is row[title] and others and is_short:
        whole = first.with_text(f"{first.text}\n{_as_sentences(texts[1:])}")
        whole.bold = (first.text,)
    else:
        whole = first.with_text(_as_sentences(texts))
    whole.links = tuple(link for cell in parts for link in cell.links)
    return whole


def _as_sentences(texts: list[str]) -> str:
    return " ".join([*map(sentence, texts[:-1]), texts[-1]])


def read_legend(below: Sequence[Cells], results: Sequence[Cell]) -> dict[str, Cell]:
    """What the rows `below` a table say of its results, if they explain most of them."""
    legend = {}
    lines: list[Cell] = []
    last_line = 0
    for row in filter(None, map(filled, below)):
        cell = as_one_cell(row, between=": ")
        is_wrapped = lines and cell.line == last_line + 1 and _ENTRY.search(lines[-1].text)
        if len(row) == 2:
            legend[row[0].text] = row[1]
        elif is_wrapped and not (_ENTRY.match(cell.text) or cell.is_note):
            lines[-1] = as_one_cell([lines[-1], cell])
        else:
            lines.append(cell)
        last_line = cell.line
    for line in lines:
        for entry, following in pairwise([*_ENTRY.finditer(line.text), None]):
            if entry:
                end = following.start() if following else None
                text = line.text[:end].rstrip(" ;,")
                legend.setdefault(entry[1] or entry[2], line.with_text(text).after(entry.end()))

    keys = list(map(key_of, results)) if legend else []
    is_used = mostly(key in legend or is_code(key) for key in keys)
    return legend if is_used and not legend.keys().isdisjoint(keys) else {}


def key_of(cell: Cell) -> str:
    """What a cell is looked up by in a legend. One such as `**N** Break weapon` stands for N."""
    code = cell.bold_start
    return code if is_code(code) and cell.text.startswith(f"{code} ") else cell.text


def is_code(text: str) -> bool:
    """Whether `text` is only a capital or two, which mean nothing without a legend."""
    return re.fullmatch(_CODE, text) is not None
