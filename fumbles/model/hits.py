"""Tells a chart of critical hits from one of fumbles by its names, where no key says which."""

import re
from collections.abc import Sequence

from fumbles.model.effects import TARGET, WHO
from fumbles.model.tables import Reading

_OF_HITS = (
    r"(?i)(?<![a-z])crit(?:ical)?(?:s|[ _-]?hits?)?(?![a-z]|[ _-](?:miss(?!ile)|fail|fumble))"
    r"|(?<![a-z])nat(?:ural)?[ _-]?20"
)
_OF_FUMBLES = r"(?i)fumbl|miss(?!ile|ion)|fail|botch|mishap|(?<![a-z])nat(?:ural)?[ _-]?1(?!\d)"
# Whoever rolls on "Critical wounds" may be the one who is wounded.
_OF_WOUNDS = r"(?i)injur|wound"


def sufferers(
    title: str, reading: Reading | None, file: str, headings: Sequence[str]
) -> dict[str, str | None]:
    """Whom a row that names nobody is about, under each of a chart's `headings` and under "".

    That is the one who rolled, their target, or None if it could be either. The nearest of the
    chart's names decides, from its title outwards to its file's.
    """
    further = [" ".join(reading.headers), *reading.under] if reading else []
    names = [" ".join([title, *headings]), *further, file]
    usual = next(iter(_sufferers_by(names).values()), WHO)
    their_own = _sufferers_by(headings)
    are_opposite = {WHO, TARGET}.issubset(their_own.values())
    return dict.fromkeys(["", *headings], usual) | (their_own if are_opposite else {})


def speaks_of_hits(names: Sequence[str]) -> bool:
    """Whether any of a chart's names speaks of critical hits, and of nothing else."""
    return TARGET in _sufferers_by(names).values()


def _sufferers_by(names: Sequence[str]) -> dict[str, str | None]:
    """Those of `names` that speak of fumbles or of critical hits."""
    found: dict[str, str | None] = {}
    for name in names:
        if re.search(_OF_HITS, name):
            is_mixed = re.search(_OF_FUMBLES, name) or re.search(_OF_WOUNDS, name)
            found[name] = None if is_mixed else TARGET
        elif re.search(_OF_FUMBLES, name):
            found[name] = WHO
    return found
