import pytest

from fumbles.dice.notation import parse_dice
from fumbles.dice.ranges import Span, parse_range, place_zeros, range_text
from fumbles.errors import NotationError


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("7", "7"),
        ("2-5", "2-5"),
        ("16+", "16+"),
        ("0 or less", "0 or less"),
        ("1, 3, 5", "1, 3, 5"),
        ("-1", "-1"),
        ("0", "0"),
        ("01–09", "1-9"),
        ("1 - 9", "1-9"),
        ("1 to 9", "1-9"),
        ("1—9", "1-9"),
        ("1--9", "1-9"),
        ("１-９", "1-9"),
        ("1-9%", "1-9"),
        ("010", "10"),
        ("96-00", "96-100"),
        ("996-000", "996-1000"),
        ("9-0", "9-10"),
        ("99, 00", "99, 100"),
        ("-3 - -1", "-3 to -1"),
        ("-3--1", "-3 to -1"),
        ("-1-1", "-1 to 1"),
        ("−2", "-2"),
        ("20 Or More", "20+"),
        ("≤0", "0 or less"),
        (">20", "21+"),
        ("More than 20", "21+"),
        ("under 1", "0 or less"),
        ("up to 5", "5 or less"),
        ("Nat 20", "20"),
        ("3 or 4", "3, 4"),
        ("9,999-10,000", "9999-10000"),
        ("3.0", "3"),
        ("3.", "3"),
    ],
)
def test_forms(text, plain):
    assert range_text(parse_range(text)) == plain


@pytest.mark.parametrize(
    "text", ["21_22", "seven", "1--", "1.5", "1-2-3", "-1---1", "-1--+1x", "1 2", "9" * 5000]
)
def test_what_is_no_range(text):
    with pytest.raises(NotationError, match="is not a range"):
        parse_range(text)


@pytest.mark.parametrize(
    "text", ["3-Jan", "Jan-03", "03. Jan", "1/3/2024", "2024-01-03", "03.01.2024", "4-Jun-24"]
)
def test_a_date_is_named(text):
    with pytest.raises(NotationError, match="is a date"):
        parse_range(text)


def test_a_reversed_range_is_named():
    with pytest.raises(NotationError, match="73 to 9 is reversed"):
        parse_range("73-9")


@pytest.mark.parametrize(
    ("text", "plain"),
    [("00+", "100+"), ("1-00", "1-100"), ("0-5", "0-5"), ("1, 3, 5, 00", "1, 3, 5, 100")],
)
def test_zeros_in_a_range(text, plain):
    assert range_text(parse_range(text)) == plain


@pytest.mark.parametrize(
    ("texts", "die", "zero"),
    [
        (["1-99", "00"], None, 100),
        (["1-9", "0"], None, 10),
        (["1-999", "0"], None, 1000),
        (["1-5", "0"], None, 0),
        (["1-50", "00"], None, 100),
        (["00"], None, 100),
        (["00", "1-99"], None, 0),
        (["00", "51-99", "1-50"], None, 100),
        (["1-19", "00"], "d20", 20),
        (["1-9", "00"], "z10", 0),
    ],
)
def test_where_a_row_of_zeros_belongs(texts, die, zero):
    if die is not None:
        die = parse_dice(die)
    ranges = [parse_range(text) for text in texts]
    [index] = [index for index, text in enumerate(texts) if set(text) == {"0"}]
    assert place_zeros(texts, ranges, die)[index] == (Span(zero, zero),)
