"""Fights as Markdown, for notes or a chat."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from fumbles.exports.markdown import as_text
from fumbles.fight.effects import Lingering
from fumbles.fight.entries import Entry
from fumbles.fight.log import PastFight
from fumbles.fight.state import Fight
from fumbles.resolve.names import as_spoken, owner_of
from fumbles.text import counted, fold, one_line
from fumbles.wording.fights import called
from fumbles.wording.log import gist_of, headline_of
from fumbles.wording.phrases import occasion, times, totals_text

_MOST_COMMON = 3


def recap(fights: Sequence[PastFight], now: Fight, tallied: Sequence[PastFight]) -> str:
    """Write up `fights` and what is still to be mended, and count the fumbles of `tallied`."""
    blocks = [block for fight in fights for block in _fight(fight)]
    blocks += _to_mend(now)
    blocks += _tally(tallied)
    return "\n\n".join(blocks) + "\n"


def _fight(fight: PastFight) -> list[str]:
    title = f"# Fight {fight.number}"
    if fight.times:
        title += time.strftime(", %Y-%m-%d", time.localtime(fight.times[0]))
    if not fight.entries:
        return [title, "Nobody fumbled."]
    blocks = [title]
    for number, entries in groupby(fight.entries, key=lambda entry: entry.round):
        items = [_item(logged.entry.who, gist_of(logged.entry)) for logged in entries]
        blocks += _section(f"Round {number}", items)
    return blocks


def _to_mend(now: Fight) -> list[str]:
    items = []
    for bearer in now.affected:
        lasting = [effect for effect in bearer.shown if effect.until == "mended"]
        items += [_item(as_spoken(bearer.full_name), _effect(effect)) for effect in lasting]
    return _section("Still to be mended", items)


def _effect(effect: Lingering) -> str:
    text = called(effect) + times(effect.height)
    if effect.totals:
        text += f" ({totals_text(effect.totals)})"
    return text


def _tally(fights: Sequence[PastFight]) -> list[str]:
    """This week's orc1 is not last week's, so the foes who have left are counted as one."""
    by_person: dict[str, list[Entry]] = {}
    by_foes = []
    for logged in (each for fight in fights for each in fight.entries):
        if not (logged.entry.is_a_fumble or logged.entry.is_a_critical_hit):
            continue
        if logged.is_by_a_foe_who_left:
            by_foes.append(logged.entry)
        else:
            by_person.setdefault(fold(owner_of(logged.entry.who)), []).append(logged.entry)
    most_first = sorted(by_person.values(), key=len, reverse=True)
    items = [_item(owner_of(rolls[-1].who), _count_of(rolls)) for rolls in most_first]
    if by_foes:
        items.append(_item("Foes", _count_of(by_foes)))
    return _section(f"Tally over {counted(len(fights), 'fight')}", items)


def _count_of(rolls: Sequence[Entry]) -> str:
    """How many fumbles and critical hits someone had, and which results most often."""
    numbers = Counter(roll.is_a_critical_hit for roll in rolls)
    total = " and ".join(counted(numbers[each], occasion([each])) for each in sorted(numbers))
    every_title = (headline_of(roll).title for roll in rolls)
    titles = Counter(title for title in every_title if title)
    if not titles:
        return total
    common = [title + times(count) for title, count in titles.most_common(_MOST_COMMON)]
    if len(titles) > _MOST_COMMON:
        common.append("...")
    return f"{total} ({', '.join(common)})"


def _section(heading: str, items: Sequence[str]) -> list[str]:
    if not items:
        return []
    return [f"## {heading}", "\n".join(items)]


def _item(name: str, text: str) -> str:
    return f"- **{_escaped(name)}:** {_escaped(text)}"


def _escaped(text: str) -> str:
    # In a chat, @everyone would call everyone.
    return as_text(one_line(text)).replace("@", "\\@")
