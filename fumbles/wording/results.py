"""What one clause comes to, in sentences: after a roll in an answer, and before any in a chart."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from fumbles.dice.notation import Expression
from fumbles.dice.ranges import range_text
from fumbles.marks import (
    Aside,
    CaseLabel,
    Link,
    LiveDice,
    Name,
    RolledValue,
    Text,
    agreeing,
    joined,
    marks_of,
    parts_in,
)
from fumbles.model.effects import Effect
from fumbles.model.results import Branch, Clause, FollowUp
from fumbles.resolve.answer import Outcome, Roll, RolledEffect
from fumbles.resolve.clauses import ClauseRolls, live, outcome_of
from fumbles.resolve.throws import DiceCup
from fumbles.text import capitalised, sentence
from fumbles.wording.phrases import (
    beyond_title,
    bracketed,
    lasting,
    needing,
    save_text,
    totals_text,
    verdict,
)

# Where the words that go with a rolled number end: "9 damage", "17 to hit".
_END_OF_A_PHRASE = r" and | or | \(|\n|[.,;:!?] "
_FINAL_STOP = r"[.,;:!?]$"
_STARTS_WITH_A_DIE = r"d[0-9%]"
_HOW_OFTEN = {1: "once more", 2: "twice more"}


def sentences_for(outcome: Outcome, in_a_chart: bool = False, with_chains: bool = False) -> Text:
    """An outcome's text, and whatever was rolled or left behind beside that.

    `with_chains` adds the rolls on a chart that it calls for, where those have not been made.
    """
    text = _with_origins(beyond_title(outcome.words, outcome.title))
    notes = [_note(effect) for effect in outcome.effects]
    noted = [(value, value.origin) for value in marks_of(RolledValue, Text(*notes))]
    beside = [roll for roll in outcome.beside if (str(roll.value), roll.label) not in noted]
    quoted = {wanted.label: wanted.quoted for wanted in outcome.clause.rolls if wanted.quoted}
    further = [
        _rolled_sentence(
            (roll, quoted[roll.label], roll.label.removeprefix(quoted[roll.label]))
            for roll in beside
            if roll.label in quoted
        ),
        *(_roll_sentence(roll) for roll in beside if roll.label not in quoted),
        *(_to_roll(*each, in_a_chart) for each in outcome.unrolled),
        # A text that tells of its own effects has still not rolled how long they last.
        _rolled_sentence(
            (roll, roll.detail or roll.label, f" {roll.label}" if roll.detail else "")
            for effect in outcome.effects
            if effect.told
            for roll in effect.rolls
        ),
        *(_effect_sentences(effect, has_a_text=bool(outcome.words)) for effect in outcome.effects),
        *notes,
        *(_chain_sentences(outcome.clause, bool(text)) if with_chains else ()),
    ]
    return joined(sentence(text) if text and any(further) else text, *further)


class EmptyCup(DiceCup):
    """Rolls nothing, and so leaves each roll in words. Dice that need no input are live."""

    def roll(self, expression: Expression, label: str, place: str, aside: bool) -> None:
        return None

    def follow_up(self, wanted: FollowUp, place: str) -> None:
        return None

    def untimed(self, effect: Effect) -> dict[str, Any]:
        return {"how_long": self._in_words(effect.length)}

    def formula(self, wanted: FollowUp) -> str:
        needs = wanted.goal and needing(wanted.dice, wanted.goal, self.amounts)
        return joined(self._how(wanted), needs, between=", ")

    def in_place_of(self, wanted: FollowUp) -> str:
        can_be_rolled = wanted.dice and self.dice(wanted.dice)
        return wanted.otherwise if wanted.otherwise and not can_be_rolled else self._how(wanted)

    def _how(self, wanted: FollowUp) -> str:
        if wanted.dice:
            return Text("half of " if wanted.half else "", self._in_words(wanted.dice))
        if not wanted.step:
            return "someone at random"
        start = wanted.step.given({**self.table.default_amounts, **self.amounts})
        if start and start in wanted.ladder[:-1]:
            return f"{wanted.rung_after(start)} in place of a {start}"
        return f"die one step {wanted.direction}"

    def _in_words(self, expression: Expression | None) -> str:
        dice = expression and self.dice(expression)
        return live(dice) if dice else str(expression)


def unrolled(cup: EmptyCup, branch: Branch) -> Outcome:
    """What a clause says before any die is rolled."""
    rolls = ClauseRolls(cup, branch, place="", rivals={})
    rolls.roll()
    return outcome_of(rolls)


def _with_origins(text: str) -> Text:
    """`text` with the dice after each number that they gave: `9 damage (d8+3)`."""
    parts = parts_in(text)
    pieces: list[str] = []
    waiting = ""
    for number, part in enumerate(parts, start=1):
        if isinstance(part, RolledValue):
            pieces += [waiting, part]
            waiting = _detail(part.origin, value=part)
            continue
        end = None
        if waiting and not isinstance(part, Text):
            is_last = number == len(parts)
            end = re.search(_END_OF_A_PHRASE + (f"|{_FINAL_STOP}" if is_last else ""), part)
        if end:
            pieces += [part[: end.start()], waiting, part[end.start() :]]
            waiting = ""
        else:
            pieces.append(part)
    return Text(*pieces, waiting)


def _detail(detail: str, value: int | str) -> str:
    """How `value` came about, in brackets, unless that only says it again."""
    return "" if detail in ("", str(value)) else Aside(" (", detail, ")")


def _rolled_sentence(rolls: Iterable[tuple[Roll, str, str]]) -> str:
    """Rolls, each with its dice and its unit, as `Rolled: 3 rounds (1d4).`"""
    amounts = [
        agreeing([RolledValue(roll.value), unit, _detail(dice, roll.value)])
        for roll, dice, unit in rolls
    ]
    return Text("Rolled: ", joined(*amounts, between=", "), ".") if amounts else ""


def _roll_sentence(roll: Roll) -> Text:
    label = roll.label if re.match(_STARTS_WITH_A_DIE, roll.label) else capitalised(roll.label)
    detail = _detail(roll.detail, roll.value)
    return Text(f"{label}: ", RolledValue(roll.value), detail, verdict(roll), ".")


def _to_roll(wanted: FollowUp, formula: str, in_a_chart: bool) -> str:
    if not (wanted.dice or in_a_chart):
        return ""
    if wanted.label in formula and not (in_a_chart and wanted.goal):
        return Text("Roll ", formula, ".")
    return Text(capitalised(wanted.label), ": " if in_a_chart else ": roll ", formula, ".")


def _note(effect: RolledEffect) -> str:
    """An effect's note is told only where something was rolled for it."""
    if effect.reminder or not any(marks_of(RolledValue, effect.note or "")):
        return ""
    first, *rest = parts_in(effect.note or "")
    return sentence(Text(first if isinstance(first, Text) else capitalised(first), *rest))


