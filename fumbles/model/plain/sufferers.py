"""Decides whom a row that names nobody is about, from what its table and its column are called."""

from collections.abc import Iterable, Mapping, Sequence

from fumbles.model.effects import TARGET, WHO
from fumbles.model.plain.phrases import grammar


class Sufferers:
    """Those of a table whose `names` start with its title, and go outwards to its file's.

    `columns` has the cells under each heading, since one may be for hits and another for fumbles.
    """

    def __init__(self, names: Sequence[str], columns: Mapping[str, Iterable[object]]) -> None:
        title, *further = names
        self._usual = _by_the_nearest([" ".join([title, *columns]), *further])
        self._by_identity: dict[int, str | None] = {}
        for heading, sufferer in _of_opposite(columns).items():
            self._by_identity |= dict.fromkeys(map(id, columns[heading]), sufferer)

    def of(self, cell: object) -> str | None:
        """The one who rolled or their target, or None where it could be either."""
        return self._by_identity.get(id(cell), self._usual)


def _by_the_nearest(names: Sequence[str]) -> str | None:
    for name in names:
        if _speaks_of_either(name):
            return _sufferer(name)
    return WHO


def _of_opposite(columns: Iterable[str]) -> dict[str, str | None]:
    sufferers = {column: _sufferer(column) for column in columns if _speaks_of_either(column)}
    if {WHO, TARGET}.issubset(sufferers.values()):
        return sufferers
    return {}


def _speaks_of_either(name: str) -> bool:
    return bool(grammar("table_of_hits").search(name) or grammar("table_of_fumbles").search(name))


def _sufferer(name: str) -> str | None:
    if not grammar("table_of_hits").search(name):
        return WHO
    if grammar("table_of_fumbles").search(name) or grammar("table_of_wounds").search(name):
        return None
    return TARGET
