"""What can happen in a fumble: results, their clauses and their further rolls.

`follow` goes through a result's conditions and `as` fallbacks to the clauses that apply. Rolls,
odds, charts and the loader's loop check all use it, so they cannot disagree.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.checks import Check, Goal
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.dice.ranges import Range
from fumbles.errors import FumbleError
from fumbles.model.effects import Effect, Facts
from fumbles.model.prose import Inline, Placed, dice_in, parts_of
from fumbles.model.read_only import NOTHING
from fumbles.text import distinct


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
    def direction(self) -> str:
        """Whether a step on its ladder leads `up` to a larger die, or `down`."""
        return "down" if self.ladder[-1].highest < self.ladder[0].highest else "up"

    def rung_after(self, dice: Dice) -> Dice:
        """The next die on its ladder. The last one stays as it is."""
        return self.ladder[min(self.ladder.index(dice) + 1, len(self.ladder) - 1)]


@dataclass(frozen=True)
class Clause:
    """One thing that happens in a result, and when it does.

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

    def as_in_the_text(self, wanted: FollowUp) -> Inline | None:
        """A follow-up's dice with the words after them, if the text has its label."""
        if not wanted.dice or wanted.half or wanted.label not in self.text:
            return None
        places = (part for part in parts_of(self.text) if isinstance(part, Placed))
        after = next((place.after for place in places if place.label == wanted.label), "")
        if wanted.quoted:
            return Inline(
                wanted.label, wanted.dice, wanted.label.removeprefix(wanted.quoted) + after
            )
        return Inline(wanted.label, wanted.dice, f"{after} {wanted.label}")

    def tells_of(self, effect: Effect) -> bool:
        """Whether its text is known to say how long `effect` lasts.

        It does if it rolls the very dice that time the effect, as a count of the same thing.
        """
        dice = [*dice_in(self.text), *filter(None, map(self.as_in_the_text, self.rolls))]
        in_the_text = {(each.expression, each.counts) for each in dice}
        timers = {(each.expression, each.counts) for each in effect.timers}
        return self.told or bool(
            effect.reminder or (timers and timers <= in_the_text and not effect.save)
        )


@dataclass(frozen=True, slots=True)
class Result:
    """What one cell of a table says.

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
        return any(each.has_effect_keys for each in self.clauses)


class EndlessFallbackError(FumbleError):
    """A result's fallbacks go round in a loop, or there are too many of them.

    The loader reports this as a problem, so a table that has loaded never raises it.
    """


class Branch(NamedTuple):
    """A clause that applies, with all that was gathered on the way to it.

    Attributes:
        result: The result that the clause belongs to.
        clause: The clause itself.
        position: Its index among that result's clauses.
        unknown: The conditions on the way that the facts leave open.
        texts: The texts that lead into the clause's, and then its own.
        ruling: Whether any clause on the way is a ruling.
        ruling_texts: The rulings that go with `texts`.
        via: The ids of the results that fell back to it.
    """

    result: Result
    clause: Clause
    position: int = 0
    unknown: Facts = NOTHING
    texts: tuple[str, ...] = ()
    ruling: bool = False
    ruling_texts: tuple[str, ...] = ()
    via: tuple[str, ...] = ()

    @classmethod
    def of(cls, result: Result, clause: Clause, unknown: Facts = NOTHING) -> "Branch":
        """A clause by itself, with no fallback that led to it."""
        texts, reasons = distinct(clause.text), distinct(clause.ruling_text)
        return cls(result, clause, 0, unknown, texts, clause.ruling, reasons)


def follow(results: Mapping[str, Result], start: Result, facts: Facts) -> list[Branch]:
    """Every clause that `start` can come to under `facts`, in the order written."""
    taken = count(1)

    def branches(result: Result, origin: Branch, via: tuple[str, ...]) -> Iterator[Branch]:
        for position, clause in enumerate(result.clauses):
            unknown = still_unknown(clause.conditions, {**facts, **origin.unknown})
            if unknown is None:
                continue
            branch = Branch(
                result=result,
                clause=clause,
                position=position,
                unknown={**origin.unknown, **unknown},
                texts=distinct(*origin.texts, clause.text),
                ruling=origin.ruling or clause.ruling,
                ruling_texts=distinct(*origin.ruling_texts, clause.ruling_text),
                via=via,
            )
            yield from fall_back(branch, clause.fallback) if clause.fallback else [branch]

    def fall_back(branch: Branch, result_id: str) -> list[Branch]:
        via = (*branch.via, branch.result.id)
        # The start may be an inline result, whose range can also be another result's id.
        if result_id in via[1:] or results[result_id] is start:
            loop = " -> ".join([*via, result_id])
            raise EndlessFallbackError(f"the fallbacks {loop} never end; remove one 'as'")
        if next(taken) > limits.FALLBACKS:
            raise EndlessFallbackError(
                f"result {start.id} is over the limit of {limits.FALLBACKS} fallbacks; "
                "point its 'as' straight at the last one"
            )
        if branch.clause.does_something:
            # It is an outcome itself, beside those that it falls back on, so it keeps its texts.
            handed_on = branch._replace(texts=(), ruling_texts=())
            return [branch, *branches(results[result_id], handed_on, via)]
        return list(branches(results[result_id], branch, via)) or [branch]

    return list(branches(start, Branch(start, Clause()), via=()))


def still_unknown(conditions: Facts, facts: Facts) -> dict[str, bool] | None:
    """The conditions that `facts` leave open, or None where one of them is false."""
    if any(facts.get(name, wanted) != wanted for name, wanted in conditions.items()):
        return None
    return {name: wanted for name, wanted in conditions.items() if name not in facts}


def all_hold(conditions: Facts, facts: Facts) -> bool:
    return all(facts.get(name) == wanted for name, wanted in conditions.items())
