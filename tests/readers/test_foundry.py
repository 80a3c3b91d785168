import json

import pytest
import yaml

import fumbles
from tests.support import load, problems, rows, write


def table(*results, formula="1d4", **more):
    listed = [{"type": 0, "text": text, "range": span, "weight": 1} for span, text in results]
    return {"name": "Ours", "formula": formula, "results": listed, **more}


def read(document, **options):
    return load(json.dumps(document, indent="\t"), "t.json", **options)


@pytest.mark.parametrize(
    "result",
    [
        {"type": 0, "text": "Slip: <b>ow</b> 💀"},
        {"type": "text", "text": "<p>Slip: ow 💀</p>"},
        {"type": "text", "name": "Slip", "description": "<p>ow 💀</p>"},
        {"type": "text", "name": "Slip", "description": "<strong>Slip:</strong> ow 💀"},
        {"type": "document", "name": "Slip: ow 💀", "description": None},
    ],
)
@pytest.mark.parametrize(("name", "dump"), [("t.json", json.dumps), ("t.yml", yaml.safe_dump)])
def test_every_version(result, name, dump):
    document = {"name": "Ours", "formula": "1d4", "results": [{**result, "range": [1, 4]}]}
    titled = bool(result.get("description"))
    assert rows(load(dump(document), name)) == {"1-4": "<Slip> ow 💀" if titled else "Slip: ow 💀"}


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("A &amp; B<br>C <ally>", "A & B\nC <ally>"),
        ("[[1D4]] or [[d10 * 10]] or [[/r 1d6]]", "[[1D4]] or [[d10 * 10]] or [[1d6]]"),
        ("[[/r 1d8#Direction]] [[/r 2d6]]{Far}", "Direction ([[1d8]]) Far ([[2d6]])"),
        ("[[/damage 3d10 type=force]]", "[[3d10]] force"),
        ("[[/save con dc=15]], [[/r 1d6 + @mod]]{more}", "DC 15 Constitution save, more"),
        ("[[/r 1d6[fire] + 1d4[cold]]] [[/r 2d20kh]]", "[[1d6 + 1d4]] fire cold [[2d20kh]]"),
        ('<p>Ow.</p><section class="secret">Cursed.</section>', "Ow."),
        ("@Template[burst|distance:1.5]", "1.5-foot burst"),
        ("@UUID[Compendium.x.y]{Prone}", "Prone"),
        ("\x1b[32mFine\x1b[0m", "Fine"),
    ],
)
def test_text(html, text):
    assert rows(read(table(([1, 4], html)))) == {"1-4": text}


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("[[/save ability=con dc=15 format=long]]", "DC 15 Constitution save"),
        ("Make a [[/save dex 12]] saving throw", "Make a DC 12 Dexterity saving throw"),
        (
            "Fail [[/save ability=str/dex dc=@attributes.spell.dc]]",
            "Fail a Strength or Dexterity save",
        ),
        ("[[/concentration dc=10]]", "DC 10 Concentration save"),
        ("[[/check ability=dex skill=acr dc=14]]", "DC 14 Dexterity (Acrobatics) check"),
        ("[[/skill perception 15 passive]]", "DC 15 passive Perception check"),
        ("[[/check int]]{think hard}", "think hard"),
        ("[[/damage 1d6 fire average=true]]", "[[1d6]] fire"),
        ("[[/damage formula=2d6 type=fire/cold average]]", "[[2d6]] fire or cold"),
        (
            "[[/damage 1d8 + 2 acid &amp; 5 cold format=long]]",
            "[[1d8 + 2]] acid plus 5 cold damage",
        ),
        ("[[/damage 1d6 + @mod type=fire]]", "1d6 + mod fire"),
        ("[[/heal 2d4 temp]]", "[[2d4]] temporary hit points"),
        ("[[/attack 5]], [[/item Bite]], [[/award 50gp]]", "+5, Bite, 50gp"),
        ("[[lookup @name]]{the wielder}", "the wielder"),
        ("&amp;Reference[prone apply=false], &Reference[condition=blinded]", "prone, blinded"),
        (
            "@Damage[(2d6+4)[fire],1d4[persistent,acid]|options:x]",
            "[[2d6+4]] fire plus [[1d4]] persistent acid",
        ),
        ("@Check[reflex|dc:20|basic|traits:trap]", "DC 20 basic Reflex save"),
        ("@Check[type:flat|dc:5] or @Check[athletics] check", "DC 5 flat check or Athletics check"),
        ("[[/act escape dc=20]], says [[lookup @name]]", "DC 20 Escape, says (name)"),
        ("Stunned for [[/r 1d4 #rounds]] rounds", "Stunned for [[1d4]] rounds"),
        ("@Damage[(@actor.level)d6[fire]]", "(level)d6 fire"),
        ("[[/act sense-motive]]", "Sense motive"),
        ("[[/br 1d4 #rounds]]{1d4 rounds}", "[[1d4]] rounds"),
        ("[[/gmroll 1d4]] [[/selfroll 1d6]] [[/publicroll 1d8]]", "[[1d4]] [[1d6]] [[1d8]]"),
        ("@UUID[Compendium.pf2e.conditionitems.Item.Off-Guard]", "Off-Guard"),
        ("See @Item[aaaaBBBB11112222].", "See (a link to something outside this file)."),
        ("[[Prone]] and [[/item &lt;b&gt;]]", "[[Prone]] and <b>"),
    ],
)
def test_a_command_is_worded_as_a_player_would_see_it(command, text):
    assert rows(read(table(([1, 4], command)))) == {"1-4": text}


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ("See {}.", ["See Wounds."]),
        ("Do not roll on {}.", ["Do not roll on Wounds."]),
        ("See {0}. Roll 1d4 on the {0}.", ["See Wounds. Roll 1d4 on the Wounds.", "Ow."]),
        ("Roll on {}.", ["Roll on Wounds.", "Ow."]),
    ],
)
def test_a_link_in_the_text_is_drawn_on_only_if_the_row_says_so(text, outcomes):
    wounds = table(([1, 4], "Ow."), _id="aaaaBBBB11112222", name="Wounds")
    top = table(([1, 4], text.format("@UUID[RollTable.aaaaBBBB11112222]")))
    ours = read({"name": "An adventure", "tables": [top, wounds]}, table="Ours")
    assert [each.text for each in fumbles.roll(ours).outcomes] == outcomes


