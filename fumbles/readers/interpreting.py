"""Works out what a table's cells mean: which layout it has, and then its die and its ranges."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from fumbles.dice.ranges import looks_like_date
from fumbles.hints import Option
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.loader.columns import check_width
from fumbles.model import Reading
from fumbles.readers.blocks import Block, Candidate
from fumbles.readers.cells import Cell, Row, at, filled
from fumbles.readers.die import Settler, exactness
from fumbles.readers.draft import Draft, Options
from fumbles.readers.ends import join_ends
from fumbles.readers.found import FoundTable, KeyedTable
from fumbles.readers.layouts.registry import LAYOUTS, layout_named
from fumbles.readers.legend import read_legend
from fumbles.readers.sheet import Proposal, Sheet, SituationColumn
from fumbles.spans import Text, joined
from fumbles.text import listed, quoted

_SHEET_ERRORS = ("#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!")
_LENGTHS_OF_A_DATE = range(5, 20)


def interpret(table: Candidate, file: str, options: Options) -> FoundTable | Draft:
    """Find the dice, ranges and results of a table. One with our own keys is a draft already."""
    if isinstance(table, KeyedTable):
        return table.read(options)
    return interpret_block(table, file, options)


def interpret_block(table: Block, file: str, options: Options) -> FoundTable:
    """Find the dice, ranges and results of a table that is made of cells."""
    checker = Checker(file)
    hints = Checker(file)

    _check_cells(table, checker)
    layout, proposal = _choose_layout(table, options, checker)
    situations = proposal.situations
    results = _results_in(situations)
    check_size(checker, table.rows[-1][0], len(situations[0].entries), len(results))

    settler = Settler(table, checker, hints)
    columns = [settler.chart(situation, options) for situation in situations]
    subtables = [settler.chart(situation, Options()) for situation in proposal.subtables]
    _hint_at_blanks(situations, hints)
    reading = Reading(
        layout,
        guessed_columns=proposal.is_guess,
        gaps=settler.gaps,
        headers=_words_for_columns(situations),
        under=table.grid.headings[::-1],
    )
    return FoundTable(
        title=next(iter(table.captions), Path(file).stem),
        columns=columns,
        reading=reading,
        warnings=tuple(checker.remarks),
        hints=tuple(hints.remarks),
        subtables=subtables,
        legend=read_legend(table.below, results),
    )


def _results_in(situations: Sequence[SituationColumn]) -> list[Cell]:
    results = []
    for situation in situations:
        results += [entry.result for entry in situation.entries]
    return results


def _words_for_columns(situations: Sequence[SituationColumn]) -> tuple[str, ...]:
    words = chain.from_iterable(situation.words for situation in situations)
    return tuple(dict.fromkeys(words))


def _check_cells(block: Block, checker: Checker) -> None:
    """Report what is wrong, or was set aside, whatever the layout."""
    first_row = block.rows[0]
    check_width(checker, first_row[0], len(filled(first_row)) - 1)
    for row in block.rows:
        _check_for_surplus(row, len(block.header), checker)
        for index, cell in enumerate(row):
            if cell.text in _SHEET_ERRORS:
                mend = "format the cell as text, and type it again"
                checker.problem(cell, f"{cell.text} is a spreadsheet's error, not a result; {mend}")
            elif index != block.roll and _is_a_date(cell.text):
                checker.remark(cell, f"{quoted(cell.text)} may be a range that became a date")
    checker.stop_if_faulty()
    if block.subheadings:
        _warn_of_subheadings([row[0] for row in block.subheadings], checker)


def _check_for_surplus(row: Row, width: int, checker: Checker) -> None:
    if not 1 < width < len(row):
        return
    surplus = filled(row[width:])
    if surplus:
        advice = "quote text that holds the separator, or write a pipe as \\|"
        checker.problem(surplus[0], f"this row has more cells than the header's {width}; {advice}")


def _is_a_date(text: str) -> bool:
    if len(text) not in _LENGTHS_OF_A_DATE or text.endswith(".") or text.isalpha():
        return False
    return looks_like_date(text)


def _warn_of_subheadings(subheadings: list[Cell], checker: Checker) -> None:
    texts = listed((quoted(cell.text) for cell in subheadings), "and")
    if len(subheadings) == 1:
        warning = f"{texts} has no roll, and is set aside as subheadings"
    else:
        warning = f"{texts} have no roll, and are set aside as subheadings"
    checker.remark(subheadings[0], warning)


class _Merit(NamedTuple):
    """How exactly a reading covers its die, and then how few numbers it leaves as mere text."""

    exactness: float
    numbers_used: int


def _choose_layout(block: Block, options: Options, checker: Checker) -> tuple[str, Proposal]:
    """The name of the best layout, and its reading. A close choice is warned of."""
    if options.layout:
        names = [layout_named(options.layout)]
    else:
        names = list(LAYOUTS)
    sheet = Sheet(block, options)
    sheet.with_ends_joined = join_ends(sheet, is_asked_for=names == ["from-to"])
    proposals = {}
    for name in names:
        if proposal := LAYOUTS[name](sheet):
            proposals[name] = proposal
    if not proposals:
        raise checker.refusal(block.rows[0][0], _why_none_fits(sheet, options))

    best, *rivals = _front_runners(proposals, block, options)
    if rivals or (proposals[best].is_doubtful and not sheet.is_forced):
        checker.remark(block.corner, _how_to_settle(best, rivals))
    if best in ("plain", "from-to") and not (sheet.join or sheet.is_forced):
        _check_for_stray_separators(sheet.with_ends_joined or sheet, checker)
    return best, proposals[best]


def _front_runners(proposals: dict[str, Proposal], block: Block, options: Options) -> list[str]:
    """The best layout, and after it any others that come close."""
    if len(proposals) == 1:
        return list(proposals)
    merits = {
        name: _Merit(exactness(proposal, block, options), proposal.numbers_used)
        for name, proposal in proposals.items()
    }
    ranked = sorted(merits, key=lambda name: merits[name], reverse=True)
    best = ranked[0]
    if proposals[best].is_doubtful:
        return [name for name in ranked if merits[name].exactness == merits[best].exactness]
    return [name for name in ranked if merits[name] == merits[best]]


def _how_to_settle(best: str, rivals: list[str]) -> str:
    reading = f"this is read as {best}"
    choices: Text = Option("layout", best)
    if rivals:
        reading += f", but could be {rivals[0]}"
        choices = joined(choices, Option("layout", rivals[0]), between=" or ")
    return Text(f"{reading}; ", choices, " settles it")


def _why_none_fits(sheet: Sheet, options: Options) -> str:
    if options.layout:
        cause = f"this table is not set out as {options.layout}"
        return Text(f"{cause}; try it without ", Option("layout"))
    if sheet.roll is not None and not sheet.others(sheet.roll):
        return "the rows have no text; put it in the next column"
    if sheet.roll is None:
        cause = "the rows have rising numbers, which cannot be read as rolls"
        advice = Text("write them like '1-3: You slip', or add ", Option("layout", "one-a-line"))
        return Text(f"{cause}; ", advice)
    return "these seem to be weights, but not all are numbers; give each row one, like 3"


def _check_for_stray_separators(sheet: Sheet, checker: Checker) -> None:
    """With no header, uneven rows or cells that read on are text with a stray separator in it."""
    texts = sheet.others(sheet.roll or 0)
    if len(texts) < 2 or any(sheet.head(index).text for index in texts):
        return
    second = texts[1]
    is_uneven = len({len(row) for row in sheet.rows}) > 1
    reads_on = all(cell.text[:1].islower() for cell in sheet.sample(second))
    if is_uneven or reads_on:
        cause = f"the rows have {len(texts)} columns of text, and no header names them"
        advice = "add a header, quote text that holds the separator, or add "
        widest = max(sheet.rows, key=lambda row: len(filled(row)))
        raise checker.refusal(at(widest, second), Text(f"{cause}; {advice}", Option("join", True)))


def _hint_at_blanks(situations: Sequence[SituationColumn], hints: Checker) -> None:
    """The loader refuses a blank result, which would be fine if its column were only a part."""
    if len(situations) < 2:
        return
    for situation in situations:
        blanks = [entry.result for entry in situation.entries if not entry.result.text]
        if blanks:
            name = quoted(situation.name.text)
            cause = f"{name} is taken for a situation, so it can have no blank"
            advice = Text("write a dash for no result, or add ", Option("join", True))
            hints.remark(blanks[0], Text(f"{cause}; ", advice))
