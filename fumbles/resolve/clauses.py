"""Makes the rolls that one clause calls for, and puts them and people's names into its text."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

from fumbles.dice.checks import AT_MOST
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.marks import LiveDice, Name, RolledValue, Text, agreeing, joined
from fumbles.model.effects import TARGET, WHO, Effect, EndingSave, Facts
from fumbles.model.prose import Inline, Placed, Role, WeaponWord, dice_in, parts_of
from fumbles.model.results import Branch, FollowUp, still_unknown
from fumbles.resolve.answer import Outcome, Picked, Roll, RolledEffect
from fumbles.resolve.throws import DiceCup

_MOST_NAMED = 3
_LETTERS_THAT_TELL_A_UNIT = 5

Rivals = dict[Hashable, tuple[Roll | None, list[Facts]]]
"""The rolls of a result's clauses, each with the conditions of those that have it.

Clauses that rule each other out share a roll: the damage is one, whoever takes it.
"""


class RolledClause:
    """Rolls all that one clause calls for, in the order in which typed numbers feed the rolls.

    That is the dice in its texts, then its follow-ups, then any that only its effects have.
    `place` tells the clause from every other in the fumble.
    """

    def __init__(self, cup: DiceCup, branch: Branch, place: str, rivals: Rivals) -> None:
        self.branch = branch
        self.place = place
        self._cup = cup
        self._rivals = rivals
        self._times_asked: Counter[Hashable] = Counter()
        self._made: list[Roll] = []
        self._mentions: list[tuple[Expression, str, Roll]] = []
        self._durations: list[Roll] = []
        self._placed: list[Roll | FollowUp] = []
        self._picked: list[Picked] = []

        clause = branch.clause
        texts = (*branch.texts, *branch.ruling_texts)
        inline = {text: list(map(self._new_roll, dice_in(text))) for text in texts}
        self._follow_ups = [(wanted, self._follow_up(wanted)) for wanted in clause.rolls]
        words = joined(*(self._filled(text, inline[text]) for text in branch.texts))
        reason = joined(*(self._filled(text, inline[text]) for text in branch.ruling_texts))
        # A roll that only an effect's note holds is still told beside the text.
        in_the_text = list(self._placed)
        effects = tuple(self._effect(each, clause.tells_of(each)) for each in clause.effects)
        held = set(map(id, in_the_text + self._durations))
        self.outcome = Outcome(
            id=branch.result.id,
            title=clause.title or branch.result.title,
            conditions=branch.unknown,
            clause=clause,
            words=words,
            reason=reason,
            ruling=branch.ruling,
            via=branch.via,
            rolls=tuple(self._made),
            effects=effects,
            beside=tuple(roll for roll in self._made if id(roll) not in held),
            unrolled=tuple(
                (wanted, cup.formula(wanted))
                for wanted, roll in self._follow_ups
                if not (roll or wanted.sets in cup.facts or wanted in self._placed)
            ),
            picked=(*self._picked, *self._picks()),
        )

    @property
    def saves(self) -> Facts:
        """Whether each save was passed, by the fact that it sets."""
        return {
            each.sets: bool(roll.passed) for each, roll in self._follow_ups if each.sets and roll
        }

    def finish(self, understood: Iterable[Effect] = ()) -> Outcome:
        """Roll the dice in what clears each effect, and add those `understood` from its words.

        These come after all of a fumble's other dice, so that they take no typed number from one.
        """
        self._times_asked.clear()
        made_before = len(self._made)
        effects = list(self.outcome.effects)
        for place, effect in enumerate(effects):
            if effect.ends_when and dice_in(effect.ends_when):
                timed_before = len(self._durations)
                ends_when = self._with_the_same_dice(effect.ends_when, self._duration)
                rolls = (*effect.rolls, *self._durations[timed_before:])
                effects[place] = replace(effect, ends_when=ends_when, rolls=rolls)
        effects += [self._effect(effect, told=True) for effect in understood]
        rolls = (*self.outcome.rolls, *self._made[made_before:])
        self.outcome = replace(self.outcome, effects=tuple(effects), rolls=rolls)
        return self.outcome

    # Making the rolls.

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
        self._made += [roll] if roll else []
        return roll

    def _new_roll(self, inline: Inline, aside: bool = False) -> Roll | None:
        label, expression, purpose = inline
        make = partial(self._cup.roll, expression, label, self.place, aside)
        if roll := self._shared(self._cup.dice(expression) or expression, make):
            self._mentions.append((expression, purpose, roll))
        return roll

    def _same_or_new_roll(self, inline: Inline, but_not: Sequence[Roll] = ()) -> Roll | None:
        """An effect's dice are the same roll as the same dice in the clause's text.

        Where the text has them twice, the word after them decides: `1d4 damage` or `1d4 rounds`.
        """
        dice = self._cup.dice(inline.expression)
        if dice and dice.is_number:
            return Roll(inline.written, dice.bonus)
        inline = inline._replace(after=inline.after or inline.written)
        unit = inline.after.strip()[:_LETTERS_THAT_TELL_A_UNIT]
        same = [
            (unit not in purpose, roll)
            for expression, purpose, roll in self._mentions
            if expression == inline.expression and roll not in but_not
        ]
        return min(same, key=itemgetter(0))[1] if same else self._new_roll(inline, aside=True)

    def _duration(self, inline: Inline) -> Roll | None:
        made_before = len(self._made)
        of_other_units = [roll for roll in self._durations if roll.label != inline.written]
        roll = self._same_or_new_roll(inline, but_not=of_other_units)
        self._durations += self._made[made_before:]
        return roll

    def _follow_up(self, wanted: FollowUp) -> Roll | None:
        if wanted.sets in self._cup.facts:
            return None
        roll = self._shared(wanted, partial(self._cup.follow_up, wanted, self.place))
        # A pick may be labelled `who`, and is then still not the one who fumbled.
        if roll and wanted.pick and wanted.label not in (WHO, TARGET):
            self._cup.people[wanted.label] = str(roll.value)
        elif roll and wanted.dice and not wanted.half and wanted.label in self.branch.clause.text:
            self._mentions.append((wanted.dice, wanted.label, roll))
        return roll

    def _picks(self) -> Iterator[Picked]:
        for wanted, roll in self._follow_ups:
            if wanted.pick and roll:
                yield Picked((str(roll.value),), self._cup.names[wanted.pick][0].among)

    # Its effects.

    def _effect(self, effect: Effect, told: bool) -> RolledEffect:
        timed_before = len(self._durations)
        keys: dict[str, Any] = vars(effect) | {"rounds": None, "lasts": None} | self._timing(effect)
        keys["rolls"] = tuple(self._durations[timed_before:])
        if effect.note:
            keys["note"] = self._with_the_same_dice(effect.note, self._same_or_new_roll)
        if effect.each_round:
            keys["each_round"] = self._filled(effect.each_round)
        if effect.ends_when and not dice_in(effect.ends_when):
            keys["ends_when"] = self._filled(effect.ends_when)
        if effect.save:
            keys["save"] = self._with_numbers(effect, effect.save)
            dice = effect.save.dice
            keys["save_dice"] = str(dice) if effect.is_on_someone_else else self._cup.name_of(dice)
        return RolledEffect(**keys, person=self._cup.people.get(effect.on or ""), told=told)

    def _timing(self, effect: Effect) -> dict[str, Any]:
        if effect.length is None:
            return {}
        roll = self._duration(Inline(effect.unit, effect.length, effect.unit))
        if roll is None:
            return self._cup.untimed(effect)
        length = self._cup.length(roll)
        if effect.lasts and length:
            return {"lasts": length, "how_long": str(length)}
        return {"until": "rounds", "unit": "rounds", "rounds": length, "how_long": str(length)}

    def _with_numbers(self, effect: Effect, save: EndingSave) -> EndingSave:
        """Someone else saves against this roll's number, but not with the attacker's bonus."""
        of_the_target = set(self._cup.table.inputs_of(TARGET))
        own, the_attackers = set(save.inputs) - of_the_target, set()
        if effect.is_on_someone_else:
            given_for_them = of_the_target if effect.on == TARGET else set()
            # A bonus is the saver's own, and so is a number to roll under.
            theirs = save.inputs if save.goal.totals == AT_MOST else save.dice.inputs
            own, the_attackers = {*theirs, *given_for_them}, set(theirs) - given_for_them
        known = dict(self._cup.defaults)
        known.update(each for each in self._cup.amounts.items() if each[0] not in the_attackers)
        return save._replace(
            numbers={name: known[name] for name in save.inputs if name in known},
            fixed=tuple(name for name in save.inputs if name not in own),
        )

    # Putting rolls and names into a text.

    def _with_the_same_dice(self, text: str, make: Callable[[Inline], Roll | None]) -> Text:
        return self._filled(text, list(map(make, dice_in(text))))

    def _filled(self, text: str, rolls: Iterable[Roll | None] = ()) -> Text:
        """`text` with its names, and with `rolls` for its dice. Any others are left live."""
        unplaced = iter(rolls)
        pieces = []
        for part in parts_of(text):
            if isinstance(part, Role):
                pieces.append(self._for_role(part))
            elif isinstance(part, Placed):
                pieces.append(self._for_follow_up(part.label))
            elif isinstance(part, Inline):
                pieces.append(self._for_dice(part, next(unplaced, None)))
            elif isinstance(part, WeaponWord):
                pieces.append(self._cup.weapon or str(part))
            else:
                pieces.append(self._with_quoted_dice(part))
        return agreeing(pieces)

    def _for_role(self, role: Role) -> str:
        """Who stands in a role. For a names input with no pick, that is all whom it could be."""
        is_picked = any(wanted.label == role.key for wanted, _ in self._follow_ups)
        if is_picked and role.key not in (WHO, TARGET):
            self._for_follow_up(role.key)
        if is_picked or not self.branch.clause.conditions.get(role.key):
            return Name(self._cup.people.get(role.key, "")) or role.phrase
        candidates = self._cup.names.get(role.key, ())
        if not 1 <= len(candidates) <= _MOST_NAMED:
            return role.phrase
        self._picked.append(Picked(tuple(each.name for each in candidates), candidates[0].among))
        *others, last = (Name(each.name) for each in candidates)
        return joined(joined(*others, between=", "), last, between=" or ")

    def _for_follow_up(self, label: str) -> str:
        wanted, roll = [each for each in self._follow_ups if each[0].label == label][-1]
        # A save is always shown against its number, even where the text has its total.
        if not wanted.goal:
            self._placed.append(roll or wanted)
        if roll is None:
            return self._cup.in_place_of(wanted)
        if wanted.pick:
            return Name(str(roll.value))
        return RolledValue(roll.value, origin="" if wanted.goal else roll.detail or roll.label)

    def _for_dice(self, inline: Inline, roll: Roll | None) -> str:
        if roll:
            self._placed.append(roll)
            return RolledValue(roll.value, origin=roll.detail or roll.label)
        dice = self._cup.dice(inline.expression)
        if dice is None:
            return f"({inline.written})"
        return live(dice, inline.written if dice is inline.expression else "")

    def _with_quoted_dice(self, words: str) -> str:
        """`words`, in which the dice of a label such as `1d4 rounds` are live if nobody rolled."""
        for wanted, roll in self._follow_ups:
            is_due = wanted.quoted and not (roll or wanted in self._placed)
            if is_due and isinstance(wanted.dice, Dice) and wanted.label in words:
                self._placed.append(wanted)
                before, label, after = words.partition(wanted.label)
                dice = LiveDice(wanted.dice, wanted.quoted) + label.removeprefix(wanted.quoted)
                return Text(self._with_quoted_dice(before), dice, self._with_quoted_dice(after))
        return words


def live(dice: Dice, written: str = "") -> str:
    """Dice that are still to be rolled. A plain number needs no roll."""
    return str(dice) if dice.is_number else LiveDice(dice, written)
