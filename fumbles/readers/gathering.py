"""Makes one table of several that a file sets out as its columns, each with its own rows."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from fumbles.model import Reading
from fumbles.readers.blocks import Block, Candidate
from fumbles.readers.draft import Options
from fumbles.readers.found import Doubt, FoundChart, FoundTable, KeyedTable
from fumbles.readers.interpreting import interpret_block

_LAYOUT = "a table for each column"


def gathered(candidates: Sequence[Candidate], file: str) -> list[Candidate]:
    """The candidates, after a whole table for each set of columns. Those can still be asked for."""
    by_place: dict[tuple[str, ...], list[Block]] = defaultdict(list)
    for block in candidates:
        if isinstance(block, Block) and block.grid.column_name:
            by_place[block.grid.headings[:-1]].append(block)

    wholes = []
    for headings, blocks in by_place.items():
        if len(blocks) < 2:
            continue
        title = "".join(headings[-1:]) or Path(file).stem
        wholes.append(KeyedTable(title, blocks[0].line, partial(_whole, blocks, title, file)))
        for block in blocks:
            block.doubt = Doubt.NUMBERED
    return [*wholes, *candidates]


def _whole(blocks: Sequence[Block], title: str, file: str, options: Options) -> FoundTable:
    parts = [interpret_block(block, file, options) for block in blocks]
    columns = list(chain.from_iterable(map(_named_columns, blocks, parts)))
    readings = [part.reading for part in parts]
    # With one die for all, a roll that picks no column can show each.
    is_a_guess = len({column.die for column in columns}) == 1
    headers = chain.from_iterable(reading.headers for reading in readings)
    return FoundTable(
        title=title,
        columns=columns,
        reading=Reading(
            _LAYOUT,
            guessed_columns=is_a_guess,
            gaps=tuple(chain.from_iterable(reading.gaps for reading in readings)),
            headers=tuple(dict.fromkeys(headers)),
            under=readings[0].under[1:],
        ),
        warnings=tuple(chain.from_iterable(part.warnings for part in parts)),
        hints=tuple(chain.from_iterable(part.hints for part in parts)),
    )


def _named_columns(block: Block, part: FoundTable) -> list[FoundChart]:
    """A part with columns of its own gives each a longer name, such as `melee axe`."""
    columns = []
    for chart in part.columns:
        name = block.grid.column_name
        if len(part.columns) > 1:
            name += f" {chart.name.text}"
        columns.append(chart._replace(name=chart.name.with_text(name)))
    return columns
