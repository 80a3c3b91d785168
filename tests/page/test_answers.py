"""The page against the command: with the same dice, they give the same answer."""

import re
from collections import Counter
from itertools import product
from unittest.mock import patch

import pytest

import fumbles
from fumbles import limits
from fumbles.dice.notation import parse_die
from fumbles.exports.page.phrases import NOT_CONFIRMED, field_label
from fumbles.wording import answers
from fumbles.wording.phrases import SKIPPED_CONFIRMING
from tests.page.screen import PHONE, WIDE
from tests.support import CASES, ROOT, write

EXAMPLES = [
    ROOT / "tables" / "examples" / f"{name}.yaml" for name in ("heroic", "luck", "percentile")
]
TABLES = ["sw", "wall", "murphy", "5e", *EXAMPLES]
RULES = CASES / "rules"

# Clicking from inside the page takes a hundredth of the time.
ROLL_EACH = """
rolls => rolls.map(([column, face, luck]) => {
  Math.random = () => luck;
  document.querySelectorAll("#columns button")[column].click();
  const key = [...document.querySelectorAll(".faces button")].find(b => b.textContent == face);
  if (key) {
    key.click();
  } else {
    for (const key of face === null ? ["r"] : [...String(face), "Enter"]) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    }
  }
  const texts = selector => [...document.querySelectorAll(selector)].map(e => e.textContent);
  return {
    headline: texts("#answer h2").join(""),
    lines: texts("#answer :is(p, h2)"),
    others: texts("#answer .case"),
  };
})
"""
THROW_EACH = """
throws => throws.map(fractions => {
  Math.random = () => fractions.shift();
  document.querySelector("#roll").click();
  return document.querySelector("#answer p").textContent;
})
"""


class Loaded:
    """In place of `Random`: every die falls at the same fraction of its faces."""

    def __init__(self, luck):
        self.random = lambda: luck


def by_the_command(table, words, luck):
    with patch("fumbles.dice.source.Random", return_value=Loaded(luck)):
        return fumbles.roll(table, *words)


def faces_of(table, column):
    if column.chart is None:
        return [None]
    return column.chart.die.given(table.default_amounts).naturals


def words_in(lines):
    """The page sets a chained roll out otherwise, so only words and numbers are compared."""
    return re.findall(r"[\w+%/-]+", " ".join(lines))


def as_on_the_page(line):
    """Nothing is typed there, so two notes have other words."""
    line = line.replace(SKIPPED_CONFIRMING, NOT_CONFIRMED).replace("Assumed ", "Assumed that ")
    start, assumed, words = line.partition("Assumed that ")
    words = re.sub(r"([\w-]+)=", lambda word: f"{field_label(word[1])} is ", words)
    return start + assumed + words.replace(", ", " and ")


def compare(screen, table, rolls, more_words=()):
    """Make each of `rolls` in both ways. The count of those that were answered is returned."""
    answered = 0
    for (index, face, luck), shown in zip(
        rolls, screen.page.evaluate(ROLL_EACH, rolls), strict=True
    ):
        column = table.columns[index]
        words = [*column.when.values(), *more_words, *([] if face is None else [face])]
        try:
            fumble = by_the_command(table, words, luck)
        except fumbles.FumbleError:
            # Loaded dice can roll again for ever.
            assert re.search("over the limit|is skipped", shown["lines"][0])
        else:
            assert_the_same(shown, table, fumble)
            answered += 1
    return answered


def assert_the_same(shown, table, fumble):
    _title, *header = answers.header(table, fumble)
    body = answers.body(table, fumble)
    told = [line.text for line in body if not line.tail]
    if any(effect.save and effect.told for effect in fumble.effects):
        # The page makes no later save, and so assumes no bonus for one.
        told = [line for line in told if not line.startswith("Assumed")]
    assert words_in(shown["lines"]) == words_in([*header, *map(as_on_the_page, told)])
    if fumble.result.title:
        assert shown["headline"] == told[0].replace(" · ", " ")
    if not fumble.chained:
        others = [line.text for line in body if line.tail]
        if table.name == "sw" and fumble.result.id == "1":
            # The page also offers the other side of what a table only assumes.
            others.insert(0, "No weapon? Lost attack. (ruling)")
        assert shown["others"] == others


