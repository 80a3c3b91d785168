"""`fight keep`, which makes any row a reminder that lasts."""

import pytest

import fumbles
from tests.support import CASES, effects_in, process, write

PLAIN = f"'{CASES / 'rules' / 'plain-rows.md'}'"
TITLED = """
    | d3 | Résultat |
    |--|--|
    | 1 | **Genou à terre.** Vous boitez pendant 1d4 tours. |
    | 2 | 武器を落とす。拾うまで使えない。 |
    | 3 | **Cramp.** -3 to hit for 2 rounds. |
"""


def test_a_row_in_any_language_is_pinned_in_its_own_words(cli):
    cli(f"roll {PLAIN} 18 who=A")
    cli("fight keep")
    assert "until cleared\n    Du stürzt und bleibst liegen." in cli("fight").out
    assert effects_in(cli) == {"A": ["du-stürzt-und-bleibst"]}
    cli("fight undo")
    assert "fades after round 2\n    Du stürzt" in cli("fight").out


def test_it_makes_a_reminder_last_even_once_that_has_faded(cli):
    cli(f"roll {PLAIN} 18 who=A")
    cli("fight next")
    assert "Probably over" in cli("fight next").out
    cli("fight keep")
    for _ in range(3):
        assert "A: Du stürzt und bleibst liegen." in cli("fight next").out
    assert effects_in(cli) == {"A": ["du-stürzt-und-bleibst"]}


@pytest.mark.parametrize("row", ["You limp until healed.", "Gash! -1 to hit until healed."])
def test_it_shortens_what_a_row_left_only_if_it_is_told_to(cli, row):
    write(f"die: d1\nrows: {{1: {row}}}")
    cli("roll table.yaml who=A")
    assert "(until mended)" in cli("fight keep").out
    assert "(through round 3)" in cli("fight keep 2").out


def test_a_kept_chain_goes_by_one_title_and_lasts_as_its_longest_part(cli):
    write("die: d2\nrows: {1: {title: Mess, text: Roll again., again: 1}, 2: Limp until healed.}")
    cli("roll table.yaml 1 2 who=A")
    assert "A now: Mess (until mended)" in cli("fight keep").out
    assert effects_in(cli) == {"A": ["mess"]}


def test_it_is_for_the_target_where_the_reminder_is(cli):
    write("title: Critical hits\ndie: d1\nrows: {1: An ear comes off.}")
    cli("roll table.yaml who=A target=B")
    assert 'B now: "An ear comes off" (until cleared)' in cli("fight keep").out
    assert effects_in(cli) == {"B": ["an-ear-comes-off"]}


def test_it_is_for_the_target_where_the_named_effect_is(cli):
    cli(f"roll {PLAIN} 15 who=A target=B")
    cli("fight keep")
    assert effects_in(cli) == {"B": ["stunned", "your-target-is-stunned"]}


def test_it_leaves_another_row_of_the_same_first_words(cli):
    write("die: d2\nrows: {1: You lose one of your boots., 2: You lose one of your gloves.}")
    cli("roll table.yaml 1 who=A")
    assert '"You lose one of..." ×2' in cli("roll table.yaml 2 who=A").out
    cli("fight keep")
    assert "boots" in cli("fight next").out
    assert "boots" not in cli("fight next").out
    assert "gloves" in cli("fight next").out


def test_a_reminder_that_was_moved_stays_there_through_a_correction(cli):
    cli(f"roll {PLAIN} 18 who=A")
    cli("fight keep orc1")
    cli("but target=B")
    assert list(effects_in(cli)) == ["orc1"]


def test_it_goes_by_its_title_and_keeps_what_was_rolled(cli):
    write(TITLED, "t.md")
    cli("roll t.md 1 3 who=A")
    cli("fight keep")
    cli("roll t.md 2 who=B")
    cli("fight keep")
    assert effects_in(cli) == {"A": ["genou-à-terre"], "B": ["武器を落とす"]}
    assert "Rolled: 3 tours." in cli("fight").out


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("2", {"until": "rounds", "last_round": 3}),
        ("--rounds 2", {"last_round": 3}),
        ("2 rounds", {"last_round": 3}),
        ("for 2 rounds", {"last_round": 3}),
        ("until fight", {"until": "fight"}),
        ("3d1m", {"minutes": 3}),
        ("2d1", {"last_round": 3}),
        ("fight", {"until": "fight"}),
        ("long-rest", {"until": "long-rest"}),
        ("--until turn-end", {"until": "turn-end"}),
        ("10m", {"minutes": 10}),
        ("2 hours", {"minutes": 120}),
        ("--lasts 1d", {"minutes": 1440}),
    ],
)
def test_it_takes_every_lifetime(cli, words, expected):
    cli(f"roll {PLAIN} 18 who=A")
    [effect] = cli(f"fight keep {words} --json").json["combatants"][0]["effects"]
    assert expected.items() <= effect.items()


