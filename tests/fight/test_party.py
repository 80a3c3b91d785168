"""Who is there, what is remembered of them, and how that reaches a roll."""

import pytest

import fumbles
from fumbles.fight.names import near_name
from tests.support import CASES

LUCK = (CASES / "rules" / "luck.yaml").as_posix()
TIMED = (CASES / "rules" / "timed.yaml").as_posix()


@pytest.fixture
def party(cli):
    cli("party add Bran armed shield magic damage=1d8+3")
    cli("party add Odo missile no-shield")
    cli("party add orc1-3 armed no-shield --side foes")


def members(cli):
    return {each["name"]: (each["side"], *each["words"]) for each in cli("party --json").objects}


def outcomes(cli, words):
    return [(each["id"], each["if"]) for each in cli(f"roll {words} --json").json["outcomes"]]


def test_the_party_outlasts_the_fight_and_other_sides_leave(cli, party):
    assert members(cli)["orc3"] == ("foes", "armed", "no-shield")
    assert cli("fight end").status == 0
    assert members(cli) == {
        "Bran": ("party", "armed", "shield", "magic", "damage=1d8+3"),
        "Odo": ("party", "missile", "no-shield"),
    }
    assert cli("fight end").status == 1


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("NO-SHIELD damage=d4", ("armed", "magic", "no-shield", "damage=d4")),
        ("mc", ("shield", "magic", "damage=1d8+3", "missile", "crowded")),
        ("magic= 1d6", ("armed", "shield", "damage=1d6")),
        ("spare ranged", ("armed", "shield", "magic", "damage=1d8+3", "spare", "ranged")),
    ],
)
def test_a_new_word_replaces_only_the_one_about_the_same_thing(cli, party, words, expected):
    cli(f"party add bran {words}")
    assert members(cli)["Bran"] == ("party", *expected)


def test_changing_a_foes_words_keeps_their_side(cli, party):
    cli("party add orc2 shield")
    cli("party add orc3 --side Party")
    assert members(cli)["orc2"] == ("foes", "armed", "shield")
    assert members(cli)["orc3"][0] == "party"


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("add Pim sheild", "did you mean 'shield'"),
        ("add Pim shield no-shield", "contradict"),
        ("add Pim damage=lots", "is not dice"),
        ("add Pim 13", "no table has the word '13'"),
        ("add damage=d8", "cannot be a name"),
        ("add orc6-1", "count upwards"),
        ("add orc1-101", "limit of 100"),
        ("add Pim --side ' '", "has no name"),
        ("remove Brna", "did you mean 'Bran'"),
        ("rename Odo bran", "Bran is someone else"),
    ],
)
def test_what_the_party_refuses(cli, party, line, phrase):
    before, run = members(cli), cli(f"party {line}")
    assert phrase in run.err, run.err
    assert members(cli) == before


def test_a_group_keeps_its_padding_and_goes_as_one(cli):
    cli("party add rat08-10")
    assert list(members(cli)) == ["rat08", "rat09", "rat10"]
    cli("party remove rat09-12")
    assert list(members(cli)) == ["rat08"]


def test_a_name_and_a_number_get_a_settled_answer(cli, party):
    fumble = cli("roll wall bran 18 --json").json
    assert fumble["who"] == "Bran"
    assert fumble["remembered"] == ["armed", "magic"]
    assert [(each["id"], each["if"]) for each in fumble["outcomes"]] == [("I", {})]
    assert "needs the situation" in cli("roll wall bran 3").err


def test_one_party_serves_every_table(cli, party):
    cli(f"party add Bran heavy luck=1 --system {LUCK}")
    assert cli(f"roll {LUCK} bran 6 --json").json["roll"]["total"] == 5
    assert cli("roll sw bran 6 3 no-ally --json").json["outcomes"][0]["rolls"][0]["value"] == 3


def test_the_sides_say_who_but_not_whether(cli, party):
    def picked(words):
        rolled = (cli(f"roll wall ac {words} --seed {n} --json").json for n in range(25))
        return {fumble["outcomes"][0]["rolls"][0]["value"] for fumble in rolled}

    assert picked("3 bran") == {"Odo"}
    assert picked("3 orc1") == {"orc2", "orc3"}
    assert picked("2 bran orc1") == {"Odo", "orc2", "orc3"}
    assert outcomes(cli, "wall ac 3 bran")[0] == ("B", {"ally": True})
    assert "orc2 or orc3 gets a free attack on Bran" in cli("roll wall ac 16 bran orc1").out


def test_a_group_among_the_names_of_a_roll_stands_for_each_of_it():
    picks = {fumbles.roll("wall", "ac", 3, "ally=rat1-2", seed=n).picked[0].names for n in range(9)}
    assert picks == {("rat1",), ("rat2",)}


def test_nobody_is_their_own_ally():
    for seed in range(10):
        fumble = fumbles.roll("wall", "ac", 3, "@Bran", "ally=bran,Odo", seed=seed)
        assert fumble.outcomes[0].rolls[0].value == "Odo"
    assert fumbles.roll("wall", "ac", 3, "@Bran", "ally=Bran").outcomes[0].id == "L"


def test_a_weapon_has_its_owners_words_and_its_own_effects(cli, monkeypatch):
    monkeypatch.setenv("FUMBLE_SYSTEM", "murphy")
    cli("party add Bran ranged")
    cli("roll Bran/pistol")
    assert [each["name"] for each in cli("fight --json").json["combatants"]] == ["Bran/pistol"]


def test_a_name_that_is_a_word_of_the_table_needs_who(cli):
    cli("party add Magic")
    assert "who" not in cli("roll wall ac 9 magic --json").json
    assert cli("roll wall ac 9 who=magic --json").json["who"] == "Magic"