@pytest.mark.parametrize("size", [PHONE, WIDE], ids=["phone", "wide"])
@pytest.mark.parametrize("system", TABLES, ids=lambda system: getattr(system, "stem", system))
def test_every_face_of_every_column_is_answered_as_the_command_does(opened, system, size):
    table = fumbles.load(system)
    # One size has the low rolls and the failed saves, and the other the high ones.
    luck = 0.05 if size is PHONE else 0.93
    rolls = [
        (index, face, luck)
        for index, column in enumerate(table.columns)
        for face in faces_of(table, column)
    ]
    assert compare(opened(system, size), table, rolls) == len(rolls)


@pytest.mark.parametrize(
    ("case", "numbers"),
    [
        ("confirm.yaml", {"bonus": 3, "ac": 15}),
        ("confirm-naturals.yaml", {"bonus": 30, "ac": 15}),
        ("confirm-naturals.yaml", {"bonus": -2, "ac": 40}),
        ("saves.yaml", {"dex": -1}),
        ("endings.yaml", {}),
        ("timed.yaml", {}),
        ("skill.yaml", {}),
        ("open-save.yaml", {}),
        ("rolled-twice.yaml", {}),
        ("target-luck.yaml", {"luck": 4}),
        ("plain-rows.md", {}),
        ("../readers/two-axes.md", {}),
    ],
)
def test_each_kind_of_rule_is_answered_as_the_command_does(opened, monkeypatch, case, numbers):
    # Loaded dice may land on a skipped total at every try.
    monkeypatch.setattr(limits, "TOTALS", 200)
    table = fumbles.load(RULES / case)
    screen = opened(RULES / case)
    for name, number in numbers.items():
        screen.fill(name.capitalize(), number)
    rolls = list(product([0], [None, *faces_of(table, table.columns[0])], [0, 0.4, 0.6, 0.99]))
    words = [f"{name}={number}" for name, number in numbers.items()]
    assert compare(screen, table, rolls, words) > len(rolls) / 2


def test_halves_ladders_and_sums_with_a_field(opened):
    write("""
        die: d6+luck
        inputs:
          luck: {number: Luck, default: 0}
          damage: {dice: Damage}
          size: {dice: Size, default: d6}
        rows:
          2 or less: {text: "Take [[harm]] damage.", rolls: {label: harm, dice: damage, half: yes}}
          3: {text: Shrink., rolls: {label: die, step: size, ladder: [d8, d6, d4]}}
          4: "Fly [[d4-luck]] feet, for [[2d6kh1+luck]] rounds."
          5+: {text: Ouch., rolls: {label: pain, dice: size+luck}}
    """)
    table = fumbles.load("table.yaml")
    screen = opened("table.yaml damage=1d8+2")
    screen.fill("Luck", -1)
    rolls = list(product([0], range(1, 7), [0, 0.5]))
    assert compare(screen, table, rolls, ["luck=-1", "damage=1d8+2"]) == len(rolls)


def test_a_sum_that_divides_a_field_is_rolled_and_keeps_its_dice(opened):
    write("""
        die: d1
        inputs: {luck: {number: Luck, default: 3}, wet: {fact: It is wet}}
        rows:
          1:
            clauses: [{text: "Slide [[(d6+luck)/2+d4]] feet."}, {if: wet, text: Splash.}]
    """)
    screen = opened("table.yaml")
    screen.load_the_dice(0, 0.99, 0.99, 0)
    screen.roll()
    screen.tap("Wet?")
    assert screen.answer[1] == "Slide 8 feet ((d6+luck)/2+d4). Splash."


@pytest.mark.parametrize(
    ("die", "sides", "modifier"),
    [
        ("2d6", [6, 6], 0),
        ("d66", [6, 6], 0),
        ("d66", [6, 6], 7),
        ("z100", [100], 0),
        ("3d4kh2", [4, 4, 4], 0),
        ("2d6kl1x10", [6, 6], -1),
        ("d6/2-d4", [6, 4], 0),
    ],
)
def test_each_total_comes_up_as_often_as_it_should(opened, die, sides, modifier):
    """Each way for the dice to fall is tried at both edges of its share of the luck."""
    write(f"die: {die}\nmodifier: {modifier}\nrows: {{'-9+': Ouch}}")
    screen = opened("table.yaml")
    expected = parse_die(die).ways(modifier)
    for edge in (0.001, 0.999):
        each_die = [[(face + edge) / count for face in range(count)] for count in sides]
        headers = screen.page.evaluate(THROW_EACH, [list(each) for each in product(*each_die)])
        assert Counter(int(header.split()[-1]) for header in headers) == expected


