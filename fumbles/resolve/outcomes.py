"""Works out what comes of a result: the clauses that apply, their rolls and their rulings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fumbles.answer.fumble import Outcome, Telling
from fumbles.answer.rolls import ChainedRoll, Roll
from fumbles.dice.notation import Expression
from fumbles.model.effects import Effect, Facts
from fumbles.model.fallbacks import Branch, all_hold, follow
from fumbles.model.plain_rows import PlainRows
from fumbles.model.results import Clause, Result
from fumbles.model.tables import Chart, Column, Table
from fumbles.resolve.effects import has_dice_in_its_ending, rolled_effect, with_its_ending_rolled
from fumbles.resolve.follow_ups import ClauseRolls, SharedRolls
from fumbles.resolve.saves import Save, after_saves
from fumbles.resolve.scene import Scene
from fumbles.resolve.situation import Situation
from fumbles.text import distinct

Chain = Callable[[Clause, Chart | None, str], Iterable[ChainedRoll]]
"""Makes the chained rolls of a clause, given the chart that it is on and its place."""


class Applied(NamedTuple):
    """A clause that applies: its outcome, the rolls that it made, and the way to it."""

    outcome: Outcome
    rolls: ClauseRolls
    branch: Branch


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


class Outcomes:
    """Finds the outcomes of any result in one column, where `facts` are known.

    `usual` says which case of each fact leads there.
    """

    def __init__(self, table: Table, column: Column, situation: Situation, facts: Facts) -> None:
        self._table = table
        self._column = column
        self._situation = situation
        self._facts = facts
        self._plain_rows = PlainRows(table)
        self.usual = situation.usual_in(table, column)
        self._origin = _Origin(
            chart=column.chart,
            unknown={},
            ruling=column.ruling,
            ruling_texts=self._column_rulings(),
        )
        self._branches: dict[str, list[Branch]] = {}

    def of(self, result: Result, scene: Scene, chain: Chain) -> list[Applied]:
        """Every case of `result`, and of the results that `chain` rolls on to."""
        drafts = list(self._applied(result, self._origin, scene, chain))
        return [self._finished(draft) for draft in drafts]

    def _applied(
        self, result: Result, origin: _Origin, scene: Scene, chain: Chain
    ) -> Iterator[Applied]:
        """The outcome of each clause that applies, followed by those of its chained rolls."""
        shared = SharedRolls()
        saves = origin.saves
        for branch in self._followed(result, origin):
            for conditions in after_saves(branch.unknown, saves, inherited=origin.unknown):
                shared.start_clause(conditions)
                rulings = self._rulings(branch, origin)
                place = self._place_of(branch, origin)
                rolls = ClauseRolls(scene, shared, branch.clause, place, branch.texts, rulings)
                outcome = self._outcome(branch, conditions, origin, rolls, chain)
                yield Applied(outcome, rolls, branch)
                for fact, passed in rolls.saves.items():
                    saves += (Save(fact, passed, conditions),)
                for number, chained in enumerate(outcome.telling.chained):
                    onward = self._onward(chained, outcome, origin.chart, saves)
                    onward = onward._replace(place=f"{place}>{number}")
                    yield from self._applied(chained.result, onward, scene, chain)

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
        chain: Chain,
    ) -> Outcome:
        clause = branch.clause
        effects = tuple(rolled_effect(each, rolls, self._table) for each in clause.effects)
        chained = tuple(chain(clause, origin.chart, rolls.place))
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
            clause=clause,
        )
        return Outcome(
            id=branch.result.id,
            title=clause.title or branch.result.title,
            conditions=conditions,
            text=str(rolls.text),
            kind=next(iter(clause.kinds), None),
            ruling=origin.ruling or branch.ruling,
            ruling_text=str(rolls.ruling_text) or None,
            rolls=(*rolls.made, *map(_as_follow_up, chained)),
            effects=effects,
            ends=clause.ends,
            target_ends=clause.target_ends,
            via=origin.via + branch.via,
            kinds=clause.kinds,
            telling=telling,
            usual=all_hold(conditions, self.usual),
        )

    def _finished(self, draft: Applied) -> Applied:
        """The outcome with the effects that its words tell of, and with every ending rolled.

        Those dice come after all others, so that they take no typed number from one of them.
        """
        outcome, rolls, branch = draft
        told: Sequence[Effect] = ()
        if self._situation.who:
            told = self._plain_rows.understood(self._column, branch.result, branch.clause).effects
        if not (told or any(map(has_dice_in_its_ending, outcome.effects))):
            return draft
        rolls.resume(outcome.conditions)
        made_before = len(rolls.made)
        effects = [with_its_ending_rolled(effect, rolls) for effect in outcome.effects]
        for effect in told:
            effects.append(replace(rolled_effect(effect, rolls, self._table), inferred=True))
        finished = replace(
            outcome,
            effects=tuple(effects),
            rolls=(*outcome.rolls, *rolls.made[made_before:]),
            telling=outcome.telling._replace(durations=tuple(rolls.durations)),
        )
        return Applied(finished, rolls, branch)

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
