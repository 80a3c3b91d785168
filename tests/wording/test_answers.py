"""Every bundled answer, whole, as snapshots; and the rules by which any answer is worded."""

import re
from itertools import product
from statistics import median

import pytest

import fumbles
from fumbles.cli.drawing import draw_card
from fumbles.model.results import fact_words
from fumbles.wording import answers
from tests.support import CASES, load

NAMES = {"who": "Bran", "target": "Orc", "ally": "Odo", "enemy": "Gor", "near": "Pim"}
SYSTEMS = ["sw", "wall", "murphy"]
DICE = fumbles.load("murphy").default_amounts


def lines(table, *words, **options):
    table = fumbles.load(table) if not isinstance(table, fumbles.Table) else table
    body = answers.body(table, fumbles.roll(table, *words, **options))
    return [line.lead + line.whole for line in body]


def every_cell(table):
    """The words for each result in each column, but not for one that is the same elsewhere."""
    found = {}
    for column in table.columns:
        cells = (
            [([spans[0].low], result) for spans, result in column.chart.rows]
            if column.chart
            else [([], column.source)]
        )
        for number, result in cells:
            found.setdefault((result.id, *column.assume.items()), [*column.when.values(), *number])
    return found.values()


def every_face(table):
    for column in table.columns:
        choices = list(column.when.values())
        if column.chart:
            yield from ([*choices, face] for face in column.chart.die.given(DICE).naturals)
        else:
            yield choices


def with_names(table, words, absent=()):
    names = [
        f"{role}={name}" for role, name in NAMES.items() if role in ("who", "target", *table.inputs)
    ]
    damage = ["damage=1d8+3"] * ("damage" in table.inputs)
    return [*words, *(name for name in names if name.split("=")[0] not in absent), *damage]


def settled(table, words):
    outcomes = fumbles.roll(table, *words).outcomes
    facts = list(dict.fromkeys(name for outcome in outcomes for name in outcome.conditions))
    for values in product([True, False], repeat=len(facts)):
        given = dict(zip(facts, values, strict=True))
        absent = [name for name, holds in given.items() if not holds]
        yield [*words, *fact_words(given)]
        yield with_names(table, [*words, *fact_words(given)], absent)


@pytest.fixture
def card(monkeypatch, capsys):
    def drawn(table, words, columns, can_be_corrected=False):
        monkeypatch.setenv("COLUMNS", str(columns))
        fumble = fumbles.roll(table, *words, seed=1)
        body = answers.body(
            table, fumble, columns - 4, can_be_corrected=can_be_corrected or bool(fumble.who)
        )
        draw_card(answers.header(table, fumble), body)
        return capsys.readouterr().out

    return drawn


@pytest.mark.parametrize("columns", [80, 45])
@pytest.mark.parametrize("names", ["nameless", "named"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_result(card, snapshot, system, names, columns):
    table = fumbles.load(system)
    cells = [with_names(table, words) if names == "named" else words for words in every_cell(table)]
    assert "".join(card(table, words, columns) for words in cells) == snapshot


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_settled_answer_is_five_lines_at_most_and_breaks_no_word(card, system):
    table = fumbles.load(system)
    for words in (each for cell in every_cell(table) for each in settled(table, cell)):
        wide, narrow = card(table, words, 80), card(table, words, 45)
        assert wide.count("\n") - 2 <= 5, wide
        assert re.findall(r"[\w'+-]+", narrow) == re.findall(r"[\w'+-]+", wide)
        assert "no-" not in wide


@pytest.mark.parametrize("at_the_prompt", [False, True])
@pytest.mark.parametrize("system", SYSTEMS)
def test_with_only_the_column_an_answer_is_five_lines_at_most(card, system, at_the_prompt):
    table = fumbles.load(system)
    cards = [card(table, words, 80, at_the_prompt) for words in every_face(table)]
    heights = [drawn.count("\n") - 2 for drawn in cards]
    assert max(heights) <= 5
    assert median(heights) <= 3
    assert not any("..." in drawn for drawn in cards)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_brief_answer_is_240_characters_at_most(system):
    table = fumbles.load(system)
    for words, seed in product(every_face(table), range(3)):
        brief = answers.brief(table, fumbles.roll(table, *words, seed=seed))
        assert len(brief) <= 240, brief


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_ruling_stays_marked(system):
    table = fumbles.load(system)
    for words in (each for cell in every_cell(table) for each in settled(table, cell)):
        outcomes = fumbles.roll(table, *words).outcomes
        is_ruled = any(outcome.ruling or outcome.ruling_text for outcome in outcomes)
        assert ("ruling" in " ".join(lines(table, *words)).lower()) == is_ruled, words


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ac 18", ["A magic weapon? Drop weapon.  magic"]),
        ("uc 14", ["No loose item? No weapon to drop. Lose next attack. (ruling)  no-item"]),
        (
            "mi 9",
            [
                "On precarious footing? The attacker slips and falls.  precarious",
                "Hiding? The attacker is no longer hidden or silent.  hiding",
            ],
        ),
    ],
)
def test_each_open_fact_gets_one_line_and_no_combination_any(words, expected):
    assert lines("wall", *words.split())[2:] == expected