def test_chains_stop_at_the_limit(opened):
    write("die: d2\nrows: {1: {text: Again., again: 1}, 2: Done.}")
    screen = opened("table.yaml")
    screen.load_the_dice(*[0] * limits.CHAINED_ROLLS, 0.9)
    screen.roll()
    assert len(screen.texts(".chained")) == limits.CHAINED_ROLLS
    assert screen.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    screen.load_the_dice(*[0] * (limits.CHAINED_ROLLS + 1), 0.9)
    screen.roll()
    assert screen.answer == ["This fumble went over the limit of 100 chained rolls. Roll again."]


def test_a_save_settles_its_fact_for_the_rolls_that_follow(opened):
    write("""
        die: d1
        inputs: {saved: {fact: The save succeeds}}
        rows:
          1: {rolls: {label: Save, dice: d20, pass: 11+, sets: saved}, table: falls}
        subtables:
          falls:
            die: d1
            rows:
              1: {clauses: [{if: saved, text: You stay up.}, {if: no-saved, text: You fall.}]}
    """)
    screen = opened("table.yaml")
    screen.load_the_dice(0.9)
    screen.roll()
    assert screen.answer[1:] == [
        "Save: 19 (d20) against 11+, a success.",
        "Falls, d1 = 1:",
        "You stay up.",
    ]


def test_a_result_with_too_many_ways_is_shown_as_the_chart_has_it(opened):
    facts = [f"f{number}" for number in range(12)]
    inputs = ", ".join(f"{fact}: {{fact: F}}" for fact in facts)
    clauses = ", ".join(f"{{if: {fact}, text: Bad {fact}.}}" for fact in facts)
    write(f"die: d1\ninputs: {{{inputs}}}\nrows: {{1: {{title: Much, clauses: [{clauses}]}}}}")
    screen = opened("table.yaml")
    screen.roll()
    *told, last = screen.answer
    assert told == ["d1 = 1", "Much", *(f"If {fact}: Bad {fact}." for fact in facts)]
    assert last == "This result has too many cases for the page, so roll its dice yourself."


def test_a_die_with_too_many_parts_to_choose_says_so(opened):
    write("die: a+b+c\ninputs: {a: {dice: A}, b: {dice: B}, c: {dice: C}}\nrows: {3+: Ouch}")
    screen = opened("table.yaml")
    screen.roll()
    assert "Export it again" in screen.answer[0]
    screen = opened("table.yaml a=d1 b=d1 c=d1")
    screen.roll()
    assert screen.answer == ["d1+d1+d1 = 3", "Ouch"]


def test_each_chained_roll_has_its_own_dice(opened):
    write("die: d4\nrows: {1: {text: Twice., again: 2}, 2-4: 'Take [[d6]].'}")
    screen = opened("table.yaml")
    screen.load_the_dice(0.3, 0.1, 0.9, 0.9)
    screen.tap(1)
    assert screen.texts(".chained") == ["d4 = 2: Take 1 (d6).", "d4 = 4: Take 6 (d6)."]


def test_defaults_assumed_saves_and_durations_of_nothing(opened):
    write("""
        die: d4
        inputs:
          way: {choices: [a, b]}
          damage: {dice: Damage, default: d6}
          skill: {dice: Skill, default: d8}
          saved: {fact: The save succeeds}
        columns: [{when: {way: a}}, {when: {way: b}, assume: saved}]
        rows:
          1-2:
            clauses:
              - text: Take [[damage]] damage.
                rolls: {label: Save, dice: skill, pass: 4+, sets: saved}
              - {if: no-saved, text: You fall.}
          3: {text: Ouch., effect: {name: dazed, rounds: 1d4-2}}
          4: {text: Ouch., effect: {name: deaf, lasts: 1d4-2 minutes}}
    """)
    rolls = list(product([0, 1], [1, 3, 4], [0, 0.6, 0.9]))
    assert compare(opened("table.yaml"), fumbles.load("table.yaml"), rolls) == len(rolls)


def test_a_number_in_what_an_effect_rolls_later_is_given(opened):
    write("""
        die: d1
        inputs: {dc: {number: DC, default: 12}}
        rows: {1: {text: Grit., effect: {name: blind, save: {dice: d20, pass: dc+}}}}
    """)
    screen = opened("table.yaml dc=14")
    screen.roll()
    assert screen.answer[1].endswith("needing dc or more).")
    assert screen.answer[2] == "Here dc is 14."
