"""A roll with a name, which is recorded in the fight."""

from fumbles.answer import Fumble
from fumbles.catalog.home import store_path
from fumbles.cli import screen
from fumbles.cli.answering import show_answer
from fumbles.cli.views.fight import standing
from fumbles.dice import DiceSource
from fumbles.errors import StoreError
from fumbles.fight import steps
from fumbles.fight.events import rolled
from fumbles.fight.state import Combatant, state
from fumbles.fight.store import Store
from fumbles.model import Input, Table
from fumbles.resolve.resolver import Resolver
from fumbles.resolve.situation import Situation

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "": None}


def roll_in_fight(table: Table, situation: Situation, source: DiceSource, as_json: bool) -> None:
    store = Store(store_path())
    combatant, trouble = Combatant(situation.who or ""), None
    try:
        combatant = state(store.latest()).combatant(combatant.name)
    except StoreError as error:
        trouble = error
    facts = {**combatant.implied, **situation.facts}
    resolver = Resolver(table, situation._replace(facts=facts, who=combatant.name))
    fumble = resolver.fumble(source)
    if trouble:
        show_answer(resolver, fumble, as_json)
        raise _not_recorded(trouble)
    needs = resolver.column.needs
    steps.check_needs(combatant, needs)

    # With nothing to ask, recording comes first: a refusal then shows no answer, and a closed
    # pipe loses no roll.
    asks = bool(_deciding_facts(fumble)) and screen.is_interactive() and not as_json
    if asks:
        show_answer(resolver, fumble, as_json)
        fumble = _settled(table, fumble)
    try:
        fight = steps.record(store, rolled(fumble, combatant.name), needs).after
    except StoreError as error:
        trouble = error
    if not asks:
        show_answer(resolver, fumble, as_json)
    if trouble:
        raise _not_recorded(trouble)
    if not as_json:
        width = screen.width(screen.UNLIMITED)
        screen.show(standing(fight.combatant(combatant.name), fight.round or 1, width))


def _not_recorded(trouble: StoreError) -> StoreError:
    return StoreError(f"this roll was not recorded: {trouble}")


def _deciding_facts(fumble: Fumble) -> list[str]:
    lasting = (outcome for outcome in fumble.outcomes if outcome.effects or outcome.ends)
    return [name for outcome in lasting for name in outcome.conditions]


def _settled(table: Table, fumble: Fumble) -> Fumble:
    asked = set()
    while names := [name for name in _deciding_facts(fumble) if name not in asked]:
        asked.add(names[0])
        holds = _ask(table.inputs[names[0]])
        if holds is not None:
            fumble = fumble.given({names[0]: holds})
    return fumble


def _ask(fact: Input) -> bool | None:
    answers = {**_ANSWERS, fact.name: True, f"no-{fact.name}": False}
    question = f"{fact.about.rstrip('.?')} ({fact.name})" if fact.about else fact.name
    advice = "Answer this first: y or n, or just Enter to keep both cases."
    try:
        return answers[screen.ask(f"{question}? [y/n, Enter if unsure]", answers, advice)]
    except EOFError:
        return None
    except KeyboardInterrupt:
        screen.tell("This roll was not recorded.")
        raise