def test_every_other_case_of_a_roll_that_can_be_put_right_shows_but(card):
    for system in SYSTEMS:
        table = fumbles.load(system)
        for words in every_cell(table):
            drawn = card(table, with_names(table, words, absent=["ally", "enemy", "near"]), 80)
            assert len(re.findall(r"  but [\w-]+ │", drawn)) == drawn.count("?"), drawn


def test_a_bonus_that_was_assumed_is_owned_up_to():
    saves = CASES / "rules/saves.yaml"
    assert lines(saves, 3, 8)[-1] == "Assumed dex=0."
    assert "Assumed" not in lines(saves, 3, 8, "dex=0")[-1]
    assert "Assumed" not in lines(saves, 1)[-1]
    assert lines("murphy", "pen", "reeling")[-1] == "Assumed reeling-die=d8 (ruling)."


def test_a_pick_labelled_who_is_not_the_one_who_fumbled():
    assert lines("wall", "ac", 4, "who=Bran", "near=Odo")[1].startswith("Bran strikes at Odo.")


def test_a_chained_roll_stands_under_what_caused_it():
    assert lines(CASES / "rules/skill.yaml", 10, 9, 10, 1, 2) == [
        "Twice as bad.",
        "  ↳ d10 = 9: You are hurt.",
        "      ↳ Wounds, d4 = 2: A cut hand.",
        "  ↳ d10 = 1: You fall.",
    ]


def test_a_save_is_shown_against_its_number():
    assert lines(CASES / "rules/saves.yaml", 3, 8, "dex=3", "who=Bran")[1] == (
        "Dexterity save: 11 (d20+3) against 12+, a failure. Bran falls."
    )


@pytest.mark.parametrize(
    ("row", "words", "expected"),
    [
        ("'Dazed for [[1d4]] rounds.'", [1], ["Dazed for 1 round (1d4)."]),
        ("'Fly [[1d4]] feet and fall.'", [2], ["Fly 2 feet (1d4) and fall."]),
        ("{title: Attack fails, text: The attack fails.}", [], ["Attack fails"]),
        ("{text: Ow., rolls: {label: harm, dice: damage+1}}", [], ["Ow. Harm: roll damage+1."]),
        ("{text: Ow., rolls: {label: harm, dice: d6}}", [4], ["Ow. Harm: 4 (d6)."]),
        ("{text: Ow., effect: {name: x, note: 'lose [[1d4]] teeth'}}", [3], ["Ow. Lose 3 teeth."]),
        ("{text: Ow., effect: {name: dazed, rounds: 1d4}}", [3], ["Ow. Dazed for 3 rounds."]),
        ("{effect: {name: sore, totals: {attack: -1}}}", [], ["Sore until cleared (attack -1)."]),
        (
            "{rolls: {label: grit, dice: damage, half: yes, pass: 3+}}",
            [],
            ["Grit: roll half of damage, 3+ to pass."],
        ),
        ("{if: wet, text: Mud.}", ["no-wet"], ["Nothing more happens."]),
        (
            "{clauses: [{if: wet, text: Mud.}, {if: [no-wet, no-hat], text: Sun.}]}",
            [],
            ["Sun.", "Wet? Mud.  wet", "A hat? Nothing more happens.  hat"],
        ),
        ("{clauses: [{if: wet, text: Ow.}, {if: no-wet, text: Ow.}]}", [], ["Ow."]),
        ("{clauses: [{text: Ow.}, {if: no-wet, text: Sun.}]}", [], ["Ow. Sun.", "Wet? Ow.  wet"]),
        (
            f"{{if: wet, text: {'Mud ' * 30}}}",
            [],
            ["Nothing more happens.", f"Wet? {'Mud ' * 23}Mud...  wet"],
        ),
        (
            "{clauses: [{rolls: {label: grit, dice: damage, pass: 3+, sets: wet}}, "
            "{if: wet, text: Up.}, {if: no-wet, text: Down.}]}",
            [],
            ["Grit: roll damage, 3+ to pass.", "If not wet: Down.", "Wet? Up.  wet"],
        ),
        ("{text: Ow., ruling: Ours.}", [], ["Ow. (ruling)"]),
        ("{title: Ow, ruling: yes}", [], ["Ow", "(ruling)"]),
        ("{text: Ow., ruling: 'It is [[1d4]].'}", [2], ["Ow.", "Ruling: It is 2."]),
        ("The attacker's hat and the attackers.", ["who=[b]"], ["[b]'s hat and the attackers."]),
    ],
)
def test_how_a_row_is_told(row, words, expected):
    table = load(f"""
        die: d1
        roles: {{who: the attacker}}
        inputs: {{wet: {{fact: It rains}}, hat: {{fact: Wears a hat}}, damage: {{dice: Damage}}}}
        rows:
          1: {row}
    """)
    assert lines(table, 1, *words) == expected


def test_a_fumble_that_is_not_confirmed_is_just_a_miss():
    told = {lines("sw", confirm=1, seed=seed)[0] for seed in range(5)}
    assert told == {"Just a miss"}
