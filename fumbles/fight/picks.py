"""Whom a pick may fall on, by the sides and by who is still in the fight."""

from collections.abc import Mapping
from typing import NamedTuple

from fumbles.answer.names import is_one_of, owner_of
from fumbles.fight.naming import is_a_group, names_in
from fumbles.fight.state import Combatant, Fight
from fumbles.model import Facts, Table
from fumbles.resolve.situation import Candidate, Candidates, Situation

Names = Mapping[str, Candidates]
"""Whom each names input may stand for."""


class Pools(NamedTuple):
    """The `names` for each input, and the `facts` that deny those for which everyone is out."""

    names: Names
    facts: Facts


def pools(fight: Fight, table: Table, said: Situation, remembered: Names) -> Pools:
    """Whom the names inputs stand for where the roll names nobody for them."""
    roller = fight.person(said.person or "")
    everyone = {**_names_from_sides(fight, table, roller), **as_people(fight, remembered)}
    # Someone who went down from this very blow is still the one whom it hit, in a correction.
    picked_before = [str(face.value) for face in said.faces if not face.dice]
    out = [name for name in fight.out if not is_one_of(name, picked_before)]
    if not out:
        return Pools(everyone, facts={})

    names = {}
    facts = {}
    for role, candidates in everyone.items():
        others = [each for each in candidates if not is_one_of(said.target or "", [each.name])]
        names[role] = tuple(each for each in others if not is_one_of(each.name, out))
        if others and not names[role]:
            facts[role] = False
    return Pools(names, facts)


def as_people(fight: Fight, names: Names) -> Names:
    """`names`, with each of a group such as `rat1-3`, and the owner in place of a known weapon."""
    return {
        role: tuple(person for each in candidates for person in _people_in(fight, each))
        for role, candidates in names.items()
    }


def _people_in(fight: Fight, candidate: Candidate) -> list[Candidate]:
    names = [candidate.name]
    if is_a_group(fight, candidate.name):
        names = names_in(fight, candidate.name)
    people = [owner_of(name) if fight.knows(name) else name for name in names]
    return [candidate._replace(name=name) for name in people]


def _names_from_sides(fight: Fight, table: Table, roller: Combatant) -> dict[str, Candidates]:
    """Whom each names input that has a `from` may stand for."""
    others = [each for each in fight.people if each.side and each.name != roller.name]
    names = {}
    for name, given in table.inputs.items():
        if given.among:
            belonging = [each for each in others if _is_among(given.among, each, roller)]
            names[name] = tuple(Candidate(each.name, among=given.among) for each in belonging)
    return names


def _is_among(sides: str, other: Combatant, roller: Combatant) -> bool:
    if sides == "anyone":
        return True
    if roller.side is None:
        return False
    if sides == "allies":
        return other.side == roller.side
    return other.side != roller.side
