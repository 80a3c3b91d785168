"""Effects that go stale, the scene, those who are out, and what is known of the target."""

import pytest

import fumbles
from fumbles.wording.fights import summary
from tests.support import CASES, effects_in, process, usual_ids, words_of, write

pytestmark = pytest.mark.usefixtures("band")

TARGET_LUCK = (CASES / "rules" / "target-luck.yaml").as_posix()
TIMED = (CASES / "rules" / "timed.yaml").as_posix()


def rounds_pass(cli, number):
    return [cli("fight next").out for _ in range(number)]


def picked(cli, words):
    rolls = (cli(f"roll wall {words} --seed {n} --json").json for n in range(16))
    return {each["outcomes"][0]["rolls"][0]["value"] for each in rolls}


def sides(band):
    return {each.name: each.side for each in band.fight().members}


# Stale effects.


def test_a_lost_attack_fades_once_the_next_round_has_passed(cli, band):
    cli("roll wall gil crowded 5")
    rounds_pass(cli, 1)
    assert summary(band.fight()) == "round 2 · Gil: lost-attack"
    assert rounds_pass(cli, 1) == ["Round 3. Probably over: lost-attack on Gil.\n"]
    assert summary(band.fight()) == "round 3"
    assert "lost-attack" not in cli("roll wall gil crowded 9").out
    assert "lost-attack" not in cli("fight").out
    assert cli("fight --json").json["combatants"][0]["effects"][0]["faded"] is True
    cli("fight clear lost-attack")
    assert effects_in(cli) == {"Gil": ["prone"]}


def test_blocked_vision_never_fades(cli):
    cli("roll sw gil 3")
    rounds_pass(cli, 5)
    assert cli("fight --json").json["combatants"][0]["totals"] == {"attack": -2}


@pytest.mark.parametrize(
    ("system", "fading"),
    [
        ("sw", {"prone", "disarmed"}),
        ("wall", {"prone", "disarmed", "shield-dropped", "item-dropped", "lost-attack"}),
        ("murphy", set()),
    ],
)
def test_which_effects_fade(system, fading):
    effects = (each for clause in fumbles.load(system).clauses() for each in clause.effects)
    assert all(effect.fades == (effect.name in fading) for effect in effects)


def test_what_has_faded_implies_nothing_and_counts_in_no_total(cli):
    write("die: d1\nrows: {1: {effect: {name: numb, fades: yes, totals: {damage: -2}}}}")
    cli("roll table.yaml bran")
    cli("roll wall bran crowded 13")
    rounds_pass(cli, 2)
    assert cli("fight --json").json["combatants"][0]["totals"] == {}
    assert "(d8+3)" in cli("roll wall bran crowded 1").out
    assert usual_ids(cli, "wall bran crowded 13") == ["J"]


def test_the_same_effect_again_is_fresh_whatever_has_faded(cli, band):
    cli("roll wall gil crowded 9")
    cli("roll wall gil crowded 5")
    rounds_pass(cli, 2)
    cli("roll wall gil crowded 9")
    cli("roll wall gil crowded 5")
    assert summary(band.fight()) == "round 3 · Gil: prone, lost-attack"


def test_a_long_fight_keeps_its_faded_stacks_as_one(cli, band):
    for _ in range(3):
        cli("roll wall gil crowded 5")
        rounds_pass(cli, 2)
    [lost] = band.fight().person("Gil").effects
    assert lost.height == 3


def test_an_effect_by_hand_fades_as_the_tables_one_does_unless_its_end_is_given(cli, band):
    cli("fight effect Gil prone")
    cli("fight effect Li prone --until cleared")
    rounds_pass(cli, 2)
    assert summary(band.fight()) == "round 3 · Li: prone"


def test_where_an_effect_changed_an_answer_the_other_case_is_shown_and_its_word_ends_it(cli):
    cli("roll wall bran crowded 13")
    shown = cli("roll wall bran crowded 13").out
    assert "Drop weapon · instead of Drop shield" in shown
    assert "A shield? Bran's shield falls to the ground.  but shield" in shown
    assert "The old effect (shield-dropped) is over." in cli("but shield 20").out
    assert effects_in(cli) == {}


