"""What the store keeps of each step besides the state, and the log that is read from that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from fumbles import limits
from fumbles.fight import codec
from fumbles.fight.effects import Lingering
from fumbles.fight.state import LONGEST_BREAK, Fight
from fumbles.marks import Text, cut_short, on_one_line, without_asides
from fumbles.model.effects import Facts
from fumbles.model.results import all_hold, still_unknown
from fumbles.resolve.answer import Json, Roll, TableRoll
from fumbles.resolve.names import full_name, is_one_of, weapon_in
from fumbles.text import fold

StepKind = Literal[
    "roll", "but", "next", "effect", "keep", "scene", "out",
    "back", "clear", "clear-one", "settle", "rest", "end", "add", "remove", "rename",
]  # fmt: skip

# The times of these tell when a fight was played.
_IN_PLAY = ("roll", "but", "next", "effect", "keep", "scene", "out")


class LoggedRoll(Struct, omit_defaults=True, forbid_unknown_fields=True, rename={"goal": "pass"}):
    """One of an outcome's further rolls, with the keys of its JSON."""

    label: str
    value: int | str
    typed: bool
    detail: str
    goal: str | None = None
    passed: bool | None = None
    natural: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.value, str):
            self.value = codec.from_stored(self.value)


class LoggedWords(Struct, omit_defaults=True):
    """An outcome in words, with a label for each of its conditions.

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


class LoggedOutcome(
    Struct,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    rename={"conditions": "if"},
):
    """An outcome, with the keys of its JSON and its `telling`."""

    id: str
    title: str | None
    conditions: dict[str, bool]
    text: Text
    kind: str | None
    kinds: list[str] | None = None
    ruling: bool
    ruling_text: Text | None
    rolls: list[LoggedRoll]
    effects: list[dict[str, Any]]
    ends: list[str]
    via: list[str] | None = None
    usual: bool = False
    target_ends: list[str] = []
    telling: LoggedWords


class LoggedResult(Struct):
    """The author's result."""

    id: str
    title: str | None


