"""The pieces that answers, charts and logs share: titles, cases, rulings, saves and effects."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from fumbles.dice.checks import Goal, Verdict
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.marks import Aside, CaseLabel, Failed, Passed, RolledValue, Ruling, Text, Title, joined
from fumbles.model.effects import Effect, EndingSave, Facts
from fumbles.model.tables import CRITICAL_HIT, Input, Table
from fumbles.resolve.answer import ConfirmingRoll, Roll
from fumbles.text import capitalised, sentence, slug, uncapitalised

if TYPE_CHECKING:
    from fumbles.fight.effects import Lingering

RULING = Ruling("Ruling:")
RULED = Ruling("(ruling)")
NOTHING_HAPPENS = "Nothing more happens."
TAIL_GAP = "  "

_LONGEST_LETTER = 3
_LONGEST_ECHO_OF_A_TITLE = 200
# A label with an adjective before its noun, such as "With a magic weapon".
_WITH_A_QUALIFIED_NOUN = r"With an? .+ .+"
_NEEDLESS_IN_A_QUESTION = ("With", "If", "When")

SKIPPED_CONFIRMING = "The die was typed, so no confirming roll was made."

_UNTIL = {
    "next-attack": "for {whose} next attack",
    "turn-start": "until the start of {whose} next turn",
    "turn-end": "until the end of {whose} next turn",
    "next-round": "through next round",
    "cleared": "until cleared",
    "fight": "until the fight ends",
    "short-rest": "until a short rest",
    "long-rest": "until a long rest",
    "mended": "until mended",
}
_SAVED = "until a save is passed"


class Line(NamedTuple):
    """A paragraph. `lead` stands before it, and its later lines start where its first does.

    `tail` is something to type, which stands apart after it.
    """

    text: str
    lead: str = ""
    tail: str = ""

    @property
    def whole(self) -> str:
        """The text with its tail, where that cannot be set against a margin."""
        return Text(self.text, TAIL_GAP, self.tail) if self.tail else self.text


def foot(*sentences: str) -> list[Line]:
    """What need not be read aloud, as a last line."""
    return [Line(Aside(joined(*sentences)))] if any(sentences) else []


def occasion(are_critical: Iterable[bool]) -> str:
    """What some columns or rolls are for: a `fumble`, a `critical hit`, or either."""
    return " or ".join(CRITICAL_HIT if each else "fumble" for each in sorted(set(are_critical)))


# Titles.


def as_title(title: str | None) -> Text:
    """A title that runs into the text after it, as a sentence of its own."""
    return Title(sentence(title)) if title else Text()


def letter(result_id: str) -> str:
    """An id that the rule's author uses, such as Wall's N. Any other is only the file's."""
    return result_id if result_id.isupper() and len(result_id) <= _LONGEST_LETTER else ""


def lettered(result_id: str, title: str | None) -> str:
    """A result's title and its author's letter, as in `Break weapon (N)`, or whichever it has."""
    if title and letter(result_id):
        return f"{title} ({result_id})"
    return title or letter(result_id)


def beyond_title(text: str, title: str | None) -> str:
    """`text`, or nothing where it only says the title again."""
    said = title and slug(text[:_LONGEST_ECHO_OF_A_TITLE]).removeprefix("the-")
    return "" if title and said and said == slug(title).removeprefix("the-") else text


# Cases.


def opening(label: str, is_ruling: bool = False) -> Text:
    """What stands before a case's text: `With no shield:`, `Ruling:`, or both in one."""
    if is_ruling:
        return Text(CaseLabel(label), " ", Ruling("(ruling):")) if label else RULING
    return CaseLabel(f"{label}:") if label else Text()


def ruling_line(reason: str) -> Text:
    """A ruling's own text, after its mark."""
    return Text(RULING, " ", reason)


def case_label(table: Table, conditions: Facts) -> str:
    """When a case applies, such as `With a weapon and no spare`. It is empty for always."""
    return label_of(conditions, fact_labels(table, conditions))


def case_question(table: Table, conditions: Facts) -> str:
    """Whether a case applies, such as `No shield?`"""
    label = case_label(table, conditions)
    first_word, _, rest = label.partition(" ")
    if rest and first_word in _NEEDLESS_IN_A_QUESTION:
        label = capitalised(rest)
    return label.rstrip("?") + "?"


def fact_labels(table: Table, conditions: Facts) -> dict[str, str]:
    """A label for each of `conditions`, which a fight keeps so that it needs no table later."""
    return {name: _fact_label(table.inputs[name], holds) for name, holds in conditions.items()}