def _effect_sentences(effect: RolledEffect, has_a_text: bool) -> Text:
    """What an effect is and how long it lasts, unless the text will do, and then all else of it."""
    is_timed = any(
        isinstance(part, RolledValue | LiveDice) for part in parts_in(effect.ends_when or "")
    )
    text_will_do = effect.told or (has_a_text and not (effect.is_unusual or is_timed))
    return joined(
        "" if text_will_do else _effect_in_full(effect),
        effect.each_round and joined(CaseLabel("Each round:"), sentence(effect.each_round)),
    )


def _effect_in_full(effect: RolledEffect) -> Text:
    """Such as `Dazed for 3 rounds (attack -2).`"""
    name = effect.name.replace("-", " ")
    state: str = capitalised(name)
    if effect.is_on_someone_else:
        state = Text(Name(effect.person or "") or f"The {effect.on}", f" is {name}")
    save = effect.save and "each round: " + save_text(effect.save, effect.save_dice)
    details = bracketed(totals_text(effect.totals), save)
    return joined(state, lasting(effect, effect.how_long), details) + "."


def _chain_sentences(clause: Clause, has_a_text: bool) -> Iterator[str]:
    """A text may have asked for the same rolls in its own words, so this must not read as more."""
    if clause.again and not (clause.told and has_a_text):
        how_often = _HOW_OFTEN.get(clause.again, f"{clause.again} more times")
        if has_a_text:
            yield f"Roll {how_often} in all."
        else:
            yield "Roll again." if clause.again == 1 else f"Roll {how_often}."
        if clause.skip:
            yield f"Reroll any {range_text(clause.skip)}."
    if clause.subtable:
        yield Text("Roll on ", Link(target=clause.subtable, label=clause.subtable), ".")
