"""The effects that linger on someone, and how they start, repeat and are settled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fumbles.answer import Json, RolledEffect
from fumbles.model import WEAPON, Facts, Lifetime
from fumbles.model.fallbacks import all_hold, still_unknown
from fumbles.spans import Name, Text, replaced
from fumbles.text import fold

_WITH_THE_NEXT_ROUND = ("turn-start", "turn-end", "next-round")
_SHORTEST_FIRST: tuple[Lifetime, ...] = ("cleared", "fight", "time", "mended")
_ORDER_IN_A_ROUND: dict[Lifetime, int] = {"next-attack": -3, "turn-start": -2, "turn-end": -1}


@dataclass(frozen=True)
class Lingering(RolledEffect):
    """An effect in a fight. It has every key of the table's effect, and adds the fight's own.

    It holds if its `conditions` do. `labels` words each of those, and `usual` says how each
    usually is, unless it was stored before format 3. Once it has `started`, `target` is the
    opponent that it is against, and `last_round` is set if it runs out by itself. If it
    fades, it has `faded` once the round that it is `fresh_through` has passed. `height` is above 1
    for a stack. If it `lasts` a time, that is the minutes which are left.
    """

    conditions: Facts = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    target: str | None = None
    last_round: int | None = None
    height: int = 1
    usual: Facts = field(default_factory=dict)
    fresh_through: int | None = None
    faded: bool = False

    @classmethod
    def of(
        cls, effect: RolledEffect, conditions: Facts, labels: Mapping[str, str], usual: Facts
    ) -> "Lingering":
        """What a fight keeps of a rolled effect. It has no use for how the table came by it."""
        own_usual = {name: usual[name] for name in conditions}
        lingering = cls(**vars(effect), conditions=conditions, labels=labels, usual=own_usual)
        if effect.on != WEAPON:
            lingering = replace(lingering, on=None)
        return replace(lingering, inferred=False)

    def started(self, this_round: int, target: str | None) -> "Lingering":
        """The effect once it has landed on its bearer, after an attack on `target`."""
        last_round = None
        if self.until in _WITH_THE_NEXT_ROUND:
            last_round = this_round + 1
        elif self.rounds is not None:
            last_round = this_round + self.rounds
        if not self.per_target:
            target = None
        # What only said where and when it lands is dropped, so that like effects are equal.
        landed = replace(self, per_target=False, rounds=None, person=None)
        if self.minutes is not None:
            landed = replace(landed, lasts=self.minutes, unit="minutes")
        if self.fades or self.until == "next-attack":
            landed = replace(landed, fresh_through=this_round + 1)
        return replace(landed, target=target, last_round=last_round)

    def lasts_into(self, round_number: int) -> bool:
        """Whether it still holds in that round."""
        return self.last_round is None or self.last_round >= round_number

    def in_round(self, round_number: int) -> "Lingering":
        """The effect as it stands in that later round, by which it may have faded."""
        if self.fresh_through is None or self.fresh_through >= round_number:
            return self
        # When it faded is forgotten, so that a long fight's faded stacks become one.
        return replace(self, faded=True, fresh_through=None)

    def after_a_rest(self, minutes: int) -> "Lingering | None":
        """The effect once that time has passed, or None if it has run out."""
        if self.minutes is not None:
            left = self.minutes - minutes
            return replace(self, lasts=left) if left > 0 else None
        if self.last_round is not None:
            return None
        if self.fresh_through is not None:
            return self.in_round(self.fresh_through + 1)
        return self

    @property
    def strength(self) -> int:
        """The size of its totals, whether they help or harm."""
        return sum(map(abs, self.totals.values()))

    def renamed(self, old: str, new: str) -> "Lingering":
        """The effect with `new` as the name of whoever was called `old`."""
        changes: Json = {}
        for key, value in vars(self).items():
            if isinstance(value, Text):
                changes[key] = with_name(value, old, new)
        if self.target and fold(self.target) == fold(old):
            changes["target"] = new
        return replace(self, **changes)

    def to_json(self) -> Json:
        """The effect as `fight --json` prints it."""
        body: Json = {
            "name": self.name,
            "until": self.until,
            "target": self.target,
            "if": dict(self.conditions),
        }
        if self.until == "rounds" and self.last_round:
            body["last_round"] = self.last_round
        if self.until == "time":
            body["minutes"] = self.minutes
        body |= self.save_json
        if self.faded:
            body["faded"] = True
        return body


Effects = tuple[Lingering, ...]


class _Length(NamedTuple):
    """How long an effect lasts, for comparing: its kind, its round or minutes, and when in that."""

    rank: int
    end: int
    within: int = 0


def with_effect(effects: Effects, new: Lingering) -> Effects:
    """`effects` and one more. Of two that repeat each other, the longer is kept, whole.

    If they last equally long, that is the stronger. A conditional one never pushes out a certain
    one, since it may turn out not to hold.
    """
    if new.stacks:
        return _stacked(effects, new)
    if any(_outdoes(old, new) for old in effects):
        return effects
    kept = [old for old in effects if not _covers(new, old)]
    for place, old in enumerate(effects):
        if _covers(new, old):
            kept.insert(place, _renewed(old, new))
            return tuple(kept)
    return (*effects, new)


def aged(effects: Effects, round_number: int) -> Effects:
    """What is left of `effects` in that later round."""
    left: Effects = ()
    for effect in effects:
        if not effect.lasts_into(round_number):
            continue
        later = effect.in_round(round_number)
        if later.stacks and later is not effect:
            left = _stacked(left, later)
        else:
            left += (later,)
    return left


def rested(effects: Effects, minutes: int) -> Effects:
    """What is left of `effects` once that time has passed."""
    return tuple(filter(None, (effect.after_a_rest(minutes) for effect in effects)))


def without_one(effects: Effects, name: str) -> Effects:
    """`effects`, with one fewer in the stack of that name: the oldest that is still in view."""
    stack = [effect for effect in effects if effect.name == name]
    in_view = [each for each in stack if all_hold(each.conditions, each.usual) and not each.faded]
    lowest = next(iter(in_view + stack), None)
    left = []
    for effect in effects:
        if effect is not lowest:
            left.append(effect)
        elif effect.height > 1:
            left.append(replace(effect, height=effect.height - 1))
    return tuple(left)


def settled(effects: Iterable[Lingering], facts: Facts) -> Effects:
    """What is left of `effects` once `facts` are known."""
    left: Effects = ()
    for effect in effects:
        left = _with_settled(left, effect, facts)
    return left


def as_usual(effects: Iterable[Lingering]) -> Effects:
    """What is left of `effects` if each open fact was as it usually is."""
    left: Effects = ()
    for effect in effects:
        left = _with_settled(left, effect, effect.usual)
    return left


def with_name(text: str, old: str, new: str) -> str:
    """`text` with `new` wherever it names the one who was called `old`."""

    def renamed(name: Name) -> Name:
        if fold(name) == fold(old):
            return Name(new)
        return name

    return replaced(text, Name, renamed)


def _with_settled(effects: Effects, new: Lingering, facts: Facts) -> Effects:
    unknown = still_unknown(new.conditions, facts)
    if unknown is None:
        return effects
    return with_effect(effects, replace(new, conditions=unknown))


def _renewed(old: Lingering, new: Lingering) -> Lingering:
    """`new`, with the spelling of the target that `old` had, and as likely as that was."""
    renewed = replace(new, target=old.target)
    if new.conditions and all_hold(old.conditions, old.usual):
        return replace(renewed, usual=old.usual)
    return renewed


def _stacked(effects: Effects, new: Lingering) -> Effects:
    stacks = list(effects)
    for place, old in enumerate(effects):
        if old.name == new.name and replace(old, height=new.height) == new:
            stacks[place] = replace(old, height=old.height + new.height)
            return tuple(stacks)
    return (*effects, new)


def _outdoes(one: Lingering, other: Lingering) -> bool:
    """Whether `one` covers `other`, and is either longer or stronger."""
    if not _covers(one, other):
        return False
    return not _covers(other, one) or one.strength > other.strength


def _covers(one: Lingering, other: Lingering) -> bool:
    """Whether `one` is the same effect, holds whenever `other` does, and lasts as long."""
    if one.name != other.name:
        return False
    if fold(one.target or "") != fold(other.target or ""):
        return False
    if one.conditions and one.conditions != other.conditions:
        return False
    if one.save and not other.save:
        return False
    return _is_as_fresh(one, other) and (other.faded or _length(one) >= _length(other))


def _is_as_fresh(one: Lingering, other: Lingering) -> bool:
    """Whether `one` is still believed for as long as `other` is."""
    if one.faded or other.faded:
        return other.faded
    if one.fresh_through is None:
        return True
    other_until = other.fresh_through or other.last_round
    return other_until is not None and one.fresh_through >= other_until


def _length(effect: Lingering) -> _Length:
    """An effect that runs out within the fight is shorter than any that does not."""
    if effect.until in _SHORTEST_FIRST:
        return _Length(rank=1 + _SHORTEST_FIRST.index(effect.until), end=effect.minutes or 0)
    last_round = effect.last_round or effect.fresh_through or 0
    return _Length(rank=0, end=last_round, within=_ORDER_IN_A_ROUND.get(effect.until, 0))
