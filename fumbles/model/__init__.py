"""A table, as the loader hands it over: checked, complete and frozen."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from fumbles.dice import Dice
from fumbles.dice.ranges import Range, Span
from fumbles.errors import Problem, UsageError

Facts = Mapping[str, bool]
Lifetime = Literal["next-round", "cleared", "fight"]
InputKind = Literal["choices", "fact", "names", "dice"]

LIFETIMES: tuple[Lifetime, ...] = ("next-round", "cleared", "fight")
"""Shortest first."""


def fact_words(facts: Facts) -> list[str]:
    """The words that state `facts`, such as `magic` and `no-shield`."""
    return [name if holds else f"no-{name}" for name, holds in facts.items()]


@dataclass(frozen=True)
class Input:
    """Something that the game master can tell the table."""

    name: str
    kind: InputKind
    about: str
    choices: tuple[str, ...]
    aliases: Mapping[str, str]
    default: str | Dice | None
    usual: bool
    ruling_text: str | None

    @property
    def is_fact(self) -> bool:
        return self.kind in ("fact", "names")

    def aliases_of(self, word: str) -> list[str]:
        return [alias for alias, meant in self.aliases.items() if meant == word]


@dataclass(frozen=True)
class Effect:
    """What a fumble leaves behind in a tracked fight."""

    name: str
    until: Lifetime
    totals: Mapping[str, int]
    stacks: bool
    per_target: bool
    implies: Facts
    note: str | None


@dataclass(frozen=True)
class FollowUp:
    """A further roll that a clause calls for. A string names one of the table's inputs."""

    label: str
    dice: Dice | str | None
    half: bool
    pick: str | None
    step: str | None
    ladder: tuple[Dice, ...]


@dataclass(frozen=True, slots=True)
class Clause:
    """One thing that happens, where its `conditions` hold."""

    conditions: Facts
    text: str = ""
    kind: str | None = None
    fallback: str | None = None
    ruling: bool = False
    ruling_text: str | None = None
    rolls: tuple[FollowUp, ...] = ()
    effects: tuple[Effect, ...] = ()
    ends: tuple[str, ...] = ()
    again: int = 0
    subtable: str | None = None

    @property
    def chains(self) -> bool:
        return bool(self.again or self.subtable)


@dataclass(frozen=True, slots=True)
class Result:
    """What a cell of the table holds."""

    id: str
    title: str | None
    clauses: tuple[Clause, ...]


class Row(NamedTuple):
    spans: Range
    result: Result


class Trigger(NamedTuple):
    """The roll that makes an attack a fumble."""

    die: Dice | str
    spans: Range

    def fires_on(self, total: int) -> bool:
        return any(low <= total <= high for low, high in self.spans)


@dataclass(frozen=True)
class Chart:
    """A die and its rows. A string for the die names a dice input."""

    die: Dice | str
    rows: tuple[Row, ...]

    @cached_property
    def in_order(self) -> list[tuple[Span, Result]]:
        cells = [(span, row.result) for row in self.rows for span in row.spans]
        return sorted(cells, key=lambda cell: cell[0])

    @cached_property
    def _starts(self) -> list[int]:
        return [span.low for span, _ in self.in_order]

    def look_up(self, total: int) -> tuple[Result, bool]:
        """The result for `total`, and whether that was past an end of the chart."""
        index = bisect_right(self._starts, total) - 1
        span, result = self.in_order[max(index, 0)]
        if total > span.high and 0 <= index < len(self.in_order) - 1:
            raise UsageError(f"the table has no row for {total}; change --modifier or --die")
        return result, not span.low <= total <= span.high


@dataclass(frozen=True)
class Column:
    """The chart to roll on, or the one fixed result, for a combination of choices."""

    when: Mapping[str, str]
    short: str | None
    title: str | None
    source: Chart | Result
    trigger: Trigger | None
    assume: Facts
    usual: Facts
    needs: Facts
    ruling: bool
    ruling_text: str | None

    @property
    def chart(self) -> Chart | None:
        return self.source if isinstance(self.source, Chart) else None

    @property
    def results(self) -> list[Result]:
        if isinstance(self.source, Result):
            return [self.source]
        return [row.result for row in self.source.rows]

    @property
    def headings(self) -> list[str]:
        """Its choices, with its title in place of the last."""
        words = list(self.when.values())
        return [*words[:-1], self.title] if self.title else words

    @property
    def heading(self) -> str:
        return ", ".join(self.headings)


@dataclass(frozen=True)
class Table:
    """A whole rule set. `warnings` matter to every roll, `remarks` only to the table's author."""

    name: str
    file: str
    title: str
    credit: str | None
    notes: tuple[str, ...]
    inputs: Mapping[str, Input]
    columns: tuple[Column, ...]
    results: Mapping[str, Result]
    subtables: Mapping[str, Chart]
    warnings: tuple[Problem, ...] = ()
    remarks: tuple[Problem, ...] = ()

    def clauses(self) -> Iterator[Clause]:
        """Every clause, some of them more than once."""
        cells = [result for column in self.columns for result in column.results]
        cells += [row.result for chart in self.subtables.values() for row in chart.rows]
        for result in [*self.results.values(), *filter(self.is_inline, cells)]:
            yield from result.clauses

    def is_inline(self, result: Result) -> bool:
        """Whether `result` is written out in its row, and so takes its range as its id."""
        return self.results.get(result.id) is not result
