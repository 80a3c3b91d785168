"""A file with a chart of fumbles and one of critical hits, and the key that marks the latter."""

import json
from fractions import Fraction

import pytest

import fumbles
from tests.support import CASES, Terminal, effects_in, load, posix_only, write

NOTE = f"'{CASES / 'rows' / 'crits-and-fumbles.md'}'"


def chart(heading, die, *columns):
    """A chart whose every cell names its heading and its column."""
    cells = "|".join(f"{heading} {column}." for column in columns)
    rule = "|-" * (len(columns) + 1)
    rows = f"|1|{cells}|\n|2-{die[1:]}|{cells}|"
    return f"## {heading}\n|{die}|{'|'.join(columns)}|\n{rule}|\n{rows}\n\n"


def said(table, *words):
    fumble = fumbles.roll(table, *words)
    return fumble.critical, fumble.roll.die, " ".join(each.text for each in fumble.outcomes)


class TestTheNote:
    @pytest.mark.parametrize("imported", [False, True])
    def test_one_table_serves_both(self, cli, imported):
        table = NOTE
        if imported:
            assert cli(f"import {NOTE} --name ours").status == 0
            table = "ours"
        fumble = cli(f"roll {table} melee 4 who=A").out
        assert "fumble, Melee · d20 = 4\nButterfingers" in fumble
        hit = cli(f"roll {table} crit melee 4 who=A target=B").out
        assert "critical hit, Melee · d12 = 4\nKnockdown" in hit
        assert effects_in(cli) == {"B": ["prone"]}
        assert "**A:** 1 fumble and 1 critical hit" in cli("fight recap --evening").out

    def test_but_moves_a_roll_from_one_chart_to_the_other(self, cli):
        cli(f"roll {NOTE} melee 4 who=A target=B")
        assert cli("but crit --json").json["critical"] is True
        assert effects_in(cli) == {"B": ["prone"]}
        assert "critical" not in cli("but fumble --json").json
        assert effects_in(cli) == {"A": ["disarmed"]}

    def test_with_no_column_only_that_chart_is_shown(self, cli):
        out = cli(f"roll {NOTE} crit 4").out
        assert "· critical hit · d12 = 4\nMelee: Knockdown." in out
        assert "add melee, ranged or spell." in out

    @pytest.mark.parametrize(("part", "critical"), [("crit", True), ("fumbles", None)])
    def test_either_can_be_read_alone(self, cli, part, critical):
        fumble = cli(f"roll {NOTE} --table {part} melee 4 --json").json
        assert (fumble.get("critical"), fumble["column"]) == (critical, {"situation": "melee"})

    def test_one_page_has_both(self, cli):
        page = cli(f"export {NOTE} --format html").out
        assert "Butterfingers" in page
        assert '"heading":"critical hit, Melee"' in page

    @posix_only
    @pytest.mark.parametrize(
        ("option", "lead"),
        [("", ""), ("--table crit", "#crit"), ("--table 2", "#Critical Hits (natural 20)")],
    )
    def test_the_prompt_shows_which_is_in_use(self, option, lead):
        terminal = Terminal(f"play {NOTE} {option}")
        terminal.wait_for(f"crits-and-fumbles{lead}>")
        terminal.type("quit\r")
        assert terminal.finish() == 0


