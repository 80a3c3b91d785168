"""Finds a table's header among the rows above its first result."""

from fumbles.readers.cells import Cells, Grid, at, filled, is_blank, text_at
from fumbles.readers.headers import COMMON_SIDES, heads_part, heads_rolls, stated_dice
from fumbles.text import fold, one_line


def header_rows(pending: list[Cells], roll: int) -> tuple[int, int]:
    """Where in `pending` the header starts and ends. It may have no rows, or two."""
    places = [index for index, row in enumerate(pending) if not is_blank(row)]
    named = [index for index in places if heads_rolls(text_at(pending[index], roll))]
    if not named:
        named = [index for index in places if _could_head(pending[index], roll)]
    if not named:
        strays = [index for index in places if at(pending[index], roll).is_roll]
        start = strays[0] if strays else len(pending)
        return start, start
    top = named[-1]
    row, above, below = pending[top], pending[top - 1] if top else [], pending[top + 1 : top + 2]
    if below and not text_at(below[0], roll) and _are_subheads(filled(below[0])):
        return top, top + 2
    words = [fold(cell.text) for index, cell in enumerate(row) if cell.text and index != roll]
    is_merged_down = bool(above) and at(above, roll) is at(row, roll)
    needs_groups = is_merged_down or len(set(words)) < len(words)
    return (top - 1 if needs_groups and len(filled(above)) > 1 else top), top + 1


def _are_subheads(cells: Cells) -> bool:
    return len(cells) > 1 and not any(cell.text.endswith((".", "!")) for cell in cells)


def _could_head(row: Cells, roll: int) -> bool:
    text = text_at(row, roll)
    has_more = len(filled(row)) > 1 or (not text and row[0] is not filled(row)[0])
    return has_more and not text[:1].isdigit()


def merged_header(rows: list[Cells], roll: int) -> Cells:
    """One header from two, where each group in the upper row runs on until the next."""
    if len(rows) < 2:
        return rows[0] if rows else []
    header, group = [], ""
    for index in range(max(map(len, rows))):
        upper, lower = at(rows[0], index), at(rows[1], index)
        group = upper.text or (group if lower.text else "")
        if heads_rolls(lower.text):
            header.append(lower)
        else:
            header.append(lower.with_text(" ".join(dict.fromkeys([group, lower.text])).strip()))
        group = "" if index == roll and heads_rolls(group) else group
    return header


def unnumbered_header(rows: list[Cells], grid: Grid) -> tuple[list[str], Cells, list[Cells]]:
    """The titles, the header and the results of rows that have no numbers to tell them by."""
    width = max((len(filled(row)) for row in rows[:50]), default=0)
    titles: list[str] = []
    for row in rows[:3]:
        text = one_line(filled(row)[0].text)
        is_alone = width > 1 and len(filled(row)) == 1
        if not (
            is_alone or (width == 1 and _stands_out(text, rows[len(titles) + 1 :], not titles))
        ):
            break
        titles.append(text)
    rows = rows[len(titles) :]
    is_short = rows and all(
        len(cell.text) < 40 and cell.text[-1] != "." for cell in filled(rows[0])
    )
    if width > 1 and grid.shape == "table" and is_short:
        return titles, rows[0], rows[1:]
    return [title for title in titles if not heads_part(title)], [], rows


def _stands_out(text: str, below: list[Cells], is_first: bool) -> bool:
    """Whether a line at the top is a name or a header, and not one more result."""
    if text[-1] in ".!?" or heads_part(text) or heads_rolls(text):
        return text[-1] not in ".!?"
    names_the_die = any(die.highest == len(below) for die in stated_dice(text))
    are_sentences = len(below) > 1 and all(filled(row)[0].text[-1] in ".!?" for row in below)
    completes_a_die = len(below) + 1 in COMMON_SIDES
    is_name = (are_sentences or text.endswith(":")) and not completes_a_die
    return is_first and len(text) < 60 and (names_the_die or is_name)
