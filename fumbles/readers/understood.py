"""Writes what a row's words do as the keys `kind` and `effect`, for a table that is imported."""

from pathlib import Path

from fumbles.loader.nodes import Items, Node, Scalar, mapping_at
from fumbles.model.effects import Effect
from fumbles.model.plain_rows import read_row, sufferers
from fumbles.readers.found import FoundTable


class UnderstoodKeys:
    """Gives the keys for each row of a `table`, which was found in that `file`."""

    def __init__(self, table: FoundTable, file: str) -> None:
        # Once it is loaded, an only column has no heading.
        headings = [chart.name.text for chart in table.columns] if table.columns[1:] else []
        self._sufferers = sufferers(table.title, table.reading, Path(file).stem, headings)

    def of(
        self, place: Scalar, heading: str, text: str, title: str | None, rolls_on: bool
    ) -> dict[str, Node | None]:
        """The keys of one row under that `heading`."""
        sufferer = self._sufferers.get(heading, self._sufferers[""])
        effects, kinds = read_row(text, title, sufferer, rolls_on)
        must_be_told = any(effect.is_unusual and not effect.reminder for effect in effects)
        return {
            "kind": _one_or_several([place.reworded(kind) for kind in kinds]),
            "effect": _one_or_several([_effect(place, effect) for effect in effects]),
            "told": place.reworded("yes") if must_be_told else None,
        }


def _one_or_several(nodes: list[Node]) -> Node | None:
    if len(nodes) > 1:
        return Items(nodes, nodes[0].line)
    return next(iter(nodes), None)


def _effect(place: Scalar, effect: Effect) -> Node:
    name = None if effect.reminder else effect.name
    keys: dict[str, Node | str | None] = {
        "name": name,
        "reminder": effect.reminder,
        "on": effect.on,
    }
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
