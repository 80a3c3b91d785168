"""Writes what a row's words do as the keys `kind` and `effect`, for a table that is imported."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from fumbles.loader.nodes import Items, Node, Scalar, mapping_at
from fumbles.model import UNCLASSIFIED, Effect
from fumbles.readers.cells import Cell
from fumbles.readers.found import FoundTable


class UnderstoodKeys:
    """Gives the keys for each row of a `table`, which was found in that `file`.

    If it `marks_the_rest`, a row of no known kind is unclassified, or it would count as harmless.
    """

    def __init__(self, table: FoundTable, file: str, marks_the_rest: bool = True) -> None:
        # A roll on a file is spared the phrases.
        from fumbles.model import plain

        names = [table.title, *table.reading.under, Path(file).stem]
        self._understand = plain.understand
        self._sufferers = plain.Sufferers(names, _cells_by_column(table))
        self._marks_the_rest = marks_the_rest
        self.has_found_a_kind = False

    def of(
        self, place: Scalar, text: str, title: str | None, rolls_on: bool
    ) -> dict[str, Node | None]:
        """The keys of one row. If it `rolls_on`, its kind is that of the next roll."""
        effects, kinds = self._understand(text, title, self._sufferers.of(place))
        if kinds:
            self.has_found_a_kind = True
        elif self._marks_the_rest and not rolls_on:
            kinds = (UNCLASSIFIED,)
        return {
            "kind": _one_or_several([place.reworded(kind) for kind in kinds]),
            "effect": _one_or_several([_effect(place, effect) for effect in effects]),
        }


def _cells_by_column(table: FoundTable) -> dict[str, Iterable[Cell]]:
    """The header of an only column is no part of the table that is loaded, so it says nothing."""
    if len(table.columns) == 1:
        return {}
    return {
        chart.name.text: chain.from_iterable(row.results for row in chart.rows)
        for chart in table.columns
    }


def _one_or_several(nodes: list[Node]) -> Node | None:
    if len(nodes) > 1:
        return Items(nodes, nodes[0].line)
    return next(iter(nodes), None)


def _effect(place: Scalar, effect: Effect) -> Node:
    keys: dict[str, Node | str | None] = {"name": effect.name, "on": effect.on}
    if effect.rounds:
        keys["rounds"] = str(effect.rounds)
    elif effect.lasts:
        keys["lasts"] = f"{effect.lasts} {effect.unit}"
    elif effect.until != "cleared":
        keys["until"] = effect.until
    keys["ends-when"] = effect.ends_when
    if effect.totals:
        totals = {name: str(amount) for name, amount in effect.totals.items()}
        keys["totals"] = mapping_at(place, **totals)
    keys["stacks"] = "yes" if effect.stacks else None
    keys["fades"] = "yes" if effect.fades else None
    return mapping_at(place, **keys, note=effect.note)
