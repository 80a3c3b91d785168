"""Puts a table that was found in another format into ours, ready for the loader."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fumbles.dice.ranges import range_text
from fumbles.errors import FumbleError
from fumbles.formats import sayings
from fumbles.formats.cells import Cell, Link
from fumbles.formats.draft import Draft, Options, fields
from fumbles.formats.found import Candidate, Entry, Found, Rows
from fumbles.formats.headers import without_dice
from fumbles.formats.legend import is_code, key_of
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.loader.texts import duration_in
from fumbles.text import slug

_CHOICE = "situation"
_GAP = "No result, so roll again."
_MOST_SUBTABLES = 200


class Drafter:
    """`candidates` are all of the file's tables, since a row may link to any of them."""

    def __init__(self, file: str, candidates: Sequence[Candidate], options: Options) -> None:
        self._file = file
        self._options = options
        self._by_anchor = {each.anchor: each for each in candidates if each.anchor}
        self._by_name = {slug(each.name): each for each in reversed(candidates) if each.doubt < 2}
        self._linked: dict[int, str | None] = {}
        self._subtables: dict[str, Rows] = {}

    def draft(self, found: Found) -> Draft:
        self._subtables |= {rows.name.text: rows for rows in found.onward}
        place, columns = found.columns[0].name, found.columns
        charts = [self._results(rows, found) for rows in columns]
        # Columns with the same die and ranges share one matrix; otherwise each has its own rows.
        is_matrix = (
            len({(rows.die, *(entry.spans for entry in rows.entries)) for rows in columns}) == 1
        )
        cells: list[Node] = charts[0]
        if is_matrix and len(columns) > 1:
            cells = [Items(list(row), row[0].line) for row in zip(*charts, strict=True)]
        shared = _chart(columns[0], cells) if is_matrix else {}
        own = [{} if is_matrix else _chart(*each) for each in zip(columns, charts, strict=True)]
        legend = {key: self._result(cell, None, False) for key, cell in found.legend.items()}
        root = fields(
            place,
            title=found.title,
            notes=found.notes,
            die=shared.get("die"),
            **(_choices(columns, own) if len(columns) > 1 else {}),
            rows=shared.get("rows"),
            results=_mapping(place, legend),
            subtables=_mapping(place, self._subtable_nodes(found)),
        )
        return Draft(self._file, root, None, (*found.warnings,), (*found.hints,), found.reading)

    def _subtable_nodes(self, found: Found) -> dict[str, Node]:
        nodes: dict[str, Node] = {}
        # Drafting one subtable may link to another.
        while waiting := [name for name in self._subtables if name not in nodes]:
            for name, rows in ((name, self._subtables[name]) for name in waiting):
                nodes[name] = fields(rows.name, **_chart(rows, self._results(rows, found)))
        return nodes

    def _results(self, rows: Rows, found: Found) -> list[Node]:
        # If most rolls led to more, a fumble might never end, so then the words stay words.
        repeats = [sum(sayings.rolls_again(c.text)[0] for c in e.results) for e in rows.entries]
        sizes = [_size(entry, rows) for entry in rows.entries] if any(repeats) else []
        may_chain = sum(n * size for n, size in zip(repeats, sizes, strict=False)) <= 0.7 * sum(
            sizes
        )
        return [
            self._row(entry, found, may_chain and bool(times))
            for entry, times in zip(rows.entries, repeats, strict=True)
        ]

    def _row(self, entry: Entry, found: Found, chains: bool) -> Node:
        if not entry.results:
            return fields(entry.place, text=_GAP, again="1")
        first = entry.results[0]
        if len(entry.results) > 1:
            return fields(
                first, clauses=Items([self._result(c, entry, chains) for c in entry.results])
            )
        if found.legend and (key_of(first) in found.legend or is_code(first.text)):
            return first.reworded(key_of(first))
        result = self._result(first, entry, chains)
        # Beside a legend, the loader takes a lone word for one of its keys unless told not to.
        return (
            fields(first, text=result)
            if found.legend and result is first and first.text
            else result
        )

    def _result(self, cell: Cell, entry: Entry | None, chains: bool) -> Node:
        title, text = sayings.title_and_text(cell)
        links = {link: name for link in cell.links if (name := self._subtable_for(link))}
        for link in (link for link in links if link.is_roll):
            text = text.replace(f": {link.label}", "").replace(
                link.label, links[link] * (text != link.label)
            )
        text = sayings.with_our_dice(text)
        rolls: list[Node] = [
            fields(cell, label=label, dice=str(dice))
            for label, dice in dict(sayings.dice_in(text)).items()
        ]
        times, skips = sayings.rolls_again(cell.text) if chains else (0, False)
        row = range_text(entry.spans) if entry else cell.text
        lasts = duration_in(text, title, row) if self._options.explicit else None
        if not (title or rolls or times or links or lasts):
            return cell if text == cell.text else cell.with_text(text)
        first, *more = list(dict.fromkeys(links.values())) or [""]
        clause = {
            "text": text,
            "rolls": Items(rolls) if rolls else None,
            "effect": lasts and fields(cell, name=lasts[0], rounds=str(lasts[1])),
            "again": str(times) if times else None,
            "skip": row if times and skips else None,
            "table": first,
        }
        if not more or (entry and len(entry.results) > 1):
            return fields(cell, title=title, **clause)
        clauses: list[Node] = [fields(cell, **clause), *(fields(cell, table=name) for name in more)]
        return fields(cell, title=title, clauses=Items(clauses))

    def _subtable_for(self, link: Link) -> str | None:
        """The name of the subtable that `link` leads to, if that is a table in this file."""
        if link.target in self._subtables:
            return link.target
        note, sign, inside = link.target.replace("#^", "^").replace("#", "^", 1).rpartition("^")
        is_here = sign and slug(note) in ("", slug(Path(self._file).stem))
        target = self._by_anchor.get(inside) or (
            self._by_name.get(slug(inside)) if is_here else None
        )
        if target and id(target) not in self._linked and len(self._linked) < _MOST_SUBTABLES:
            self._linked[id(target)] = self._added(target)
        return self._linked.get(id(target))

    def _added(self, target: Candidate) -> str | None:
        """A table that cannot be read, or that has situations to choose, stays a plain link."""
        with suppress(FumbleError):
            found = target.read(Options())
            if isinstance(found, Found) and len(found.columns) == 1 and not found.legend:
                Drafter(self._file, [], Options()).draft(found).table()
                name = without_dice(target.name).strip(" ():") or "subtable"
                name += f" {len(self._subtables)}" * (name in self._subtables)
                self._subtables |= {
                    name: found.columns[0],
                    **{r.name.text: r for r in found.onward},
                }
                return name
        return None


def _size(entry: Entry, rows: Rows) -> int:
    lowest, highest = rows.die.lowest, rows.die.highest
    return sum(max(0, min(high, highest) - max(low, lowest) + 1) for low, high in entry.spans)


def _chart(rows: Rows, cells: list[Node]) -> dict[str, Node | str]:
    keys = [entry.place.reworded(range_text(entry.spans)) for entry in rows.entries]
    return {"die": str(rows.die), "rows": Pairs(list(zip(keys, cells, strict=True)), keys[0].line)}


def _mapping(place: Text, nodes: dict[str, Node]) -> Pairs | None:
    return Pairs([(place.reworded(key), node) for key, node in nodes.items()]) if nodes else None


def _choices(columns: list[Rows], charts: list[dict[str, Node | str]]) -> dict[str, Node]:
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
