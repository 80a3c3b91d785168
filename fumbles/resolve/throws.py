"""Throws the dice of one fumble, and lets each that has fallen before keep its face."""

from collections.abc import Callable, Iterable

from fumbles.answer.rolls import Face
from fumbles.dice.dice import Dice
from fumbles.dice.source import DiceSource, typed_natural
from fumbles.errors import UsageError
from fumbles.resolve.situation import Candidates
from fumbles.text import fold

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
        self._times_asked: dict[tuple[str, str], int] = {}

    @property
    def faces(self) -> tuple[Face, ...]:
        """Every face so far, latest first. An unused one stays for a later correction."""
        return *self.made, *self.unused

    @property
    def has_a_typed_row(self) -> bool:
        """Whether the die for the chart was rolled by hand before."""
        return any(face.typed and face.label == ON_THE_CHART for face in self.unused)

    def roll(self, dice: Dice, place: str, label: str, aside: bool = False) -> tuple[int, bool]:
        """Give the natural of `dice`, and whether it was typed. A newly typed number wins."""
        if dice.is_number:
            return self.source.roll(dice)
        name = str(dice.bare)
        place = self._numbered(place, label)
        # A number that a player rolled stands even if we had the wrong die for it.
        kept = self._take(place, label, lambda face: face.typed or face.dice == name)
        if kept and self.source.peek() is None:
            natural = _still_shown(kept, dice)
            typed = kept.typed
        else:
            natural, typed = self.source.roll(dice, aside)
        self.made.append(Face(place, label, name, natural, typed))
        return natural, typed

    def roll_unseen(self, dice: Dice, label: str) -> int:
        """Give the natural of a roll that takes no typed number."""
        name = str(dice.bare)
        kept = self._take(ON_THE_CHART, label, lambda face: face.dice == name)
        if kept:
            natural = int(kept.value)
        else:
            natural = self.source.roll_unseen(dice)
        self.made.append(Face(ON_THE_CHART, label, name, natural))
        return natural

    def pick(self, candidates: Candidates, place: str, label: str) -> str:
        """Give the name of one of `candidates`."""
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
        times = self._times_asked.get((place, label), 0) + 1
        self._times_asked[place, label] = times
        return f"{place}#{times}"

    def _take(self, place: str, label: str, fits: Callable[[Face], bool]) -> Face | None:
        if not self.unused:
            return None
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