def test_a_shield_that_is_still_on_the_ground_is_not_forgotten(cli):
    cli("roll wall bran crowded 13")
    rounds_pass(cli, 2)
    cli("roll wall bran crowded 13")
    cli("but no-shield")
    assert words_of(cli, "Bran") == ["shield"]


def test_one_of_a_stack_is_lifted_and_a_correction_does_not_bring_it_back(cli):
    for _ in range(3):
        cli("roll wall gil crowded 5")
    assert "Gil now: lost-attack ×2" in cli("fight clear Gil lost-attack --one").out
    cli("fight clear --one gil")
    cli("but isolated")
    assert effects_in(cli) == {"Gil": ["lost-attack"]}
    cli("fight clear lost-attack --one")
    cli("but crowded")
    assert effects_in(cli) == {}


# The scene.


def test_the_scene_beats_what_is_remembered_and_typed_words_beat_the_scene(cli, band):
    cli("fight scene unarmed crowded")
    assert summary(band.fight()) == "round 1 · scene unarmed crowded"
    fumble = cli("roll wall bran 1 --json").json
    assert fumble["scene"] == ["unarmed", "crowded"]
    assert [roll["label"] for roll in fumble["outcomes"][0]["rolls"]] == ["to hit"]
    assert usual_ids(cli, "sw gil 1") == ["multi"]
    assert usual_ids(cli, "wall gil armed 11") == ["I"]
    assert usual_ids(cli, "wall bran sword 11") == ["I"]


def test_a_fact_of_the_scene_beats_a_remembered_column_but_not_a_typed_one(cli):
    cli("fight scene no-weapon no-magic")
    assert "From the scene: no-weapon." in cli("roll wall gil crowded 11").out
    assert usual_ids(cli, "wall bran sword ac 18") == ["N"]


def test_a_scene_lasts_until_it_is_replaced_or_cleared_or_the_fight_ends(cli):
    cli("fight scene uc")
    assert cli("fight scene isolated --json").json["scene"] == ["isolated"]
    assert "The scene is isolated" in cli("fight scene").out
    assert "scene" not in cli("fight scene --clear --json").json
    cli("fight undo")
    assert "scene" not in cli("fight end --json").json


def test_a_roll_with_no_name_is_in_the_scene_too(cli):
    cli("fight scene crowded precarious")
    assert usual_ids(cli, "wall missile 9") == ["H"]
    assert "No weapon to drop" in process("play sw", stdin="scene unarm\n1\n").out


def test_the_scene_beats_a_tables_default_in_a_roll_with_no_name(cli):
    cli("fight scene unarmed skill=d12")
    assert "No weapon to drop" in cli("roll sw 1").out
    assert "No weapon to drop" in cli("roll sw standard 1").out
    assert "No weapon to drop" not in cli("roll sw armed 1").out
    assert cli("roll murphy feat --seed 1").out == cli("roll murphy feat skill=d12 --seed 1").out


@pytest.mark.parametrize(
    ("words", "phrase"),
    [("crowdd", "did you mean 'crowded'"), ("armed uc", "contradict"), ("--clear", "no scene")],
)
def test_a_scene_that_is_refused(cli, words, phrase):
    assert phrase in cli(f"fight scene {words}").err


# Out of the fight.


def test_someone_who_is_out_is_in_no_pick_and_off_the_bar_but_not_forgotten(cli, band):
    cli("roll wall bran crowded 11")
    assert cli("fight out bran Tess").out == "Bran and Tess are out of the fight.\n"
    assert picked(cli, "gil crowded 3") == {"Li"}
    assert summary(band.fight()) == "round 1"
    assert cli("fight --json").json["out"] == ["Bran", "Tess"]
    assert effects_in(cli) == {"Bran/sword": ["disarmed"]}


def test_with_everyone_out_there_is_no_ally_unless_one_is_named(cli):
    cli("fight out rat2-3")
    assert usual_ids(cli, "wall rat1 crowded 3") == ["L"]
    assert picked(cli, "rat1 crowded 3 ally=rat2") == {"rat2"}


@pytest.mark.parametrize("step", ["fight back Tess", "roll wall tess crowded 20", "fight end"])
def test_what_brings_someone_back(cli, band, step):
    cli("fight out Tess")
    cli(step)
    assert band.fight().out == []