def test_a_rename_carries_effects_and_the_log(cli, party):
    cli("roll sw 5 orc1 bran")
    cli("roll sw 6 odo ally damage=2")
    cli("roll sw 2 bran")
    cli("party rename bran Brand")
    log, fight = cli("fight log --json").objects, cli("fight --json").json["combatants"]
    assert log[0]["target"] == "Brand"
    assert log[2]["who"] == "Brand"
    assert log[1]["outcomes"][0]["text"].startswith("Brand takes")
    assert log[1]["outcomes"][0]["rolls"][0]["value"] == "Brand"
    assert [(each["name"], each["effects"][0]["target"]) for each in fight] == [
        ("Brand", None),
        ("orc1", "Brand"),
    ]
    assert "Bran " not in cli("fight recap").out


def test_a_typo_is_warned_of_and_mended_by_a_rename(cli, party):
    assert "did you mean 'Bran'" in cli("roll sw 2 @Brna").err
    cli("roll sw 4 bran")
    cli("party rename brna bran")
    [bran] = cli("fight --json").json["combatants"]
    assert [each["name"] for each in bran["effects"]] == ["prone", "strained"]
    assert members(cli)["Bran"][:2] == ("party", "armed")


def test_renaming_a_foe_leaves_an_earlier_namesake_alone(cli, party):
    for line in ("roll sw 2 orc1", "fight end", "roll sw 2 @orc1", "party rename orc1 Gor"):
        cli(line)
    assert [each["who"] for each in cli("fight log --all --json").objects] == ["orc1", "Gor"]


@pytest.mark.parametrize(
    ("typed", "near"),
    [
        *[(typo, "Bran") for typo in ("Brna", "bram", "Brann", "Ban", "ran", "rBan")],
        ("ocr1", "orc1"),
        *[(name, None) for name in ("BRAN", "orc2", "orc", "orc12", "Odo", "Brenna", "Al")],
    ],
)
def test_which_names_are_one_slip_from_a_known_one(typed, near):
    assert near_name(typed, ["Bran", "orc1", "Ali"]) == near


@pytest.mark.parametrize(
    "line",
    [
        *("party add Pim", "party add bran no-magic", "party remove orc1", "party rename Odo Otto"),
        *("fight effect odo dazed", "fight settle orc1 item", "fight next", "fight end"),
        *("fight clear orc1", "roll sw 2 odo"),
    ],
)
def test_every_step_can_be_undone(cli, party, line):
    def seen():
        return [cli(f"{view} --json").out for view in ("party", "fight", "fight log")]

    cli("roll wall ac 14 orc1")
    before = seen()
    assert cli(line).status == 0
    assert seen() != before
    assert cli("fight undo").out.startswith("Took back")
    assert seen() == before


@pytest.mark.parametrize(
    "line", ["party add Brna", "fight effect Brna x", "party add A --side foe"]
)
def test_a_near_name_is_warned_of_outside_a_roll_too(cli, party, line):
    run = cli(line)
    assert run.status == 0
    assert "did you mean" in run.err


def test_a_rename_reaches_notes_and_what_is_due_and_can_be_renamed_again(cli):
    cli(f"roll {TIMED} 2 @bran")
    cli("roll sw 5 @Orc bran")
    for line in ("rename bran BRAN", "rename @bran Gor", "rename gor Pim"):
        assert cli(f"party {line}").status == 0
    assert "(Pim's next roll" in cli("fight").out
    assert "Pim, bleeding: Pim loses" in cli("fight next").out
    assert "vs Pim" in cli("fight log").out


def test_a_merge_keeps_the_side_and_words_of_whichever_has_them(cli):
    cli("roll sw 2 @Brna")
    cli("party add Bran shield")
    cli("party rename Brna Bran")
    assert members(cli) == {"Bran": ("party", "shield")}


def test_someone_with_no_words_stays_and_has_no_sideless_allies(cli):
    for line in ("party add Bran", "party add Odo", "roll sw 2 @Stranger"):
        cli(line)
    picks = (cli(f"roll wall ac 2 bran/bow --seed {n} --json").json for n in range(8))
    assert {each["outcomes"][0]["rolls"][0]["value"] for each in picks} == {"Odo"}
    cli("fight end")
    assert list(members(cli)) == ["Bran", "Odo"]


def test_remembered_amounts_are_named_only_where_they_were_used(cli):
    cli(f"party add Bran light luck=+1 damage=d6 --system {LUCK}")
    assert cli(f"roll {LUCK} bran --json").json["remembered"] == ["light", "luck=1"]
    assert "remembered" not in cli(f"roll {LUCK} bran bare luck=2 --json").json


def test_a_column_is_left_open_only_where_every_one_agrees(cli, party):
    assert cli("roll wall bran 9 --json").json["column"] == {"attack": "armed"}
    assert [cli(f"roll wall {words}").status for words in ("bran", "armed 9", "bran 21")] == [2] * 3


def test_what_a_roll_learns_is_stored_with_it_and_outlasts_the_fight(cli):
    tracker, wall = fumbles.track(), fumbles.load("wall")
    tracker.roll(wall, "ac", 9, "@Bran")
    tracker.but("shield")
    tracker.end()
    assert members(cli) == {"Bran": (None, "shield")}


def test_a_group_is_not_renamed_into_itself(cli):
    for name in ("orc1", "orc2"):
        cli(f"roll sw 2 who={name}")
    assert "orc2 is one of those whom you rename" in cli("party rename orc1-2 orc2-3").err
