"""A roll for someone: what the fight knows goes in, and what befalls them is recorded."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from fumbles.errors import FightError, FumbleError, MissingChoiceError, UsageError
from fumbles.fight.attack import Attack
from fumbles.fight.corrections import corrected
from fumbles.fight.deeds import Deed, Rolled
from fumbles.fight.effects import Lingering, certain, names_of
from fumbles.fight.entries import Entry, Telling, words_to_recall
from fumbles.fight.layers import said_by_the_column
from fumbles.fight.names import known_bearer
from fumbles.fight.party import NewWords
from fumbles.fight.recipes import recipe_for
from fumbles.fight.state import Fight, LastRoll
from fumbles.fight.weapons import AttackKind, inputs_of_the_kind, is_a_weapons, tracks_weapons
from fumbles.marks import Command, Name, Text
from fumbles.model.effects import WEAPON
from fumbles.model.results import fact_words
from fumbles.model.tables import Table
from fumbles.resolve.answer import Fumble, OtherWay, Outcome
from fumbles.resolve.names import as_spoken, full_name, weapon_in
from fumbles.resolve.resolver import roll_fumbles
from fumbles.resolve.situation import Situation, matching_columns
from fumbles.resolve.words import read_remembered
from fumbles.text import distinct


def roll(
    fight: Fight, table: Table, said: Situation, seed: int | None
) -> tuple[Fumble, list[OtherWay]]:
    """Roll for the one whom `said` names, with all that `fight` knows. Nothing is recorded.

    Beside the fumble, this gives what each guess about their weapon or their column ruled out.
    """
    attack = Attack.of(fight, table, said)
    fumble = next(roll_fumbles(table, attack.situation, seed))
    ways = list(_other_ways(attack, fumble))
    if attack.arms.broken and all(way.word != attack.arms.broken for way in ways):
        ways.append(OtherWay(attack.arms.broken, is_a_weapon=True, is_broken=True))
    return fumble, ways


def entry_for(table: Table, fumble: Fumble, tellings: Sequence[Telling]) -> Entry:
    column, *_ = matching_columns(table, fumble.column)
    counts = column.trigger is not None and fumble.is_confirmed
    return Entry.of(
        fumble.record,
        tellings,
        who=Name(fumble.person or ""),
        weapon=fumble.wielded and Name(fumble.wielded),
        target=fumble.target and Name(fumble.target),
        usual=fumble.usual,
        is_a_fumble=counts and not fumble.critical,
        is_a_critical_hit=counts and fumble.critical,
    )


def record(
    fight: Fight,
    table: Table,
    said: Situation,
    fumble: Fumble,
    entry: Entry,
    words: Iterable[str],
    is_a_correction: bool,
) -> Deed:
    """Let `fumble` happen, and remember those of `words` that belong to someone.

    A correction first goes back to how it would be without the last roll.
    """
    uncorrected = fight.rewind() if is_a_correction else None
    attack = Attack.of(fight, table, said)
    situation = attack.situation
    _check_needs(attack, fumble)
    # What was learned of one never passes to another.
    taught = list(uncorrected.lessons().items()) if uncorrected else []
    taught += [(word, "") for word in words]
    lessons = [
        (word, keeper.full_name)
        for word, whose in taught
        if (keeper := attack.keeper_of(word)) and whose in ("", keeper.full_name)
    ]

    last = LastRoll(
        entry.who, recipe_for(table, situation, fumble), entry.came_to, (*fumble.usual,)
    )
    fight.begin_roll(last, fumble.wielded, uncorrected)
    for over in situation.known.outdated:
        fight.bearer(over.bearer).lift([over.effect])
    for outcome in fumble.outcomes:
        # An effect that only may have ended stays, for the game master to clear.
        if set(fact_words(outcome.conditions)).issubset(fumble.implied):
            _end_effects(fight, table, fumble, outcome)
    for word, name in lessons:
        _learn(attack, last, name, word)
    for name, effect in _effects_left(fight, table, fumble, entry):
        fight.inflict(name, effect)
    fight.has_hinted_at_keep |= any(effect.reminder and effect.fades for effect in fumble.effects)
    if uncorrected:
        fight.carry_over(uncorrected)
    names = [str(entry.who), *(str(name) for name, _ in last.left)]
    return Rolled(entry, is_a_correction, names=names)


def for_the_odds(fight: Fight, table: Table, said: Situation) -> Situation:
    """What was `said`, as if the scene and the words of the one whom it names had been too."""
    if said.typed:
        raise UsageError("a rolled number belongs to a roll; leave it out here")
    known_bearer(fight, said.person or "")
    situation = Attack.of(fight, table, said).situation
    whole = situation.also(situation.recalled)
    by_the_column = said_by_the_column(table, whole.choices).items()
    needless = [name for name, holds in whole.facts.items() if (name, holds) in by_the_column]
    return whole.without(needless)._replace(memory=None)


def _other_ways(attack: Attack, fumble: Fumble) -> Iterator[OtherWay]:
    """Each `but` that would undo a guess, and give another result with the same dice."""
    fight, table = attack.fight, attack.table
    again = attack.situation._replace(typed=(), faces=fumble.faces, memory=None)
    for word, new in _ruled_out_by_a_guess(attack, fumble):
        try:
            other_attack = Attack.of(fight, table, corrected(fight, table, again, new))
            other = next(roll_fumbles(table, other_attack.situation, seed=0))
            _check_needs(other_attack, other)
        except MissingChoiceError as missing:
            yield OtherWay(word, bool(new.weapon), needs=missing.name)
        except FumbleError:
            continue
        else:
            its_die, our_die = (each.roll and each.roll.die for each in (other, fumble))
            if other.roll and its_die != our_die and not other.roll.typed:
                yield OtherWay(word, bool(new.weapon))
            elif _clauses_of(other) != _clauses_of(fumble):
                yield OtherWay(word, bool(new.weapon), other)


def _ruled_out_by_a_guess(attack: Attack, fumble: Fumble) -> Iterator[tuple[str, Situation]]:
    """The person's other weapons and their own choices, as far as nothing typed excludes them."""
    table, said = attack.table, attack.said
    own = attack.arms.alone.words.without(said.inputs_given)
    if not attack.situation.is_guessed:
        own = own.without(inputs_of_the_kind(table))
    for weapon, _, kind in attack.arms.weapons if attack.situation.is_guessed else ():
        if weapon != attack.arms.weapon and not kind.clashes_with(AttackKind.of(table, said)):
            yield weapon.name, Situation(weapon=weapon.name)
    for word in distinct(*own.choices.values(), *AttackKind.of(table, own).words):
        if word not in (*fumble.column.values(), *attack.arms.kind.words):
            yield word, read_remembered(table, [word])


