"""Scores how plain rows are understood, against rows that were written and labelled by models.

    python -m tests.benchmarks.plain_rows [--show] [FILE.jsonl ...]

An effect counts if its label is certain, and on the roller or the target. It is tracked rightly if
the thing, the person, the duration and any totals all agree. A row is tracked wrongly if it gets
any effect that no such label bears out. `--show` prints the rows that fall short.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from fumbles.dice.notation import parse_dice
from fumbles.model import TARGET, WHO
from fumbles.model.plain import understand

ROWS = Path(__file__).parents[1] / "cases" / "rows"

LABELS = {
    "string-snapped": "weapon-broken",
    "jammed": "weapon-stuck",
    "lost-attack": "lost-action",
    "lost-parry": "lost-action",
    "off-balance": "opening",
    "disadvantage": "penalty",
}
NEXT_ROUND = ("next-round", "turn-start", "turn-end")
# These have no name of ours, so they may be kept in the row's own words.
NAMELESS = ("other", "penalty", "lost-action", "opening")
NAMED = ("prone", "disarmed", "weapon-stuck", "weapon-broken", "shield-dropped", "item-dropped")


class Score(NamedTuple):
    rows: int
    effects: int
    right: int
    wrong_rows: int


def is_the_same_thing(effect, label):
    if effect.totals:
        given = label.get("totals") or {}
        agree = set(given.values()) <= set(effect.totals.values())
        return label["what"] == "penalty" and agree
    what = LABELS.get(effect.name, effect.name)
    if what == label["what"]:
        return not label.get("totals") or what == "opening"
    is_in_its_own_words = what not in (*NAMED, *NAMELESS) and effect.until != "cleared"
    return is_in_its_own_words and label["what"] not in NAMED


def lasts_as_labelled(effect, label):
    lasts = label["lasts"]
    if lasts is None and label["what"] == "lost-action":
        # "Lose your next attack" may be labelled with no duration, though it is over after that.
        return effect.until in ("cleared", "next-attack", *NEXT_ROUND)
    if lasts is None:
        return effect.until == "cleared"
    if lasts == "until":
        return effect.until in ("cleared", "mended")
    if lasts == "next-round":
        return effect.until in NEXT_ROUND or str(effect.rounds) == "1"
    if lasts == "next-attack" and label["what"] == "opening":
        # Whose attack that is, fumble cannot know.
        return effect.until == "next-round"
    if lasts == "this-round":
        return str(effect.rounds) == "0"
    if lasts in ("next-attack", "fight"):
        return effect.until == lasts
    count, _, unit = lasts.rpartition(" ")
    if count == "1" and unit == "rounds" and effect.until in NEXT_ROUND:
        return True
    return (effect.rounds or effect.lasts, effect.unit or "rounds") == (parse_dice(count), unit)


def bears_out(label, effect):
    is_on_them = (label["on"] == "target") == (effect.on == TARGET)
    return is_on_them and is_the_same_thing(effect, label) and lasts_as_labelled(effect, label)


def score(path, show=False):
    rows = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    total = right = wrong_rows = 0
    for row in rows:
        labels = [each for each in row["effects"] if each["certain"] and each["on"] != "other"]
        sufferer = TARGET if row["table"] == "hits" else WHO
        effects = understand(row["text"], sufferer=sufferer).effects
        missed = [label for label in labels if not any(bears_out(label, each) for each in effects)]
        wrong = [each for each in effects if not any(bears_out(label, each) for label in labels)]
        total += len(labels)
        right += len(labels) - len(missed)
        wrong_rows += bool(wrong)
        if show and (missed or wrong):
            print(row["text"])
            for label in missed:
                print("    missed:", label["what"], label["on"], label["lasts"])
            for each in wrong:
                print("    WRONG:", each.name, each.on, each.until, each.rounds, dict(each.totals))
    return Score(len(rows), total, right, wrong_rows)


def main(arguments):
    paths = [each for each in arguments if each != "--show"] or sorted(ROWS.glob("*.jsonl"))
    for path in paths:
        rows, effects, right, wrong_rows = score(path, show="--show" in arguments)
        print(
            f"{Path(path).name}: {right} of {effects} effects right ({right / effects:.0%}), "
            f"and {wrong_rows} of {rows} rows wrong ({wrong_rows / rows:.1%})"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
