"""The lines of pipe tables, to rows."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from fumbles.loader.nodes import Text
from fumbles.readers.cells import Cell, Cells
from fumbles.readers.sources.tally import Tally

_PIPE = re.compile(r"\\.|\[\[[^\[\]]*\]\]|(\|)")


def separate(lines: list[Text]) -> Iterator[tuple[bool, list[Text]]]:
    """`lines` in runs, each a table or not. A blank line does not end a table; a header does."""
    runs: list[tuple[bool, list[Text]]] = []
    for _, group in groupby(lines, key=lambda line: bool(line.text)):
        paragraph = list(group)
        start = _table_start(paragraph)
        goes_on = start == 0 and not any(map(_is_divider, paragraph[1:2]))
        if runs and runs[-1][0] and (goes_on or not paragraph[0].text):
            runs[-1][1].extend(paragraph)
            continue
        if not runs or runs[-1][0]:
            runs.append((False, []))
        runs[-1][1].extend(paragraph[:start])
        if start is not None:
            runs.append((True, paragraph[start:]))
    return iter(runs)


def rows(lines: list[Text], clean: Callable[[str], str], tally: Tally) -> list[Cells]:
    found = []
    for line in _unwrapped(lines):
        tally.reserve(line.text.count("|"), line.line)
        raw = [] if _is_divider(line) else _split(line.text)
        tally.add(raw, line.line)
        if raw or not line.text:
            cells = enumerate(raw, 1)
            found.append([_cell(text, clean, line.line, index) for index, text in cells])
    return found


def _cell(raw: str, clean: Callable[[str], str], line: int, column: int) -> Cell:
    cell = Cell(clean(raw), line, column)
    cell.is_literal = "\\" in raw or "&#" in raw
    return cell


def _table_start(paragraph: list[Text]) -> int | None:
    for index, line in enumerate(paragraph):
        text = line.text.lstrip()
        if "|" not in text:
            continue
        is_header = any(map(_is_divider, paragraph[index + 1 : index + 2]))
        first_cells = (each.text.partition("|") for each in paragraph[index : index + 2])
        if is_header or text[0] == "|" or any(bar and Cell(a).is_roll for a, bar, _ in first_cells):
            return index
    return None


def _is_divider(line: Text) -> bool:
    text = line.text
    return ("|" in text or "+" in text) and not text.strip("-:|+= \t") and "-" in text


def _unwrapped(lines: list[Text]) -> list[Text]:
    """Where rows end with a pipe, a line without one goes on in the next line."""
    are_closed = lines[0].text.endswith("|")
    whole: list[Text] = []
    for line in lines:
        last = whole[-1].text.lstrip() if whole else ""
        is_open = are_closed and last.startswith("|") and not last.endswith("|")
        if is_open and line.text and not line.text.lstrip().startswith("|"):
            whole[-1] = whole[-1].reworded(f"{last} {line.text.strip()}")
        else:
            whole.append(line)
    return whole


def _split(line: str) -> list[str]:
    line = line.strip()
    edges = [-1, *(match.start() for match in _PIPE.finditer(line) if match[1]), len(line)]
    cells = [line[start + 1 : end] for start, end in pairwise(edges)]
    cells = cells[1:] if not cells[0] else cells
    return [cell.strip() for cell in (cells[:-1] if cells and not cells[-1] else cells)]
