"""`but`, which puts the last roll right with the same dice."""

from pathlib import Path

import pytest

import fumbles
from tests.support import CASES, ROOT, process, words_of, write

RULES = (CASES / "rules").as_posix()
HEROIC = (ROOT / "tables" / "examples" / "heroic.yaml").as_posix()
SEEDS = range(12)


@pytest.fixture(autouse=True)
def party(cli):
    cli("party add Bran armed")
    cli("party add Odo missile no-shield")
    cli("party add Pim armed")
    cli("party add orc1-2 armed --side foes")


def leading(fumble):
    return [outcome for outcome in fumble["outcomes"] if outcome.get("usual")]


def rolls(fumble):
    return {roll["label"]: roll["value"] for each in leading(fumble) for roll in each["rolls"]}


def effects(cli):
    found = cli("fight --json").json["combatants"]
    return {each["name"]: [effect["name"] for effect in each["effects"]] for each in found}


def everything(cli):
    return [cli(f"{view} --json").out for view in ("party", "fight", "fight log --all")]


@pytest.mark.parametrize(
    ("roll", "but", "ids", "expected"),
    [
        ("crowded 3", "no-ally", ["L"], {}),
        ("crowded 18", "magic", ["I"], {"Bran": ["disarmed"]}),
        ("crowded 18 magic", "not magic", ["N"], {"Bran": ["weapon-broken"]}),
        ("crowded 8", "isolated", ["I"], {"Bran": ["disarmed"]}),
        ("crowded 9", "11", ["I"], {"Bran": ["disarmed"]}),
        ("crowded 3 17", "9", ["G"], {"Bran": ["prone"]}),
        ("crowded 11", "who=pim", ["I"], {"Pim": ["disarmed"]}),
        ("crowded 11", "pim", ["I"], {"Pim": ["disarmed"]}),
        ("crowded 10", "who=odo", ["P"], {}),
        ("18", "no-magic", ["N"], {"Bran": ["weapon-broken"]}),
        ("crowded 8", "--modifier 1", ["G"], {"Bran": ["prone"]}),
    ],
)
def test_the_roll_and_its_effects_are_replaced_in_one_step(cli, roll, but, ids, expected):
    cli(f"roll wall bran {roll}")
    before = everything(cli)
    corrected = cli(f"but {but} --json").json
    assert [outcome["id"] for outcome in leading(corrected)] == ids
    assert effects(cli) == expected
    assert cli("fight log --json").json == {"round": 1, **corrected}
    assert cli("fight undo").out.startswith("Took back the correction of")
    assert everything(cli) == before


def test_the_answer_says_what_was_taken_back_and_what_was_remembered(cli):
    cli("roll wall bran 18")
    assert cli("but magic").out.splitlines()[-2:] == [
        "Bran now: disarmed (until picked up)",
        "Taken back: weapon-broken on Bran. Remembered for Bran: magic.",
    ]
    assert cli("but 9 --brief").out.count("\n") == 1


# The dice.


@pytest.mark.parametrize("seed", SEEDS)
def test_every_die_keeps_its_face_through_any_number_of_corrections(cli, seed):
    first = rolls(cli(f"roll wall bran crowded 3 1d100 --seed {seed} --json").json)
    for words in ("no-ally", "9", "isolated", "crowded 4"):
        cli(f"but {words}")
    again = rolls(cli("but 3 ally 1d100+5 --json").json)
    assert again == {**first, "damage": first["damage"] + 5}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_die_that_fumble_rolled_stays_in_another_column(cli, seed):
    rolled = cli(f"roll wall bran crowded --seed {seed} --json").json["roll"]
    assert cli("but isolated --json").json["roll"] == rolled


@pytest.mark.parametrize("known", ["", "ally"])
def test_the_damage_is_one_roll_whoever_takes_it(cli, known):
    first = rolls(cli(f"roll sw bran 6 d1000 {known} --json").json)
    assert rolls(cli("but no-ally --json").json) == {"half damage": first["half damage"]}


def test_a_case_that_comes_or_goes_takes_no_die_from_another(cli):
    write("""
        die: d1
        inputs: {wet: {fact: Rain}}
        rows: {1: {clauses: [{if: wet, text: "Slide [[d9999]]."}, {text: "Fall [[d9999]]."}]}}
    """)
    [fall] = cli("roll table.yaml bran no-wet --seed 1 --json").json["outcomes"]
    slide, same_fall = cli("but wet --seed 2 --json").json["outcomes"]
    assert same_fall == fall
    assert slide["rolls"] != fall["rolls"]
    assert cli("but no-wet --json").json["outcomes"] == [fall]


