"""Throws the dice of one fumble. One that has fallen before, in a correction, keeps its face."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fumbles.dice.checks import Goal
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.dice.source import DiceSource, typed_natural
from fumbles.errors import UsageError
from fumbles.model.effects import Effect, Facts
from fumbles.model.read_only import NOTHING
from fumbles.model.results import FollowUp
from fumbles.model.tables import Table
from fumbles.resolve.answer import Face, Roll
from fumbles.resolve.situation import Candidates
from fumbles.text import fold, listed

ON_THE_CHART = ""
"""Both the place and the label of the roll that picks a column's row."""


class Throws:
    """The dice and picks of one fumble. Each has a `place` in the table, and a `label`.

    Of the `earlier` faces, one is kept if it was thrown in the same place. Failing that, one of
    the `spare` faces among them is kept if it has the same label: the damage is the same roll,
    whoever turns out to take it. All else comes from `source`.
    """

    def __init__(
        self, source: DiceSource, earlier: Iterable[Face] = (), spare: Iterable[Face] = ()
    ) -> None:
        self.source = source
        self.made: list[Face] = []
        self.unused = list(earlier)
        self._spare = set(spare)
        self._times_asked: Counter[tuple[str, str]] = Counter()

    @property
    def faces(self) -> tuple[Face, ...]:
        """Those that were made, and then the unused ones, which stay for a later correction."""
        return *self.made, *self.unused

    @property
    def has_a_typed_row(self) -> bool:
        """Whether the die for the chart was rolled by hand before."""
        return any(face.typed and face.label == ON_THE_CHART for face in self.unused)

    def roll(self, dice: Dice, place: str, label: str, aside: bool = False) -> tuple[int, bool]:
        """The natural of `dice`, and whether it was typed. A newly typed number wins."""
        if dice.is_number:
            return self.source.roll(dice)
        name = str(dice.bare)
        place = self._numbered(place, label)
        # A number that a player rolled stands even if we had the wrong die for it.
        kept = self._take(place, label, lambda face: face.typed or face.dice == name)
        if kept and self.source.peek() is None:
            natural, typed = _still_shown(kept, dice), kept.typed
        else:
            natural, typed = self.source.roll(dice, aside)
        self.made.append(Face(place, label, name, natural, typed))
        return natural, typed

    def roll_unseen(self, dice: Dice, label: str) -> int:
        """The natural of a roll that takes no typed number."""
        name = str(dice.bare)
        kept = self._take(ON_THE_CHART, label, lambda face: face.dice == name)
        natural = int(kept.value) if kept else self.source.roll_unseen(dice)
        self.made.append(Face(ON_THE_CHART, label, name, natural))
        return natural

    def pick(self, candidates: Candidates, place: str, label: str) -> str:
        names = {fold(candidate.name): candidate.name for candidate in candidates}
        place = self._numbered(place, label)
        kept = self._take(place, label, lambda face: fold(str(face.value)) in names)
        if kept:
            name = names[fold(str(kept.value))]
        else:
            name = candidates[self.source.pick([each.weight for each in candidates])].name
        self.made.append(Face(place, label, dice="", value=name))
        return name

    def _numbered(self, place: str, label: str) -> str:
        """One place can ask for the same thing several times, as "roll twice more" does."""
        self._times_asked[place, label] += 1
        return f"{place}#{self._times_asked[place, label]}"

    def _take(self, place: str, label: str, fits: Callable[[Face], bool]) -> Face | None:
        alike = [face for face in self.unused if face.label == label and fits(face)]
        in_place = [face for face in alike if face.place == place]
        spare = [face for face in alike if face in self._spare]
        face = next(iter(in_place + spare), None)
        if face:
            self.unused.remove(face)
        return face


def _still_shown(face: Face, dice: Dice) -> int:
    """The natural of `face` on `dice`, which may not be the dice that it was typed for."""
    try:
        return typed_natural(dice, int(face.value))
    except UsageError:
        cause = f"the {face.value} that was typed for a {face.dice} cannot be a roll of {dice.bare}"
        raise UsageError(f"{cause}; add the rolled numbers again, in their order") from None


