"""`fumble roll`."""

from collections.abc import Sequence
from functools import partial

import click

from fumbles.api.resolving import resolve
from fumbles.api.rolling import Request
from fumbles.cli import completion, finding, options, parsing
from fumbles.cli.answers import Form, answer
from fumbles.cli.shell import Shell
from fumbles.errors import UsageError
from fumbles.model.effects import TARGET
from fumbles.model.tables import Source
from fumbles.resolve.situation import read_changes
from fumbles.resolve.words import is_number, understood


@click.command(
    cls=parsing.HelpfulCommand,
    epilog="""
    fumble roll sw
    fumble roll wall armed crowded 13 no-shield
    fumble roll sw 6 damage=1d8+2
    fumble roll murphy ranged who=Bran
    fumble roll --system murphy --action feat
    """,
)
@options.table_and_words
@click.option("--roll", "rolled", multiple=True, metavar="N", help="A die rolled by hand.")
@click.option(
    "--who", metavar="NAME", shell_complete=completion.people, help="Who fumbled; this is recorded."
)
@click.option(
    "--target", metavar="NAME", shell_complete=completion.people, help="Who was attacked."
)
@options.modifier_option
@options.confirm_option
@options.seed_option
@click.option("--count", type=int, metavar="N", help="Roll N fumbles.")
@options.form_options
@click.pass_obj
def roll(
    shell: Shell,
    source: Source,
    words: Sequence[str],
    rolled: Sequence[str],
    who: str | None,
    target: str | None,
    modifier: int,
    confirm: int | None,
    seed: int | None,
    count: int | None,
    form: Form,
) -> None:
    """Resolve a fumble.

    Words come in any order: a choice (crowded), a fact (magic, no-shield), names (ally=Odo),
    dice (damage=1d8+2), the die that the player rolled (13), and who fumbled (who=Bran, or just
    bran once the name is known). 'fumble list' shows each table's words.
    """
    source, words = finding.with_certain_system(shell, source, words)
    table, words = finding.one_table(shell, source, words)
    if not all(map(is_number, rolled)):
        raise UsageError("--roll takes the number that the die showed; write it like --roll 13")
    if rolled and any(said.typed for word in words if (said := understood(table, word))):
        raise UsageError("the die is given both as a number and with --roll; keep one form")
    people = [
        start + name for start, name in {"@": who, f"{TARGET}=": target}.items() if name is not None
    ]
    changes = read_changes(modifier, source.die, confirm=confirm)
    request = Request([*words, *people, *rolled], changes, seed, count)
    answer(
        shell, table, partial(resolve, shell.campaign, table, on_wait=shell.wait_for), request, form
    )