@pytest.mark.parametrize("seed", SEEDS)
def test_chained_rolls_keep_their_faces(cli, seed):
    first = cli(f"roll {RULES}/skill.yaml bran 10 --seed {seed} --json").json
    assert cli("but skill=20 --json").json["outcomes"] == first["outcomes"]


def test_a_bonus_can_turn_a_save_without_rolling_it_again(cli):
    cli(f"roll {HEROIC} bran melee 4 10")
    assert effects(cli) == {"Bran": ["prone"]}
    assert rolls(cli("but save=2 --json").json) == {"Reflex save": 12}
    assert effects(cli) == {}


def test_only_a_number_that_was_typed_outlasts_a_change_of_die(cli):
    cli(f"roll {RULES}/luck.yaml bran light 6")
    assert cli("but heavy --json").json["roll"]["natural"] == 6
    assert "cannot be a roll of d4" in cli("but bare").err
    cli(f"roll {RULES}/luck.yaml bran bare")
    naturals = set()
    for seed in SEEDS:
        naturals.add(cli(f"but heavy --seed {seed} --json").json["roll"]["natural"])
        cli("fight undo")
    assert max(naturals) > 4


@pytest.mark.parametrize("seed", SEEDS)
def test_the_confirming_roll_is_not_made_twice(cli, seed):
    first = cli(f"roll sw bran --confirm 11 --seed {seed} --json").json
    assert cli("but spare --json").json["confirm"] == first["confirm"]
    cli("but 2")
    assert "confirm" not in cli("but no-spare --json").json


def test_columns_that_were_shown_together_keep_their_dice(cli):
    write("d1,Alpha,Beta\n1,You take 1d9999 damage now.,You fly 1d9999 feet away.", "t.csv")
    _, beta = cli("roll t.csv bran --json").json["outcomes"]
    [alone] = cli("but beta --json").json["outcomes"]
    assert alone["rolls"] == beta["rolls"]


# Picks.


def test_a_pick_is_put_in_doubt_only_if_it_came_from_the_sides(cli):
    shown = cli("roll wall orc1 crowded 3").out
    assert "Is orc2 too far away?  but not orc2" in shown
    assert "too far away?" in cli("roll wall bran crowded 2").out
    assert "too far" not in cli("roll wall bran crowded 3 ally=Odo,Pim").out


def test_so_are_names_that_are_offered_to_choose_from(cli):
    shown = cli("roll wall bran crowded 8").out
    assert "Is one of them too far away?  but not NAME" in shown
    assert "free attack on Pim." in cli("but not odo").out
    assert "Bran is in nobody's way." in cli("but not").out


@pytest.mark.parametrize("seed", SEEDS)
def test_not_picks_someone_else_until_nobody_is_left(cli, seed):
    first = rolls(cli(f"roll wall bran crowded 3 --seed {seed} --json").json)
    second = rolls(cli(f"but not {first['ally'].lower()} --json").json)
    assert {first["ally"], second["ally"]} == {"Odo", "Pim"}
    assert second["to hit"] == first["to hit"]
    assert [outcome["id"] for outcome in leading(cli("but not --json").json)] == ["L"]
    assert rolls(cli("but ally=Odo --json").json)["ally"] == "Odo"


@pytest.mark.parametrize("words", ["not odo pim orc1", "not odo,pim not @orc1"])
def test_not_takes_several_names(cli, words):
    cli("roll wall bran crowded 2")
    corrected = cli(f"but {words} --json").json
    assert corrected["who"] == "Bran"
    assert rolls(corrected)["who"] == "orc2"


# What is remembered.


def test_a_word_to_keep_takes_the_place_of_the_old_one(cli):
    cli("roll wall odo ac 13")
    cli("but shield 1d6 no-ally isolated")
    cli("but 1d8+3")
    assert words_of(cli, "Odo") == ["missile", "shield", "damage=1d8+3"]
    cli("fight undo")
    cli("fight undo")
    assert words_of(cli, "Odo") == ["missile", "no-shield"]


def test_what_was_learned_of_one_person_never_passes_to_another(cli):
    cli("roll wall bran 18")
    cli("but magic")
    assert "Forgotten for Bran: magic." in cli("but who=pim 1d6").out
    assert words_of(cli, "Bran") == ["armed"]
    assert words_of(cli, "Pim") == ["armed", "damage=1d6"]


