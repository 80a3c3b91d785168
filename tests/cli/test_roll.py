import re

import pytest
from rich.text import Text

from tests.support import Terminal, posix_only, process, write

MARKUP = 'die: d1\ntitle: "[red]:skull:"\nrows:\n  1: "[fire] [/round] :skull: \\e[31mré火"'


def test_the_json(cli):
    shared = {"kind": "dropped", "kinds": ["dropped"], "ruling": False, "ruling_text": None}
    shared |= {"rolls": [], "ends": []}
    roll = {"die": "d20", "natural": 13, "modifier": 0, "total": 13}
    assert cli("roll wall armed crowded 13 --json").json == {
        "system": "wall",
        "column": {"attack": "armed", "situation": "crowded"},
        "roll": {**roll, "typed": True, "clamped": False},
        "result": {"id": "J", "title": "Drop shield"},
        "outcomes": [
            {"id": "J", "title": "Drop shield", "if": {"shield": True}, **shared}
            | {"text": "The attacker's shield falls to the ground.", "via": []}
            | {"effects": [{"name": "shield-dropped", "until": "cleared"}], "usual": True},
            {"id": "I", "title": "Drop weapon", "if": {"shield": False}, **shared}
            | {"text": "The attacker's weapon falls to the ground.", "via": ["J"]}
            | {"effects": [{"name": "disarmed", "until": "cleared"}]},
        ],
    }
    assert cli("roll murphy feat --json").json["roll"] is None


def test_long_forms_and_the_environment_say_the_same(cli, monkeypatch):
    expected = cli("roll wall missile crowded 5")
    assert cli("roll --system wall --attack missile --situation crowded --roll 5") == expected
    monkeypatch.setenv("FUMBLE_SYSTEM", "wall")
    assert cli("roll MC 5") == expected
    assert cli("roll sw --json").json["system"] == "sw"


def test_a_first_word_that_reads_both_ways(cli, monkeypatch, home):
    write("die: d1\nrows: {1: A}", str(home / "tables" / "magic.yaml"))
    monkeypatch.setenv("FUMBLE_SYSTEM", "wall")
    assert "both a table and a word" in cli("roll magic ac").err
    assert cli("roll ac magic").status == cli("roll --system magic").status == 0


def test_the_headline_is_what_happened_and_the_authors_cell_comes_second(cli):
    _, headline, ruling = cli("roll wall unarmed isolated 11").out.splitlines()
    assert headline == "Lose next attack · instead of Drop weapon (I)"
    assert ruling.startswith("Ruling: No weapon to drop.")


def test_brief_is_one_line(cli):
    assert cli("roll wall ac 18 magic --brief who=Bran").out == (
        "Bran · Wall · armed, crowded · d20 = 18 (N): Drop weapon · instead of Break weapon (N). "
        "A magic weapon does not break. Bran's weapon falls to the ground.\n"
    )


def test_an_answer_leads_with_the_usual_case(cli):
    assert cli("roll wall ac 3 11").out.splitlines()[1:] == [
        "Hit ally",
        "The attacker strikes at an ally. The roll is 11 (d20), plus Strength and weapon bonuses. "
        "If it hits, it does full damage. (ruling)",
        "No ally in reach? Other enemy's free attack.  but no-ally",
    ]


@pytest.mark.parametrize("options", ["--full", "--full --brief"])
def test_full_has_every_case_and_the_reasons_for_rulings(cli, options):
    shown = cli(f"roll wall ac 3 11 {options}").out
    assert "Ruling: The ally is random, and must be hit." in shown
    assert "With no ally in reach and no other enemy in reach (ruling):" in shown


def test_only_what_the_answer_does_not_show_is_said_to_be_remembered(cli):
    cli("party add Bran armed magic 1d8")
    assert cli("roll wall bran 18").out.splitlines()[3] == "Remembered: magic."
    assert "Remembered" not in cli("roll wall bran 1").out
    assert "Remembered: armed, damage=d8." in cli("roll wall bran 1 --full").out


def test_die_modifier_and_total_are_shown_apart(cli):
    write("die: d100\nrows: {1-99: Low., 00: High.}")
    assert cli("roll table.yaml 95 --modifier 20").out.splitlines() == [
        "table · d100 rolled 95, modifier +20, total 115",
        "High.",
        "115 is past the end of the table, so the end row applies.",
    ]


