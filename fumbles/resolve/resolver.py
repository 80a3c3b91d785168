"""Rolls a fumble in one column: picks the row, follows its fallbacks, and makes chained rolls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fumbles import limits
from fumbles.answer import (
    JUST_A_MISS,
    ConfirmingRoll,
    Fumble,
    Link,
    Outcome,
    Roll,
    TableRoll,
    Telling,
)
from fumbles.answer.marks import unmarked
from fumbles.dice.expressions import Expression
from fumbles.dice.ranges import Range, covers, range_text
from fumbles.dice.source import DiceSource
from fumbles.errors import TableError, UsageError, option
from fumbles.model import TARGET, WHO, Chart, Clause, Column, Facts, Result, Table
from fumbles.model.fallbacks import Branch, distinct, follow, still_unknown
from fumbles.resolve.follow_ups import ClauseRolls, Scene, SharedRolls
from fumbles.resolve.situation import Situation, example_of, table_roll
from fumbles.resolve.triggers import confirming_roll, triggering_roll
from fumbles.text import fold


class _Save(NamedTuple):
    """A fact that a save settled, in a clause that had these open `conditions`."""

    fact: str
    passed: bool
    conditions: Facts


class _Origin(NamedTuple):
    """The chart that a result was rolled on, and what it inherits from the steps to that roll."""

    chart: Chart | None
    unknown: Facts
    ruling: bool
    ruling_texts: tuple[str, ...] = ()
    via: tuple[str, ...] = ()
    saves: tuple[_Save, ...] = ()
    link: Link | None = None


class Resolver:
    """Rolls any number of fumbles in one situation."""

    def __init__(self, table: Table, column: Column, situation: Situation) -> None:
        self._table = table
        self._column = column
        self._situation = situation
        self._amounts = situation.amounts_in(table)
        self._facts = dict(situation.facts_in(column))
        self._names = {}
        # Nobody is their own ally or bystander, and the target is never the other enemy.
        taken = {fold(name) for name in (situation.who, situation.target) if name}
        for role, names in {**situation.recalled.names, **situation.names}.items():
            self._names[role] = tuple(each for each in names if fold(each[0]) not in taken)
            if role in situation.names and not self._names[role]:
                self._facts[role] = False
        given = {**situation.recalled.amounts, **situation.amounts}
        self._default_rulings = {
            name: each.ruling_text
            for name, each in table.inputs.items()
            if each.ruling_text and name not in given
        }
        self._branches: dict[str, list[Branch]] = {}
        self._origin = _Origin(column.chart, {}, column.ruling, self._column_rulings())
        self._own_roll = column.chart and table_roll(table, column, column.chart, situation)
        self._links: list[Link] = []
        # A result that rolls nothing further comes out the same each time.
        self._without_rolls: dict[str, tuple[tuple[Outcome, ...], dict[str, None]]] = {}
        if column.chart is None and situation.changes.to_the_roll:
            advice = f"drop {option('modifier')} and {option('die')}"
            raise UsageError(f"{self._named} has no die to change; {advice}")
        if column.trigger is None and situation.changes.confirm is not None:
            raise UsageError(f"{self._named} is no fumble to confirm; drop {option('confirm')}")

    def fumble(self, source: DiceSource) -> Fumble:
        column, situation = self._column, self._situation
        self._links = []
        confirm = self._confirm(source)
        roll, result = None, column.source
        if confirm and not confirm.confirmed:
            result = JUST_A_MISS
        elif isinstance(result, Chart):
            roll, result = self._roll_on(result, source)
        assert isinstance(result, Result)
        outcomes, used = self._all_outcomes(result, source)
        missing = tuple(name for name in used if name not in self._amounts)
        if result is not JUST_A_MISS:
            self._finish(source, missing)
        people = situation.who, situation.target
        fumble = Fumble(
            self._table.name, column.when, roll, result, outcomes, *people, confirm, missing=missing
        )
        if situation.remembered is None:
            return fumble
        from fumbles.resolve.unsaid import with_unsaid_words

        return with_unsaid_words(fumble, self._table, column, situation, used)

    @property
    def _named(self) -> str:
        return " ".join([self._table.name, *self._column.when.values()])

    def _column_rulings(self) -> tuple[str, ...]:
        """The rulings on the column, and on the defaults that led to it and set its die."""
        column, situation = self._column, self._situation
        chosen = {**situation.recalled.choices, **situation.choices}
        on_choices = [self._table.inputs[n].ruling_text for n in column.when if n not in chosen]
        die = column.chart.die if column.chart and not situation.changes.die else None
        return distinct(column.ruling_text, *on_choices, *self._on_defaults(die, column.modifier))

    def _on_defaults(self, *expressions: Expression | None) -> list[str | None]:
        return [self._default_rulings.get(n) for each in expressions if each for n in each.inputs]

    def _confirm(self, source: DiceSource) -> ConfirmingRoll | None:
        """The confirming roll, unless the table's die was typed: then there has been one."""
        column, typed = self._column, source.peek()
        if column.trigger is None or (typed is not None and column.chart):
            return None
        if typed is not None and covers(self._fumbling_totals(), typed):
            source.skip()
        test = confirming_roll(self._table, column.trigger, self._situation)
        if test is None:
            return None
        dice, spans = test
        natural = source.roll_unseen(dice)
        total = dice.total(natural)
        return ConfirmingRoll(str(dice), natural, total, range_text(spans), covers(spans, total))

    def _fumbling_totals(self) -> Range:
        trigger = self._column.trigger
        return triggering_roll(self._table, trigger, self._situation)[1] if trigger else ()

    def _finish(self, source: DiceSource, missing: Sequence[str]) -> None:
        if source.peek() is not None and missing:
            example = example_of(self._table.inputs[missing[0]])
            unused = f"no roll was left to use {source.peek()}, as {missing[0]} was not given"
            raise UsageError(f"{unused}; add it, like {example}, or leave the number out")
        if source.peek() is not None and self._column.trigger and not self._column.chart:
            raise UsageError(
                f"{self._named} has no die, so no roll could use {source.peek()}; leave the "
                f"number out, or give the {range_text(self._fumbling_totals())} that was fumbled"
            )
        source.finish()

    def _roll_on(
        self, chart: Chart, source: DiceSource, skip: Range = ()
    ) -> tuple[TableRoll, Result]:
        own = self._own_roll if chart is self._column.source else None
        die, modifier = own or table_roll(self._table, self._column, chart, self._situation)
        for _ in range(limits.TOTALS):
            natural, typed = source.roll(die)
            total = die.total(natural, modifier)
            if not is_skipped(chart, skip, total):
                result, clamped = chart.look_up(total)
                return TableRoll(str(die), natural, modifier, total, typed, clamped), result
        raise always_skipped(skip)

    def _all_outcomes(
        self, result: Result, source: DiceSource
    ) -> tuple[tuple[Outcome, ...], dict[str, None]]:
        """All that comes of `result`, and the inputs that its rolls asked for."""
        if result is JUST_A_MISS:
            return (), {}
        if result.id in self._without_rolls:
            return self._without_rolls[result.id]
        roles = {WHO: self._situation.who, TARGET: self._situation.target}
        people = {role: name for role, name in roles.items() if name}
        scene = Scene(source, self._facts, self._amounts, self._names, people, {})
        draws = source.draws
        found = tuple(self._outcomes(result, self._origin, scene)), scene.used
        if source.draws == draws:
            self._without_rolls[result.id] = found
        return found

    def _outcomes(self, result: Result, origin: _Origin, scene: Scene) -> Iterator[Outcome]:
        shared, saves = SharedRolls(), origin.saves
        for branch in self._followed(result, origin):
            for conditions in _after_saves({**origin.unknown, **branch.unknown}, saves):
                shared.start_clause(conditions)
                outcome, settled = self._outcome(branch, conditions, origin, scene, shared)
                saves += tuple(_Save(*each, conditions) for each in settled.items())
                yield outcome
                via = (*outcome.via, outcome.id)
                for link in outcome.telling.links:
                    chart = self._table.subtables[link.subtable] if link.subtable else origin.chart
                    onward = _Origin(chart, conditions, outcome.ruling, (), via, saves, link)
                    yield from self._outcomes(link.result, onward, scene)

    def _followed(self, result: Result, origin: _Origin) -> list[Branch]:
        if origin is not self._origin:
            return follow(self._table.results, result, {**self._facts, **origin.unknown})
        if result.id not in self._branches:
            self._branches[result.id] = follow(self._table.results, result, self._facts)
        return self._branches[result.id]

    def _outcome(
        self, branch: Branch, conditions: Facts, origin: _Origin, scene: Scene, shared: SharedRolls
    ) -> tuple[Outcome, Facts]:
        """What one clause comes to, and the facts that its saves settled."""
        clause = branch.clause
        on_defaults = self._on_defaults(*(each.dice or each.step for each in clause.rolls))
        rulings = distinct(*branch.ruling_texts, *origin.ruling_texts, *on_defaults)
        rolls = ClauseRolls(scene, shared, clause, branch.texts + rulings)
        text, ruling_text = rolls.told(branch.texts), rolls.told(rulings)
        placed = tuple(rolls.placed)
        suggested = (clause.lasts,) if clause.lasts and self._situation.who else ()
        effects = tuple(map(rolls.effect, clause.effects or suggested))
        links = tuple(self._chain(clause, origin.chart, scene.source)) if clause.chains else ()
        beside = tuple(roll for roll in rolls.made if not any(roll is each for each in placed))
        outcome = Outcome(
            id=branch.result.id,
            title=clause.title or branch.result.title,
            conditions=conditions,
            text=unmarked(text),
            kind=clause.kind,
            ruling=origin.ruling or branch.ruling,
            ruling_text=unmarked(ruling_text) or None,
            rolls=(*rolls.made, *map(_as_follow_up, links)),
            effects=effects,
            ends=clause.ends,
            via=origin.via + branch.via,
            kinds=clause.kinds,
            telling=Telling(text, ruling_text, placed, beside, rolls.unrolled, origin.link, links),
        )
        return outcome, rolls.saves

    def _chain(self, clause: Clause, chart: Chart | None, source: DiceSource) -> Iterator[Link]:
        onward: list[tuple[str | None, Chart, Range]] = []
        onward += [(None, chart, clause.skip)] * clause.again if chart else []
        if clause.subtable:
            onward.append((clause.subtable, self._table.subtables[clause.subtable], ()))
        for subtable, next_chart, skip in onward:
            if len(self._links) == limits.CHAINED_ROLLS:
                path = " -> ".join(link.subtable or "again" for link in self._links[:6])
                raise TableError.at(
                    self._table.file,
                    f"this fumble went over the limit of {limits.CHAINED_ROLLS} chained rolls "
                    f"({path} -> ...); make fewer rows roll on",
                )
            roll, result = self._roll_on(next_chart, source, skip)
            self._links.append(Link(len(self._links), subtable, roll, result))
            yield self._links[-1]


