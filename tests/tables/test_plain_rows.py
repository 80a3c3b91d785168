"""What a row leaves behind when it has only its words."""

import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fumbles
from fumbles.model.plain_rows import read_row
from tests.support import CASES, effects_in, load, write

RULES = CASES / "rules"
ROWS = CASES / "rows"
PLAIN = RULES / "plain-rows.md"
BOTH = f"'{ROWS / 'crits-and-fumbles.md'}'"
LABELLED = sorted(ROWS.glob("*.jsonl"))


def how_long(effect):
    if effect.reminder and effect.fades:
        return "fades"
    parts = [effect.until, effect.length, effect.until == "time" and effect.unit]
    return " ".join(map(str, filter(None, parts)))


def in_brief(effect):
    totals = [f"{name}{amount:+}" for name, amount in effect.totals.items()]
    name = "reminder" if effect.reminder else effect.name
    return " ".join(filter(None, [name, effect.on, how_long(effect), *totals]))


def left_by(table, *words):
    return "; ".join(map(in_brief, fumbles.roll(table, *words, "who=A").effects))


# Reminders.


def test_a_reminder_has_the_rows_title_and_words_with_the_dice_as_they_fell(cli):
    answer = cli(f"roll {BOTH} melee 1 7 who=A").out
    assert "A now: Shattered (fades after round 2)" in answer
    words = "Your weapon breaks. A magic weapon flies 2d6 feet away instead. Rolled: 7 feet."
    assert f"Shattered  fades after round 2\n    {words}" in cli("fight").out
    [effect] = cli("fight --json").json["combatants"][0]["effects"]
    assert (effect["name"], effect["reminder"], effect["note"]) == ("shattered", "Shattered", words)
    assert f"A, Shattered: {words}" in cli("fight next").out
    assert cli("fight next").out == "Round 3. Probably over: Shattered on A.\n"


def test_two_rows_are_two_reminders_and_one_row_twice_is_one(cli):
    for words in ("ranged 14", "melee 8", "melee 8"):
        cli(f"roll {BOTH} {words} who=A")
    assert effects_in(cli) == {"A": ["off-balance", "overextended"]}


def test_a_row_is_the_same_however_its_dice_fell(cli):
    for rounds in (3, 1):
        cli(f"roll {BOTH} ranged 10 {rounds} who=A")
    [effect] = cli("fight --json").json["combatants"][0]["effects"]
    assert effect["last_round"] == 4


def test_a_reminder_does_not_push_out_a_named_effect_that_is_called_the_same(cli):
    write("die: d2\nrows: {1: You fall prone., 2: Prone! Or so it looks for 3 rounds.}")
    cli("roll table.yaml 1 who=A")
    cli("roll table.yaml 2 who=A")
    assert effects_in(cli) == {"A": ["prone", "prone"]}


def test_a_reminder_is_recalled_each_round_until_it_is_cleared_by_its_title(cli):
    cli(f"roll {BOTH} spell 16 who=A")
    cli(f"roll {BOTH} melee 12 who=A")
    for _ in range(3):
        assert "A, Singed: You catch fire and take" in cli("fight next").out
    assert "Cleared Twisted ankle on A." in cli("fight clear Twisted ankle").out
    cli("fight undo")
    assert "Cleared Twisted ankle on A." in cli("fight clear A twisted ankle").out


def test_what_lasts_until_a_rest_is_over_after_one(cli):
    cli(f"roll {BOTH} melee 12 who=A")
    cli("fight end")
    assert "Ran out: Twisted ankle on A." in cli("fight rest 8h").out


def test_exhaustion_stacks_and_outlasts_the_fight(cli):
    cli(f"roll {BOTH} spell 14 who=A")
    cli(f"roll {BOTH} spell 14 who=A")
    cli("fight end")
    assert effects_in(cli) == {"A": ["exhausted", "exhausted"]}


