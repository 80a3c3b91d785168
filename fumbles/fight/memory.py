"""What a fight knows about a roll before it is made, and which rolls it does not allow."""

from fumbles.answer import Fumble
from fumbles.errors import FightError
from fumbles.fight.state import Combatant, Fight
from fumbles.hints import Command
from fumbles.model import Facts, Table
from fumbles.resolve.situation import Candidate, Candidates, Situation, matching_columns
from fumbles.resolve.words import owner_of, read_remembered
from fumbles.spans import Text


def with_memory(fight: Fight, roller: Combatant, table: Table, situation: Situation) -> Situation:
    """`situation`, with all that is remembered of `roller` or follows from an effect."""
    # `Bran/pistol` has effects of its own, but Bran's side and words.
    owner = fight.combatant(owner_of(roller.name))
    if owner != roller:
        words = owner.words + roller.words
    else:
        words = roller.words
    remembered = read_remembered(table, words)

    sided = roller if roller.side else owner
    names = _names_from_sides(fight, table, sided) | dict(remembered.names)

    if situation.target:
        situation = situation._replace(target=fight.combatant(situation.target).name)
    return situation._replace(
        who=roller.name,
        implied=_implied(roller, table),
        likely=_implied(roller.as_usual(), table),
        remembered=remembered._replace(names=names),
    )


def check_needs(roller: Combatant, table: Table, fumble: Fumble) -> None:
    """Refuse a roll whose column needs an effect that the roller lacks, or forbids one they have.

    An effect with a condition may or may not hold, so it stands in the way of nothing.
    """
    column = matching_columns(table, fumble.column)[0]
    certain = {effect.name for effect in roller.certain}
    for effect, is_needed in column.needs.items():
        if is_needed and effect not in roller.effect_names:
            cause = f"{roller.name} is not {effect}, which this roll needs"
            raise FightError(f"{cause}; check the name, or leave it out")
        if not is_needed and effect in certain:
            cause = f"{roller.name} is {effect}, which rules out this roll"
            advice = Text("use another name, or lift it with '", Command("fight clear"), "'")
            raise FightError(Text(f"{cause}; ", advice))


def _implied(roller: Combatant, table: Table) -> Facts:
    """An effect that was added by hand, or in another table, implies what this table says."""
    implied: dict[str, bool] = {}
    for effect in roller.certain:
        if effect.name in table.effects:
            implied.update(table.effects[effect.name].implies)
        implied.update(effect.implies)
    return {name: holds for name, holds in implied.items() if name in table.inputs}


def _names_from_sides(fight: Fight, table: Table, roller: Combatant) -> dict[str, Candidates]:
    """Whom each names input that has a `from` may stand for."""
    others = [each for each in fight.combatants.values() if each.side and each != roller]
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
