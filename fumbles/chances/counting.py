"""Works out a table's odds in a situation, by result and by kind."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import expm1, log1p, log10

from fumbles import limits
from fumbles.chances import HARMLESS, ROLL_AGAIN, Chance, Odds, Risk
from fumbles.chances.chains import Chains, Link, Number, Roll, Spread
from fumbles.chances.courses import Course, Courses, Onward
from fumbles.chances.rows import chance_of, row_ways
from fumbles.dice.ranges import Range, range_text
from fumbles.errors import UsageError, option
from fumbles.model import Chart, Column, Facts, Result, Table
from fumbles.resolve.situation import Situation, chosen_columns, table_roll
from fumbles.resolve.triggers import confirming_roll, triggering_roll

# A kind is one word, so these cannot be a table's own.
_ANY_HARM, _COUNTED_HARM = "any harm", "counted harm"
_FIRST = Onward(None, (), frozenset())


def check_attacks(attacks: Sequence[int], rounds: int) -> None:
    if not attacks or min(*attacks, rounds) < 1 or max(attacks) * rounds > limits.ATTACKS:
        raise UsageError(
            "attacks and rounds must each be 1 or more, and attacks times rounds within "
            f"the limit of {limits.ATTACKS:,}; change {option('attacks')} or {option('rounds')}"
        )


def table_odds(
    table: Table,
    situation: Situation,
    attacks: Sequence[int] = (1,),
    rounds: int = 1,
    columns: Sequence[Column] = (),
    mild: Collection[str] = (),
) -> list[Odds]:
    """One `Odds` for each number of attacks, in each of `columns` or else each chosen one.

    The `mild` kinds do not count towards `Odds.harm`.
    """
    check_attacks(attacks, rounds)
    columns = columns or chosen_columns(table, situation)
    if situation.changes.to_the_roll and not any(column.chart for column in columns):
        advice = f"drop {option('modifier')} and {option('die')}"
        raise UsageError(f"{table.name} has no die to change here; {advice}")
    counter = _Counter(table, situation, mild)
    return [odds for column in columns for odds in counter.odds(column, attacks, rounds)]


class _Counter:
    def __init__(self, table: Table, situation: Situation, mild: Collection[str]) -> None:
        self._table = table
        self._situation = situation
        self._mild = {*mild, HARMLESS, ROLL_AGAIN}
        clauses = list(table.clauses())
        kinds = [kind for clause in clauses for kind in clause.kinds]
        chains = [ROLL_AGAIN] if any(clause.chains for clause in clauses) else []
        self._kinds = list(dict.fromkeys([*kinds, *chains, HARMLESS])) if kinds else []
        saves = [wanted for clause in clauses for wanted in clause.rolls if wanted.sets]
        amounts = situation.amounts_in(table)
        self._saved = {wanted.sets for wanted in saves}
        self._unrolled = {w.sets for w in saves if w.dice and w.dice.given(amounts) is None}
        self._usual = {name: fact.usual for name, fact in table.inputs.items() if fact.is_fact}
        self._courses: dict[tuple[tuple[str, bool], ...], Courses] = {}

    def odds(self, column: Column, attacks: Sequence[int], rounds: int) -> Iterator[Odds]:
        table, situation = self._table, self._situation
        usual = {**self._usual, **column.usual}
        facts = {name: holds for name, holds in usual.items() if name not in self._saved}
        facts |= situation.facts_in(column)
        # A save that lacks its number cannot be weighed, so its fact is assumed after all.
        assumed = {name: usual[name] for name in usual if name in self._unrolled} | facts
        results = self._by_result(column)
        kinds = self._by_kind(column, facts, usual) if self._kinds else {}
        harm = kinds.pop(_COUNTED_HARM, None)
        inline = [result.id for result in column.results]
        listed = inline if any(map(table.is_inline, column.results)) else []
        trigger = self._trigger_chance(column)
        for number in attacks:
            tries = rounds if situation.changes.first_only else number * rounds

            @cache
            def risk(each: Number, tries: int = tries) -> Risk:
                once = None if trigger is None else _at_least_once(trigger * each, tries)
                return Risk(_at_least_once(each, 1), once)

            never = risk(Fraction(0))
            yield Odds(
                system=table.name,
                column=column.when,
                attacks=number,
                rounds=rounds,
                assumed={name: assumed[name] for name in assumed if name not in situation.facts},
                any_fumble=None if trigger is None else _at_least_once(trigger, tries),
                results=dict.fromkeys([*listed, *table.results], never)
                | {name: risk(each) for name, each in results.items()},
                kinds=dict.fromkeys(self._kinds, never)
                | {kind: risk(each) for kind, each in kinds.items()},
                harm=None if harm is None else risk(harm),
            )

    def _ways(
        self, column: Column, source: Chart | Result, skip: Range
    ) -> list[tuple[Result, int]]:
        if isinstance(source, Result):
            return [(source, 1)]
        return row_ways(source, *table_roll(self._table, column, source, self._situation), skip)

    def _by_result(self, column: Column) -> dict[str, Fraction]:
        counts: Counter[str] = Counter()
        for result, ways in self._ways(column, column.source, ()):
            counts[result.id] += ways
        total = counts.total()
        share = cache(lambda ways: Fraction(ways, total))
        return {name: share(ways) for name, ways in counts.items()}

    def _by_kind(self, column: Column, facts: Facts, usual: Facts) -> dict[str, Number]:
        key = (*facts.items(), *usual.items())
        if key not in self._courses:
            amounts = self._situation.amounts_in(self._table)
            self._courses[key] = Courses(self._table, facts, usual, amounts)
        spreads: dict[Roll, Spread] = {}
        waiting = [_FIRST]
        while waiting:
            if (roll := waiting.pop()) not in spreads:
                spreads[roll] = self._spread(column, roll, self._courses[key], waiting)
        possible = {kind for each in spreads.values() for kind in each.ends_with}
        possible |= {
            kind for each in spreads.values() for link in each.links for kind in link.kinds
        }
        chains = Chains(spreads)
        kinds = {
            kind: chains.chance(_FIRST, kind) for kind in {*possible, _COUNTED_HARM, _ANY_HARM}
        }
        kinds[HARMLESS] = 1 - kinds.pop(_ANY_HARM)
        return kinds

    def _spread(
        self, column: Column, roll: Onward, courses: Courses, waiting: list[Onward]
    ) -> Spread:
        """How `roll` can go. The rolls that it can lead to are added to `waiting`."""
        source = self._table.subtables[roll.subtable] if roll.subtable else column.source
        weights: dict[int, tuple[dict[Course, Fraction], int]] = {}
        for result, ways in self._ways(column, source, roll.skip):
            found = courses.of(result, roll.saved)
            weights[id(found)] = found, ways + weights.get(id(found), (found, 0))[1]
        total = sum(ways for _, ways in weights.values())
        ends, links = Fraction(0), []
        ends_with: dict[str, Fraction] = {}
        for found, ways in weights.values():
            for course, share in found.items():
                chance, kinds = share * ways / total, self._tagged(course.kinds)
                onward = [o._replace(subtable=o.subtable or roll.subtable) for o in course.onward]
                waiting += set(onward)
                if onward:
                    links.append(Link(chance, kinds, Counter(onward)))
                    continue
                ends += chance
                ends_with |= {kind: ends_with.get(kind, Fraction(0)) + chance for kind in kinds}
        return Spread(ends, ends_with, links)

    def _tagged(self, kinds: frozenset[str]) -> frozenset[str]:
        tags = [_ANY_HARM] if kinds - {HARMLESS, ROLL_AGAIN} else []
        return kinds.union(tags, [_COUNTED_HARM] if kinds - self._mild else [])

    def _trigger_chance(self, column: Column) -> Fraction | None:
        if column.trigger is None:
            return None
        die, spans = triggering_roll(self._table, column.trigger, self._situation)
        chance, changes = chance_of(die, spans), self._situation.changes
        if not chance and (changes.trigger or changes.trigger_die):
            advice = f"change {option('trigger')} or {option('trigger-die')}"
            raise UsageError(f"{die} never rolls {range_text(spans)}; {advice}")
        confirming = confirming_roll(self._table, column.trigger, self._situation)
        return chance * chance_of(*confirming) if confirming else chance


def _at_least_once(each: Number, tries: int) -> Chance:
    if isinstance(each, float) or tries * log10(each.denominator) >= limits.EXACT_DIGITS:
        near = min(max(float(each), 0.0), 1.0)
        return Chance(-expm1(tries * log1p(-near)) if near < 1 else 1.0, None)
    exact = 1 - (1 - each) ** tries if tries > 1 else each
    return Chance(float(exact), exact)
