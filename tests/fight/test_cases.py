"""Small stories, each of which once gave a wrong answer."""

import shutil

import pytest

from tests.support import CASES, effects_in, posix_only, process, usual_ids, words_of

WILL = (CASES / "fight" / "will.yaml").as_posix()


@pytest.fixture
def wren(cli):
    cli("party add Wren/bow missile")
    cli("party add Wren/sword armed")


def test_but_puts_a_roll_with_no_name_right_and_leaves_the_one_before_alone(cli):
    cli("roll wall ac 18 who=Bran")
    before = [cli(f"{view} --json").out for view in ("party", "fight", "fight log")]
    cli("roll wall ac 13")
    header, headline, *_ = cli("but no-shield").out.splitlines()
    assert header == "Wall · armed, crowded · d20 = 13 (J)"
    assert headline == "Drop weapon · instead of Drop shield (J)"
    assert [cli(f"{view} --json").out for view in ("party", "fight", "fight log")] == before


def test_a_newcomers_first_roll_can_be_put_right_and_starts_no_fight(cli):
    assert cli("roll --system sw --roll 6").out.endswith("  but no-ally\n")
    assert "The attacker takes half damage." in cli("but no-ally").out
    assert cli("fight log --json").out == ""
    assert cli("fight --json").json["round"] is None


def test_keep_needs_a_name_for_a_roll_that_had_none(cli):
    cli(f"roll {WILL} 2 who=Bran")
    cli(f"roll {WILL} 1")
    assert "the last roll had no name" in cli("fight keep 2").err
    assert effects_in(cli) == {"Bran": ["afraid"]}
    cli("fight keep 2 Odo")
    assert effects_in(cli) == {"Bran": ["afraid"], "Odo": ["the-attacker-is-shaken"]}


def test_undo_at_the_prompt_takes_back_a_roll_with_no_name(cli):
    run = process("play wall", "ac 18 who=Bran\nac9\nundo")
    assert run.out.endswith("Took back the roll with no name.\n")
    assert [each["who"] for each in cli("fight log --json").objects] == ["Bran"]


def test_the_scene_counts_in_a_roll_that_gives_its_whole_column(cli):
    cli("fight scene crowded no-shield")
    assert usual_ids(cli, "wall armed crowded 13") == ["I"]


def test_a_roll_with_no_name_says_that_the_store_is_damaged(cli, home):
    cli("fight scene no-weapon")
    with (home / "fights.sqlite").open("r+b") as store:
        store.write(b"spoilt")
    run = cli("roll sw 1")
    assert run.status == 0
    assert "Weapon dropped" in run.out
    assert "is damaged" in run.err


def test_a_store_with_a_sector_of_zeros_is_damaged(cli, home):
    home.mkdir()
    shutil.copy(CASES / "fight" / "zeroed-sector.sqlite", home / "fights.sqlite")
    run = cli("fight log --all")
    assert run.status == 1
    assert "is damaged" in run.err


def test_a_rename_changes_no_word_of_a_rule(cli):
    cli(f"roll {WILL} 1 who=Will")
    cli("party rename Will Bill")
    [outcome] = cli("fight log --json").json["outcomes"]
    assert outcome["text"] == "Bill is shaken. Make a Will save or flee."


def test_a_guess_at_the_weapon_is_pointed_out_where_it_mattered(cli, wren):
    shown = cli("roll wall wren crowded 19").out
    assert "\nNever mind\n" in shown
    assert "\nWith the sword? Break weapon.  but sword\n" in shown


def test_and_not_where_both_weapons_come_to_the_same(cli, wren):
    assert "sword" not in cli("roll wall wren crowded 5").out


def test_so_is_a_column_that_the_scene_chose(cli):
    cli("party add barkeep armed --side foes")
    cli("fight scene unarmed crowded")
    shown = cli("roll wall barkeep 18").out
    assert shown.startswith("barkeep · Wall · unarmed, crowded")
    assert "\nArmed? Break weapon.  but armed\n" in shown
    assert words_of(cli, "barkeep") == ["armed"]


def test_no_effect_seems_to_have_anothers_lifetime(cli):
    cli("roll sw 2 who=Li")
    shown = cli("roll sw multi li").out
    assert "· lost-attack (through round 2) · still strained\n" in shown


def test_dice_for_the_rounds_may_come_to_less_than_nothing(cli):
    runs = [cli("fight effect Odo dazed --rounds 1d4-2") for _ in range(20)]
    assert [run.err for run in runs] == [""] * 20
    [odo, gil] = cli("fight effect Gil dazed --rounds 1d1-2 --json").json["combatants"]
    assert odo["effects"][0]["last_round"] in (1, 2, 3)
    assert gil["effects"][0]["last_round"] == 1


@posix_only
def test_piped_lines_that_cannot_be_recorded_end_in_status_1():
    import resource

    run = process(
        "play sw",
        "2 who=Bran\nhelp",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert "not recorded" in run.err
    assert run.status == 1
