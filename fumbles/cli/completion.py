"""What Tab offers for tables, campaigns and the words of a roll, as click's callbacks."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click
from click.shell_completion import CompletionItem

from fumbles.catalog import campaigns, names
from fumbles.catalog.loading import load_table
from fumbles.errors import FumbleError
from fumbles.model.effects import TARGET, WHO
from fumbles.model.tables import Source, Table
from fumbles.resolve.names import weapons_among
from fumbles.resolve.words import vocabulary
from fumbles.text import starting


def files(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    """Leave it to the shell to offer files."""
    return [CompletionItem(partial, type="file")]


def systems(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    """Offer the tables' names, or files where none fits."""
    return starting(names.every(), partial) or files(ctx, param, partial)


def people(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    return starting(ctx.obj.known_fight().names, partial)


def campaign_names(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    with suppress(FumbleError):
        return starting(campaigns.known(), partial)
    return []


def correction_words(ctx: click.Context, param: click.Parameter, partial: str) -> list[str]:
    """Offer the words of the table that the last roll was made on, and the names."""
    table = None
    with suppress(FumbleError):
        table = ctx.obj.tracker().last_roll().table
    return starting(_for_a_roll(ctx, table, partial), partial)


def words(ctx: click.Context, param: click.Parameter, partial: str) -> list[Any]:
    """Offer the words of the table that the command line names so far, and at first the systems."""
    typed, system = ctx.params.get("words") or ctx.args, ctx.params.get("system")
    is_first = param.name == "words" and not (typed or system)
    if not system and typed and names.is_system(typed[0]):
        system = typed[0]
    offered: Sequence[str] = []
    with suppress(FumbleError):
        table = load_table(Source(system) if system else ctx.obj.default)
        if param.name != "words":
            offered = table.inputs[param.name].choices if param.name in table.inputs else []
        elif ctx.info_name in ("roll", "odds"):
            offered = _for_a_roll(ctx, table, partial)
        else:
            offered = vocabulary(table)
    if not is_first:
        return starting(offered, partial)
    return starting([*offered, *names.every()], partial) or files(ctx, param, partial)


def _for_a_roll(ctx: click.Context, table: Table | None, partial: str) -> list[str]:
    known = ctx.obj.known_fight().names
    # A name may follow an `@`, an `=`, or the comma in a list of names.
    start = partial[: max(map(partial.rfind, "@=,")) + 1]
    if start:
        return [start + name for name in known]
    words = [*(vocabulary(table) if table else []), *known, *weapons_among(known)]
    words += [f"{WHO}=", f"{TARGET}="]
    # The table's many weapons would crowd out its own words.
    return starting(words, partial) or list(table.weapons if table else ())
