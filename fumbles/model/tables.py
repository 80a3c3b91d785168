"""A table and how it comes to a result: its inputs, trigger, columns and charts."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from fumbles.dice.checks import Goal
from fumbles.dice.dice import Dice, one_die
from fumbles.dice.notation import Amounts, Expression
from fumbles.dice.ranges import Range, Span
from fumbles.errors import Problem, UsageError
from fumbles.marks import Option, Text
from fumbles.model.effects import Effect, Facts
from fumbles.model.read_only import NOTHING, ReadOnly
from fumbles.model.results import Clause, Result

InputKind = Literal["choices", "fact", "names", "dice", "number"]

CRIT = "crit"
"""The word that picks the critical hits, in a table that has fumbles too."""

CRITICAL_HIT = "critical hit"


@dataclass(frozen=True)
class Input:
    """Something that the game master can tell the table.

    Attributes:
        name: The word that it goes by.
        kind: What it holds. A names input is a fact that can also list who.
        about: Its description.
        choices: The words that pick a column, where its kind is "choices".
        aliases: Other words, each with the choice or input that it means, or a fact's `no-`.
        default: The choice, dice or number that is used where none is given.
        usual: Whether a fact usually holds. The odds assume so, and an answer leads with it.
        ruling_text: The ruling behind its default, if that is one.
        says: The labels of a fact's two cases, true and then false.
        keep: Whether it belongs to a person, so that a correction of it is remembered.
        among: The sides that a names input takes its names from, which is the table's `from`.
        of: What it is remembered of: the target, the weapon, or `who` and never their weapon.
        implies: The choice that is made by stating its fact, by the name of that input.
    """

    name: str
    kind: InputKind
    about: str = ""
    choices: tuple[str, ...] = ()
    aliases: Mapping[str, str] = NOTHING
    default: str | Dice | int | None = None
    usual: bool = False
    ruling_text: str | None = None
    says: tuple[str, ...] = ()
    keep: bool = False
    among: str | None = None
    of: str | None = None
    implies: Mapping[str, str] = NOTHING

    @property
    def is_fact(self) -> bool:
        """Whether it either holds or does not."""
        return self.kind in ("fact", "names")

    @property
    def is_amount(self) -> bool:
        return self.kind in ("dice", "number")

    @property
    def example(self) -> str:
        """A word that would give dice or a number to it, such as `damage=d6`."""
        return f"{self.name}={'2' if self.kind == 'number' else 'd6'}"

    def is_denied_by(self, alias: str) -> bool:
        """Whether that other word for a fact means that it does not hold."""
        return self.aliases.get(alias) == f"no-{self.name}"

    def aliases_of(self, word: str) -> list[str]:
        """The other words for one of its choices, or for its name."""
        return [alias for alias, meant in self.aliases.items() if meant == word]


def default_amounts(inputs: Iterable[Input]) -> Amounts:
    """What each dice or number input holds where none is given."""
    return ReadOnly(
        (each.name, Dice(bonus=each.default) if isinstance(each.default, int) else each.default)
        for each in inputs
        if isinstance(each.default, Dice | int)
    )


class Confirmation(NamedTuple):
    """A second roll, which decides whether the first counts.

    Attributes:
        dice: Its dice, or None where those of the attack are rolled again.
        goal: The totals that it is rolled for.
        averts: Whether those make it an ordinary attack. Otherwise, they confirm it.
    """

    dice: Expression | None
    goal: Goal
    averts: bool


class Trigger(NamedTuple):
    """The roll that makes an attack a fumble, or a critical hit.

    Attributes:
        die: The dice that the attack is rolled on.
        spans: The totals that are a fumble, unless it has `bands`.
        by: A number, such as a skill, on which those totals depend.
        bands: Each span of that number, paired with the totals that are a fumble there.
        confirm: A second roll that must agree.
        first_only: Whether only a round's first attack can fumble.
    """

    die: Expression
    spans: Range
    by: Expression | None = None
    bands: tuple[tuple[Span, Range], ...] = ()
    confirm: Confirmation | None = None
    first_only: bool = False

    @property
    def confirming_inputs(self) -> tuple[str, ...]:
        confirm = self.confirm
        return (confirm.dice or self.die).inputs + confirm.goal.inputs if confirm else ()


NATURAL_ONE = Trigger(die=one_die(20), spans=(Span(1, 1),))
"""The trigger of a table that names none."""

NATURAL_TWENTY = Trigger(die=one_die(20), spans=(Span(20, 20),))
"""The same for critical hits."""


class Row(NamedTuple):
    """Ties a result to the totals that give it.

    Attributes:
        spans: The totals, as spans that each have a `low` and a `high`.
        result: What happens on any of them.
    """

    spans: Range
    result: Result


@dataclass(frozen=True)
class Chart:
    """Turns a roll into a result.

    Attributes:
        die: The dice that are rolled on it.
        rows: Its rows, of which no two share a total.
    """

    die: Expression
    rows: tuple[Row, ...]

    @cached_property
    def in_order(self) -> tuple[tuple[Span, Result], ...]:
        """Each span of each row, paired with its result, from the lowest totals up."""
        cells = ((span, row.result) for row in self.rows for span in row.spans)
        return tuple(sorted(cells, key=lambda cell: cell[0]))

    def clamped(self, total: int) -> int:
        """Return `total`, or the end of the chart if it is past one."""
        first, _ = self.in_order[0]
        last, _ = self.in_order[-1]
        return min(max(total, first.low), last.high)

    def look_up(self, total: int) -> tuple[Result, bool]:
        """The result for `total`, and whether that was past an end of the chart.

        A total past an end takes the row at that end. One between two rows is a `UsageError`.
        """
        index = max(bisect_right(self.in_order, total, key=lambda cell: cell[0].low) - 1, 0)
        span, result = self.in_order[index]
        if total > span.high and index < len(self.in_order) - 1:
            advice = Text("change ", Option("modifier"), " or ", Option("die"))
            raise UsageError(Text(f"the table has no row for {total}; ", advice))
        is_past_an_end = not span.low <= total <= span.high
        return result, is_past_an_end


@dataclass(frozen=True)
class Column:
    """Says what to roll on for one combination of choices.

    Attributes:
        when: Its choice for each input. An input that is left out matches any choice.
        short: One word that makes all those choices.
        title: A heading to show in place of the last choice.
        source: The chart to roll on, or one fixed result.
        trigger: The roll that makes an attack a fumble, or None where its roll is no fumble.
        assume: The facts that hold unless the user says otherwise.
        usual: The facts whose usual value is another in this column.
        needs: The effects that a named roller must have, or must not have.
        ruling: Whether the whole column is a ruling, and not the author's rule.
        ruling_text: A ruling to show with it.
        modifier: A number to add to the roll on its chart.
        softer: Whether it is the table's own gentler option, which the remedies compare.
        critical: Whether it is for critical hits, and not for fumbles.
    """

    when: Mapping[str, str]
    source: Chart | Result
    trigger: Trigger | None
    short: str | None = None
    title: str | None = None
    assume: Facts = NOTHING
    usual: Facts = NOTHING
    needs: Facts = NOTHING
    ruling: bool = False
    ruling_text: str | None = None
    modifier: Expression | None = None
    softer: bool = False
    critical: bool = False

    @property
    def chart(self) -> Chart | None:
        return self.source if isinstance(self.source, Chart) else None

    @property
    def results(self) -> list[Result]:
        """The result of each of its rows, or its fixed one."""
        if isinstance(self.source, Result):
            return [self.source]
        return [row.result for row in self.source.rows]

    @property
    def headings(self) -> list[str]:
        """Its choices, with its title in place of the last."""
        spelt_out = {CRIT: CRITICAL_HIT} if self.critical else {}
        choices = [spelt_out.get(choice, choice) for choice in self.when.values()]
        return [*choices[:-1], self.title] if self.title else choices

    @property
    def heading(self) -> str:
        return ", ".join(self.headings)


class Reading(NamedTuple):
    """How a file in another format was understood.

    Attributes:
        layout: The name of the way that it is set out.
        side_by_side: Whether its columns share their rows, so that a roll can show them all.
        gaps: The totals that have no row, and so roll again.
        headers: The word for each of the file's columns of text, even those that were joined.
        picked: The one of those that was read alone, if any.
        under: The headings that the table stands under in its file, nearest first.
        added: The input for a word after its die, and the two as written: `2d6 + level`.
    """

    layout: str
    side_by_side: bool = False
    gaps: tuple[Problem, ...] = ()
    headers: tuple[str, ...] = ()
    picked: str | None = None
    under: tuple[str, ...] = ()
    added: tuple[str, str] = ("", "")


class Source(NamedTuple):
    """A table's name or path, and what the user says of its file, as `load` takes them."""

    system: str = ""
    die: str | None = None
    table: str | None = None
    layout: str | None = None
    encoding: str | None = None
    column: str | None = None
    join: bool = False
    upper_bounds: bool = False

    @property
    def options(self) -> dict[str, Any]:
        """Those of the options that were given."""
        return {name: value for name, value in self._asdict().items() if value and name != "system"}


