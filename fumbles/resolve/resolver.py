"""Rolls a fumble in one column: confirms it, picks the row, and makes the chained rolls."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fumbles import limits
from fumbles.answer.fumble import JUST_A_MISS, Fumble, Outcome
from fumbles.answer.names import owner_of
from fumbles.answer.rolls import AGAIN, ChainedRoll, ConfirmingRoll, Face, TableRoll
from fumbles.dice.ranges import Range, covers, range_text
from fumbles.dice.source import DiceSource
from fumbles.errors import FumbleError, TableError, UsageError
from fumbles.marks import Option, Text
from fumbles.model.effects import TARGET, WEAPON, WHO, Facts
from fumbles.model.results import Clause, Result
from fumbles.model.tables import Chart, Column, Table, Trigger
from fumbles.resolve import column_dice
from fumbles.resolve.column_dice import ChartRoll
from fumbles.resolve.outcomes import Outcomes
from fumbles.resolve.scene import Scene
from fumbles.resolve.situation import Candidates, Situation, example_of
from fumbles.resolve.throws import ON_THE_CHART, Throws
from fumbles.resolve.unsaid import with_defaults_named, with_unsaid_words
from fumbles.text import fold

_STEPS_SHOWN_OF_A_LONG_CHAIN = 6
_CONFIRMING = "confirming roll"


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
        self._outcomes = Outcomes(table, column, situation, self._facts)
        self._own_roll: ChartRoll | None = None
        if column.chart:
            self._own_roll = column_dice.table_roll(table, column, column.chart, situation)
        self._check_changes()
        self._chained: list[ChainedRoll] = []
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
        usual = self._outcomes.usual
        return {name: usual[name] for outcome in outcomes for name in outcome.conditions}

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
        applied = self._outcomes.of(result, scene, chain=partial(self._chain, throws))
        outcomes = tuple(each.outcome for each in applied)
        consequences = _Consequences(outcomes, tuple(scene.inputs_used))
        if len(throws.made) == thrown_before:
            # A result that rolls nothing further comes out the same each time.
            self._unchanging[result.id] = consequences
        return consequences

    # Chained rolls.

    def _chain(
        self, throws: Throws, clause: Clause, chart: Chart | None, place: str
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
