"""What is understood of rows that have only their words."""

import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fumbles
from fumbles.model.plain import understand
from tests.benchmarks.plain_rows import ROWS, score
from tests.support import CASES, effects_in, load, write

RULES = CASES / "rules"
PLAIN = RULES / "plain-rows.md"


def in_brief(effect):
    parts = [effect.name, effect.on, effect.until, effect.rounds or effect.lasts, effect.unit]
    totals = [f"{name}{amount:+}" for name, amount in effect.totals.items()]
    return " ".join([*map(str, filter(None, parts)), *totals])


@pytest.mark.parametrize(
    ("row", "effects", "totals"),
    [
        (1, [("prone", "cleared")], {}),
        (2, [("disarmed", "cleared")], {}),
        (3, [("weapon-broken", "cleared")], {}),
        (4, [("sun-in-your-eyes", "next-attack")], {"attack": -2}),
        (5, [("off-balance", "turn-start")], {}),
        (6, [("wrist-aches", "fight")], {"damage": -1}),
        (7, [("lost-attack", "next-round")], {}),
        (8, [("dazed", 3)], {}),
        (9, [("dazed", 2)], {}),
        (12, [("cramp", 3)], {"attack": -3}),
        (13, [("cannot-shout-or-sing", 3)], {}),
        (14, [("prone", "cleared"), ("deafened", 3)], {}),
    ],
)
def test_what_a_plain_row_leaves(cli, row, effects, totals):
    cli(f"roll '{PLAIN}' {row} who=A")
    [bearer] = cli("fight --json").json["combatants"]
    assert bearer["name"] == "A"
    assert [
        (each["name"], each.get("last_round", each["until"])) for each in bearer["effects"]
    ] == effects
    assert bearer["totals"] == totals


@pytest.mark.parametrize("row", [10, 11, 15, 16, 17, 18, 19, 20])
def test_a_row_that_leaves_nothing_for_certain_on_the_roller(cli, row):
    cli(f"roll '{PLAIN}' {row} who=A")
    assert effects_in(cli) == {}


def test_what_befalls_the_target_is_theirs(cli):
    assert "but target=NAME" in cli(f"roll '{PLAIN}' 15 who=A").out
    cli("but target=B")
    assert effects_in(cli) == {"B": ["stunned"]}


