"""Puts a table that was found in another format into ours, ready for the loader."""

from collections.abc import Mapping, Sequence

from fumbles.dice.ranges import range_text
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.loader.texts import duration_in
from fumbles.readers import sayings
from fumbles.readers.cells import Cell, Reference
from fumbles.readers.draft import Draft, Options, fields
from fumbles.readers.found import Candidate, Found, FoundChart, FoundRow
from fumbles.readers.legend import is_code, key_of
from fumbles.readers.links import Subtables
from fumbles.text import slug

_CHOICE = "situation"
_GAP = "No result, so roll again."
_MOST_FURTHER_ROLLS = 0.7


def draft(found: Found, file: str, candidates: Sequence[Candidate], options: Options) -> Draft:
    """`candidates` are all of the file's tables, since a row may link to any of them."""
    subtables = Subtables(file, candidates, lambda other: draft(other, file, [], Options()).table())
    subtables.add(found.onward)
    results = _Results(found.legend, subtables, options.explicit)
    place = found.columns[0].name
    root = fields(
        place,
        title=found.title,
        notes=found.notes,
        **_columns(found.columns, [results.of(column) for column in found.columns]),
        results=_mapping(place, results.in_legend()),
        subtables=_mapping(place, results.in_subtables()),
    )
    return Draft(file, root, None, tuple(found.warnings), tuple(found.hints), found.reading)


class _Results:
    """Makes a result of each cell. With `explicit`, a duration in its text becomes an effect."""

    def __init__(self, legend: Mapping[str, Cell], subtables: Subtables, explicit: bool) -> None:
        self._legend = legend
        self._subtables = subtables
        self._explicit = explicit

    def of(self, rows: FoundChart) -> list[Node]:
        may_chain = _chains_end(rows)
        return [self._row(entry, may_chain) for entry in rows.entries]

    def in_legend(self) -> dict[str, Node]:
        return {key: self._result(cell, key, False) for key, cell in self._legend.items()}

    def in_subtables(self) -> dict[str, Node]:
        nodes: dict[str, Node] = {}
        # Drafting one subtable may link to another.
        while waiting := [each for each in self._subtables.by_name.items() if each[0] not in nodes]:
            for name, rows in waiting:
                nodes[name] = fields(rows.name, **_chart(rows, self.of(rows)))
        return nodes

    def _row(self, entry: FoundRow, may_chain: bool) -> Node:
        if not entry.results:
            return fields(entry.place, text=_GAP, again="1")
        first, row = entry.results[0], range_text(entry.spans)
        if len(entry.results) > 1:
            clauses = [
                node for cell in entry.results for node in self._clauses(cell, row, may_chain)
            ]
            return fields(first, clauses=Items(clauses))
        if self._legend and (key_of(first) in self._legend or is_code(first.text)):
            return first.reworded(key_of(first))
        result = self._result(first, row, may_chain)
        if self._legend and isinstance(result, Text) and result.text:
            # Beside a legend, the loader takes a lone word for one of its keys unless told not to.
            return fields(first, text=result)
        return result

    def _result(self, cell: Cell, row: str, may_chain: bool) -> Node:
        first, *more = self._clauses(cell, row, may_chain)
        return fields(cell, clauses=Items([first, *more])) if more else first

    def _clauses(self, cell: Cell, row: str, may_chain: bool) -> list[Node]:
        """What a cell says, and after that a clause for each further table that it links to."""
        title, text = sayings.title_and_text(cell)
        links = {link: name for link in cell.links if (name := self._subtables.name_for(link))}
        text = sayings.with_our_dice(_without_addresses(text, links))
        dice = dict(sayings.dice_in(text))
        times, skips = sayings.rolls_again(cell.text) if may_chain else (0, False)
        lasts = duration_in(text, title, row) if self._explicit else None
        if not (title or dice or times or links or lasts):
            return [cell if text == cell.text else cell.with_text(text)]
        rolls: list[Node] = [fields(cell, label=label, dice=str(dice[label])) for label in dice]
        subtable, *more = dict.fromkeys(links.values()) or [""]
        clause = fields(
            cell,
            title=title,
            text=text,
            rolls=Items(rolls) if rolls else None,
            effect=fields(cell, name=lasts[0], rounds=str(lasts[1])) if lasts else None,
            again=str(times) if times else None,
            skip=row if skips else None,
            table=subtable,
        )
        return [clause, *(fields(cell, table=name) for name in more)]


def _without_addresses(text: str, links: Mapping[Reference, str]) -> str:
    """`Hurt: [[note^wounds]]` as `Hurt`. In mid-sentence, an address gives way to the name."""
    for link in (link for link in links if link.is_roll):
        name = "" if text == link.label else links[link]
        text = text.replace(f": {link.label}", "").replace(link.label, name)
    return text


def _chains_end(rows: FoundChart) -> bool:
    """If most rolls led to more, a fumble might never end, so then the words stay words."""
    more = [sum(sayings.rolls_again(cell.text)[0] for cell in row.results) for row in rows.entries]
    if not any(more):
        return False
    sizes = [_size(entry, rows) for entry in rows.entries]
    further = sum(times * size for times, size in zip(more, sizes, strict=True))
    return further <= _MOST_FURTHER_ROLLS * sum(sizes)


def _columns(columns: list[FoundChart], results: list[list[Node]]) -> dict[str, Node | str]:
    """Columns with the same die and ranges share one matrix; otherwise each has its own rows."""
    if len(columns) == 1:
        return _chart(columns[0], results[0])
    shapes = {(rows.die, *(entry.spans for entry in rows.entries)) for rows in columns}
    if len(shapes) > 1:
        return {**_choices(columns, list(map(_chart, columns, results)))}
    by_row: list[Node] = [Items(list(row), row[0].line) for row in zip(*results, strict=True)]
    matrix = _chart(columns[0], by_row)
    return {"die": matrix["die"], **_choices(columns, [{}] * len(columns)), "rows": matrix["rows"]}


def _size(entry: FoundRow, rows: FoundChart) -> int:
    lowest, highest = rows.die.lowest, rows.die.highest
    return sum(max(0, min(high, highest) - max(low, lowest) + 1) for low, high in entry.spans)


def _chart(rows: FoundChart, cells: list[Node]) -> dict[str, Node | str]:
    keys = [entry.place.reworded(range_text(entry.spans)) for entry in rows.entries]
    return {"die": str(rows.die), "rows": Pairs(list(zip(keys, cells, strict=True)), keys[0].line)}


def _mapping(place: Text, nodes: dict[str, Node]) -> Pairs | None:
    return Pairs([(place.reworded(key), node) for key, node in nodes.items()]) if nodes else None


def _choices(columns: list[FoundChart], charts: list[dict[str, Node | str]]) -> dict[str, Node]:
    names = [rows.name for rows in columns]
    words = [name.reworded(_word(name.text, index)) for index, name in enumerate(names, 1)]
    nodes: list[Node] = [
        fields(
            name,
            when=fields(name, **{_CHOICE: word}),
            title=None if name.text == word.text else name.text,
            **chart,
        )
        for name, word, chart in zip(names, words, charts, strict=True)
    ]
    choice = fields(names[0], choices=Items(list(words), names[0].line))
    return {"inputs": fields(names[0], **{_CHOICE: choice}), "columns": Items(nodes)}


def _word(header: str, position: int) -> str:
    """A header as a word, which a bare number or range cannot be: it would read as a roll."""
    word = slug(header) or str(position)
    return f"column-{word}" if word.replace("-", "").isdigit() else word
