"""An effect in words: what it is, what it adds up to, and how long it lasts."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from fumbles.marks import CaseLabel, LiveDice, Text, joined, marks_of
from fumbles.model.effects import Effect, EndingSave
from fumbles.text import capitalised, sentence
from fumbles.wording.saves import needing

if TYPE_CHECKING:
    from fumbles.fight.effects import Lingering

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
# The lifetimes that nobody would take for granted, each with what a text that tells of it has.
_WORDS_THAT_TELL = {
    "next-attack": "next attack",
    "turn-start": "next turn",
    "turn-end": "next turn",
    "rounds": r"\brounds?\b",
    "time": r"\b(?:for|lasts?) [^.]*\b{unit}s?\b(?!['’])",
    "short-rest": r"\brest",
    "long-rest": r"\brest",
    "mended": "until",
}


def totals_text(totals: Mapping[str, int]) -> str:
    """Bonuses and penalties, such as `attack -1, damage -1`."""
    return ", ".join(f"{name} {amount:+}" for name, amount in totals.items())


def times(count: int) -> str:
    """What follows the name of something that is there several times, such as ` ×2`."""
    if count > 1:
        return f" ×{count}"
    return ""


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
    if effect.save:
        return Text(ending, f", or {_SAVED}")
    return Text(ending)


def save_text(save: EndingSave) -> str:
    """What is rolled each round, such as `d20+will, needing 11+`."""
    return f"{save.dice}, {needing(save.dice, save.goal, save.numbers)}"


def must_say_how_long(effect: Effect) -> bool:
    """Whether an answer has to say when `effect` ends, since nobody would take that for granted."""
    is_unusual = effect.until in _WORDS_THAT_TELL or bool(effect.save)
    return is_unusual or effect.is_on_someone_else


def is_told_in(text: str, effect: Effect) -> bool:
    """Whether a clause's own text says enough of `effect`."""
    if effect.reminder:
        return True
    if effect.save or any(dice not in text for dice in marks_of(LiveDice, effect.ends_when or "")):
        return False
    if not must_say_how_long(effect):
        return bool(text)
    words = _WORDS_THAT_TELL.get(effect.until, _WORDS_THAT_TELL["rounds"])
    unit = (effect.unit or "").removesuffix("s")
    return bool(re.search(words.format(unit=unit), text.lower()))


def effect_sentence(effect: Effect, length: str, person: str | None = None) -> Text:
    """`effect` in full, such as `Dazed for 3 rounds (attack -2).`

    `length` is its rounds or its time, as a number or as dice. `person` is who bears it, if that
    is someone other than the one who fumbled and their name is known.
    """
    name = effect.name.replace("-", " ")
    if not effect.is_on_someone_else:
        state = Text(capitalised(name))
    elif person:
        state = Text(person, f" is {name}")
    else:
        state = Text(f"The {effect.on} is {name}")
    save = effect.save and f"each round: {save_text(effect.save)}"
    return (
        joined(state, _lasting(effect, length), _bracketed(totals_text(effect.totals), save)) + "."
    )


def effect_in_brief(effect: Effect) -> Text:
    """`effect` under its very name, before any roll, such as `dazed for d4 rounds`."""
    totals = _bracketed(totals_text(effect.totals))
    name = "a reminder" if effect.reminder else effect.name
    return joined(name, totals, _lasting(effect, str(effect.rounds or effect.lasts)))


def each_round_sentence(text: str | None) -> Text:
    """What an effect does at the start of each round, if anything."""
    if not text:
        return Text()
    return joined(CaseLabel("Each round:"), sentence(text))


def _bracketed(*details: str | None) -> str:
    if not any(details):
        return ""
    return f"({joined(*details, between='; ')})"


def _lasting(effect: Effect, length: str) -> str:
    if effect.until not in ("rounds", "time"):
        return until_text(effect)
    if effect.until == "rounds" and length == "0":
        return or_saved("for the rest of the round", effect)
    unit = effect.unit or "rounds"
    if length == "1":
        unit = unit.removesuffix("s")
    return or_saved(Text("for ", length, f" {unit}"), effect)
