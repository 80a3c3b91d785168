"""A table, a situation and a source of dice, to a fumble. No I/O."""

import re
from collections.abc import Callable, Hashable
from typing import NamedTuple

from fumbles import limits
from fumbles.answer import Fumble, Outcome, Roll, TableRoll
from fumbles.dice import INLINE, Dice, DiceSource, inline_dice
from fumbles.dice.ranges import range_text
from fumbles.errors import TableError, UsageError
from fumbles.model import Chart, Clause, Facts, FollowUp, Result, Table
from fumbles.model.fallbacks import follow, joined, still_unknown
from fumbles.resolve.situation import Situation, chosen_column, given_dice, needed_die
from fumbles.text import listed


class _Origin(NamedTuple):
    """The chart that a result was rolled on, and what it inherits from the steps to that roll."""

    chart: Chart | None
    unknown: Facts
    ruling: bool
    ruling_text: str | None
    via: tuple[str, ...]


class Resolver:
    """Rolls any number of fumbles in one situation."""

    def __init__(self, table: Table, situation: Situation) -> None:
        self.table = table
        self.situation = situation
        self.column = chosen_column(table, situation)
        self._facts = {**self.column.assume, **situation.facts}
        self._origin = _Origin(self.column.chart, {}, self.column.ruling, self._column_ruling(), ())
        # A result that rolls nothing further comes out the same each time.
        self._without_rolls: dict[str, tuple[Outcome, ...]] = {}
        if self.column.chart is None and situation.changes_the_roll:
            raise UsageError(f"{self._named} has no die to change; drop --modifier and --die")

    def fumble(self, source: DiceSource) -> Fumble:
        column = self.column
        if isinstance(column.source, Chart):
            roll, result = self._roll_on(column.source, source)
        else:
            roll, result = None, column.source
            self._take_trigger(source)
        outcomes = self._without_rolls.get(result.id)
        if outcomes is None:
            outcomes = tuple(self._outcomes(result, self._origin, source, []))
            if not any(outcome.rolls for outcome in outcomes):
                self._without_rolls[result.id] = outcomes
        if roll is None and source.peek() is not None and column.trigger:
            raise UsageError(
                f"{self._named} has no die, so no roll could use {source.peek()}; leave the "
                f"number out, or give the {range_text(column.trigger.spans)} that was fumbled"
            )
        source.finish()
        who, target = self.situation.who, self.situation.target
        return Fumble(self.table.name, column.when, roll, result, outcomes, who, target)

    @property
    def _named(self) -> str:
        return " ".join([self.table.name, *self.column.when.values()])

    def _column_ruling(self) -> str | None:
        """The rulings on the column, and on the defaults that led to it and set its die."""
        column, situation = self.column, self.situation
        defaulted = [name for name in column.when if name not in situation.choices]
        rulings = [self.table.inputs[name].ruling_text for name in defaulted]
        if column.chart and not situation.die:
            rulings.append(self._default_ruling(column.chart.die))
        return joined(column.ruling_text, *rulings) or None

    def _default_ruling(self, dice: Dice | str | None) -> str | None:
        if isinstance(dice, str) and dice not in self.situation.dice:
            return self.table.inputs[dice].ruling_text
        return None

    def _take_trigger(self, source: DiceSource) -> None:
        typed, trigger = source.peek(), self.column.trigger
        if typed is not None and trigger and trigger.fires_on(typed):
            source.skip()

    def _roll_on(self, chart: Chart, source: DiceSource) -> tuple[TableRoll, Result]:
        situation = self.situation
        die, modifier = None, 0
        if chart is self.column.source:
            die, modifier = situation.die, situation.modifier
        die = die or needed_die(self.table, situation, chart.die)
        natural, typed = source.roll(die)
        total = die.total(natural, modifier)
        result, clamped = chart.look_up(total)
        return TableRoll(str(die), natural, modifier, total, typed, clamped), result

    def _outcomes(
        self, result: Result, origin: _Origin, source: DiceSource, chained: list[str]
    ) -> list[Outcome]:
        """What comes of `result`. `chained` logs all of the fumble's chained rolls."""
        outcomes = []
        shared = _SharedRolls()
        for branch in follow(self.table.results, result, {**self._facts, **origin.unknown}):
            clause = branch.clause
            conditions = {**origin.unknown, **branch.unknown}
            shared.start_clause(conditions)
            text, rolls = _roll_in_place(branch.text, source, shared)
            ruling_text = joined(
                branch.ruling_text,
                origin.ruling_text,
                *(self._default_ruling(wanted.dice or wanted.step) for wanted in clause.rolls),
            )
            ruling_text, more = _roll_in_place(ruling_text, source, shared)
            rolls += more + self._follow_ups(clause.rolls, source, shared)
            links = self._chain(clause, origin.chart, source, chained) if clause.chains else []
            outcome = Outcome(
                id=branch.result.id,
                title=branch.result.title,
                conditions=conditions,
                text=text,
                kind=clause.kind,
                ruling=origin.ruling or branch.ruling,
                ruling_text=ruling_text or None,
                rolls=(*rolls, *(roll for roll, _, _ in links)),
                effects=clause.effects,
                ends=clause.ends,
                via=origin.via + branch.via,
            )
            outcomes.append(outcome)
            for _, chart, next_result in links:
                link = _Origin(chart, conditions, outcome.ruling, None, (*outcome.via, outcome.id))
                outcomes += self._outcomes(next_result, link, source, chained)
        return outcomes

    def _chain(
        self, clause: Clause, chart: Chart | None, source: DiceSource, chained: list[str]
    ) -> list[tuple[Roll, Chart, Result]]:
        onward = [("again", chart)] * clause.again if chart else []
        if clause.subtable:
            onward.append((clause.subtable, self.table.subtables[clause.subtable]))
        links = []
        for label, next_chart in onward:
            chained.append(label)
            if len(chained) > limits.CHAINED_ROLLS:
                raise TableError.at(
                    self.table.file,
                    f"this fumble went over the limit of {limits.CHAINED_ROLLS} chained rolls "
                    f"({' -> '.join(chained[:6])} -> ...); make fewer rows roll on",
                )
            roll, result = self._roll_on(next_chart, source)
            detail = roll.die + (f", modifier {roll.modifier:+}" if roll.modifier else "")
            detail += ", past the end" if roll.clamped else ""
            detail += f": {result.id} {result.title}" if result.title else ""
            links.append((Roll(label, roll.total, roll.typed, detail), next_chart, result))
        return links

    def _follow_ups(
        self, wanted: tuple[FollowUp, ...], source: DiceSource, shared: "_SharedRolls"
    ) -> list[Roll]:
        rolls = [shared.get(each, self._follow_up, each, source) for each in wanted]
        return [roll for roll in rolls if roll]

    def _follow_up(self, wanted: FollowUp, source: DiceSource) -> Roll | None:
        """None where its input was not given, which leaves the roll to the game master."""
        if wanted.pick:
            names = self.situation.names.get(wanted.pick)
            if not names:
                return None
            name, _ = names[source.pick([weight for _, weight in names])]
            return Roll(wanted.label, name, False, "at random" if len(names) > 1 else "")
        dice = given_dice(self.table, self.situation, wanted.dice or wanted.step or "")
        if dice is None:
            return None
        if wanted.step:
            return _step(wanted, dice)
        return _roll(wanted.label, dice, source, wanted.half)


