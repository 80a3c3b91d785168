"""Makes the rolls that one clause calls for, and puts them and people's names into its text."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from fumbles.answer import Roll, RolledEffect, marks
from fumbles.answer.marks import mark, unmarked
from fumbles.dice import Dice
from fumbles.dice.expressions import Amounts, Expression
from fumbles.dice.ranges import covers, range_text
from fumbles.dice.source import DiceSource
from fumbles.errors import UsageError
from fumbles.model import TARGET, WHO, Clause, Effect, Facts, FollowUp
from fumbles.model.fallbacks import still_unknown
from fumbles.model.prose import Inline, Part, Placed, Role, parts_of
from fumbles.resolve.situation import Weighted
from fumbles.text import after_one, listed

_MOST_NAMED = 3
_ONE = mark(marks.ROLLED, 1)


class Scene(NamedTuple):
    """What all the clauses of one fumble share.

    `people` has the name for each role so far, and `used` the inputs that any roll asked for.
    """

    source: DiceSource
    facts: Facts
    amounts: Amounts
    names: Mapping[str, Weighted]
    people: dict[str, str]
    used: dict[str, None]

    def dice(self, expression: Expression) -> Dice | None:
        self.used.update(dict.fromkeys(expression.inputs))
        return expression.given(self.amounts)


class SharedRolls:
    """Clauses that rule each other out share a roll: the damage is one, whoever takes it."""

    def __init__(self) -> None:
        self._made: dict[tuple[Hashable, int], tuple[list[Facts], Roll | None]] = {}
        self._asked: dict[Hashable, int] = {}
        self._conditions: Facts = {}

    def start_clause(self, conditions: Facts) -> None:
        self._conditions = conditions
        self._asked.clear()

    def get(self, name: Hashable, make: Callable[[], Roll | None]) -> Roll | None:
        if not self._conditions:
            return make()
        self._asked[name] = self._asked.get(name, 0) + 1
        key = name, self._asked[name]
        users, roll = self._made.get(key, ([], None))
        if not users or any(still_unknown(self._conditions, user) is not None for user in users):
            users, roll = self._made[key] = [], make()
        users.append(self._conditions)
        return roll


class ClauseRolls:
    """The rolls of one clause, made in the order in which typed numbers feed them.

    That is the dice in its texts, then its follow-ups, then any that only its effects have.
    """

    def __init__(
        self, scene: Scene, shared: SharedRolls, clause: Clause, texts: Sequence[str]
    ) -> None:
        self._scene = scene
        self._shared = shared
        self._clause = clause
        self.made: list[Roll] = []
        self.placed: list[Roll] = []
        self._in_text: list[tuple[Expression, str, Roll]] = []
        self._inline = {text: self._roll_inline(text) for text in texts}
        self._follow_ups = [(wanted, self._follow_up(wanted)) for wanted in clause.rolls]
        self._by_label = {wanted.label: (wanted, roll) for wanted, roll in self._follow_ups}
        self._placed_labels: set[str] = set()

    @property
    def saves(self) -> Facts:
        rolled = ((wanted.sets, roll) for wanted, roll in self._follow_ups)
        return {fact: bool(roll.passed) for fact, roll in rolled if fact and roll}

    @property
    def unrolled(self) -> tuple[tuple[str, str], ...]:
        """Each follow-up whose dice were not given and that no text places, with its formula."""
        return tuple(
            (wanted.label, formula(wanted))
            for wanted, roll in self._follow_ups
            if wanted.dice and not roll and wanted.sets not in self._scene.facts
            if wanted.label not in self._placed_labels
        )

    def told(self, texts: Sequence[str]) -> str:
        """`texts` as one, with marks, with their rolls and names in place."""
        return " ".join(self._filled(text, self._inline[text]) for text in texts)

    def effect(self, effect: Effect) -> RolledEffect:
        rounds = self._same_or_new(effect.rounds, "rounds") if effect.rounds else None
        note = effect.note and self._filled(effect.note, self._roll_inline(effect.note, True))
        return RolledEffect(
            name=effect.name,
            until="cleared" if effect.rounds and not rounds else effect.until,
            totals=effect.totals,
            stacks=effect.stacks,
            per_target=effect.per_target,
            implies=effect.implies,
            note=note and unmarked(note),
            rounds=max(0, int(rounds.value)) if rounds else None,
            on=effect.on,
            each_round=effect.each_round and self._filled(effect.each_round, {}),
            ends_when=effect.ends_when,
            person=self._scene.people.get(effect.on or ""),
            inferred=effect is self._clause.lasts,
            marked_note=note,
        )

    def _roll_inline(self, text: str, is_note: bool = False) -> dict[int, Roll]:
        """The rolls for the dice in `text`, each by its place among the text's parts."""
        parts, rolls = parts_of(text), {}
        for index, part in enumerate(parts):
            if isinstance(part, Inline):
                following = "".join(each for each in parts[index + 1 :][:1] if type(each) is str)
                make = self._same_or_new if is_note else self._new
                if roll := make(part.expression, part.written, following):
                    rolls[index] = roll
        return rolls

    def _new(
        self, expression: Expression, label: str, following: str, aside: bool = False
    ) -> Roll | None:
        dice, source = self._scene.dice(expression), self._scene.source
        roll = self._shared.get(dice, lambda: _roll(label, dice, source, aside)) if dice else None
        if roll:
            self.made.append(roll)
            self._in_text.append((expression, following, roll))
        return roll

    def _same_or_new(self, expression: Expression, label: str, following: str = "") -> Roll | None:
        """An effect's dice are the same roll as the same dice in the clause's text.

        Where the text has them twice, the word after them decides: `1d4 damage` or `1d4 rounds`.
        """
        dice = self._scene.dice(expression)
        if dice and dice.is_number:
            return Roll(label, dice.bonus, False, "")
        unit = (following or label).strip()[:5]
        same = [(unit in after, roll) for each, after, roll in self._in_text if each == expression]
        if same:
            return max(same, key=lambda found: found[0])[1]
        return self._new(expression, label, following or label, aside=True)

    def _follow_up(self, wanted: FollowUp) -> Roll | None:
        """None where its input was not given, or for a save whose fact is known already."""
        if wanted.sets in self._scene.facts:
            return None
        roll = self._shared.get(wanted, lambda: _follow_up(wanted, self._scene))
        if roll:
            self.made.append(roll)
        # A pick may be labelled `who`, and is then still not the one who fumbled.
        if roll and wanted.pick and wanted.label not in (WHO, TARGET):
            self._scene.people[wanted.label] = str(roll.value)
        elif roll and wanted.dice and not wanted.half and wanted.label in self._clause.text:
            self._in_text.append((wanted.dice, wanted.label, roll))
        return roll

    def _filled(self, text: str, inline: Mapping[int, Roll]) -> str:
        pieces: list[str] = []
        for index, part in enumerate(parts_of(text)):
            piece = self._piece(part, inline.get(index))
            pieces.append(after_one(piece) if pieces and pieces[-1] == _ONE else piece)
        return "".join(pieces)

    def _piece(self, part: Part, roll: Roll | None) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Role):
            if part.key not in (WHO, TARGET):
                self._place(part.key)
            return self._named(part.key) or part.phrase
        if isinstance(part, Placed):
            wanted, roll = self._by_label[part.label]
            self._place(part.label)
            if roll is None:
                return wanted.otherwise or f"({formula(wanted)})"
            return mark(marks.NAME if wanted.pick else marks.ROLLED, roll.value)
        if roll is None:
            dice = self._scene.dice(part.expression)
            written = part.written if dice is part.expression else dice
            return mark(marks.DICE, written) if dice else f"({part.written})"
        self.placed.append(roll)
        return mark(marks.ROLLED, roll.value)

    def _place(self, label: str) -> None:
        wanted, roll = self._by_label.get(label, (None, None))
        # A save is always shown against its number, even where the text has its total.
        if wanted and not wanted.passes:
            self._placed_labels.add(label)
            self.placed += [roll] if roll else []

    def _named(self, role: str) -> str:
        """Who stands in a role. For a names input with no pick, that is all whom it could be."""
        if role not in self._by_label and self._clause.conditions.get(role):
            names = [mark(marks.NAME, name) for name, _ in self._scene.names.get(role, ())]
            return listed(names) if len(names) <= _MOST_NAMED else ""
        name = self._scene.people.get(role)
        return mark(marks.NAME, name) if name else ""


