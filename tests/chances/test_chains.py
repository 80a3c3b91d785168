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
from fumbles.resolve.resolver import Resolver
from fumbles.resolve.situation import Situation
from tests.support import load

d = icepool.d


class Scripted(DiceSource):
    """Rolls what it is told to, and then stops to ask for more."""

    def __init__(self, naturals):
        super().__init__()
        self.left = list(naturals)

    def roll(self, dice, aside=False):
        self.draws += 1
        if not self.left:
            raise LookupError(dice)
        return self.left.pop(0), False


def enumerated(table):
    """Each kind's chance, by trying every way that the dice can fall."""
    resolver = Resolver(table, table.columns[0], Situation())
    kinds, waiting = Counter(), [((), Fraction(1))]
    while waiting:
        naturals, chance = waiting.pop()
        try:
            outcomes = resolver.fumble(Scripted(naturals)).outcomes
        except LookupError as stop:
            faces = stop.args[0].naturals
            waiting += [((*naturals, face), chance / len(faces)) for face in faces]
        else:
            kinds.update(dict.fromkeys({kind for o in outcomes for kind in o.kinds}, chance))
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
        subtables: {{sub: {{die: d3, rows: {{1: {{kind: b}}, 2: {{kind: c}}, 3: Fine.}}}}}}
    """)
    expected, found = enumerated(table), each(table)
    assert {kind: found[kind].exact for kind in "abc" if kind in found} == {
        kind: expected[kind] for kind in "abc" if kind in found
    }


def test_rolling_again_once_is_a_fraction():
    found = each(load("die: d4\nrows: {1: {kind: a}, 2-3: Fine., 4: {again: 1}}"))
    assert [found[k].exact for k in ("a", "roll-again", "harmless")] == [
        Fraction(n, 12) for n in (4, 3, 8)
    ]


def test_rolling_twice_without_end_is_no_fraction():
    found = each(load("die: d4\nrows: {1: {kind: a}, 2-3: Fine., 4: {again: 2}}"))
    assert (found["a"].exact, found["a"].chance) == (None, pytest.approx(sqrt(2) - 1))


def test_a_row_with_an_effect_and_no_kind_is_unclassified():
    found = each(load("die: d4\nrows: {1: {kind: a}, 2: {effect: {name: x}}, 3-4: Fine.}"))
    assert [found[k].exact for k in ("unclassified", "harmless")] == [
        Fraction(1, 4),
        Fraction(1, 2),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2d20kl1", d(20).lowest(2, 1)),
        ("4d6kh3+1", d(6).highest(4, 3) + 1),
        ("(d8+2)/2", (d(8) + 2) // 2),
        ("d6/2+d4x3-1", d(6) // 2 + d(4) * 3 - 1),
        ("10-2d4", 10 - 2 @ d(4)),
        ("-(d6x2)/4", -(d(6) * 2 // 4)),
        ("z10+d66", None),
        ("2z10", 2 @ (d(10) - 1)),
        ("2*1W6", d(6) * 2),
    ],
)
def test_expressions_against_icepool(text, expected):
    if expected is None:
        with pytest.raises(fumbles.NotationError, match="d66 alone"):
            parse_dice(text)
        return
    dice = parse_dice(text)
    assert dice.ways() == dict(expected.items()) == parse_dice(str(dice)).ways()
    source = DiceSource(1)
    rolled = [dice.total(source.roll(dice)[0]) for _ in range(3000)]
    assert set(rolled) <= set(expected.outcomes())
    assert sum(rolled) / 3000 == pytest.approx(float(expected.mean()), abs=0.3)
    assert (dice.lowest, dice.highest) == (expected.min_outcome(), expected.max_outcome())


@pytest.mark.parametrize("path", examples().values(), ids=lambda path: path.stem)
def test_an_example_rolls_as_its_odds_say(path):
    table = fumbles.load(path)
    words = [*table.columns[0].when.values()]
    [odds] = fumbles.odds(table, *words)
    facts = [name if holds else f"no-{name}" for name, holds in odds.assumed.items()]
    rolled = (fumbles.roll(table, *words, *facts, seed=seed).outcomes for seed in range(1500))
    seen = Counter(kind for outcomes in rolled for kind in {k for o in outcomes for k in o.kinds})
    assert {kind: count / 1500 for kind, count in seen.items()} == pytest.approx(
        {kind: odds.kinds[kind].each.chance for kind in seen}, abs=0.035
    )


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
    assert [fumbles.odds(table, *words)[0].assumed for words in ([], ["dex=0"])] == [
        {"ok": False},
        {},
    ]
    assert "To weigh the saves, add dex=2." in cli("odds table.yaml").out
