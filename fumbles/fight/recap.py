"""A fight as Markdown, for notes or a chat."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from fumbles.answer import marks
from fumbles.answer.marks import stretches
from fumbles.exports.markdown import as_text
from fumbles.fight.history import Logged, PastFight
from fumbles.fight.state import Fight
from fumbles.text import counted, fold, one_line, sentence
from fumbles.wording.cases import NOTHING_HAPPENS, joined
from fumbles.wording.effects import times, totals_text

_MOST_COMMON = 3


def recap(fights: Sequence[PastFight], now: Fight, with_tally: bool) -> str:
    """The last of `fights` and what is still to be mended, and perhaps a tally over them all."""
    blocks = [*_fight(fights[-1]), *_to_mend(now), *(_tally(fights) if with_tally else [])]
    return "\n\n".join(blocks) + "\n"


def _fight(fight: PastFight) -> list[str]:
    date = time.strftime(", %Y-%m-%d", time.localtime(fight.started)) if fight.started else ""
    blocks = [f"# Fight {fight.number}{date}"]
    for number, entries in groupby(fight.entries, key=lambda entry: entry.round):
        blocks += [f"## Round {number}", "\n".join(map(_fumble, entries))]
    return blocks if fight.entries else [*blocks, "Nobody fumbled."]


def _fumble(entry: Logged) -> str:
    title, _ = entry.titles
    text = "".join(text for text, kinds in stretches(entry.text) if marks.ASIDE not in kinds)
    said = joined(title and sentence(title), text) or NOTHING_HAPPENS
    return f"- **{_text(entry.event.who)}:** {_text(said)}"


def _to_mend(now: Fight) -> list[str]:
    lines = [
        f"- **{_text(bearer.name)}:** {_text(effect.name)}"
        + times(effect.height)
        + (f" ({_text(totals_text(effect.totals))})" if effect.totals else "")
        for bearer in now.affected
        for effect in bearer.effects
        if effect.until == "mended"
    ]
    return ["## Still to be mended", "\n".join(lines)] if lines else []


def _tally(fights: Sequence[PastFight]) -> list[str]:
    people: dict[str, list[Logged]] = {}
    for entry in (entry for fight in fights for entry in fight.entries):
        people.setdefault(fold(entry.event.who), []).append(entry)
    lines = []
    for entries in sorted(people.values(), key=len, reverse=True):
        titles = Counter(filter(None, (entry.titles[0] for entry in entries)))
        common = [title + times(count) for title, count in titles.most_common(_MOST_COMMON)]
        detail = f" ({', '.join(common)}{', ...' * (len(titles) > _MOST_COMMON)})" if titles else ""
        total = counted(len(entries), "fumble") + detail
        lines.append(f"- **{_text(entries[-1].event.who)}:** {_text(total)}")
    return [f"## Tally over {counted(len(fights), 'fight')}", "\n".join(lines)] if lines else []


def _text(text: str) -> str:
    # In a chat, @everyone would call everyone.
    return as_text(one_line(text)).replace("@", "\\@")
