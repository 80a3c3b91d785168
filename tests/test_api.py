"""The library's door: what it exports, what it refuses, and what it promises not to change."""

import importlib
import json

import pytest

import fumbles
from fumbles import api
from tests.support import CASES

HOMES = {
    "api": "load odds roll",
    "answer": "Fumble Outcome Roll TableRoll",
    "chances": "Chance Odds Risk",
    "dice": "Dice",
    "model": "Chart Clause Column Effect FollowUp Input Result Row Table",
    "errors": "FumbleError MissingChoiceError NotationError Problem TableError UsageError",
}


def test_only_the_stated_names_are_exported():
    assert fumbles.__all__ == api.__all__
    assert all(getattr(fumbles, name) for name in fumbles.__all__)
    assert not hasattr(fumbles, "Situation")


@pytest.mark.parametrize(("module", "names"), HOMES.items())
def test_names_still_import_from_where_they_were_released(module, names):
    home = importlib.import_module(f"fumbles.{module}")
    assert all(getattr(home, name) is getattr(fumbles, name) for name in names.split())


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: fumbles.roll("sw", die=6), "die"),
        (lambda: fumbles.roll("sw", die=fumbles.Dice(((1, 6),))), "die"),
        (lambda: fumbles.load(None), "system"),
        (lambda: fumbles.roll("sw", modifier="1"), "modifier"),
        (lambda: fumbles.roll("sw", modifier=float("nan")), "modifier"),
        (lambda: fumbles.roll("sw", None), "each of words"),
        (lambda: fumbles.odds("sw", rounds=2.5), "rounds"),
        (lambda: fumbles.odds("sw", attacks="2"), "attacks"),
        (lambda: fumbles.roll("wall", "ac", 13).given({"shield": "no"}), "facts"),
        (lambda: fumbles.track().add(None), "name"),
        (lambda: fumbles.track().effect("A", "x", {"attack": "1"}), "each of totals"),
    ],
)
def test_a_wrong_argument_is_named(call, named):
    with pytest.raises(fumbles.UsageError, match=f"^{named} should"):
        call()


def test_a_loaded_table_cannot_be_changed():
    table = fumbles.load("wall")
    effect = table.results["J"].clauses[0].effects[0]
    for mapping in (table.inputs, table.results, table.columns[0].when, effect.implies):
        with pytest.raises(TypeError):
            mapping.clear()


def test_a_seed_gives_the_rolls_that_it_gave_in_the_first_release():
    for line, expected in json.loads((CASES / "seeds.json").read_text()).items():
        found = [fumbles.roll(*line.split(), seed=seed) for seed in range(len(expected))]
        rolls = [
            [each.result.id, *(roll.value for outcome in each.outcomes for roll in outcome.rolls)]
            for each in found
        ]
        assert rolls == expected
