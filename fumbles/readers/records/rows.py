"""Lays records out as a grid, with their rolls in the first column if their keys tell them."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, pairwise

from fumbles.readers.cells import NOTHING, Cell, Kind, Row, follows
from fumbles.readers.headers import (
    heads_detail,
    heads_prose,
    heads_rolls,
    heads_weights,
    stated_dice,
)
from fumbles.readers.records.values import YES
from fumbles.readers.tally import Tally

Record = dict[str, Cell]
"""The cells of one row, by their headers."""

ROLL = "Roll"
"""The header of a record's roll, where its place in the data shows it to be one."""

_DETAILS = "Extra details"
_OF_A_ROLL = r"(?:roll|range|die|dice|value|result|bound|d\d+)"
_LOW = rf"(?i)(?:{_OF_A_ROLL} )?(?:min|minimum|lo|low|lower|from|start)(?: {_OF_A_ROLL})?"
_HIGH = rf"(?i)(?:{_OF_A_ROLL} )?(?:max|maximum|hi|high|upper|to|up ?to|end)(?: {_OF_A_ROLL})?"
_IDS = ("Id", "ID", "Index")
_KEYS_FOR_PROGRAMS = (*_IDS, "Pk", "Uuid", "Slug", "Icon", "Img", "Image", "Color", "Css class")
# An address, a name such as `off_balance` or `fall.gif`, an emoji's code, a colour or a time.
_VALUE_FOR_PROGRAMS = (
    r"https?://\S+|[a-z][a-z0-9]*(?:[_.][a-z0-9]+)+|:\w+:|#[0-9a-fA-F]{6}|\d{4}-\d\d-\d\dT\S+"
)
_HIGHEST_FIRST_ID = 20


def says_rolls(header: str) -> bool:
    """Whether a key names a row's roll, or one end of its range."""
    return heads_rolls(header) or any(re.fullmatch(end, header) for end in (_LOW, _HIGH))


def as_rows(records: Sequence[Record], die: str, tally: Tally) -> list[Row]:
    """A header, and a row for each record. `die` is the one that the data names, if any."""
    headers = list(dict.fromkeys(chain.from_iterable(records)))
    first_cell = _place_of(records[0])
    tally.reserve(len(headers) * len(records), first_cell.line)
    columns = {header: [_cell_in(record, header) for record in records] for header in headers}

    rolls = _take_rolls(columns) or _ids_as_rolls(columns)
    columns = {
        header: cells
        for header, cells in columns.items()
        if not _is_only_for_programs(header, cells) and not (rolls and heads_weights(header))
    }
    if not columns:
        return []
    may_be_rolls = []
    if not rolls:
        may_be_rolls = _that_may_hold_rolls(columns)
    if not rolls and not may_be_rolls:
        rolls = _counted_off(records, die)
    _fill_in_weights(columns)
    _fold_details(columns, spared=may_be_rolls)

    # Numbers in a later column would cast doubt on whether this is a table at all.
    in_order = sorted(columns, key=lambda header: header not in may_be_rolls)
    header_row = [Cell(header, first_cell.line, first_cell.column) for header in in_order]
    by_column = [columns[header] for header in in_order]
    if rolls:
        header_row.insert(0, Cell(die or ROLL, first_cell.line, first_cell.column))
        by_column.insert(0, rolls)
    return [header_row, *map(list, zip(*by_column, strict=True))]


def _place_of(record: Record) -> Cell:
    return next(iter(record.values()), Cell(""))


def _cell_in(record: Record, header: str) -> Cell:
    if header in record:
        return record[header]
    place = _place_of(record)
    return Cell(NOTHING, place.line, place.column)


def _is_only_for_programs(header: str, cells: Sequence[Cell]) -> bool:
    if header in _KEYS_FOR_PROGRAMS:
        return True
    texts = [cell.text for cell in cells if not cell.is_empty]
    if heads_prose(header) or any(" " in text for text in texts):
        return False
    return any(re.fullmatch(_VALUE_FOR_PROGRAMS, text) for text in texts)


def _take_rolls(columns: dict[str, list[Cell]]) -> list[Cell]:
    """Take out the columns whose keys say that they are rolls, and make one column of them."""
    numeric = [header for header, cells in columns.items() if _are_rolls(cells)]
    lows = _take(columns, (header for header in numeric if re.fullmatch(_LOW, header)))
    highs = _take(columns, (header for header in numeric if re.fullmatch(_HIGH, header)))
    wholes = _take(columns, filter(heads_rolls, numeric))
    if highs and not lows and not wholes:
        lows = _after_each(highs)
    if not lows and not highs:
        return wholes
    if lows and not highs and not wholes:
        highs = _before_the_next(lows)
    ranges = list(map(_between, lows or wholes, highs or wholes))
    if not wholes:
        return ranges
    # Some rows may give one roll, and others the two ends of a range.
    return [both if whole.is_empty else whole for whole, both in zip(wholes, ranges, strict=True)]


