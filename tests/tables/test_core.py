"""What is told of a row, and what is refused, comes from the data and never from a row's words."""

import re
from fractions import Fraction

import pytest

import fumbles
from fumbles.dice.notation import parse_dice
from tests.support import CASES, ROOT, load, write

CORE = (CASES / "core").as_posix()
IN_PASSING = f"{CORE}/words-in-passing.yaml"
HEROIC = (ROOT / "tables" / "examples" / "heroic.yaml").as_posix()


def chart_of(cli, file):
    return cli(f"export {file} --format markdown").out


def test_an_effect_is_told_though_its_text_has_the_word_round(cli):
    assert "Dizzy for 3 rounds (attack -2)." in cli(f"roll {IN_PASSING} 2").out
    assert "Dizzy for 3 rounds (attack -2)." in chart_of(cli, IN_PASSING)


@pytest.mark.parametrize(
    ("row", "added"),
    [
        ("text: 'Dazed for [[1d4]] rounds.', effect: {name: dazed, rounds: 1d4}", ""),
        ("text: 'Take [[1d4]] damage.', effect: {name: dazed, rounds: 1d4}", "Dazed for 2 rounds."),
        ("text: 'Wait until dawn.', effect: {name: bent, until: mended}", "Bent until mended."),
        ("text: 'Bent until mended.', effect: {name: bent, until: mended}, told: yes", ""),
        (
            "text: 'Dazed a while.', effect: {name: dazed, rounds: 1d4}, told: yes",
            "Rolled: 2 rounds (d4).",
        ),
    ],
)
def test_only_its_own_dice_or_a_key_say_that_a_text_tells_of_an_effect(cli, row, added):
    write(f"die: d1\nrows: {{1: {{{row}}}}}")
    _header, answer = cli(f"roll table.yaml 1 {2 if '1d4' in row else ''}").out.splitlines()
    assert answer.partition(". ")[2] == added


def test_a_roll_again_is_told_though_its_text_has_the_words_roll_and_more(cli):
    shown = " ".join(re.sub("[│╭╮╰╯─]", " ", cli(f"show-table {IN_PASSING}").out).split())
    assert "2 more damage. Roll once more in all. Reroll any 1." in shown


def test_three_more_rolls_do_not_read_as_six(cli):
    write("die: d20\nrows: {1-19: Nothing., 20: {text: Roll three times., again: 3}}")
    assert "| Roll three times. Roll 3 more times in all. |" in chart_of(cli, "table.yaml")
    write("1-19: Nothing.\n20: Roll three times on this table.", "notes.txt")
    assert "| Roll three times on this table. |" in chart_of(cli, "notes.txt")


@pytest.mark.parametrize("times", [1, 2, 3])
def test_an_exported_roll_again_is_read_back(cli, times):
    write(f"die: d20\nrows: {{1-19: Nothing., 20: {{text: Worse., again: {times}, skip: 20}}}}")
    first = chart_of(cli, "table.yaml")
    [clause] = load(first, "table.md").columns[0].results[-1].clauses
    assert (clause.again, clause.skip) == (times, ((20, 20),))
    assert chart_of(cli, "table.md") == first


def test_check_points_out_brackets_that_will_not_be_rolled(cli):
    assert "[[dammage]] will not be rolled" in cli(f"check {IN_PASSING}").err


def test_the_odds_of_too_many_saves_are_refused(cli):
    run = cli(f"odds {CORE}/saves-one-sure.yaml")
    assert run.status == 2
    assert "the limit of 4,096 ways for its saves to go" in run.err


def test_a_sure_save_does_not_count_towards_that_limit():
    text = (CASES / "core" / "saves-one-sure.yaml").read_text("utf-8")
    [odds] = fumbles.odds(load(text.replace("11+, sets: sb", "1+, sets: sb")))
    assert odds.kinds["prone"].each.exact == Fraction(1, 4)


def test_rolling_twice_on_a_subtable_with_a_reroll_stays_exact():
    table = load("""
        die: d2
        rows: {1: {clauses: [{table: more}, {table: more}]}, 2: Nothing.}
        subtables:
          more: {die: d3, rows: {1: {again: 1}, 2: {text: You fall., kind: prone}, 3: Nothing.}}
    """)
    [odds] = fumbles.odds(table)
    assert odds.kinds["prone"].each.exact == Fraction(3, 8)


@pytest.mark.parametrize(
    ("line", "shows"),
    [
        ("roll sw --confirm 0", "d20 shows 1 to 20, not 0"),
        ("roll sw --confirm 99", "d20 shows 1 to 20, not 99"),
        ("roll sw 3 --confirm 99", "d20 shows 1 to 20, not 99"),
        ("roll murphy ranged --confirm 11", "d8 shows 1 to 8, not 11"),
        ("odds sw --confirm 21", "d20 shows 1 to 20, not 21"),
        ("new x --from wall --confirm 99", "d20 shows 1 to 20, not 99"),
        ("new x --confirm 0", "d20 shows 1 to 20, not 0"),
    ],
)
def test_a_number_to_confirm_must_be_one_that_the_die_can_show(cli, home, line, shows):
    run = cli(line)
    assert run.status == 2
    assert shows in run.err
    assert not (home / "tables").exists()