def test_a_senseless_friend_still_bleeds_but_a_dead_foe_does_not(cli):
    for line in (f"roll {TIMED} 2 gil", f"roll {TIMED} 2 rat1", "fight out gil rat1"):
        cli(line)
    assert [each["who"] for each in cli("fight next --json").json["due"]] == ["Gil"]


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("out Tses", "did you mean 'Tess'"),
        ("out Bran/bow", "is a weapon"),
        ("out bat1-3", "nobody is called 'bat1'"),
        ("back Tess", "in the fight already"),
    ],
)
def test_who_cannot_go_out_or_come_back(cli, line, phrase):
    assert phrase in cli(f"fight {line}").err


# Names in a step.


def test_a_group_is_several_in_every_step(cli, band):
    cli("fight effect rat1-3 dazzled")
    assert effects_in(cli) == {"rat1": ["dazzled"], "rat2": ["dazzled"], "rat3": ["dazzled"]}
    cli("fight clear rat1-2 dazzled")
    cli("party rename rat1-3 bat4-6")
    assert effects_in(cli) == {"bat6": ["dazzled"]}
    cli("roll wall bat4 crowded 14")
    cli("fight settle bat4-6 no-item")
    assert effects_in(cli)["bat4"] == ["lost-attack"]
    assert "stands for several people" in cli("roll wall who=bat4-6 uc").err


def test_but_not_takes_a_group(cli):
    cli("roll wall rat1 crowded 3")
    assert cli("but not rat2-3 --json").json["outcomes"][0]["id"] == "L"


def test_a_group_does_not_bring_back_one_who_was_removed(cli):
    cli("party remove rat2")
    cli("fight effect rat1-3 dazzled")
    assert list(effects_in(cli)) == ["rat1", "rat3"]


@pytest.mark.parametrize("line", ["fight effect Troll dazed", "roll wall who=Troll uc 20"])
def test_a_step_never_invents_someone_in_silence(cli, line):
    assert "Troll is new, and on no side." in cli(line).out


def test_adding_a_word_moves_nobody_to_another_side(cli, band):
    cli("roll wall who=Troll uc 20")
    assert "--side party" in cli("party add Troll unarmed").out
    cli("party add rat1/pin armed")
    assert "rat4 is new." in cli("party add rat1-4 no-shield").out
    assert {name: sides(band)[name] for name in ("Troll", "rat1", "rat1/pin", "rat4")} == {
        "Troll": None,
        "rat1": "foes",
        "rat1/pin": "foes",
        "rat4": "foes",
    }
    assert "rat1 changed sides." in cli("party add rat1 --side party").out
    assert sides(band)["rat1/pin"] == "party"


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("add Ally", "'Ally' is also a word of sw; in a roll, write who=Ally"),
        ("add Magic armed", "'Magic' is also a word of wall; in a roll, write who=Magic"),
        ("add End", "'End' is also a command at the prompt; in a roll, write who=End"),
        ("add Wall", "'Wall' is also a table's name; in a roll, write who=Wall"),
        ("add Bran/spare", "'spare' is also a word of sw; in a roll, write who=Bran/spare"),
        ("rename Gil Next", "'Next' is also a command at the prompt; in a roll, write who=Next"),
    ],
)
def test_a_name_that_means_something_else_too_is_warned_of(cli, line, warning):
    run = cli(f"party {line}")
    assert run.status == 0
    assert run.err == f"fumble: {warning}\n"


@pytest.mark.parametrize(
    "line",
    [
        *(
            "fight scene crowded",
            "fight out rat1-2",
            "fight back tess",
            "fight effect rat1-3 dazed",
        ),
        *("fight clear gil --one", "fight clear bran", "party add Odo/bow", "party remove Bran"),
        *("party rename Bran Brand", "roll wall bran sword crowded 20", "roll sw tess 5"),
    ],
)
def test_every_step_is_taken_back_by_one_undo(cli, band, line):
    for earlier in ("gil crowded 5", "gil crowded 5", "bran crowded 9", "bran crowded 11"):
        cli(f"roll wall {earlier}")
    cli("fight out tess")
    before = band.fight()
    assert cli(line).status == 0
    assert (band.fight().people, band.fight().scene) != (before.people, before.scene)
    assert cli("fight undo").out.startswith("Took back")
    assert band.fight() == before


# The target.


