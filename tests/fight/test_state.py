import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fumbles
from fumbles.cli import app
from fumbles.cli.game import Game
from fumbles.fight.events import Cleared, Dated, Ended, NextRound, Removed
from fumbles.fight.records import decode, decode_checkpoint, encode, encode_checkpoint
from fumbles.fight.state import Fight, after_all
from fumbles.fight.store import Store
from fumbles.session.recording import as_event
from fumbles.session.requests import Source
from fumbles.session.tracker import Tracker
from tests.support import load

NEXT = NextRound()


def roll(line, who="Bran"):
    system, *words = line.split()
    table = fumbles.load(system)
    return as_event(table, fumbles.roll(table, *words, seed=1), who)


def state(events):
    return after_all(Fight(), map(dated, events))


def dated(event):
    if isinstance(event, str):
        return Dated(roll(event))
    return Dated(event)


def effects(*events):
    return [
        (each["name"], each["until"], *filter(None, [each["target"], each["if"]]))
        for each in state(events).combatant("bran").to_json()["effects"]
    ]


def test_different_effects_add_up_and_the_same_one_only_renews():
    fight = state([roll("sw 2"), roll("sw 3", "BRAN"), roll("sw 2")])
    assert [(each.name, each.totals) for each in fight.affected] == [
        ("Bran", {"attack": -3, "damage": -1})
    ]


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


@pytest.mark.parametrize("order", [1, -1])
def test_the_certain_beats_the_conditional_and_the_longer_lifetime_wins(order):
    assert effects(*["sw 1", "sw 1 no-spare"][::order]) == [("disarmed", "next-round")]
    assert effects(*["sw 1 no-spare", "wall ac 11"][::order], NEXT, NEXT) == [
        ("disarmed", "cleared")
    ]


def test_effects_under_different_conditions_are_kept_apart():
    assert effects("wall ac 14", "wall ac 13")[1::2] == [
        ("disarmed", "cleared", {"item": False}),
        ("disarmed", "cleared", {"shield": False}),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_a_renewed_effect_is_kept_or_replaced_whole(order):
    load("""
        die: d2
        rows:
          1: {effect: {name: hurt, until: fight, totals: {attack: -4}}}
          2: {effect: {name: hurt, until: next-round, totals: {attack: -1}}}
    """)
    fight = state([*["table.yaml 1", "table.yaml 2"][::order], NEXT, NEXT])
    assert fight.combatant("Bran").totals == {"attack": -4}


def test_of_two_that_last_as_long_the_stronger_stays():
    load("""
        die: d2
        rows:
          1: {effect: {name: hurt, totals: {attack: -4}}}
          2: {effect: {name: hurt, totals: {attack: -1}}}
    """)
    assert state(["table.yaml 1", "sw 4", "table.yaml 2"]).combatant("Bran").totals == {
        "attack": -4
    }
    assert effects("table.yaml 1", "sw 4", "table.yaml 2")[0][0] == "hurt"


def test_a_conditional_effect_never_pushes_out_a_certain_one():
    assert effects("sw 1 no-spare", "wall ac 13")[::2] == [
        ("disarmed", "next-round"),
        ("disarmed", "cleared", {"shield": False}),
    ]


def test_clearing_one_effect_or_all():
    assert effects("sw 2", "sw 4", Cleared("Bran", "prone")) == [("strained", "fight")]
    assert effects("sw 2", "sw 4", Cleared("Bran", None)) == []


LINES = [
    "sw 1",
    "sw 2",
    "sw 5 target=Odo",
    "sw multi",
    "wall ac 13",
    "murphy ranged",
    "murphy fix 1",
]
events = st.lists(
    st.builds(roll, st.sampled_from(LINES), st.sampled_from(["Bran", "bran", "Orc"]))
    | st.sampled_from([NEXT, Ended(), Cleared("Bran", None), Cleared("Orc", "strained")]),
    max_size=6,
)


@settings(max_examples=40)
@given(events, events)
def test_any_steps_and_as_many_undos_change_nothing(tmp_path_factory, monkeypatch, earlier, later):
    monkeypatch.setattr("fumbles.fight.store._STEPS_TO_A_CHECKPOINT", 2)
    store = Store(tmp_path_factory.mktemp("fight") / "fights.sqlite")
    tracker = Tracker(store)
    for event in earlier + later:
        with store.visit() as visit, visit.transaction() as transaction:
            transaction.append(Dated(event))
    fight = tracker.fight()
    assert fight == state(earlier + later)
    assert decode_checkpoint(encode_checkpoint(fight)) == fight
    for event in reversed(later):
        assert tracker.undo().event == event
        assert decode(encode(Dated(event))).event == event
    assert tracker.fight() == state(earlier)
    with store.visit() as visit:
        assert [each.step.event for each in visit.steps(every=True)] == earlier


def test_events_of_two_kinds_are_never_equal():
    assert NextRound() != Ended()
    assert Removed(("Bran",)) != Ended(("Bran",))


STEPS = [
    *("party Bran shield", "party Bran/sword armed 1d8", "party Bran/bow missile", "foes rat1-2"),
    *("bran ac 11", "bran ac 5", "bran mi 18", "who=rat1/fang uc 5", "who=Odo ac 13 target=Bran"),
    *("but magic", "but bow", "but 1d6", "but who=Odo", "but not", "n", "n", "end", "undo"),
    *("scene unarmed", "out bran rat1-2", "back bran", "effect rat1-2 prone", "clear bran"),
    *("clear bran --one", "settle bran no-magic", "rename Bran Odo", "remove bran/bow"),
]


@settings(max_examples=12)
@given(st.lists(st.sampled_from(STEPS), min_size=10, max_size=25))
def test_any_evening_folds_to_the_same_with_and_without_checkpoints(
    tmp_path_factory, monkeypatch, lines
):
    monkeypatch.setattr("fumbles.fight.store._STEPS_TO_A_CHECKPOINT", 3)
    home = tmp_path_factory.mktemp("evening")
    monkeypatch.setenv("FUMBLE_HOME", str(home))
    game = Game(app.fumble, seed=1)
    game.use(Source("wall"))
    game.play([*STEPS[:4], *lines, "status", "party", "log"])
    with Store(home / "fights.sqlite").visit() as visit:
        steps = [each.step for each in visit.steps(every=True)]
        assert visit.fight() == after_all(Fight(), steps)
