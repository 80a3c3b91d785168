"""Joins the columns that are parts of one result: a title, its text, and labelled details."""

from collections.abc import Mapping, Sequence

from fumbles.readers.cells import Cell, Cells, at, is_blank
from fumbles.readers.headers import heads_name, heads_part, heads_prose
from fumbles.readers.layouts.shapes import Shape, shape_of
from fumbles.readers.layouts.sheet import Entries, Sheet
from fumbles.text import fold, sentence


def entries(
    sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Cells], main: int | None
) -> Entries:
    """A blank under a situation's own header stays blank, so that the loader reports it."""
    title, labels = _title_and_labels(sheet, texts, main)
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


def _title_and_labels(
    sheet: Sheet, texts: Sequence[int], main: int | None
) -> tuple[int | None, dict[int, str]]:
    """The column that is the title, and each other one with any label that it needs."""
    said = [index for index in texts if not _are_chances(sheet, index)] or texts
    if len(said) == 1:
        return None, {said[0]: ""}
    headers = {index: fold(sheet.head(index).text) for index in said}
    shapes = {index: shape_of(sheet, index) for index in said}
    title = _title(headers, shapes)
    unknown = {i: shapes[i] for i in said if i != title and not heads_part(headers[i])}
    unlabelled = main, _main_text(unknown, shapes)
    own_name = headers.get(main, "") if main is not None else ""

    def label(index: int) -> str:
        name = headers[index].removeprefix(own_name)
        is_clear = index in unlabelled or not name or heads_prose(name)
        return "" if is_clear else f"{sheet.head(index).text}: "

    return title, {index: label(index) for index in said if index != title}


def _title(headers: Mapping[int, str], shapes: Mapping[int, Shape]) -> int | None:
    """The column headed Name, or else a first one of short names that all differ."""
    named = [index for index, header in headers.items() if heads_name(header)]
    first = next((index for index, shape in shapes.items() if not shape.is_figures), None)
    if named or first is None:
        return next(iter(named), None)
    is_a_detail = heads_part(headers[first]) and not heads_prose(headers[first])
    are_names = shapes[first].is_name_beside(max(shapes.values())) and shapes[first].distinct > 0.7
    return first if are_names and not is_a_detail else None


def _main_text(unknown: Mapping[int, Shape], shapes: Mapping[int, Shape]) -> int | None:
    """Of the columns whose headers we do not know, the one that is plainly the result itself."""
    if list(unknown) == list(shapes)[:1]:
        return next(iter(unknown))
    longest = max(shapes, key=lambda index: shapes[index])
    others = (shape for index, shape in unknown.items() if index != longest)
    is_plain = longest in unknown and all(each.is_part_beside(shapes[longest]) for each in others)
    return longest if is_plain else None


def _are_chances(sheet: Sheet, index: int) -> bool:
    """Whether a column only says how likely each row is, which the die says already."""
    texts = [cell.text for cell in sheet.sample(index)]
    return sheet.head(index).text == "%" and all(text.endswith("%") for text in texts)


def _joined(row: Cells, title: int | None, labels: Mapping[int, str]) -> Cell:
    cells = {at(row, index): label for index, label in labels.items()}
    first = next(iter(cells))
    if title is None and len(cells) == 1 and not cells[first]:
        return first
    said = [label + cell.text for cell, label in cells.items() if not cell.is_empty]
    text = " ".join([*map(sentence, said[:-1]), *said[-1:]])
    name = None if title is None else at(row, title)
    if name and not name.is_empty and name not in cells:
        whole = name.with_text(f"{name.text}\n{text}")
        whole.bold = (name.text,)
    else:
        whole = first.with_text(text or first.text)
    whole.links = tuple(each for cell in row for each in cell.links if each.label in whole.text)
    return whole