def test_a_seed_repeats_a_run(cli):
    naturals = [
        each["roll"]["natural"] for each in cli("roll sw --seed 1 --count 6 --json").objects
    ]
    assert naturals == [1, 6, 5, 2, 3, 3]


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("roll sw 7", "a d6 shows 1 to 6"),
        ("roll sw 0", "a d6 shows 1 to 6"),
        ("roll sw -1", "--modifier"),
        ("roll sw --attack missile", "not a word of this table"),
        ("roll wall crowdd", "did you mean 'crowded'"),
        ("roll wall missile armed", "contradict"),
        ("roll wall mc --attack armed", "contradict"),
        ("roll wall", "missile, armed or unarmed"),
        ("roll", "murphy, sw, wall, 5e"),
        ("roll 13", "murphy, sw, wall, 5e"),
        ("roll wal", "did you mean 'wall'"),
        ("roll sw 2 --roll 2", "one form"),
        ("roll sw --roll two", "--roll 13"),
        ("roll sw --count 0", "100,000"),
        ("roll sw 2 --count 2", "drop the number"),
        ("roll sw @Bran --count 2", "drop the number or name"),
        ("roll sw --die 6", "not a die"),
        ("roll murphy feat --modifier 1", "no die"),
        ("roll sw --jsno", "--json"),
        ("rol sw", "did you mean 'roll'"),
    ],
)
def test_a_bad_command_line(cli, line, phrase):
    run = cli(line)
    assert run.status == 2, run.err
    assert run.out == ""
    assert phrase in run.err


def test_a_bad_table_is_exit_1(cli):
    run = cli(f"roll {write('die: d2')}")
    assert run.status == 1
    assert run.out == ""
    assert run.err[:15] == "table.yaml:1:1:"


def test_a_name_keeps_its_accent_in_an_ascii_locale(cli):
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    process("roll sw 2 @Zoë", env=ascii_only)
    assert cli("fight log --json").json["who"] == "Zoë"


@pytest.mark.parametrize("line", ["list", "odds", "show-table", "check", "roll wall ac9"])
def test_with_no_home_folder_the_bundled_tables_work(cli, monkeypatch, line):
    monkeypatch.setenv("FUMBLE_HOME", "~nobody-at-all")
    # From either of these, Windows would make up a home for anybody.
    for name in ("USERPROFILE", "HOMEPATH"):
        monkeypatch.delenv(name, raising=False)
    assert cli(line).status == 0
    run = cli("roll sw 2 who=Bran")
    assert "Strain" in run.out
    assert "not recorded; set FUMBLE_HOME" in run.err


@posix_only
class TestOnATerminal:
    @pytest.mark.parametrize("columns", [80, 50])
    def test_the_box_holds_the_same_words_as_a_pipe(self, cli, monkeypatch, columns):
        terminal = Terminal("roll wall uc 3 7", columns)
        monkeypatch.setenv("COLUMNS", str(columns))
        assert terminal.finish() == 0
        assert {line[0] + line[-1] for line in terminal.text.splitlines()} == {"╭╮", "││", "╰╯"}
        words = terminal.text.translate(dict.fromkeys(map(ord, "╭╮│╰╯─"), " ")).split()
        assert words == cli("roll wall uc 3 7").out.split()

    @pytest.mark.parametrize("command", ["roll", "show-table", "odds"])
    def test_text_is_not_markup(self, command):
        terminal = Terminal(f"{command} {write(MARKUP)}")
        assert terminal.finish() == 0
        assert "[red]:skull:" in terminal.text
        assert "[fire] [/round] :skull: [31" in terminal.text

    def test_a_name_with_an_emoji_keeps_the_box_straight(self):
        terminal = Terminal("roll sw 4 who=🧙火", 45)
        assert terminal.finish() == 0
        box = [line for line in terminal.raw.decode().splitlines() if re.search("[╭│╰]", line)]
        assert len(box) > 3
        assert len({Text.from_ansi(line).cell_len for line in box}) == 1

    def test_no_color(self):
        coloured, plain = Terminal("roll sw 6"), Terminal("roll sw 6", env={"NO_COLOR": "1"})
        assert coloured.finish() == 0
        assert plain.finish() == 0
        assert b"36m" in coloured.raw
        assert b"36m" not in plain.raw
        assert coloured.text == plain.text

    def test_a_terminal_that_is_not_utf_8(self):
        terminal = Terminal("roll sw 4", env={"PYTHONIOENCODING": "ascii"})
        assert terminal.finish() == 0
        assert terminal.text.startswith("+- Swords & Wizardry - d6 = 4 -")

    def test_what_is_missing_is_asked_for(self):
        terminal = Terminal("roll 5")
        for question, answer in (
            ("table", "wall"),
            ("attack", "AR"),
            ("situation", "one"),
        ):
            terminal.wait_for(f"Which {question}")
            terminal.type(f"{answer}\n")
        assert terminal.finish() == 0
        assert "Wall · armed, one-on-one · d20 = 5" in terminal.text

    def test_a_line_that_is_no_answer_is_told_what_is_wanted(self):
        terminal = Terminal("roll wall crowded 5")
        terminal.wait_for("Which attack")
        terminal.type("next\n")
        terminal.wait_for("Answer this first with one of those words")
        terminal.type("armed\n")
        assert terminal.finish() == 0
        assert "Wall · armed, crowded · d20 = 5" in terminal.text

    @pytest.mark.parametrize("key", ["\x03", "\x04"])
    def test_leaving_at_a_question_is_quiet(self, key):
        terminal = Terminal("roll wall")
        terminal.wait_for("Which attack")
        terminal.type(key)
        assert terminal.finish() == 130
        assert len(terminal.text.splitlines()) == 1