class _SharedRolls:
    """Clauses that rule each other out share a roll: the damage is one, whoever takes it."""

    def __init__(self) -> None:
        self._made: dict[tuple[Hashable, int], tuple[list[Facts], Roll | None]] = {}
        self._asked: dict[Hashable, int] = {}
        self._conditions: Facts = {}

    def start_clause(self, conditions: Facts) -> None:
        self._conditions = conditions
        self._asked.clear()

    def get(self, name: Hashable, make: Callable[..., Roll | None], *args: object) -> Roll | None:
        if not self._conditions:
            return make(*args)
        self._asked[name] = self._asked.get(name, 0) + 1
        key = name, self._asked[name]
        users, roll = self._made.get(key, ([], None))
        if not users or any(still_unknown(self._conditions, user) is not None for user in users):
            users, roll = self._made[key] = [], make(*args)
        users.append(self._conditions)
        return roll


def _roll_in_place(text: str, source: DiceSource, shared: _SharedRolls) -> tuple[str, list[Roll]]:
    rolls: list[Roll] = []

    def rolled(match: re.Match[str]) -> str:
        dice = inline_dice(match[1])
        roll = shared.get(dice, _roll, match[1].strip(), dice, source) if dice else None
        if roll is None:
            return match[0]
        rolls.append(roll)
        return str(roll.value)

    return INLINE.sub(rolled, text) if "[[" in text else text, rolls


def _roll(label: str, dice: Dice, source: DiceSource, half: bool = False) -> Roll:
    natural, typed = source.roll(dice)
    total = dice.total(natural)
    if half:
        return Roll(label, max(1, total // 2), typed, f"{dice} = {total}, halved")
    return Roll(label, total, typed, "" if label.endswith(str(dice)) else str(dice))


def _step(wanted: FollowUp, dice: Dice) -> Roll:
    if dice not in wanted.ladder:
        rungs = listed(map(str, wanted.ladder))
        raise UsageError(f"{wanted.step}={dice} cannot be stepped up; use {rungs}")
    higher = wanted.ladder[min(wanted.ladder.index(dice) + 1, len(wanted.ladder) - 1)]
    detail = f"up from {dice}" if higher != dice else "the top"
    return Roll(wanted.label, str(higher), False, detail)
