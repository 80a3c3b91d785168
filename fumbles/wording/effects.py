"""An effect in words, where its clause's text does not already say it."""

from collections.abc import Mapping

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.model import Effect
from fumbles.text import capitalised, sentence
from fumbles.wording.cases import joined

_UNTIL = {
    "next-round": "through next round",
    "cleared": "until cleared",
    "fight": "until the fight ends",
    "mended": "until mended",
}


def totals_text(totals: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {amount:+}" for name, amount in totals.items())


def times(count: int) -> str:
    return f" ×{count}" if count > 1 else ""


def until_text(until: str, ends_when: str | None) -> str:
    return f"until {ends_when}" if ends_when and until in ("cleared", "mended") else _UNTIL[until]


def effect_text(effect: Effect, text: str, rounds: str, bearer: str, each_round: str) -> str:
    """What `text` leaves unsaid of `effect`, which falls on `bearer` if that is someone else."""
    is_timed = effect.until == "rounds"
    is_unsaid = {
        "rounds": "round" not in text.lower(),
        "mended": "until" not in text.lower(),
    }.get(effect.until, not text or bool(effect.on and "round" not in text.lower()))
    lasting = (
        f"for {rounds} round{'s' * (rounds != '1')}"
        if is_timed
        else until_text(effect.until, effect.ends_when)
    )
    name = effect.name.replace("-", " ")
    state = f"{bearer} is {name}" if bearer else capitalised(name)
    totals = f" ({totals_text(effect.totals)})" if effect.totals else ""
    return joined(
        f"{state} {lasting}{totals}." if is_unsaid else "",
        each_round and f"{mark(marks.CASE, 'Each round:')} {sentence(each_round)}",
    )