def test_a_reminder_of_a_critical_hit_is_the_targets_if_one_was_named(cli):
    assert "but target=NAME" in cli(f"roll {BOTH} --table 2 melee 8 who=A").out
    assert effects_in(cli) == {"A": ["deep-cut"]}
    cli("but target=B")
    assert effects_in(cli) == {"B": ["deep-cut"]}


def test_a_roll_that_shows_every_column_says_that_it_tracks_none(cli):
    assert "Nothing is tracked until you pick one" in cli(f"roll {BOTH} 1 who=A").out
    cli("but melee")
    assert effects_in(cli) == {"A": ["shattered"]}


def test_each_result_of_a_chain_leaves_its_own():
    table = load("""
        die: d4
        rows:
          1: {text: Roll twice more., again: 2}
          2: {text: "You lose a boot, and roll again.", again: 1}
          3-4: Your hat flies off.
    """)
    effects = fumbles.roll(table, 1, 2, 3, 4, "who=A").effects
    assert [each.name for each in effects] == ["you-lose-a-boot", *["your-hat-flies-off"] * 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You limp.", "fades"),
        ("Du stürzt und bleibst liegen.", "fades"),
        ("You fall behind the rest of the party.", "fades"),
        ("You lose 3 rounds of ammunition, and a round shield.", "fades"),
        ("You limp for two rounds.", "rounds 2"),
        ("You limp for 1-4 rds.", "rounds d4"),
        ("You limp. This lasts [[1d4]]  rounds.", "rounds d4"),
        ("You limp for the rest of the round.", "rounds 0"),
        ("You limp for a number of rounds equal to your level.", "cleared"),
        ("You limp for an hour.", "time 1 hours"),
        ("You limp for 1d6x10 minutes.", "time d6x10 minutes"),
        ("You limp on your next turn.", "turn-end"),
        ("You limp until the start of your foe's next turn.", "next-round"),
        ("The next attack on you hits.", "next-round"),
        ("You limp for the rest of the battle.", "fight"),
        ("You limp until you finish a short or long rest.", "short-rest"),
        ("You limp till your next long rest.", "long-rest"),
        ("You limp until someone helps you.", "cleared"),
        ("You limp until magically healed.", "mended"),
        ("You limp permanently.", "mended"),
        ("You limp for half an hour.", "mended"),
        ("You bleed each round for 3 rounds. Those rounds hurt.", "rounds 3"),
        ("Your boot flies off. No further effect.", "fades"),
        ("You reel for 5 rounds, and limp for 1 round.", "rounds 5"),
        ("You reel next round, limp for 2 days, and ache until a long rest.", "time 2 days"),
        ("You limp for 2 rounds. Nothing else happens.", "rounds 2"),
        ("Save or limp. On a success, nothing happens.", "fades"),
        ("Ouch. " * 500 + "You limp for 3 rounds.", "rounds 3"),
    ],
)
def test_how_long_a_reminder_lasts(text, expected):
    [reminder] = read_row(text).effects
    assert in_brief(reminder) == f"reminder {expected}"


@pytest.mark.parametrize(("rolled", "last_round"), [(1, 3), (4, 5)])
def test_the_longest_counts_once_the_dice_have_fallen(cli, rolled, last_round):
    write("die: d1\nrows: {1: You limp for 1d4 rounds and sneeze for 2 rounds.}")
    cli(f"roll table.yaml 1 {rolled} who=A")
    [effect] = cli("fight --json").json["combatants"][0]["effects"]
    assert effect["last_round"] == last_round


@pytest.mark.parametrize(
    "text",
    [
        "Just a miss.",
        "Miss",
        "No effect.",
        "You miss. No further effect.",
        "The spell fizzles. Nothing else happens.",
        "You nearly fall, but nothing happens!",
        "Lucky: it's just a normal miss.",
        "—",
    ],
)
def test_a_row_that_ends_in_nothing_leaves_nothing(text):
    assert read_row(text).effects == ()


