"""One clause of a result: first the rolls that it calls for, and then its outcome in words."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from fumbles.dice.checks import AT_MOST
from fumbles.dice.dice import Dice
from fumbles.marks import LiveDice, Name, RolledValue, Text, agreeing, joined
from fumbles.model.effects import TARGET, WHO, Effect, EndingSave, Facts
from fumbles.model.prose import Inline, Placed, Prose, Role, WeaponWord, dice_in, parts_of
from fumbles.model.results import Branch, FollowUp, still_unknown
from fumbles.resolve.answer import ChainedRoll, Outcome, Picked, Roll, RolledEffect
from fumbles.resolve.throws import DiceCup

_MOST_NAMED = 3

Rivals = dict[Hashable, tuple[Roll | None, list[Facts]]]
"""The rolls of a result's clauses, each with the conditions of those that have it.

Clauses that rule each other out share a roll: the damage is one, whoever takes it.
"""


@dataclass
class _EffectRolls:
    """The rolls for an effect's `length`, and for the dice `in_texts`, by the field of each text.

    Those that the clause has for no other purpose are `only_to_time_it`, or `only_in_its_note`.
    """

    effect: Effect
    told: bool
    length: Roll | None = None
    in_texts: dict[str, list[Roll | None]] = field(default_factory=dict)
    only_to_time_it: list[Roll] = field(default_factory=list)
    only_in_its_note: list[Roll] = field(default_factory=list)


class _Shown(NamedTuple):
    """A roll that an effect can use too. One that was made to time an effect has its `unit`."""

    dice: Inline
    roll: Roll
    unit: str | None = None


class ClauseRolls:
    """The rolls of one clause. `place` tells it from every other clause in the fumble.

    A seed and the typed numbers feed the rolls in the order in which they are `made`, which is that
    of `roll`, `roll_on` and `roll_last`.
    """

    def __init__(self, cup: DiceCup, branch: Branch, place: str, rivals: Rivals) -> None:
        self.cup, self.branch, self.place = cup, branch, place
        self.made: list[Roll] = []
        self.in_texts: dict[str, list[Roll | None]] = {}
        self.follow_ups: list[tuple[FollowUp, Roll | None]] = []
        self.effects: list[_EffectRolls] = []
        self.chained: tuple[ChainedRoll, ...] = ()
        self.people: dict[str, str] = {}
        self._rivals = rivals
        self._times_asked: Counter[Hashable] = Counter()
        self._shown: list[_Shown] = []

    @property
    def saves(self) -> Facts:
        """Whether each save was passed, by the fact that it sets."""
        return {
            each.sets: bool(roll.passed) for each, roll in self.follow_ups if each.sets and roll
        }

    def roll(self) -> None:
        """Roll the dice in its texts, then its follow-ups, and then those of its effects."""
        clause = self.branch.clause
        for text in (*self.branch.texts, *self.branch.ruling_texts):
            self.in_texts[text] = [self._new_roll(dice) for dice in dice_in(text)]
        self.follow_ups = [(wanted, self._follow_up(wanted)) for wanted in clause.rolls]
        # A later clause may pick someone else under the same label.
        self.people = dict(self.cup.people)
        self.effects = [self._effect(each, clause.tells_of(each)) for each in clause.effects]

    def roll_on(self, chained: Iterable[ChainedRoll]) -> None:
        """Make its rolls again, and its roll on a subtable."""
        self.chained = tuple(chained)
        self.made += (each.listed for each in self.chained)

    def roll_last(self, understood: Iterable[Effect]) -> None:
        """Roll the dice in what clears each effect, and time those `understood` from its words.

        These come after all of a fumble's other dice, so that they take no typed number from one.
        """
        for rolls in self.effects:
            rolls.in_texts["ends_when"] = [
                self._same_or_new_roll(dice, rolls.only_to_time_it, unit=dice.written)
                for dice in dice_in(rolls.effect.ends_when or "")
            ]
        self.effects += [self._effect(effect, told=True) for effect in understood]

    def _follow_up(self, wanted: FollowUp) -> Roll | None:
        if wanted.sets in self.cup.facts:
            return None
        roll = self._shared(wanted, partial(self.cup.follow_up, wanted, self.place))
        # A pick may be labelled `who`, and is then still not the one who fumbled.
        if roll and wanted.pick and wanted.label not in (WHO, TARGET):
            self.cup.people[wanted.label] = str(roll.value)
        elif roll and (dice := self.branch.clause.as_in_the_text(wanted)):
            self._shown.append(_Shown(dice, roll))
        return roll

    def _effect(self, effect: Effect, told: bool) -> _EffectRolls:
        rolls = _EffectRolls(effect, told)
        if effect.timer:
            rolls.length = self._same_or_new_roll(effect.timer, rolls.only_to_time_it, effect.unit)
        rolls.in_texts["note"] = [
            self._same_or_new_roll(dice, rolls.only_in_its_note)
            for dice in dice_in(effect.note or "")
        ]
        return rolls

    def _same_or_new_roll(
        self, dice: Inline, new_ones: list[Roll], unit: str | None = None
    ) -> Roll | None:
        """An effect's dice are the same roll as the same dice before them. Any other is new.

        Where the text has them twice, what they count decides: `1d4 damage` or `1d4 rounds`. Two
        lengths share a roll only if they have the same `unit`.
        """
        known = self.cup.dice(dice.expression)
        if known and known.is_number:
            return Roll(dice.written, known.bonus)
        same = [
            each
            for each in self._shown
            if each.dice.expression == dice.expression
            if unit is None or each.unit in (None, unit)
        ]
        if same:
            return min(same, key=lambda each: each.dice.words_until(dice.counts)).roll
        if roll := self._new_roll(dice, aside=True, unit=unit):
            new_ones.append(roll)
        return roll

    def _new_roll(self, dice: Inline, aside: bool = False, unit: str | None = None) -> Roll | None:
        make = partial(self.cup.roll, dice.expression, dice.written, self.place, aside)
        if roll := self._shared(self.cup.dice(dice.expression) or dice.expression, make):
            self._shown.append(_Shown(dice, roll, unit))
        return roll

    def _shared(self, wanted: Hashable, make: Callable[[], Roll | None]) -> Roll | None:
        """The roll that a rival clause made for `wanted`, or else a new one from `make`."""
        conditions = self.branch.unknown
        # A clause that wants the same dice twice shares its first with a first, and so on.
        self._times_asked[wanted] += 1
        key = wanted, self._times_asked[wanted]
        roll, users = self._rivals.get(key, (None, []))
        if not users or any(still_unknown(conditions, user) is not None for user in users):
            roll, users = make(), []
        if conditions:
            self._rivals[key] = roll, [*users, conditions]
        if roll:
            self.made.append(roll)
        return roll


def outcome_of(rolls: ClauseRolls, **in_the_fumble: Any) -> Outcome:
    """What a clause comes to with these `rolls`, and the fields that only the fumble knows."""
    cup, branch = rolls.cup, rolls.branch
    filler = _Filler(rolls)
    texts = {text: filler.filled(text, rolls.in_texts[text]) for text in branch.texts}
    reason = joined(*(filler.filled(text, rolls.in_texts[text]) for text in branch.ruling_texts))
    # A roll that only an effect's text has a place for is still told beside the clause's.
    beside = [roll for _, roll in filler.not_placed() if roll]
    beside += (roll for each in rolls.effects for roll in each.only_in_its_note)
    effects = tuple(_rolled_effect(each, rolls, filler) for each in rolls.effects)
    return Outcome(
        id=branch.result.id,
        title=branch.clause.title or branch.result.title,
        conditions=branch.unknown,
        clause=branch.clause,
        words=joined(*texts.values()),
        lead=joined(*(words for text, words in texts.items() if text != branch.clause.text)),
        reason=reason,
        ruling=branch.ruling,
        via=branch.via,
        rolls=tuple(rolls.made),
        effects=effects,
        beside=tuple(beside),
        unrolled=tuple(
            (wanted, cup.formula(wanted))
            for wanted, roll in filler.not_placed()
            if not (roll or wanted.sets in cup.facts)
        ),
        picked=(*filler.named, *_picks(rolls)),
        chained=rolls.chained,
        **in_the_fumble,
    )


def _picks(rolls: ClauseRolls) -> Iterator[Picked]:
    for wanted, roll in rolls.follow_ups:
        if wanted.pick and roll:
            yield Picked((str(roll.value),), rolls.cup.names[wanted.pick][0].among)


def _rolled_effect(own: _EffectRolls, rolls: ClauseRolls, filler: "_Filler") -> RolledEffect:
    """The effect with its length, its save's numbers, and names and dice in all of its texts."""
    effect, cup = own.effect, rolls.cup
    fields: dict[str, Any] = {
        name: filler.filled(value, own.in_texts.get(name, ()))
        if isinstance(value, Prose)
        else value
        for name, value in vars(effect).items()
    }
    if own.length:
        length = cup.length(own.length)
        fields["how_long"] = str(length)
        if effect.until == "time" and length:
            fields["lasts"] = length
        else:
            # No time at all still lasts for the rest of the round.
            fields |= {"until": "rounds", "unit": "rounds", "rounds": length}
    elif effect.length:
        fields |= cup.untimed(effect)
    if effect.save:
        dice = effect.save.dice
        fields["save"] = _with_numbers(effect, effect.save, cup)
        fields["save_dice"] = str(dice) if effect.is_on_someone_else else cup.name_of(dice)
    person = rolls.people.get(effect.on or "")
    return RolledEffect(**fields, person=person, rolls=tuple(own.only_to_time_it), told=own.told)


