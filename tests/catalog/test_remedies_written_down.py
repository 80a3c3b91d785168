"""`new` with a remedy, and tables that replace only some of their base's rows."""

from fractions import Fraction

import pytest

import fumbles
from tests.support import CASES, load, problems, rows, write


def chances(entries):
    return [(each.any_fumble, each.kinds) for each in entries]


@pytest.mark.parametrize("base", ["wall", "sw", "murphy", "heroic", "percentile", "luck", None])
@pytest.mark.parametrize(
    ("options", "changes"),
    [
        ("--confirm 5", {"confirm": 5}),
        ("--first-only", {"first_only": True}),
        ("--confirm 5 --first-only", {"confirm": 5, "first_only": True}),
    ],
)
def test_a_new_table_has_the_odds_of_its_remedies(cli, base, options, changes):
    start = f"--from {base}" if base else ""
    cli(f"new plain {start}")
    assert cli(f"new ours {start} {options}").status == 0
    expected = fumbles.odds("plain", attacks=3, rounds=4, **changes)
    assert chances(fumbles.odds("ours", attacks=3, rounds=4)) == chances(expected)
    assert chances(fumbles.odds("plain", attacks=3, rounds=4)) != chances(expected)


def test_it_rolls_as_the_option_does_and_can_be_changed_again(cli):
    cli("new ours --from wall --confirm 11 --first-only")
    for seed in range(10):
        with_the_option = fumbles.roll("wall", "ac", confirm=11, seed=seed)
        assert fumbles.roll("ours", "ac", seed=seed).outcomes == with_the_option.outcomes
    cli("new kinder --from ours --confirm 6")
    expected = fumbles.odds("wall", attacks=2, confirm=6, first_only=True)
    assert chances(fumbles.odds("kinder", attacks=2)) == chances(expected)


def test_a_remedy_that_a_column_would_overrule_is_refused(cli, home):
    table = "die: d1\nrows: {1: Ow.}\ncolumns: {trigger: {confirm: {pass: 3+}}}"
    write(table, str(home / "tables" / "odd.yaml"))
    assert "column by column" in cli("new ours --from odd --confirm 11").err
    assert not (home / "tables" / "ours.yaml").exists()


def test_one_row_replaces_just_that_row():
    table = fumbles.load(CASES / "rules" / "one-row.yaml")
    assert fumbles.roll(table, "ac", 1).result.title == "Lose next attack"
    assert fumbles.roll(table, "ac", 9).result.title == "Fall down"
    for ours, walls in zip(table.columns, fumbles.load("wall").columns, strict=True):
        assert ours.results[1:] == walls.results[1:]


def test_rows_replace_those_that_a_column_has_of_its_own():
    table = load("extends: sw\nrows: {2-3: 4}")
    titles = [fumbles.roll(table, die).result.title for die in (1, 2, 3, 5)]
    assert titles == ["Weapon dropped", "Fall", "Fall", "Off balance"]
    assert fumbles.roll(table, "multi").result.title == "Lost attack"


@pytest.mark.parametrize(
    ("base", "own", "expected"),
    [
        ("d6\nrows: {1-6: A.}", "{3: B.}", {"1-2, 4-6": "A.", "3": "B."}),
        (
            "d6\nrows: {1-3: A., 4+: B.}",
            "{'1, 6': C.}",
            {"1, 6": "C.", "2-3": "A.", "4-5, 7+": "B."},
        ),
        (
            "d100\nrows: {01-50: A., 51-00: B.}",
            "{00: C.}",
            {"1-50": "A.", "51-99": "B.", "100": "C."},
        ),
        (
            "d100\nrows: {00-49: A., 50-99: B.}",
            "{00: C.}",
            {"0": "C.", "1-49": "A.", "50-99": "B."},
        ),
        # Rows for the whole die replace all of the base's, even those that it cannot reach.
        ("d2\nrows: {1-2: A., 3+: B.}", "{1-2: C.}", {"1-2": "C."}),
    ],
)
def test_how_rows_are_laid_over(cli, home, base, own, expected):
    write(f"die: {base}", str(home / "tables" / "base.yaml"))
    assert rows(load(f"extends: base\nrows: {own}")) == expected
    assert rows(load(cli("export table.yaml").out, "whole.yaml")) == expected


def test_each_table_in_a_line_replaces_its_own_rows(home):
    write("extends: wall\nrows: {1: D, 2: D}", str(home / "tables" / "base.yaml"))
    table = load("extends: base\nrows: {2: P}")
    assert [fumbles.roll(table, "ac", die).result.id for die in (1, 2, 9)] == ["D", "P", "G"]


def test_a_fault_in_such_rows_is_placed_in_their_own_file():
    [problem] = problems("extends: wall\nrows:\n  1-2: D\n  2: P")
    assert problem.file == "table.yaml"
    assert "overlaps" in problem.message


def test_heroic_has_a_column_for_claws_and_bites(cli):
    cli("new heroic --from heroic")
    cli("party add bear/claws 1d8")
    assert "claws and bites" in cli("roll heroic bear 6").out
    assert "Snagged" in cli("roll heroic bite 6").out


def test_where_attacks_roll_under_a_skill_a_low_roll_hits(cli):
    cli("new ours --from percentile --confirm 80")
    [by_option], [written] = fumbles.odds("percentile", confirm=80), fumbles.odds("ours")
    assert by_option.any_fumble.exact == Fraction(3, 100) * Fraction(20, 100)
    assert written.any_fumble == by_option.any_fumble
    assert "Confirmed over 50" in cli("odds percentile --remedies").out


@pytest.mark.parametrize(
    ("trigger", "chance"), [("1", Fraction(5, 400)), ("20", Fraction(16, 400))]
)
def test_a_critical_hit_is_confirmed_from_its_own_end_of_the_die(trigger, chance):
    table = load(f"critical: yes\ntrigger: {{range: {trigger}}}\ndie: d1\nrows: {{1: Ow.}}")
    [odds] = fumbles.odds(table, confirm=5)
    assert odds.any_fumble.exact == chance
