"""What a fight knows about a roll before it is made, and what it keeps of it afterwards."""

from collections.abc import Iterable, Sequence

from fumbles.answer import Fumble, RolledEffect
from fumbles.errors import FightError, command
from fumbles.fight.events import Gain, Lingering, Rolled, Told
from fumbles.fight.state import Combatant, Fight
from fumbles.model import TARGET, Facts, Table
from fumbles.resolve.situation import Situation, Weighted, matching_columns
from fumbles.resolve.words import read_remembered
from fumbles.text import fold
from fumbles.wording.answers import told
from fumbles.wording.cases import fact_labels

STALE_SECONDS = 6 * 60 * 60


def idle_hours(fight: Fight, now: int) -> int | None:
    """How long a fight has stood still, if that is so long that it was probably never ended."""
    idle = now - fight.last_step if fight.round and fight.last_step else 0
    return idle // 3600 if idle > STALE_SECONDS else None


def in_fight(fight: Fight, table: Table, situation: Situation) -> Situation:
    """`situation`, with all that is remembered of the one who fumbled or follows from an effect."""
    roller = fight.combatant(situation.who or "")
    # `Bran/pistol` has effects of its own, but Bran's side and words.
    owner = fight.combatant(roller.name.partition("/")[0])
    words = roller.words if owner == roller else owner.words + roller.words
    remembered = read_remembered(table, words)
    names = {
        name: _from_sides(fight, roller if roller.side else owner, given.among)
        for name, given in table.inputs.items()
        if given.among
    }
    return situation._replace(
        who=roller.name,
        target=situation.target and fight.combatant(situation.target).name,
        implied=_implied(roller, table),
        remembered=remembered._replace(names={**names, **remembered.names}),
    )


def check_needs(roller: Combatant, table: Table, fumble: Fumble) -> None:
    """An effect with a condition may or may not hold, so it stands in the way of nothing."""
    name = roller.name
    for effect, wanted in matching_columns(table, fumble.column)[0].needs.items():
        if wanted and effect not in roller.effect_names:
            raise FightError(
                f"{name} is not {effect}, which this roll needs; check the name, or leave it out"
            )
        if not wanted and any(each.name == effect for each in roller.certain):
            raise FightError(
                f"{name} is {effect}, which rules out this roll; "
                f"use another name, or lift it with '{command('fight clear')}'"
            )


def deciding_facts(table: Table, fumble: Fumble) -> list[str]:
    """The open facts that are worth asking for: they decide an effect, or will be remembered."""
    return [
        name
        for outcome in fumble.outcomes
        for name in outcome.conditions
        if outcome.effects or outcome.ends or table.inputs[name].keep
    ]


def worth_asking(table: Table, fumble: Fumble) -> list[str]:
    """What a settled fumble lacks: dice that will be remembered, and a target to bear an effect."""
    if any(outcome.conditions for outcome in fumble.outcomes):
        return []
    needs_target = any(effect.on == TARGET for effect in without_a_bearer(fumble))
    return [name for name in fumble.missing if table.inputs[name].keep] + (
        [TARGET] if needs_target else []
    )


def without_a_bearer(fumble: Fumble) -> list[RolledEffect]:
    """The effects that fall on someone who was not named, and so cannot be tracked."""
    effects = (effect for outcome in fumble.outcomes for effect in outcome.effects)
    return [effect for effect in effects if effect.on and not effect.person]


def rolled(table: Table, fumble: Fumble, who: str, learned: Sequence[str] = ()) -> Rolled:
    outcomes = fumble.outcomes
    gains = [
        _gain(table, effect, outcome.conditions)
        for outcome in outcomes
        for effect in outcome.effects
        if effect.person or not effect.on
    ]
    # An effect that only may have ended stays, for the game master to clear.
    ends = [name for each in outcomes if not each.conditions for name in each.ends]
    words = [
        Told(told(each), fact_labels(table, each.conditions), each.telling.link is not None)
        for each in outcomes
    ]
    record = {**fumble.to_json(), "who": who}
    return Rolled(who, fumble.target, (*gains,), (*ends,), record, (*words,), (*learned,))


def near_name(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is one slip away from. Names that differ in a number are not."""
    typed = fold(name)
    spellings = {fold(each): each for each in known}
    if typed in spellings or len(typed) < 3 or "/" in typed:
        return None
    near = (
        each
        for key, each in spellings.items()
        if _one_slip_apart(typed, key) and _without_digits(typed) != _without_digits(key)
    )
    return next(near, None)


def _gain(table: Table, effect: RolledEffect, conditions: Facts) -> Gain:
    lingering = Lingering(
        name=effect.name,
        until=effect.until,
        totals=effect.totals,
        stacks=effect.stacks,
        implies=effect.implies,
        note=effect.marked_note,
        each_round=effect.each_round,
        ends_when=effect.ends_when,
        conditions=conditions,
        labels=fact_labels(table, conditions),
    )
    return Gain(lingering, effect.per_target, effect.rounds, effect.person)


def _implied(roller: Combatant, table: Table) -> Facts:
    """An effect that was added by hand, or in another table, implies what this table says."""
    implied: dict[str, bool] = {}
    for effect in roller.certain:
        implied |= table.effects[effect.name].implies if effect.name in table.effects else {}
        implied |= effect.implies
    return {name: holds for name, holds in implied.items() if name in table.inputs}


def _from_sides(fight: Fight, roller: Combatant, among: str) -> Weighted:
    def belongs(other: Combatant) -> bool:
        if among == "anyone":
            return True
        return roller.side is not None and (other.side == roller.side) == (among == "allies")

    others = (each for each in fight.combatants.values() if each.side and each != roller)
    return tuple((each.name, 1) for each in others if belongs(each))


def _one_slip_apart(one: str, other: str) -> bool:
    """Whether a letter was added, dropped or changed, or two neighbours were swapped."""
    pairs = enumerate(zip(one, other, strict=False))
    same = next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
    a, b = one[same:], other[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[1::-1] == b[:2] and a[2:] == b[2:])


def _without_digits(name: str) -> str:
    return "".join(char for char in name if not char.isdigit()).strip(" -#")
