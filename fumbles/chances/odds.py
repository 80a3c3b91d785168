"""A table's odds by result and by kind, as it is written and under the usual remedies."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from math import expm1, log1p, log10
from typing import NamedTuple

from fumbles import limits
from fumbles.chances.chains import Number
from fumbles.chances.kinds import ROLL_AGAIN, Kinds
from fumbles.chances.rolls import fumble_chance, landings
from fumbles.errors import UsageError
from fumbles.marks import Option, Text
from fumbles.model.effects import HARMLESS, UNCLASSIFIED, Facts
from fumbles.model.results import FollowUp
from fumbles.model.tables import Column, Table
from fumbles.resolve.answer import Json, without_empty
from fumbles.resolve.situation import (
    NO_CHANGES,
    Situation,
    chosen_column,
    chosen_columns,
    low_rolls_hit,
    triggering_roll,
)

# The fight that the remedies are compared over, unless another is asked for.
REMEDY_ATTACKS = (1, 2, 4)
REMEDY_ROUNDS = 10


@dataclass(frozen=True)
class Chance:
    """A probability, exactly where that can be done.

    Attributes:
        chance: The probability, from 0 to 1.
        exact: The same as a fraction. It is None where the probability is no fraction, or is
            one of over 1,000 digits.
    """

    chance: float
    exact: Fraction | None

    def to_json(self) -> Json:
        exact = None if self.exact is None else "{}/{}".format(*self.exact.as_integer_ratio())
        return {"chance": self.chance, "exact": exact}


@dataclass(frozen=True)
class Risk:
    """How likely a result or a kind of harm is.

    Attributes:
        each: Its chance, given a fumble.
        at_least_once: The chance that it happens in all the attacks of all the rounds. It is
            None where the column's roll is no fumble.
    """

    each: Chance
    at_least_once: Chance | None

    def to_json(self) -> Json:
        once = self.at_least_once
        return {"each": self.each.to_json(), "at_least_once": once and once.to_json()}


@dataclass(frozen=True)
class Odds:
    """The odds in one column of a table, for one number of attacks a round.

    Attributes:
        system: The table's name.
        column: The choices that pick the column.
        attacks: The number of attacks a round.
        rounds: The number of rounds.
        assumed: Each fact that was not stated, with the value that was used.
        any_fumble: The chance of at least one fumble, or None where the column's roll is no
            fumble.
        results: The risk of each result on the first roll, by its id.
        kinds: The risk of each kind of harm. It is empty for a table that gives no kinds.
        harm: The risk of any harm that is classified, or None for a table that gives no kinds.
        remedy: The remedy that these odds are for, where remedies are compared.
        unclassified: The ids of the results that may do harm, of no kind that is known.
        critical: Whether the column is for critical hits. All that is said of a fumble is then
            said of one of those.
    """

    system: str
    column: Mapping[str, str]
    attacks: int
    rounds: int
    assumed: Facts
    any_fumble: Chance | None
    results: Mapping[str, Risk]
    kinds: Mapping[str, Risk]
    harm: Risk | None = None
    remedy: str | None = None
    unclassified: tuple[str, ...] = ()
    critical: bool = False

    def to_json(self) -> Json:
        """What `fumble odds --json` prints. It has `harm` only beside a `remedy`."""
        return {
            "system": self.system,
            "column": dict(self.column),
            "attacks": self.attacks,
            "rounds": self.rounds,
            "assumed": dict(self.assumed),
            "any_fumble": self.any_fumble and self.any_fumble.to_json(),
            "results": {name: risk.to_json() for name, risk in self.results.items()},
            "kinds": {name: risk.to_json() for name, risk in self.kinds.items()},
        } | without_empty(
            critical=self.critical,
            unclassified=list(self.unclassified),
            remedy=self.remedy,
            harm=self.remedy and self.harm and self.harm.to_json(),
        )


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
    columns = columns or chosen_columns(table, situation)
    if situation.changes.to_the_roll and not any(column.chart for column in columns):
        advice = Text("drop ", Option("modifier"), " and ", Option("die"))
        raise UsageError(Text(f"{table.name} has no die to change here; ", advice))
    kinds = Kinds(table, situation, mild)
    # A save that lacks its number cannot be weighed, so its fact is assumed after all.
    unweighed = {save.sets for save in unweighed_saves(table, situation)}
    odds = []
    for column in columns:
        usual = situation.usual_in(table, column)
        facts = {name: holds for name, holds in usual.items() if name not in table.set_by_saves}
        facts |= situation.facts_in(column)
        assumed = {name: holds for name, holds in usual.items() if name in unweighed} | facts
        # Results are shown in the order of the rows, if any is written out in its row.
        rows = column.results if any(map(table.is_inline, column.results)) else []
        results: dict[str, Number] = dict.fromkeys([*(each.id for each in rows), *table.results], 0)
        for result, chance in landings(table, column, situation):
            results[result.id] += chance
        harms = kinds.chances(column, facts, usual)
        by_kind = {**dict.fromkeys(kinds.names, 0), **harms.by_kind}
        fumble = fumble_chance(table, column, situation)
        first_only = situation.changes.first_only or (column.trigger and column.trigger.first_only)
        for number in attacks:
            tries = rounds if first_only else number * rounds
            risk = lru_cache(typed=True)(partial(_risk, fumble, tries))
            entry = Odds(
                system=table.name,
                column=column.when,
                attacks=number,
                rounds=rounds,
                assumed={name: assumed[name] for name in assumed if name not in situation.facts},
                any_fumble=risk(1).at_least_once,
                results={name: risk(chance) for name, chance in results.items()},
                kinds={name: risk(chance) for name, chance in by_kind.items()},
                harm=None if harms.harm is None else risk(harms.harm),
                unclassified=harms.unclassified,
                critical=column.critical,
            )
            odds.append(entry)
    return odds


def check_attacks(attacks: Sequence[int], rounds: int) -> None:
    if not attacks or min(*attacks, rounds) < 1 or max(attacks) * rounds > limits.ATTACKS:
        cause = (
            "attacks and rounds must each be 1 or more, "
            f"and attacks times rounds within the limit of {limits.ATTACKS:,}"
        )
        raise UsageError(Text(f"{cause}; change ", Option("attacks"), " or ", Option("rounds")))


def unweighed_saves(table: Table, situation: Situation) -> list[FollowUp]:
    """The saves that settle a fact, but need an input that was not given."""
    amounts = situation.amounts_in(table)
    rolls = (roll for clause in table.clauses() for roll in clause.rolls)
    return [roll for roll in rolls if roll.sets and roll.check(amounts) is None]


def _risk(fumble: Fraction | None, tries: int, chance: Number) -> Risk:
    """The risk of what has that `chance` in a fumble, over `tries` that each have a `fumble`'s."""
    once = None if fumble is None else _at_least_once(fumble * chance, tries)
    return Risk(_at_least_once(chance, tries=1), once)


