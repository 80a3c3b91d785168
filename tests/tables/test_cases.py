"""A small table for each kind of rule that people play, with its right values."""

from fractions import Fraction

import pytest

import fumbles
from tests.support import CASES

RULES = (CASES / "rules").as_posix()


@pytest.mark.parametrize(
    ("line", "what", "exact"),
    [
        ("saves.yaml", "prone", "11/80"),
        ("saves.yaml dex=3", "prone", "1/10"),
        ("saves.yaml saved", "prone", "0"),
        ("saves.yaml no-saved", "lost-action", "1/4"),
        ("skill.yaml skill=20", "any", "5/100"),
        ("skill.yaml skill=21", "any", "4/100"),
        ("skill.yaml skill=60", "any", "3/100"),
        ("skill.yaml skill=80", "any", "2/100"),
        ("skill.yaml skill=130", "any", "1/100"),
        ("skill.yaml skill=0", "any", "5/100"),
        ("skill.yaml", "prone", "4979/12960"),
        ("skill.yaml", "self-harm", "131/1440"),
        ("luck.yaml light luck=2", "prone", "1/4"),
        ("luck.yaml heavy luck=1", "prone", "11/16"),
        ("confirm.yaml bonus=7 ac=17", "any", "9/400"),
        ("confirm.yaml bonus=7 ac=17", "broken", "39/400"),
        ("sw --trigger 1-2", "any", "1/10"),
        ("sw --trigger-die 2d20kl1", "any", "39/400"),
        ("sw --confirm 10", "any", "9/400"),
        ("sw --first-only --attacks 4 --rounds 2", "any", "39/400"),
    ],
)
def test_the_odds(cli, line, what, exact):
    if ".yaml" in line:
        line = f"{RULES}/{line}"
    odds = cli(f"odds {line} --json").json
    found = odds["any_fumble"]
    if what != "any":
        found = odds["kinds"][what]["each"]
    assert Fraction(found["exact"]) == Fraction(exact)


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("saves.yaml 3 9 dex=3", "stays up"),
        ("saves.yaml 3 8 dex=3", "falls"),
        ("saves.yaml 3 no-saved", "Bad footing\nThe attacker falls"),
        ("saves.yaml 5 5 damage=1d8+2", "takes 3 damage"),
        ("luck.yaml bare luck=-1 4", "total 5\nYou fall"),
        ("luck.yaml bare luck=-1 --modifier -2 4", "total 3\nYou drop"),
        ("gentle.yaml ac 18", "Chip weapon"),
        ("gentle.yaml ac 9", "Fall down"),
    ],
)
def test_a_roll(cli, line, phrase):
    assert phrase in cli(f"roll {RULES}/{line}").out


def test_the_confirming_roll_comes_first_unless_the_tables_die_was_typed(cli):
    found = cli(f"roll {RULES}/confirm.yaml bonus=7 ac=17 --count 60 --seed 1 --json").objects
    for each in found:
        confirm = each["confirm"]
        assert confirm["confirmed"] == (confirm["natural"] < 10)
        assert confirm["confirmed"] == bool(each["outcomes"])
    assert {each["confirm"]["confirmed"] for each in found} == {True, False}
    assert "confirm" not in cli(f"roll {RULES}/confirm.yaml 1 --json").json


def test_a_save_is_in_the_json_with_its_number(cli):
    [save] = cli(f"roll {RULES}/saves.yaml 3 9 dex=3 --json").json["outcomes"][0]["rolls"]
    assert save["value"] == 12
    assert save["pass"] == "12+"
    assert save["passed"] is True


def test_a_chained_outcome_says_what_led_to_it():
    outcomes = fumbles.roll(f"{RULES}/skill.yaml", 10, 9, 4, 1).outcomes
    assert [each.via for each in outcomes] == [(), ("10",), ("10", "9"), ("10",)]
