"""The words that say how long an effect lasts and what it adds, when it is given by hand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from fumbles.dice.notation import parse_dice
from fumbles.dice.source import DiceSource
from fumbles.errors import UsageError
from fumbles.fight.naming import near_name
from fumbles.fight.state import Fight
from fumbles.model import LIFETIMES, WHO
from fumbles.model.times import MINUTES_IN, is_a_time, minutes_in
from fumbles.resolve.words import are_dice, is_number, signed_number
from fumbles.text import fold, one_line, quoted

_UNITS = ("rounds", *MINUTES_IN)

TIME_WORDS = (*_UNITS, *(unit.removesuffix("s") for unit in _UNITS))
"""The words that may follow a number, as in `keep 10 minutes`."""

LINKING_WORDS = ("for", "until", "on", "the")
"""Those that say nothing in `keep on orc1 for 2 rounds`."""


@dataclass
class EffectWords:
    """What was said of an effect, as words or as options. `rounds` and `lasts` may have dice."""

    rounds: str | None = None
    until: str | None = None
    lasts: str | None = None
    totals: dict[str, int] = field(default_factory=dict)

    def read(self, words: Iterable[str]) -> list[str]:
        """Take in words such as `2`, `fight`, `10m` and `attack=-1`, and give back the others."""
        others = []
        for word in _with_their_units(words):
            key, sign, value = (part.strip() for part in fold(word).partition("="))
            if sign and key in ("rounds", "until", "lasts"):
                self._set(key, value)
            elif sign and key != WHO:
                self.totals[key] = _amount(word, key, value)
            elif key in LIFETIMES:
                self._set("until", key)
            elif is_a_time(key):
                self._set("lasts", key)
            elif is_number(key) or are_dice(key):
                self._set("rounds", key)
            elif key not in LINKING_WORDS:
                others.append(word)
        return others

    def rolled_rounds(self, source: DiceSource) -> int | None:
        """The rounds as a number, if they were given."""
        if self.rounds is None:
            return None
        return source.total(parse_dice(self.rounds))

    def rolled_minutes(self, source: DiceSource) -> int | None:
        """The time as a number of minutes, if it was given."""
        if self.lasts is None:
            return None
        return minutes_in(self.lasts, source)

    def _set(self, key: str, value: str) -> None:
        earlier = getattr(self, key)
        if earlier not in (None, value):
            raise UsageError(
                f"{quoted(earlier)} and {quoted(value)} both say when it ends; keep one"
            )
        setattr(self, key, value)


def only_name(words: Sequence[str], fight: Fight) -> str | None:
    """The one person whom `words` name, if any."""
    names = [_as_a_name(word, fight) for word in words]
    if len(names) > 1:
        advice = "give one name, and say how long, like 2, 10m or fight"
        raise UsageError(f"cannot read both {quoted(names[0])} and {quoted(names[1])}; {advice}")
    return next(iter(names), None)


def _as_a_name(word: str, fight: Fight) -> str:
    """Someone new must look like a name, such as Odo or orc1, or a stray word would add them."""
    if "=" in word:
        return word.split("=", maxsplit=1)[1]
    if fight.knows(word):
        return word
    near = near_name(word, LIFETIMES)
    if near or not _looks_like_a_name(word):
        guess = f" (did you mean {quoted(near)}?)" if near else ""
        advice = f"say how long, like 2, 10m or fight, or name someone new, like {WHO}=Odo"
        raise UsageError(f"cannot read {quoted(word)}{guess}; {advice}")
    return word


def _looks_like_a_name(word: str) -> bool:
    if word[:1].islower():
        return word[-1].isdigit()
    return not word[:1].isdigit()


def unreadable(word: str) -> UsageError:
    """The error for a word that is neither a total nor a lifetime."""
    return UsageError(f"cannot read {quoted(word)} as a total; write it like attack=-1 or rounds=2")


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


def _amount(word: str, name: str, value: str) -> int:
    number = signed_number(value)
    if not name or number is None:
        raise unreadable(word)
    return number
