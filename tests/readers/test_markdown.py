import pytest

import fumbles
from tests.support import load, problems, rows, write

RIGHT = {"1-2": "You slip.", "3": "Weapon lost.", "4": "Nothing."}
TABLE = "| d4 | Effect |\n|---|---|\n| 1-2 | You slip. |\n| 3 | Weapon lost. |\n| 4 | Nothing. |\n"
LIST = "1-2{0}You slip.\n3{0}Weapon lost.\n4{0}Nothing.\n"
NOTES = """
---
title: Combat
---
# Combat
## Order of play
1. Roll initiative.
2. Move.
3. Strike.

Bring:
- 6 torches for the dark
- A rope

| Weapon | Cost |
|---|---|
| Sword | 10 |
| Axe | 6 |

## Critical hits
| d2 | Effect |
|-|-|
| 1-2 | Double damage. |

## Fumbles (d2)
- 1: Fall.
- 2: Drop.

## Spell fumbles
| d4 | Effect |
|-|-|
| 1_4 | Broken. |
"""


def prefixed(prefix, text):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


SAME = {
    "a pipe table": TABLE,
    "a block id": TABLE + "^fumbles\n",
    "a rule right beneath": TABLE + "---\n",
    "a note right beneath": TABLE + "*Made by us.*\n",
    "prose right above": "Roll on this.\n" + TABLE,
    "a blank line inside": TABLE.replace("| 4 |", "\n| 4 |"),
    "cut in two": TABLE.replace("| 4 |", "\nContinued.\n\n| d4 | Effect |\n|-|-|\n| 4 |"),
    "a wrapped cell": TABLE.replace("Weapon lost.", "Weapon\nlost."),
    "no outer pipes": TABLE.replace("| ", "", 1).replace("\n| ", "\n").replace(" |\n", "\n"),
    "no divider": TABLE.replace("|---|---|\n", ""),
    "an empty header": TABLE.replace("| d4 | Effect |", "|||"),
    "markup": TABLE.replace("d4", "<b>&nbsp;D4</b>").replace("| 3 |", "| **3** |"),
    "a callout": "> [!tip] Fumbles\n" + prefixed("> ", TABLE),
    "indented": prefixed("    ", TABLE),
    "fenced": f"```\n{TABLE}```\n",
    "beside a fenced example": f"```\n{TABLE.replace('slip', 'trip')}```\n\n{TABLE}",
    "beside a comment": f"<!--\n{TABLE}\n-->\n\n{TABLE}",
    "html": "<table>\n\n<tr><td>" + LIST.format("<td>").replace(".\n", ".<tr><td>") + "</table>",
    **{
        f"a list with {mark!r}": LIST.format(mark)
        for mark in (". ", ": ", ") ", " ", "\t", " - ", " | ", " ..... ", "......")
    },
    "bullets": prefixed("- ", LIST.format(": ")),
    "a loose list": LIST.format(". ").replace("\n", "\n\n"),
    "a titled list": "Our fumbles\n===========\n\n"
    + LIST.format("  ")
    + "\n2024 edition, by us.\n",
    "a title with a number": "20 Fumbles\n\n" + LIST.format("  "),
    "a list with a note": LIST.format(". ") + "Note: only for fighters.\n",
    "subheadings": "## Mild\n1-2: You slip.\n3: Weapon lost.\n## Rare\n4: Nothing.\n",
}


@pytest.mark.parametrize("variant", SAME)
def test_the_same_table(variant):
    assert rows(load(SAME[variant], "t.md")) == RIGHT


@pytest.mark.parametrize("variant", [name for name in SAME if "list" in name or "pipe" in name])
def test_the_same_table_as_plain_text(variant):
    assert rows(load(SAME[variant], "t.txt")) == RIGHT


