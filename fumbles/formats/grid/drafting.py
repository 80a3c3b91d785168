"""Grids to tables in our format, ready for the loader."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from fumbles.dice import Dice
from fumbles.formats.draft import Candidate, Draft, Options, fields
from fumbles.formats.grid.blocks import Block, find_blocks
from fumbles.formats.grid.cells import Grid, filled
from fumbles.formats.grid.die import settle
from fumbles.formats.grid.doubts import check_cells, check_end
from fumbles.formats.grid.layout import Strand, strands
from fumbles.formats.grid.legend import beside_legend, read_legend
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.text import one_line, slug

_CHOICE = "situation"


def candidates(grids: Iterable[Grid], file: str) -> list[Candidate]:
    blocks = find_blocks(grids)
    names = [(*block.headings, *block.titles[:1]) for block in blocks]
    shared = Counter(names)
    return [
        Candidate(
            headings=name if shared[name] == 1 else (*name, *_text_header(block)),
            line=block.corner.line,
            read=partial(_draft, block, file),
            doubtful=block.doubtful,
        )
        for block, name in zip(blocks, names, strict=True)
    ]


def _text_header(block: Block) -> list[str]:
    """Tables under one heading may be told apart by the header over their text."""
    return [one_line(cell.text) for cell in filled(block.header[block.roll + 1 :])[:1]]


def _draft(block: Block, file: str, options: Options) -> Draft:
    checker, advice = Checker(file), Checker(file)
    found = strands(block, checker, options.join)
    check_size(checker, block.rows[-1][0], len(found[0].rows), sum(len(s.rows) for s in found))
    check_cells(block, found, checker, advice)
    headings = [*block.titles, *block.headings[-1:]]
    by_keys = {strand.keys: strand for strand in found}
    dice = {
        keys: settle(each, headings, options, checker, advice) for keys, each in by_keys.items()
    }
    settled = [dice[strand.keys] for strand in found]
    legend = read_legend(block, found)
    if not options.die and not legend:
        check_end(block, settled[0][0], checker)
    cells = [[beside_legend(text, legend) for _, text in strand.rows] for strand in found]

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
        block.corner,
        title=headings[0] if headings else Path(file).stem,
        die=shared.get("die"),
        **(_choices(found, own) if len(found) > 1 else {}),
        rows=shared.get("rows"),
        results=fields(block.corner, **legend) if legend else None,
    )
    return Draft(file, root, warnings=tuple(checker.remarks), hints=tuple(advice.remarks))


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