@pytest.mark.parametrize("row", range(1, 41))
def test_the_tricky_rows(row):
    left = left_by(ROWS / "tricky.md", row)
    assert left == "ac-penalty turn-start ac-2" if row == 33 else left.startswith("reminder")
    assert ";" not in left


def test_the_wordy_rows():
    table = fumbles.load(ROWS / "wordy.md")
    assert [left_by(table, row).removeprefix("reminder ") for row in range(1, 13)] == [
        *("fades", "rounds 2", "fades", "mended", "mended", "mended", "fades", "fight", "fades"),
        *("next-round", "cleared", "next-round"),
    ]


# Named effects.


@pytest.mark.parametrize(
    ("row", "effects", "totals"),
    [
        (1, [("prone", "cleared")], {}),
        (4, [("sun-in-your-eyes", "next-attack")], {"attack": -2}),
        (5, [("off-balance", "turn-start")], {}),
        (6, [("your-wrist-aches", "fight")], {"damage": -1}),
        (7, [("lost-attack", "next-round")], {}),
        (8, [("dazed", 3)], {}),
        (9, [("dazed", 2)], {}),
        (12, [("cramp", 3)], {"attack": -3}),
        (14, [("prone", "cleared"), ("deafened", 3)], {}),
    ],
)
def test_a_plain_statement_takes_the_reminders_place(cli, row, effects, totals):
    cli(f"roll '{PLAIN}' {row} who=A")
    [bearer] = cli("fight --json").json["combatants"]
    assert bearer["name"] == "A"
    assert [
        (each["name"], each.get("last_round", each["until"])) for each in bearer["effects"]
    ] == effects
    assert not any("reminder" in each for each in bearer["effects"])
    assert bearer["totals"] == totals


def test_what_befalls_the_target_is_theirs(cli):
    assert "but target=NAME" in cli(f"roll '{PLAIN}' 15 who=A").out
    cli("but target=B")
    assert effects_in(cli) == {"B": ["stunned"]}


def test_what_befalls_a_weapon_is_the_weapons_but_a_reminder_is_the_persons(cli):
    cli(f"roll {BOTH} melee 16 who=A/axe")
    cli(f"roll {BOTH} melee 4 who=A/axe")
    assert effects_in(cli) == {"A": ["opening"], "A/axe": ["disarmed"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Drop weapon, fall prone.", "disarmed weapon cleared; prone cleared"),
        ("You drop your shield.", "shield-dropped cleared"),
        ("You drop a random item.", "item-dropped cleared"),
        ("Your axe is stuck for 2 rounds.", "weapon-stuck weapon rounds 2"),
        ("Crack! Your sword shatters.", "weapon-broken weapon cleared"),
        ("Your gun jams.", "jammed weapon cleared"),
        ("Your bowstring snaps.", "string-snapped weapon cleared"),
        ("Your shield breaks.", "shield-broken cleared"),
        ("You fall prone and take 1d4 damage.", "prone cleared"),
        ("You fall prone. Nothing else happens.", "prone cleared"),
        ("Stunned for 1d rounds.", "stunned rounds d6"),
        ("You’re knocked unconscious for 1d6 minutes.", "unconscious time d6 minutes"),
        ("The attacker is flat-footed until the end of their next turn.", "flat-footed next-round"),
        ("You are bleeding until healed.", "bleeding mended"),
        ("You lose your next attack.", "lost-attack next-attack"),
        ("You have disadvantage on attack rolls until a long rest.", "disadvantage long-rest"),
        ("Take –1 to attack rolls and AC until healed.", "attack-penalty mended attack-1 ac-1"),
        ("-2 to hit, damage and saves.", "attack-penalty cleared attack-2 damage-2 saves-2"),
        ("-2 damage on your next attack.", "damage-penalty next-attack damage-2"),
        ("You gain +2 to hit next round.", "attack-bonus next-round attack+2"),
        ("The target is stunned until the end of your next turn.", "stunned target next-round"),
        ("The target is blinded until the end of its next turn.", "blinded target turn-end"),
        (
            "Your foe falls prone and drops its sword.",
            "prone target cleared; disarmed target cleared",
        ),
        ("Off Your Feet - You have disadvantage on your next attack.", "disadvantage next-attack"),
    ],
)
def test_what_is_named(text, expected):
    assert "; ".join(map(in_brief, read_row(text).effects)) == expected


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
        "You make the ogre stumble and fall prone.",
        "You leave the goblin dazed and blinded for 1 round.",
        "You kick sand at the ogre. Blinded for 1 round.",
        "You hit an ally. Stunned for 1 round.",
        "You and your target fall prone.",
        "Your opponent breaks your sword.",
        "You break his sword.",
        "Your weapon breaks on your next attack.",
        "Your knee holds for now. Try to run and you fall prone.",
        "Fortitude negates. You are stunned for 2 rounds.",
        "You are dazed and blinded for 2 rounds.",
        "You are stunned for 1 round and then dazed for 2 rounds.",
        "You limp for an hour, and you fall prone.",
        "You fall prone. Attacks against you have advantage for 3 rounds.",
        "Sprain: -2 to hit for 1 round and -1 AC for 2 rounds.",
        "Underwater, you drop your weapon.",
        "Guard wide: +2 to hit for 1 round.",
        "You have a +2 penalty to AC for 2 rounds.",
    ],
)
def test_anything_else_is_only_a_reminder(text):
    [effect] = read_row(text).effects
    assert effect.reminder


