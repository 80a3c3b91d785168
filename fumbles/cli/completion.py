"""What Tab offers, in a shell and at the prompt."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from fumbles.catalog import names
from fumbles.cli.session import Source, session
from fumbles.errors import FumbleError
from fumbles.model import TARGET, WHO, Table, fact_words
from fumbles.resolve.words import vocabulary
from fumbles.text import fold

if TYPE_CHECKING:
    from fumbles.fight.state import Fight


def for_a_roll(table: Table | None, fight: "Fight", partial: str) -> list[str]:
    if "=" in partial:
        start = partial[: max(partial.rfind("="), partial.rfind(",")) + 1]
        return [start + name for name in fight.names]
    people = [("@" if partial.startswith("@") else "") + name for name in fight.names]
    return [*(vocabulary(table) if table else []), *people, f"{WHO}=", f"{TARGET}="]


def for_a_step(step: str, earlier: Sequence[str], fight: "Fight") -> list[str]:
    """What a step such as `clear` or `rename` takes after the `earlier` words."""
    if not earlier and step == "clear":
        effects = (name for each in fight.affected for name in each.effect_names)
        return [*(each.name for each in fight.affected), *dict.fromkeys(effects)]
    if not earlier:
        return fight.names
    bearer = fight.combatant(earlier[0].removeprefix("@"))
    if step == "settle":
        return [
            w for name in bearer.open_facts for b in (True, False) for w in fact_words({name: b})
        ]
    if step == "add":
        from fumbles.cli.tracking import tables

        return list(dict.fromkeys(word for table in tables() for word in vocabulary(table)))
    return bearer.effect_names if step == "clear" and len(earlier) == 1 else []


def stored_fight() -> "Fight":
    from fumbles.cli.tracking import tracker
    from fumbles.fight.state import Fight

    with suppress(FumbleError):
        return tracker().fight()
    return Fight()


def starting(options: Iterable[str], partial: str) -> list[str]:
    return [option for option in options if fold(option).startswith(fold(partial))]


def files(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    return [CompletionItem(partial, type="file")]


def systems(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    examples = names.examples() if param.name == "base" else {}
    return starting({**names.known(), **examples}, partial) or files(ctx, param, partial)


def people(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    return starting(stored_fight().names, partial)


def step_words(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    who = ctx.params.get("who")
    earlier = [who] if who and param.name != "who" else []
    return starting(for_a_step(ctx.info_name or "", earlier, stored_fight()), partial)


def words(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    typed, system = ctx.params.get("words") or ctx.args, ctx.params.get("system")
    offers = systems(ctx, param, partial) if param.name == "words" and not (system or typed) else []
    system = system or (
        typed[0] if typed and names.is_system(typed[0]) else session().source.system
    )
    options: Sequence[str] = []
    with suppress(FumbleError):
        table = Source(system).load() if system else None
        if table and param.name in table.inputs:
            options = table.inputs[param.name].choices
        elif table and param.name == "words":
            is_roll = ctx.info_name == "roll"
            options = for_a_roll(table, stored_fight(), partial) if is_roll else vocabulary(table)
    matches = starting(options, partial)
    return matches + [offer for offer in offers if isinstance(offer, str) or not matches]
