"""What can happen in a fumble: results, their clauses, parsed text and further rolls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fumbles.dice.checks import Check, Goal
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.dice.ranges import Range
from fumbles.model.effects import Effect, Facts
from fumbles.model.read_only import NOTHING


class Inline(NamedTuple):
    """Dice that are rolled in place, such as `[[1d4]]`, and the plain words right `after` them."""

    written: str
    expression: Expression
    after: str = ""


class Placed(NamedTuple):
    """Marks the place for the follow-up roll with that `label`, such as `[[to hit]]`."""

    label: str


class Role(NamedTuple):
    """Marks a `phrase` such as "the attacker", which gives way to a name where one is known.

    `key` says whose name: `who`, `target`, a pick's label or a names input.
    """

    key: str
    phrase: str


class WeaponWord(str):
    """Marks the last word of "the attacker's weapon", which gives way to the weapon's name."""


Part = str | Inline | Placed | Role


class Prose(str):
    """Carries the `parts` of a text that is more than words.

    As a string, it is what the table says.
    """

    parts: tuple[Part, ...]


def parts_of(text: str) -> Sequence[Part]:
    return text.parts if isinstance(text, Prose) else (text,)


def dice_in(text: str) -> list[Inline]:
    """The dice that `text` rolls in place."""
    return [part for part in parts_of(text) if isinstance(part, Inline)]


def fact_words(facts: Facts) -> list[str]:
    """The words that state `facts`, such as `magic` and `no-shield`."""
    return [name if holds else f"no-{name}" for name, holds in facts.items()]


@dataclass(frozen=True)
class FollowUp:
    """Describes a further roll that a clause calls for. It has one of `dice`, `pick` and `step`.

    Attributes:
        label: What the roll is for.
        dice: The dice to roll.
        half: Whether their total is halved, rounding down, to at least 1.
        pick: The names input to pick one name from.
        step: The dice input that moves one step along `ladder`.
        ladder: The dice that it moves along, in order.
        passes: The totals on which it succeeds. A roll that has any is a save.
        sets: The fact that the save settles for the clauses after it.
        otherwise: What the text says in its place, if an input that it needs was not given.
        against: A number, such as an armour class, from which `passes` are counted.
        naturals: Whether the save's best natural roll always passes, and its worst always fails.
    """

    label: str
    dice: Expression | None
    half: bool
    pick: str | None
    step: Expression | None
    ladder: tuple[Dice, ...]
    passes: Range = ()
    sets: str | None = None
    otherwise: str | None = None
    against: Expression | None = None
    naturals: bool = False

    @property
    def goal(self) -> Goal:
        """What it needs to pass, if it is a save."""
        return Goal(self.passes, self.against, self.naturals)

    def check(self, amounts: Amounts) -> Check | None:
        """Return the save that it comes to, or None if it is none or an input was not given."""
        if self.dice is None or not self.passes:
            return None
        return self.goal.check(self.dice.given(amounts), amounts)

    @property
    def descends(self) -> bool:
        """Whether a step on its ladder leads to a smaller die."""
        if not self.ladder:
            return False
        return self.ladder[-1].highest < self.ladder[0].highest


@dataclass(frozen=True)
class Clause:
    """Describes one thing that happens in a result, and when it does.

    Attributes:
        conditions: The facts that it needs.
        text: What happens, in the author's words.
        kinds: Its kinds of harm, for the odds.
        fallback: The id of the result that it falls back on, which is the table's `as`.
        ruling: Whether the whole clause is a ruling, and not the author's rule.
        ruling_text: A ruling to show beneath the author's text.
        rolls: The further rolls that it calls for.
        effects: What it leaves behind in a fight.
        ends: The names of the effects that it ends, on the one who fumbled or their weapon.
        again: How many more times to roll on the same chart.
        subtable: The name of a subtable to roll on.
        skip: The totals that do not count when it rolls again, and are rolled anew.
        title: A headline for a case that its result's title does not fit.
        target_ends: The names of the target's effects that it ends.
        leaves_nothing: Whether its `effect` is an empty list, so that its words are not read.
    """

    conditions: Facts = NOTHING
    text: str = ""
    kinds: tuple[str, ...] = ()
    fallback: str | None = None
    ruling: bool = False
    ruling_text: str | None = None
    rolls: tuple[FollowUp, ...] = ()
    effects: tuple[Effect, ...] = ()
    ends: tuple[str, ...] = ()
    again: int = 0
    subtable: str | None = None
    skip: Range = ()
    title: str | None = None
    target_ends: tuple[str, ...] = ()
    leaves_nothing: bool = False

    @property
    def has_effect_keys(self) -> bool:
        """Whether it says with keys what it changes in a fight, even if that is nothing."""
        return bool(self.effects or self.ends or self.target_ends or self.leaves_nothing)

    @property
    def does_something(self) -> bool:
        """Whether it has more to it than words and a fallback."""
        changes_a_fight = self.effects or self.ends or self.target_ends
        return bool(self.kinds or self.rolls or self.chains or changes_a_fight)

    @property
    def chains(self) -> bool:
        """Whether it leads to another roll, on the same chart or on a subtable."""
        return bool(self.again or self.subtable)


@dataclass(frozen=True, slots=True)
class Result:
    """Holds what one cell of a table says.

    Attributes:
        id: Its key in the table's `results`, or its range if it is written out in its row.
        title: Its headline.
        clauses: What happens. Every clause whose conditions hold applies.
    """

    id: str
    title: str | None
    clauses: tuple[Clause, ...]

    @property
    def has_effect_keys(self) -> bool:
        """Whether any of its clauses has an `effect` or an `ends`."""
        return any(each.has_effect_keys for each in self.clauses)