def test_what_stands_before_a_statement_stays_in_view(cli):
    write("die: d1\nrows: {1: Your leg is broken in two places. You fall prone.}")
    cli("roll table.yaml who=A")
    assert "prone  until back on their feet (Your leg is broken in two places." in cli("fight").out


def test_on_a_chart_of_hits_what_is_yours_is_never_named_for_the_target():
    [effect] = read_row("Lose your next attack.", sufferer="target").effects
    assert effect.reminder


def test_the_header_of_an_only_column_may_say_that_it_holds_hits(cli):
    write("d2,Critical hit\n1,Stunned for 1 round.\n2,Ouch.", "chart.csv")
    cli("import chart.csv")
    for table, target in (("chart.csv", "B"), ("chart", "C")):
        cli(f"roll {table} 1 who=A target={target}")
    assert effects_in(cli) == {"B": ["stunned"], "C": ["stunned"]}


LABEL_FOR = {
    "advantage": "bonus",
    "string-snapped": "weapon-broken",
    "jammed": "weapon-stuck",
    "lost-attack": "lost-action",
    "off-balance": "opening",
    "disadvantage": "penalty",
}


@pytest.mark.parametrize("path", LABELLED, ids=lambda path: path.stem)
def test_the_model_labelled_rows_bear_out_every_named_effect(path):
    named = 0
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        certain = [(each["what"], each["on"]) for each in row["effects"] if each["certain"]]
        effects = read_row(row["text"], sufferer="target" if row["table"] == "hits" else "who")
        for effect in (each for each in effects.effects if not each.reminder):
            what = LABEL_FOR.get(effect.name, effect.name)
            if effect.totals:
                what = "penalty" if min(effect.totals.values()) < 0 else "bonus"
            assert (what, "target" if effect.on == "target" else "roller") in certain, row["text"]
            named += 1
    assert named


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Critical Hits", {"B": ["stunned"]}),
        ("Critical Fumbles", {"A": ["stunned"]}),
        ("Crits and fumbles", {"A": ["stunned-for-2-rounds"]}),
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


def test_different_penalties_add_up(cli):
    write(
        "die: d2\nrows: {1: You take -1 to hit for the fight., 2: You take -2 to hit for 2 rounds.}"
    )
    cli("roll table.yaml 1 who=A")
    cli("roll table.yaml 2 who=A")
    assert cli("fight --json").json["combatants"][0]["totals"] == {"attack": -3}