def label_of(conditions: Facts, labels: Mapping[str, str]) -> str:
    """One label for all of `conditions`, from what `labels` has for each."""
    if not conditions:
        return ""
    each = [
        labels.get(name) or _fact_label(Input(name, "fact"), holds)
        for name, holds in conditions.items()
    ]
    # "With a weapon" is needless beside "With a magic weapon".
    nouns = {label.split()[-1] for label in each if re.fullmatch(_WITH_A_QUALIFIED_NOUN, label)}
    first, *rest = (label for label in each if label.removeprefix("With a ") not in nouns)
    first_word, _, _ = first.partition(" ")
    later = [uncapitalised(label.removeprefix(f"{first_word} ")) for label in rest]
    return " and ".join([first, *later])


def _fact_label(fact: Input, holds: bool) -> str:
    if fact.says:
        return fact.says[0 if holds else 1]
    noun = fact.name.replace("-", " ")
    if with_article := re.search(rf"\ban? {re.escape(noun)}\b", fact.about.lower()):
        return f"With {with_article[0]}" if holds else f"With no {noun}"
    return f"If {noun}" if holds else f"If not {noun}"


# Saves.
def needing(dice: Expression | None, goal: Goal, amounts: Amounts) -> str:
    """What a roll of `dice` needs, such as `needing 12+ (a natural 1 fails, and 20 passes)`."""
    needs = f"needing {_as_a_goal(str(goal.given(amounts)))}"
    if not goal.naturals or dice is None:
        return needs
    # What is added to a die makes no difference to its naturals, so any number will do.
    numbers = {**dict.fromkeys([*dice.inputs, *goal.inputs], Dice()), **amounts}
    check = goal.check(dice.given(numbers), numbers)
    if check is None or check.dice.is_number:
        return f"{needs} (the worst natural roll fails, and the best passes)"
    naturals = {passes: natural for natural, passes in check.settled.items()}
    return f"{needs} (a natural {naturals.get(False)} fails, and {naturals[True]} passes)"


def verdict(roll: Roll | Verdict) -> str:
    """How a save went, as that follows its total. Any other roll has no verdict."""
    if not roll.against:
        return ""
    how: Text = Passed("a success") if roll.passed else Failed("a failure")
    if roll.natural is not None:
        how = Text("but ", how, f" on a natural {roll.natural}")
    return Text(" against ", _as_a_goal(roll.against), ", ", how)


def _as_a_goal(totals: str) -> Text:
    """A lone number would be read as the least that passes."""
    return Text("exactly " if totals.isdecimal() else "", totals)


def confirming_text(roll: ConfirmingRoll) -> Text:
    start = Text("The confirming roll is ", RolledValue(roll.total), " (", roll.dice, ")")
    if roll.averts:
        return start + verdict(roll.verdict) + "."
    return start + f", and it counts only on {roll.verdict.against}."


# Effects.
def totals_text(totals: Mapping[str, int]) -> str:
    """Bonuses and penalties, such as `attack -1, damage -1`."""
    return ", ".join(f"{name} {amount:+}" for name, amount in totals.items())


def times(count: int) -> str:
    """What follows the name of something that is there several times, such as ` ×2`."""
    return f" ×{count}" if count > 1 else ""


def until_text(effect: "Effect | Lingering", person: str | None = None) -> Text:
    """When an effect that counts neither rounds nor time ends, such as `until picked up`.

    `person` is the name of the one who has it, if that is known.
    """
    if effect.ends_when and effect.until in ("cleared", "mended"):
        return or_saved(Text("until ", effect.ends_when), effect)
    if effect.save and effect.until == "cleared":
        return Text(_SAVED)
    whose = f"{person}'s" if person else "their"
    return or_saved(_UNTIL[effect.until].format(whose=whose), effect)


def or_saved(ending: str, effect: "Effect | Lingering") -> Text:
    """`ending`, with the save that may end `effect` sooner."""
    return Text(ending, f", or {_SAVED}" if effect.save else "")


def save_text(save: EndingSave, dice: str = "") -> Text:
    """What is rolled each round, such as `d20+3, needing 11+`."""
    dice = dice or str(save.dice.given(save.numbers) or save.dice)
    return Text(dice, f", {needing(save.dice, save.goal, save.numbers)}")


def lasting(effect: Effect, length: str) -> str:
    """How long `effect` lasts, where `length` is its rounds or its time, as a number or as dice."""
    if effect.until not in ("rounds", "time"):
        return until_text(effect)
    if effect.until == "rounds" and length == "0":
        return or_saved("for the rest of the round", effect)
    return or_saved(Text("for ", length, f" {effect.unit_after(length)}"), effect)


def bracketed(*details: str | None) -> str:
    return Text("(", joined(*details, between="; "), ")") if any(details) else ""
