"""A whole answer: the fumble, its outcomes, and the effects that they leave."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fumbles.answer.names import full_name, owner_of
from fumbles.answer.rolls import ChainedRoll, ConfirmingRoll, Face, Json, Picked, Roll, TableRoll
from fumbles.arguments import checked
from fumbles.model.effects import MINUTES_IN, TARGET, Effect, Facts
from fumbles.model.fallbacks import all_hold, still_unknown
from fumbles.model.results import Clause, Result

JUST_A_MISS = Result("miss", "Just a miss", ())
"""The result of a fumble that its confirming roll did not confirm."""


@dataclass(frozen=True)
class RolledEffect(Effect):
    """An effect with its dice rolled and its people named.

    `person` is whom or what it falls on, where `on` names a role and that name is known. An
    effect is `inferred` where it says no more than the text does.
    """

    rounds: int | None = None  # type: ignore[assignment]
    lasts: int | None = None  # type: ignore[assignment]
    person: str | None = None
    inferred: bool = False

    @property
    def lacks_a_bearer(self) -> bool:
        """Whether it falls on someone who was not named, and so cannot be tracked."""
        return self.is_on_someone_else and not (self.person or self.reminder)

    @property
    def minutes(self) -> int | None:
        """How long it lasts, if that is a time."""
        if self.lasts is None or self.unit is None:
            return None
        return self.lasts * MINUTES_IN[self.unit]

    @property
    def save_json(self) -> Json:
        """The key for its save in JSON, if it has one."""
        if self.save is None:
            return {}
        return {"save": {"dice": str(self.save.dice), "pass": str(self.save.goal)}}

    def to_json(self) -> Json:
        """The effect as `--json` prints it."""
        body: Json = {"name": self.name, "until": self.until}
        if self.until == "rounds":
            body["rounds"] = self.rounds
        if self.until == "time":
            body["minutes"] = self.minutes
        body |= self.save_json
        body |= without_empty(totals=dict(self.totals), stacks=self.stacks)
        if self.per_target:
            body["per"] = TARGET
        if self.is_on_someone_else and (self.person or not self.reminder):
            body |= without_empty(on=self.on, person=self.person)
        if self.note:
            body["note"] = str(self.note)
        return body | without_empty(reminder=self.reminder)


class Unrolled(NamedTuple):
    """A roll that is left to the game master, since its dice were not given.

    If it is a save, `sets` is the fact that it would have settled.
    """

    label: str
    formula: str
    sets: str | None = None


class Telling(NamedTuple):
    """What it takes to put an outcome into words, beyond its own fields.

    The texts have spans for their names and rolls, and `beside` are the rolls that they do not
    hold. `cause` is the chained roll that led to the outcome, and `chained` are those that it
    made. `heading` names its column, where an answer shows several. It is `partly_ruled` if
    `ruling_text` is about more than an input's default. `picked` are those whom it befalls.
    `durations` were rolled only for how long an effect lasts. `clause` is what the table says.
    """

    text: str = ""
    ruling_text: str = ""
    beside: tuple[Roll, ...] = ()
    unrolled: tuple[Unrolled, ...] = ()
    cause: ChainedRoll | None = None
    chained: tuple[ChainedRoll, ...] = ()
    heading: str = ""
    partly_ruled: bool = False
    picked: tuple[Picked, ...] = ()
    durations: tuple[Roll, ...] = ()
    clause: Clause | None = None


_UNTOLD = Telling()


@dataclass(frozen=True)
class Outcome:
    """One thing that happens, if its still unknown `conditions` hold.

    `via` lists the results that led here, and is empty for a clause of the rolled cell itself.
    It is `usual` if it happens where each of those conditions is as it usually is.
    """

    id: str
    title: str | None
    conditions: Facts
    text: str
    kind: str | None
    ruling: bool
    ruling_text: str | None
    rolls: tuple[Roll, ...]
    effects: tuple[RolledEffect, ...]
    ends: tuple[str, ...]
    via: tuple[str, ...]
    kinds: tuple[str, ...] = ()
    telling: Telling = _UNTOLD
    usual: bool = field(default=True, compare=False)
    target_ends: tuple[str, ...] = ()

    def to_json(self) -> Json:
        """The outcome as `--json` prints it."""
        return {
            "id": self.id,
            "title": self.title,
            "if": dict(self.conditions),
            "text": self.text,
            "kind": self.kind,
            "kinds": list(self.kinds),
            "ruling": self.ruling,
            "ruling_text": self.ruling_text,
            "rolls": [roll.to_json() for roll in self.rolls],
            "effects": [effect.to_json() for effect in self.effects],
            "ends": list(self.ends),
            "via": list(self.via),
            **without_empty(usual=self.usual, target_ends=list(self.target_ends)),
        }


class OtherWay(NamedTuple):
    """A weapon or a column that is known for someone, and that would give another result.

    `word` picks it. `fumble` is what the same dice come to then, or None if they do not say,
    as when it `needs` an input that was not given.
    """

    word: str
    is_a_weapon: bool
    fumble: "Fumble | None"
    needs: str = ""


@dataclass(frozen=True)
class Fumble:
    """The whole answer: the author's cell as `result`, and what comes of it as `outcomes`.

    `who` is as it was given, which may be `Bran/bow`, and `weapon` is the one that was used.

    `remembered`, `scene` and `implied` are the words that nobody typed and that changed it: those
    of the party, those of the scene, and those that follow from an effect. `counted` are the
    totals that went into its dice. It shows some earlier effects to be over: those `in_hand` since
    the weapon was used, and those `overruled` by a word. `broken` is a weapon that was passed over,
    and `other_ways` are those that a guess ruled out.

    `missing` are the dice and number inputs that a follow-up lacked, and `defaulted` those for
    which a roll took the table's default. `usual` says whether each open fact usually holds, and
    `faces` has every die as it fell. `confirm_skipped` says that the table's die was typed, and so
    a confirming roll was not made.
    """

    system: str
    column: Mapping[str, str]
    roll: TableRoll | None
    result: Result
    outcomes: tuple[Outcome, ...]
    who: str | None
    target: str | None
    confirm: ConfirmingRoll | None = None
    remembered: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    defaulted: tuple[str, ...] = ()
    usual: Facts = field(default_factory=dict)
    faces: tuple[Face, ...] = field(default=(), compare=False, repr=False)
    weapon: str | None = None
    scene: tuple[str, ...] = ()
    counted: Mapping[str, int] = field(default_factory=dict)
    in_hand: tuple[str, ...] = ()
    overruled: tuple[str, ...] = ()
    broken: str | None = None
    other_ways: tuple[OtherWay, ...] = ()
    confirm_skipped: bool = False

    @property
    def person(self) -> str | None:
        """The name of the one who fumbled, without any weapon's."""
        return self.who and owner_of(self.who)

    @property
    def wielded(self) -> str | None:
        """The full name of the weapon that was used, such as `Bran/bow`."""
        return self.person and self.weapon and full_name(self.person, self.weapon)

    @property
    def effects(self) -> list[RolledEffect]:
        """The effects of every outcome, certain or not."""
        return [effect for outcome in self.outcomes for effect in outcome.effects]

    @property
    def leading(self) -> list[Outcome]:
        """The outcomes of the usual case, with which an answer leads."""
        return [outcome for outcome in self.outcomes if outcome.usual]

    @property
    def picked(self) -> list[Picked]:
        """Those who were picked, or named to choose from, in the usual case."""
        everyone = (each for outcome in self.leading for each in outcome.telling.picked)
        return list(dict.fromkeys(everyone))

    @property
    def chained(self) -> list[ChainedRoll]:
        """The rolls on a subtable, and the rolls again, of every outcome."""
        return [roll for outcome in self.outcomes for roll in outcome.telling.chained]

    @property
    def open_facts(self) -> list[str]:
        """The facts that some outcome still hangs on."""
        names = (name for outcome in self.outcomes for name in outcome.conditions)
        return list(dict.fromkeys(names))

    @checked
    def given(self, facts: Facts) -> "Fumble":
        """This fumble, with the same dice, once `facts` are known."""
        possible = []
        for outcome in self.outcomes:
            unknown = still_unknown(outcome.conditions, facts)
            if unknown is not None:
                is_usual = all_hold(unknown, self.usual)
                possible.append(replace(outcome, conditions=unknown, usual=is_usual))
        still_open = {name: holds for name, holds in self.usual.items() if name not in facts}
        return replace(self, outcomes=tuple(possible), usual=still_open)

    def to_json(self) -> Json:
        """The fumble as `--json` prints it."""
        body: Json = {
            "system": self.system,
            "column": dict(self.column),
            "roll": None,
            "result": {"id": self.result.id, "title": self.result.title},
            "outcomes": [outcome.to_json() for outcome in self.outcomes],
        }
        if self.roll:
            body["roll"] = self.roll.to_json()
        body |= without_empty(who=self.who, weapon=self.weapon, target=self.target)
        if self.confirm:
            body["confirm"] = self.confirm.to_json()
        body |= without_empty(confirm_skipped=self.confirm_skipped)
        body |= without_empty(remembered=list(self.remembered), implied=list(self.implied))
        body |= without_empty(scene=list(self.scene), counted=dict(self.counted))
        body |= without_empty(ended=[*self.in_hand, *self.overruled])
        return body


def without_empty(**values: object) -> Json:
    """The keys of a JSON object that are left out when they have nothing to say."""
    return {key: value for key, value in values.items() if value}
