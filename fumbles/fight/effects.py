"""The effects that linger on someone: how they start, add up, run out and are settled."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from fumbles.dice.checks import Goal
from fumbles.dice.notation import parse_dice, parse_expression
from fumbles.dice.ranges import parse_range, range_text
from fumbles.dice.source import DiceSource
from fumbles.errors import NotationError
from fumbles.marks import Name, RolledValue, Text, agreeing, parts_in
from fumbles.model.effects import OUTLASTING, RESTS, WEAPON, EndingSave, Facts, Lifetime, length_of
from fumbles.model.results import all_hold, still_unknown
from fumbles.resolve.answer import Json, Roll, RolledEffect, without_empty
from fumbles.text import fold

_WITH_THE_NEXT_ROUND = ("turn-start", "turn-end", "next-round")


class Save(Struct, frozen=True, omit_defaults=True, rename={"passes": "pass"}):
    """An `EndingSave`, with its dice and numbers in writing."""

    dice: str
    passes: str
    inputs: tuple[str, ...]
    numbers: dict[str, str]
    against: str = ""
    naturals: bool = False
    fixed: tuple[str, ...] = ()

    @classmethod
    def of(cls, save: EndingSave) -> "Save":
        numbers = {name: str(number) for name, number in save.numbers.items()}
        totals, against, naturals = save.goal
        written = str(save.dice), range_text(totals), save.inputs, numbers, str(against or "")
        return cls(*written, naturals, save.fixed)

    def rule(self, words: Iterable[str] = ()) -> EndingSave:
        """The save, read back for someone who has these `words`."""
        against = parse_expression(self.against, self.inputs) if self.against else None
        goal = Goal(parse_range(self.passes), against, self.naturals)
        numbers = {name: parse_dice(number) for name, number in self.numbers.items()}
        for name, _, value in (word.partition("=") for word in words):
            if name in self.inputs and name not in self.fixed:
                # Another table may have a word of that name that holds no number.
                with suppress(NotationError):
                    numbers[name] = parse_dice(value)
        return EndingSave(parse_expression(self.dice, self.inputs), goal, numbers, self.fixed)

    def roll(self, words: Iterable[str], source: DiceSource) -> Roll | None:
        """Roll it for someone who has these `words`. None is for a save that lacks a number."""
        dice, goal, numbers, _ = self.rule(words)
        check = goal.check(dice.given(numbers), numbers)
        if check is None:
            return None
        natural, _ = source.roll(check.dice)
        total = check.dice.total(natural)
        return Roll("save", total, detail=str(check.dice)).judged(check.verdict(natural, total))


class Lingering(Struct, frozen=True, omit_defaults=True, rename={"conditions": "if"}):
    """An effect in a fight. A field that has the name of one of `RolledEffect` is copied from it.

    Words that may hold a name or dice are a `Text`, which keeps its marks in the store.

    Attributes:
        minutes: The time that it has left, where `until` is "time".
        conditions: The open facts that it hangs on.
        labels: The words for each of those.
        usual: How each of those usually is.
        target: The opponent whom it is against.
        last_round: The round through which it lasts, if it runs out by itself.
        fresh_through: The round after which it has `faded`.
        height: How many there are of it, if it stacks.
    """

    name: str
    until: Lifetime
    totals: dict[str, int] = {}
    stacks: bool = False
    implies: dict[str, bool] = {}
    note: Text | None = None
    on: str | None = None
    each_round: Text | None = None
    ends_when: Text | None = None
    fades: bool = False
    minutes: int | None = None
    save: Save | None = None
    reminder: str | None = None
    conditions: dict[str, bool] = {}
    labels: dict[str, str] = {}
    usual: dict[str, bool] = {}
    target: Text | None = None
    last_round: int | None = None
    fresh_through: int | None = None
    faded: bool = False
    height: int = 1

    @classmethod
    def of(cls, effect: RolledEffect, **case: Any) -> "Lingering":
        keys = {key: getattr(effect, key) for key in cls.__struct_fields__ if hasattr(effect, key)}
        keys["on"] = WEAPON if effect.on == WEAPON else None
        keys["save"] = effect.save and Save.of(effect.save)
        return cls(**keys, **case)

    def started(self, this_round: int, rounds: int | None, target: str | None) -> "Lingering":
        """The effect once it has landed, for so many `rounds` and against any `target`."""
        if self.until in _WITH_THE_NEXT_ROUND:
            rounds = 1
        return replace(
            self,
            target=Name(target) if target else None,
            last_round=None if rounds is None else this_round + rounds,
            fresh_through=this_round + 1 if self.fades or self.until == "next-attack" else None,
        )

    @property
    def outlasts_the_fight(self) -> bool:
        return self.until in OUTLASTING

    @property
    def reminds_of(self) -> str:
        """What a reminder says however the dice fell, which is as if they had all shown 1."""
        parts = parts_in(self.note or "") if self.reminder else ()
        return agreeing(RolledValue(1) if isinstance(each, RolledValue) else each for each in parts)

    @property
    def likeness(self) -> tuple[str, ...]:
        """What a repeat of it has too. Two rows may share a title, so a reminder's words count."""
        return self.name, fold(self.target or ""), "" if self.totals else self.reminds_of

    def gives_way_to(self, kept: "Lingering") -> bool:
        """Whether `kept` has all the words of this reminder, or the name of this other effect."""
        words = self.reminds_of
        return words in kept.reminds_of if words else self.name == kept.name

    def in_round(self, number: int) -> "Lingering | None":
        """The effect in that later round, by which it may have faded or run out."""
        if self.last_round is not None and self.last_round < number:
            return None
        if self.fresh_through is not None and self.fresh_through < number:
            # When it faded is forgotten, so that a long fight's faded stacks become one.
            return replace(self, faded=True, fresh_through=None)
        return self

    def after_a_rest(self, minutes: int) -> "Lingering | None":
        """The effect once that time has passed, by which it may have faded or run out."""
        if self.until in RESTS:
            return None if minutes >= RESTS[self.until] else self
        if self.minutes is not None:
            left = self.minutes - minutes
            return replace(self, minutes=left) if left > 0 else None
        return self.in_round(max(self.last_round or 0, self.fresh_through or 0) + 1)

    def given(self, facts: Facts) -> "Lingering | None":
        """The effect once `facts` are known, unless they rule it out."""
        unknown = still_unknown(self.conditions, facts)
        return None if unknown is None else replace(self, conditions=unknown)

    def to_json(self) -> Json:
        """The effect as `fight --json` prints it."""
        return {
            "name": self.name,
            "until": self.until,
            "target": self.target and str(self.target),
            "if": dict(self.conditions),
            **without_empty(
                last_round=self.until == "rounds" and self.last_round,
                minutes=self.minutes,
                save=self.save and self.save.rule().to_json(),
                faded=self.faded,
                reminder=self.reminder,
                note=self.reminder and str(self.note or ""),
            ),
        }


