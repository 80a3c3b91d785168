"""Rolls a fumble in one column: picks the row, follows its fallbacks, and makes chained rolls."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from fumbles import limits
from fumbles.answer import (
    AGAIN,
    JUST_A_MISS,
    ChainedRoll,
    ConfirmingRoll,
    Face,
    Fumble,
    Outcome,
    Roll,
    TableRoll,
    Telling,
)
from fumbles.answer.names import owner_of
from fumbles.dice.expressions import Expression
from fumbles.dice.ranges import Range, covers, range_text
from fumbles.dice.source import DiceSource
from fumbles.errors import FumbleError, TableError, UsageError
from fumbles.hints import Option
from fumbles.model import (
    TARGET,
    WEAPON,
    WHO,
    Chart,
    Clause,
    Column,
    Effect,
    Facts,
    Result,
    Table,
    Trigger,
)
from fumbles.model.fallbacks import Branch, all_hold, distinct, follow
from fumbles.resolve import column_dice
from fumbles.resolve.column_dice import ChartRoll
from fumbles.resolve.effects import has_dice_in_its_ending, rolled_effect, with_its_ending_rolled
from fumbles.resolve.follow_ups import ClauseRolls, Scene, SharedRolls
from fumbles.resolve.saves import Save, after_saves
from fumbles.resolve.situation import Candidates, Situation, example_of
from fumbles.resolve.throws import ON_THE_CHART, Throws
from fumbles.resolve.unsaid import with_defaults_named, with_unsaid_words
from fumbles.spans import Text
from fumbles.text import fold

_STEPS_SHOWN_OF_A_LONG_CHAIN = 6
_CONFIRMING = "confirming roll"


class _Origin(NamedTuple):
    """The chart that a result was rolled on, and what it inherits from the steps to that roll."""

    chart: Chart | None
    unknown: Facts
    ruling: bool
    ruling_texts: tuple[str, ...] = ()
    via: tuple[str, ...] = ()
    saves: tuple[Save, ...] = ()
    cause: ChainedRoll | None = None
    place: str = ""


class _Draft(NamedTuple):
    """An outcome whose last dice are still to be rolled, with its rolls and its clause."""

    outcome: Outcome
    rolls: ClauseRolls
    branch: Branch


class _Consequences(NamedTuple):
    """All that comes of a result, and the dice and number inputs that its rolls asked for."""

    outcomes: tuple[Outcome, ...] = ()
    inputs_used: tuple[str, ...] = ()


class Resolver:
    """Rolls any number of fumbles in one column and one situation."""

    def __init__(self, table: Table, column: Column, situation: Situation) -> None:
        self._table = table
        self._column = column
        self._situation = situation
        self._amounts = situation.amounts_in(table)
        self._names = _others(situation)
        nobody_there = dict.fromkeys(_left_empty(situation, self._names), False)
        self._facts = {**situation.facts_in(column), **nobody_there}
        self._usual = situation.usual_in(table, column)
        self._origin = _Origin(
            chart=column.chart,
            unknown={},
            ruling=column.ruling,
            ruling_texts=self._column_rulings(),
        )
        self._own_roll: ChartRoll | None = None
        if column.chart:
            self._own_roll = column_dice.table_roll(table, column, column.chart, situation)
        self._check_changes()
        self._chained: list[ChainedRoll] = []
        self._branches: dict[str, list[Branch]] = {}
        self._unchanging: dict[str, _Consequences] = {}

    def fumble(self, source: DiceSource) -> Fumble:
        """Roll one fumble, with the dice that `source` gives."""
        return self._fumble(Throws(source, self._situation.faces, self._spare_faces()))

    def _spare_faces(self) -> Sequence[Face]:
        """The earlier faces whose own place is not reached any more, as a trial roll shows."""
        if not self._situation.faces:
            return ()
        trial = Throws(DiceSource(seed=0, typed=self._situation.typed), self._situation.faces)
        # If anything is wrong, the real roll will say so.
        with suppress(FumbleError):
            self._fumble(trial)
        return trial.unused

    def _fumble(self, throws: Throws) -> Fumble:
        self._chained = []
        is_skipped = self._skips_confirming(throws)
        confirm = None if is_skipped else self._confirm(throws)
        if confirm and not confirm.confirmed:
            return self._answer(None, JUST_A_MISS, _Consequences(), confirm, throws.faces)
        roll = None
        result = self._column.source
        if isinstance(result, Chart):
            roll, result = self._roll_on(result, throws, ON_THE_CHART, ON_THE_CHART)
        consequences = self._consequences(result, throws)
        fumble = self._answer(roll, result, consequences, confirm, throws.faces)
        self._check_all_used(throws.source, fumble.missing)
        if is_skipped:
            return replace(fumble, confirm_skipped=True)
        return fumble

    def _answer(
        self,
        roll: TableRoll | None,
        result: Result,
        consequences: _Consequences,
        confirm: ConfirmingRoll | None,
        faces: tuple[Face, ...],
    ) -> Fumble:
        used = consequences.inputs_used
        fumble = Fumble(
            system=self._table.name,
            column=self._column.when,
            roll=roll,
            result=result,
            outcomes=consequences.outcomes,
            who=self._situation.who,
            weapon=self._situation.weapon,
            target=self._situation.target,
            confirm=confirm,
            missing=tuple(name for name in used if name not in self._amounts),
            usual=self._usual_for(consequences.outcomes),
            faces=faces,
        )
        if self._table.default_amounts:
            fumble = with_defaults_named(fumble, self._table, self._column, self._situation, used)
        if self._situation.memory is None:
            return fumble
        return with_unsaid_words(fumble, self._table, self._column, self._situation, used)

    def _usual_for(self, outcomes: Sequence[Outcome]) -> Facts:
        return {name: self._usual[name] for outcome in outcomes for name in outcome.conditions}

    # The roll on the chart, and the one that confirms it.

    def _skips_confirming(self, throws: Throws) -> bool:
        """Whoever has rolled the table's die by hand has got past any confirming roll."""
        trigger = self._column.trigger
        if trigger is None or self._column.chart is None:
            return False
        if trigger.confirm is None and self._situation.changes.confirm is None:
            return False
        return throws.source.peek() is not None or throws.has_a_typed_row

    def _confirm(self, throws: Throws) -> ConfirmingRoll | None:
        trigger = self._column.trigger
        if trigger is None:
            return None
        # With no die of its own, the column may be given the 1 that was fumbled.
        typed = None if self._column.chart else throws.source.peek()
        if typed is not None and covers(self._fumbling_totals(trigger), typed):
            throws.source.skip()
        confirming = column_dice.confirming_roll(self._table, trigger, self._situation)
        if confirming is None:
            return None
        check = confirming.check
        natural = throws.roll_unseen(check.dice, _CONFIRMING)
        return ConfirmingRoll(
            dice=str(check.dice),
            natural=natural,
            total=check.dice.total(natural),
            against=range_text(check.totals),
            confirmed=check.is_passed_by(natural) != confirming.averts,
            averts=confirming.averts,
            by_the_natural=check.is_overruled_by(natural),
        )

    def _fumbling_totals(self, trigger: Trigger) -> Range:
        return column_dice.triggering_roll(self._table, trigger, self._situation).totals

    def _roll_on(
        self, chart: Chart, throws: Throws, place: str, label: str, skip: Range = ()
    ) -> tuple[TableRoll, Result]:
        die, modifier = self._dice_for(chart)
        for _ in range(limits.TOTALS):
            natural, typed = throws.roll(die, place, label)
            total = die.total(natural, modifier)
            if column_dice.is_skipped(chart, skip, total):
                continue
            result, clamped = chart.look_up(total)
            roll = TableRoll(
                die=str(die),
                natural=natural,
                modifier=modifier,
                total=total,
                typed=typed,
                clamped=clamped,
            )
            return roll, result
        raise column_dice.always_skipped(skip)

    def _dice_for(self, chart: Chart) -> ChartRoll:
        if self._own_roll and chart is self._column.source:
            return self._own_roll
        return column_dice.table_roll(self._table, self._column, chart, self._situation)

    # What comes of a result.

    def _consequences(self, result: Result, throws: Throws) -> _Consequences:
        if result.id in self._unchanging:
            return self._unchanging[result.id]
        situation = self._situation
        roles = {WHO: situation.person, WEAPON: situation.wielded, TARGET: situation.target}
        scene = Scene(
            throws=throws,
            facts=self._facts,
            amounts=self._amounts,
            names=self._names,
            people={role: name for role, name in roles.items() if name},
            weapon=situation.weapon,
            totals=situation.known.totals,
        )
        thrown_before = len(throws.made)
        drafts = list(self._outcomes(result, self._origin, scene))
        outcomes = tuple(map(self._finished, drafts))
        consequences = _Consequences(outcomes, tuple(scene.inputs_used))
        if len(throws.made) == thrown_before:
            # A result that rolls nothing further comes out the same each time.
            self._unchanging[result.id] = consequences
        return consequences

    def _outcomes(self, result: Result, origin: _Origin, scene: Scene) -> Iterator[_Draft]:
        """The outcome of each clause that applies, followed by those of its chained rolls."""
        shared = SharedRolls()
        saves = origin.saves
        for branch in self._followed(result, origin):
            for conditions in after_saves(branch.unknown, saves, inherited=origin.unknown):
                shared.start_clause(conditions)
                rulings = self._rulings(branch, origin)
                place = self._place_of(branch, origin)
                rolls = ClauseRolls(scene, shared, branch.clause, place, branch.texts, rulings)
                outcome = self._outcome(branch, conditions, origin, rolls, scene.throws)
                yield _Draft(outcome, rolls, branch)
                for fact, passed in rolls.saves.items():
                    saves += (Save(fact, passed, conditions),)
                for number, chained in enumerate(outcome.telling.chained):
                    onward = self._onward(chained, outcome, origin.chart, saves)
                    onward = onward._replace(place=f"{place}>{number}")
                    yield from self._outcomes(chained.result, onward, scene)

    def _place_of(self, branch: Branch, origin: _Origin) -> str:
        """Where a clause stands, in terms that stay the same whichever facts are known."""
        result = branch.result
        name = result.id
        if self._table.is_inline(result):
            # Such a result has only its range for an id, which another column may share.
            name = f"{self._column.heading} {result.id}"
        return f"{origin.place}/{name}.{branch.position}"

    def _followed(self, result: Result, origin: _Origin) -> list[Branch]:
        if origin is not self._origin:
            # A save on the way may have settled anew what the roll itself hung on.
            unknown = origin.unknown.items()
            inherited = {
                name: holds for name, holds in unknown if name not in self._table.set_by_saves
            }
            return follow(self._table.results, result, {**self._facts, **inherited})
        if result.id not in self._branches:
            self._branches[result.id] = follow(self._table.results, result, self._facts)
        return self._branches[result.id]

    def _outcome(
        self,
        branch: Branch,
        conditions: Facts,
        origin: _Origin,
        rolls: ClauseRolls,
        throws: Throws,
    ) -> Outcome:
        clause = branch.clause
        effects = tuple(rolled_effect(each, rolls, self._table) for each in clause.effects)
        chained = tuple(self._chain(clause, origin.chart, throws, rolls.place))
        telling = Telling(
            text=rolls.text,
            ruling_text=rolls.ruling_text,
            beside=rolls.beside,
            unrolled=rolls.unrolled,
            cause=origin.cause,
            chained=chained,
            partly_ruled=self._is_partly_ruled(branch, origin),
            picked=rolls.picked,
            durations=tuple(rolls.durations),
        )
        return Outcome(
            id=branch.result.id,
            title=clause.title or branch.result.title,
            conditions=conditions,
            text=str(rolls.text),
            kind=clause.kind,
            ruling=origin.ruling or branch.ruling,
            ruling_text=str(rolls.ruling_text) or None,
            rolls=(*rolls.made, *map(_as_follow_up, chained)),
            effects=effects,
            ends=clause.ends,
            target_ends=clause.target_ends,
            via=origin.via + branch.via,
            kinds=clause.kinds,
            telling=telling,
            usual=all_hold(conditions, self._usual),
        )

    def _finished(self, draft: _Draft) -> Outcome:
        """The outcome with the effects that its words tell of, and with every ending rolled.

        Those dice come after all others, so that they take no typed number from one of them.
        """
        outcome, rolls, branch = draft
        told: Sequence[Effect] = ()
        if self._situation.who:
            told = self._table.understood(branch.result, branch.clause).effects
        if not (told or any(map(has_dice_in_its_ending, outcome.effects))):
            return outcome
        rolls.resume(outcome.conditions)
        made_before = len(rolls.made)
        effects = [with_its_ending_rolled(effect, rolls) for effect in outcome.effects]
        for effect in told:
            effects.append(replace(rolled_effect(effect, rolls, self._table), inferred=True))
        return replace(
            outcome,
            effects=tuple(effects),
            rolls=(*outcome.rolls, *rolls.made[made_before:]),
            telling=outcome.telling._replace(durations=tuple(rolls.durations)),
        )

    # Chained rolls.

    def _chain(
        self, clause: Clause, chart: Chart | None, throws: Throws, place: str
    ) -> Iterator[ChainedRoll]:
        """The rolls again on `chart` that `clause` calls for, and then its roll on a subtable."""
        if chart:
            for _ in range(clause.again):
                yield self._chained_roll(chart, throws, place, skip=clause.skip)
        if clause.subtable:
            subtable = self._table.subtables[clause.subtable]
            yield self._chained_roll(subtable, throws, place, name=clause.subtable)

    def _chained_roll(
        self, chart: Chart, throws: Throws, place: str, name: str | None = None, skip: Range = ()
    ) -> ChainedRoll:
        if len(self._chained) == limits.CHAINED_ROLLS:
            raise self._endless_chain()
        roll, result = self._roll_on(chart, throws, place, name or AGAIN, skip)
        chained = ChainedRoll(number=len(self._chained), subtable=name, roll=roll, result=result)
        self._chained.append(chained)
        return chained

    def _onward(
        self, chained: ChainedRoll, outcome: Outcome, chart: Chart | None, saves: tuple[Save, ...]
    ) -> _Origin:
        """Where the result of a roll that `outcome` made on or from `chart` comes from."""
        if chained.subtable:
            chart = self._table.subtables[chained.subtable]
        return _Origin(
            chart=chart,
            unknown=outcome.conditions,
            ruling=outcome.ruling,
            via=(*outcome.via, outcome.id),
            saves=saves,
            cause=chained,
        )

    # Rulings.

    def _column_rulings(self) -> tuple[str, ...]:
        """The rulings on the column, and on the defaults that led to it and set its die."""
        column = self._column
        situation = self._situation
        rulings = [column.ruling_text]
        for name in column.when:
            if name not in situation.choices and name not in situation.recalled.choices:
                rulings.append(self._table.inputs[name].ruling_text)
        if column.chart and not situation.changes.die:
            rulings += self._rulings_on_defaults(column.chart.die)
        rulings += self._rulings_on_defaults(column.modifier)
        return distinct(*rulings)

    def _rulings(self, branch: Branch, origin: _Origin) -> tuple[str, ...]:
        """The rulings on a clause, on the way to it, and on the defaults that it rolls."""
        rulings: list[str | None] = [*branch.ruling_texts, *origin.ruling_texts]
        for follow_up in branch.clause.rolls:
            rulings += self._rulings_on_defaults(follow_up.dice or follow_up.step)
        return distinct(*rulings)

    def _is_partly_ruled(self, branch: Branch, origin: _Origin) -> bool:
        """Whether a clause has a ruling beside it, other than on dice or a number by default."""
        rulings = {*branch.ruling_texts, *origin.ruling_texts}
        on_defaults = (self._table.inputs[name].ruling_text for name in self._table.default_amounts)
        return bool(rulings.difference(on_defaults))

    def _rulings_on_defaults(self, expression: Expression | None) -> list[str | None]:
        if not expression:
            return []
        given = {*self._situation.amounts, *self._situation.recalled.amounts}
        defaulted = [name for name in expression.inputs if name not in given]
        return [self._table.inputs[name].ruling_text for name in defaulted]

    # What is refused.

    @property
    def _column_name(self) -> str:
        return " ".join([self._table.name, *self._column.when.values()])

    def _check_changes(self) -> None:
        changes = self._situation.changes
        if self._column.chart is None and changes.to_the_roll:
            cause = f"{self._column_name} has no die to change"
            raise UsageError(Text(f"{cause}; drop ", Option("modifier"), " and ", Option("die")))
        if self._column.trigger is None and changes.confirm is not None:
            cause = f"{self._column_name} is no fumble to confirm"
            raise UsageError(Text(f"{cause}; drop ", Option("confirm")))

    def _check_all_used(self, source: DiceSource, missing: Sequence[str]) -> None:
        """Refuse a typed number that no roll used, and say why none did."""
        spare = source.peek()
        if spare is None:
            return
        if missing:
            example = example_of(self._table.inputs[missing[0]])
            raise UsageError(
                f"no roll was left to use {spare}, as {missing[0]} was not given; "
                f"add it, like {example}, or leave the number out"
            )
        if self._column.trigger and not self._column.chart:
            fumbled = range_text(self._fumbling_totals(self._column.trigger))
            raise UsageError(
                f"{self._column_name} has no die, so no roll could use {spare}; "
                f"leave the number out, or give the {fumbled} that was fumbled"
            )
        source.finish()

    def _endless_chain(self) -> TableError:
        first_steps = self._chained[:_STEPS_SHOWN_OF_A_LONG_CHAIN]
        path = " -> ".join(chained.label for chained in first_steps)
        return TableError.at(
            self._table.file,
            f"this fumble went over the limit of {limits.CHAINED_ROLLS} chained rolls "
            f"({path} -> ...); make fewer rows roll on",
        )


