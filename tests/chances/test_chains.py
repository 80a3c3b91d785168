"""The odds of saves and chained rolls, against the resolver itself and against closed forms."""

from collections import Counter
from fractions import Fraction
from math import sqrt

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fumbles
from fumbles.catalog.names import examples
from fumbles.dice.notation import parse_dice
from fumbles.dice.source import DiceSource
from fumbles.model.results import fact_words
from fumbles.resolve.resolver import Resolver
from fumbles.resolve.situation import Situation
from tests.support import load

d = icepool.d


class OutOfRollsError(Exception):
    def __init__(self, dice):
        super().__init__()
        self.dice = dice


class Scripted(DiceSource):
    """Rolls what it is told to, and then stops to ask for more."""

    def __init__(self, naturals):
        super().__init__()
        self.left = list(naturals)

    def roll(self, dice, aside=False):
        if not self.left:
            raise OutOfRollsError(dice)
        return self.left.pop(0), False


def kinds_in(outcomes):
    kinds = set()
    for outcome in outcomes:
        kinds.update(outcome.kinds)
    return kinds


def enumerated(table):
    """Each kind's chance, by trying every way that the dice can fall."""
    resolver = Resolver(table, table.columns[0], Situation())
    kinds = Counter()
    waiting = [((), Fraction(1))]
    while waiting:
        naturals, chance = waiting.pop()
        try:
            outcomes = resolver.fumble(Scripted(naturals)).outcomes
        except OutOfRollsError as stop:
            faces = stop.dice.naturals
            for face in faces:
                waiting.append(((*naturals, face), chance / len(faces)))
        else:
            for kind in kinds_in(outcomes):
                kinds[kind] += chance
    return kinds


def each(table, *words, **options):
    [odds] = fumbles.odds(table, *words, **options)
    return {kind: risk.each for kind, risk in odds.kinds.items()}


ROWS = st.sampled_from(
    [
        "Nothing.",
        "{kind: a}",
        "{kind: [a, b]}",
        "{table: sub}",
        "{kind: b, table: sub}",
        "{clauses: [{rolls: {label: s, dice: d3, pass: 2+, sets: ok}}, {if: no-ok, kind: a}]}",
        "{clauses: [{rolls: {label: s, dice: d2, pass: 2, sets: ok}}, {if: ok, table: sub}]}",
    ]
)


@settings(max_examples=40)
@given(st.lists(ROWS, min_size=3, max_size=3))
def test_the_odds_match_every_way_that_the_dice_can_fall(rows):
    table = load(f"""
        die: d3
        inputs: {{ok: {{fact: Saved}}}}
        rows: {{1: {rows[0]}, 2: {rows[1]}, 3: {rows[2]}}}
        subtables: {{sub: {{die: d3, rows: {{1: {{kind: b}}, 2: {{kind: c}}, 3: No effect.}}}}}}
    """)
    expected = enumerated(table)
    found = each(table)
    for kind in ("a", "b", "c"):
        if kind in found:
            assert found[kind].exact == expected[kind]


def test_rolling_again_once_is_a_fraction():
    found = each(load("die: d4\nrows: {1: {kind: a}, 2-3: No effect., 4: {again: 1}}"))
    assert found["a"].exact == Fraction(1, 3)
    assert found["roll-again"].exact == Fraction(1, 4)
    assert found["harmless"].exact == Fraction(2, 3)


def test_rolling_twice_without_end_is_no_fraction():
    found = each(load("die: d4\nrows: {1: {kind: a}, 2-3: No effect., 4: {again: 2}}"))
    assert found["a"].exact is None
    assert found["a"].chance == pytest.approx(sqrt(2) - 1)