@pytest.mark.parametrize("name", ["orc1", "who=orc1", "@orc1", "on orc1"])
def test_it_takes_another_person_and_totals(cli, name):
    cli(f"roll {PLAIN} 18 who=A")
    [orc] = cli(f"fight keep 2 {name} ac=-1 --json").json["combatants"]
    assert orc["name"] == "orc1"
    assert orc["totals"] == {"ac": -1}


def test_keeping_again_changes_the_lifetime_and_loses_no_total(cli):
    cli(f"roll {write(TITLED, 't.md')} 3 who=A")
    cli("fight keep fight")
    [bearer] = cli("fight keep 1 --json").json["combatants"]
    assert [effect["last_round"] for effect in bearer["effects"]] == [2]
    assert bearer["totals"] == {"attack": -3}


@pytest.mark.parametrize(("word", "stays"), [("target=B", True), ("17", False), ("who=B", False)])
def test_a_correction_takes_it_back_unless_the_fumble_is_the_same(cli, word, stays):
    cli(f"roll {PLAIN} 18 who=A")
    cli("fight keep")
    cli(f"but {word}")
    status = cli("fight").out
    assert ("until cleared" in status, "fades" in status) == (stays, not stays)
    cli("fight undo")
    assert "until cleared" in cli("fight").out


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("fihgt", "did you mean 'fight'"),
        ("2 fight", "keep one"),
        ("2 3", "keep one"),
        ("orc1 orc2", "give one name"),
        ("forever", "like 2, 10m or fight"),
        ("2r", "cannot read '2r'"),
        ("Odo day", "cannot read 'day'"),
        ("goblin", "like who=Odo"),
        ("ac=x", "like attack=-1"),
    ],
)
def test_what_cannot_be_kept(cli, words, phrase):
    cli(f"roll {PLAIN} 18 who=A")
    before = cli("fight").out
    assert phrase in cli(f"fight keep {words}").err
    assert cli("fight").out == before


def test_there_must_be_a_roll_in_this_fight(cli):
    assert "no roll to keep" in cli("fight keep").err
    cli(f"roll {PLAIN} 18 who=A")
    cli("fight end")
    assert "no roll to keep" in cli("fight keep").err


def test_it_is_hinted_at_once_a_fight_and_only_for_a_reminder_that_fades(cli):
    def hints(words):
        return "fight keep" in cli(f"roll {words}").out

    assert not hints(f"{PLAIN} 18")
    assert not hints("wall ac 20 who=A")
    assert not hints(f"{PLAIN} 1 who=A")
    assert hints(f"{PLAIN} 18 who=A")
    assert not any(hints(f"{PLAIN} 20 who=B") for _ in range(30))
    cli("fight end")
    assert hints(f"{PLAIN} 20 who=B")


def test_at_the_prompt(cli):
    lines = [
        "foes orc1",
        "18 who=A",
        "keep 2",
        "17 A",
        "keep f",
        "20",
        "keep",
        "keep orc1",
        "rest 1h",
    ]
    run = process(f"play {PLAIN}", stdin="\n".join(lines))
    assert "If it lasts longer, use keep," in run.out
    assert "the last roll had no name" in run.err
    assert 'Ran out: "Du stürzt und bleibst..." on A.' in run.out
    assert effects_in(cli) == {"orc1": ["nobody-notices"], "A": ["you-drop-your-guard"]}


def test_the_library_keeps_a_roll_whose_names_can_be_renamed(cli):
    tracker = fumbles.track()
    tracker.roll(fumbles.load("wall"), "who=A", "ac", 20)
    tracker.keep(rounds=2)
    tracker.rename("A", "Bran")
    assert "Trivial injury  through round 3\n    Bran loses 1 hit point." in cli("fight").out


@pytest.mark.parametrize("lifetime", ["", "3"])
def test_what_is_kept_still_rolls_each_round_and_allows_its_save(cli, lifetime):
    effect = "{name: bleeding, each-round: 'Lose [[1d4]] hp.', save: {dice: d20, pass: 21+}}"
    write(f"die: d1\nrows: {{1: {{title: Bleeding, text: You bleed., effect: {effect}}}}}")
    cli("roll table.yaml who=Bran")
    cli(f"fight keep {lifetime}")
    _words, loss, save = cli("fight next --json").json["due"]
    assert loss["text"].startswith("Lose ")
    assert save["passed"] is False


def test_what_is_kept_is_the_whole_stack(cli):
    effect = "{name: bleeding, stacks: yes, totals: {attack: -1}}"
    write(f"die: d1\nrows: {{1: {{title: Bleeding, text: You bleed., effect: {effect}}}}}")
    for _ in range(3):
        cli("roll table.yaml who=Pim")
    [pim] = cli("fight keep --json").json["combatants"]
    assert pim["totals"] == {"attack": -3}
