"""Writes a table that was found in another format as nodes of ours, ready for the loader.

What the words of a row say becomes keys, and the tables that it links to become subtables.
"""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.ranges import Range, gaps, parse_range, range_text
from fumbles.errors import FumbleError
from fumbles.loader.nodes import Items, Node, Scalar, mapping_at
from fumbles.loader.prose import BRACKETED
from fumbles.model.effects import Effect
from fumbles.model.plain_rows import Understood, read_row
from fumbles.model.tables import Source
from fumbles.readers.again import NOT_AGAIN, Again, names_for, rolls_again, stems_of
from fumbles.readers.cells import Cell, CellLink, Shape
from fumbles.readers.columns import is_code, key_of
from fumbles.readers.drafts import Draft, FileTable, FoundChart, FoundRow, FoundTable
from fumbles.readers.framing import Fields, frame_of, named, reading_of, rows_of
from fumbles.readers.headers import without_dice
from fumbles.readers.sayings import labelled_dice, title_and_text, with_our_dice
from fumbles.text import distinct, slug

_GAP = "No result, so roll again."
_MOST_FURTHER_ROLLS = 0.7
_MOST_LINKS_FOLLOWED = 200


class _Within(NamedTuple):
    """The chart that a cell stands in: whom it is about, and its cells that roll again."""

    sufferer: str | None
    chains: Mapping[Cell, Again]


def translate(
    title: str,
    parts: Sequence[FoundTable],
    file: str,
    candidates: Sequence[FileTable] = (),
    explicit: bool = False,
) -> Draft:
    """Put a table into our format, or as two `parts` its fumbles and its critical hits.

    A row may link to any of the file's `candidates`. With `explicit`, the effects and kinds that
    a row's words have are written out as keys.
    """
    cells = sum(len(chart.rows) for part in parts for chart in part.columns)
    others = [other.name for other in candidates if other.shape.runs_on]
    by_column: list[list[Node]] = []
    results: list[tuple[str, Node]] = []
    subtables: list[tuple[str, Node]] = []
    for part in parts:
        linked = _Subtables(file, candidates, taken=dict(subtables))
        linked.add(part.subtables)
        writer = _CellWriter(part, linked, explicit and cells <= limits.CELLS_UNDERSTOOD)
        for chart in part.columns:
            names = names_for([part.title, chart.name.text], others)
            by_column.append(writer.in_chart(chart, names))
        results += writer.in_legend().items()
        subtables += writer.in_subtables().items()
    place = parts[0].columns[0].name
    root = mapping_at(
        place,
        title=title,
        notes=_one_or_several([place.reworded(note) for note in _notes_of(parts)]),
        **frame_of(parts, by_column),
        results=named(place, results),
        subtables=named(place, subtables),
    )
    return Draft(
        file,
        root,
        warnings=tuple(each for part in parts for each in part.warnings),
        hints=tuple(each for part in parts for each in part.hints),
        remarks=tuple(each for part in parts for each in part.remarks),
        reading=reading_of(parts),
    )


def _notes_of(parts: Sequence[FoundTable]) -> tuple[str, ...]:
    """In a pair, a note on only one of the charts says which."""
    notes = (
        note if all(note in each.notes for each in parts) else f"{part.title}: {note}"
        for part in parts
        for note in filter(None, part.notes)
    )
    return distinct(*(BRACKETED.sub(r"\1", note) for note in notes))


