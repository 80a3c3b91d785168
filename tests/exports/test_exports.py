import html
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings

import fumbles
from fumbles.dice.notation import parse_inline
from fumbles.exports.formats import EXPORTERS
from fumbles.loader.prose import BRACKETED
from tests.strategies import text_tables
from tests.support import CASES, ROOT, load, rows, write

HOSTILE = "<script>alert(1)</script> a | b\n!import-table --x [[/r 1d6]] @{gm|hp} <%%91%%>"


def by_face(table, has_brackets=True):
    """Each total's title and text, with all dice written one way."""
    chart = table.columns[0].chart

    def said(total):
        result, _ = chart.look_up(total)
        text = result.clauses[0].text
        if not has_brackets:
            return re.sub(r"\[\[(1d4)\]\]| ", r"\1", text), result.title
        return BRACKETED.sub(lambda m: f"<{parse_inline(m[1]) or m[0]}>", text), result.title

    return [(ways, said(total)) for total, ways in sorted(chart.die.ways().items())]


@pytest.fixture
def hostile():
    table = {"title": HOSTILE, "notes": HOSTILE, "die": "d2", "rows": {"1-2": HOSTILE, "3": "Far"}}
    return write(json.dumps(table))


@pytest.mark.parametrize(
    ("kind", "name"), [("markdown", "b.md"), ("foundry", "b.json"), ("html", "b.html")]
)
@settings(max_examples=30)
@given(source=text_tables())
def test_an_export_reads_back_the_same_and_so_does_its_import(cli, kind, name, source):
    is_live = kind != "html"
    expected = by_face(load(source.encode()), is_live)
    exported = cli(f"export table.yaml --format {kind}").out
    assert by_face(load(exported.encode(), name), is_live) == expected
    imported = cli(f"export {name} --format yaml").out
    assert by_face(load(imported.encode(), "b.yaml"), is_live) == expected


def test_the_bundled_tables_read_back_from_their_pages(cli):
    for system in ("wall", "murphy"):
        cli(f"export {system} -o {system}.html")
    assert fumbles.roll("wall.html", "armed-crowded", 18).result.title == "Break weapon"
    murphy = fumbles.load("murphy.html")
    assert murphy.title == "Murphy's Law"
    for action in fumbles.load("murphy").inputs["action"].choices:
        expected = fumbles.roll("murphy", action, seed=1).result.title
        assert fumbles.roll(murphy, action, seed=1).result.title == expected
    assert fumbles.roll("murphy.html#ranged").result.title == "Weapon jams"
    assert fumbles.roll("murphy.html#repair", 8).result.title == "Weapon fixed"


def test_no_foundry_weight_is_0_and_its_description_is_the_credit(cli):
    document = cli(f"export {CASES}/exports/beyond-the-die.yaml --format foundry").json
    assert min(result["weight"] for result in document["results"]) == 1
    description = cli("export wall ac --format foundry").json["description"]
    assert description == "<p>Daniel S. Wall's fumble matrix for first-edition D&amp;D.</p>"


def test_no_text_node_holds_a_whole_foundry_command(cli):
    document = cli(f"export {CASES}/exports/commands-in-text.yaml --format foundry").json
    nodes = [html.unescape(n) for r in document["results"] for n in re.split("<[^>]*>", r["text"])]
    assert "@Macro[" in "".join(nodes)
    assert not [node for node in nodes if re.search(r"@\w+\[|\[\[/", node)]


@pytest.mark.parametrize(("kind", "name"), [("markdown", "b.md"), ("foundry", "b.json")])
@pytest.mark.parametrize("dice", ["1d4", "d66", "d066", "2d4x10", "(d8+2)x2", "4d6kh3"])
def test_dice_stay_live_on_a_round_trip(cli, kind, name, dice):
    write(f"die: d1\nrows: {{1: 'Take [[{dice}]].'}}")
    exported = cli(f"export table.yaml --format {kind}").out
    assert ("`dice: " in exported) == (kind == "markdown")
    assert ("[[" in exported) == (kind == "foundry")
    assert by_face(load(exported, name)) == by_face(fumbles.load("table.yaml"))


def test_foundry_rounds_a_division_down_by_itself(cli):
    exported = cli(f"export {CASES}/exports/divided-dice.yaml --format foundry").out
    assert "[[floor(1d6/2)]]" in exported
    assert rows(load(exported, "b.json")) == {"1-2": "It lands [[(1d6/2)]] feet away."}


