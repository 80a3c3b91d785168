"""Tab completion in a shell, as the callbacks that click takes.

Every command imports this module, and few run it. So the fight's modules and click's own
completion are imported only by the callbacks that need them.
"""

from collections.abc import Sequence
from typing import Any

import click

from fumbles.catalog import names
from fumbles.errors import FumbleError
from fumbles.resolve.words import vocabulary
from fumbles.session.requests import Session, Source
from fumbles.text import starting


def files(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    """Leave it to the shell to offer files."""
    from click.shell_completion import CompletionItem

    return [CompletionItem(partial, type="file")]


def systems(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    """Offer the tables' names, or files where none fits."""
    return starting(names.known(), partial) or files(ctx, param, partial)


def bases(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    """Offer what a new table can start from, which includes the examples."""
    return starting(names.known() | names.examples(), partial) or files(ctx, param, partial)


def people(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    """Offer the names that the fight knows."""
    from fumbles.session import offers

    return starting(offers.known_fight(_session(ctx)).names, partial)


def campaign_names(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    """Offer the campaigns."""
    from fumbles.session import offers

    return starting(offers.campaign_names(), partial)


def step_words(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    """Offer what a step of the party or the fight takes next."""
    from fumbles.session import offers

    earlier = []
    if param.name != "who" and ctx.params.get("who"):
        earlier.append(ctx.params["who"])
    session = _session(ctx)
    fight = offers.known_fight(session)
    return starting(offers.for_a_step(ctx.info_name or "", earlier, fight, session), partial)


def correction_words(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    """Offer the words of the table that the last roll was made on, and the names."""
    from fumbles.session import offers

    session = _session(ctx)
    table = offers.table_of_the_last_roll(session)
    return starting(offers.for_a_roll(table, offers.known_fight(session).names, partial), partial)


def words(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    """Offer the words of the table that the command line names so far, and at first the systems."""
    typed = ctx.params.get("words") or ctx.args
    matches = starting(_words_of_the_table(ctx, param, typed, partial), partial)
    is_first = param.name == "words" and not typed and not ctx.params.get("system")
    if not is_first:
        return matches
    return matches + starting(names.known(), partial) or files(ctx, param, partial)


def _words_of_the_table(
    ctx: click.Context, param: click.Parameter, typed: Sequence[str], partial: str
) -> Sequence[str]:
    try:
        system = _system(ctx, typed)
        if not system:
            return []
        table = Source(system).load()
    except FumbleError:
        return []
    if param.name in table.inputs:
        return table.inputs[param.name].choices
    if param.name != "words":
        return []
    if ctx.info_name not in ("roll", "odds"):
        return vocabulary(table)
    from fumbles.session import offers

    return offers.for_a_roll(table, offers.known_fight(_session(ctx)).names, partial)


def _system(ctx: click.Context, typed: Sequence[str]) -> str | None:
    given: str | None = ctx.params.get("system")
    if given:
        return given
    if typed and names.is_system(typed[0]):
        return typed[0]
    return _session(ctx).default.system


def _session(ctx: click.Context) -> Session:
    session: Session = ctx.obj.session
    return session