class _Subtables:
    """The charts that a table's rows lead to, by name. A link is followed when it is first met.

    The names that are `taken` are those of the other part of a pair, whose rows befall another.
    """

    def __init__(self, file: str, candidates: Sequence[FileTable], taken: Collection[str]) -> None:
        self._taken = taken
        self.by_name: dict[str, FoundChart] = {}
        self._file = file
        self._note = slug(Path(file).stem)
        self._by_anchor = {table.anchor: table for table in candidates if table.anchor}
        self._by_heading: dict[str, FileTable] = {}
        for table in candidates:
            if table.shape < Shape.UNNUMBERED:
                self._by_heading.setdefault(slug(table.name), table)
        self._followed: dict[FileTable, str | None] = {}

    def add(self, charts: Sequence[FoundChart]) -> None:
        for chart in charts:
            self.by_name[chart.name.text] = chart

    def name_for(self, link: CellLink) -> str | None:
        """The subtable that `link` leads to, if that is a table in this file."""
        if link.target in self.by_name:
            return link.target
        target = self._table_at(link.target)
        if target is None:
            return None
        if target not in self._followed and len(self._followed) < _MOST_LINKS_FOLLOWED:
            self._followed[target] = self._follow(target)
        return self._followed.get(target)

    def _table_at(self, address: str) -> FileTable | None:
        """An address is `note^block`, `note#^block`, `note#Heading`, or just an id."""
        address = address.replace("#^", "^").replace("#", "^", 1)
        note, sign, inside = address.rpartition("^")
        if inside in self._by_anchor:
            return self._by_anchor[inside]
        if sign and slug(note) in ("", self._note):
            return self._by_heading.get(slug(inside))
        return None

    def _follow(self, target: FileTable) -> str | None:
        """A table that cannot be read, or that has situations to choose, stays a plain link."""
        try:
            table = target.read(Source())
            if isinstance(table, Draft) or len(table.columns) != 1 or table.legend:
                return None
            translate(table.title, [table], self._file).table()
        except FumbleError:
            return None
        name = without_dice(target.name).strip(" ():") or "subtable"
        if name in self.by_name or name in self._taken:
            name += f" {len(self.by_name) + len(self._taken)}"
        self.by_name[name] = table.columns[0]
        self.add(table.subtables)
        return name


class _CellWriter:
    """Makes a result of each cell. If `explicit`, that has all that its words say as keys."""

    def __init__(self, table: FoundTable, subtables: _Subtables, explicit: bool) -> None:
        self._legend = table.legend
        self._sufferer = table.sufferer
        self._subtables = subtables
        self._explicit = explicit

    def in_chart(self, chart: FoundChart, names: Collection[str]) -> list[Node]:
        """The result of each row. `names` are the words by which a row may speak of its chart."""
        within = _Within(chart.sufferer, _chains(chart, names))
        return [self._row(row, within) for row in chart.rows]

    def in_legend(self) -> dict[str, Node]:
        within = _Within(self._sufferer, {})
        return {key: self._result(cell, key, within) for key, cell in self._legend.items()}

    def in_subtables(self) -> dict[str, Node]:
        nodes: dict[str, Node] = {}
        charts = self._subtables.by_name
        # One subtable may link to another, which then has to be written too.
        while len(nodes) < len(charts):
            waiting = {name: chart for name, chart in charts.items() if name not in nodes}
            for name, chart in waiting.items():
                cells = self.in_chart(chart._replace(sufferer=self._sufferer), stems_of(name))
                rows = rows_of(chart, cells)
                nodes[name] = mapping_at(chart.name, die=str(chart.die), rows=rows)
        return nodes

    def _row(self, row: FoundRow, within: _Within) -> Node:
        if not row.results:
            return mapping_at(row.place, text=_GAP, again="1", told="yes")
        key = range_text(row.spans)
        first = row.results[0]
        if len(row.results) > 1:
            clauses = []
            for cell in row.results:
                clauses += self._clauses(cell, key, within)
            return mapping_at(first, clauses=Items(clauses))
        if not self._legend:
            return self._result(first, key, within)

        if key_of(first) in self._legend or is_code(first.text):
            return first.reworded(key_of(first))
        result = self._result(first, key, within)
        if isinstance(result, Scalar) and result.text:
            # Beside a legend, the loader takes a lone word for one of its keys unless told not to.
            return mapping_at(first, text=result)
        return result

    def _result(self, cell: Cell, key: str, within: _Within) -> Node:
        clauses = self._clauses(cell, key, within)
        if len(clauses) == 1:
            return clauses[0]
        return mapping_at(cell, clauses=Items(clauses))

    def _clauses(self, cell: Cell, key: str, within: _Within) -> list[Node]:
        """What a cell says, and after that a clause for each further table that it links to."""
        title, text = title_and_text(cell)
        linked = self._subtables_linked_from(cell)
        text = with_our_dice(_without_addresses(text, linked))
        again = within.chains.get(cell, NOT_AGAIN)

        fields: Fields = {"title": title, "text": text, "rolls": _rolls(cell, text)}
        if self._explicit and (text or title):
            understood = read_row(text, title, within.sufferer, bool(again.times or linked))
            fields |= _keys_for(cell, understood, has_a_text=bool(text))
        if again.times:
            fields |= {"again": str(again.times), "skip": _skipped(again, key), "told": "yes"}
        if linked:
            first, *further = dict.fromkeys(linked.values())
            clauses: list[Node] = [mapping_at(cell, **fields, table=first)]
            return clauses + [mapping_at(cell, table=name) for name in further]
        if any(value for key, value in fields.items() if key != "text"):
            return [mapping_at(cell, **fields)]
        if text == cell.text:
            return [cell]
        return [cell.with_text(text)]

    def _subtables_linked_from(self, cell: Cell) -> dict[CellLink, str]:
        linked = {}
        for link in cell.links:
            if name := self._subtables.name_for(link):
                linked[link] = name
        return linked


