"""Makes the rolls that one clause calls for, and puts them and people's names into its text."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from fumbles.answer.fumble import Unrolled
from fumbles.answer.rolls import Picked, Roll
from fumbles.dice.notation import Expression
from fumbles.marks import LiveDice, Name, RolledValue, Text, agreeing, joined
from fumbles.model.effects import TARGET, WHO, Facts
from fumbles.model.fallbacks import still_unknown
from fumbles.model.results import Clause, FollowUp, Inline, Placed, Role, WeaponWord, parts_of
from fumbles.resolve.scene import Scene
from fumbles.resolve.situation import Candidates

_MOST_NAMED = 3
_LETTERS_THAT_TELL_A_UNIT = 5


class _SharedRoll:
    """A roll, and the conditions of each clause that has it."""

    def __init__(self, roll: Roll | None) -> None:
        self.roll = roll
        self.users: list[Facts] = []

    def is_free_for(self, conditions: Facts) -> bool:
        """Whether a clause with `conditions` can hold only where none of the users does."""
        return all(still_unknown(conditions, user) is None for user in self.users)


class SharedRolls:
    """Lets clauses that rule each other out share a roll: the damage is one, whoever takes it."""

    def __init__(self) -> None:
        self._made: dict[tuple[Hashable, int], _SharedRoll] = {}
        self._times_asked: dict[Hashable, int] = {}
        self._conditions: Facts = {}

    def start_clause(self, conditions: Facts) -> None:
        """Turn to the next clause, which holds under `conditions`."""
        self._conditions = conditions
        self._times_asked.clear()

    def get(self, wanted: Hashable, make: Callable[[], Roll | None]) -> Roll | None:
        """The roll that a rival clause made for `wanted`, or else a new one from `make`."""
        if not self._conditions:
            return make()
        # A clause that wants the same dice twice shares its first with a first, and so on.
        self._times_asked[wanted] = self._times_asked.get(wanted, 0) + 1
        key = wanted, self._times_asked[wanted]
        shared = self._made.get(key)
        if shared is None or not shared.is_free_for(self._conditions):
            shared = _SharedRoll(make())
            self._made[key] = shared
        shared.users.append(self._conditions)
        return shared.roll


class _Made(NamedTuple):
    """A follow-up and what it came to. `roll` is None where it could not or need not be made."""

    wanted: FollowUp
    roll: Roll | None


class _Mention(NamedTuple):
    """Dice that a clause's text speaks of, with the words that say what they are for."""

    expression: Expression
    purpose: str
    roll: Roll

    def is_for(self, purpose: str) -> bool:
        """Whether it has the unit that `purpose` starts with, in the singular or the plural."""
        stem = purpose.strip()[:_LETTERS_THAT_TELL_A_UNIT]
        return stem in self.purpose