def test_what_befalls_a_weapon_is_the_weapons(cli):
    for row in (2, 1):
        cli(f"roll '{PLAIN}' {row} who=A/axe")
        assert effects_in(cli) == {2: {"A/axe": ["disarmed"]}, 1: {"A": ["prone"]}}[row]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Your sword slips from your hand.", "disarmed weapon cleared"),
        ("Your bowstring snaps.", "string-snapped weapon cleared"),
        ("Wpn stuck in the floor; useless for 2 rds.", "weapon-stuck weapon rounds 2"),
        (
            "The shock leaves you dazed and deaf for 1d4 rounds.",
            "dazed rounds d4; deafened rounds d4",
        ),
        ("Stunned for 1d rounds.", "stunned rounds d6"),
        ("Stunned for 1-4 rounds.", "stunned rounds d4"),
        ("Stunned! You are stunned for two rounds.", "stunned rounds 2"),
        ("You are blinded. This lasts [[1d4]] rounds.", "blinded rounds d4"),
        ("For 3 rounds, you have disadvantage on attacks.", "disadvantage rounds 3"),
        ("You are deafened for 1d6 minutes.", "deafened time d6 minutes"),
        ("Take –1 to attack rolls and AC until healed.", "attack-penalty mended attack-1 ac-1"),
        ("Sprain: -2 to hit and -1 AC for 2 rounds.", "sprain rounds 2 attack-2 ac-1"),
        ("The enemy gains +2 on its next attack against you.", "off-balance next-round"),
        ("The target is stunned until the end of your next turn.", "stunned target next-round"),
        ("The target is blinded until the end of its next turn.", "blinded target turn-end"),
        ("You and your target fall prone.", "prone cleared; prone target cleared"),
        ("You disarm your opponent.", "disarmed target cleared"),
        ("You fall prone, and must save or be dazed.", "prone cleared"),
        ("Off Your Feet - You have disadvantage next round.", "disadvantage next-round"),
        ("No spells for 2 rounds.", "without-spells rounds 2"),
        ("You stagger about before falling prone.", "prone cleared"),
        ("Your +1 sword breaks.", "weapon-broken weapon cleared"),
        ("Your shield shatters.", "shield-broken cleared"),
        ("You juggle your hammer, then drop it.", "disarmed weapon cleared"),
        ("Your axe sinks in and won't budge for 2 rounds.", "weapon-stuck weapon rounds 2"),
        ("You wind your enemy, who is dazed for 2 rounds.", "dazed target rounds 2"),
        ("You hit the wall with your sword, which shatters.", "weapon-broken weapon cleared"),
        ("Dazed 1d2 rds, AC 1 worse for same.", "dazed rounds d2"),
        ("Guard wide. Opponent's next attack is at +2.", "off-balance next-round"),
        ("You catch fire.", "burning cleared"),
        ("You spend 2 rounds stunned.", "stunned rounds 2"),
        ("You have -1 to hit until you rest for 8 hours.", "attack-penalty mended attack-1"),
        ("You are blinded until you spend an action to fix it.", "blinded cleared"),
        ("Your AC worsens by 2 (AC +2) for 2 rounds.", "ac-penalty rounds 2 ac-2"),
        ("You have a +2 penalty to AC for 2 rounds.", "ac-penalty rounds 2 ac-2"),
        ("You are stunned for 1 round and then dazed for 2 rounds.", "stunned rounds 1"),
        ("You crash into your buddy and you both end up prone.", "prone cleared"),
        ("Both the PC and the opponent fall prone.", "prone cleared; prone target cleared"),
        ("Off balance. Opponent gets +2 on next attack.", "off-balance next-round"),
        (
            "Weapon gone from your hand, and stunned for 1D6 rounds.",
            "disarmed weapon cleared; stunned rounds d6",
        ),
    ],
)
def test_what_is_understood(text, expected):
    assert "; ".join(map(in_brief, understand(text).effects)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "You are not stunned, merely cross for 2 rounds.",
        "You nearly trip and fall prone.",
        "Your weapon does not break.",
        "You fall for the feint.",
        "You are prone to accidents.",
        "Your horse stumbles and falls prone.",
        "The goblin falls prone laughing.",
        "Your ally drops their weapon.",
        "You clip a friend. Dazed for 2 rounds.",
        "Everyone within 10 feet is blinded for 1 round.",
        "You drop your weapon or fall prone.",
        "You drop your weapon, or fall prone.",
        "Drop your weapon unless you pass a Dex check.",
        "Save vs. paralysis or be stunned for 2 rounds.",
        "Fall prone. Reflex DC 15 negates.",
        "Clumsy. DC 15 Dexterity saving throw or fall prone.",
        "There is a 50% chance that your weapon breaks.",
        "Weapon breaks. If magical, it is only dropped.",
        "Melee: you drop your weapon. Ranged: your string snaps.",
        "In 2 rounds, your weapon breaks.",
        "Your weapon flies out of your hand, but you catch it.",
        "Your arrow hits a vase and it shatters.",
        "Smoke fills the room for 3 rounds.",
        "Double damage, and stunned for 1 round.",
        "Your sword hits his shield, breaking it.",
        "You hit the dog, knocking it prone.",
        "You clip a friend, who is dazed for 2 rounds.",
        "You hit a vase, which shatters.",
        "Clumsy, but recovers.",
        "You catch yourself before you fall prone.",
        "You fall prone. A DC 12 Acrobatics check avoids this.",
        "Stunned for 4 rounds, Fortitude half.",
        "Lose grip on weapon. Roll Dex or drop it.",
        "Your weapon breaks (50%).",
        "Your weapon breaks, 2-in-6.",
        "Without a helmet, you are stunned for 2 rounds.",
        "When fighting on ice, you fall prone.",
        "You are stunned for 6 seconds.",
        "Your horse throws you and is frightened for 3 rounds.",
        "The ogre throws you and is dazed for 3 rounds.",
        "Your wild swing frightens your hireling for 3 rounds.",
        "The opponent hooks the PC's ankle and puts them on the floor.",
    ],
)
def test_what_is_not_certain_is_not_tracked(text):
    assert understand(text).effects == ()