def _take(columns: dict[str, list[Cell]], headers: Iterable[str]) -> list[Cell]:
    for header in headers:
        if header in columns:
            return columns.pop(header)
    return []


def _are_rolls(cells: Sequence[Cell]) -> bool:
    written = [cell for cell in cells if not cell.is_empty]
    rolls = sum(cell.is_roll for cell in written)
    return rolls > 0 and rolls * 2 >= len(written)


def _after_each(highs: Sequence[Cell]) -> list[Cell]:
    """Where each row starts, if only its top is given. The first starts at 1."""
    lows = [highs[0].with_text("1")]
    for above, high in pairwise(highs):
        lows.append(high.with_text(str((above.high or 0) + 1)))
    return lows


def _before_the_next(lows: Sequence[Cell]) -> list[Cell]:
    """Where each row ends, if only its bottom is given. The last has no end."""
    highs = [low.with_text(str((below.low or 0) - 1)) for low, below in pairwise(lows)]
    return [*highs, lows[-1].with_text(NOTHING)]


def _between(low: Cell, high: Cell) -> Cell:
    if low.is_empty and high.is_empty:
        return low.with_text("")
    if low.is_empty:
        return high.with_text(f"{high.text} or less")
    if high.is_empty:
        return low.with_text(f"{low.text}+")
    return low.with_text(f"{low.text} to {high.text}")


def _ids_as_rolls(columns: dict[str, list[Cell]]) -> list[Cell]:
    """Ids are rolls if they rise as a die's totals might. Those from 0 or 101 only count rows."""
    others = {header: cells for header, cells in columns.items() if header not in _IDS}
    if _that_may_hold_rolls(others):
        return []
    for header in _IDS:
        ids = columns.get(header)
        if ids and 1 <= (ids[0].low or 0) <= _HIGHEST_FIRST_ID and _rise(ids):
            return ids
    return []


def _that_may_hold_rolls(columns: dict[str, list[Cell]]) -> list[str]:
    """The columns for the layouts to judge: weights, and rising numbers that could be rolls.

    Those lead their rows, have ranges, or run on. Any others are a detail, such as a distance.
    """
    headers: list[str] = []
    for position, (header, cells) in enumerate(columns.items()):
        if not _are_rolls(cells) or heads_detail(header):
            continue
        has_a_range = any(cell.kind is Kind.RANGE for cell in cells)
        run_on = all(follows(above.high, below.low) for above, below in pairwise(cells))
        leads = position == len(headers)
        if heads_weights(header) or (_rise(cells) and (leads or has_a_range or run_on)):
            headers.append(header)
    return headers


def _fill_in_weights(columns: dict[str, list[Cell]]) -> None:
    """A row that is given no weight has a weight of 1."""
    for header in filter(heads_weights, columns):
        columns[header] = [
            cell.with_text("1") if cell.is_empty else cell for cell in columns[header]
        ]


def _fold_details(columns: dict[str, list[Cell]], spared: Collection[str]) -> None:
    """Put a row's flags and numbers into one column, so that none is taken for a situation."""
    if not any(map(heads_prose, columns)):
        return
    details = [
        header
        for header in columns
        if header not in spared and _is_a_detail(header, columns[header])
    ]
    if not details:
        return
    by_row = zip(*(columns.pop(header) for header in details), strict=True)
    columns[_DETAILS] = [_labelled(details, cells) for cells in by_row]


def _is_a_detail(header: str, cells: Sequence[Cell]) -> bool:
    if heads_prose(header):
        return False
    return all(cell.kind is not Kind.TEXT or cell.text == YES for cell in cells)


def _labelled(headers: Sequence[str], cells: Sequence[Cell]) -> Cell:
    pairs = zip(headers, cells, strict=True)
    parts = [f"{header}: {cell.text}" for header, cell in pairs if not cell.is_empty]
    return cells[0].with_text(". ".join(parts) or NOTHING)


def _rise(cells: Sequence[Cell]) -> bool:
    lows = [cell.low for cell in cells if cell.low is not None]
    return len(lows) > 1 and all(above < below for above, below in pairwise(lows))


def _counted_off(records: Sequence[Record], die: str) -> list[Cell]:
    """Eleven rows for 2d6 start at 2."""
    totals: Sequence[int] = range(1, len(records) + 1)
    for stated in stated_dice(die):
        if len(stated.naturals) == len(records):
            totals = stated.naturals
    places = map(_place_of, records)
    return [
        Cell(str(total), place.line, place.column)
        for total, place in zip(totals, places, strict=True)
    ]