def test_a_row_with_an_effect_and_no_kind_is_unclassified():
    found = each(load("die: d4\nrows: {1: {kind: a}, 2: {effect: {name: x}}, 3-4: No effect.}"))
    assert found["unclassified"].exact == Fraction(1, 4)
    assert found["harmless"].exact == Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2d20kl1", d(20).lowest(2, 1)),
        ("4d6kh3+1", d(6).highest(4, 3) + 1),
        ("(d8+2)/2", (d(8) + 2) // 2),
        ("d6/2+d4x3-1", d(6) // 2 + d(4) * 3 - 1),
        ("10-2d4", 10 - 2 @ d(4)),
        ("-(d6x2)/4", -(d(6) * 2 // 4)),
        ("2z10", 2 @ (d(10) - 1)),
        ("2*1W6", d(6) * 2),
    ],
)
def test_expressions_against_icepool(text, expected):
    dice = parse_dice(text)
    assert dice.ways() == dict(expected.items())
    assert parse_dice(str(dice)).ways() == dict(expected.items())
    source = DiceSource(1)
    rolled = [source.total(dice) for _ in range(3000)]
    assert set(rolled) <= set(expected.outcomes())
    assert sum(rolled) / 3000 == pytest.approx(float(expected.mean()), abs=0.3)
    assert dice.lowest == expected.min_outcome()
    assert dice.highest == expected.max_outcome()


def test_a_d66_cannot_be_part_of_a_sum():
    with pytest.raises(fumbles.NotationError, match="d66 alone"):
        parse_dice("z10+d66")


@pytest.mark.parametrize("path", examples().values(), ids=list(examples()))
def test_an_example_rolls_as_its_odds_say(path):
    table = fumbles.load(path)
    words = list(table.columns[0].when.values())
    [odds] = fumbles.odds(table, *words)
    facts = fact_words(odds.assumed)
    seen = Counter()
    for seed in range(1500):
        fumble = fumbles.roll(table, *words, *facts, seed=seed)
        seen.update(kinds_in(fumble.outcomes) - {"harmless"})
    for kind, count in seen.items():
        assert count / 1500 == pytest.approx(odds.kinds[kind].each.chance, abs=0.035)


def test_a_save_that_lacks_its_number_is_said_to_be_assumed(cli):
    table = load("""
        die: d1
        inputs: {dex: {number: Dex}, ok: {fact: Saved}}
        rows:
          1:
            clauses:
              - rolls: {label: s, dice: d20+dex, pass: 11+, sets: ok}
              - {if: no-ok, kind: a}
    """)
    [without_dex] = fumbles.odds(table)
    assert without_dex.assumed == {"ok": False}
    [with_dex] = fumbles.odds(table, "dex=0")
    assert with_dex.assumed == {}
    assert "To weigh the saves, add dex=2." in cli("odds table.yaml").out


def test_a_loop_through_two_charts_is_solved_exactly():
    found = each(
        load("""
        die: d3
        rows: {1: {kind: a}, 2: {table: x}, 3: No effect.}
        subtables:
          x: {die: d4, rows: {1: {kind: b}, 2: {table: y}, 3: {again: 1}, 4: No effect.}}
          y: {die: d3, rows: {1: {kind: a}, 2: {table: x}, 3: {kind: c}}}
    """)
    )
    # In x, a = y/3 and y = 1/3 + a/3, so a = 1/8; in the same way b = 3/8 and c = 1/8.
    assert found["a"].exact == Fraction(9, 24)
    assert found["b"].exact == Fraction(3, 24)
    assert found["c"].exact == Fraction(1, 24)


@pytest.mark.parametrize(
    ("passes", "failing"), [("3+", "5/8"), ("1", "5/8"), ("2-3", "1/2"), ("0 or less", "1")]
)
def test_a_halved_save(passes, failing):
    table = load(f"""
        die: d1
        inputs: {{ok: {{fact: Saved}}}}
        rows:
          1:
            clauses:
              - rolls: {{label: s, dice: d8, half: yes, pass: {passes}, sets: ok}}
              - {{if: no-ok, kind: a}}
    """)
    assert each(table)["a"].exact == Fraction(failing)
    assert enumerated(table)["a"] == Fraction(failing)


def test_rows_that_differ_only_in_a_save_are_counted_apart():
    table = load("""
        die: d2
        inputs: {ok: {fact: Ok}}
        rows:
          1: {clauses: [{rolls: {label: s, dice: d4, pass: 1, sets: ok}}, {if: ok, kind: a}]}
          2: {clauses: [{rolls: {label: s, dice: d4, pass: 1-3, sets: ok}}, {if: ok, kind: a}]}
    """)
    assert each(table)["a"].exact == Fraction(1, 2)


def test_a_skip_covers_the_totals_past_the_end_too():
    table = load("die: d4\nrows: {1: {kind: a}, 2-3: No effect., 4: {again: 1, skip: 4}}")
    assert each(table, modifier=-1)["a"].exact == Fraction(1, 2)
    assert each(table, modifier=1)["harmless"].exact == 1
    assert each(table, die="d6")["a"].exact == Fraction(1, 6) + Fraction(1, 2) * Fraction(1, 3)
    for call in (fumbles.odds, fumbles.roll):
        with pytest.raises(fumbles.UsageError, match="every roll lands on 4"):
            call(table, modifier=3)


def test_a_modifier_that_reaches_a_gap_has_no_odds():
    table = load("die: d2\nrows: {1: A, 2: B, 5: C}")
    with pytest.raises(fumbles.UsageError, match="no row for 3"):
        fumbles.odds(table, modifier=1)
    [odds] = fumbles.odds(table, modifier=4)
    assert odds.results["5"].each.exact == 1


@pytest.mark.parametrize("options", [{"trigger": 21}, {"trigger_die": "2d6"}])
def test_a_trigger_that_cannot_be_rolled(options):
    with pytest.raises(fumbles.UsageError, match="never rolls"):
        fumbles.odds("sw", **options)


def test_remedies_take_the_number_to_hit_and_the_nearest_softer_column():
    table = load("""
        die: d1
        inputs: {way: {choices: [a, b]}, mode: {choices: [hard, soft]}}
        columns:
          - when: {mode: hard}
          - {when: {way: a, mode: soft}, softer: yes}
          - {when: {way: b, mode: soft}, softer: yes}
        rows: {1: Ow.}
    """)
    found = fumbles.remedies("sw", attacks=1, rounds=1, confirm=6)
    chances = [odds.any_fumble.exact for odds in found]
    assert chances == [Fraction(1, 20), Fraction(1, 20), Fraction(1, 80), Fraction(1, 20)]
    assert fumbles.remedies(table, "hard")[-1].column["mode"] == "soft"
    remedies = {odds.remedy for odds in fumbles.remedies("wall", "ac")}
    assert remedies == {"as-written", "first-only", "confirmed"}
    with pytest.raises(fumbles.UsageError, match="repair is no fumble"):
        fumbles.remedies("murphy", "repair")


def test_a_chance_that_is_no_fraction_is_null_in_json(cli):
    load("die: d4\ntrigger: {range: 1-20}\nrows: {1-3: {kind: a}, 4: {again: 2}}")
    found = cli("odds table.yaml --attacks 100 --rounds 100 --json").json["kinds"]
    assert found["harmless"]["at_least_once"]["chance"] == 0
    assert cli("odds sw --attacks 1000 --json").json["any_fumble"]["exact"] is None


def test_a_failed_save_with_no_kind_is_unclassified_and_a_passed_one_is_harmless():
    table = load("""
        die: d2
        inputs: {saved: {fact: The save succeeds}}
        rows:
          1: {kind: a}
          2:
            clauses:
              - rolls: {label: Save, dice: d2, pass: 2, sets: saved}
              - {if: saved, text: You stay up.}
              - {if: no-saved, text: You lose a leg.}
    """)
    found = each(table)
    assert found["unclassified"].exact == found["harmless"].exact == Fraction(1, 4)
