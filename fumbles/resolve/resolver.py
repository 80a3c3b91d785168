"""Rolls a fumble: picks the column, confirms it, finds the row, and says what went into it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from fumbles import limits
from fumbles.dice.ranges import Range, covers, range_text
from fumbles.dice.source import DiceSource
from fumbles.errors import FumbleError, TableError, UsageError
from fumbles.marks import Option, Text
from fumbles.model.effects import TARGET, WEAPON, WHO
from fumbles.model.plain_rows import PlainRows
from fumbles.model.results import Clause, Result, fact_words, follow
from fumbles.model.tables import Chart, Column, Table, Trigger
from fumbles.resolve.answer import ChainedRoll, ConfirmingRoll, Fumble, TableRoll, unconfirmed
from fumbles.resolve.names import is_one_of, owner_of
from fumbles.resolve.outcomes import Outcomes
from fumbles.resolve.situation import (
    Candidates,
    Situation,
    always_skipped,
    chosen_column,
    chosen_columns,
    confirming_roll,
    in_common,
    table_roll,
    triggering_roll,
)
from fumbles.resolve.throws import ON_THE_CHART, DiceCup, Throws
from fumbles.text import distinct, fold

_STEPS_SHOWN_OF_A_LONG_CHAIN = 6


def roll_fumbles(table: Table, situation: Situation, seed: int | None) -> Iterator[Fumble]:
    """Roll one fumble after another. A choice may stay open only where no guess is needed."""
    source = DiceSource(seed, situation.typed)
    columns = chosen_columns(table, situation)
    dice = {column.chart and column.chart.die for column in columns}
    # One confirming roll cannot decide for a fumble and for a critical hit.
    is_torn = situation.changes.confirm and len({column.critical for column in columns}) > 1
    are_side_by_side = table.reading and table.reading.side_by_side and len(dice) == 1
    if columns[1:] and are_side_by_side and not is_torn:
        yield from _across(table, columns, situation, source)
    elif columns[1:] and _all_agree(table, columns, situation):
        fumble = Resolver(table, columns[0], situation).fumble(source)
        yield replace(fumble, column=in_common([column.when for column in columns]))
    else:
        resolver = Resolver(table, chosen_column(table, situation), situation)
        while True:
            yield resolver.fumble(source)


def _all_agree(table: Table, columns: Sequence[Column], situation: Situation) -> bool:
    """Whether the die that someone in a fight rolled comes to the same in all of `columns`."""
    is_rolled = situation.memory and (situation.typed or situation.faces)
    if not is_rolled or any(column.needs != columns[0].needs for column in columns):
        return False
    try:
        trials = [
            Resolver(table, column, situation).fumble(DiceSource(0, situation.typed))
            for column in columns
        ]
    except UsageError:
        return False
    answers = [(trial.critical, trial.roll, trial.result, trial.outcomes) for trial in trials]
    return not trials[0].chained and answers.count(answers[0]) == len(answers)


def _across(
    table: Table, columns: Sequence[Column], situation: Situation, source: DiceSource
) -> Iterator[Fumble]:
    """Each roll with every column of its row, since they may be parts of one result after all.

    Any one of them may be meant, so none leaves an effect.
    """
    leader, *followers = [Resolver(table, column, situation) for column in columns]
    when = in_common([column.when for column in columns])
    critical = all(column.critical for column in columns)
    while True:
        first = leader.fumble(source)
        same_die = [first.roll.natural] if first.roll else []
        others = [each.fumble(DiceSource(source.next_seed(), same_die)) for each in followers]
        outcomes = tuple(
            replace(outcome, effects=(), heading=column.headings[-1])
            for column, fumble in zip(columns, [first, *others], strict=True)
            for outcome in fumble.outcomes
        )
        further = [face for fumble in others for face in fumble.faces if face.label != ON_THE_CHART]
        faces = tuple(dict.fromkeys([*first.faces, *further]))
        untitled = Result(first.result.id, title=None, clauses=())
        yield replace(
            first, column=when, result=untitled, outcomes=outcomes, faces=faces, critical=critical
        )


class Resolver:
    """Rolls any number of fumbles in one column and one situation."""

    def __init__(self, table: Table, column: Column, situation: Situation) -> None:
        self._table = table
        self._column = column
        self._situation = situation
        self._name = " ".join([table.name, *column.when.values()])
        self._plain_rows = PlainRows(table) if situation.who else None
        self._chained: list[ChainedRoll] = []

        # Nobody is their own ally or bystander, and the target is never the other enemy.
        passed_over = situation.passed_over
        ruled_out = {
            fold(owner_of(name)) for name in distinct(situation.who, situation.target, *passed_over)
        }
        self._names: dict[str, Candidates] = {}
        self._facts = dict(situation.facts_in(column))
        for role, everyone in {**situation.recalled.names, **situation.names}.items():
            self._names[role] = tuple(each for each in everyone if fold(each.name) not in ruled_out)
            had_one = any(is_one_of(each.name, passed_over) for each in everyone)
            is_known = role in situation.names or (had_one and role not in situation.facts)
            if is_known and not self._names[role]:
                self._facts[role] = False
        self._check_the_dice()

    def fumble(self, source: DiceSource) -> Fumble:
        earlier = self._situation.faces
        # A trial roll shows which of the earlier faces have no place of their own any more.
        trial = Throws(DiceSource(0, self._situation.typed), earlier)
        if earlier:
            # If anything is wrong, the real roll will say so.
            with suppress(FumbleError):
                self._fumble(trial)
        return self._fumble(Throws(source, earlier, spare=trial.unused))

    def _fumble(self, throws: Throws) -> Fumble:
        table, column, situation = self._table, self._column, self._situation
        roles = {WHO: situation.person, WEAPON: situation.wielded, TARGET: situation.target}
        cup = DiceCup(
            table,
            self._facts,
            amounts=situation.amounts_in(table),
            defaults=table.default_amounts,
            throws=throws,
            names=self._names,
            people={role: name for role, name in roles.items() if name},
            weapon=situation.weapon,
            totals=situation.known.totals,
        )
        self._chained = []
        is_skipped = self._skips_confirming(throws)
        confirm = None if is_skipped else self._confirm(throws)
        is_confirmed = confirm is None or confirm.confirmed
        if not is_confirmed:
            roll, result = None, unconfirmed(column.critical)
        elif isinstance(column.source, Result):
            roll, result = None, column.source
        else:
            roll, result = self._roll_on(column.source, throws, ON_THE_CHART, ON_THE_CHART)
        found = Outcomes(column, situation, cup, partial(self._chain, throws))
        outcomes = tuple(each.outcome for each in found.of(result, self._plain_rows))
        if is_confirmed:
            self._check_all_used(cup)
        usual = situation.usual_in(table, column)
        fumble = Fumble(
            system=table.name,
            column=column.when,
            roll=roll,
            result=result,
            outcomes=outcomes,
            who=situation.who,
            weapon=situation.weapon,
            target=situation.target,
            confirm=confirm,
            confirm_skipped=is_skipped,
            usual={name: usual[name] for outcome in outcomes for name in outcome.conditions},
            faces=throws.faces,
            critical=column.critical,
        )
        return self._with_the_unsaid(fumble, cup)

    # The roll on the chart, the one that confirms it, and those that follow.

    def _skips_confirming(self, throws: Throws) -> bool:
        """Whoever has rolled the table's die by hand has got past any confirming roll."""
        trigger = self._column.trigger
        confirms = trigger and (trigger.confirm or self._situation.changes.confirm is not None)
        is_typed = throws.source.peek() is not None or throws.has_a_typed_row
        return bool(confirms and self._column.chart and is_typed)

    def _confirm(self, throws: Throws) -> ConfirmingRoll | None:
        trigger = self._column.trigger
        if trigger is None:
            return None
        # With no die of its own, the column may be given the 1 that was fumbled.
        typed = None if self._column.chart else throws.source.peek()
        if typed is not None and covers(self._fumbling_totals(trigger), typed):
            throws.source.skip()
        confirming = confirming_roll(self._table, self._column, self._situation)
        if confirming is None:
            return None
        check, averts = confirming
        natural = throws.roll_unseen(check.dice, "confirming roll")
        total = check.dice.total(natural)
        return ConfirmingRoll(
            str(check.dice), natural, total, check.verdict(natural, total), averts
        )

    def _fumbling_totals(self, trigger: Trigger) -> Range:
        return triggering_roll(self._table, trigger, self._situation).totals

    def _roll_on(
        self, chart: Chart, throws: Throws, place: str, label: str, skip: Range = ()
    ) -> tuple[TableRoll, Result]:
        die, modifier = table_roll(self._table, self._column, chart, self._situation)
        for _ in range(limits.TOTALS):
            natural, typed = throws.roll(die, place, label)
            total = die.total(natural, modifier)
            if not (covers(skip, total) or covers(skip, chart.clamped(total))):
                result, clamped = chart.look_up(total)
                return TableRoll(str(die), natural, modifier, total, typed, clamped), result
        raise always_skipped(skip)

    def _chain(
        self, throws: Throws, clause: Clause, chart: Chart | None, place: str
    ) -> Iterator[ChainedRoll]:
        """The rolls again on `chart` that `clause` calls for, and then its roll on a subtable."""
        due: list[tuple[str | None, Chart, Range]] = []
        due += [(None, chart, clause.skip)] * clause.again if chart else []
        if clause.subtable:
            due.append((clause.subtable, self._table.subtables[clause.subtable], ()))
        for name, onward, skip in due:
            if len(self._chained) == limits.CHAINED_ROLLS:
                steps = [each.listed.label for each in self._chained[:_STEPS_SHOWN_OF_A_LONG_CHAIN]]
                raise TableError.at(
                    self._table.file,
                    f"this fumble went over the limit of {limits.CHAINED_ROLLS} chained rolls "
                    f"({' -> '.join(steps)} -> ...); make fewer rows roll on",
                )
            roll, result = self._roll_on(onward, throws, place, name or "again", skip)
            self._chained.append(ChainedRoll(len(self._chained), name, roll, result))
            yield self._chained[-1]

    # What is refused.

    def _check_the_dice(self) -> None:
        """Refuse options that do not fit the column, even if a roll would not come to them."""
        column, changes = self._column, self._situation.changes
        if column.chart:
            table_roll(self._table, column, column.chart, self._situation)
        elif changes.to_the_roll:
            cause = f"{self._name} has no die to change"
            raise UsageError(Text(f"{cause}; drop ", Option("modifier"), " and ", Option("die")))
        if changes.confirm is not None:
            if column.trigger is None:
                raise UsageError(f"{self._name} is no fumble to confirm; drop " + Option("confirm"))
            confirming_roll(self._table, column, self._situation)

    def _check_all_used(self, cup: DiceCup) -> None:
        """Refuse a typed number that no roll used, and say why none did."""
        spare = cup.throws.source.peek()
        if spare is None:
            return
        for name in cup.inputs_used:
            if name not in cup.amounts:
                raise UsageError(
                    f"no roll was left to use {spare}, as {name} was not given; "
                    f"add it, like {self._table.inputs[name].example}, or leave the number out"
                )
        if self._column.trigger and not self._column.chart:
            fumbled = range_text(self._fumbling_totals(self._column.trigger))
            raise UsageError(
                f"{self._name} has no die, so no roll could use {spare}; "
                f"leave the number out, or give the {fumbled} that was rolled"
            )
        cup.throws.source.finish()

    # What went into a fumble though nobody typed it.

    def _with_the_unsaid(self, fumble: Fumble, cup: DiceCup) -> Fumble:
        """`fumble`, with the defaults that it used, and all of memory that made a difference."""
        table, column, situation = self._table, self._column, self._situation
        memory, recalled = situation.known, situation.recalled
        unsaid = {*cup.inputs_used, *self._inputs_rolled(fumble)} - situation.amounts.keys()
        words = {
            name: choice
            for name, choice in recalled.choices.items()
            if name in column.when.keys() - situation.choices.keys()
            if choice != table.inputs[name].default
        }
        for name, word in zip(recalled.facts, fact_words(recalled.facts), strict=True):
            if self._would_differ_without(name, fumble):
                words[name] = word
        words |= {
            name: f"{name}={dice}" for name, dice in recalled.amounts.items() if name in unsaid
        }
        of_the_scene = [name for name in words if memory.sources.get(name) == "scene"]
        unaffected = {**table.usual_in(column), **column.assume, **recalled.facts}
        implied = {
            name: holds
            for name, holds in memory.likely.items()
            if name in fumble.usual and holds != unaffected[name]
        }
        rolled = cup.amounts.keys() & cup.inputs_used
        # An effect that nobody could see any more ends without a word.
        ended = [each for each in memory.outdated if each.in_view]
        return replace(
            fumble,
            defaulted=tuple(
                name for name in table.default_amounts if name in unsaid - recalled.amounts.keys()
            ),
            remembered=tuple(word for name, word in words.items() if name not in of_the_scene),
            scene=tuple(words[name] for name in of_the_scene),
            implied=tuple(fact_words(implied)),
            counted={name: total for name, total in memory.totals.items() if name in rolled},
            in_hand=distinct(*(each.effect for each in ended if each.in_hand)),
            overruled=distinct(*(each.effect for each in ended if not each.in_hand)),
        )

    def _inputs_rolled(self, fumble: Fumble) -> Iterator[str]:
        """The inputs that went into the roll on the chart, and into the table's confirming roll."""
        column, changes = self._column, self._situation.changes
        if fumble.roll and column.chart:
            yield from () if changes.die else column.chart.die.inputs
            yield from column.modifier.inputs if column.modifier else ()
        if fumble.confirm and changes.confirm is None and column.trigger:
            yield from column.trigger.confirming_inputs

    def _would_differ_without(self, recalled: str, fumble: Fumble) -> bool:
        known = self._situation.facts_in(self._column)
        if_forgotten = self._situation._replace(memory=None).facts_in(self._column)
        otherwise = {name: holds for name, holds in known.items() if name != recalled}
        if recalled in if_forgotten:
            otherwise[recalled] = if_forgotten[recalled]
        return recalled in known and any(
            follow(self._table.results, result, known)
            != follow(self._table.results, result, otherwise)
            for result in (fumble.result, *(each.result for each in fumble.chained))
        )
