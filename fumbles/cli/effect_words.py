"""The words that say how long an effect lasts and what it adds, when it is given by hand."""

from collections.abc import Iterable, Sequence
from typing import Any

from fumbles.cli.abbreviations import names_unless_new, only_one
from fumbles.errors import UsageError
from fumbles.fight.names import near_name
from fumbles.fight.state import Fight
from fumbles.model.effects import LIFETIMES, MINUTES_IN, WHO, is_a_time
from fumbles.resolve.words import are_dice, is_number, signed_number
from fumbles.text import fold, one_line, quoted

_UNITS = ("rounds", *MINUTES_IN)

TIME_WORDS = (*_UNITS, *(unit.removesuffix("s") for unit in _UNITS))
"""The words that may follow a number, as in `keep 10 minutes`."""

LINKING_WORDS = ("for", "until", "on", "the")
"""Those that say nothing in `keep on orc1 for 2 rounds`."""


def read_effect(words: Iterable[str], options: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The library's arguments for words such as `2`, `10m` and `attack=-1`, and the other words.

    `options` are `rounds`, `until` and `lasts`, as far as they were given as such.
    """
    said = {**options, "totals": {}}
    others = []
    for word in _with_their_units(words):
        key, sign, value = (part.strip() for part in fold(word).partition("="))
        if not sign:
            key, value = _option_for(key), key
        if key in options and said[key] not in (None, value):
            both = f"{quoted(said[key])} and {quoted(value)}"
            raise UsageError(f"{both} both say when it ends; keep one")
        if key in options:
            said[key] = value
        elif sign and key != WHO:
            said["totals"][key] = signed_number(value)
            if not key or said["totals"][key] is None:
                raise unreadable(word)
        elif fold(word) not in LINKING_WORDS:
            others.append(word)
    return said, others


def only_name(words: Sequence[str], fight: Fight) -> str | None:
    """The one person whom `words` name, if any. A stray word must not add someone new."""
    for word in words:
        near = near_name(word, LIFETIMES)
        looks_like_a_name = word[-1].isdigit() if word[:1].islower() else not word[:1].isdigit()
        if not ("=" in word or fight.find(word) or (looks_like_a_name and not near)):
            guess = f" (did you mean {quoted(near)}?)" if near else ""
            advice = f"say how long, like 2, 10m or fight, or name someone new, like {WHO}=Odo"
            raise UsageError(f"cannot read {quoted(word)}{guess}; {advice}")
    names = [word.split("=", maxsplit=1)[-1] for word in words]
    if len(names) > 1:
        advice = "give one name, and say how long, like 2, 10m or fight"
        raise UsageError(f"cannot read both {quoted(names[0])} and {quoted(names[1])}; {advice}")
    return next(iter(names), None)


def name_in(reply: str, fight: Fight) -> str:
    """The person whom the reply to a question names, by any start of a name that is known."""
    name = only_one(reply, names_unless_new(reply, fight.names))
    if found := only_name([name] if fight.find(name) else name.split(), fight):
        return found
    raise UsageError("Answer with a name, or press Ctrl-C to cancel.")


def unreadable(word: str) -> UsageError:
    """The error for a word that is neither a total nor a lifetime."""
    return UsageError(f"cannot read {quoted(word)} as a total; write it like attack=-1 or rounds=2")


def _option_for(word: str) -> str:
    """The option that a bare word gives, if any."""
    if word in LIFETIMES:
        return "until"
    if is_a_time(word):
        return "lasts"
    return "rounds" if is_number(word) or are_dice(word) else ""


def _with_their_units(words: Iterable[str]) -> list[str]:
    """`10 minutes` as one word, and `2 rounds` as just the number."""
    whole: list[str] = []
    for word in map(one_line, words):
        follows_a_number = whole and whole[-1][-1:].isdigit()
        if not follows_a_number or fold(word) not in TIME_WORDS:
            whole.append(word)
        elif not fold(word).startswith("round"):
            whole[-1] += f" {word}"
    return whole