def is_skipped(chart: Chart, skip: Range, total: int) -> bool:
    return bool(skip) and (covers(skip, total) or covers(skip, chart.clamped(total)))


def always_skipped(skip: Range) -> UsageError:
    advice = f"change {option('modifier')} or {option('die')}, or skip fewer totals"
    return UsageError(f"every roll lands on {range_text(skip)}, which is skipped; {advice}")


def _after_saves(conditions: Facts, saves: Sequence[_Save]) -> list[Facts]:
    """What is left open of `conditions` once the saves so far are known, if they can still hold.

    That can be several cases, where clauses that rule each other out have each rolled a save.
    """
    cases = [conditions]
    for fact in dict.fromkeys(save.fact for save in saves if save.fact in conditions):
        latest_first = [save for save in reversed(saves) if save.fact == fact]
        cases = [left for case in cases for left in _settled(case, fact, latest_first)]
    return cases


def _settled(case: Facts, fact: str, saves: Sequence[_Save]) -> list[Facts]:
    rest = {name: holds for name, holds in case.items() if name != fact}
    possible = []
    for save in saves:
        if (unknown := still_unknown(save.conditions, rest)) is not None:
            possible.append((save.passed, {**unknown, **rest}))
            if not unknown:
                break
    return [left for passed, left in possible if passed == case[fact]] if possible else [case]


def _as_follow_up(link: Link) -> Roll:
    roll, result = link.roll, link.result
    detail = roll.die + (f", modifier {roll.modifier:+}" if roll.modifier else "")
    detail += ", past the end" if roll.clamped else ""
    detail += f": {result.id} {result.title}" if result.title else ""
    return Roll(link.subtable or "again", roll.total, roll.typed, detail)
