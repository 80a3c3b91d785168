from collections import Counter
from contextlib import suppress
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fumbles.dice import D66
from fumbles.dice.notation import parse_dice, parse_die, parse_inline
from fumbles.dice.source import DiceSource
from fumbles.errors import NotationError, UsageError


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
    assert (str(dice), dice.lowest, dice.highest) == (plain, lowest, highest)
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
        assert DiceSource(1).roll(dice)[0] in dice.naturals


@given(st.lists(st.tuples(st.sampled_from([-2, -1, 1, 2, 3]), st.integers(1, 12)), max_size=3))
def test_distributions_agree_with_icepool(groups):
    text = "d6" + "".join(f"{count:+}d{sides}" for count, sides in groups)
    expected = sum((count @ icepool.d(sides) for count, sides in groups), icepool.d6)
    assert parse_dice(text).ways() == dict(expected.items())


def test_a_modifier_steps_along_a_d66():
    assert [D66.total(16, 1), D66.total(21, -1), D66.total(11, 7)] == [21, 16, 22]


# The critical values of chi-squared at p = 0.001, for one degree fewer than there are faces.
@pytest.mark.parametrize(
    ("text", "critical"), [("d6", 20.52), ("d20", 43.82), ("d66", 66.62), ("d100", 148.23)]
)
def test_faces_are_uniform(text, critical):
    dice, source = parse_dice(text), DiceSource(7)
    seen = Counter(source.roll(dice)[0] for _ in range(500 * len(dice.naturals)))
    assert sorted(seen) == list(dice.naturals)
    assert sum((count - 500) ** 2 / 500 for count in seen.values()) < critical


def test_a_seed_gives_the_same_rolls_on_every_python():
    source = DiceSource(1)
    assert [source.roll(parse_dice("d20"))[0] for _ in range(8)] == [3, 17, 16, 6, 10, 9, 14, 16]


def test_picks_follow_their_weights():
    source = DiceSource(3)
    picks = Counter(source.pick([3, 1]) for _ in range(4000))
    assert 2900 < picks[0] < 3100


@pytest.mark.parametrize(("text", "number"), [("d6", 7), ("d6", 0), ("2d6", 1), ("d66", 17)])
def test_a_number_that_the_dice_cannot_show(text, number):
    with pytest.raises(UsageError, match=f"not {number}"):
        DiceSource(typed=[number]).roll(parse_dice(text))


@pytest.mark.parametrize(
    ("text", "span", "reaches"),
    [
        *[("d4x10", (11, 19), False), ("d4x10", (20, 20), True), ("d4x10", (41, 99), False)],
        *[("d66", (17, 20), False), ("d2x10+d2x3", (14, 15), False), ("d6", (6, 9), True)],
    ],
)
def test_which_totals_dice_reach(text, span, reaches):
    assert parse_dice(text).reaches(*span) == reaches


@pytest.mark.parametrize("text", ["3d4kl2", "3d4kh2", "5d3kh3", "4d5kl1"])
def test_kept_dice_against_every_throw(text):
    count, sides, kept = int(text[0]), int(text[2]), int(text[-1])
    throws = product(range(1, sides + 1), repeat=count)
    expected = Counter(sum(sorted(throw, reverse="h" in text)[:kept]) for throw in throws)
    assert parse_dice(text).ways() == expected
