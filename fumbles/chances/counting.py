"""Puts together a table's odds in a situation, by result and by kind, over a whole fight."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import expm1, log1p, log10

from fumbles import limits
from fumbles.chances.chains import Number
from fumbles.chances.kinds import Kinds
from fumbles.chances.odds import Chance, Odds, Risk
from fumbles.chances.rolls import fumble_chance, result_chances
from fumbles.errors import UsageError
from fumbles.marks import Option, Text
from fumbles.model.effects import Facts
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import Situation, chosen_columns


def table_odds(
    table: Table,
    situation: Situation,
    attacks: Sequence[int] = (1,),
    rounds: int = 1,
    columns: Sequence[Column] = (),
    mild: Collection[str] = (),
) -> list[Odds]:
    """Work out the odds for each number of attacks, in each of `columns` or else each chosen one.

    The `mild` kinds do not count towards `Odds.harm`.
    """
    check_attacks(attacks, rounds)
    if not columns:
        columns = chosen_columns(table, situation)
    if situation.changes.to_the_roll and not any(column.chart for column in columns):
        advice = Text("drop ", Option("modifier"), " and ", Option("die"))
        raise UsageError(Text(f"{table.name} has no die to change here; ", advice))

    counter = _OddsCounter(table, situation, mild)
    odds: list[Odds] = []
    for column in columns:
        odds += counter.odds(column, attacks, rounds)
    return odds


def check_attacks(attacks: Sequence[int], rounds: int) -> None:
    """Refuse numbers of attacks or of rounds that the odds cannot be counted for."""
    are_positive = bool(attacks) and min(attacks) >= 1 and rounds >= 1
    if are_positive and max(attacks) * rounds <= limits.ATTACKS:
        return
    cause = (
        "attacks and rounds must each be 1 or more, "
        f"and attacks times rounds within the limit of {limits.ATTACKS:,}"
    )
    raise UsageError(Text(f"{cause}; change ", Option("attacks"), " or ", Option("rounds")))


class _OddsCounter:
    """Counts the odds in a table's columns, and keeps what is the same for them all."""

    def __init__(self, table: Table, situation: Situation, mild: Collection[str]) -> None:
        self._table = table
        self._situation = situation
        self._kinds = Kinds(table, situation, mild)
        self._set_by_unrolled_saves = _set_by_unrolled_saves(table, situation)

    def odds(self, column: Column, attacks: Sequence[int], rounds: int) -> Iterator[Odds]:
        """Yield the odds in `column` for each number of attacks a round."""
        table = self._table
        situation = self._situation
        usual = situation.usual_in(table, column)
        facts = {name: holds for name, holds in usual.items() if name not in table.set_by_saves}
        facts.update(situation.facts_in(column))

        results = result_chances(table, column, situation)
        kinds = self._kinds.chances(column, facts=facts, usual=usual)
        fumble = fumble_chance(table, column, situation)
        result_ids = self._result_ids(column)
        first_only = situation.changes.first_only or (column.trigger and column.trigger.first_only)
        for number in attacks:
            tries = rounds if first_only else number * rounds
            fight = _Fight(fumble, tries)
            result_risks = fight.risks(result_ids, results)
            kind_risks = fight.risks([*self._kinds.names, *kinds.by_kind], kinds.by_kind)
            yield Odds(
                system=table.name,
                column=column.when,
                attacks=number,
                rounds=rounds,
                assumed=self._assumed(facts, usual),
                any_fumble=fight.any_fumble(),
                results=result_risks,
                kinds=kind_risks,
                harm=fight.risk_if_any(kinds.harm),
                taken_for_harmless=tuple(kinds.kindless.harmless),
                unclassified=tuple(kinds.kindless.unclassified),
            )

    def _assumed(self, facts: Facts, usual: Facts) -> Facts:
        """Return the facts that the odds rest on, apart from those that were stated."""
        # A save that lacks its number cannot be weighed, so its fact is assumed after all.
        used = {name: holds for name, holds in usual.items() if name in self._set_by_unrolled_saves}
        used.update(facts)
        return {name: holds for name, holds in used.items() if name not in self._situation.facts}

    def _result_ids(self, column: Column) -> list[str]:
        """List the results to show: in the order of the rows, if any is written out in its row."""
        results = column.results
        ids = []
        if any(map(self._table.is_inline, results)):
            ids = [result.id for result in results]
        return [*ids, *self._table.results]


def _set_by_unrolled_saves(table: Table, situation: Situation) -> set[str]:
    """Find the facts whose save needs an input that was not given."""
    amounts = situation.amounts_in(table)
    rolls = (roll for clause in table.clauses() for roll in clause.rolls)
    return {roll.sets for roll in rolls if roll.sets and roll.check(amounts) is None}


class _Fight:
    """Turns chances in one fumble into risks over so many `tries`, which are independent.

    `fumble` is the chance that one try fumbles, or None where the roll is no fumble.
    """

    def __init__(self, fumble: Fraction | None, tries: int) -> None:
        self._fumble = fumble
        self._tries = tries
        self._known: dict[Number, Risk] = {}

    def any_fumble(self) -> Chance | None:
        """Return the chance of at least one fumble."""
        if self._fumble is None:
            return None
        return _at_least_once(self._fumble, self._tries)

    def risks(self, names: Iterable[str], chances: Mapping[str, Number]) -> dict[str, Risk]:
        """Return the risk of each of `chances`, in the order of `names`, whose others are 0."""
        risks = dict.fromkeys(names, self.risk(Fraction(0)))
        for name, chance in chances.items():
            risks[name] = self.risk(chance)
        return risks

    def risk_if_any(self, chance: Number | None) -> Risk | None:
        """Return the risk of something that may have no `chance` to speak of."""
        if chance is None:
            return None
        return self.risk(chance)

    def risk(self, chance: Number) -> Risk:
        """Return the risk of something that has that `chance`, given a fumble."""
        if known := self._known.get(chance):
            return known
        at_least_once = None
        if self._fumble is not None:
            at_least_once = _at_least_once(self._fumble * chance, self._tries)
        risk = Risk(each=_at_least_once(chance, tries=1), at_least_once=at_least_once)
        self._known[chance] = risk
        return risk


def _at_least_once(chance: Number, tries: int) -> Chance:
    """Work out 1 - (1 - chance) ** tries, exactly unless the fraction would be too long."""
    if isinstance(chance, float) or tries * log10(chance.denominator) >= limits.EXACT_DIGITS:
        return Chance(_roughly_at_least_once(float(chance), tries), exact=None)
    if tries > 1:
        exact = 1 - (1 - chance) ** tries
    else:
        exact = chance
    return Chance(float(exact), exact=exact)


def _roughly_at_least_once(chance: float, tries: int) -> float:
    # Rounding can have left the chance just outside 0 to 1.
    if chance >= 1:
        return 1.0
    chance = max(chance, 0.0)
    # Through logarithms, a very small chance is not lost by being subtracted from 1.
    return -expm1(tries * log1p(-chance))