def _with_numbers(effect: Effect, save: EndingSave, cup: DiceCup) -> EndingSave:
    """Someone else saves against this roll's number, but not with the attacker's bonus."""
    of_the_target = set(cup.table.inputs_of(TARGET))
    own, the_attackers = set(save.inputs) - of_the_target, set()
    if effect.is_on_someone_else:
        given_for_them = of_the_target if effect.on == TARGET else set()
        # A bonus is the saver's own, and so is a number to roll under.
        theirs = save.inputs if save.goal.totals == AT_MOST else save.dice.inputs
        own, the_attackers = {*theirs, *given_for_them}, set(theirs) - given_for_them
    known = dict(cup.defaults)
    known.update(each for each in cup.amounts.items() if each[0] not in the_attackers)
    return save._replace(
        numbers={name: known[name] for name in save.inputs if name in known},
        fixed=tuple(name for name in save.inputs if name not in own),
    )


class _Filler:
    """Puts a clause's rolls and people into its texts, and notes whom those have `named`."""

    def __init__(self, rolls: ClauseRolls) -> None:
        self._rolls, self._cup = rolls, rolls.cup
        self._by_label = {each.label: index for index, (each, _) in enumerate(rolls.follow_ups)}
        self._placed: set[int] = set()
        self.named: list[Picked] = []

    def filled(self, text: str, rolls: Sequence[Roll | None]) -> Text:
        """`text` with its names, and with `rolls` for its dice. Any others are left live."""
        in_order = iter(rolls)
        pieces = []
        for part in parts_of(text):
            match part:
                case Role():
                    pieces.append(self._for_role(part))
                case Placed():
                    pieces.append(self._for_follow_up(part.label))
                case Inline():
                    pieces.append(self._for_dice(part, next(in_order, None)))
                case WeaponWord():
                    pieces.append(self._cup.weapon or str(part))
                case _:
                    pieces.append(self._with_quoted_dice(part))
        return agreeing(pieces)

    def not_placed(self) -> list[tuple[FollowUp, Roll | None]]:
        """The follow-ups that no text has shown so far."""
        follow_ups = enumerate(self._rolls.follow_ups)
        return [each for index, each in follow_ups if index not in self._placed]

    def _for_role(self, role: Role) -> str:
        """Who stands in a role. For a names input with no pick, that is all whom it could be."""
        is_picked = role.key in self._by_label
        if is_picked and role.key not in (WHO, TARGET):
            self._placed.add(self._by_label[role.key])
        if is_picked or not self._rolls.branch.clause.conditions.get(role.key):
            return Name(self._rolls.people.get(role.key, "")) or role.phrase
        candidates = self._cup.names.get(role.key, ())
        if not 1 <= len(candidates) <= _MOST_NAMED:
            return role.phrase
        self.named.append(Picked(tuple(each.name for each in candidates), candidates[0].among))
        *others, last = (Name(each.name) for each in candidates)
        return joined(joined(*others, between=", "), last, between=" or ")

    def _for_follow_up(self, label: str) -> str:
        index = self._by_label[label]
        wanted, roll = self._rolls.follow_ups[index]
        # A save is always shown against its number, even where the text has its total.
        if not wanted.goal:
            self._placed.add(index)
        if roll is None:
            return self._cup.in_place_of(wanted)
        if wanted.pick:
            return Name(str(roll.value))
        return RolledValue(roll.value, origin="" if wanted.goal else roll.detail or roll.label)

    def _for_dice(self, inline: Inline, roll: Roll | None) -> str:
        if roll:
            return RolledValue(roll.value, origin=roll.detail or roll.label)
        dice = self._cup.dice(inline.expression)
        if dice is None:
            return f"({inline.written})"
        return live(dice, inline.written if dice is inline.expression else "")

    def _with_quoted_dice(self, words: str) -> str:
        """`words`, in which the dice of a label such as `1d4 rounds` are live if nobody rolled."""
        for index, (wanted, roll) in enumerate(self._rolls.follow_ups):
            is_due = wanted.quoted and not (roll or index in self._placed)
            if is_due and isinstance(wanted.dice, Dice) and wanted.label in words:
                self._placed.add(index)
                before, label, after = words.partition(wanted.label)
                dice = LiveDice(wanted.dice, wanted.quoted) + label.removeprefix(wanted.quoted)
                return Text(self._with_quoted_dice(before), dice, self._with_quoted_dice(after))
        return words


def live(dice: Dice, written: str = "") -> str:
    """Dice that are still to be rolled. A plain number needs no roll."""
    return str(dice) if dice.is_number else LiveDice(dice, written)
