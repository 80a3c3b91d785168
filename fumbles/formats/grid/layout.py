"""Telling a table's columns apart: ranges, parts of one result, and situations."""

from collections.abc import Sequence
from typing import NamedTuple

from fumbles.formats.grid.blocks import Block
from fumbles.formats.grid.cells import (
    Escaped,
    Row,
    at,
    filled,
    is_blank,
    is_dash,
    is_roll,
    lowest,
    text_at,
)
from fumbles.formats.grid.headers import (
    heads_name,
    heads_part,
    heads_prose,
    heads_rolls,
    without_dice,
)
from fumbles.loader.nodes import Text
from fumbles.loader.reader import Reader
from fumbles.text import counted, fold, one_line, sentence

DITTOS = frozenset(
    [*'"”“„〃″', "''", "’’", '-"-']
    + [word + stop for word in ("ditto", "idem", "as above", "same as above") for stop in ("", ".")]
)

_FROM_TO = (("from", "to"), ("min", "max"), ("low", "high"), ("start", "end"))
_COUNTERS = ("", "#", "id", "no", "no.", "index", "row")


class Strand(NamedTuple):
    """One column of the finished table: its name, the header over its ranges, and its rows."""

    name: Text
    roll_header: Text
    rows: list[tuple[Text, Text]]

    @property
    def keys(self) -> tuple[Text, ...]:
        return tuple(key for key, _ in self.rows)


def strands(block: Block, reader: Reader, join: bool) -> list[Strand]:
    _refuse_surplus(block, reader)
    sheet = _Sheet(block)
    rolls = sheet.roll_columns()
    texts = [index for index in sheet.used if index not in rolls]
    if not texts:
        raise reader.refusal(block.rows[0][0], "the rows have no text; put it in the next column")
    groups = [
        [index for index in texts if roll < index < following]
        for roll, following in zip(rolls, [*rolls[1:], sheet.used[-1] + 1], strict=True)
    ]
    if len(rolls) == 1:
        return sheet.read(rolls[0], texts, reader, join)
    if not all(groups):
        return [sheet.read_situation(roll, rolls, texts) for roll in rolls]
    panels = [
        sheet.read(roll, group, reader, join) for roll, group in zip(rolls, groups, strict=True)
    ]
    # Panels under the same headers are one long table, set side by side to save space.
    if len({tuple(fold(sheet.head(index).text) for index in group) for group in groups}) > 1:
        return [strand for panel in panels for strand in panel]
    return [
        same[0]._replace(rows=[row for strand in same for row in strand.rows])
        for same in zip(*panels, strict=True)
    ]


def _refuse_surplus(block: Block, reader: Reader) -> None:
    width = len(block.header)
    for row in block.rows if width > 1 else ():
        for cell in filled(row[width:])[:1]:
            found = f"this row has more cells than the header's {width}"
            advice = "quote text that holds the separator, or write a pipe as \\|"
            reader.problem(cell, f"{found}; {advice}")
    reader.stop_if_faulty()


