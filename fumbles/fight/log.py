"""The log of past fights, which is read from the deeds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from fumbles.fight import codec
from fumbles.fight.deeds import Deed, Ended, Removed, Renamed, Rolled, Settled
from fumbles.fight.entries import Entry
from fumbles.fight.state import LONGEST_BREAK
from fumbles.model.effects import Facts
from fumbles.resolve.answer import Json
from fumbles.resolve.names import is_one_of
from fumbles.text import fold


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
        match deed:
            case Settled(facts=facts):
                for name in deed.names:
                    now = fold(self.renamed.get(fold(name), name))
                    self.settled[now] = {**self.settled.get(now, {}), **facts}
            case Ended(foes=foes) | Removed(foes=foes):
                if isinstance(deed, Ended):
                    self.settled = {}
                for foe in map(fold, foes):
                    # A later namesake is someone else.
                    self.renamed.pop(foe, None)
                    self.have_left.add(foe)
            case Renamed(renamed=renamed):
                for old, new in reversed(renamed.items()):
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
        if isinstance(deed, Rolled) and deed.entry:
            if not is_corrected:
                fight.entries.insert(0, afterwards.logged(deed.entry, deed))
            is_corrected = deed.is_a_correction
        if deed.at and deed.round and deed.is_play:
            fight.times.insert(0, deed.at)
        fight.is_over |= isinstance(deed, Ended)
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
