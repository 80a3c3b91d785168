"""How effects start, repeat and are settled."""

import re
from collections.abc import Iterable
from functools import reduce

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.fight.events import Gain, Lingering
from fumbles.model import LIFETIMES, Facts
from fumbles.model.fallbacks import still_unknown
from fumbles.text import fold

Effects = tuple[Lingering, ...]


def started(gain: Gain, target: str | None, now: int) -> Lingering:
    rounds = 1 if gain.effect.until == "next-round" else gain.rounds
    return gain.effect._replace(
        target=target if gain.per_target else None,
        last_round=None if rounds is None else now + rounds,
    )


def with_effect(effects: Effects, new: Lingering) -> Effects:
    """`effects` and one more. Of two that repeat each other, the longer is kept, whole.

    A conditional one never pushes out a certain one, since it may turn out not to hold.
    """
    if new.stacks:
        return _stacked(effects, new)
    if any(_covers(old, new) and not _covers(new, old) for old in effects):
        return effects
    covered = [index for index, old in enumerate(effects) if _covers(new, old)]
    if not covered:
        return (*effects, new)
    others = [old for index, old in enumerate(effects) if index not in covered]
    renewed = new._replace(target=effects[covered[0]].target)
    return (*others[: covered[0]], renewed, *others[covered[0] :])


def settled(effects: Iterable[Lingering], facts: Facts) -> Effects:
    possible = (
        effect._replace(conditions=unknown)
        for effect in effects
        if (unknown := still_unknown(effect.conditions, facts)) is not None
    )
    return reduce(with_effect, possible, ())


def renamed_in(effect: Lingering, old: str, new: str) -> Lingering:
    return effect._replace(
        target=new if fold(effect.target or "") == fold(old) else effect.target,
        note=effect.note and with_name(effect.note, old, new),
        each_round=effect.each_round and with_name(effect.each_round, old, new),
    )


def with_name(text: str, old: str, new: str) -> str:
    """`text` with `new` wherever `old` is marked as a name."""
    return re.sub(
        mark(marks.NAME, f"([^{marks.END}]*)"),
        lambda name: mark(marks.NAME, new) if fold(name[1]) == fold(old) else name[0],
        text,
    )


def _stacked(effects: Effects, new: Lingering) -> Effects:
    for index, old in enumerate(effects):
        if old._replace(height=new.height) == new:
            higher = old._replace(height=old.height + new.height)
            return (*effects[:index], higher, *effects[index + 1 :])
    return (*effects, new)


def _covers(one: Lingering, other: Lingering) -> bool:
    """Whether `one` is the same effect, holds whenever `other` does, and lasts as long."""
    return (
        one.name == other.name
        and fold(one.target or "") == fold(other.target or "")
        and (not one.conditions or one.conditions == other.conditions)
        and _lifetime(one) >= _lifetime(other)
    )


def _lifetime(effect: Lingering) -> tuple[int, int]:
    if effect.last_round is not None:
        return 0, effect.last_round
    return LIFETIMES.index(effect.until), 0
