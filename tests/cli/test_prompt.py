"""The prompt's shorthands, and the questions that a terminal asks about a named roll."""

import io
import json
import re

import pytest

from fumbles.cli import app
from fumbles.cli.prompt import Prompt, split
from fumbles.model.tables import Source
from tests.support import ROOT, Terminal, posix_only, process, words_of, write

EXAMPLES = ROOT / "tables" / "examples"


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


def test_a_command_gives_way_to_a_word_of_the_table():
    write("die: d1\ninputs: {party: {fact: A party}}\nrows: {1: {if: party, text: Cake.}}")
    assert "Cake." in process("play table.yaml", "party").out


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("bran 18", "roll|bran|18"),
        ("roll status", "roll|status"),
        ('"Big Orc" O\'Brien', "roll|Big Orc|O'Brien"),
        ("N", "fight|next"),
        ("party", "party"),
        ("party Bran shield", "party|add|Bran|shield"),
        ("party remove Bran", "party|remove|Bran"),
        ("foes orc", "party|add|--side|foes|orc"),
    ],
)
def test_what_a_line_stands_for_in_a_shell(line, arguments):
    assert Prompt(app.fumble).in_a_shell(split(line)) == (app.fumble, arguments.split("|"))


def test_enter_rolls_only_where_nothing_is_left_to_choose():
    run = process("play", "\nuse wall\n\nuse sw\n\n")
    assert "no table is in use" in run.err
    assert "Enter rolls nothing here: wall needs" in run.err
    assert run.out.count(" · d6 = ") == 1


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


@pytest.fixture
def play(cli, monkeypatch):
    for name in ("Brannoc armed", "'Sister Wren' armed", "Ida missile", "orc1-2 --side foes"):
        cli(f"party add {name}")

    def played(*lines, system="wall"):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        return cli(f"play {system}")

    return played


@pytest.mark.parametrize(
    ("line", "header"),
    [
        ("bran c 18", "Brannoc · Wall · armed, crowded · d20 = 18"),
        ("b c18", "Brannoc · Wall · armed, crowded · d20 = 18"),
        ("wren on 2", "Sister Wren · Wall · armed, one-on-one"),
        ("SIS un cr --seed 1", "Sister Wren · Wall · unarmed, crowded"),
        ("bran/axe wr ac", "Brannoc's axe vs Sister Wren · "),
        ("ac 2 orc1", "orc1 · "),
    ],
)
def test_any_unique_start_will_do(play, line, header):
    assert play(line).out.startswith(header)


@pytest.mark.parametrize(
    ("line", "meanings"),
    [
        ("bran i 18", "'i' could be isolated, item or Ida; type more"),
        ("or ac", "'or' could be orc1 or orc2"),
        ("bran a18", "'a' could be armed, ally, ai or ac"),
        ("remove o", "'o' could be orc1 or orc2"),
    ],
)
def test_a_start_that_is_not_unique_lists_its_meanings(play, line, meanings):
    run = play(line)
    assert meanings in run.err
    assert run.out == ""


@pytest.mark.parametrize(
    ("is_a_person", "line", "start"),
    [
        (True, "who=bran t=wr ac", "Brannoc vs Sister Wren · "),
        (True, "who=Bran target=orc ac", "Bran vs orc · "),
        (True, "party wren shield", "Party\n  Sister Wren: armed shield"),
        (True, "effect wren dazed", "Sister Wren now"),
        (False, "who=bran t=wr ac", "bran vs wr · "),
        (False, "party wren shield", "Party\n  wren: shield"),
    ],
)
def test_a_name_that_may_be_new_is_written_out_only_for_a_person(
    play, monkeypatch, capsys, is_a_person, line, start
):
    monkeypatch.setattr("fumbles.cli.terminal.is_interactive", lambda: is_a_person)
    prompt = Prompt(app.fumble, seed=1)
    prompt.use(Source("wall"))
    prompt.play([line])
    assert capsys.readouterr().out.startswith(start)


def test_a_shell_still_needs_whole_words(cli, play):
    assert "did you mean 'Brannoc'" in cli("roll wall bran ac").err
    assert cli("roll wall Brannoc c 18").status == 2


def test_corrections_and_steps_take_starts_too(cli, play):
    run = play(
        *(
            "b c 3",
            "but ally=wr,id,orc1",
            "but not wr,orc1 dam=1d4",
            "but 18 mag",
            "but who=wr",
            "clear di",
        ),
        *(
            "party Brannoc no-sh spare",
            "foes rat un",
            "effect Brannoc dazed --rounds 1",
            "clear b da",
        ),
        *("id c 14", "settle id no-i", "rename wren Wren", "remove ra", "table ar c", "party Bra"),
    )
    assert run.err == ""
    assert "Brannoc strikes at Ida" in run.out
    assert "Cleared disarmed on Sister Wren." in run.out
    assert "Cleared dazed on Brannoc." in run.out
    assert "Ida now: disarmed" in run.out
    assert words_of(cli, "Brannoc") == ["armed", "no-shield", "spare"]
    names = [each["name"] for each in cli("party --json").objects]
    assert names == ["Brannoc", "Wren", "Ida", "orc1", "orc2", "Bra"]


@pytest.mark.parametrize(
    "system", ["sw", "wall", "murphy", *(path.as_posix() for path in sorted(EXAMPLES.iterdir()))]
)
def test_the_examples_in_help_work_on_the_table_in_use(play, system):
    typed = [line.split("  ")[0] for line in play("help", system=system).out.splitlines()]
    hits = [line for line in typed if "crit" in line]
    nameless, roll, but, party, foes, *_ = (line for line in typed if line not in hits)
    run = play(party, foes, nameless.replace("Enter", ""), roll, but, *hits, system=system)
    assert run.err == ""


@pytest.mark.parametrize("system", ["sw", "wall", "murphy", "5e", "wordy.yaml"])
def test_help_fits_a_screen_with_the_prompt_and_its_bar(play, monkeypatch, system):
    monkeypatch.setenv("COLUMNS", "80")
    facts = ", ".join(f"fact{number}: {{fact: So}}" for number in range(60))
    write(f"die: d1\nrows: {{1: Ow.}}\ninputs: {{{facts}}}", "wordy.yaml")
    short, whole = (play(line, system=system).out for line in ("help", "help all"))
    assert len(short.splitlines()) <= 18
    assert "help all" in short
    assert "settle" in whole
    assert "settle" not in short


def test_help_on_one_command(play):
    assert "Usage: fumble fight keep" in play("help keep").out


@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("orc1 dead", None),
        ("dead orc1", None),
        ("ac dead", "who=NAME"),
        ("ac Gorbag", "who=Gorbag"),
        ("Gorbag orc1", "target=Gorbag"),
        ("orc1 orc2 Dead", None),
    ],
)
def test_a_word_is_offered_as_a_name_only_if_it_could_be_one(play, line, offer):
    error = play(line).err
    assert "not a word of this table" in error
    assert re.findall(r"\w+=\w+", error) == list(filter(None, [offer]))


def test_the_die_that_the_prompt_was_opened_with_holds_for_its_lines(play):
    run = play("7 --brief", "export --format markdown", system="sw --die 2d6")
    assert "2d6 = 7" in run.out
    assert "--die is left out" in run.err
