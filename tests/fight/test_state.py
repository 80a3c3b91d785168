"""How effects add up, and that the state is always what its steps made of it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fumbles
from fumbles.cli import app
from fumbles.cli.prompt import Prompt
from fumbles.model.tables import Source
from tests.support import load

NEXT = "next"


def after(*lines):
    """Bran as `fight --json` has him after these rolls and rounds, in a fight of their own."""
    tracker = fumbles.track()
    tracker.add("Bran")
    tracker.next_round()
    tracker.end()
    for line in lines:
        system, *words = line.split()
        if line == NEXT:
            tracker.next_round()
        else:
            tracker.roll(fumbles.load(system), "bran", *words, seed=1)
    return tracker.fight().person("Bran").to_json()


def effects(*lines):
    return [
        (each["name"], each["until"], *filter(None, [each["target"], each["if"]]))
        for each in after(*lines)["effects"]
    ]


def test_different_effects_add_up_and_the_same_one_only_renews():
    assert after("sw 2", "sw 3", "sw 2")["totals"] == {"attack": -3, "damage": -1}


def test_next_round_lasts_through_the_round_after_this_one():
    assert effects("sw 5", NEXT) == [("off-balance", "next-round")]
    assert effects("sw 5", NEXT, NEXT) == []
    assert effects("sw 5", NEXT, "sw 5", NEXT) == [("off-balance", "next-round")]


def test_lost_attacks_stack_and_run_out_one_by_one():
    assert len(effects("sw multi", NEXT, "sw multi")) == 2
    assert len(effects("sw multi", NEXT, "sw multi", NEXT)) == 1


def test_an_opening_is_kept_for_each_opponent():
    assert effects("sw 5 target=Odo", "sw 5 target=Pim", "sw 5 target=ODO") == [
        ("off-balance", "next-round", "Odo"),
        ("off-balance", "next-round", "Pim"),
    ]


@pytest.fixture
def hurts():
    load("""
        die: d6
        inputs: {wet: {fact: Rain}, dark: {fact: Night}}
        rows:
          1: {effect: {name: hurt, until: fight, totals: {attack: -4}}}
          2: {effect: {name: hurt, until: next-round, totals: {attack: -1}}}
          3: {effect: {name: hurt, until: fight, totals: {attack: -1}}}
          4: {if: wet, effect: {name: hurt, until: next-round}}
          5: {if: wet, effect: {name: hurt, until: fight}}
          6: {if: dark, effect: {name: hurt, until: fight}}
    """)
    return lambda *rows: [f"table.yaml {row}" for row in rows]


@pytest.mark.parametrize("order", [1, -1])
def test_the_certain_beats_the_conditional(hurts, order):
    assert effects(*hurts(4, 2)[::order]) == [("hurt", "next-round")]


def test_effects_under_different_conditions_are_kept_apart(hurts):
    assert effects(*hurts(5, 6)) == [
        ("hurt", "fight", {"wet": True}),
        ("hurt", "fight", {"dark": True}),
    ]


def test_a_conditional_effect_never_pushes_out_a_certain_one(hurts):
    assert effects(*hurts(2, 5)) == [("hurt", "next-round"), ("hurt", "fight", {"wet": True})]


@pytest.mark.parametrize("order", [1, -1])
def test_the_longer_is_kept_whole(hurts, order):
    assert after(*hurts(1, 2)[::order], NEXT, NEXT)["totals"] == {"attack": -4}


def test_of_two_that_last_as_long_the_stronger_stays_in_its_place(hurts):
    bran = after(*hurts(3), "sw 4", *hurts(1, 3))
    assert bran["totals"] == {"attack": -4}
    assert [each["name"] for each in bran["effects"]] == ["hurt", "prone"]


def test_a_step_leaves_the_fight_before_it_as_it_was():
    tracker = fumbles.track()
    tracker.add("Bran/bow", "missile")
    tracker.roll(fumbles.load("wall"), "bran", "crowded", 18)
    stored = tracker.fight()
    step = tracker.rename("Bran", "Brand")
    assert step.before == stored
    assert step.after == tracker.fight() != stored


STEPS = [
    *("party Bran shield", "party Bran/sword armed 1d8", "party Bran/bow missile", "foes rat1-2"),
    *("bran ac 11", "bran ac 5", "bran mi 18", "who=rat1/fang uc 5", "who=Odo ac 13 target=Bran"),
    *("but magic", "but bow", "but 1d6", "but who=Odo", "but not", "n", "n", "end", "keep"),
    *("scene unarmed", "out bran rat1-2", "back bran", "effect rat1-2 prone", "clear bran"),
    *("clear bran --one", "settle bran no-magic", "rename Bran Odo", "remove bran/bow", "rest 1h"),
]


@settings(max_examples=15)
@given(st.lists(st.sampled_from(STEPS), min_size=10, max_size=20))
def test_any_evening_can_be_taken_back_step_by_step(tmp_path_factory, monkeypatch, lines):
    monkeypatch.setenv("FUMBLE_HOME", str(tmp_path_factory.mktemp("evening")))
    tracker = fumbles.track()
    prompt = Prompt(app.fumble, seed=1)
    prompt.use(Source("wall"))

    def steps_taken():
        return len(tracker._store.deeds(every=True))

    seen = {0: (tracker.fight(), [])}
    for line in [*STEPS[:4], *lines]:
        prompt.play([line, "status", "party", "log"])
        seen[steps_taken()] = tracker.fight(), tracker.log(every=True)
    for steps in reversed(range(max(seen))):
        assert (tracker.undo().after, tracker.log(every=True)) == seen[steps]
