"""The prompt's shorthands, and the questions that a terminal asks about a named roll."""

import json

import pytest

from tests.support import Terminal, posix_only, process, write


def words_of(cli, name):
    return next(each["words"] for each in cli("party --json").objects if each["name"] == name)


def test_the_shorthands(cli):
    lines = ["party Bran armed shield magic 1d8+3", "foes orc1-6 armed", "bran 18", "ac9", "n"]
    lines += ["effect orc2 dazed --rounds 2", "rename orc2 Gor", "remove orc6", "settle gor x"]
    run = process("play wall", "\n".join(lines))
    assert words_of(cli, "Bran") == ["armed", "shield", "magic", "damage=1d8+3"]
    assert [each["side"] for each in cli("party --json").objects] == ["party"] + ["foes"] * 5
    assert [each["name"] for each in cli("fight --json").json["combatants"]] == ["Bran", "Gor"]
    assert "Fall down" in run.out
    assert "Round 2." in run.out
    assert run.err == "fumble: none of Gor's effects is in doubt; see 'status'\n"


def test_a_seed_gives_the_prompt_the_rolls_of_the_first_release():
    run = process("play wall --seed 1", "\nhelp\nac --json\nuse wall\nac --json\nmc --json")
    rolled = [json.loads(line) for line in run.out.splitlines() if line.startswith("{")]
    assert [each["roll"]["natural"] for each in rolled] == [6, 14, 3]


def test_a_new_command_gives_way_to_a_word_of_the_table():
    write("die: d1\ninputs: {party: {fact: A party}}\nrows: {1: {if: party, text: Cake.}}")
    assert "Cake." in process("play table.yaml", "party").out


def test_use_takes_the_options_for_reading():
    write("Roll,x\n2-6,Low\n7-12,High", "t.csv")
    assert "High" in process("play", "use t.csv --die 2d6\n7").out


@posix_only
class TestOnATerminal:
    def test_tab_completes_names_and_what_a_step_takes(self, cli):
        cli("roll wall ac 13 @Bran")
        terminal = Terminal("play wall")
        terminal.wait_for("wall>")
        for keys, expected in [
            ("se\t", "settle"),
            (" b\t", "settle Bran"),
            (" n\t", "Bran no-shield"),
        ]:
            terminal.type(keys)
            terminal.wait_for(expected)
        terminal.type("\x03\x04")
        assert terminal.finish() == 0

    def test_a_whole_line_at_a_question_is_run(self, cli):
        terminal = Terminal("play wall")
        terminal.wait_for("wall>")
        terminal.type("armed 3 @Bran\r")
        terminal.wait_for("Which situation")
        terminal.type("ac9 @Odo\n")
        terminal.wait_for("Odo: prone")
        terminal.type("\x04")
        assert terminal.finish() == 0
        assert [each["who"] for each in cli("fight log --json").objects] == ["Odo"]

    @pytest.mark.parametrize(("answer", "who"), [("", "Bran"), ("n", "Brna")])
    def test_a_near_name_is_asked_about(self, cli, answer, who):
        cli("party add Bran")
        terminal = Terminal("roll sw 2 @Brna")
        terminal.wait_for("Did you mean Bran?")
        terminal.type(f"{answer}\n")
        assert terminal.finish() == 0
        assert cli("fight log --json").json["who"] == who

    def test_a_number_that_the_tables_roll_needs_is_asked_for(self, cli):
        write("die: d2\nmodifier: luck\ninputs: {luck: {number: Luck, keep: yes}}\nrows: {1-2: Ow}")
        assert "add it, like luck=2" in cli("roll table.yaml").err
        terminal = Terminal("roll table.yaml 1 @Bran")
        terminal.wait_for("Luck (luck)?")
        terminal.type("-1\n")
        assert terminal.finish() == 0
        assert words_of(cli, "Bran") == ["luck=-1"]