@pytest.mark.parametrize(
    ("wrap", "after"),
    [
        ("10 feet away.", "2  B."),
        ("2 feet away.", "2  B."),
        ("2 HP away.", "2  B."),
        ("1 HP.", "2  B."),
    ],
)
def test_a_wrapped_line_that_starts_with_a_number(wrap, after):
    start = "Your weapon flies out of your hand and lands"
    table = load(f"1  {start}\n{wrap}\n{after}\n3  {start}\n{wrap}", "t.txt")
    assert rows(table) == {"1": f"{start} {wrap}", "2": "B.", "3": f"{start} {wrap}"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 - Slip\n2 - 10 feet back\n3 - Fall", ["Slip", "10 feet back", "Fall"]),
        ("1 slip\n2 -2 to hit\n3 fall", ["slip", "-2 to hit", "fall"]),
        ("1 Slip\n2 -2 to hit\n3 1d4 damage", ["Slip", "-2 to hit", "1d4 damage"]),
        ("1, 3  Odd\n2, 4  Even", ["Odd", "Even"]),
        ("1. A\n1. B\n1. C", ["A", "B", "C"]),
        ("1. A\n   1. one\n   2. two\n2. B", ["A 1. one 2. two", "B"]),
        ("1. A\n\n   More.\n2. B\n\nProse.", ["A More.", "B"]),
        ("# d20\n1-19: A.\nNat 20: B.\nOver 20: C.", ["A.", "B.", "C."]),
        ("# d20\n- 1-19: A.\n\n- Natural 20: B.\n- 21 or greater: C.", ["A.", "B.", "C."]),
        ("01-50 - A.\n51-99 - B.\n00 C.", ["A.", "B.", "C."]),
        ("1. A.\n2. B.\n3 nothing.", ["A.", "B.", "nothing."]),
        ("1. A.\n2. B.\nRoll again.", ["A.", "B. Roll again."]),
        ("1 You take a\n-2 Penalty.\n2 B.", ["You take a -2 Penalty.", "B."]),
        ("1 A.\n\n42\n\nTHE HANDBOOK\n2 B.\nSerious\n3 C.", ["A.", "B.", "C."]),
        ("1) A\n2-4) B\n5) C\n\n3 campaigns running", ["A", "B", "C"]),
        (
            "d2 Effect\n1 Dazed for\n1d4 rounds\n2 B\nRoll again",
            ["Dazed for 1d4 rounds", "B Roll again"],
        ),
        ("A.\nB.\nC.\nD.\n\nE.\nF.\n\nBy us.", ["A.", "B.", "C.", "D.", "E.", "F."]),
        ("1. A.\n2. B.\n\n1\n\n3. C.", ["A.", "B.", "C."]),
        ("1. A\n2. B:\n- one\n- two", ["A", "B: - one - two"]),
        ("1. A\n2. B\n   1. one\n   2. two", ["A", "B 1. one 2. two"]),
        ("## 1. A\nOw.\n### Cure\nRest.\n## 2. B\nOh.", ["<A> Ow. Cure: Rest.", "<B> Oh."]),
        ("# Fumbles (d2)\n1. A\n2. B\n# Weather\n3. C\n4. D", ["A", "B"]),
        ("- **1-2:** A\n- **3**: B", ["A", "B"]),
    ],
)
def test_lists(source, expected):
    assert list(rows(load(source, "t.md")).values()) == expected