def test_a_word_that_the_party_has_since_replaced_stays_replaced(cli):
    for line in ("roll wall bran 18", "but magic", "party add bran no-magic", "but 19"):
        cli(line)
    assert words_of(cli, "Bran") == ["armed", "no-magic"]
    assert effects(cli) == {"Bran": ["weapon-broken"]}


def test_a_spare_is_of_the_moment(cli):
    cli("roll sw bran 1")
    cli("but spare")
    assert words_of(cli, "Bran") == ["armed"]


# The fight around the roll.


def test_the_roll_is_made_again_without_its_own_effects(cli):
    cli("roll wall bran 11")
    assert leading(cli("but 18 --json").json)[0]["id"] == "N"


def test_an_effect_that_the_roll_ended_or_renewed_is_there_again(cli):
    cli("roll murphy ranged bran")
    cli("roll murphy repair bran 5")
    cli("but 1")
    assert effects(cli) == {"Bran": ["wrecked"]}
    for line in ("roll sw pim 2", "roll sw pim 2", "but 4"):
        cli(line)
    assert effects(cli)["Pim"] == ["strained", "prone"]


def test_the_steps_since_the_roll_stay_and_count(cli):
    cli("roll wall bran crowded 13 ally=Odo")
    for line in ("fight settle bran no-shield", "party rename Bran Brand", "party rename Odo Otto"):
        cli(line)
    cli("fight effect pim dazed")
    assert [outcome["id"] for outcome in cli("but 1d6 --json").json["outcomes"]] == ["I"]
    assert effects(cli) == {"Brand": ["disarmed"], "Pim": ["dazed"]}
    assert rolls(cli("but 3 --json").json)["ally"] == "Otto"


@pytest.mark.parametrize("clear", ["prone", "bran"])
def test_an_effect_that_was_cleared_since_does_not_come_back(cli, clear):
    for line in ("roll wall bran 9", f"fight clear {clear}", "but 1d8", "but target=orc1"):
        cli(line)
    assert effects(cli) == {}
    cli("but who=pim")
    assert effects(cli) == {"Pim": ["prone"]}


def test_a_target_can_be_named_afterwards(cli):
    cli(f"roll {RULES}/timed.yaml bran 4")
    cli("but target=orc1")
    assert effects(cli) == {"orc1": ["heartened"]}
    assert "target" not in cli("but who=orc1 --json").json


def test_with_no_words_it_only_shows_the_roll_again(cli):
    cli("roll wall bran crowded 3")
    assert "Ruling: The ally is random" in cli("but --full").out
    assert cli("fight undo").out.startswith("Took back Bran's roll")


def test_nor_does_it_record_what_the_party_has_changed_since(cli):
    cli("roll wall bran 18")
    cli("party add bran magic")
    before = everything(cli)
    assert "The fight is unchanged." in cli("but --brief").err
    assert everything(cli) == before


# What is refused.


@pytest.mark.parametrize(
    ("step", "but", "status", "phrase"),
    [
        ("fight next", "magic", 1, "another round"),
        ("fight end", "magic", 1, "has ended"),
        ("fight undo", "magic", 1, "no roll to put right"),
        ("party remove bran", "magic", 1, "Bran has been removed"),
        ("fight", "", 2, "what was different"),
        ("fight", "magik", 2, "did you mean 'magic'"),
        ("fight", "magic no-magic", 2, "contradict"),
        ("fight", "crowded 21", 2, "a d20 shows 1 to 20"),
        ("fight", "3", 2, "needs the situation"),
        ("fight", "not", 2, "picked no one person"),
        ("fight", "not bran", 2, "who=NAME"),
        ("fight", "not oddo", 2, "did you mean 'Odo'"),
        ("fight", "magic --json --brief", 2, "keep one"),
    ],
)
def test_a_correction_that_is_refused_changes_nothing(cli, step, but, status, phrase):
    cli("roll wall bran 18")
    cli(step)
    before = everything(cli)
    run = cli(f"but {but}")
    assert run.status == status
    assert phrase in run.err
    assert run.out == ""
    assert everything(cli) == before


@pytest.mark.parametrize("changed", ["table.yaml", "home/tables/base.yaml"])
@pytest.mark.parametrize("change", [Path.unlink, lambda path: write("title: New", str(path))])
def test_a_table_that_has_changed_is_refused(cli, changed, change):
    write("die: d2\nrows: {1: A., 2: B.}", "home/tables/base.yaml")
    cli(f"roll {write('extends: base')} bran 1")
    before = everything(cli)
    change(Path(changed))
    assert "has changed or moved" in cli("but 2").err
    assert everything(cli) == before


