"""Grids to tables in our format, ready for the loader."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from fumbles.dice import Dice
from fumbles.formats.draft import Candidate, Draft, Options, fields
from fumbles.formats.grid.blocks import Block, find_blocks
from fumbles.formats.grid.cells import Grid, filled
from fumbles.formats.grid.die import settle
from fumbles.formats.grid.layout import Strand, strands
from fumbles.loader.charts import check_size
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.loader.reader import Reader
from fumbles.ranges import looks_like_date
from fumbles.text import one_line, quoted, slug

_CHOICE = "situation"
_CODE = re.compile(r"[A-Z]{1,2}")
_LEGEND_ENTRY = re.compile(
    r"(?:^[-*+•]? ?|(?<=[;,.:]) +)([A-Z]{1,2}) ?(?:[=:]|[-–—] )|^[-*+•]? ?([A-Z]{1,2})[.)] "
)
_SHEET_ERROR = re.compile(r"#(?:NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!)")


def candidates(grids: Iterable[Grid], file: str) -> list[Candidate]:
    blocks = find_blocks(grids)
    names = [(*block.headings, *block.titles[:1]) for block in blocks]
    shared = Counter(names)
    return [
        Candidate(
            headings=name if shared[name] == 1 else (*name, *_text_header(block)),
            line=(block.header or block.rows[0])[0].line,
            read=partial(_draft, block, file),
            doubtful=block.doubtful,
        )
        for block, name in zip(blocks, names, strict=True)
    ]


def _text_header(block: Block) -> list[str]:
    """Tables under one heading may be told apart by the header over their text."""
    return [one_line(cell.text) for cell in filled(block.header[block.roll + 1 :])[:1]]


def _draft(block: Block, file: str, options: Options) -> Draft:
    reader, advice = Reader(file), Reader(file)
    found = strands(block, reader, options.join)
    check_size(reader, block.rows[-1][0], len(found[0].rows), sum(len(s.rows) for s in found))
    _check_cells(block, found, reader)
    headings = [*block.titles, *block.headings[-1:]]
    by_keys = {strand.keys: strand for strand in found}
    dice = {keys: settle(each, headings, options, reader, advice) for keys, each in by_keys.items()}
    settled = [dice[strand.keys] for strand in found]
    legend = _legend(block, found)
    if not options.die and not legend:
        _check_end(block, settled[0][0], reader)
    cells = [[_cell(text, legend) for _, text in strand.rows] for strand in found]
    place = (block.header or block.rows[0])[0]

    # Columns with the same die and ranges share one matrix; otherwise each has its own rows.
    shapes = {(die, tuple(key.text for key in keys)) for die, keys in dice.values()}
    shared: dict[str, Node | str] = {}
    own: list[dict[str, Node | str]] = [{} for _ in found]
    if len(shapes) == 1:
        die, rolls = settled[0]
        matrix: list[Node] = [
            Items(list(row), key.line) if len(row) > 1 else row[0]
            for key, *row in zip(rolls, *cells, strict=True)
        ]
        shared = _chart(die, rolls, matrix)
    else:
        own = [_chart(*chart, column) for chart, column in zip(settled, cells, strict=True)]
    root = fields(
        place,
        title=next(iter([*block.titles, *block.headings[-1:]]), Path(file).stem),
        die=shared.get("die"),
        **(_choices(found, own) if len(found) > 1 else {}),
        rows=shared.get("rows"),
        results=fields(place, **legend) if legend else None,
    )
    return Draft(file, root, warnings=tuple(reader.remarks), advice=tuple(advice.remarks))


def _chart(die: Dice, keys: list[Text], cells: list[Node]) -> dict[str, Node | str]:
    return {"die": str(die), "rows": Pairs(list(zip(keys, cells, strict=True)), keys[0].line)}


def _choices(found: list[Strand], charts: list[dict[str, Node | str]]) -> dict[str, Node]:
    names = [strand.name for strand in found]
    words = [name.reworded(_word(name.text, index)) for index, name in enumerate(names, 1)]
    columns: list[Node] = [
        fields(
            name,
            when=fields(name, **{_CHOICE: word}),
            title=None if name.text == word.text else name.text,
            **chart,
        )
        for name, word, chart in zip(names, words, charts, strict=True)
    ]
    choice = fields(names[0], choices=Items(list(words), names[0].line))
    return {"inputs": fields(names[0], **{_CHOICE: choice}), "columns": Items(columns)}


def _word(header: str, position: int) -> str:
    """A header as a word, which a bare number or range cannot be: it would read as a roll."""
    word = slug(header) or str(position)
    return f"column-{word}" if word.replace("-", "").isdigit() else word


def _check_cells(block: Block, found: list[Strand], reader: Reader) -> None:
    for row in block.labels:
        reader.remark(row[0], f"{quoted(row[0].text)} has no roll, and is taken for a subheading")
    for cell in (cell for row in block.rows for cell in row if cell.text.startswith("#")):
        if _SHEET_ERROR.fullmatch(cell.text):
            advice = "format the cell as text, and type it again"
            reader.problem(cell, f"{cell.text} is a spreadsheet's error, not a result; {advice}")
    for strand in found if len(found) > 1 else ():
        for cell in (cell for _, cell in strand.rows if not cell.text):
            empty = f"this cell under {quoted(strand.name.text)} is empty"
            reader.problem(cell, f"{empty}; fill it in, write a dash, or use 'import --join'")
    for _, cell in (row for strand in found for row in strand.rows):
        if len(cell.text) < 20 and cell.text[-1:] != "." and looks_like_date(cell.text):
            reader.remark(cell, f"{quoted(cell.text)} may be a range that was turned into a date")


def _check_end(block: Block, die: Dice, reader: Reader) -> None:
    """A d19 or a d99 with a line under it may be a d20 or a d100 whose last row was not seen."""
    if die.highest + 1 in (4, 6, 8, 10, 12, 20, 100) and not die.bonus and block.below:
        for cell in filled(block.below[0])[:1]:
            taken = f"the die is taken for a {die}, and {quoted(cell.text)} for a note"
            reader.remark(cell, f"{taken}; if that is a row, give it a number like the others")


def _legend(block: Block, found: list[Strand]) -> dict[str, Text]:
    """What the lines below the table say of the letters in it, if its cells are such letters."""
    cells = [cell.text for strand in found for _, cell in strand.rows]
    if sum(bool(_CODE.fullmatch(text)) for text in cells) * 2 < len(cells):
        return {}
    legend: dict[str, Text] = {}
    for row in filter(None, map(filled, block.below)):
        line = ": ".join(cell.text for cell in row)
        entries = list(_LEGEND_ENTRY.finditer(line))
        ends = [*(entry.start() for entry in entries[1:]), len(line)]
        for entry, end in zip(entries, ends, strict=False):
            meaning = line[entry.end() : end].strip(" ;,")
            legend.setdefault(entry[1] or entry[2], row[0].reworded(meaning))
    return legend if legend.keys() & set(cells) else {}


def _cell(cell: Text, legend: dict[str, Text]) -> Node:
    """Beside a legend, the loader takes a lone word for one of its letters unless told not to."""
    is_own_text = legend and cell.text and not _CODE.fullmatch(cell.text)
    return fields(cell, text=cell) if is_own_text else cell
