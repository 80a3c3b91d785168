"""Tells which columns of text are situations to choose among, and joins those that are parts.

Shape alone cannot tell a name and its text from a terse Melee beside a wordy Ranged. So a short
column becomes the title only where a header or the user says that it is one. Any other
stays under its header. Every layout finds its rolls, and leaves the text to this module.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fumbles.readers.cells import NOTHING, Cell, Kind, Row, at, is_blank, links_in
from fumbles.readers.headers import heads_detail, heads_name, heads_part, heads_prose, heads_rival
from fumbles.readers.sheet import Entry, Sheet, SituationColumn
from fumbles.text import fold, sentence

_MOST_SHARED_PARTS = 20
_SENTENCE_ENDS = tuple('.!?)"”。')


def read_situations(
    sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Row]
) -> list[SituationColumn]:
    """Read the columns in `texts` as several situations if they look like that, or else as one."""
    if not sheet.join:
        columns = situation_columns(sheet, texts)
        if len(columns) > 1:
            return read_across(sheet, roll, columns, rows)
    return [read_as_one(sheet, roll, texts, rows)]


def read_as_one(
    sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Row]
) -> SituationColumn:
    """Read the columns in `texts` as the parts of one result."""
    with_own_names = (index for index in texts if not heads_part(sheet.head(index).text))
    name = sheet.head(next(with_own_names, texts[0]))
    entries = _entries(sheet, roll, texts, rows, main=None)
    return SituationColumn(name, sheet.head(roll), entries, words=sheet.words_for(texts))


def read_across(
    sheet: Sheet, roll: int, columns: Mapping[int, Sequence[int]], rows: Sequence[Row]
) -> list[SituationColumn]:
    """Read a situation for each main column in `columns`, from the columns that are its parts."""
    situations = []
    for main, texts in columns.items():
        entries = _entries(sheet, roll, texts, rows, main=main)
        words = sheet.words_for(texts)
        situations.append(SituationColumn(sheet.head(main), sheet.head(roll), entries, words=words))
    return situations


def situation_columns(sheet: Sheet, texts: Sequence[int]) -> dict[int, list[int]]:
    """Find each main column, which is a situation, with all the columns that make up its results.

    A part belongs to every situation, unless its header ties it to the one on its left, or
    there are too many parts for that to be meant.
    """
    if len(texts) < 2:
        return {}
    headers = {index: fold(sheet.head(index).text) for index in texts}
    mains, owners = _by_their_headers(headers)
    if not owners:
        mains = _by_their_shapes(mains, {index: _shape_of(sheet, index) for index in texts})
    shared = sorted(headers.keys() - owners.keys() - set(mains))
    if mains and len(shared) > _MOST_SHARED_PARTS:
        for index in shared:
            nearest_on_the_left = max(bisect(mains, index) - 1, 0)
            owners[index] = mains[nearest_on_the_left]
        shared = []
    columns = {main: [main, *shared] for main in mains}
    for index, owner in owners.items():
        columns[owner].append(index)
    return {main: sorted(parts) for main, parts in columns.items()}


def _by_their_headers(headers: Mapping[int, str]) -> tuple[list[int], dict[int, int]]:
    """The columns whose headers name a situation, and the owner of each part that has one."""
    uses = Counter(headers.values())
    mains: list[int] = []
    owners: dict[int, int] = {}
    for index, header in headers.items():
        if mains and _is_tied_to(headers[mains[-1]], header, is_repeated=uses[header] > 1):
            owners[index] = mains[-1]
        elif _may_head_a_situation(header):
            mains.append(index)
    names = [headers[index] for index in mains]
    for index, header in headers.items():
        if index not in owners and heads_rival(header, names):
            mains.append(index)
    return sorted(mains), owners


def _by_their_shapes(mains: list[int], shapes: Mapping[int, "_Shape"]) -> list[int]:
    """Those of `mains` that could be a situation beside the wordiest column.

    Figures cannot. Nor can a few words that have blanks among them, or that stand beside a column
    whose header says that it is the result.
    """
    wordiest = max(shapes, key=lambda index: shapes[index])
    longest = shapes[wordiest]
    is_beside_the_result = wordiest not in mains
    situations = []
    for index in mains:
        shape = shapes[index]
        is_a_detail = shape.is_short_beside(longest) and (shape.has_blanks or is_beside_the_result)
        if not is_a_detail and not shape.is_figures_beside(longest):
            situations.append(index)
    return situations


def _is_tied_to(situation: str, header: str, *, is_repeated: bool) -> bool:
    """Whether a header after Melee is like `Melee effect`, or an `Effect` that each one has."""
    if header.startswith(f"{situation} ") and heads_part(header.removeprefix(situation)):
        return True
    return is_repeated and header not in ("", situation)


class _Shape(NamedTuple):
    """A column's average words, and the shares of it that are sentences, figures and unlike.

    Shapes compare by their words first, so the greatest is the wordiest.
    """

    words: float
    sentences: float
    figures: float
    distinct: float
    has_blanks: bool

    @property
    def is_figures(self) -> bool:
        return self.figures >= 0.6

    @property
    def is_varied(self) -> bool:
        return self.distinct > 0.7

    def is_short_beside(self, other: "_Shape") -> bool:
        is_short = self.words <= 4 and self.sentences <= 0.2
        other_is_longer = other.sentences >= 0.8 or other.words >= max(6, self.words * 2.5)
        return is_short and other_is_longer

    def is_figures_beside(self, other: "_Shape") -> bool:
        return self.is_figures and not other.is_figures


def _shape_of(sheet: Sheet, index: int) -> _Shape:
    cells = sheet.sample(index)
    texts = [cell.text for cell in cells if not cell.is_empty] or [""]
    words = sum(len(text.split()) for text in texts)
    sentences = sum(text.endswith(_SENTENCE_ENDS) for text in texts)
    figures = sum(cell.is_roll or cell.kind is Kind.DICE for cell in cells)
    return _Shape(
        words=words / len(texts),
        sentences=sentences / len(texts),
        figures=figures / len(cells),
        distinct=len(set(texts)) / len(texts),
        has_blanks=not all(cell.text for cell in cells),
    )


class _Parts(NamedTuple):
    """The column that is a result's title, and each other one with any label that it needs."""

    title: int | None
    labels: dict[int, str]