def test_rows_that_open_alike_lose_no_total(cli):
    write("die: d2\nrows: {1: Ouch! -1 to hit for 3 rounds., 2: Ouch! -2 AC for 2 rounds.}")
    for row in (1, 2, 2):
        cli(f"roll table.yaml {row} who=A")
    assert cli("fight --json").json["combatants"][0]["totals"] == {"attack": -1, "ac": -2}


def test_beside_effect_keys_a_row_with_other_keys_is_read_only_for_rounds(cli):
    write("""
        die: d5
        rows:
          1: {effect: {name: x}}
          2: {text: You fall prone., kind: prone}
          3: {text: You are stunned for 2 rounds., effect: []}
          4: {text: You are dazed for 2 rounds., kind: penalty}
          5: You limp for 2 rounds.
    """)
    for row in (2, 3, 4, 5):
        cli(f"roll table.yaml {row} who=A")
    assert effects_in(cli) == {"A": ["dazed", "you-limp-for-2"]}


def test_a_table_can_ask_for_a_reminder_with_a_key(cli):
    write("""
        die: d1
        rows: {1: {text: "You hop [[1d4]] feet.", effect: {reminder: Bad leg, until: fight}}}
    """)
    assert cli("roll table.yaml 1 3 who=A").out.count("hop") == 1
    assert "A, Bad leg: You hop 3 feet." in cli("fight next").out


def test_a_duration_in_the_text_is_rolled_after_all_other_dice():
    table = fumbles.load(RULES / "duration-and-subtable.yaml")
    first, chained = fumbles.roll(table, 2, 77, 3, "who=A").outcomes
    assert chained.id == "51-100"
    assert first.effects[0].rounds == 3
    for seed in range(20):
        nameless = fumbles.roll(table, seed=seed).outcomes[0].rolls
        assert fumbles.roll(table, "who=A", seed=seed).outcomes[0].rolls[:-1] == nameless


# The odds, `check` and `import`.


def test_what_is_unclassified_is_a_share_of_its_own_and_no_harm(cli):
    [odds] = fumbles.odds(ROWS / "crits-and-fumbles.md", "spell")
    shares = {kind: risk.each.exact for kind, risk in odds.kinds.items() if risk.each.exact}
    assert shares == {
        "self-harm": Fraction(1, 20),
        "lost-action": Fraction(1, 20),
        "penalty": Fraction(4, 20),
        "unclassified": Fraction(12, 20),
        "harmless": Fraction(3, 20),
    }
    assert odds.harm.each.exact == Fraction(5, 20)
    assert odds.unclassified == ("2-3", "4-5", "6-7", "10-11", "12-13", "16-17")
    [spell] = [line for line in cli(f"odds sw {BOTH}").out.splitlines() if "Spell" in line]
    assert "25%" in spell
    assert "unclassified 60%" in spell


def test_an_effect_of_no_kind_is_unclassified_beside_keys_too():
    [odds] = fumbles.odds(load("die: d2\nrows: {1: {kind: prone}, 2: {effect: {name: x}}}"))
    assert odds.kinds["unclassified"].each.exact == odds.harm.each.exact == Fraction(1, 2)


@pytest.mark.parametrize("title", ["Fumbles", "Critical hits"])
def test_what_befalls_the_target_is_not_self_harm(title):
    rows = "{1: The target takes 1d6 damage., 2: The target is bleeding., 3: Nothing happens.}"
    [odds] = fumbles.odds(load(f"title: {title}\ndie: d3\nrows: {rows}"))
    assert list(odds.kinds) == ["unclassified", "harmless"]
    assert odds.unclassified == ("1", "2")


