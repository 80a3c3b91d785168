"""A roll with no name is the last roll too, though it is no step of the fight."""

import pytest

import fumbles
from tests.support import Terminal, effects_in, posix_only, process, words_of, write


def headline(run):
    return run.out.splitlines()[1].partition(" · ")[0]


def fill_the_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def test_it_makes_no_store(cli, home):
    cli("roll sw 6")
    cli("but no-ally")
    assert [path.name for path in home.iterdir()] == ["fights-last-roll.json"]


def test_it_keeps_its_dice_through_every_correction(cli):
    [first] = cli("roll sw 6 d1000 no-ally --json").json["outcomes"]
    cli("but 2")
    assert cli("but 6 --json").json["outcomes"] == [first]


def test_a_name_records_it_with_all_that_was_said_since(cli):
    for line in ("roll wall ac 18", "but magic", "but who=Bran"):
        cli(line)
    assert effects_in(cli) == {"Bran": ["disarmed"]}
    assert words_of(cli, "Bran") == ["magic"]
    assert cli("but 9 --json").json["who"] == "Bran"
    assert len(cli("fight log --json").objects) == 1


def test_a_later_roll_with_a_name_takes_its_place(cli):
    cli("roll sw 6")
    fumbles.track().roll(fumbles.load("sw"), "who=Bran", 2)
    assert cli("but 4 --json").json["who"] == "Bran"


def test_a_count_and_the_librarys_roll_keep_nothing(cli):
    cli("roll sw 6")
    assert "but " not in cli("roll sw --count 30").out
    fumbles.roll("wall", "ac", 9)
    assert headline(cli("but no-ally")) == "Wild blow"


def test_a_count_is_in_the_scene(cli):
    cli("fight scene no-weapon")
    rolled = cli("roll sw --count 30 --seed 1 --json").objects
    assert {each["outcomes"][0]["id"] for each in rolled if each["roll"]["total"] == 1} == {"multi"}


def test_each_campaign_has_its_own(cli):
    cli("roll sw 6")
    cli("campaign keep")
    assert "no roll to put right" in cli("but no-ally").err


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("fight next", "another round"),
        ("fight end", "the fight has ended"),
        ("fight rest 1h", "time has passed"),
        ("fight keep Bran", "has been kept on Bran"),
        ("party rename Will Bill", "Will has been renamed"),
    ],
)
def test_it_is_past_putting_right_until_the_step_that_overtook_it_is_undone(cli, step, cause):
    for line in ("party add Will", "roll sw 2 who=Bran", "roll sw 6 ally=Will", step):
        cli(line)
    assert cause in cli("but 4").err
    cli("fight undo")
    assert "Will takes half damage" in cli("but --full").out


def test_other_steps_leave_it_open(cli):
    for line in ("party add Will", "roll sw 6", "party rename Will Bill", "fight effect Bill ill"):
        cli(line)
    assert headline(cli("but no-ally")) == "Wild blow"


@pytest.mark.parametrize("named", ["but who=Odo", "roll wall ac 9 who=Odo"])
def test_it_is_the_last_roll_again_once_a_later_one_is_undone(cli, named):
    for line in ("roll wall ac 13 who=Bran", "roll wall ac 18", named, "fight undo"):
        cli(line)
    corrected = cli("but magic --json").json
    assert (corrected.get("who"), corrected["roll"]["total"]) == (None, 18)
    assert "magic" not in cli("party").out


def test_it_stays_behind_a_later_roll_though_earlier_steps_were_undone_between(cli):
    for line in ("party add Odo", "roll sw 6", "fight undo", "roll sw 2 who=Bran"):
        cli(line)
    assert cli("but 4 --json").json["who"] == "Bran"


def test_the_librarys_undo_takes_back_its_correction(cli):
    cli("party add Bran")
    cli("roll sw 6")
    tracker = fumbles.track()
    tracker.but(4)
    assert tracker.undo().after.names == ["Bran"]
    assert headline(cli("but --full")) == "Wild blow"


def test_in_a_shell_undo_takes_back_its_corrections_and_then_the_fights_steps(cli):
    for line in ("roll sw 2 who=Bran", "roll sw 6", "but 3", "but 4"):
        cli(line)
    assert cli("fight undo").out == "Took back the correction of the roll with no name.\n"
    assert headline(cli("but --full")) == "Vision blocked"
    cli("fight undo")
    assert cli("fight undo").out == "Took back Bran's roll (Strain).\n"


def test_at_the_prompt_a_later_step_is_undone_first(cli):
    run = process("play sw", "2 who=Bran\n6\neffect Bran dazed\nundo\nundo\nbut 4")
    assert "Took back dazed for Bran." in run.out
    assert "Took back the roll with no name." in run.out
    assert effects_in(cli) == {"Bran": ["prone"]}


def test_keep_pins_what_was_shown_though_the_scene_has_changed(cli):
    for line in (
        "fight scene crowded",
        "roll wall armed 13",
        "fight scene no-shield",
        "fight keep Odo",
    ):
        cli(line)
    assert effects_in(cli) == {"Odo": ["drop-shield"]}


def test_keep_does_not_reach_into_an_ended_fight(cli):
    for line in ("roll sw 2 who=Bran", "roll sw 4", "fight end"):
        cli(line)
    assert "no roll to keep" in cli("fight keep Bran").err


@posix_only
def test_keep_asks_a_person_whose_it_is(cli):
    cli("party add Brannoc")
    cli("roll sw 4")
    terminal = Terminal("fight keep 2")
    terminal.wait_for("Whose is it?")
    terminal.type("bran\n")
    assert terminal.finish() == 0
    assert effects_in(cli) == {"Brannoc": ["fall"]}


def test_a_table_that_has_changed_is_refused(cli):
    cli(f"roll {write('{die: d2, rows: {1: A., 2: B.}}')} 1")
    write("{die: d2, rows: {1: A., 2: C.}}")
    assert "has changed or moved" in cli("but 2").err


@posix_only
def test_one_that_cannot_be_kept_is_shown_and_but_goes_to_no_earlier_roll(cli):
    cli("roll sw 2 who=Bran")
    run = process("roll sw 6", preexec_fn=fill_the_disk)
    assert run.status == 0
    assert run.out.endswith("(ruling)  no-ally\n")
    assert "'but' cannot put this roll right" in run.err
    assert "could not be kept" in cli("but 4").err
    assert effects_in(cli) == {"Bran": ["strained"]}


@posix_only
def test_nor_does_but_go_past_a_roll_with_a_name_that_was_not_recorded(cli):
    cli("roll sw 2 who=Bran")
    assert process("roll sw 6 who=Odo", preexec_fn=fill_the_disk).status == 1
    assert "could not be kept" in cli("but 4").err
    cli("roll sw 6 who=Odo")
    assert cli("but 4 --json").json["who"] == "Odo"


@posix_only
def test_a_correction_that_was_not_recorded_can_be_tried_again(cli):
    cli("roll sw 2 who=Bran")
    cli("roll sw 6")
    assert process("but who=Odo", preexec_fn=fill_the_disk).status == 1
    assert cli("but who=Odo --json").json["roll"]["total"] == 6


def test_a_damaged_file_is_named(cli, home):
    cli("roll sw 6")
    (home / "fights-last-roll.json").write_text('{"x')
    assert "fights-last-roll.json; make it again" in cli("but no-ally").err