@pytest.mark.parametrize(
    ("dice", "cell"),
    [
        ("1d6/2", "`dice: 1d6/2` (rounded down)"),
        ("(d8+2)/2+1", "`dice: (1d8+2)/2+1` (rounded down)"),
        ("d6/2x3", "d6/2x3 (each division rounded down)"),
        ("d6/2+d4/2", "d6/2+d4/2 (each division rounded down)"),
    ],
)
def test_dice_roller_is_given_no_floor_in_a_row(cli, dice, cell):
    write(f"die: d1\nrows: {{1: 'Fly [[{dice}]] feet.'}}")
    assert f"| Fly {cell} feet. |" in cli("export table.yaml --format markdown").out


def test_nor_in_its_header(cli):
    write("die: d6/2\nrows: {0: A, 1-2: B, 3: C}")
    assert cli("export table.yaml --format markdown").out.endswith(
        "with the same odds as d6/2.\n\n| dice: 1d6 | Result |\n| --- | --- |\n"
        "| 1 | A |\n| 2-5 | B |\n| 6 | C |\n\n^table\n"
    )


def test_a_subtable_chains_in_obsidians_way_and_back(cli):
    cli(f"export {CASES}/rules/skill.yaml -o skill.md")
    assert "`dice: [[skill^skill-wounds]]`" in Path("skill.md").read_text("utf-8")
    hurt, wound = fumbles.roll("skill.md#1", 9, 1).outcomes
    assert hurt.text == "You are hurt. Roll on wounds."
    assert wound.text == "A knee gives way."


def test_a_lone_quote_reads_back_from_html(cli):
    cli(f"export {CASES}/exports/ditto.yaml -o ditto.html")
    assert rows(fumbles.load("ditto.html"))["2"] == '"'


@pytest.mark.parametrize("command", ["show-table", *(f"export --format {k}" for k in EXPORTERS)])
@pytest.mark.parametrize(
    ("case", "phrases"),
    [
        ("saves", ["d20+dex, needing 12+", "On a failure:", "(damage/2)"]),
        ("timed", ["Bleeding for 2 rounds", "Each round:", "The target is heartened"]),
        ("skill", ["97-100 with skill 21-40", "Roll twice more in all. Reroll any 10."]),
        ("confirm", ["d20+bonus-ac then comes to -1 or less"]),
        ("luck", ["d8-luck"]),
    ],
)
def test_every_rule_is_worded_in_every_chart_and_export(cli, command, case, phrases):
    shown = cli(f"{command} {CASES}/rules/{case}.yaml").out
    words = " ".join(re.sub(r"│|</?[bi]>", " ", shown).split())
    assert [phrase for phrase in phrases if phrase not in words] == []


@pytest.mark.parametrize("kind", ["markdown", "foundry"])
def test_each_column_is_a_table_with_its_whole_text(cli, kind):
    path = write(
        cli(f"export wall --format {kind}").out.encode(),
        "wall.md" if kind == "markdown" else "wall.db",
    )
    selector = "unarmed-isolated" if kind == "markdown" else "5"
    text = fumbles.roll(f"{path}#{selector}", 13).outcomes[0].text
    assert text.startswith("With a shield: The attacker's shield falls")
    assert "With no shield (ruling): Lose next attack (D). No weapon to drop" in text


@pytest.mark.parametrize("system", ["sw", "murphy"])
@pytest.mark.parametrize("kind", ["markdown", "foundry", "roll20", "html"])
def test_no_ruling_loses_its_mark(cli, system, kind):
    exported = cli(f"export {system} --format {kind}").out
    ruling = "No weapon to drop" if system == "sw" else "Factors run"
    assert re.search(rf"(\(ruling\)|Ruling):.{{0,60}}{ruling}", exported)


def test_markdown_suits_dice_roller(cli):
    write("die: d100\nrows: {0 or less: Never, 01-95: A, 96-00: B, 101+: C}")
    assert cli("export table.yaml --format markdown").out.endswith(
        "| dice: 1d100 | Result |\n| --- | --- |\n"
        "| 0 | Never |\n| 1-95 | A |\n| 96-100 | B |\n| 101 | C |\n\n^table\n"
    )


def test_foundry_and_roll20_weigh_rows_by_their_ways(cli):
    write("die: 2d6\nrows: {2-6: A, 7: B, 8+: C}")
    exported = cli("export table.yaml --format foundry").json
    assert exported["_stats"] == {"coreVersion": "12.324"}
    assert exported["results"][1:] == [
        {"type": "text", "text": "B", "description": "B", "range": [7, 7], "weight": 6},
        {"type": "text", "text": "C", "description": "C", "range": [8, 12], "weight": 15},
    ]
    lines = cli("export table.yaml --format roll20").out.splitlines()
    assert lines[::2] == ["!import-table --table --show", "!import-table-item --table --B --6 --"]


