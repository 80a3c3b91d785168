"""What the clauses of one fumble share: who is there, the inputs, and the making of each roll."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from fumbles.answer.rolls import Roll
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.errors import UsageError
from fumbles.model.effects import Facts
from fumbles.model.results import FollowUp
from fumbles.resolve.saves import as_a_save
from fumbles.resolve.situation import Candidates
from fumbles.resolve.throws import Throws
from fumbles.text import listed


@dataclass
class Scene:
    """Makes the rolls that clauses ask for. A roll is None if an input of it was not given.

    `people` has the name for each role so far, and `weapon` is what the text calls the one that
    was used. `totals` are what effects add to dice inputs. `inputs_used` gathers, in order, the
    dice and number inputs that any roll asked for.
    """

    throws: Throws
    facts: Facts
    amounts: Amounts
    names: Mapping[str, Candidates] = field(default_factory=dict)
    people: dict[str, str] = field(default_factory=dict)
    weapon: str | None = None
    totals: Mapping[str, int] = field(default_factory=dict)
    inputs_used: dict[str, None] = field(default_factory=dict)

    def dice(self, expression: Expression) -> Dice | None:
        """The dice that `expression` comes to, or None if an input of it was not given."""
        self.inputs_used.update(dict.fromkeys(expression.inputs))
        amounts = dict(self.amounts)
        for name in self.totals.keys() & amounts:
            amounts[name] = amounts[name].worked("+", self.totals[name])
        return expression.given(amounts)

    def roll(self, expression: Expression, label: str, place: str, aside: bool) -> Roll | None:
        """Roll the dice in a text, or those for how long an effect lasts."""
        dice = self.dice(expression)
        if dice is None:
            return None
        natural, typed = self.throws.roll(dice, place, str(expression), aside)
        return self._floored(labelled(label, dice.total(natural), str(dice), typed), expression)

    def follow_up(self, wanted: FollowUp, place: str) -> Roll | None:
        """Make one of a clause's `rolls`."""
        if wanted.pick:
            return self._picked(wanted.label, self.names.get(wanted.pick, ()), place)
        if wanted.step and (dice := self.dice(wanted.step)):
            return _stepped(wanted, dice)
        if wanted.dice:
            return self.with_dice(wanted, wanted.dice, place)
        return None

    def with_dice(self, wanted: FollowUp, expression: Expression, place: str) -> Roll | None:
        """Make a follow-up that has dice."""
        dice = self.dice(expression)
        self.inputs_used.update(dict.fromkeys(wanted.goal.inputs))
        check = wanted.goal.check(dice, self.amounts)
        if dice is None or check is None:
            return None
        natural, typed = self.throws.roll(dice, place, wanted.label)
        roll = labelled(wanted.label, dice.total(natural), str(dice), typed)
        roll = self._floored(roll, expression)
        if wanted.half:
            half = max(1, int(roll.value) // 2)
            roll = replace(roll, value=half, detail=f"{dice} = {roll.value}, halved")
        if wanted.passes:
            roll = as_a_save(roll, check, natural)
        return roll

    def length(self, roll: Roll) -> int:
        """How many rounds or minutes `roll` makes an effect last."""
        return max(0, int(roll.value))

    def _floored(self, roll: Roll, expression: Expression) -> Roll:
        """`roll`, unless a penalty took it below nothing: no blow heals."""
        if set(self.totals).isdisjoint(expression.inputs):
            return roll
        return replace(roll, value=max(0, int(roll.value)))

    def _picked(self, label: str, candidates: Candidates, place: str) -> Roll | None:
        if not candidates:
            return None
        name = self.throws.pick(candidates, place, label)
        detail = ""
        if len(candidates) > 1:
            detail = "at random"
        return Roll(label, name, typed=False, detail=detail)


def labelled(label: str, total: int, dice: str, typed: bool = False) -> Roll:
    """A roll with its `dice` as its detail, unless its label names them."""
    if label.endswith(dice):
        return Roll(label, total, typed=typed, detail="")
    return Roll(label, total, typed=typed, detail=dice)


def _stepped(wanted: FollowUp, dice: Dice) -> Roll:
    """The die after `dice` on the follow-up's ladder. The last one stays as it is."""
    ladder = wanted.ladder
    way = "down" if wanted.descends else "up"
    end = "the bottom" if wanted.descends else "the top"
    if dice not in ladder:
        rungs = listed(map(str, ladder))
        raise UsageError(f"{wanted.step}={dice} cannot be stepped {way}; use {rungs}")
    rung = min(ladder.index(dice) + 1, len(ladder) - 1)
    stepped = ladder[rung]
    if stepped == dice:
        return Roll(wanted.label, str(stepped), typed=False, detail=end)
    return Roll(wanted.label, str(stepped), typed=False, detail=f"{way} from {dice}")
