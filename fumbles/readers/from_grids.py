"""Reads the tables in grids: finds each, picks its layout, and settles its die."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from fumbles.errors import option
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.model import Reading
from fumbles.readers.blocks import Block, find_blocks
from fumbles.readers.cells import Cell, Grid, filled
from fumbles.readers.choose import choose
from fumbles.readers.die import Settled, settle
from fumbles.readers.draft import Options
from fumbles.readers.found import Candidate, Found, FoundChart, FoundRow
from fumbles.readers.layouts.sheet import Situation
from fumbles.readers.legend import read_legend
from fumbles.text import listed, one_line, quoted


def candidates(grids: Iterable[Grid], file: str) -> list[Candidate]:
    blocks = find_blocks(grids)
    names = [(*block.grid.headings, *block.titles[:1]) for block in blocks]
    shared = Counter(names)
    return [
        Candidate(
            headings=name if shared[name] == 1 else (*name, *_text_header(block)),
            line=block.corner.line,
            read=partial(_read, block, file),
            doubt=block.doubtful * (1 if block.roll is not None else 2),
            anchor=block.grid.anchor,
        )
        for block, name in zip(blocks, names, strict=True)
    ]


def _text_header(block: Block) -> list[str]:
    """Tables under one heading may be told apart by the header over their text."""
    after = 0 if block.roll is None else block.roll + 1
    return [one_line(cell.text) for cell in filled(block.header[after:])[:1]]


def _read(block: Block, file: str, options: Options) -> Found:
    checker, hints, gaps = Checker(file), Checker(file), Checker(file)
    layout, proposal = choose(block, options, checker)
    situations = proposal.situations
    cells = [cell for situation in situations for _, cell in situation.entries]
    check_size(checker, block.rows[-1][0], len(situations[0].entries), len(cells))
    # Situations that share their column of rolls are settled once.
    settled: dict[tuple[Cell, ...], Settled] = {}

    def rows(situation: Situation, how: Options) -> FoundChart:
        keys = tuple(key for key, _ in situation.entries)
        if keys not in settled:
            settled[keys] = settle(situation, block, how, checker, hints)
            _report_gaps(settled[keys], keys, checker, gaps)
        die, ranges, missing = settled[keys]
        entries = [
            FoundRow(key, spans, (cell,))
            for (key, cell), spans in zip(situation.entries, ranges, strict=True)
        ]
        return FoundChart(
            situation.name, die, entries + [FoundRow(keys[0], (gap,), ()) for gap in missing]
        )

    columns = [rows(situation, options) for situation in situations]
    onward = [rows(situation, Options()) for situation in proposal.onward]
    for situation in situations if len(situations) > 1 else ():
        for cell in [cell for _, cell in situation.entries if not cell.text][:1]:
            blanks = (
                f"{quoted(situation.name.text)} is taken for a situation, so it can have no blank"
            )
            hints.remark(
                cell, f"{blanks}; write a dash for no result, or add {option('join', True)}"
            )
    title = next(iter(block.names), Path(file).stem)
    reading = Reading(layout, proposal.is_guess, tuple(gaps.remarks))
    legend = read_legend(block.below, cells)
    return Found(title, columns, reading, [*checker.remarks], [*hints.remarks], onward, legend)


def _report_gaps(settled: Settled, keys: tuple[Cell, ...], checker: Checker, gaps: Checker) -> None:
    if settled.gaps:
        lows = (spans[0].low for spans in settled.ranges)
        after = (key for key, low in zip(keys, lows, strict=True) if low > settled.gaps[0].high)
        place = next(after, keys[-1])
        missing = f"the {settled.die} has no row for {listed(map(str, settled.gaps), 'and')}"
        checker.remark(place, f"{missing}, so that rolls again")
        gaps.remark(place, f"{missing}; add one, or widen a range")
