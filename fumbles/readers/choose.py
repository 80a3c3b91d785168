"""Picks among the layouts' readings of a table, and says so where the choice was close."""

from typing import NamedTuple

from fumbles.dice.ranges import looks_like_date
from fumbles.errors import UsageError, option
from fumbles.loader.checker import Checker
from fumbles.loader.columns import check_width
from fumbles.readers import die
from fumbles.readers.blocks import Block
from fumbles.readers.cells import at, filled
from fumbles.readers.draft import Options
from fumbles.readers.layouts import LAYOUTS
from fumbles.readers.layouts.sheet import Proposal, Sheet
from fumbles.text import fold, listed, quoted, suggestion

_SHEET_ERRORS = ("#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!")


class _Merit(NamedTuple):
    """How exactly a reading covers its die, and then how few numbers it leaves as mere text."""

    exactness: float
    numbers_used: int


def choose(block: Block, options: Options, checker: Checker) -> tuple[str, Proposal]:
    """The best layout's name and its reading. Warnings and faults go to `checker`."""
    _check_cells(block, checker)
    names = [layout_named(options.layout)] if options.layout else list(LAYOUTS)
    sheet = Sheet(block, options.join, is_forced=bool(options.layout))
    found = {name: proposal for name in names if (proposal := LAYOUTS[name](sheet))}
    if not found:
        raise checker.refusal(block.rows[0][0], _why_not(sheet, options))
    merits = {
        name: _Merit(
            die.exactness(each, block, options) if len(found) > 1 else 1, each.numbers_used
        )
        for name, each in found.items()
    }
    best, *others = sorted(found, key=lambda name: merits[name], reverse=True)
    is_doubtful = found[best].is_doubtful and not options.layout
    close = [
        name
        for name in others
        if merits[name] == merits[best] or (is_doubtful and merits[name][0] >= merits[best][0])
    ]
    if close or is_doubtful:
        rival = f", but could be {close[0]}" if close else ""
        settle = listed(option("layout", name) for name in [best, *close[:1]])
        checker.remark(block.corner, f"this is read as {best}{rival}; {settle} settles it")
    if best == "plain" and not (options.join or options.layout):
        _check_header(sheet, checker)
    return best, found[best]


def layout_named(text: str) -> str:
    matching = [name for name in LAYOUTS if name.startswith(fold(text))]
    if len(matching) != 1:
        unknown = f"{quoted(text)} is not a layout{suggestion(text, LAYOUTS)}"
        raise UsageError(f"{unknown}; use {listed(LAYOUTS)}")
    return matching[0]


def _why_not(sheet: Sheet, options: Options) -> str:
    if options.layout:
        return f"this table is not set out as {options.layout}; try it without {option('layout')}"
    if sheet.roll is not None and not sheet.others(sheet.roll):
        return "the rows have no text; put it in the next column"
    return "these seem to be weights, but not all are numbers; give each row one, like 3"


def _check_cells(block: Block, checker: Checker) -> None:
    """Report what is wrong, or was set aside, whatever the layout."""
    check_width(checker, block.rows[0][0], len(filled(block.rows[0])) - 1)
    width = len(block.header)
    for row in block.rows:
        for cell in filled(row[width:])[:1] if 1 < width < len(row) else ():
            advice = "quote text that holds the separator, or write a pipe as \\|"
            checker.problem(cell, f"this row has more cells than the header's {width}; {advice}")
        for index, cell in enumerate(row):
            if cell.text in _SHEET_ERRORS:
                mend = "format the cell as text, and type it again"
                checker.problem(cell, f"{cell.text} is a spreadsheet's error, not a result; {mend}")
            elif index != block.roll and _is_a_date(cell.text):
                checker.remark(cell, f"{quoted(cell.text)} may be a range that became a date")
    checker.stop_if_faulty()
    if block.subheadings:
        texts = listed((quoted(row[0].text) for row in block.subheadings), "and")
        verb = "have no roll, and are" if block.subheadings[1:] else "has no roll, and is"
        checker.remark(block.subheadings[0][0], f"{texts} {verb} set aside as subheadings")


def _is_a_date(text: str) -> bool:
    return 4 < len(text) < 20 and text[-1] != "." and not text.isalpha() and looks_like_date(text)


def _check_header(sheet: Sheet, checker: Checker) -> None:
    """With no header, uneven rows or cells that read on are text with a stray separator in it."""
    texts = sheet.others(sheet.roll or 0)
    is_uneven = len(set(map(len, sheet.rows))) > 1
    reads_on = all(cell.text[:1].islower() for index in texts[1:2] for cell in sheet.sample(index))
    if texts[1:] and (is_uneven or reads_on) and not any(sheet.head(i).text for i in texts):
        found = f"the rows have {len(texts)} columns of text, and no header names them"
        advice = f"add a header, quote text that holds the separator, or add {option('join', True)}"
        widest = max(sheet.rows, key=lambda row: len(filled(row)))
        raise checker.refusal(at(widest, texts[1]), f"{found}; {advice}")