class ClauseRolls:
    """Rolls all that one clause calls for, in the order in which typed numbers feed the rolls.

    That is the dice in its texts, then its follow-ups, then any that only its effects have.
    `made` has every roll so far. `text` and `ruling_text` have their rolls and names filled in.
    `place` tells the clause from every other in the fumble.
    """

    def __init__(
        self,
        scene: Scene,
        shared: SharedRolls,
        clause: Clause,
        place: str,
        texts: Sequence[str],
        rulings: Sequence[str],
    ) -> None:
        self.scene = scene
        self._shared = shared
        self._clause = clause
        self.place = place
        self._mentions: list[_Mention] = []
        self._placed: list[Roll] = []
        self._placed_labels: set[str] = set()
        self._offered: list[Picked] = []
        self.made: list[Roll] = []
        self.durations: list[Roll] = []

        inline = {text: self._roll_inline(text, self._new_roll) for text in (*texts, *rulings)}
        self._follow_ups = [_Made(wanted, self._make(wanted)) for wanted in clause.rolls]
        self._by_label = {made.wanted.label: made for made in self._follow_ups}
        self.text = joined(*(self._filled(text, inline[text]) for text in texts))
        self.ruling_text = joined(*(self._filled(text, inline[text]) for text in rulings))
        # A roll that only an effect's note holds is still told beside the text.
        self._placed_in_text = tuple(self._placed)

    @property
    def beside(self) -> tuple[Roll, ...]:
        """The rolls that the texts do not hold, apart from the `durations` of its effects."""
        placed = {id(roll) for roll in (*self._placed_in_text, *self.durations)}
        return tuple(roll for roll in self.made if id(roll) not in placed)

    @property
    def saves(self) -> Facts:
        """Whether each save was passed, by the fact that it sets."""
        return {
            wanted.sets: bool(roll.passed)
            for wanted, roll in self._follow_ups
            if wanted.sets and roll
        }

    @property
    def picked(self) -> tuple[Picked, ...]:
        """Those whom its picks fell on, and those whom its text names to choose from."""
        picked = list(self._offered)
        for wanted, roll in self._follow_ups:
            if wanted.pick and roll:
                any_candidate, *_ = self.scene.names[wanted.pick]
                picked.append(Picked((str(roll.value),), any_candidate.among))
        return tuple(picked)

    @property
    def unrolled(self) -> tuple[Unrolled, ...]:
        """Each follow-up whose dice were not given, and that no text has a place for."""
        unrolled = []
        for wanted, roll in self._follow_ups:
            is_lacking = wanted.dice and not roll and wanted.sets not in self.scene.facts
            if is_lacking and wanted.label not in self._placed_labels:
                unrolled.append(Unrolled(wanted.label, self._formula(wanted), wanted.sets))
        return tuple(unrolled)

    # What its effects need.

    def duration(self, number: Expression, label: str, purpose: str) -> Roll | None:
        """The roll for how long an effect lasts, which the text may have made already."""
        made_before = len(self.made)
        of_other_units = [roll for roll in self.durations if roll.label != label]
        roll = self._same_or_new_roll(number, label, purpose, but_not=of_other_units)
        self.durations += self.made[made_before:]
        return roll

    def with_the_same_dice(self, text: str, is_a_duration: bool = False) -> Text:
        """An effect's `text` filled in, where dice that the clause has rolled are that roll."""
        make = self.duration if is_a_duration else self._same_or_new_roll
        return self._filled(text, self._roll_inline(text, make))

    def with_live_dice(self, text: str) -> Text:
        """An effect's `text` filled in, with its dice left to be rolled later."""
        return self._filled(text, rolls={})

    def resume(self, conditions: Facts) -> None:
        """Turn back to this clause, which holds under `conditions`, after others have rolled."""
        self._shared.start_clause(conditions)

    # Making the rolls.

    def _roll_inline(
        self, text: str, make: Callable[[Expression, str, str], Roll | None]
    ) -> dict[int, Roll]:
        """The rolls for the dice in `text`, each by its place among the text's parts."""
        parts = parts_of(text)
        rolls = {}
        for index, part in enumerate(parts):
            if not isinstance(part, Inline):
                continue
            roll = make(part.expression, part.written, part.after)
            if roll:
                rolls[index] = roll
        return rolls

    def _new_roll(
        self, expression: Expression, label: str, purpose: str, aside: bool = False
    ) -> Roll | None:
        wanted = self.scene.dice(expression) or expression
        roll = self._shared.get(
            wanted, lambda: self.scene.roll(expression, label, self.place, aside)
        )
        if roll:
            self.made.append(roll)
            self._mentions.append(_Mention(expression, purpose, roll))
        return roll

    def _same_or_new_roll(
        self, expression: Expression, label: str, purpose: str, but_not: Sequence[Roll] = ()
    ) -> Roll | None:
        """An effect's dice are the same roll as the same dice in the clause's text.

        Where the text has them twice, the word after them decides: `1d4 damage` or `1d4 rounds`.
        """
        dice = self.scene.dice(expression)
        if dice and dice.is_number:
            return Roll(label, dice.bonus, typed=False, detail="")
        purpose = purpose or label
        same_dice = [mention for mention in self._mentions if mention.expression == expression]
        same_dice = [mention for mention in same_dice if mention.roll not in but_not]
        if not same_dice:
            return self._new_roll(expression, label, purpose, aside=True)
        for mention in same_dice:
            if mention.is_for(purpose):
                return mention.roll
        return same_dice[0].roll

    def _make(self, wanted: FollowUp) -> Roll | None:
        """Make a follow-up, unless its input was not given or it is a save whose fact is known."""
        if wanted.sets in self.scene.facts:
            return None
        roll = self._shared.get(wanted, lambda: self.scene.follow_up(wanted, self.place))
        if roll is None:
            return None
        self.made.append(roll)
        # A pick may be labelled `who`, and is then still not the one who fumbled.
        if wanted.pick and wanted.label not in (WHO, TARGET):
            self.scene.people[wanted.label] = str(roll.value)
        elif wanted.dice and not wanted.half and wanted.label in self._clause.text:
            self._mentions.append(_Mention(wanted.dice, wanted.label, roll))
        return roll

    # Putting them into the text.

    def _filled(self, text: str, rolls: Mapping[int, Roll]) -> Text:
        pieces = []
        for index, part in enumerate(parts_of(text)):
            if isinstance(part, Role):
                pieces.append(self._for_role(part))
            elif isinstance(part, Placed):
                pieces.append(self._for_follow_up(part.label))
            elif isinstance(part, Inline):
                pieces.append(self._for_dice(part, rolls.get(index)))
            elif isinstance(part, WeaponWord):
                pieces.append(self.scene.weapon or str(part))
            else:
                pieces.append(part)
        return agreeing(pieces)

    def _for_role(self, role: Role) -> str:
        """Who stands in a role. For a names input with no pick, that is all whom it could be."""
        is_picked = role.key in self._by_label
        if is_picked and role.key not in (WHO, TARGET):
            self._place(self._by_label[role.key])
        if not is_picked and self._clause.conditions.get(role.key):
            return self._any_of(self.scene.names.get(role.key, ())) or role.phrase
        return Name(self.scene.people.get(role.key, "")) or role.phrase

    def _any_of(self, candidates: Candidates) -> str:
        """`Odo, Pim or Wren`, or nothing where there are too many to say."""
        if not 1 <= len(candidates) <= _MOST_NAMED:
            return ""
        names = tuple(candidate.name for candidate in candidates)
        self._offered.append(Picked(names, candidates[0].among))
        *others, last = map(Name, names)
        return joined(joined(*others, between=", "), last, between=" or ")

    def _for_follow_up(self, label: str) -> str:
        made = self._by_label[label]
        self._place(made)
        if made.roll is None:
            return made.wanted.otherwise or f"({self._formula(made.wanted)})"
        if made.wanted.pick:
            return Name(str(made.roll.value))
        if made.wanted.passes:
            return RolledValue(made.roll.value)
        return _with_origin(made.roll)

    def _formula(self, wanted: FollowUp) -> str:
        """What a game master would roll by hand for `wanted`."""
        formula = str(wanted.dice or wanted.step or wanted.pick)
        if wanted.half:
            formula = f"half of {formula}"
        if wanted.passes:
            formula += f", {wanted.goal.given(self.scene.amounts)} to pass"
        return formula

    def _for_dice(self, inline: Inline, roll: Roll | None) -> str:
        if roll:
            self._placed.append(roll)
            return _with_origin(roll)
        dice = self.scene.dice(inline.expression)
        if dice is None:
            return f"({inline.written})"
        if dice is inline.expression:
            return LiveDice(dice, inline.written)
        return LiveDice(dice)

    def _place(self, made: _Made) -> None:
        # A save is always shown against its number, even where the text has its total.
        if made.wanted.passes:
            return
        self._placed_labels.add(made.wanted.label)
        if made.roll:
            self._placed.append(made.roll)


def _with_origin(roll: Roll) -> RolledValue:
    return RolledValue(roll.value, origin=roll.detail or roll.label)