def test_text_stays_text_in_roll20(cli, hostile):
    _, item = cli(f"export {hostile} --format roll20").out.splitlines()
    _, _, text, weight, _ = re.split(r"\s+--", item)
    assert weight == "2"
    assert re.search(r"\[|@\{|<script", text) is None
    assert "<%%91%%>" not in text


def test_only_real_dice_become_rolls_in_roll20(cli):
    exported = cli(f"export {CASES}/exports/roll20-text.yaml --format roll20").out
    as_imported = exported.replace("<%%91%%>", "[").replace("<%%93%%>", "]")
    assert re.findall(r"\[.*\]", as_imported) == ["[[1d4]]"]
    assert "[[/r 1d20]] [Click](!cmd)" in html.unescape(as_imported)


@pytest.mark.parametrize("kind", ["markdown", "foundry", "html"])
def test_no_live_html(cli, hostile, kind):
    exported = cli(f"export {hostile} --format {kind}").out
    if kind == "foundry":  # Foundry shows a table's name as plain text.
        exported = json.dumps({**json.loads(exported), "name": ""})
    if kind == "html":  # The page has two of its own: its data, and its script.
        exported = exported.replace('<script type="application/json" id="table"', "", 1)
        exported = exported.replace('<script type="module">', "", 1)
    assert "<script" not in exported
    assert "&lt;script" in exported


def test_walls_page_is_small(cli):
    assert len(cli("export wall --format html").out.encode()) < 100_000


def test_columns_side_by_side_read_back_apart_whatever_their_names(cli):
    write("""
        title: Ours
        die: d2
        inputs: {way: {choices: [name, effect]}}
        columns: [{when: {way: name}}, {when: {way: effect}}]
        rows: {1: [{title: Slip, text: -2 to hit.}, You fall.], 2: [You trip., You faint.]}
    """)
    cli("export table.yaml -o page.html")
    assert cli("roll page.html name 1").out == "Ours · name · d2 = 1\nSlip\n-2 to hit.\n"
    assert cli("roll page.html effect 2").out == "Ours · effect · d2 = 2\nYou faint.\n"


def test_many_columns_are_split_over_grids_that_say_which_is_which(cli):
    whens = [{"way": way, "load": load} for way in ("melee", "ranged") for load in "abcd"]
    inputs = {"way": {"choices": ["melee", "ranged"]}, "load": {"choices": list("abcd")}}
    columns = [{"when": when, "rows": {"1": f"Slip {i}."}} for i, when in enumerate(whens)]
    write(json.dumps({"die": "d1", "inputs": inputs, "columns": columns}))
    page = cli("export table.yaml --format html").out
    assert re.findall(r'<th colspan="4">(\w+)', page) == ["melee", "ranged"]


def test_columns_that_share_their_rows_read_back_with_their_own_dice(cli):
    cli(f"export {ROOT}/tables/examples/luck.yaml -o luck.html")
    columns = fumbles.load("luck.html").columns
    dice = {column.heading: str(column.chart.die) for column in columns}
    assert dice == {"bare": "d4", "light": "d6", "medium": "d10", "heavy": "d12"}
    assert fumbles.roll("luck.html", "heavy", 11).result.title == "Own shin"


def test_a_subtable_reads_back_from_a_page_and_is_rolled_on(cli):
    cli(f"export {ROOT}/tables/examples/percentile.yaml -o page.html")
    assert cli("roll page.html 92 4")[1:] == (
        "Percentile fumbles · d100 = 92\nHurt\n"
        "The attacker comes off worse than the target. Roll on injuries.\n"
        "  ↳ Injuries, d6 = 4: Turned ankle. The attacker moves at half speed for 2 hours.\n",
        "",
    )


def test_so_do_their_modifiers(cli):
    write("""
        die: 2d6
        inputs: {load: {choices: [light, heavy]}}
        columns: [{when: {load: light}}, {when: {load: heavy}, modifier: 2}]
        rows: {2-12: You fall., 13-14: You die.}
    """)
    cli("export table.yaml -o page.html")
    assert fumbles.roll("page.html", "heavy", 12).outcomes[0].text == "You die."
    assert fumbles.roll("page.html", "light", 12).outcomes[0].text == "You fall."


def test_a_harmless_result_has_no_tint(cli):
    page = cli(f"export {ROOT}/tables/examples/heroic.yaml --format html").out
    assert set(re.findall(r"<td([^>]*)><a[^>]*>Only a miss", page)) == {""}


def test_a_die_that_an_export_cannot_use_is_not_dropped_in_silence(cli):
    assert "--die is left out" in cli("export sw --die d20 -o sw.html").err