@pytest.mark.parametrize("path", sorted(ROWS.glob("*.jsonl")), ids=lambda path: path.stem)
def test_the_model_labelled_rows(path):
    rows, effects, right, wrong_rows = score(path)
    assert right >= 0.7 * effects
    assert wrong_rows <= 0.02 * rows


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Critical Hits", {"B": ["stunned"]}),
        ("Critical Fumbles", {"A": ["stunned"]}),
        ("Crits and fumbles", {}),
    ],
)
def test_the_title_says_whom_a_row_with_no_subject_is_about(cli, title, expected):
    write(f"title: {title}\ndie: d1\nrows: {{1: Stunned for 2 rounds.}}")
    cli("roll table.yaml who=A target=B")
    assert effects_in(cli) == expected


ONE_ROW = "| d2 | Result |\n|--|--|\n| 1 | Stunned for 2 rounds. |\n| 2 | Ouch. |\n"


@pytest.mark.parametrize(
    ("file", "headings", "bearer"),
    [
        ("notes", "# Critical Hits\n## Slashing", "B"),
        ("critical_hits", "## Slashing", "B"),
        ("fumbles", "# Crits and fumbles\n## Critical hits", "B"),
        ("crits", "# Crits and fumbles\n## Fumbles\n### Slashing", "A"),
    ],
)
@pytest.mark.parametrize("is_imported", [False, True])
def test_else_the_nearest_heading_says_it_or_the_file(cli, file, headings, bearer, is_imported):
    table = write(f"{headings}\n\n{ONE_ROW}", f"{file}.md")
    if is_imported:
        cli(f"import {table} --name ours")
        table = "ours"
    cli(f"roll {table} 1 who=A target=B")
    assert effects_in(cli) == {bearer: ["stunned"]}


@pytest.mark.parametrize("table", ["both.md", "both"])
def test_a_column_of_hits_may_stand_beside_one_of_fumbles(cli, table):
    rows = "| 1 | Stunned for 2 rounds. | Fall prone. |\n| 2 | Ouch. | Oops. |"
    write(f"| d2 | Crit | Fumble |\n|--|--|--|\n{rows}", "both.md")
    cli("import both.md")
    cli(f"roll {table} crit 1 who=A target=B")
    cli(f"roll {table} fumble 1 who=A target=B")
    assert effects_in(cli) == {"A": ["prone"], "B": ["stunned"]}


def test_a_tables_own_roles_are_understood(cli):
    write(
        "die: d1\nroles: {who: the knight, target: the dragon}\nrows: {1: The dragon falls prone.}"
    )
    cli("roll table.yaml who=A target=B")
    assert effects_in(cli) == {"B": ["prone"]}


def test_different_penalties_add_up(cli):
    write(
        "die: d2\nrows: {1: You take -1 to hit for the fight., 2: You take -2 to hit for 2 rounds.}"
    )
    cli("roll table.yaml 1 who=A")
    cli("roll table.yaml 2 who=A")
    assert cli("fight --json").json["combatants"][0]["totals"] == {"attack": -3}


def test_beside_effect_keys_only_a_count_of_rounds_is_read(cli):
    write("""
        die: d4
        rows:
          1: {effect: {name: x}}
          2: You fall prone.
          3: {text: You are stunned for 2 rounds., effect: []}
          4: You are dazed for 2 rounds.
    """)
    for row in (2, 3, 4):
        cli(f"roll table.yaml {row} who=A")
    assert effects_in(cli) == {"A": ["dazed"]}


def test_a_duration_in_the_text_is_rolled_after_all_other_dice():
    table = fumbles.load(RULES / "duration-and-subtable.yaml")
    first, chained = fumbles.roll(table, 2, 77, 3, "who=A").outcomes
    assert chained.id == "51-100"
    assert first.effects[0].rounds == 3
    for seed in range(20):
        nameless = fumbles.roll(table, seed=seed).outcomes[0].rolls
        assert fumbles.roll(table, "who=A", seed=seed).outcomes[0].rolls[:-1] == nameless


