"""Weapons by their names, and what a hurried person types at the prompt."""

import io

import pytest

import fumbles
from fumbles.cli import app
from fumbles.cli.prompt import Prompt
from fumbles.model.tables import Source
from tests.support import effects_in, load, problems, process, usual_ids, words_of


@pytest.fixture
def typed(cli, capsys, monkeypatch):
    """Types lines at the prompt of `wall`, where any question gets the next of `replies`."""
    for line in ("Bran/sword", "Pim armed", "'Orc Chief' armed --side foes", "orc1-4 armed"):
        cli(f"party add {line}")
    cli("fight scene crowded")

    def run(*lines, replies=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(replies)))
        prompt = Prompt(app.fumble)
        prompt.can_ask = True
        prompt.use(Source("wall"))
        prompt.play(lines)
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("weapon", "on_wall", "on_5e"),
    [("bow", "missile", "ranged"), ("Sword", "armed", "melee"), ("bite", "unarmed", "natural")],
)
def test_a_weapon_has_the_word_that_its_name_stands_for(cli, weapon, on_wall, on_5e):
    assert cli(f"party add Wren/{weapon}").err == ""
    assert cli("roll wall wren crowded 5 --json").json["column"]["attack"] == on_wall
    assert cli("roll 5e wren 15 --json").json["column"]["attack"] == on_5e
    assert usual_ids(cli, "sw wren 1") == ["multi" if on_wall == "unarmed" else "1"]
    assert fumbles.roll("wall", weapon, "crowded").column["attack"] == on_wall
    assert fumbles.roll("wall", f"who=Odo/{weapon}", "crowded").column["attack"] == on_wall


@pytest.mark.parametrize("word", ["missile", "thrown"])
def test_a_weapons_own_word_beats_its_name(cli, word):
    cli(f"party add Wren/axe {word}")
    assert cli("roll wall wren axe crowded 5 --json").json["column"]["attack"] == "missile"


def test_a_weapon_that_is_typed_is_never_taken_for_another(cli):
    cli("party add Bran/longsword magic")
    assert "A magic weapon does not break" in cli("roll wall bran sword crowded 18").out
    assert "contradict" in cli("roll wall bran sword longbow crowded").err
    cli("party add Dee/elbow unarmed")
    assert cli("odds wall dee bow crowded --json").json["column"]["attack"] == "missile"
    assert "Bran's dagger breaks." in cli("but dagger").out
    assert list(effects_in(cli)) == ["Bran/dagger"]


def test_a_person_beats_a_weapon_of_the_table(cli):
    assert cli("party add Pike missile").err == ""
    assert cli("roll wall pike crowded 5 --json").json["who"] == "Pike"


def test_a_weapon_beats_an_alias_of_its_name(cli):
    assert cli("party add troll/claws 1d6").err == ""
    cli("party add troll/bite 2d6")
    assert cli("roll heroic troll bite 13 --json").json["weapon"] == "bite"


def test_a_save_bonus_that_is_given_with_a_weapon_is_its_owners(cli):
    cli("party add Wren/bow dex=4 1d6")
    assert (words_of(cli, "Wren"), words_of(cli, "Wren/bow")) == (["dex=4"], ["damage=1d6"])
    assert "Remembered" not in cli("roll 5e wren 2").out


def test_words_that_agree_can_be_remembered_together(cli):
    assert cli("party add Wren missile bow").status == 0
    assert "contradict" in cli("party add Wren armed bow").err


@pytest.mark.parametrize("words", ["pim thrown", "pim axe thrown", "javelin", "bran thrown"])
def test_thrown_means_a_missile(cli, words):
    for line in ("Pim armed", "Bran/bow"):
        cli(f"party add {line}")
    fumble = cli(f"roll wall {words} crowded 17 --json").json
    assert fumble["column"]["attack"] == "missile"
    assert [each["id"] for each in fumble["outcomes"]] == ["I"]
    assert fumble.get("weapon") != "bow"


def test_what_is_thrown_is_their_weapon_which_stays_what_it_was(cli):
    cli("party add Pim/dagger magic")
    cli("party add Pim/bow")
    assert "Pim's dagger falls" in cli("roll wall pim thrown crowded 18").out
    cli("roll wall pim crowded 5")
    assert cli("but thrown --json").json["column"]["attack"] == "missile"
    assert words_of(cli, "Pim/dagger") == ["magic"]