def formula(wanted: FollowUp) -> str:
    """What a game master would roll by hand for `wanted`."""
    dice = str(wanted.dice or wanted.step or wanted.pick)
    passing = f", {range_text(wanted.passes)} to pass" if wanted.passes else ""
    return (f"half of {dice}" if wanted.half else dice) + passing


def _follow_up(wanted: FollowUp, scene: Scene) -> Roll | None:
    if wanted.pick:
        names = scene.names.get(wanted.pick)
        if not names:
            return None
        name, _ = names[scene.source.pick([weight for _, weight in names])]
        return Roll(wanted.label, name, False, "at random" if len(names) > 1 else "")
    expression = wanted.dice or wanted.step
    dice = scene.dice(expression) if expression else None
    if dice is None:
        return None
    if wanted.step:
        return _stepped(wanted, dice)
    roll = _roll(wanted.label, dice, scene.source)
    total = total_of(wanted, int(roll.value))
    detail = f"{dice} = {roll.value}, halved" if wanted.half else roll.detail
    if not wanted.passes:
        return Roll(roll.label, total, roll.typed, detail)
    passed = covers(wanted.passes, total)
    return Roll(roll.label, total, roll.typed, detail, range_text(wanted.passes), passed)


def total_of(wanted: FollowUp, rolled: int) -> int:
    return max(1, rolled // 2) if wanted.half else rolled


def _roll(label: str, dice: Dice, source: DiceSource, aside: bool = False) -> Roll:
    natural, typed = source.roll(dice, aside)
    return Roll(label, dice.total(natural), typed, "" if label.endswith(str(dice)) else str(dice))


def _stepped(wanted: FollowUp, dice: Dice) -> Roll:
    ladder = wanted.ladder
    way, end = ("down", "the bottom") if wanted.descends else ("up", "the top")
    if dice not in ladder:
        rungs = listed(map(str, ladder))
        raise UsageError(f"{wanted.step}={dice} cannot be stepped {way}; use {rungs}")
    stepped = ladder[min(ladder.index(dice) + 1, len(ladder) - 1)]
    return Roll(wanted.label, str(stepped), False, f"{way} from {dice}" if stepped != dice else end)