class Entry(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A roll as it was resolved, so that no later edit to a table can change a past fight.

    It has the keys of the roll's JSON, but `who` is always a person and `weapon` a full name. It
    `is_with_a_slash` if the two were typed as one. `usual` says how each open fact usually is. A
    roll such as a repair is logged too, but never `is_a_fumble`.
    """

    system: str
    column: dict[str, str]
    roll: TableRoll | None
    result: LoggedResult
    outcomes: list[LoggedOutcome]
    who: Text
    weapon: Text | None = None
    target: Text | None = None
    confirm: dict[str, int | bool] = {}
    confirm_skipped: bool = False
    remembered: list[str] = []
    implied: list[str] = []
    scene: list[str] = []
    counted: dict[str, int] = {}
    ended: list[str] = []
    is_with_a_slash: bool = False
    usual: dict[str, bool] = {}
    is_a_fumble: bool = True

    @property
    def attacker(self) -> str:
        """The full name of the weapon, or else the one who fumbled."""
        return full_name(self.who, weapon_in(self.weapon or ""))

    @property
    def leading(self) -> list[LoggedOutcome]:
        """The outcomes that are certain, and those of the usual case."""
        return [each for each in self.outcomes if all_hold(each.conditions, self.usual)]

    @property
    def befallen(self) -> list[str]:
        """Those on whom it left an effect, each once."""
        effects = (effect for outcome in self.leading for effect in outcome.effects)
        return list(dict.fromkeys(codec.plain(each.get("person", self.who)) for each in effects))

    @property
    def upshot(self) -> tuple[str, ...]:
        """Its column, and the results that it came to."""
        return *self.column.values(), *(outcome.id for outcome in self.leading)

    def given(self, facts: Facts) -> "Entry":
        outcomes = []
        for outcome in self.outcomes:
            unknown = still_unknown(outcome.conditions, facts)
            if unknown is not None:
                is_usual = outcome.usual or (bool(self.usual) and all_hold(unknown, self.usual))
                outcomes.append(replace(outcome, conditions=unknown, usual=is_usual))
        return replace(self, outcomes=outcomes)

    def to_json(self) -> Json:
        """The roll as `roll --json` printed it."""
        body: Json = codec.plain(
            replace(
                self,
                who=Text(self.attacker) if self.is_with_a_slash else self.who,
                weapon=Text(weapon_in(self.weapon or "") or "") or None,
                is_with_a_slash=False,
                usual={},
                is_a_fumble=True,
            )
        )
        for outcome in body["outcomes"]:
            del outcome["telling"]
        return body


class Due(Struct):
    """What an effect did at the start of a round: its `text` with the dice rolled, or its `save`.

    With neither, the save lacked a number. The effect `stays` if its bearer has it a second time,
    with no save.
    """

    bearer: str
    effect: Lingering
    text: Text | None = None
    save: Roll | None = None
    stays: bool = False


class Deed(Struct, omit_defaults=True):
    """What a step was.

    Attributes:
        names: The people and weapons that it was about.
        what: The effect that it was about, if one.
        minutes: How long a rest took.
        facts: Those that it settled.
        renamed: Each new full name, by the old one.
        foes: Those who left with it.
        entry: The roll that it made.
        due: What came due in the round that it began.
        at: Its time, in seconds since 1970.
        fight: The number of the fight in or after which it was taken.
        round: The round after it.
        follows: The id of the latest roll with no name at that time.
    """

    kind: StepKind
    names: list[str] = []
    what: str = ""
    minutes: int = 0
    facts: dict[str, bool] = {}
    renamed: dict[str, str] = {}
    foes: list[str] = []
    entry: Entry | None = None
    due: list[Due] = []
    at: int | None = None
    fight: int = 0
    round: int | None = None
    follows: str = ""

    def stamp(self, after: Fight, at: int | None) -> None:
        """Note when the step was taken, here and in the fight `after` it."""
        self.at, self.fight, self.round = at, after.number, after.round
        if self.is_in_play:
            after.played_at = at

    @property
    def is_in_play(self) -> bool:
        """Whether it shows that a fight was being played."""
        return self.round is not None and self.kind in _IN_PLAY


class Step(NamedTuple):
    """A step that was taken or taken back, and the fight on each side of that."""

    deed: Deed
    before: Fight
    after: Fight

    @property
    def new_names(self) -> list[str]:
        """The full names of the people and weapons that were not known before it."""
        known = set(map(fold, self.before.names))
        return [name for name in self.after.names if fold(name) not in known]


class Logged(NamedTuple):
    """One fumble in a log, as it turned out."""

    entry: Entry
    round: int | None
    at: int | None
    is_by_a_foe_who_left: bool

    def to_json(self) -> Json:
        """The fumble as `fight log --json` prints it."""
        return {"round": self.round, **self.entry.to_json()}


@dataclass
class PastFight:
    """The log of one fight, and the `times` of its steps in play."""

    number: int
    entries: list[Logged] = field(default_factory=list)
    times: list[int] = field(default_factory=list)
    is_over: bool = False


class _Afterwards:
    """What the later steps made of each name, while a log is read from its end to its start."""

    def __init__(self) -> None:
        self.renamed: dict[str, str] = {}
        self.have_left: set[str] = set()
        self.settled: dict[str, Facts] = {}

    def pass_back_over(self, deed: Deed) -> None:
        """Go to the moment before `deed`."""
        if deed.kind == "end":
            self.settled = {}
        if deed.kind == "settle":
            for name in deed.names:
                now = fold(self.renamed.get(fold(name), name))
                self.settled[now] = {**self.settled.get(now, {}), **deed.facts}
        for foe in map(fold, deed.foes):
            # A later namesake is someone else.
            self.renamed.pop(foe, None)
            self.have_left.add(foe)
        for old, new in reversed(deed.renamed.items()):
            self.renamed[fold(old)] = self.renamed.get(fold(new), new)
            if fold(new) in self.have_left:
                self.have_left.add(fold(old))
            else:
                self.have_left.discard(fold(old))

    def logged(self, entry: Entry, deed: Deed) -> Logged:
        """The roll that `deed` made, as it turned out."""
        has_left = is_one_of(entry.who, self.have_left)
        if self.renamed:
            entry = codec.renamed(entry, self.renamed)
        if facts := self.settled.get(fold(entry.who)):
            entry = entry.given(facts)
        return Logged(entry, deed.round, deed.at, has_left)


def history(deeds: Sequence[Deed]) -> list[PastFight]:
    """The log of each fight that `deeds` tell of. A correction stands for its roll."""
    fights = {deed.fight: PastFight(deed.fight) for deed in deeds if deed.fight}
    afterwards = _Afterwards()
    is_corrected = False
    for deed in reversed(deeds):
        fight = fights.get(deed.fight) or PastFight(0)
        if deed.entry:
            if not is_corrected:
                fight.entries.insert(0, afterwards.logged(deed.entry, deed))
            is_corrected = deed.kind == "but"
        if deed.at and deed.is_in_play:
            fight.times.insert(0, deed.at)
        fight.is_over |= deed.kind == "end"
        afterwards.pass_back_over(deed)
    return list(fights.values())


def last_evening(fights: Sequence[PastFight]) -> list[PastFight]:
    """What was fought since the last long pause. A fight that was left open spans two evenings."""
    times = [at for fight in fights for at in fight.times]
    if not times:
        return list(fights[-1:])
    resumed = [later for earlier, later in pairwise(times) if later - earlier >= LONGEST_BREAK]
    start = resumed[-1] if resumed else times[0]
    evening = []
    for fight in fights:
        if since := [at for at in fight.times if at >= start]:
            entries = [entry for entry in fight.entries if (entry.at or 0) >= start]
            evening.append(PastFight(fight.number, entries, since, fight.is_over))
    return evening