def test_thrown_is_never_rolled_as_armed_unless_it_is_only_remembered(cli):
    assert "contradict" in cli("roll wall armed thrown crowded").err
    cli("party add Bran/axe armed thrown")
    assert cli("roll wall bran crowded 5 --json").json["column"]["attack"] == "armed"


def test_a_table_that_extends_another_may_replace_what_its_weapons_stand_for():
    table = load("""
        extends: wall
        inputs: {attack: {choices: [bow, blade]}, situation: {choices: [any], default: any}}
        columns: [{when: {attack: bow}}, {when: {attack: blade}}]
        rows: {1-20: P}
    """)
    other = load("extends: wall\ninputs: {near: {number: Yards}}\nresults: {C: Wrong target.}")
    assert fumbles.roll(other, "ac", 4).outcomes[0].text == "Wrong target."
    assert fumbles.roll(table, "bow", "thrown").column == {"attack": "bow"}


def test_a_weapon_must_stand_under_a_word_of_the_table():
    [problem] = problems("die: d2\nweapons: {misile: [bow]}\nrows: {1-2: Oops.}")
    assert "'misile' is not a word of this table" in problem.message


def test_a_crowd_is_not_asked_whether_anyone_is_near(cli):
    assert "near?" in cli("roll wall armed isolated 2").out
    cli("fight scene crowded")
    assert "near?" not in cli("roll wall armed 2").out
    assert "Nobody is hit." in cli("but no-near").out


@pytest.mark.parametrize(
    ("reply", "header"),
    [("staff", "Odo's staff · Wall · armed"), ("a", "Odo · Wall · armed"), ("thrown", "missile")],
)
def test_which_attack_takes_a_weapon(typed, reply, header):
    assert header in typed("who=Odo 6", replies=[reply]).out


def test_a_tables_weapons_take_no_start_from_a_word_or_a_name(typed):
    shown = typed("party Gunnar armed", "party Bowen armed", "b c 5", "bow 5", "pim cross 5 bow")
    assert "could be Bran or Bowen" in shown.err
    assert "Bowen · Wall · armed" in shown.out
    assert "Pim's crossbow vs Bowen · Wall · missile" in shown.out


@pytest.mark.parametrize(
    ("line", "reading", "header"),
    [
        ("cheif 7", "'cheif' as Orc Chief", "Orc Chief · Wall · armed"),
        ("pim throws 11", "'throws' as thrown", "Pim · Wall · missile"),
        ("ocr2 7", "'ocr2' as orc2", "orc2 · Wall"),
        ("bran sowrd 7", "'sowrd' as sword", "Bran's sword · Wall"),
        ("pim 13 no sheild", "'no-sheild' as no-shield", "Drop weapon"),
    ],
)
def test_one_slip_is_mended_aloud_but_never_for_a_script(cli, typed, line, reading, header):
    shown = typed(line)
    assert shown.err == f"Read {reading}.\n"
    assert header in shown.out
    assert cli(f"roll wall {line}").status == 2


@pytest.mark.parametrize(
    "line", ["orc5 7", "orcs 7", "pim pick 7", "Magix armed 7", "pim and orc1", "nexr"]
)
def test_a_slip_that_could_mean_anything_else_is_refused(typed, line):
    shown = typed("party Nexo armed", line)
    assert shown.err.startswith("fumble: ")
    assert "d20" not in shown.out


def test_no_shield_is_one_word_in_any_line(cli, typed):
    assert "Drop weapon" in typed("pim 13", "but no shield", "party Bran no shield").out
    assert words_of(cli, "Bran") == ["no-shield"]
    assert "No: missile" in typed("party No missile").out


@pytest.mark.parametrize("line", ["orc4 dead", "orc4 is dead", "orc4 fled", "kill orc4"])
def test_someone_is_taken_out_after_their_name(cli, typed, line):
    assert typed(line).out == "orc4 is out of the fight.\n"
    assert typed("orc4 back").out == "orc4 is back in the fight.\n"


def test_a_small_word_marks_the_target_only_before_a_name(typed):
    assert "Pim vs orc2 · Wall · armed, crowded" in typed("on orc2 pim 5").out
    assert "Pim vs Orc Chief · Wall · armed, crowded" in typed("but at chi").out
    assert typed("pim on 5", "pim is 5").out.count("Pim · Wall · armed, one-on-one") == 2


def test_a_piped_script_needs_exact_words(typed):
    run = process("play wall", "cheif 7\npim 13 no shield\norc4 dead\n")
    assert (run.out, run.err.count("fumble: ")) == ("", 3)
