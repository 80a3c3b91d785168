"""A table and a situation, to exact odds. No I/O and no sampling."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import expm1, log1p, log10

from fumbles import limits
from fumbles.answer import Json
from fumbles.errors import UsageError
from fumbles.model import Chart, Column, Facts, Result, Table
from fumbles.model.fallbacks import follow
from fumbles.resolve.situation import Situation, chosen_columns, needed_die

HARMLESS = "harmless"
ROLL_AGAIN = "roll-again"


@dataclass(frozen=True)
class Chance:
    """A probability. `exact` is None where the fraction would run past 1,000 digits."""

    chance: float
    exact: Fraction | None

    def to_json(self) -> Json:
        exact = self.exact
        text = None if exact is None else f"{exact.numerator}/{exact.denominator}"
        return {"chance": self.chance, "exact": text}


@dataclass(frozen=True)
class Risk:
    """The chance of something in `each` fumble, and `at_least_once` in all the attacks."""

    each: Chance
    at_least_once: Chance | None

    def to_json(self) -> Json:
        once = self.at_least_once
        return {"each": self.each.to_json(), "at_least_once": once and once.to_json()}


@dataclass(frozen=True)
class Odds:
    """The odds in one column, for one number of attacks a round.

    `kinds` is empty for a table that gives none. `any_fumble` is None where the column's roll
    is no fumble.
    """

    system: str
    column: Mapping[str, str]
    attacks: int
    rounds: int
    assumed: Facts
    any_fumble: Chance | None
    results: Mapping[str, Risk]
    kinds: Mapping[str, Risk]

    def to_json(self) -> Json:
        return {
            "system": self.system,
            "column": dict(self.column),
            "attacks": self.attacks,
            "rounds": self.rounds,
            "assumed": dict(self.assumed),
            "any_fumble": self.any_fumble and self.any_fumble.to_json(),
            "results": {name: risk.to_json() for name, risk in self.results.items()},
            "kinds": {name: risk.to_json() for name, risk in self.kinds.items()},
        }


def check_attacks(attacks: Sequence[int], rounds: int) -> None:
    if not attacks or min(*attacks, rounds) < 1 or max(attacks) * rounds > limits.ATTACKS:
        raise UsageError(
            "attacks and rounds must each be 1 or more, and attacks times rounds within "
            f"the limit of {limits.ATTACKS:,}; change --attacks or --rounds"
        )


def table_odds(
    table: Table, situation: Situation, attacks: Sequence[int] = (1,), rounds: int = 1
) -> list[Odds]:
    """One `Odds` for each chosen column and each number of attacks."""
    check_attacks(attacks, rounds)
    columns = chosen_columns(table, situation)
    if situation.changes_the_roll and not any(column.chart for column in columns):
        raise UsageError(f"{table.name} has no die to change here; drop --modifier and --die")
    kinds = _kinds_of(table)
    found = []
    for column in columns:
        assumed = _assumed(table, column, situation.facts)
        by_result, by_kind, total = _count_ways(table, column, situation, assumed, kinds)
        trigger = _trigger_chance(table, column, situation)
        for number in attacks:
            tries = number * rounds
            odds = Odds(
                system=table.name,
                column=column.when,
                attacks=number,
                rounds=rounds,
                assumed=assumed,
                any_fumble=None if trigger is None else _at_least_once(trigger, tries),
                results=_risks(by_result, total, trigger, tries),
                kinds=_risks(by_kind, total, trigger, tries),
            )
            found.append(odds)
    return found


def _kinds_of(table: Table) -> list[str]:
    clauses = list(table.clauses())
    kinds = [clause.kind for clause in clauses if clause.kind]
    chains = [ROLL_AGAIN] if any(clause.chains for clause in clauses) else []
    return list(dict.fromkeys([*kinds, *chains, HARMLESS])) if kinds else []


def _assumed(table: Table, column: Column, given: Facts) -> Facts:
    usual = {name: fact.usual for name, fact in table.inputs.items() if fact.is_fact}
    facts = {**usual, **column.usual, **column.assume}
    return {name: holds for name, holds in facts.items() if name not in given}


def _count_ways(
    table: Table, column: Column, situation: Situation, assumed: Facts, kinds: Iterable[str]
) -> tuple[dict[str, int], dict[str, int], int]:
    """The ways to roll each result and each kind, zeros included, and the ways to roll at all."""
    results = {result.id: result for result in column.results}
    has_inline = any(map(table.is_inline, results.values()))
    by_result = dict.fromkeys([*(results if has_inline else ()), *table.results], 0)
    by_kind = dict.fromkeys(kinds, 0)
    facts = {**assumed, **situation.facts}
    for result_id, ways in _ways(table, column.source, situation).items():
        by_result[result_id] = ways
        for kind in _kinds_from(table, results[result_id], facts) if by_kind else ():
            by_kind[kind] += ways
    return by_result, by_kind, sum(by_result.values())


def _ways(table: Table, source: Chart | Result, situation: Situation) -> Mapping[str, int]:
    if isinstance(source, Result):
        return {source.id: 1}
    die = situation.die or needed_die(table, situation, source.die)
    counts: Counter[str] = Counter()
    for total, ways in die.ways(situation.modifier).items():
        result, _ = source.look_up(total)
        counts[result.id] += ways
    return counts


def _kinds_from(table: Table, result: Result, facts: Facts) -> set[str]:
    clauses = [branch.clause for branch in follow(table.results, result, facts)]
    kinds = {clause.kind for clause in clauses if clause.kind}
    kinds |= {ROLL_AGAIN for clause in clauses if clause.chains}
    return kinds or {HARMLESS}


def _trigger_chance(table: Table, column: Column, situation: Situation) -> Fraction | None:
    if column.trigger is None:
        return None
    ways = needed_die(table, situation, column.trigger.die).ways()
    hits = sum(count for total, count in ways.items() if column.trigger.fires_on(total))
    return Fraction(hits, sum(ways.values()))


def _risks(
    ways: Mapping[str, int], total: int, trigger: Fraction | None, tries: int
) -> dict[str, Risk]:
    @cache
    def risk(count: int) -> Risk:
        each = Fraction(count, total)
        once = None if trigger is None else _at_least_once(trigger * each, tries)
        return Risk(Chance(float(each), each), once)

    return {name: risk(count) for name, count in ways.items()}


def _at_least_once(each: Fraction, tries: int) -> Chance:
    if tries * log10(each.denominator) >= limits.EXACT_DIGITS:
        near = float(each)
        return Chance(-expm1(tries * log1p(-near)) if near < 1 else 1.0, None)
    exact = 1 - (1 - each) ** tries
    return Chance(float(exact), exact)
