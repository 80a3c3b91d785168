"""What a fight knows about a roll before it is made, and which rolls it does not allow.

What is typed beats the scene, which beats an effect, which beats what is remembered, which beats
the table's defaults. What a chosen column assumes ranks with the words that chose it, but always
beats an effect.
"""

from fumbles.answer import Fumble
from fumbles.answer.names import as_spoken, full_name, weapon_in
from fumbles.errors import FightError, UsageError
from fumbles.fight.attacks import Attack
from fumbles.fight.bearing import Bearing
from fumbles.fight.kinds import said_by_the_column
from fumbles.fight.naming import known
from fumbles.fight.picks import as_people, pools
from fumbles.fight.state import Fight
from fumbles.fight.weapons import is_a_weapons
from fumbles.hints import Command
from fumbles.model import WEAPON, Table
from fumbles.resolve.situation import Memory, Situation, matching_columns
from fumbles.resolve.words import read_remembered
from fumbles.spans import Text


def with_memory(fight: Fight, table: Table, said: Situation) -> Situation:
    """What was `said` of a roll, with all that `fight` knows of it."""
    said = said._replace(names=as_people(fight, said.names))
    if said.who is None:
        return _in_the_scene(fight, table, said)
    attack = Attack.in_fight(fight, table, said)
    effects = Bearing(attack)
    recalled = attack.remembered.also(attack.scene)
    others = pools(fight, table, said, recalled.names)
    facts = {**recalled.facts, **others.facts, **attack.firm_facts}
    memory = Memory(
        recalled=recalled._replace(names=others.names, facts=table.facts_among(facts)),
        from_the_scene=attack.scene.inputs_given,
        likely=effects.likely(),
        totals=effects.totals(),
        outdated=effects.outdated(),
        broken=attack.chosen.broken,
        other_weapons=attack.chosen.others,
    )
    return said._replace(
        who=fight.spelt(said.who),
        weapon=attack.weapon and weapon_in(attack.weapon.record.name),
        target=said.target and fight.spelt(said.target),
        memory=memory,
    )


def for_the_odds(fight: Fight, table: Table, said: Situation) -> Situation:
    """What was `said`, as if the scene and the words of the one whom it names had been too."""
    if said.typed:
        raise UsageError("a rolled number belongs to a roll; leave it out here")
    known(fight, said.person or "")
    situation = with_memory(fight, table, said)
    whole = situation.also(situation.recalled).also(said)
    by_the_column = said_by_the_column(table, whole.choices).items()
    needless = [name for name, holds in whole.facts.items() if (name, holds) in by_the_column]
    return whole.without(needless)._replace(memory=None)


def check_needs(fight: Fight, table: Table, fumble: Fumble) -> None:
    """Refuse a roll whose column needs an effect that the roller lacks, or forbids one they have.

    An effect with a condition may or may not hold, so it stands in the way of nothing.
    """
    person = fight.person(fumble.person or "")
    name = person.name
    effects = list(person.effects)
    if fumble.wielded:
        name = fumble.wielded
        effects = [effect for effect in effects if not is_a_weapons(effect, table)]
        effects += fight.combatant(name).effects
    roller = person.keeping(effects)

    column = matching_columns(table, fumble.column)[0]
    certain = {effect.name for effect in roller.certain}
    for effect, is_needed in column.needs.items():
        if is_needed and effect not in roller.effect_names:
            cause = f"{_bearer_of(effect, name, table)} is not {effect}, which this roll needs"
            raise FightError(f"{cause}; check the name, or leave it out")
        if not is_needed and effect in certain:
            cause = f"{_bearer_of(effect, name, table)} is {effect}, which rules out this roll"
            advice = Text("lift it with '", Command("fight clear"), "'")
            if table.effects[effect].on == WEAPON:
                advice = Text(f"name another weapon, as {person.name}/NAME, or ", advice)
            raise FightError(Text(f"{cause}; ", advice))


def _bearer_of(effect: str, name: str, table: Table) -> str:
    """Whose `effect` it would be, in a roll for `name`."""
    if table.effects[effect].on == WEAPON and not weapon_in(name):
        name = full_name(name, WEAPON)
    return as_spoken(name)


def _in_the_scene(fight: Fight, table: Table, said: Situation) -> Situation:
    """Of a roll with no name, only the scene is known."""
    scene = read_remembered(table, fight.scene)
    if scene == Situation():
        return said
    facts = {**scene.facts, **said_by_the_column(table, said.choices)}
    memory = Memory(scene._replace(facts=facts), from_the_scene=scene.inputs_given)
    return said._replace(memory=memory)