class TestPairing:
    def test_each_keeps_its_die_and_its_columns(self):
        text = chart("Crits", "d8", "Spell", "Weapon") + chart("Fumbles", "d4", "Melee", "Spell")
        table = load(text, "t.md")
        assert said(table, "spell") == (False, "d4", "Fumbles Spell.")
        assert said(table, "crit", "spell") == (True, "d8", "Crits Spell.")
        assert said(table, "crit") == (True, "d8", "Crits Spell. Crits Weapon.")
        for words in (["weapon"], ["crit", "melee"]):
            with pytest.raises(fumbles.UsageError, match="has no column for"):
                fumbles.roll(table, *words)

    def test_a_remembered_column_that_one_lacks_is_passed_over(self, cli):
        write(chart("Crits", "d8", "Cut", "Stab") + chart("Fumbles", "d4", "Melee", "Bow"), "t.md")
        cli("import t.md")
        cli("party add Bran melee")
        assert "needs the situation (cut or stab)" in cli("roll t bran crit").err
        assert "Crits Stab." in cli("roll t bran crit stab").out

    def test_a_chart_with_one_column_takes_any_word_of_the_other(self):
        table = load(
            chart("Fumbles", "d4", "Melee", "Bow") + chart("Nat 20", "d6", "Effect"), "t.md"
        )
        assert said(table, "crit", "bow") == said(table, "crit") == (True, "d6", "Nat 20 Effect.")

    @pytest.mark.parametrize("sides", [2, 3])
    def test_plain_data_is_paired_too(self, sides):
        data = {"crits": ["You cleave."] * sides, "fumbles": ["You slip."] * 2}
        table = load(json.dumps(data), "t.json")
        assert said(table) == (False, "d2", "You slip.")
        assert said(table, "crit") == (True, f"d{sides}", "You cleave.")

    def test_so_is_a_foundry_pack(self):
        def roll_table(name, text):
            results = [{"type": "text", "text": text, "range": [1, 4]}]
            return json.dumps({"name": name, "formula": "1d4", "results": results})

        pack = [roll_table("Critical Hits", "Cleave."), roll_table("Fumbles", "Slip.")]
        table = load("\n".join(pack), "t.db")
        assert (said(table), said(table, "crit")) == (
            (False, "d4", "Slip."),
            (True, "d4", "Cleave."),
        )

    def test_a_column_beside_one_of_fumbles_is_picked_by_the_same_word(self):
        table = fumbles.load(CASES / "readers" / "hit-and-miss-columns.html")
        assert said(table, "crit", 4) == (True, "3d6", "The foe reels.")
        assert said(table, "fumble", 4) == (False, "3d6", "You stub a toe.")
        assert said(table, 4) == (False, "3d6", "The foe reels. You stub a toe.")

    def test_one_confirming_roll_does_not_serve_both_such_columns(self):
        with pytest.raises(fumbles.MissingChoiceError):
            fumbles.roll(CASES / "readers" / "hit-and-miss-columns.html", confirm=11)

    @pytest.mark.parametrize("other", ["Critical injuries", "Weather", "Critical hit rules"])
    def test_no_other_chart_is_taken_for_critical_hits(self, other):
        table = load(chart("Fumbles", "d4", "Effect") + chart(other, "d6", "Effect"), "t.md")
        with pytest.raises(fumbles.UsageError, match="no second chart for crit"):
            fumbles.roll(table, "crit")

    def test_an_import_names_the_charts_that_it_leaves_out(self, cli):
        hits = chart("Melee crits", "d6", "Effect") + chart("Spell crits", "d6", "Effect")
        write(chart("Fumbles", "d4", "Effect") + hits, "t.md")
        assert cli("import t.md").err.count("is left out") == 2

    def test_columns_that_each_say_which_they_are(self):
        table = load(chart("Ours", "d4", "Melee fumble", "Bow fumble", "Melee crit"), "t.md")
        assert said(table, "melee") == (False, "d4", "Ours Melee fumble.")
        assert said(table, "crit", "melee") == (True, "d4", "Ours Melee crit.")
        assert said(table, "melee-crit") == said(table, "crit")

    def test_a_page_reads_back_with_the_same_words(self, cli):
        cli(f"export {NOTE} -o page.html")
        assert "Knockdown" in cli("roll page.html crit melee 4").out
        assert "Butterfingers" in cli("roll page.html melee 4").out

    def test_a_die_that_is_given_never_reaches_the_other_chart(self, cli):
        write(chart("Fumbles", "d4", "Effect") + chart("Crits", "d6", "Effect"), "t.md")
        assert "--table" in cli("roll t.md crit --die d4").err

    def test_a_fault_in_the_critical_hits_spoils_no_fumble(self, cli):
        overlapping = chart("Crits", "d6", "Effect").replace("|2-6|", "|1-6|")
        write(chart("Fumbles", "d4", "Effect") + overlapping, "t.md")
        run = cli("roll t.md 1")
        assert "Fumbles Effect." in run.out
        assert "is left out; to read it alone, add --table Crits" in run.err

    def test_a_subtable_of_both_befalls_each_ones_sufferer_after_an_import(self, cli):
        linking = "|d2|Effect|\n|-|-|\n|1-2|Ouch: [[#Hurts]]|\n\n"
        hurts = "## Hurts\n|d2|Effect|\n|-|-|\n|1-2|Stunned for 2 rounds.|\n"
        write(f"## Fumbles\n{linking}## Crits\n{linking}{hurts}", "t.md")
        cli("import t.md")
        cli("roll t who=A target=B")
        cli("roll t crit who=C target=D")
        assert [name for name, effects in effects_in(cli).items() if "stunned" in effects] == [
            "A",
            "D",
        ]


class TestTheKey:
    HITS = "title: Mighty blows\ncritical: yes\ndie: d2\nrows: {1-2: Stunned for 1 round.}\n"

    def test_a_whole_table_says_so_and_befalls_the_target(self, cli):
        write(self.HITS)
        assert "Mighty blows · critical hit · d2" in cli("roll table.yaml who=A target=B").out
        assert effects_in(cli) == {"B": ["stunned"]}
        assert "critical hit" in cli("fight log").out
        assert "**A:** 1 critical hit" in cli("fight recap --all").out

    def test_its_odds_are_a_natural_twentys(self, cli):
        write(self.HITS)
        odds = cli("odds table.yaml --trigger-die 2d20kh1 --json").json
        assert (odds["critical"], odds["any_fumble"]["exact"]) == (True, "39/400")
        assert "fumble" not in cli("odds table.yaml --attacks 2").out

    def test_a_column_never_takes_the_trigger_of_the_fumbles(self):
        table = load("""
            die: d2
            trigger: {range: 1-3, first-only: yes, confirm: {pass: 11+}}
            inputs: {side: {choices: [low, high, keen]}}
            columns:
              - when: {side: low}
              - {when: {side: high}, critical: yes}
              - {when: {side: keen}, critical: yes, trigger: {range: 19-20, confirm: {pass: 16+}}}
            rows: {1-2: Something.}
        """)
        chances = [each.any_fumble.exact for each in fumbles.odds(table, attacks=2)]
        assert chances == [Fraction(3, 40), Fraction(39, 400), 1 - Fraction(39, 40) ** 2]

    def test_a_second_roll_must_hit_to_confirm_it(self, cli):
        write(self.HITS)
        rolls = cli("roll table.yaml --confirm 16 --count 60 --seed 1 --json").objects
        verdicts = {(each["confirm"]["natural"] >= 16, each["result"]["title"]) for each in rolls}
        assert verdicts == {(True, None), (False, "Just a hit")}
