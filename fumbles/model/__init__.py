"""What a table says, as the loader hands it over: checked, complete and frozen."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from fumbles.dice import Dice
from fumbles.dice.expressions import Expression
from fumbles.dice.ranges import Range, Span
from fumbles.errors import Problem, UsageError, option
from fumbles.model.read_only import NOTHING, ReadOnly

Facts = Mapping[str, bool]
Lifetime = Literal["next-round", "rounds", "cleared", "fight", "mended"]
InputKind = Literal["choices", "fact", "names", "dice", "number"]

LIFETIMES: tuple[Lifetime, ...] = ("next-round", "cleared", "fight", "mended")
"""What `until` can say, shortest first. An effect with `rounds` has the lifetime `rounds`."""

WHO, TARGET = "who", "target"
"""The roles of the one who fumbled, and of the one whom the attack was aimed at."""


def fact_words(facts: Facts) -> list[str]:
    """The words that state `facts`, such as `magic` and `no-shield`."""
    return [name if holds else f"no-{name}" for name, holds in facts.items()]


@dataclass(frozen=True)
class Input:
    """Something that the game master can tell the table.

    `says` labels the cases of a fact, true and then false. `keep` is for what belongs to a
    person. `among` is the table's `from`: the sides that a names input takes its names from.
    """

    name: str
    kind: InputKind
    about: str
    choices: tuple[str, ...]
    aliases: Mapping[str, str]
    default: str | Dice | int | None
    usual: bool
    ruling_text: str | None
    says: tuple[str, ...] = ()
    keep: bool = False
    among: str | None = None

    @property
    def is_fact(self) -> bool:
        return self.kind in ("fact", "names")

    @property
    def is_amount(self) -> bool:
        return self.kind in ("dice", "number")

    def aliases_of(self, word: str) -> list[str]:
        return [alias for alias, meant in self.aliases.items() if meant == word]


@dataclass(frozen=True)
class Effect:
    """What a result leaves behind in a fight. `on` is a role, and None for the one who fumbled."""

    name: str
    until: Lifetime
    totals: Mapping[str, int] = field(default_factory=lambda: NOTHING)
    stacks: bool = False
    per_target: bool = False
    implies: Facts = field(default_factory=lambda: NOTHING)
    note: str | None = None
    rounds: Expression | None = None
    on: str | None = None
    each_round: str | None = None
    ends_when: str | None = None


@dataclass(frozen=True)
class FollowUp:
    """A further roll that a clause calls for. It is a save if it has totals that it `passes` on."""

    label: str
    dice: Expression | None
    half: bool
    pick: str | None
    step: Expression | None
    ladder: tuple[Dice, ...]
    passes: Range = ()
    sets: str | None = None
    otherwise: str | None = None

    @property
    def descends(self) -> bool:
        """Whether a step on its ladder leads to a smaller die."""
        return bool(self.ladder) and self.ladder[-1].highest < self.ladder[0].highest


@dataclass(frozen=True, slots=True)
class Clause:
    """One thing that happens, where its `conditions` hold.

    `lasts` is the effect that its text suggests with words such as "for 3 rounds", in a result
    that has no effect of its own. `title` is for a case that its result's title does not fit.
    """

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
    more_kinds: tuple[str, ...] = ()
    skip: Range = ()
    lasts: Effect | None = None
    title: str | None = None

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.kind, *self.more_kinds) if self.kind else ()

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


class Confirmation(NamedTuple):
    """The second roll that makes a fumble of a triggering one, if it lands in `spans`."""

    dice: Expression
    spans: Range


class Trigger(NamedTuple):
    """The roll that makes an attack a fumble: a total in `spans`.

    With `by`, `bands` pairs each range of that number with the totals that are a fumble there.
    """

    die: Expression
    spans: Range
    by: Expression | None = None
    bands: tuple[tuple[Span, Range], ...] = ()
    confirm: Confirmation | None = None


NATURAL_ONE = Trigger(Dice(((1, 20),)), (Span(1, 1),))
"""The trigger of a table that names none."""


@dataclass(frozen=True)
class Chart:
    """A die and its rows."""

    die: Expression
    rows: tuple[Row, ...]

    @cached_property
    def in_order(self) -> tuple[tuple[Span, Result], ...]:
        cells = [(span, row.result) for row in self.rows for span in row.spans]
        return tuple(sorted(cells, key=lambda cell: cell[0]))

    @cached_property
    def _starts(self) -> list[int]:
        return [span.low for span, _ in self.in_order]

    def clamped(self, total: int) -> int:
        """`total`, or the end of the chart if it is past one."""
        return min(max(total, self.in_order[0][0].low), self.in_order[-1][0].high)

    def look_up(self, total: int) -> tuple[Result, bool]:
        """The result for `total`, and whether that was past an end of the chart."""
        index = bisect_right(self._starts, total) - 1
        span, result = self.in_order[max(index, 0)]
        if total > span.high and 0 <= index < len(self.in_order) - 1:
            advice = f"change {option('modifier')} or {option('die')}"
            raise UsageError(f"the table has no row for {total}; {advice}")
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
    modifier: Expression | None = None
    softer: bool = False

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


class Reading(NamedTuple):
    """How a file in another format was understood.

    `guessed_columns` is set where several columns of text were taken for situations, though
    they might be parts of one result. `gaps` are totals with no row, which roll again.
    """

    layout: str
    guessed_columns: bool = False
    gaps: tuple[Problem, ...] = ()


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
    effects: Mapping[str, Effect] = field(default_factory=lambda: NOTHING)
    reading: Reading | None = None

    @cached_property
    def default_amounts(self) -> Mapping[str, Dice]:
        """What each dice or number input holds where none is given."""
        defaults = {name: each.default for name, each in self.inputs.items() if each.is_amount}
        return ReadOnly(
            (name, Dice((), default) if isinstance(default, int) else default)
            for name, default in defaults.items()
            if isinstance(default, Dice | int)
        )

    def clauses(self) -> Iterator[Clause]:
        """Every clause, some of them more than once."""
        cells = [result for column in self.columns for result in column.results]
        cells += [row.result for chart in self.subtables.values() for row in chart.rows]
        for result in [*self.results.values(), *filter(self.is_inline, cells)]:
            yield from result.clauses

    def are_defaults(self, choices: Mapping[str, str]) -> bool:
        return all(self.inputs[name].default == word for name, word in choices.items())

    def is_inline(self, result: Result) -> bool:
        """Whether `result` is written out in its row, and so takes its range as its id."""
        return self.results.get(result.id) is not result
