"""A fight as Markdown, for notes or a chat."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from fumbles.exports.markdown import as_text
from fumbles.fight.effects import Lingering
from fumbles.fight.events import Rolled
from fumbles.fight.history import PastFight
from fumbles.fight.state import Fight
from fumbles.spans import Aside, joined, replaced
from fumbles.text import counted, fold, one_line
from fumbles.wording.effects import times, totals_text
from fumbles.wording.log import headline_of, text_of
from fumbles.wording.phrases import NOTHING_HAPPENS, as_title

_MOST_COMMON = 3


def recap(fights: Sequence[PastFight], now: Fight, with_tally: bool) -> str:
    """Write up the last of `fights` and what is still to be mended, and perhaps tally them all."""
    blocks = _fight(fights[-1]) + _to_mend(now)
    if with_tally:
        blocks += _tally(fights)
    return "\n\n".join(blocks) + "\n"


def _fight(fight: PastFight) -> list[str]:
    title = f"# Fight {fight.number}"
    if fight.started:
        title += time.strftime(", %Y-%m-%d", time.localtime(fight.started))
    if not fight.entries:
        return [title, "Nobody fumbled."]
    blocks = [title]
    for number, entries in groupby(fight.entries, key=lambda entry: entry.round):
        blocks += _section(f"Round {number}", [_fumble(entry.event) for entry in entries])
    return blocks


def _fumble(roll: Rolled) -> str:
    without_asides = replaced(text_of(roll), Aside, lambda _: "")
    text = joined(as_title(headline_of(roll).title), without_asides)
    return _item(roll.who, text or NOTHING_HAPPENS)


def _to_mend(now: Fight) -> list[str]:
    items = []
    for bearer in now.as_usual().affected:
        lasting = [effect for effect in bearer.effects if effect.until == "mended"]
        items += [_item(bearer.name, _effect(effect)) for effect in lasting]
    return _section("Still to be mended", items)


def _effect(effect: Lingering) -> str:
    text = effect.name + times(effect.height)
    if effect.totals:
        text += f" ({totals_text(effect.totals)})"
    return text


def _tally(fights: Sequence[PastFight]) -> list[str]:
    by_person: dict[str, list[Rolled]] = {}
    for fight in fights:
        for entry in fight.entries:
            by_person.setdefault(fold(entry.event.who), []).append(entry.event)
    most_first = sorted(by_person.values(), key=len, reverse=True)
    items = [_item(rolls[-1].who, _count_of(rolls)) for rolls in most_first]
    return _section(f"Tally over {counted(len(fights), 'fight')}", items)


def _count_of(rolls: Sequence[Rolled]) -> str:
    """How often someone fumbled, and how they did so most."""
    total = counted(len(rolls), "fumble")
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
