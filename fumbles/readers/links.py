"""Finds the tables that a table's rows link to, which become its subtables."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from fumbles.errors import FumbleError
from fumbles.readers.cells import Reference
from fumbles.readers.draft import Options
from fumbles.readers.found import Candidate, Found, FoundChart
from fumbles.readers.headers import without_dice
from fumbles.text import slug

_MOST_FOLLOWED = 200


class Subtables:
    """`candidates` are all of the file's tables. `check` raises for one that would not load."""

    def __init__(
        self, file: str, candidates: Sequence[Candidate], check: Callable[[Found], object]
    ) -> None:
        self.by_name: dict[str, FoundChart] = {}
        self._note = slug(Path(file).stem)
        self._check = check
        self._by_anchor = {each.anchor: each for each in candidates if each.anchor}
        self._by_heading = {slug(c.name): c for c in reversed(candidates) if c.doubt < 2}
        self._followed: dict[int, str | None] = {}

    def add(self, charts: Sequence[FoundChart]) -> None:
        self.by_name |= {chart.name.text: chart for chart in charts}

    def name_for(self, link: Reference) -> str | None:
        """The subtable that `link` leads to, if that is a table in this file."""
        if link.target in self.by_name:
            return link.target
        target = self._target(link)
        if target and id(target) not in self._followed and len(self._followed) < _MOST_FOLLOWED:
            self._followed[id(target)] = self._follow(target)
        return self._followed.get(id(target))

    def _target(self, link: Reference) -> Candidate | None:
        """An address is `note^block`, `note#Heading`, or just an id."""
        note, sign, inside = link.target.replace("#^", "^").replace("#", "^", 1).rpartition("^")
        if inside in self._by_anchor:
            return self._by_anchor[inside]
        is_in_this_note = sign and slug(note) in ("", self._note)
        return self._by_heading.get(slug(inside)) if is_in_this_note else None

    def _follow(self, target: Candidate) -> str | None:
        """A table that cannot be read, or that has situations to choose, stays a plain link."""
        with suppress(FumbleError):
            found = target.read(Options())
            if isinstance(found, Found) and len(found.columns) == 1 and not found.legend:
                self._check(found)
                name = without_dice(target.name).strip(" ():") or "subtable"
                if name in self.by_name:
                    name += f" {len(self.by_name)}"
                self.by_name[name] = found.columns[0]
                self.add(found.onward)
                return name
        return None
