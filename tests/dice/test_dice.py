from collections import Counter
from contextlib import suppress
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fumbles.dice.dice import D66
from fumbles.dice.notation import parse_dice, parse_die, parse_inline
from fumbles.dice.source import DiceSource
from fumbles.errors import NotationError, UsageError


def naturals(dice, seed, count):
    source = DiceSource(seed)
    rolls = [source.roll(dice) for _ in range(count)]
    return [natural for natural, _ in rolls]


@pytest.mark.parametrize(
    ("text", "plain", "lowest", "highest"),
    [
        ("D6", "d6", 1, 6),
        ("1d20", "d20", 1, 20),
        ("2d6", "2d6", 2, 12),
        ("d%", "d100", 1, 100),
        ("d66", "d66", 11, 66),
        ("d066", "d066", 1, 66),
        ("1d8 + 1d6 - 1", "d8+d6-1", 1, 13),
        ("d3−2", "d3-2", -1, 1),
        ("d6-d4", "d6-d4", -3, 5),
        ("1d4x10", "d4x10", 10, 40),
        ("1d4 * 10", "d4x10", 10, 40),
        ("5", "5", 5, 5),
    ],
)
def test_notation(text, plain, lowest, highest):
    dice = parse_dice(text)
    assert str(dice) == plain
    assert dice.lowest == lowest
    assert dice.highest == highest
    assert parse_dice(plain) == dice


@pytest.mark.parametrize(
    "text",
    ["", "d", "d0", "0d6", "2d6+", "d6 6", "d66+1", "d6+1x2", "d6x0", "d٦", "d" + "9" * 5000],
)
def test_what_is_not_dice(text):
    with pytest.raises(NotationError):
        parse_dice(text)


@pytest.mark.parametrize("text", ["6", "2x3"])
def test_what_cannot_be_a_tables_die(text):
    with pytest.raises(NotationError):
        parse_die(text)


@pytest.mark.parametrize("text", ["Prone", "12", "/save con"])
def test_anything_else_in_double_brackets_is_text(text):
    assert parse_inline(text) is None


@given(st.text("0123456789dD%+-x* ", max_size=12) | st.text(max_size=8))
def test_any_text_is_dice_or_our_error(text):
    with suppress(NotationError):
        dice = parse_dice(text)
        natural, _ = DiceSource(1).roll(dice)
        assert natural in dice.naturals


@given(st.lists(st.tuples(st.sampled_from([-2, -1, 1, 2, 3]), st.integers(1, 12)), max_size=3))
def test_distributions_agree_with_icepool(groups):
    text = "d6" + "".join(f"{count:+}d{sides}" for count, sides in groups)
    expected = sum((count @ icepool.d(sides) for count, sides in groups), icepool.d6)
    assert parse_dice(text).ways() == dict(expected.items())


def test_a_modifier_steps_along_a_d66():
    assert D66.total(16, modifier=1) == 21
    assert D66.total(21, modifier=-1) == 16
    assert D66.total(11, modifier=7) == 22


# The critical values of chi-squared at p = 0.001, for one degree fewer than there are faces.
@pytest.mark.parametrize(
    ("text", "critical"), [("d6", 20.52), ("d20", 43.82), ("d66", 66.62), ("d100", 148.23)]
)
def test_faces_are_uniform(text, critical):
    dice = parse_dice(text)
    seen = Counter(naturals(dice, seed=7, count=500 * len(dice.naturals)))
    assert sorted(seen) == list(dice.naturals)
    chi_squared = sum((count - 500) ** 2 / 500 for count in seen.values())
    assert chi_squared < critical


def test_a_seed_gives_the_same_rolls_on_every_python():
    assert naturals(parse_dice("d20"), seed=1, count=8) == [3, 17, 16, 6, 10, 9, 14, 16]


def test_picks_follow_their_weights():
    source = DiceSource(3)
    picks = Counter(source.pick([3, 1]) for _ in range(4000))
    assert 2900 < picks[0] < 3100


@pytest.mark.parametrize(("text", "number"), [("d6", 7), ("d6", 0), ("2d6", 1), ("d66", 17)])
def test_a_number_that_the_dice_cannot_show(text, number):
    with pytest.raises(UsageError, match=f"not {number}"):
        DiceSource(typed=[number]).roll(parse_dice(text))


@pytest.mark.parametrize(
    ("text", "low", "high", "reaches"),
    [
        ("d4x10", 11, 19, False),
        ("d4x10", 20, 20, True),
        ("d4x10", 41, 99, False),
        ("d66", 17, 20, False),
        ("d2x10+d2x3", 14, 15, False),
        ("d6", 6, 9, True),
    ],
)
def test_which_totals_dice_reach(text, low, high, reaches):
    assert parse_dice(text).reaches(low, high) == reaches


@pytest.mark.parametrize(
    ("count", "sides", "end", "kept"),
    [(3, 4, "l", 2), (3, 4, "h", 2), (5, 3, "h", 3), (4, 5, "l", 1)],
)
def test_kept_dice_against_every_throw(count, sides, end, kept):
    expected = Counter()
    for throw in product(range(1, sides + 1), repeat=count):
        kept_first = sorted(throw, reverse=end == "h")
        expected[sum(kept_first[:kept])] += 1
    assert parse_dice(f"{count}d{sides}k{end}{kept}").ways() == expected