def _at_least_once(chance: Number, tries: int) -> Chance:
    if not isinstance(chance, float) and tries * log10(chance.denominator) < limits.EXACT_DIGITS:
        exact = 1 - (1 - Fraction(chance)) ** tries
        return Chance(float(exact), exact)
    # Rounding can have left the chance just outside 0 to 1. Through logarithms, a very small one
    # is not lost by being subtracted from 1.
    rough = max(float(chance), 0.0)
    return Chance(1.0 if rough >= 1 else -expm1(tries * log1p(-rough)), exact=None)


# The remedies.
class Remedies(NamedTuple):
    """The usual ways to soften the rule for one `column`.

    Attributes:
        to_hit: The number on which a confirming roll hits, and so is no fumble.
        softer: The table's own softer option that shares the most choices with the column.
        mild: The kinds of harm that even that can do, and that so do not count as `harm`.
    """

    column: Column
    to_hit: int
    softer: Column | None
    mild: list[str]

    @classmethod
    def of(cls, table: Table, situation: Situation) -> "Remedies":
        column = chosen_column(table, situation)
        if column.trigger is None or column.critical:
            raise UsageError(f"{column.heading or table.name} is no fumble; pick another column")
        if situation.changes.first_only:
            raise UsageError(
                "that is one of the remedies already; drop " + Option("first-only", True)
            )
        to_hit = situation.changes.confirm
        if to_hit is None:
            dice = triggering_roll(table, column.trigger, situation).dice
            to_hit = (dice.lowest + dice.highest) // 2
            if not low_rolls_hit(table, column, situation):
                to_hit = min(to_hit + 1, dice.highest)
        options = [other for other in table.columns if other.softer and other is not column]
        if not options:
            return cls(column, to_hit, None, [])
        softer = max(options, key=lambda other: len(other.when.items() & column.when.items()))
        [odds] = table_odds(table, situation._replace(changes=NO_CHANGES), columns=[softer])
        not_harms = (HARMLESS, UNCLASSIFIED, ROLL_AGAIN)
        mild = [
            kind for kind, risk in odds.kinds.items() if risk.each.chance and kind not in not_harms
        ]
        return cls(column, to_hit, softer, mild)


def remedy_odds(
    table: Table, situation: Situation, attacks: Sequence[int], rounds: int
) -> list[Odds]:
    column, to_hit, softer, mild = Remedies.of(table, situation)
    as_written = situation.changes._replace(confirm=None)
    remedies = {
        "as-written": (column, as_written),
        "first-only": (column, as_written._replace(first_only=True)),
        "confirmed": (column, as_written._replace(confirm=to_hit)),
    }
    if softer:
        remedies["softer"] = softer, as_written._replace(modifier=0, die=None)
    return [
        replace(odds, remedy=name)
        for name, (column, changes) in remedies.items()
        for odds in table_odds(
            table, situation._replace(changes=changes), attacks, rounds, [column], mild
        )
    ]
