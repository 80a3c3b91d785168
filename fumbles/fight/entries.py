"""A roll as the store keeps it, so that no later edit to a table can change a past fight.

The typed fields are all that the log reads. Beside them, an entry and each of its outcomes keep
their `json` as it was printed, so a new key needs nothing here. That is read only by `to_json`,
and holds its marks as the signs of `codec.py`.
"""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from fumbles import limits
from fumbles.fight import codec
from fumbles.marks import Text, cut_short, on_one_line, without_asides
from fumbles.model.effects import Facts
from fumbles.model.results import all_hold, still_unknown
from fumbles.resolve.answer import Json, TableRoll, without_empty
from fumbles.resolve.names import full_name, weapon_in


class Telling(Struct, omit_defaults=True):
    """An outcome in sentences, with a label for each of its conditions.

    `cause` numbers the chained roll that led to it, and `heading` names its column where the
    answer showed several.
    """

    text: Text
    labels: dict[str, str] = {}
    cause: int | None = None
    heading: str = ""


def words_to_recall(text: str) -> Text:
    """A roll's words as a fight keeps them: on one line, and with no asides."""
    return cut_short(on_one_line(without_asides(text)), limits.PLAIN_ROW)


class LoggedRoll(Struct, omit_defaults=True):
    label: str
    value: int | str
    typed: bool
    passed: bool | None = None

    def __post_init__(self) -> None:
        if isinstance(self.value, str):
            self.value = codec.from_stored(self.value)


class LoggedEffect(Struct, omit_defaults=True):
    name: str
    totals: dict[str, int] = {}
    person: Text | None = None


class LoggedOutcome(Struct, rename={"conditions": "if"}):
    json: Json
    telling: Telling
    id: str
    title: str | None
    conditions: dict[str, bool]
    text: Text
    rolls: list[LoggedRoll]
    effects: list[LoggedEffect]


class LoggedResult(Struct):
    id: str
    title: str | None


class Entry(Struct, omit_defaults=True):
    """One roll. `who` is always a person, and `weapon` a full name.

    `usual` says how each open fact usually is. A roll such as a repair is logged too, but never
    `is_a_fumble`. Nor is one that `is_a_critical_hit`.
    """

    json: Json
    system: str
    column: dict[str, str]
    roll: TableRoll | None
    result: LoggedResult
    outcomes: list[LoggedOutcome]
    who: Text
    weapon: Text | None
    target: Text | None
    usual: dict[str, bool]
    is_a_fumble: bool
    is_a_critical_hit: bool = False

    @classmethod
    def of(cls, record: Json, tellings: Iterable[object], **besides: object) -> "Entry":
        """The entry for a fumble's `record`, with a `Telling` for each of its outcomes."""
        outcomes = [
            outcome | {"json": outcome, "telling": telling}
            for outcome, telling in zip(record["outcomes"], tellings, strict=True)
        ]
        fields = {"json": record | {"outcomes": []}, "outcomes": outcomes}
        return codec.convert(record | fields | besides, cls)

    @property
    def attacker(self) -> str:
        """The full name of the weapon, or else the one who fumbled."""
        return full_name(self.who, weapon_in(self.weapon or ""))

    @property
    def leading(self) -> list[LoggedOutcome]:
        """The outcomes that are certain, and those of the usual case."""
        return [each for each in self.outcomes if all_hold(each.conditions, self.usual)]

    @property
    def affected(self) -> list[str]:
        """Those on whom it left an effect, each once."""
        effects = (effect for outcome in self.leading for effect in outcome.effects)
        return list(dict.fromkeys(str(effect.person or self.who) for effect in effects))

    @property
    def came_to(self) -> tuple[str, ...]:
        """Its column, and the results of its usual case."""
        return *self.column.values(), *(outcome.id for outcome in self.leading)

    def given(self, facts: Facts) -> "Entry":
        """The roll once `facts` have been settled."""
        outcomes = []
        for outcome in self.outcomes:
            unknown = still_unknown(outcome.conditions, facts)
            if unknown is not None:
                is_usual = bool(self.usual) and all_hold(unknown, self.usual)
                json = outcome.json | {"if": unknown} | without_empty(usual=is_usual)
                outcomes.append(replace(outcome, json=json, conditions=unknown))
        return replace(self, outcomes=outcomes)

    def to_json(self) -> Json:
        """The roll as `roll --json` printed it, with the names that its people now have."""
        body: Json = self.json | {"outcomes": [outcome.json for outcome in self.outcomes]}
        was_typed_whole = weapon_in(body.get("who", ""))
        body |= without_empty(
            who=self.attacker if was_typed_whole else self.who, target=self.target
        )
        if weapon := weapon_in(self.weapon or ""):
            body["weapon"] = weapon
        else:
            # It may have been a slip for a person's name, and been renamed to that since.
            body.pop("weapon", None)
        plain: Json = codec.plain(body)
        return plain