def _clauses_of(fumble: Fumble) -> list[object]:
    """What the table says happens, whichever weapon it names and whatever damage is rolled."""
    own = [outcome for outcome in fumble.leading if not outcome.cause]
    return [(outcome.title, outcome.clause) for outcome in own]


def _check_needs(attack: Attack, fumble: Fumble) -> None:
    """Refuse a roll whose column needs an effect that the roller lacks, or forbids one they have.

    An effect with a condition may or may not hold, so it stands in the way of nothing.
    """
    table, person, weapon = attack.table, attack.roller, attack.arms.weapon
    effects: Sequence[Lingering] = person.effects
    if weapon:
        effects = [*(each for each in effects if not is_a_weapons(each, table)), *weapon.effects]
    column, *_ = matching_columns(table, fumble.column)
    for effect, is_needed in column.needs.items():
        is_on_a_weapon = table.effects[effect].on == WEAPON
        whose = as_spoken(
            fumble.wielded or full_name(person.name, WEAPON if is_on_a_weapon else None)
        )
        if is_needed and effect not in names_of(effects):
            cause = f"{whose} is not {effect}, which this roll needs"
            raise FightError(f"{cause}; check the name, or leave it out")
        if not is_needed and effect in names_of(certain(effects)):
            advice = Text("lift it with '", Command("fight clear"), "'")
            if is_on_a_weapon:
                advice = f"name another weapon, as {person.name}/NAME, or " + advice
            raise FightError(f"{whose} is {effect}, which rules out this roll; " + advice)


def _end_effects(fight: Fight, table: Table, fumble: Fumble, outcome: Outcome) -> None:
    person = fight.person(fumble.who or "")
    fight.bearer(fumble.wielded or person.name).lift(outcome.ends)
    # To repair a weapon that has a name leaves the one that has none as it is.
    person.lift([name for name in outcome.ends if table.effects[name].on != WEAPON])
    if fumble.target:
        # The same state may have been given to the target as a word.
        target = fight.person(fumble.target)
        target.lift(outcome.target_ends)
        target.remember(word for word in target.words if word not in outcome.target_ends)


def _learn(attack: Attack, last: LastRoll, name: str, word: str) -> None:
    keeper = attack.fight.enlist(name)
    new = NewWords([word], [attack.table])
    keeper.remember(new.over(keeper.words))
    last.learned = {each: whose for each, whose in last.learned.items() if new.spares(each)}
    for spelt in new.words:
        last.learned[spelt] = Name(name)
        inputs = read_remembered(attack.table, [spelt]).inputs_given
        if not attack.arms.weapon and set(inputs).intersection(attack.table.inputs_of(WEAPON)):
            # What is learned of a weapon that has no name is tied to this kind of attack instead.
            keeper.only_for = keeper.only_for | {spelt: attack.arms.kind.words}


def _effects_left(
    fight: Fight, table: Table, fumble: Fumble, entry: Entry
) -> Iterator[tuple[str, Lingering]]:
    """The effects of every case, each after the full name of its bearer."""
    _, this_round = fight.moment
    roller = str(entry.who)
    if weapon_in(fumble.who or "") and not tracks_weapons(table):
        # On such a table, only rolling for `Bran/pistol` can give a weapon an effect.
        roller = entry.attacker
    for outcome, logged in zip(fumble.outcomes, entry.outcomes, strict=True):
        usual = {name: fumble.usual[name] for name in outcome.conditions}
        case = {"conditions": logged.conditions, "labels": logged.telling.labels, "usual": usual}
        for effect in outcome.effects:
            if effect.lacks_a_bearer:
                continue
            target = fumble.target if effect.per else None
            started = Lingering.of(effect, **case).started(this_round, effect.rounds, target)
            if effect.reminder:
                words = started.note or words_to_recall(logged.telling.text)
                yield effect.person or str(entry.who), replace(started, note=words or None)
            else:
                yield effect.person or roller, started
