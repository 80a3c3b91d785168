"""`keep`: pins a roll on someone under its own title and words, whatever language they are in."""

from collections.abc import Sequence
from dataclasses import replace

from fumbles.errors import FightError
from fumbles.fight.effects import Lingering
from fumbles.fight.events import Rolled
from fumbles.fight.history import PastFight
from fumbles.hints import Command
from fumbles.spans import Aside, Text, parts_in, replaced
from fumbles.text import name_from, shortened
from fumbles.wording.log import headline_of, text_of

_LONGEST_NOTE = 400


def last_roll_of(fights: Sequence[PastFight]) -> Rolled:
    """The roll that `keep` means. It is an error if the fight that is on has none."""
    if fights and fights[-1].entries and not fights[-1].is_over:
        return fights[-1].entries[-1].event
    advice = Text("roll with a name, such as who=Bran, or use '", Command("fight effect"), "'")
    raise FightError(Text("this fight has no roll to keep; ", advice))


def name_for(roll: Rolled) -> str:
    """The roll's title as one word. Without a title, its first words will do."""
    title = headline_of(roll).title
    return name_from(title or "") or name_from(_words_of(roll)) or "fumble"


def with_its_words(effect: Lingering, roll: Rolled) -> Lingering:
    """`effect`, with what the roll came to as its note.

    It takes the place of any effect of its name that the roll left, so it keeps those totals.
    """
    totals: dict[str, int] = {}
    for gain in roll.gains:
        if gain.name == effect.name:
            totals.update(gain.totals)
    words = _words_of(roll)
    if len(words) > _LONGEST_NOTE:
        words = shortened(words, _LONGEST_NOTE)
    return replace(effect, note=words or None, totals={**totals, **effect.totals})


def _words_of(roll: Rolled) -> str:
    """On one line, and without the dice behind each number. Its names can still be renamed."""
    words = replaced(text_of(roll), Aside, lambda _: "")
    parts = (
        part if isinstance(part, Text) else part.replace("\n", " ") for part in parts_in(words)
    )
    return Text(*parts)