def test_a_row_is_harmless_only_if_it_says_so():
    table = load("""
        die: d5
        rows:
          1: Nothing happens.
          2: Just a miss.
          3: You miss and lose an ear.
          4: You lose 2 teeth. Nothing else happens.
          5: {again: 1}
    """)
    [odds] = fumbles.odds(table)
    assert odds.kinds["harmless"].each.exact == Fraction(1, 2)
    assert odds.unclassified == ("3", "4")


def test_a_table_of_which_nothing_is_understood_has_no_view_by_kind(cli):
    write("1. Du stürzt.\n2. Deine Waffe bricht.\n", "t.txt")
    assert "2 rows are unclassified" in cli("odds t.txt").out
    assert cli("odds t.txt --json").json["kinds"] == {}
    assert "kind" not in cli("export t.txt").out


def test_a_result_with_no_kind_is_not_taken_for_harmless(cli):
    write("extends: wall\nresults: {N: {title: Lose an arm, text: Ow.}}")
    ours, theirs = (cli(f"odds {table} ac --json").json for table in ("wall", "table.yaml"))
    assert theirs["unclassified"] == ["N"]
    assert theirs["kinds"]["unclassified"]["each"] == theirs["results"]["N"]["each"]
    assert theirs["kinds"]["harmless"] == ours["kinds"]["harmless"]
    assert "1 row is unclassified" in cli("odds table.yaml ac").out


def test_one_with_no_kind_is_harmless_if_it_says_that_nothing_happens(cli):
    cli("new ours")
    odds = cli("odds ours --json").json
    assert odds["kinds"]["harmless"]["each"]["exact"] == "1/2"
    assert "unclassified" not in odds


def test_check_lists_what_it_understood(cli):
    out = cli(f"check '{PLAIN}'").out
    assert "14 of 20 rows" in out
    assert "  12: cramp (attack -3) for 2 rounds · kind: penalty\n" in out
    assert "  13: a reminder for 2 rounds\n" in out
    assert "  15: the target: stunned for 2 rounds\n" in out
    assert "Understood" not in cli("check sw wall murphy").out


def test_check_lists_a_row_of_every_column_once(cli):
    write("extends: wall\nrows: {1: You are dazed for 2 rounds.}")
    assert cli("check table.yaml").out.endswith("rows:\n  1: dazed for 2 rounds\n")


@pytest.mark.parametrize("path", LABELLED, ids=lambda path: path.stem)
def test_an_import_has_as_keys_all_that_was_understood(cli, path):
    texts = [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]
    write(json.dumps(texts), "rows.json")
    assert cli("import rows.json").status == 0
    file = fumbles.load("rows.json")
    imported = fumbles.load("rows")
    for read, written in zip(file.columns[0].results, imported.columns[0].results, strict=True):
        [clause] = read.clauses
        understood = read_row(clause.text, read.title, rolls_on=clause.chains)
        assert written.clauses[0].effects == understood.effects
    assert fumbles.odds(imported)[0].kinds == fumbles.odds(file)[0].kinds


def test_an_imported_chart_plays_as_its_file_does(cli):
    def evening(table):
        rolls = [f"{column} {row}" for column in ("melee", "spell") for row in range(1, 20, 3)]
        said = [cli(f"roll {table} {roll} who=A --seed 1").out for roll in rolls]
        return said, cli("fight next").out, cli("fight end").out, cli("fight clear A").out

    cli(f"import {BOTH} --name ours")
    assert evening("ours") == evening(BOTH)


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
    for effect in read_row(" ".join(words)).effects:
        assert effect.name
        assert " " not in effect.name
        assert (effect.until in ("rounds", "time")) == (effect.length is not None)


def test_a_row_of_only_words_is_tracked_beside_rows_with_effects(cli):
    write("extends: wall\nrows: {1: You fall prone., 2: You limp until a long rest.}")
    assert "Al now: prone" in cli("roll table.yaml ac 1 who=Al").out
    assert "(until a long rest)" in cli("roll table.yaml ac 2 who=Bo").out
