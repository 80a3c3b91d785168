"""Describes what can happen in a fumble: results, their clauses, further rolls and effects."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from fumbles.dice import Dice
from fumbles.dice.checks import Check, Goal
from fumbles.dice.expressions import Amounts, Expression
from fumbles.dice.ranges import Range
from fumbles.model.read_only import ReadOnly

Facts = Mapping[str, bool]
"""Whether each of some facts holds, by its name."""

Lifetime = Literal["next-round", "rounds", "cleared", "fight", "mended"]

LIFETIMES: tuple[Lifetime, ...] = ("next-round", "cleared", "fight", "mended")
"""What `until` can say, shortest first. An effect with `rounds` has the lifetime `rounds`."""

WHO = "who"
"""The role of the one who fumbled."""

TARGET = "target"
"""The role of the one whom the attack was aimed at."""

WEAPON = "weapon"
"""The role of what the attack was made with. A fact of this name says whether there was one."""


def fact_words(facts: Facts) -> list[str]:
    """List the words that state `facts`, such as `magic` and `no-shield`."""
    words = []
    for name, holds in facts.items():
        if holds:
            words.append(name)
        else:
            words.append(f"no-{name}")
    return words


@dataclass(frozen=True)
class Effect:
    """Describes what a result leaves behind in a fight.

    Attributes:
        name: The one word that it goes by.
        until: How long it lasts.
        totals: The modifiers that it adds, such as `{"attack": -1}`.
        stacks: Whether a repeat adds another.
        per_target: Whether one is kept for each opponent.
        implies: The facts that hold while it lasts.
        note: A reminder to show with it.
        rounds: How many rounds it lasts, where `until` is "rounds".
        on: The role of whom or what it falls on, or None for the one who fumbled.
        each_round: What happens at the start of each round while it lasts.
        ends_when: What clears it, as that reads after "until", such as "picked up".
        fades: Whether someone would usually mend it on their next turn, so that it is probably
            over once the round after this one has passed.
    """

    name: str
    until: Lifetime
    totals: Mapping[str, int] = field(default_factory=ReadOnly)
    stacks: bool = False
    per_target: bool = False
    implies: Facts = field(default_factory=ReadOnly)
    note: str | None = None
    rounds: Expression | None = None
    on: str | None = None
    each_round: str | None = None
    ends_when: str | None = None
    fades: bool = False

    @property
    def is_on_someone_else(self) -> bool:
        """Whether it falls neither on the one who fumbled nor on their weapon."""
        return self.on not in (None, WEAPON)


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


@dataclass(frozen=True, slots=True)
class Clause:
    """Describes one thing that happens in a result, and when it does.

    Attributes:
        conditions: The facts that it needs.
        text: What happens, in the author's words.
        kind: Its first kind of harm, for the odds.
        fallback: The id of the result that it falls back on, which is the table's `as`.
        ruling: Whether the whole clause is a ruling, and not the author's rule.
        ruling_text: A ruling to show beneath the author's text.
        rolls: The further rolls that it calls for.
        effects: What it leaves behind in a fight.
        ends: The names of the effects that it ends, on the one who fumbled or their weapon.
        again: How many more times to roll on the same chart.
        subtable: The name of a subtable to roll on.
        more_kinds: Its kinds of harm after the first.
        skip: The totals that do not count when it rolls again, and are rolled anew.
        lasts: The effect that its text suggests with words such as "for 3 rounds", in a result
            that has no effect of its own.
        title: A headline for a case that its result's title does not fit.
        target_ends: The names of the target's effects that it ends.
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
    target_ends: tuple[str, ...] = ()

    @property
    def kinds(self) -> tuple[str, ...]:
        """All its kinds of harm."""
        if not self.kind:
            return ()
        return (self.kind, *self.more_kinds)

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