def test_the_reeling_die_is_the_targets(cli):
    cli("party add rat1 reeling-die=d6")
    cli("party add Li reeling-die=d4")
    assert "with a d8 (up from d6)" in cli("roll murphy li pen rat1").out
    assert "with a d10 (up from d8)" in cli("roll murphy li pen").out


def test_a_reeling_target_snaps_out_of_it(cli):
    cli("fight effect rat1 reeling")
    cli("fight effect Li reeling")
    assert "rat1 is no longer reeling." in cli("roll murphy li melee rat1").out
    assert effects_in(cli) == {"Li": ["reeling"]}
    assert "Reeling? The foe rallies" in cli("roll murphy li melee rat1").out


def test_a_case_that_only_takes_the_last_sentence_away_says_so(cli):
    cli("fight effect rat1 reeling")
    assert "Not Reeling? Skip the last sentence." in cli("roll murphy li melee rat1").out


def test_a_target_who_was_remembered_as_reeling_snaps_out_for_good(cli):
    cli("party add rat1 reeling")
    assert "Remembered: reeling." in cli("roll murphy li melee rat1").out
    assert words_of(cli, "rat1") == ["unarmed"]


def test_a_number_of_the_target_is_remembered_from_and_for_the_target(cli):
    cli(f"party add Tess luck=2 --system {TARGET_LUCK}")
    cli(f"party add rat1 luck=-3 --system {TARGET_LUCK}")
    assert cli(f"roll {TARGET_LUCK} rat1 tess 4 --json").json["roll"]["total"] == 6
    assert "Remembered for Tess: luck=1." in cli("but luck=1").out
    assert cli(f"roll {TARGET_LUCK} rat1 4 --json").json["roll"]["total"] == 4


# Odds, and the library.


@pytest.mark.parametrize(
    ("known", "typed"),
    [
        ("wall bran", "wall armed magic shield"),
        ("wall bran bow crowded", "wall mc shield"),
        ("sw li", "sw no-weapon"),
        ("sw li --remedies", "sw no-weapon --remedies"),
    ],
)
def test_the_odds_use_what_is_known_of_someone(cli, known, typed):
    def figures(words):
        return [(each["column"], each["kinds"]) for each in cli(f"odds {words} --json").objects]

    assert figures(known) == figures(typed)


def test_the_odds_say_whose_they_are_and_record_nothing(cli, band):
    assert "Bran's sword" in cli("odds wall bran").out
    assert "Bran's sword" in cli("odds sw wall bran").out
    assert "nobody is called 'Pim'" in cli("odds wall who=Pim").err
    assert "belongs to a roll" in cli("odds wall bran 18").err
    assert band.fight().round is None


def test_every_step_is_in_the_library(band):
    wall = fumbles.load("wall")
    assert band.scene("crowded").after.scene == ("crowded",)
    assert band.out("rat1-2", "Tess").after.out == ["Tess", "rat1", "rat2"]
    assert band.back("rat1-3").after.out == ["Tess"]
    assert [band.roll(wall, "bran", "bow", 5).weapon for _ in range(2)] == ["bow", "bow"]
    assert len(band.clear("Bran", one=True).after.to_json()["combatants"][0]["effects"]) == 1
    [odds] = band.odds(wall, "bran", "sword")
    assert odds.kinds["broken"].each.exact == 0
    assert band.scene().after.scene == ()


# Names in a roll, and corrections.


def test_a_group_or_a_weapon_among_the_names_of_a_roll_stands_for_people(cli):
    assert picked(cli, "gil crowded 2 near=rat1-3") == {"rat1", "rat2", "rat3"}
    assert picked(cli, "gil crowded 3 ally=Bran/bow") == {"Bran"}


def test_a_name_that_could_be_no_group_is_a_name(cli):
    cli("roll sw 3 who=T800-1")
    cli("fight effect T900-1 dazed")
    assert list(effects_in(cli)) == ["T800-1", "T900-1"]


def test_a_correction_leaves_out_whoever_went_out_since_and_keeps_its_pick(cli, band):
    hit = cli("roll wall gil crowded 3 --json").json["outcomes"][0]["rolls"][0]["value"]
    cli(f"fight out gil {hit}")
    for word in ("1d6", "1d4"):
        assert f"Gil strikes at {hit}" in cli(f"but {word}").out
    assert set(band.fight().out) == {"Gil", hit}