def _others(situation: Situation) -> dict[str, Candidates]:
    """Whom each names input may stand for.

    Nobody is their own ally or bystander, and the target is never the other enemy.
    """
    ruled_out = (situation.who, situation.target, *situation.passed_over)
    taken = {fold(owner_of(name)) for name in ruled_out if name}
    others = {}
    for role, candidates in {**situation.recalled.names, **situation.names}.items():
        others[role] = tuple(each for each in candidates if fold(each.name) not in taken)
    return others


def _left_empty(situation: Situation, others: Mapping[str, Candidates]) -> list[str]:
    """The names inputs for which everyone who was named, or was known of, is ruled out."""
    passed_over = set(map(fold, situation.passed_over))
    roles = list(situation.names)
    for role, candidates in situation.recalled.names.items():
        had_one = any(fold(each.name) in passed_over for each in candidates)
        if had_one and role not in situation.facts:
            roles.append(role)
    return [role for role in roles if not others[role]]


def _as_follow_up(chained: ChainedRoll) -> Roll:
    """A chained roll, as it is listed among the rolls of the outcome that made it."""
    roll = chained.roll
    detail = roll.die
    if roll.modifier:
        detail += f", modifier {roll.modifier:+}"
    if roll.clamped:
        detail += ", past the end"
    if chained.result.title:
        detail += f": {chained.result.id} {chained.result.title}"
    return Roll(chained.label, roll.total, typed=roll.typed, detail=detail)
