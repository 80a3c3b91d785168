import json
from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fumbles
from fumbles.model.results import fact_words
from tests.strategies import rule_tables
from tests.support import load

d = icepool.d
ICEPOOL = {
    "d2": d(2),
    "d6": d(6),
    "d20": d(20),
    "d100": d(100),
    "2d6": 2 @ d(6),
    "3d4": 3 @ d(4),
    "d66": d(6) * 10 + d(6),
    "d3-2": d(3) - 2,
    "1d8+1d6-1": d(8) + d(6) - 1,
    "d4-d4": d(4) - d(4),
    "d066": d(66),
}


def each(risks):
    return {name: risk.each.exact for name, risk in risks.items() if risk.each.exact}


def test_walls_columns_differ_in_mercy():
    chances = [odds.results["P"].each.exact * 20 for odds in fumbles.odds("wall")]
    assert chances == [12, 6, 3, 0, 5, 0]


def test_more_attacks_fumble_more():
    two, four = fumbles.odds("sw", attacks=[2, 4])
    assert two.any_fumble.exact == Fraction(39, 400)
    assert round(four.any_fumble.chance * 100, 2) == 18.55
    assert two.results["2"].at_least_once.exact == 1 - Fraction(119, 120) ** 2


def test_two_dice_are_not_flat():
    [odds] = fumbles.odds(load("die: 2d6\nrows: {2-6: Low., 7: Seven., 8-12: High.}"))
    assert odds.results["7"].each.exact == Fraction(1, 6)
    assert odds.kinds == {}


def test_a_gun_jams_by_its_skill_die_and_rate_of_fire():
    [d8] = fumbles.odds("murphy", "ranged", attacks=2)
    [d6] = fumbles.odds("murphy", "ranged", "skill=d6", attacks=2)
    assert d8.results["jam"].at_least_once.exact == Fraction(15, 64)
    assert d6.any_fumble.exact == Fraction(11, 36)


def test_a_repair_is_no_fumble():
    [odds] = fumbles.odds("murphy", "repair")
    assert odds.any_fumble is None
    assert odds.results["wrecked"].at_least_once is None
    assert each(odds.results) == {"wrecked": Fraction(1, 8), "fixed": Fraction(7, 8)}


def test_kinds_follow_the_facts():
    [usual] = fumbles.odds("wall", "ai")
    assert usual.kinds["broken"].each.exact == Fraction(1, 5)
    assert usual.assumed["magic"] is False
    [magic] = fumbles.odds("wall", "ai", "magic")
    assert magic.kinds["broken"].each.exact == 0
    assert "magic" not in magic.assumed


def test_a_column_has_its_own_assumptions():
    [odds] = fumbles.odds("wall", "uc")
    assert odds.assumed["weapon"] is False
    assert odds.assumed["shield"] is False


def test_past_a_thousand_digits_the_odds_are_floats():
    [under] = fumbles.odds("sw", attacks=768)
    [over] = fumbles.odds("sw", attacks=769)
    assert len(str(under.any_fumble.exact.denominator)) == 1000
    assert over.any_fumble.exact is None
    assert over.results["1"].at_least_once.chance == pytest.approx(1 - (119 / 120) ** 769)


@pytest.mark.parametrize(("attacks", "rounds"), [(0, 1), (-1, 1), (1, 0), (101, 100)])
def test_attacks_have_a_limit(attacks, rounds):
    with pytest.raises(fumbles.UsageError, match="10,000"):
        fumbles.odds("sw", attacks=attacks, rounds=rounds)


@given(rule_tables())
def test_results_agree_with_icepool(source):
    [odds] = fumbles.odds(load(json.dumps(source)))
    result_of_total = {}
    for span, name in source["rows"].items():
        low, high = span.split(" to ")
        for total in range(int(low), int(high) + 1):
            result_of_total[total] = name
    die = ICEPOOL[source["die"]].map(lambda total: result_of_total[total])
    assert each(odds.results) == {name: die.probability(name) for name in die.outcomes()}


@given(rule_tables(), st.sampled_from([[], ["x"], ["no-x", "y"]]), st.integers(-3, 3))
def test_odds_agree_with_every_roll_through_the_resolver(source, words, modifier):
    table = load(json.dumps(source))
    [odds] = fumbles.odds(table, *words, modifier=modifier)
    facts = [*words, *fact_words(odds.assumed)]
    faces = ICEPOOL[source["die"]]
    bonus = table.columns[0].chart.die.bonus
    results = Counter()
    kinds = Counter()
    for face in faces.outcomes():
        fumble = fumbles.roll(table, face - bonus, *facts, modifier=modifier)
        results[fumble.result.id] += faces.probability(face)
        rolled_kinds = {outcome.kind for outcome in fumble.outcomes} - {None}
        if not rolled_kinds:
            rolled_kinds = {None}
        for kind in rolled_kinds:
            kinds[kind] += faces.probability(face)
    assert each(odds.results) == results
    if odds.kinds:
        counted = Counter()
        for kind, chance in each(odds.kinds).items():
            counted[None if kind in ("harmless", "unclassified") else kind] += chance
        assert counted == kinds