def _skipped(again: Again, own_range: str) -> str | None:
    """The range that a row's further rolls skip."""
    if not again.ignored:
        return own_range if again.skips else None
    own = (gap for span in parse_range(own_range) for gap in gaps(again.ignored, *span))
    return range_text(sorted([*again.ignored, *own]))


def _without_addresses(text: str, linked: Mapping[CellLink, str]) -> str:
    """`Hurt: [[note^wounds]]` as `Hurt`. In mid-sentence, an address gives way to the name."""
    for link, name in linked.items():
        if not link.label.startswith("[["):
            continue
        if text == link.label:
            return ""
        text = text.replace(f": {link.label}", "").replace(link.label, name)
    return text


def _rolls(cell: Cell, text: str) -> Items | None:
    dice_by_label = dict(labelled_dice(text))
    if not dice_by_label:
        return None
    rolls = dice_by_label.items()
    return Items([mapping_at(cell, label=label, dice=str(dice)) for label, dice in rolls])


def _chains(chart: FoundChart, names: Collection[str]) -> Mapping[Cell, Again]:
    """The cells that roll again. If most did, a fumble might never end, so then none does."""
    chains = {}
    further_rolls = 0
    for row in chart.rows:
        for cell in row.results:
            again = rolls_again(cell.text, names)
            if again.times:
                chains[cell] = again
                further_rolls += again.times * _totals_in(row.spans, chart.die)
    if not chains:
        return {}
    totals = sum(_totals_in(row.spans, chart.die) for row in chart.rows)
    if further_rolls > _MOST_FURTHER_ROLLS * totals:
        return {}
    return chains


def _totals_in(spans: Range, die: Dice) -> int:
    """How many totals of a range lie between the die's lowest and its highest."""
    totals = 0
    for span in spans:
        low = max(span.low, die.lowest)
        high = min(span.high, die.highest)
        totals += max(0, high - low + 1)
    return totals


def _keys_for(place: Scalar, understood: Understood, has_a_text: bool) -> Fields:
    effects, kinds = understood
    must_be_told = any(effect.is_unusual and not effect.reminder for effect in effects)
    return {
        "kind": _one_or_several([place.reworded(kind) for kind in kinds]),
        "effect": _one_or_several([_effect(place, effect) for effect in effects]),
        "told": "yes" if has_a_text and must_be_told else None,
    }


def _one_or_several(nodes: list[Node]) -> Node | None:
    if len(nodes) > 1:
        return Items(nodes, nodes[0].line)
    return next(iter(nodes), None)


def _effect(place: Scalar, effect: Effect) -> Node:
    name = None if effect.reminder else effect.name
    keys: Fields = {
        "name": name,
        "reminder": effect.reminder,
        "on": effect.on,
    }
    if effect.until == "rounds":
        keys["rounds"] = str(effect.length)
    elif effect.until == "time":
        keys["lasts"] = f"{effect.length} {effect.unit_after(str(effect.length))}"
    elif effect.until != "cleared":
        keys["until"] = effect.until
    keys["ends-when"] = effect.ends_when
    if effect.totals:
        totals = {name: str(amount) for name, amount in effect.totals.items()}
        keys["totals"] = mapping_at(place, **totals)
    keys["stacks"] = "yes" if effect.stacks else None
    keys["fades"] = "yes" if effect.fades else None
    return mapping_at(place, **keys, note=effect.note)