@dataclass
class DiceCup:
    """Makes the rolls that clauses ask for. A roll is None if an input of it was not given.

    A chart and the page have cups of their own, so the same code words a result for them too.

    Attributes:
        facts: Those that are known. A save whose fact is among them is not rolled.
        amounts: What the dice and number inputs hold, with their `defaults`.
        names: Whom each names input may stand for.
        people: The name for each role so far.
        weapon: What the text calls the one that was used.
        totals: What effects add to dice inputs.
        inputs_used: The dice and number inputs that any roll has asked for, in order.
    """

    table: Table
    facts: Facts
    amounts: Amounts
    defaults: Amounts = NOTHING
    throws: Throws = field(default_factory=lambda: Throws(DiceSource(seed=0)))
    names: Mapping[str, Candidates] = NOTHING
    people: dict[str, str] = field(default_factory=dict)
    weapon: str | None = None
    totals: Mapping[str, int] = NOTHING
    inputs_used: list[str] = field(default_factory=list)

    def dice(self, expression: Expression) -> Dice | None:
        self.inputs_used += expression.inputs
        totals = self.totals
        return expression.given(
            {name: dice.worked("+", totals.get(name, 0)) for name, dice in self.amounts.items()}
        )

    def name_of(self, expression: Expression) -> str:
        """Dice that are rolled later: `d20+3`, or `d20+will` if that number is not known."""
        dice = expression.given(self.amounts)
        self.inputs_used += expression.inputs if dice else ()
        return str(dice or expression)

    def roll(self, expression: Expression, label: str, place: str, aside: bool) -> Roll | None:
        """Roll the dice in a text, or those for how long an effect lasts."""
        dice = self.dice(expression)
        if dice is None:
            return None
        natural, typed = self.throws.roll(dice, place, str(expression), aside)
        return labelled(label, self._total(expression, dice, natural), str(dice), typed)

    def follow_up(self, wanted: FollowUp, place: str) -> Roll | None:
        if wanted.pick and (candidates := self.names.get(wanted.pick)):
            name = self.throws.pick(candidates, place, wanted.label)
            return Roll(wanted.label, name, detail="at random" if candidates[1:] else "")
        if wanted.step and (dice := self.dice(wanted.step)):
            return _stepped(wanted, dice)
        return self.with_dice(wanted, wanted.dice, place) if wanted.dice else None

    def with_dice(self, wanted: FollowUp, expression: Expression, place: str) -> Roll | None:
        goal = wanted.goal or Goal()
        check = goal.check(self.dice(expression), self.amounts)
        self.inputs_used += goal.inputs
        if check is None:
            return None
        natural, typed = self.throws.roll(check.dice, place, wanted.label)
        total = self._total(expression, check.dice, natural)
        roll = labelled(wanted.label, total, str(check.dice), typed)
        if wanted.half:
            roll = replace(roll, value=max(1, total // 2), detail=f"{check.dice} = {total}, halved")
        return roll.judged(check.verdict(natural, int(roll.value))) if wanted.goal else roll

    def length(self, roll: Roll) -> int:
        """How many rounds or minutes `roll` makes an effect last."""
        return max(0, int(roll.value))

    def untimed(self, effect: Effect) -> dict[str, Any]:
        """The keys for an effect whose length could not be rolled, and which so has no end."""
        return {"until": "cleared" if effect.until == "rounds" else "mended"}

    def formula(self, wanted: FollowUp) -> str:
        """What a game master would roll by hand for `wanted`."""
        formula = f"{'half of ' if wanted.half else ''}{wanted.dice or wanted.step or wanted.pick}"
        return f"{formula}, {wanted.goal.given(self.amounts)} to pass" if wanted.goal else formula

    def in_place_of(self, wanted: FollowUp) -> str:
        """What a text says where it has a place for a roll that was not made."""
        return wanted.otherwise or f"({self.formula(wanted)})"

    def _total(self, expression: Expression, dice: Dice, natural: int) -> int:
        """A penalty takes no roll below nothing, since no blow heals."""
        total = dice.total(natural)
        return total if self.totals.keys().isdisjoint(expression.inputs) else max(0, total)


def labelled(label: str, total: int, dice: str, typed: bool = False) -> Roll:
    """A roll with its `dice` as its detail, unless its label names them."""
    return Roll(label, total, typed, detail="" if label.endswith(dice) else dice)


def _stepped(wanted: FollowUp, dice: Dice) -> Roll:
    if dice not in wanted.ladder:
        rungs = listed(map(str, wanted.ladder))
        raise UsageError(f"{wanted.step}={dice} cannot be stepped {wanted.direction}; use {rungs}")
    stepped = wanted.rung_after(dice)
    end = "the top" if wanted.direction == "up" else "the bottom"
    return Roll(
        wanted.label,
        str(stepped),
        detail=end if stepped == dice else f"{wanted.direction} from {dice}",
    )