def test_dice_roller_gets_no_leading_minus(cli):
    assert "`dice: 10-1d4`" in chart_of(cli, f"{CORE}/leading-minus.yaml")


@pytest.mark.parametrize(
    "dice", ["-1d4", "-1d4-2", "1d6-1d4", "-1d4+1d6", "(3-1d4)x2", "-(1d4x2)+1", "1d6-2d4kh1"]
)
def test_no_minus_in_an_exported_formula_follows_anything_but_a_number(cli, dice):
    write(f"die: d1\nrows: {{1: 'Take [[{dice}]] damage.'}}")
    [formula] = re.findall(r"Take `dice: (.*?)`", chart_of(cli, "table.yaml"))
    assert not re.search(r"(?<![\d)])-", formula)
    assert parse_dice(formula).ways() == parse_dice(dice).ways()


def test_a_save_each_round_shows_its_bonus(cli):
    assert "each round: d20+3, needing 12+" in cli(f"roll {HEROIC} natural 6 save=3").out


@pytest.mark.parametrize(
    ("file", "options"),
    [("tables/my.yaml", ""), ("my notes/our table.yaml", ""), ("two.md", "--table Wounds")],
)
def test_the_hint_for_an_unknown_word_names_a_command_that_works(cli, file, options):
    write("die: d2\nrows: {1: Ow., 2: Ouch.}", file)
    write("# Slips\n1. Oh.\n2. Oops.\n\n# Wounds\n1. Ow.\n2. Ouch.", "two.md")
    [hint] = re.findall(
        r"'fumble (show-table .*?)' lists", cli(f'roll "{file}" {options} bogus').err
    )
    assert "Ouch." in cli(hint).out


def test_an_import_refuses_a_name_that_its_output_would_not_have(cli, tmp_path):
    write("1. Ow.\n2. Ouch.", "notes.txt")
    refused = cli("import notes.txt --name ours -o x.yaml")
    assert (refused.status, list(tmp_path.glob("*.yaml"))) == (2, [])
    assert "-o ours.yaml" in refused.err
    assert cli("import notes.txt --name ours -o ours.yaml").status == 0
    cli("import notes.txt --name ours -o out/")
    assert (tmp_path / "out" / "ours.yaml").exists()


@pytest.mark.parametrize("counted", ["rounds", "Rounds", "more rounds"])
def test_an_effect_takes_the_dice_that_count_its_unit(counted):
    text = f"Take [[1d6]] damage on the ground, and be dazed for [[1d6]] {counted}."
    table = load(f"die: d1\nrows: {{1: {{text: '{text}', effect: {{name: dazed, rounds: 1d6}}}}}}")
    [effect] = fumbles.roll(table, 1, 5, 2).effects
    assert effect.rounds == 2


@pytest.mark.parametrize(
    ("text", "label"),
    [("Reel for 1d4 rounds.", "1d4 rounds"), ("Reel for [[time]] rounds.", "time")],
)
def test_a_labelled_roll_in_the_text_tells_of_an_effect_too(cli, text, label):
    keys = f"rolls: {{label: {label}, dice: 1d4}}, effect: {{name: dazed, rounds: 1d4}}"
    write(f"die: d1\nrows: {{1: {{text: '{text}', {keys}}}}}")
    assert "Dazed" not in cli("roll table.yaml").out + chart_of(cli, "table.yaml")


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("{title: 'Take [[1d4]]', text: Ow.}", "[[1d4]] will not be rolled; move it into the text"),
        ("{told: yes, effect: {name: dazed, rounds: 2}}", "'told' goes only with 'text'"),
        ("{text: You take [[1d4]] damage}", "inside braces, YAML takes [[ for a list"),
    ],
)
def test_check_points_out_what_an_answer_would_lose(cli, row, said):
    write(f"die: d1\nrows:\n  1: {row}")
    assert said in cli("check table.yaml").err


def test_check_goes_on_after_a_file_with_two_tables(cli):
    write("# Slips\n1. Oh.\n2. Oops.\n\n# Wounds\n1. Ow.\n2. Ouch.", "two.md")
    write("die: d2\nrows: {1: Ow.}", "short.yaml")
    run = cli("check two.md short.yaml")
    assert run.status == 2
    assert "short.yaml:2" in run.err


def test_a_list_fits_a_terminal_narrower_than_a_name(cli, monkeypatch):
    cli("new the-long-name-of-our-own-house-fumble-table")
    monkeypatch.setenv("COLUMNS", "40")
    assert "the-long-name-of-our-own-house-fumble-table" in cli("list").out


def test_a_recap_keeps_dice_that_were_not_rolled_and_the_title_of_a_reminder(cli):
    write("die: d1\nrows: {1: 'Your d6 becomes a d4 for [[d4]] rounds.'}")
    cli("roll table.yaml 1 3 who=Bran")
    assert "Your d6 becomes a d4 for 3 rounds." in cli("fight recap").out
    write("die: d1\nrows: {1: {title: Bent blade, text: It bends.}}")
    cli("roll table.yaml who=Bran")
    cli("fight keep mended")
    assert cli("fight recap").out.endswith("mended\n\n- **Bran:** Bent blade\n")