def test_a_pack_of_other_documents_holds_no_table():
    items = "\n".join(json.dumps({"name": name, "flags": {}}) for name in ("An axe", "A bow"))
    assert "no table was found" in problems(items, "items.db")[0].message


def test_overlaps_and_gaps_keep_their_meaning():
    ours = read(table(([-50, 2], "A"), ([2, 3], "B")))
    assert [each.text for each in fumbles.roll(ours, 2).outcomes] == ["A", "B"]
    assert fumbles.roll(ours, 4, 3).outcomes[1].text == "B"
    overlap, gap = (warning.message for warning in ours.warnings)
    assert "overlap at 2" in overlap
    assert "no row for 4" in gap


def test_weights_count_only_without_a_formula():
    results = [
        {"text": "A", "weight": 3, "range": [1, 1]},
        {"text": "B", "weight": 1, "range": [2, 2]},
    ]
    assert rows(read({"formula": "", "results": results})) == {"1-3": "A", "4": "B"}
    assert rows(read({"formula": "1d2", "results": results})) == {"1": "A", "2": "B"}


@pytest.mark.parametrize(("formula", "die"), [("(1d6*10) + 1d6", "d66"), ("1d66", "d066")])
def test_the_two_kinds_of_d66(formula, die):
    assert str(read(table(([1, 66], "A"), formula=formula)).columns[0].chart.die) == die


def test_a_formula_that_we_cannot_roll_asks_for_a_die():
    document = table(([1, 4], "A"), formula="1d4 + @level")
    assert "die=" in problems(json.dumps(document), "t.json")[0].message
    assert rows(read(document, die="d4")) == {"1-4": "A"}


def test_an_old_pack_is_a_log():
    lines = [
        table(([1, 4], "Gone"), _id="a"),
        table(([1, 4], "Old"), _id="b"),
        {"$$deleted": True, "_id": "a"},
        table(([1, 4], "New"), _id="b"),
        table(([4, 1], "Bad"), _id="c", name="Theirs"),
    ]
    path = write("\n".join(map(json.dumps, lines)), "pack.db")
    assert rows(fumbles.load(f"{path}#ours")) == {"1-4": "New"}
    with pytest.raises(fumbles.TableError, match=r"pack.db:5:\d+: the range \[4, 1\] is reversed"):
        fumbles.load(f"{path}#theirs")


def test_broken_json_is_placed():
    assert problems('{\n"name": "A",\n}', "t.json")[0].line in (2, 3)
