"""What was rolled, as data. Text and JSON are both views of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fumbles.arguments import checked
from fumbles.dice.checks import Verdict
from fumbles.marks import Name, without_marks
from fumbles.model.effects import MINUTES_IN, Effect, Facts
from fumbles.model.read_only import NOTHING
from fumbles.model.results import Clause, FollowUp, Result, all_hold, still_unknown
from fumbles.resolve.names import full_name, owner_of

Json = dict[str, Any]


def unconfirmed(critical: bool) -> Result:
    """What is left of a fumble or a `critical` hit that its second roll did not confirm."""
    return Result("hit", "Just a hit", ()) if critical else Result("miss", "Just a miss", ())


def without_empty(**values: object) -> Json:
    """The keys of a JSON object that are left out when they have nothing to say."""
    return {key: value for key, value in values.items() if value}


@dataclass(frozen=True)
class TableRoll:
    """The roll that picked a row.

    `total` includes the die's flat bonus and the modifier. A roll is `typed` if it was made by
    hand, and `clamped` if its total is past an end of the chart.
    """

    die: str
    natural: int
    modifier: int
    total: int
    typed: bool
    clamped: bool

    def to_json(self) -> Json:
        return dict(vars(self))


@dataclass(frozen=True)
class Roll:
    """A further roll that an outcome called for: a number, a picked name or a stepped die.

    `detail` says how it came about. A save also has the totals that it was rolled `against`, and
    whether it `passed`. `natural` is what its dice showed, where that overruled their total.
    """

    label: str
    value: int | str
    typed: bool = False
    detail: str = ""
    against: str | None = None
    passed: bool | None = None
    natural: int | None = None

    def judged(self, verdict: Verdict) -> "Roll":
        """The roll as a save that went that way."""
        return replace(self, **verdict._asdict())

    def to_json(self) -> Json:
        body = {key: getattr(self, key) for key in ("label", "value", "typed", "detail")}
        if self.against:
            body |= {"pass": self.against, "passed": self.passed}
        return body if self.natural is None else body | {"natural": self.natural}


class ConfirmingRoll(NamedTuple):
    """The roll that decides whether the first counts. A pass confirms it, or else `averts` it."""

    dice: str
    natural: int
    total: int
    verdict: Verdict
    averts: bool

    @property
    def confirmed(self) -> bool:
        return self.verdict.passed != self.averts

    def to_json(self) -> Json:
        return {"natural": self.natural, "confirmed": self.confirmed}


class ChainedRoll(NamedTuple):
    """A roll that a result called for, on a `subtable` or else again on its own chart.

    `number` tells it from the fumble's other chained rolls.
    """

    number: int
    subtable: str | None
    roll: TableRoll
    result: Result

    @property
    def listed(self) -> Roll:
        """It as one of the rolls of the outcome that made it."""
        roll, result = self.roll, self.result
        detail = roll.die + (f", modifier {roll.modifier:+}" if roll.modifier else "")
        detail += ", past the end" if roll.clamped else ""
        detail += f": {result.id} {result.title}" if result.title else ""
        return Roll(self.subtable or "again", roll.total, roll.typed, detail)


class Face(NamedTuple):
    """How dice fell, or whom a pick fell on, kept so that a correction need not roll again.

    `place` says where in the table it was called for, and `label` what for. `dice` have no
    arithmetic, and are empty for a pick.
    """

    place: str
    label: str
    dice: str
    value: int | str
    typed: bool = False


class Picked(NamedTuple):
    """Whom a pick fell on, or the few whom a text names for the game master to choose from.

    `among` is the input's `from`, if the sides gave its names.
    """

    names: tuple[str, ...]
    among: str | None

    @property
    def only_name(self) -> str | None:
        return None if self.names[1:] else self.names[0]


@dataclass(frozen=True)
class RolledEffect(Effect):
    """An effect with its dice rolled and its people named.

    Attributes:
        rounds: How many rounds it lasts, where `until` is "rounds".
        lasts: How many of its `unit` it lasts, where `until` is "time".
        person: Whom or what it falls on, where `on` names a role and that name is known.
        how_long: Its length in words: the number, or the dice where they were not rolled.
        save_dice: The dice of its save, with the bonus if that is known.
        rolls: Those that were made only to time it.
        told: Whether the clause's own text tells of it.
    """

    rounds: int | None = None
    lasts: int | None = None
    person: str | None = None
    how_long: str = ""
    save_dice: str = ""
    rolls: tuple[Roll, ...] = ()
    told: bool = False

    @property
    def lacks_a_bearer(self) -> bool:
        """Whether it falls on someone who was not named, and so cannot be tracked."""
        return self.is_on_someone_else and not (self.person or self.reminder)

    @property
    def minutes(self) -> int | None:
        return self.lasts and self.lasts * MINUTES_IN[self.unit]

    @property
    def record(self) -> Json:
        body: Json = {"name": self.name, "until": self.until}
        if self.until == "rounds":
            body["rounds"] = self.rounds
        is_borne = self.is_on_someone_else and (self.person or not self.reminder)
        return body | without_empty(
            minutes=self.minutes,
            save=self.save and self.save.to_json(),
            totals=dict(self.totals),
            stacks=self.stacks,
            per=self.per,
            on=is_borne and self.on,
            person=is_borne and Name(self.person or ""),
            note=self.note,
            reminder=self.reminder,
        )


@dataclass(frozen=True)
class Outcome:
    """One thing that happens, if its still unknown `conditions` hold.

    Attributes:
        clause: What the table says.
        words: Its `text`, with marks for the names and the rolls.
        lead: The start of those, which comes from the clauses that fell back to it.
        reason: Its `ruling_text`, likewise.
        ruling: Whether any step to it was wholly a ruling.
        partly_ruled: Whether it has a reason that is about more than an input's default.
        via: The ids of the results that led here.
        beside: Those of its `rolls` that neither its texts nor its effects hold.
        unrolled: The rolls that are left to the game master, each with what to roll.
        picked: Those whom it befalls.
        chained: The chained rolls that it made.
        cause: The chained roll that led to it.
        heading: Its column, where an answer shows several.
        usual: Whether it happens where each of its conditions is as it usually is.
    """

    id: str
    title: str | None
    conditions: Facts
    clause: Clause = field(repr=False)
    words: str
    lead: str
    reason: str
    ruling: bool
    via: tuple[str, ...]
    rolls: tuple[Roll, ...]
    effects: tuple[RolledEffect, ...]
    beside: tuple[Roll, ...]
    unrolled: tuple[tuple[FollowUp, str], ...]
    picked: tuple[Picked, ...]
    chained: tuple[ChainedRoll, ...] = ()
    cause: ChainedRoll | None = None
    heading: str = ""
    partly_ruled: bool = False
    usual: bool = field(default=True, compare=False)

    @property
    def text(self) -> str:
        return str(self.words)

    @property
    def ruling_text(self) -> str | None:
        return str(self.reason) or None

    @property
    def kinds(self) -> tuple[str, ...]:
        return self.clause.kinds

    @property
    def kind(self) -> str | None:
        return next(iter(self.kinds), None)

    @property
    def ends(self) -> tuple[str, ...]:
        return self.clause.ends

    @property
    def target_ends(self) -> tuple[str, ...]:
        return self.clause.target_ends

    @property
    def record(self) -> Json:
        names = {each.only_name: {"value": Name(each.only_name or "")} for each in self.picked}
        return {
            "id": self.id,
            "title": self.title,
            "if": dict(self.conditions),
            "text": self.words,
            "kind": self.kind,
            "kinds": list(self.kinds),
            "ruling": self.ruling,
            "ruling_text": self.reason or None,
            "rolls": [roll.to_json() | names.get(str(roll.value), {}) for roll in self.rolls],
            "effects": [effect.record for effect in self.effects],
            "ends": list(self.ends),
            "via": list(self.via),
            **without_empty(usual=self.usual, target_ends=list(self.target_ends)),
        }


@dataclass(frozen=True)
class Fumble:
    """The whole answer: the author's cell as `result`, and what comes of it as `outcomes`.

    Most of its fields are the keys of its JSON, where `in_hand` and `overruled` make `ended`.

    Attributes:
        usual: Whether each open fact usually holds.
        defaulted: The inputs for which a roll took the table's default.
        faces: Every die as it fell.
    """

    system: str
    column: Mapping[str, str]
    roll: TableRoll | None
    result: Result
    outcomes: tuple[Outcome, ...] = ()
    who: str | None = None
    weapon: str | None = None
    target: str | None = None
    confirm: ConfirmingRoll | None = None
    confirm_skipped: bool = False
    remembered: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()
    scene: tuple[str, ...] = ()
    counted: Mapping[str, int] = NOTHING
    in_hand: tuple[str, ...] = ()
    overruled: tuple[str, ...] = ()
    usual: Facts = NOTHING
    defaulted: tuple[str, ...] = ()
    faces: tuple[Face, ...] = field(default=(), compare=False, repr=False)
    critical: bool = False

    @property
    def is_confirmed(self) -> bool:
        """Whether it stands, as it does where there was no confirming roll."""
        return self.confirm is None or self.confirm.confirmed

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
        return list(dict.fromkeys(each for outcome in self.leading for each in outcome.picked))

    @property
    def chained(self) -> list[ChainedRoll]:
        return [roll for outcome in self.outcomes for roll in outcome.chained]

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
        body: Json = without_marks(self.record)
        return body

    @property
    def record(self) -> Json:
        """Its JSON with the marks still in the texts, by which a log follows a rename."""
        return {
            "system": self.system,
            "column": dict(self.column),
            "roll": self.roll and self.roll.to_json(),
            "result": {"id": self.result.id, "title": self.result.title},
            "outcomes": [outcome.record for outcome in self.outcomes],
        } | without_empty(
            critical=self.critical,
            who=self.who,
            weapon=self.weapon,
            target=self.target,
            confirm=self.confirm and self.confirm.to_json(),
            confirm_skipped=self.confirm_skipped,
            remembered=list(self.remembered),
            implied=list(self.implied),
            scene=list(self.scene),
            counted=dict(self.counted),
            ended=[*self.in_hand, *self.overruled],
        )


class OtherWay(NamedTuple):
    """A weapon or a column that a guess ruled out, and the `word` that picks it.

    `fumble` is what the same dice come to then, or None if they do not say, as when it `needs` an
    input that was not given, or is a weapon that was passed over since it `is_broken`.
    """

    word: str
    is_a_weapon: bool
    fumble: Fumble | None = None
    needs: str = ""
    is_broken: bool = False
