"""Tells the parts of one result from situations to choose among, and joins the parts.

Situations look alike. Parts do not: a short name stands beside a sentence, or a column of
numbers beside both.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from fumbles.formats.cells import Cell, Row, at, is_blank
from fumbles.formats.headers import heads_name, heads_part, heads_prose, heads_rival
from fumbles.formats.layouts.sheet import Entries, Sheet, Situation
from fumbles.text import fold, sentence


class _Shape(NamedTuple):
    """A column's average words, and the shares of it that are sentences, figures and unlike."""

    words: float
    sentences: float
    figures: float
    distinct: float

    def is_name_beside(self, other: "_Shape") -> bool:
        is_longer = other.sentences >= 0.8 or other.words >= max(6, self.words * 2.5)
        return self.words <= 4 and self.sentences <= 0.2 and is_longer


def situations(
    sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Row]
) -> list[Situation]:
    """The results that `texts` hold for the rolls in `roll`: one set, or one for each situation."""
    own = {} if sheet.join else situation_columns(sheet, texts)
    return (
        across(sheet, roll, own, rows) if len(own) > 1 else [one_result(sheet, roll, texts, rows)]
    )


def one_result(sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Row]) -> Situation:
    name = next((index for index in texts if not heads_part(sheet.head(index).text)), texts[0])
    return Situation(sheet.head(name), sheet.head(roll), _entries(sheet, roll, texts, rows, None))


def across(
    sheet: Sheet, roll: int, own: Mapping[int, Sequence[int]], rows: Sequence[Row]
) -> list[Situation]:
    return [
        Situation(sheet.head(main), sheet.head(roll), _entries(sheet, roll, texts, rows, main))
        for main, texts in own.items()
    ]


def situation_columns(sheet: Sheet, texts: Sequence[int]) -> dict[int, list[int]]:
    """Each column that is a situation, with all the columns that make up its results.

    A part belongs to every situation, unless its header ties it to the one on its left.
    """
    if len(texts) < 2:
        return {}
    headers = {index: fold(sheet.head(index).text) for index in texts}
    repeats = Counter(headers.values())
    owners: dict[int, int] = {}
    mains: list[int] = []
    for index, name in headers.items():
        left = headers[mains[-1]] if mains else None
        extends = left and name.startswith(f"{left} ") and heads_part(name.removeprefix(left))
        if left and (extends or (name and name != left and repeats[name] > 1)):
            owners[index] = mains[-1]
        elif name and not heads_part(name):
            mains.append(index)
    names = [headers[index] for index in mains]
    mains += [i for i, name in headers.items() if i not in owners and heads_rival(name, names)]
    if not owners:
        shapes = {index: _shape(sheet, index) for index in texts}
        longest = max(shapes.values())
        mains = [index for index in mains if not _is_part(shapes[index], longest)]
    shared = sorted(headers.keys() - owners.keys() - set(mains))
    columns = {main: [main, *shared] for main in sorted(mains)}
    for index, owner in owners.items():
        columns[owner].append(index)
    return {main: sorted(own) for main, own in columns.items()}


def _shape(sheet: Sheet, index: int) -> _Shape:
    cells = sheet.sample(index)
    texts = [cell.text for cell in cells if not cell.is_empty] or [""]
    return _Shape(
        words=fmean(len(text.split()) for text in texts),
        sentences=fmean(text.endswith(tuple('.!?)"”。')) for text in texts),
        figures=fmean(cell.is_roll or cell.kind == "dice" for cell in cells),
        distinct=len(set(texts)) / len(texts),
    )


def _is_part(shape: _Shape, longest: _Shape) -> bool:
    return shape.is_name_beside(longest) or shape.figures >= 0.6 > longest.figures


def _entries(
    sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Row], main: int | None
) -> Entries:
    """A blank under a situation's own header stays blank, so that the loader reports it."""
    title, labels = _roles(sheet, texts, main) if len(texts) > 1 else (None, {texts[0]: ""})
    found: Entries = []
    for row in rows:
        key, own = at(row, roll), None if main is None else at(row, main)
        if key.is_empty and is_blank(at(row, index) for index in texts):
            continue
        text = own if own and not own.text else _joined(row, title, labels)
        # A roll that is merged down over several rows has them all as its text.
        if found and found[-1][0] is key:
            earlier = found.pop()[1]
            text = earlier.with_text("\n".join(dict.fromkeys([earlier.text, text.text])))
        found.append((key, text))
    return found


def _roles(
    sheet: Sheet, texts: Sequence[int], main: int | None
) -> tuple[int | None, dict[int, str]]:
    """The column that is the title, and each other one with any label that it needs."""
    headers = {index: sheet.head(index).text for index in texts}
    shapes = {index: _shape(sheet, index) for index in texts if not _are_chances(sheet, index)}
    words = (
        [index for index, shape in shapes.items() if shape.figures < 0.6] or [*shapes] or [texts[0]]
    )
    longest = max(words, key=lambda index: shapes.get(index, ()))
    named = [index for index in texts if heads_name(headers[index])]
    first = words[0]
    is_plain_header = heads_prose(headers[first]) or not heads_part(headers[first])
    if first != longest and shapes[first].is_name_beside(shapes[longest]) and is_plain_header:
        named += [first] * (shapes[first].distinct > 0.7)
    title = next(iter(named), None)
    unknown = [index for index in shapes if not heads_part(headers[index]) and index != title]
    only = unknown[0] if unknown in (words[:1], [longest]) else None
    only = (
        longest
        if all(_is_part(shapes[i], shapes[longest]) for i in unknown if i != longest)
        and longest in unknown
        else only
    )
    own_name = "" if main is None else fold(headers[main])

    def label(index: int) -> str:
        name = fold(headers[index]).removeprefix(own_name)
        is_clear = index in (main, only) or not name or heads_prose(name)
        return "" if is_clear else f"{headers[index]}: "

    return title, {index: label(index) for index in shapes if index != title}


def _are_chances(sheet: Sheet, index: int) -> bool:
    """Whether a column only says how likely each row is, which the die says already."""
    texts = [cell.text for cell in sheet.sample(index)]
    return sheet.head(index).text == "%" and all(text.endswith("%") for text in texts)


def _joined(row: Row, title: int | None, labels: Mapping[int, str]) -> Cell:
    cells = {at(row, index): label for index, label in labels.items()}
    name = None if title is None or at(row, title) in cells else at(row, title)
    if len(cells) == 1 and not (name and name.text) and not any(labels.values()):
        return next(iter(cells))
    said = [label + cell.text for cell, label in cells.items() if not cell.is_empty]
    text = " ".join([*map(sentence, said[:-1]), *said[-1:]])
    first = name if name and not name.is_empty else next(iter(cells), None) or at(row, title or 0)
    whole = first.with_text(f"{first.text}\n{text}" if first is name else text or first.text)
    whole.bold = (first.text,) if first is name else first.bold
    whole.links = tuple(each for cell in row for each in cell.links if each.label in whole.text)
    return whole