Effects = tuple[Lingering, ...]


def names_of(effects: Iterable[Lingering]) -> list[str]:
    """The name of each of `effects`, once."""
    return list(dict.fromkeys(effect.name for effect in effects))


def certain(effects: Iterable[Lingering]) -> list[Lingering]:
    """Those of `effects` that hang on no open fact, and have not faded."""
    return [effect for effect in effects if not (effect.conditions or effect.faded)]


def totals_of(effects: Iterable[Lingering]) -> Mapping[str, int]:
    totals: Counter[str] = Counter()
    for effect in certain(effects):
        totals.update({name: amount * effect.height for name, amount in effect.totals.items()})
    return dict(totals)


def combined(effects: Iterable[Lingering | None]) -> Effects:
    """Those of `effects` that are left, with any that repeat each other made one."""
    return reduce(with_effect, filter(None, effects), ())


def with_effect(effects: Effects, new: Lingering) -> Effects:
    """`effects` and one more. Of two that repeat each other, the longer is kept, whole.

    If they last equally long, that is the stronger. A conditional one never pushes out a certain
    one, since it may turn out not to hold.
    """
    if any(_outdoes(old, new) for old in effects if not new.stacks):
        return effects
    for place, old in enumerate(effects):
        earlier, later = effects[:place], effects[place + 1 :]
        if new.stacks and replace(old, height=new.height) == new:
            return *earlier, replace(old, height=old.height + new.height), *later
        if not new.stacks and _covers(new, old):
            # It is as likely as the one that it renews.
            usual = old.usual if new.conditions and all_hold(old.conditions, old.usual) else None
            renewed = replace(new, target=old.target, usual=usual or new.usual)
            return *earlier, renewed, *(each for each in later if not _covers(new, each))
    return *effects, new


def without_one(effects: Effects, name: str) -> Effects:
    """`effects`, with one fewer in the stack of that name: the oldest that is still in view."""
    stack = [effect for effect in effects if effect.name == name]
    in_view = [each for each in stack if all_hold(each.conditions, each.usual) and not each.faded]
    oldest = next(iter(in_view + stack), None)
    lowered = (replace(each, height=each.height - (each is oldest)) for each in effects)
    return tuple(effect for effect in lowered if effect.height)


def _outdoes(one: Lingering, other: Lingering) -> bool:
    """Whether `one` covers `other`, and is either longer or stronger."""
    return _covers(one, other) and (not _covers(other, one) or _strength(one) > _strength(other))


def _strength(effect: Lingering) -> int:
    return sum(map(abs, effect.totals.values()))


def _covers(one: Lingering, other: Lingering) -> bool:
    """Whether `one` is the same effect, holds whenever `other` does, and lasts as long."""
    change_other_totals = one.totals and other.totals and one.totals.keys().isdisjoint(other.totals)
    if one.likeness != other.likeness or change_other_totals:
        return False
    if (one.conditions and one.conditions != other.conditions) or (one.save and not other.save):
        return False
    if one.faded or other.faded:
        return other.faded
    believed_through = other.fresh_through or other.last_round
    if one.fresh_through and (believed_through is None or one.fresh_through < believed_through):
        return False
    return _length(one) >= _length(other)


def _length(effect: Lingering) -> tuple[int, ...]:
    last_round = effect.last_round or effect.fresh_through or 0
    return length_of(effect.until, last_round, effect.minutes or 0)