@dataclass(frozen=True)
class Table:
    """A whole rule set for fumbles.

    Attributes:
        name: The name that it goes by.
        file: The file that it was read from.
        title: Its name for people.
        summary: What it is for, in a few words.
        credit: Whose rules these are.
        notes: Text to show with the table.
        inputs: What the game master can tell it, by name.
        columns: What to roll on for each combination of choices.
        results: The results that have an id of their own, by that id.
        subtables: The charts that a clause can roll on, by name.
        weapons: The names of weapons that it knows, each with the words that it stands for.
        warnings: The doubts about it that matter to every roll.
        remarks: The doubts that matter only to its author.
        effects: The first effect of each name that its results leave.
        reading: How it was understood, if it came from a file in another format.
        source: How to load it again: by its name, or else by the whole path to its file.
        checksum: A checksum of its file and of any that it extends, which shows a change.
    """

    name: str
    file: str
    title: str
    inputs: Mapping[str, Input]
    columns: tuple[Column, ...]
    results: Mapping[str, Result]
    subtables: Mapping[str, Chart]
    summary: str | None = None
    credit: str | None = None
    notes: tuple[str, ...] = ()
    weapons: Mapping[str, tuple[str, ...]] = NOTHING
    warnings: tuple[Problem, ...] = ()
    remarks: tuple[Problem, ...] = ()
    effects: Mapping[str, Effect] = NOTHING
    reading: Reading | None = None
    source: Source | None = field(default=None, compare=False)
    checksum: int = field(default=0, compare=False)

    @property
    def is_plain(self) -> bool:
        """Whether it names no effect, so that its rows are read by their words."""
        return not self.effects

    @cached_property
    def is_a_pair(self) -> bool:
        """Whether it has both fumbles and critical hits."""
        return len({column.critical for column in self.columns}) > 1

    @cached_property
    def default_amounts(self) -> Amounts:
        return default_amounts(self.inputs.values())

    @cached_property
    def set_by_saves(self) -> frozenset[str]:
        rolls = (roll for clause in self.clauses() for roll in clause.rolls)
        return frozenset(roll.sets for roll in rolls if roll.sets)

    def inputs_of(self, role: str) -> list[str]:
        """The inputs that are `of` that role."""
        return [name for name, each in self.inputs.items() if each.of == role]

    def facts_among(self, facts: Facts) -> Facts:
        own = {name for name, each in self.inputs.items() if each.is_fact}
        return {name: holds for name, holds in facts.items() if name in own}

    def usual_in(self, column: Column) -> Facts:
        usual = {name: each.usual for name, each in self.inputs.items() if each.is_fact}
        return {**usual, **column.usual}

    def every_result(self) -> list[Result]:
        """Every result in the table, some of them more than once."""
        cells = [result for column in self.columns for result in column.results]
        cells += [row.result for chart in self.subtables.values() for row in chart.rows]
        return [*self.results.values(), *filter(self.is_inline, cells)]

    def clauses(self) -> Iterator[Clause]:
        """Yield every clause in the table, some of them more than once."""
        for result in self.every_result():
            yield from result.clauses

    def are_defaults(self, choices: Mapping[str, str]) -> bool:
        return all(self.inputs[name].default == word for name, word in choices.items())

    def is_inline(self, result: Result) -> bool:
        """Whether `result` is written out in its row, and so takes its range as its id."""
        return self.results.get(result.id) is not result
