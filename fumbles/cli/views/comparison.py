"""Every table's odds by kind of harm, on one screen."""

from collections.abc import Sequence

from fumbles.chances import HARMLESS, Chance, Odds
from fumbles.cli.views.figures import INDEPENDENT, chances_in, footer, span_text, tiny_cell
from fumbles.cli.views.layout import Line, Piece, paragraph
from fumbles.cli.views.matrix import MatrixColumn, matrix
from fumbles.model import Column, Table
from fumbles.resolve.situation import matching_columns
from fumbles.text import listed

_NEVER = Chance(0.0, None)


def comparison(
    tables: Sequence[tuple[Table, Sequence[Odds]]], over_attacks: bool, width: int
) -> list[Line]:
    """Every table against the others, by kind, for one number of attacks."""
    compared = [(table, odds) for table, odds in tables if odds[0].kinds]
    kinds = sorted({kind for _, odds in compared for kind in odds[0].kinds}, key=_harmless_last)
    columns, keys = [], []
    for table, odds in compared:
        nicknames = {}
        for each in odds:
            column = matching_columns(table, each.column)[0]
            name = _nickname(table, column) if len(odds) > 1 else ""
            if name and name != column.heading:
                nicknames[name] = column.heading
            chances = chances_in(each.kinds, over_attacks)
            never = None if over_attacks and each.any_fumble is None else _NEVER
            cells = [tiny_cell(chances.get(kind, never)) for kind in kinds]
            columns.append(MatrixColumn(table.name, name, [tiny_cell(each.any_fumble), *cells]))
        if nicknames:
            keys.append("; ".join(f"{name}: {full}" for name, full in nicknames.items()) + ".")
    first = tables[0][1][0]
    title = span_text(first) if over_attacks else "given a fumble"
    labels = [[Piece("any fumble" if over_attacks else "an attack", "bold")]]
    labels += [[Piece(kind)] for kind in kinds]
    meaning = INDEPENDENT if over_attacks else "The top row is the chance that one attack fumbles."
    notes = [
        f"{meaning} Kinds can overlap. The usual facts are assumed: 'fumble odds NAME' lists them."
    ]
    if left_out := [table.name for table, odds in tables if not odds[0].kinds]:
        notes.append(f"Left out, since their results give no kinds: {listed(left_out, 'and')}.")
    heading = paragraph([Piece(f"Every table by kind of harm, {title}", "bold underline")], width)
    return [
        *heading,
        *matrix("", labels, columns, width),
        [],
        *footer([" ".join(keys), *notes], width),
    ]


def _nickname(table: Table, column: Column) -> str:
    """The shortest way to name `column`."""
    words = [
        min([choice, *table.inputs[name].aliases_of(choice)], key=len)
        for name, choice in column.when.items()
    ]
    return column.short or " ".join(words)


def _harmless_last(kind: str) -> tuple[bool, str]:
    return kind == HARMLESS, kind