def test_a_row_that_was_reworded_is_a_change(cli):
    name = write("die: d2\nrows: {1: A., 2: B.}")
    cli(f"roll {name} bran 1")
    write("die: d2\nrows: {1: A., 2: C.}")
    assert "has changed or moved" in cli("but 2").err


def test_a_file_is_found_again_from_another_folder_and_read_in_the_same_way(cli, monkeypatch):
    write("# One\n1. A.\n2. B.\n\n# Two\n2-6. Low.\n7-12. High.", "notes.md")
    cli("roll notes.md --table Two --die 2d6 bran 3")
    monkeypatch.chdir("home")
    assert cli("but 8 --json").json["outcomes"][0]["text"] == "High."


def test_someone_who_was_removed_can_turn_out_not_to_have_fumbled(cli):
    for line in ("roll wall ac 9 who=Nobody", "party remove Nobody", "but who=pim"):
        assert cli(line).status == 0
    assert effects(cli) == {"Pim": ["prone"]}


def test_an_earlier_fall_that_was_cleared_does_not_stop_a_new_one(cli):
    for line in ("roll wall bran 9", "roll wall bran 20", "fight clear prone", "but 9"):
        cli(line)
    assert effects(cli) == {"Bran": ["prone"]}


def test_a_slip_that_was_mended_by_a_rename_is_put_right_for_whom_it_meant(cli):
    for line in ("roll wall ac 18 who=Brna", "party rename Brna Bran", "but magic"):
        cli(line)
    assert effects(cli) == {"Bran": ["disarmed"]}
    assert words_of(cli, "Bran") == ["armed", "magic"]


# At the prompt, and in the library.


def test_the_prompt_puts_a_roll_with_no_name_right_and_records_it_once_it_has_one(cli):
    run = process("play wall", "bran 9\nac 18 --brief\nbut magic\nbut who=pim\nbut 10")
    assert run.err == ""
    assert "The attacker's weapon falls" in run.out
    assert [each["who"] for each in cli("fight log --json").objects] == ["Bran", "Pim"]
    assert effects(cli) == {"Bran": ["prone"], "Pim": ["prone"]}
    assert words_of(cli, "Pim") == ["armed", "magic"]


def test_undo_takes_back_the_correction_of_a_roll_with_no_name(cli):
    lines = ["ac 18", "but 9", "effect pim dazed", "undo", "undo", "but who=bran"]
    assert "the roll with no name" in process("play wall", "\n".join(lines)).out
    assert effects(cli) == {"Bran": ["weapon-broken", "disarmed"]}
    assert len(cli("party --json").objects) == 5


def test_a_roll_with_no_name_is_past_putting_right_in_the_next_round(cli):
    run = process("play wall", "ac 18\nn\nbut who=bran")
    assert "another round" in run.err
    assert effects(cli) == {}


def test_the_library_has_it():
    tracker = fumbles.track()
    tracker.roll(fumbles.load("wall"), "bran", "crowded", 13)
    assert tracker.but("no-shield").outcomes[0].id == "I"
    assert tracker.but(9).result.title == "Fall down"
    [bran] = tracker.undo().after.to_json()["combatants"]
    assert [effect["name"] for effect in bran["effects"]] == ["disarmed"]
    with pytest.raises(fumbles.UsageError, match="each of words"):
        tracker.but(None)


def test_a_new_weapon_can_stand_for_one_that_was_typed_with_a_slash(cli):
    cli("party add Odo/sword")
    cli("roll sw 2 who=Kit/bow")
    assert cli("but sword --json").json["who"] == "Kit/sword"


@pytest.mark.parametrize(
    ("since", "is_dazed"), [("fight", True), ("but 3", True), ("fight clear Bran dazed", False)]
)
def test_an_effect_given_after_the_roll_is_still_after_its_correction(cli, since, is_dazed):
    cli("roll sw 2 who=Bran")
    cli("fight effect Bran dazed --until next-attack damage=-3")
    cli(since)
    assert "counted" not in cli("but 6 damage=1d4 --json").json
    assert ("dazed" in cli("fight").out) == is_dazed


def test_an_undo_that_cannot_be_written_takes_back_no_other_step(cli, monkeypatch):
    def fail(*_):
        raise fumbles.StoreError("the disk is full")

    cli("party add Bran")
    cli("roll sw 2")
    cli("but 3")
    monkeypatch.setattr("fumbles.api.tracker.keep_nameless", fail)
    assert "the disk is full" in cli("fight undo").err
    assert "Bran" in cli("party").out


def test_a_total_is_given_only_once(cli):
    assert "keep one" in cli("fight effect Bran dazed attack=1 attack=2").err
