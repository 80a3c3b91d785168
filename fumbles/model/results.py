"""What can happen in a fumble: results, their clauses and their further rolls."""

from dataclasses import dataclass

from fumbles.dice.checks import Check, Goal
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.dice.ranges import Range
from fumbles.model.effects import Effect, Facts
from fumbles.model.prose import dice_in
from fumbles.model.read_only import NOTHING


def fact_words(facts: Facts) -> list[str]:
    """The words that state `facts`, such as `magic` and `no-shield`."""
    return [name if holds else f"no-{name}" for name, holds in facts.items()]


@dataclass(frozen=True)
class FollowUp:
    """A further roll that a clause calls for. It has one of `dice`, `pick` and `step`.

    Attributes:
        label: What the roll is for.
        dice: The dice to roll.
        half: Whether their total is halved, rounding down, to at least 1.
        pick: The names input to pick one name from.
        step: The dice input that moves one step along `ladder`.
        ladder: The dice that it moves along, in order.
        goal: What it needs to pass. A roll that has one is a save.
        sets: The fact that the save settles for the clauses after it.
        otherwise: What the text says in its place, if an input that it needs was not given.
        quoted: The `1d4` of a label such as `1d4 rounds`, if the clause's text has that label.
    """

    label: str = ""
    dice: Expression | None = None
    half: bool = False
    pick: str | None = None
    step: Expression | None = None
    ladder: tuple[Dice, ...] = ()
    goal: Goal | None = None
    sets: str | None = None
    otherwise: str | None = None
    quoted: str = ""

    def check(self, amounts: Amounts) -> Check | None:
        """The save that it comes to, or None if it is none or an input was not given."""
        return (
            self.goal.check(self.dice.given(amounts), amounts) if self.dice and self.goal else None
        )

    @property
    def way(self) -> str:
        """Whether a step on its ladder leads `up` to a larger die, or `down`."""
        return "down" if self.ladder[-1].highest < self.ladder[0].highest else "up"

    def rung_after(self, dice: Dice) -> Dice:
        """The next die on its ladder. The last one stays as it is."""
        return self.ladder[min(self.ladder.index(dice) + 1, len(self.ladder) - 1)]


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
        told: Whether its text tells of its effects and its rolls again, so that nothing is added.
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
    told: bool = False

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

    def tells_of(self, effect: Effect) -> bool:
        """Whether its text is known to say how long `effect` lasts.

        It does if it rolls the very dice that time the effect, as a count of the same thing.
        """
        in_the_text = {(each.expression, each.counts) for each in dice_in(self.text)}
        timers = {(each.expression, each.counts) for each in effect.timers}
        return self.told or bool(
            effect.reminder or (timers and timers <= in_the_text and not effect.save)
        )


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