@pytest.mark.parametrize(
    ("source", "line", "phrase"),
    [
        (TABLE.replace("You slip.", "Left | right"), 3, "more cells"),
        (TABLE + "5 Fall.\n", 6, "'5 Fall.' is not a range"),
        ("- 1: A\n- 2: B\n- three: C", 3, "'three' is not a range"),
        ("1  A\n2  B\n3_4  C", 3, "'3_4' is not a range"),
        ("1. A\n2. B\nx. C", 3, "'x' is not a range"),
        ("1-5: A.\n6-9: B.\nA perfect 10: C.", 3, "'A perfect 10' is not a range"),
        (TABLE + "| Any other roll | Fall. |", 6, "is not a range"),
        ("d20  x\n1. A\n2. B\n4. C", 4, "no row for 3"),
        ("d2  Melee  Ranged\n1   Slip   Snap\n2          Jam", 3, "fewer cells than the header"),
        ("1. A\n2. B\n2. C\n3. D", 3, "overlaps"),
    ],
)
def test_a_row_that_cannot_be_read_is_never_skipped(source, line, phrase):
    first = problems(source, "t.md")[0]
    assert first.line == line, first
    assert phrase in first.message, first


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("**Slip.** You *fall*, _hard_.", "<Slip> You fall, hard."),
        ("2*level or 3*level", "2*level or 3*level"),
        ("2*1d4*3 and snake_case_name", "2*1d4*3 and snake_case_name"),
        ("Hit <ally><br><b>now</b> &amp; R&D", "Hit <ally>\nnow & R&D"),
        ("[[Prone|prone]] or [[Stunned]] or [blind](a_(b).md)", "prone or Stunned or blind"),
        ("`dice: 1d4` or [[1d4*2]] or `*x*`", "[[1d4]] or [[1d4*2]] or *x*"),
        ("Ow[^1] %%secret%%![[a.png]][[Rules#Prone]] ^id", "Ow Prone"),
        (r"`dice: 1d6\|noform` <s>not this</s>", "[[1d6]] ~~not this~~"),
        (r"a \| b \* [fire]", "a | b * [fire]"),
    ],
)
def test_only_known_markup_is_stripped(cell, text):
    assert rows(load(f"|d1|x|\n|-|-|\n|1|{cell}|", "t.md")) == {"1": text}


@pytest.mark.parametrize(
    ("selector", "text"),
    [
        ("FUMBLES", "Fall."),
        ("critical-hits", "Double damage."),
        ("crit", "Double damage."),
        ("2", "Fall."),
    ],
)
def test_picking_a_table_beside_a_broken_one(selector, text):
    assert fumbles.roll(f"{write(NOTES, 'notes.md')}#{selector}", 1).outcomes[0].text == text


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("", "holds 2 tables"),
        ("#fumble", "fits 2 tables"),
        ("#9", "has no table"),
        ("#x", "has no table"),
    ],
)
def test_no_table_is_guessed(selector, message):
    with pytest.raises(fumbles.UsageError, match=f"(?s){message}.*Spell fumbles"):
        fumbles.load(write(NOTES, "notes.md") + selector)


def test_a_path_that_exists_as_typed_comes_first():
    write(NOTES, "notes.md")
    assert rows(load(LIST.format(". "), "notes.md#2")) == RIGHT


def test_columns_set_with_spaces():
    table = load(
        "d2   Melee      Ranged\n1    You slip   Arrow drops\n2    You fall   Snap", "t.txt"
    )
    assert rows(table, 1) == {"1": "Arrow drops", "2": "Snap"}


def test_a_die_one_short_is_doubted_aloud():
    [warning] = load("1-10: A.\n11-19: B.\n\nOtherwise nothing happens.", "t.md").warnings
    assert "a d19, which is unusual; add any row that is missing" in warning.message


@pytest.mark.parametrize(
    "form",
    [
        "> [!table]- {name}\n> |d1|x|\n> |-|-|\n> |1|{name}|\n\n",
        "<details><summary>{name}</summary>\n\n|d1|x|\n|-|-|\n|1|{name}|\n\n</details>\n\n",
        "**{name}**\n\n1-2: {name}\n3: x\n\n",
        "|d1|{name}|\n|-|-|\n|1|{name}|\n\n",
    ],
)
def test_other_ways_to_name_a_table(form):
    path = write(form.format(name="Crits") + form.format(name="Fumbles"), "t.md")
    assert fumbles.roll(f"{path}#fumbles", 1).outcomes[0].text == "Fumbles"


def test_a_legend_entry_may_wrap():
    table = load(
        "|d2|x|\n|-|-|\n|1|A|\n|2|B|\n\nA: You slip\nand fall.\nB: Fine.\n\nBy us.", "t.md"
    )
    assert rows(table) == {"A": "You slip and fall.", "B": "Fine."}
