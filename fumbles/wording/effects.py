"""An effect in words: what it is, what it adds up to, and how long it lasts."""

from collections.abc import Mapping

from fumbles.model import Effect
from fumbles.spans import CaseLabel, Text, joined
from fumbles.text import capitalised, sentence

_UNTIL = {
    "next-round": "through next round",
    "cleared": "until cleared",
    "fight": "until the fight ends",
    "mended": "until mended",
}


def totals_text(totals: Mapping[str, int]) -> str:
    """Bonuses and penalties, such as `attack -1, damage -1`."""
    return ", ".join(f"{name} {amount:+}" for name, amount in totals.items())


def times(count: int) -> str:
    """What follows the name of something that is there several times, such as ` ×2`."""
    if count > 1:
        return f" ×{count}"
    return ""


def until_text(effect: Effect) -> str:
    """When an effect that counts no rounds ends, such as `until picked up`."""
    if effect.ends_when and effect.until in ("cleared", "mended"):
        return f"until {effect.ends_when}"
    return _UNTIL[effect.until]


def must_say_how_long(effect: Effect) -> bool:
    """Whether an answer has to say when `effect` ends, since nobody would take that for granted."""
    return effect.until in ("mended", "rounds") or effect.is_on_someone_else


def is_told_in(text: str, effect: Effect) -> bool:
    """Whether a clause's own text says enough of `effect`."""
    if not must_say_how_long(effect):
        return bool(text)
    if effect.until == "mended":
        return "until" in text.lower()
    return "round" in text.lower()


def effect_sentence(effect: Effect, rounds: str, person: str = "") -> Text:
    """`effect` in full, such as `Dazed for 3 rounds (attack -2).`

    `rounds` is its duration, as a number or as dice. `person` is who bears it, if that is
    someone other than the one who fumbled and their name is known.
    """
    name = effect.name.replace("-", " ")
    if not effect.is_on_someone_else:
        state = Text(capitalised(name))
    elif person:
        state = Text(person, f" is {name}")
    else:
        state = Text(f"The {effect.on} is {name}")
    totals = f"({totals_text(effect.totals)})" if effect.totals else ""
    return joined(state, _lasting(effect, rounds), totals) + "."


def each_round_sentence(text: str | None) -> Text:
    """What an effect does at the start of each round, if anything."""
    if not text:
        return Text()
    return joined(CaseLabel("Each round:"), sentence(text))


def _lasting(effect: Effect, rounds: str) -> str:
    if effect.until != "rounds":
        return until_text(effect)
    if rounds == "1":
        return "for 1 round"
    return Text("for ", rounds, " rounds")
