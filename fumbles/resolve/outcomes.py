"""Works out what comes of a result: the clauses that apply, after its saves and chained rolls."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from fumbles.dice.notation import Expression
from fumbles.model.effects import Facts
from fumbles.model.plain_rows import PlainRows
from fumbles.model.results import Branch, Clause, Result, all_hold, follow, still_unknown
from fumbles.model.tables import Chart, Column
from fumbles.resolve.answer import ChainedRoll, Outcome
from fumbles.resolve.clauses import ClauseRolls, Rivals, outcome_of
from fumbles.resolve.situation import Situation
from fumbles.resolve.throws import DiceCup
from fumbles.text import distinct

Chain = Callable[[Clause, Chart | None, str], Iterable[ChainedRoll]]
"""Makes the chained rolls of a clause, given the chart that it is on and its place."""

_Saves = tuple[tuple[str, bool, Facts], ...]
"""Each fact that a save has settled, whether it holds, and the conditions of the save's clause."""


class Applied(NamedTuple):
    """A clause that applies: its rolls, and what it comes to with them."""

    rolls: ClauseRolls
    outcome: Outcome


class _Case(NamedTuple):
    """A clause that applies, with the fields of its outcome that depend on the way to it."""

    rolls: ClauseRolls
    cause: ChainedRoll | None
    partly_ruled: bool


@dataclass
class Outcomes:
    """Finds the outcomes of a result in one column. `chain` rolls on where a clause says so."""

    column: Column
    situation: Situation
    cup: DiceCup
    chain: Chain = lambda *_: ()

    def of(self, result: Result, plain_rows: PlainRows | None = None) -> list[Applied]:
        """Every case of `result`. With `plain_rows`, their words may leave effects too."""
        cases = list(self._cases(result, self.column.chart, saves=(), place=""))
        usual = self.situation.usual_in(self.cup.table, self.column)
        applied = []
        for rolls, cause, partly_ruled in cases:
            branch = rolls.branch
            read = plain_rows and plain_rows.understood(self.column, branch.result, branch.clause)
            rolls.roll_last(read.effects if read else ())
            is_usual = all_hold(branch.unknown, usual)
            outcome = outcome_of(rolls, cause=cause, partly_ruled=partly_ruled, usual=is_usual)
            applied.append(Applied(rolls, outcome))
        return applied

    def _cases(
        self,
        result: Result,
        chart: Chart | None,
        saves: _Saves,
        place: str,
        cause: ChainedRoll | None = None,
        parent: Branch | None = None,
    ) -> Iterator[_Case]:
        """Each clause that applies, followed by those of its chained rolls.

        A result that the chained roll `cause` gave inherits from the `parent` that made that roll.
        """
        table = self.cup.table
        inherited = parent.unknown if parent else {}
        # A save on the way may have settled anew what the roll itself hung on.
        facts = {name: holds for name, holds in inherited.items() if name not in table.set_by_saves}
        on_defaults = {table.inputs[name].ruling_text for name in table.default_amounts}
        rivals: Rivals = {}
        for branch in follow(table.results, result, {**self.cup.facts, **facts}):
            reasons = (*branch.ruling_texts, *(() if parent else self._column_rulings()))
            rolled = [each.dice or each.step for each in branch.clause.rolls]
            for conditions in _after_saves(branch.unknown, saves, inherited):
                case = branch._replace(
                    unknown=conditions,
                    ruling=branch.ruling or (parent or self.column).ruling,
                    ruling_texts=distinct(*reasons, *self._rulings_on_defaults(*rolled)),
                    via=(*parent.via, parent.result.id, *branch.via) if parent else branch.via,
                )
                rolls = ClauseRolls(self.cup, case, f"{place}/{self._place_of(branch)}", rivals)
                rolls.roll()
                rolls.roll_on(self.chain(branch.clause, chart, rolls.place))
                yield _Case(rolls, cause, partly_ruled=bool(set(reasons) - on_defaults))
                saves += tuple((fact, passed, conditions) for fact, passed in rolls.saves.items())
                for number, each in enumerate(rolls.chained):
                    onward = table.subtables[each.subtable] if each.subtable else chart
                    there = f"{rolls.place}>{number}"
                    yield from self._cases(each.result, onward, saves, there, each, case)

    def _place_of(self, branch: Branch) -> str:
        """Where a clause stands, in terms that stay the same whichever facts are known."""
        # An inline result has only its range for an id, which another column may share.
        column = f"{self.column.heading} " if self.cup.table.is_inline(branch.result) else ""
        return f"{column}{branch.result.id}.{branch.position}"

    def _column_rulings(self) -> tuple[str, ...]:
        """The rulings on the column, and on the defaults that led to it and set its die."""
        column, situation = self.column, self.situation
        chosen = {*situation.choices, *situation.recalled.choices}
        inputs = [self.cup.table.inputs[name] for name in column.when if name not in chosen]
        die = column.chart.die if column.chart and not situation.changes.die else None
        on_dice = self._rulings_on_defaults(die, column.modifier)
        return distinct(column.ruling_text, *(each.ruling_text for each in inputs), *on_dice)

    def _rulings_on_defaults(self, *rolled: Expression | None) -> list[str | None]:
        given = {*self.situation.amounts, *self.situation.recalled.amounts}
        names = (name for each in rolled if each for name in each.inputs if name not in given)
        return [self.cup.table.inputs[name].ruling_text for name in names]


def _after_saves(conditions: Facts, saves: _Saves, inherited: Facts) -> list[Facts]:
    """What is left open of a clause's `conditions` once `saves` are known, if they can still hold.

    That can be several cases, where clauses that rule each other out have each rolled a save.
    Each keeps the conditions that a chained roll `inherited`, which no later save can settle.
    """
    cases = [conditions]
    for fact in dict.fromkeys(fact for fact, _, _ in saves if fact in conditions):
        cases = [settled for case in cases for settled in _settled(case, fact, saves, inherited)]
    return [{**inherited, **case} for case in cases if still_unknown(case, inherited) is not None]


def _settled(case: Facts, fact: str, saves: _Saves, inherited: Facts) -> list[Facts]:
    """The cases in which one of the `saves` for `fact` went the way that `case` needs."""
    rest = {name: holds for name, holds in case.items() if name != fact}
    cases: list[Facts] = []
    reached: list[Facts] = []
    for settles, passed, conditions in reversed(saves):
        unknown = still_unknown(conditions, {**rest, **inherited})
        # A save does not count where a later one is sure to have been rolled too.
        if settles != fact or unknown is None or any(all_hold(later, unknown) for later in reached):
            continue
        reached.append(unknown)
        if passed == case[fact]:
            cases.append({**unknown, **rest})
    return cases if reached else [case]
