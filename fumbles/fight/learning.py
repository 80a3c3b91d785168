"""Which of the words that come up in a roll are remembered, and of whom."""

from collections.abc import Iterable

from fumbles.fight.attacks import Attack
from fumbles.fight.events import Change, OnlyFor
from fumbles.fight.new_words import NewWords
from fumbles.fight.state import Combatant
from fumbles.model import TARGET, WEAPON
from fumbles.resolve.words import read_remembered


def keeper_of(word: str, attack: Attack) -> Combatant | None:
    """The person, the weapon or the target that `word` belongs to, unless it is just the roll's."""
    inputs = [attack.table.inputs[name] for name in _inputs_set_by(word, attack)]
    if not inputs or not all(given.keep for given in inputs):
        return None
    if _only_repeats_an_effect(word, attack):
        return None
    given = inputs[0]
    if given.of == TARGET:
        return attack.target
    if given.of == WEAPON:
        return _keeper_of_a_weapons(given.name, attack)
    if attack.weapon and given.name in attack.weapon.words.inputs_given:
        return attack.weapon.record
    return attack.person.record


def lessons(words: Iterable[str], attack: Attack) -> list[Change]:
    """What remembering `words` changes, for each one whom any of them belongs to."""
    by_keeper: dict[str, list[str]] = {}
    keepers = {}
    for word in words:
        if keeper := keeper_of(word, attack):
            keepers[keeper.name] = keeper
            by_keeper.setdefault(keeper.name, []).append(word)
    return [_lesson(keepers[name], own, attack) for name, own in by_keeper.items()]


def _lesson(keeper: Combatant, words: list[str], attack: Attack) -> Change:
    learned: tuple[str, ...] = ()
    remembered = keeper.words
    for word in words:
        new = NewWords([word], [attack.table])
        learned = new.over(learned)
        remembered = new.over(remembered)
    return Change(
        name=keeper.name,
        learned=learned,
        unlearned=tuple(word for word in keeper.words if word not in remembered),
        only_for=_only_for(learned, attack),
    )


def _keeper_of_a_weapons(name: str, attack: Attack) -> Combatant | None:
    """The damage of a punch must not take the place of the sword's."""
    record = attack.holder.record
    if attack.weapon and not attack.is_the_holders_kind:
        return None
    is_taken = name in read_remembered(attack.table, record.words).inputs_given
    if is_taken and name not in attack.remembered.inputs_given:
        return None
    return record


def _only_for(words: Iterable[str], attack: Attack) -> OnlyFor:
    """What is learned of a weapon that has no name is tied to this kind of attack instead."""
    if attack.weapon:
        return {}
    kind = attack.kind.words
    of_the_weapon = set(attack.table.inputs_of(WEAPON))
    return {word: kind for word in words if of_the_weapon & set(_inputs_set_by(word, attack))}


def _inputs_set_by(word: str, attack: Attack) -> tuple[str, ...]:
    return read_remembered(attack.table, [word]).inputs_given


def _only_repeats_an_effect(word: str, attack: Attack) -> bool:
    """Someone whose shield is still on the ground does not go without one for good."""
    facts = read_remembered(attack.table, [word]).facts
    effects = attack.person.record.effects
    return any(effect.implies.items() & facts.items() for effect in effects)
