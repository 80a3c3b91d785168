"""The library's door: what it exports, what it refuses, and what it promises not to change."""

import json
from functools import partial

import pytest

import fumbles
from fumbles.api import library
from tests.support import CASES


def test_only_the_stated_names_are_exported():
    assert fumbles.__all__ == library.__all__
    assert all(getattr(fumbles, name) for name in fumbles.__all__)
    assert not hasattr(fumbles, "Situation")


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
        (lambda: fumbles.track().effect("A", "x", {"attack": "1"}), "totals"),
        (lambda: fumbles.track().effect("A", "x", {1: 1}), "totals"),
        (lambda: fumbles.track().add("A", side=0), "side"),
        (lambda: fumbles.track().add("A", side=["foes"]), "side"),
        (lambda: fumbles.track().clear("A", []), "effect"),
        (lambda: fumbles.track().effect("A", "x", rounds=True), "rounds"),
        (lambda: fumbles.track().roll("sw", "who=A"), "table"),
        (lambda: fumbles.track().roll(fumbles.load("sw"), "who=A", None), "each of words"),
    ],
)
def test_a_wrong_argument_is_named(call, named):
    with pytest.raises(fumbles.UsageError, match=f"^{named} should"):
        call()


@pytest.mark.parametrize("seed", [[1], object(), "\ud800"], ids=["list", "object", "surrogate"])
def test_a_bad_seed_is_named_and_no_store_is_blamed(seed):
    table = fumbles.load("sw")
    tracker = fumbles.track()
    tracker.roll(table, "who=A", 2)
    before = tracker.fight()
    for step in (partial(tracker.roll, table, "who=A"), tracker.but, tracker.next_round):
        with pytest.raises(fumbles.UsageError, match=r"^seed should be a whole number"):
            step(seed=seed)
    assert tracker.fight() == before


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