class _Sheet:
    """A block's rows, with ditto marks filled in, less its empty and its counting columns."""

    def __init__(self, block: Block) -> None:
        self._header = block.header
        self._first = block.roll
        self._rows = _without_dittos(block.rows)
        used = {index for row in self._rows for index, cell in enumerate(row) if cell.text}
        self.used = [index for index in sorted(used) if not self._only_counts(index)]
        if self._is_from_to():
            self._rows = [self._with_one_range(row) for row in self._rows]
            self.used = [index for index in self.used if index != self._first + 1]

    def head(self, index: int) -> Text:
        cell = at(self._header or [self._rows[0][0].reworded("")], index)
        return cell.reworded(one_line(cell.text))

    def roll_columns(self) -> list[int]:
        return [index for index in self.used if index == self._first or self._also_rolls(index)]

    def read_situation(self, roll: int, rolls: list[int], texts: list[int]) -> Strand:
        """A situation with its own ranges for the shared text, and a dash where it has none."""
        rows = [
            row
            for row in self._rows
            if not is_dash(text_at(row, roll))
            and (text_at(row, roll) or not any(text_at(row, other) for other in rolls))
        ]
        return Strand(self.head(roll), self.head(roll), self._entries(rows, roll, texts))

    def read(self, roll: int, texts: list[int], reader: Reader, join: bool) -> list[Strand]:
        """The strands that one column of ranges serves."""
        rows = [row for row in self._rows if not is_blank([at(row, i) for i in (roll, *texts)])]
        names = {index: self.head(index).text for index in texts}
        if len(texts) > 1 and not join and not any(names.values()):
            found = (
                f"the rows have {counted(len(texts), 'column')} of text, and no header names them"
            )
            advice = "add a header, quote text that holds the separator, or use 'import --join'"
            widest = max(rows, key=lambda row: len(filled(row)))
            raise reader.refusal(at(widest, texts[1]), f"{found}; {advice}")
        choices = [index for index, name in names.items() if name and not heads_part(name)]
        if join or len(choices) < 2:
            name = self.head((choices or texts)[0])
            return [Strand(name, self.head(roll), self._entries(rows, roll, texts))]
        shared = sorted(set(texts) - set(choices))
        return [
            Strand(
                self.head(choice),
                self.head(roll),
                self._entries(rows, roll, sorted([choice, *shared]), choice),
            )
            for choice in choices
        ]

    def _entries(
        self, rows: Sequence[Row], roll: int, parts: list[int], choice: int | None = None
    ) -> list[tuple[Text, Text]]:
        parts = sorted(parts, key=lambda index: not heads_name(self.head(index).text))
        names = {index: self.head(index).text for index in parts}
        labels = {
            index: f"{name}: " if name and index != choice and not heads_prose(name) else ""
            for index, name in names.items()
        }
        if [index for index, name in names.items() if not heads_part(name)] == parts[:1]:
            labels[parts[0]] = ""
        entries: list[tuple[Text, Text]] = []
        for row in rows:
            key = at(row, roll)
            is_unfilled = choice is not None and not text_at(row, choice)
            text = at(row, choice or 0) if is_unfilled else _joined(row, labels)
            if entries and entries[-1][0] is key:
                earlier = entries.pop()[1]
                text = earlier.reworded("\n".join(dict.fromkeys([earlier.text, text.text])))
            entries.append((key, text))
        return entries

    def _also_rolls(self, index: int) -> bool:
        cells = [text for row in self._rows[:100] if (text := text_at(row, index))]
        rolls = [text for text in cells if is_roll(text)]
        if not rolls or len(rolls) * 2 <= sum(not is_dash(text) for text in cells):
            return False
        name, first_name = self.head(index).text, self.head(self._first).text
        if heads_rolls(name) or fold(name) == fold(first_name):
            return len(self.used) > 2 and len(set(rolls)) == len(rolls)
        is_situation = not heads_rolls(first_name) and not heads_part(without_dice(name))
        starts = {lowest(text) for text in rolls}
        return is_situation and len(self.used) > 2 and 1 in starts and len(starts) == len(rolls)

    def _only_counts(self, index: int) -> bool:
        return (
            index < self._first
            and fold(self.head(index).text) in _COUNTERS
            and all(text_at(row, index).isdigit() for row in self._rows)
        )

    def _is_from_to(self) -> bool:
        first, second = (fold(self.head(self._first + step).text).split() for step in (0, 1))
        return any(low in first and high in second for low, high in _FROM_TO)

    def _with_one_range(self, row: Row) -> Row:
        low, high = at(row, self._first), text_at(row, self._first + 1)
        joint = low.reworded(f"{low.text} to {high}") if high else low
        return [*row[: self._first], joint, *row[self._first + 1 :]]


def _without_dittos(rows: list[Row]) -> list[Row]:
    done = rows[:1]
    for row in rows[1:]:
        copy = list(row)
        for index, cell in enumerate(row):
            if cell.text.lower() in DITTOS and not isinstance(cell, Escaped):
                copy[index] = cell.reworded(text_at(done[-1], index))
        done.append(copy)
    return done


def _joined(row: Row, labels: dict[int, str]) -> Text:
    """The parts of one result as one text."""
    first = at(row, next(iter(labels)))
    if len(labels) == 1:
        return first
    cells = {at(row, index): label for index, label in labels.items()}
    parts = [
        label + cell.text for cell, label in cells.items() if cell.text and not is_dash(cell.text)
    ]
    return first.reworded(" ".join([*map(sentence, parts[:-1]), *parts[-1:]]) or first.text)