def _entries(
    sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Row], main: int | None
) -> list[Entry]:
    picked = _picked_among(sheet, texts)
    parts = _parts(sheet, picked or texts, main)
    entries: list[Entry] = []
    for row in rows:
        key = at(row, roll)
        if key.is_empty and is_blank(at(row, index) for index in texts):
            continue
        if main is not None and not at(row, main).text:
            # A blank under a situation's own header stays blank, so that the loader reports it.
            result = at(row, main)
        else:
            result = _joined_parts(row, parts)
        if picked and not result.text:
            result = result.with_text(NOTHING)
        if entries and entries[-1].key is key:
            # A roll that is merged down over several rows has them all as its text.
            result = _stacked(entries.pop().result, result)
        entries.append(Entry(key, result))
    return entries


def _picked_among(sheet: Sheet, texts: Sequence[int]) -> list[int]:
    """The column that the user asked for. As one of rival situations, it keeps the shared parts."""
    picked = [index for index in texts if sheet.is_picked(index)]
    if not picked:
        return []
    rivals = [index for index in texts if _may_head_a_situation(sheet.head(index).text)]
    if len(rivals) < 2 or picked[0] not in rivals:
        return picked
    return [index for index in texts if index in picked or index not in rivals]


def _stacked(upper: Cell, lower: Cell) -> Cell:
    if upper.text == lower.text:
        return upper.with_text(upper.text)
    return upper.with_text(f"{upper.text}\n{lower.text}")


def _parts(sheet: Sheet, texts: Sequence[int], main: int | None) -> _Parts:
    columns = [index for index in texts if not _are_chances(sheet, index)] or texts
    if len(columns) == 1:
        return _Parts(title=None, labels={columns[0]: ""})
    headers = {index: fold(sheet.head(index).text) for index in columns}
    shapes = {index: _shape_of(sheet, index) for index in columns}
    title = _title_column(headers, shapes, are_parts=sheet.join)
    others = [index for index in columns if index != title]
    unknown = [index for index in others if not heads_part(headers[index])]
    need_no_label = (main, _result_column(unknown, shapes))
    situation = ""
    if main is not None:
        situation = headers.get(main, "")

    labels = {}
    for index in others:
        name = headers[index].removeprefix(situation)
        if index in need_no_label or not name or heads_prose(name):
            labels[index] = ""
        else:
            labels[index] = f"{sheet.head(index).text}: "
    return _Parts(title, labels)


def _are_chances(sheet: Sheet, index: int) -> bool:
    """Whether a column only says how likely each row is, which the die says already."""
    if sheet.head(index).text != "%":
        return False
    return all(cell.text.endswith("%") for cell in sheet.sample(index))


def _title_column(
    headers: Mapping[int, str], shapes: Mapping[int, _Shape], *, are_parts: bool
) -> int | None:
    """The column headed Name, or else a first one that surely holds the names of the results."""
    for index, header in headers.items():
        if heads_name(header):
            return index
    longest = max(shapes.values())
    worded = [index for index, shape in shapes.items() if not shape.is_figures]
    if not worded:
        return None
    first, *others = worded
    if not (shapes[first].is_short_beside(longest) and shapes[first].is_varied):
        return None
    if heads_detail(headers[first]):
        return None
    has_a_rival = any(_may_head_a_situation(headers[index]) for index in others)
    if has_a_rival and _may_head_a_situation(headers[first]) and not are_parts:
        return None
    return first


def _may_head_a_situation(header: str) -> bool:
    return bool(header) and not heads_part(header)


def _result_column(unknown: list[int], shapes: Mapping[int, _Shape]) -> int | None:
    """Of the columns whose headers we do not know, the one that is plainly the result itself."""
    leftmost = min(shapes)
    if unknown == [leftmost]:
        return leftmost
    longest = max(shapes, key=lambda index: shapes[index])
    others = [shapes[index] for index in unknown if index != longest]
    if longest in unknown and all(shape.is_figures_beside(shapes[longest]) for shape in others):
        return longest
    return None


def _joined_parts(row: Row, parts: _Parts) -> Cell:
    """The parts of a row as one result: its title in bold, its text, and labelled details."""
    labels = {at(row, index): label for index, label in parts.labels.items()}
    first, *more = labels
    if parts.title is None and not more and not labels[first]:
        return first
    texts = [label + cell.text for cell, label in labels.items() if not cell.is_empty]
    text = " ".join([*map(sentence, texts[:-1]), *texts[-1:]])
    whole = first.with_text(text or first.text)
    if parts.title is not None:
        title = at(row, parts.title)
        if not title.is_empty and title not in labels:
            whole = title.with_text(f"{title.text}\n{text}")
            whole.bold = (title.text,)
    whole.links = tuple(link for link in links_in(row) if link.label in whole.text)
    return whole
