"""What looks wrong in a grid, in ways that the loader could not tell."""

import re

from fumbles.dice import Dice
from fumbles.dice.ranges import looks_like_date
from fumbles.formats.grid.blocks import Block
from fumbles.formats.grid.cells import filled
from fumbles.formats.grid.layout import Strand
from fumbles.loader.checker import Checker
from fumbles.text import quoted

_SHEET_ERROR = re.compile(r"#(?:NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!)")


def check_cells(block: Block, found: list[Strand], checker: Checker, advice: Checker) -> None:
    for row in block.labels:
        checker.remark(row[0], f"{quoted(row[0].text)} has no roll, and is taken for a subheading")
    for cell in (cell for row in block.rows for cell in row if cell.text.startswith("#")):
        if _SHEET_ERROR.fullmatch(cell.text):
            mend = "format the cell as text, and type it again"
            checker.problem(cell, f"{cell.text} is a spreadsheet's error, not a result; {mend}")
    for strand in found if len(found) > 1 else ():
        for cell in [cell for _, cell in strand.rows if not cell.text][:1]:
            blanks = f"{quoted(strand.name.text)} is taken for a situation, so it can have no blank"
            advice.remark(cell, f"{blanks}; write a dash for no result, or use 'import --join'")
    for _, cell in (row for strand in found for row in strand.rows):
        if len(cell.text) < 20 and cell.text[-1:] != "." and looks_like_date(cell.text):
            checker.remark(cell, f"{quoted(cell.text)} may be a range that was turned into a date")


def check_end(block: Block, die: Dice, checker: Checker) -> None:
    """A d19 or a d99 with a line under it may be a d20 or a d100 whose last row was not seen."""
    if die.highest + 1 in (4, 6, 8, 10, 12, 20, 100) and not die.bonus and block.below:
        for cell in filled(block.below[0])[:1]:
            taken = f"the die is taken for a {die}, and {quoted(cell.text)} for a note"
            checker.remark(cell, f"{taken}; if that is a row, give it a number like the others")