def test_the_odds_go_by_the_same_reading(cli):
    [odds] = fumbles.odds(PLAIN)
    assert odds.kinds["prone"].each.exact == Fraction(2, 20)
    assert odds.kinds["harmless"].each.exact == 0
    assert odds.kinds["unclassified"].each.exact == Fraction(7, 20)
    assert odds.unclassified == ("11", "15", "16", "17", "18", "19", "20")
    out = cli(f"odds sw '{PLAIN}'").out
    assert "no kinds are given" not in out
    assert "7 rows are unclassified, as no harm was understood there." in out
    assert "without it, 65% of fumbles do harm" in out


def test_a_row_is_harmless_only_if_it_says_so():
    table = load("""
        die: d4
        rows: {1: Nothing happens., 2: Just a miss., 3: You miss and lose an ear., 4: {again: 1}}
    """)
    [odds] = fumbles.odds(table)
    assert odds.kinds["harmless"].each.exact == Fraction(2, 3)
    assert odds.unclassified == ("3",)


def test_a_table_of_which_nothing_is_understood_has_no_view_by_kind(cli):
    write("1. Du stürzt.\n2. Deine Waffe bricht.\n", "t.txt")
    assert "2 rows are unclassified" in cli("odds t.txt").out
    assert cli("odds t.txt --json").json["kinds"] == {}
    assert "kind" not in cli("export t.txt").out


def test_the_odds_name_the_results_that_they_took_for_harmless(cli):
    write("extends: wall\nresults: {N: {title: Lose an arm, text: Ow.}}")
    assert "taken for harmless: Lose an arm (N)." in cli("odds table.yaml ac").out
    assert "Lose an arm (N)" in cli("odds sw table.yaml").out
    assert cli("odds table.yaml ac --json").json["taken_for_harmless"] == ["N"]
    assert "harmless:" not in cli("odds sw").out


def test_check_lists_what_it_understood(cli):
    out = cli(f"check '{PLAIN}'").out
    assert "14 of 20 rows" in out
    assert "  12: cramp (attack -3) for 2 rounds · kind: penalty\n" in out
    assert "  15: the target: stunned for 2 rounds\n" in out
    assert "Understood" not in cli("check sw wall murphy").out


def test_check_lists_a_row_of_every_column_once(cli):
    write("extends: wall\nrows: {1: You are dazed for 2 rounds.}")
    assert cli("check table.yaml").out.endswith("rows:\n  1: dazed for 2 rounds\n")


@pytest.mark.parametrize("path", sorted(ROWS.glob("*.jsonl")), ids=lambda path: path.stem)
def test_an_import_has_as_keys_all_that_was_understood(cli, path):
    texts = [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]
    write(json.dumps(texts), "rows.json")
    assert cli("import rows.json").status == 0
    file = fumbles.load("rows.json")
    imported = fumbles.load("rows")
    for read, written in zip(file.columns[0].results, imported.columns[0].results, strict=True):
        understood = file.understood(read, read.clauses[0])
        assert written.clauses[0].effects == understood.effects
        assert imported.understood(written, written.clauses[0]).effects == ()
    assert fumbles.odds(imported)[0].kinds == fumbles.odds(file)[0].kinds


WORDS = st.sampled_from(
    [
        *("You", "your", "the target", "weapon", "an ally", "and", "or", ",", ".", ":", "(", ")"),
        *("-2", "+3", "to hit", "AC", "for", "until", "next", "2", "0", "1d4", "[[d6]]", "999d9"),
        *("rounds", "turn", "attack", "days", "are", "dazed", "cannot", "no", "breaks", "’s", "\n"),
    ]
)


@settings(max_examples=150)
@given(st.lists(WORDS, max_size=12))
def test_any_words_give_effects_that_can_be_typed(words):
    for effect in understand(" ".join(words)).effects:
        assert effect.name[0].isalpha()
        assert " " not in effect.name
        assert (effect.until == "rounds") == (effect.rounds is not None)
