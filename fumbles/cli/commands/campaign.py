"""`fumble campaign`."""

import click

from fumbles.catalog import campaigns
from fumbles.catalog.campaigns import Campaign
from fumbles.cli import completion, options
from fumbles.cli.options import HelpfulCommand
from fumbles.cli.shell import Shell
from fumbles.errors import UsageError
from fumbles.fight.names import near_name
from fumbles.marks import Aside, Command, Key, Text, joined
from fumbles.text import quoted
from fumbles.wording.news import likely_slip
from fumbles.wording.phrases import Line

# Someone who types one of these is guessing at a step, and would start a campaign for good.
_LIKE_STEPS = ("list", "ls", "show", "new", "add", "use", "switch", "remove", "delete", "help")


@click.command(
    cls=HelpfulCommand,
    epilog="""
    fumble campaign keep --system wall
    fumble campaign
    fumble campaign default
    """,
)
@click.argument("name", required=False, shell_complete=completion.campaign_names)
@click.option(
    "--system",
    metavar="TABLE",
    shell_complete=completion.systems,
    help="Its usual table, for commands that name none. '' takes that away.",
)
@options.json_option
@click.pass_obj
def campaign(shell: Shell, name: str | None, system: str | None, as_json: bool) -> None:
    """Start or switch to a campaign, or with no name list them.

    Each has its own party and fights. Your own tables serve them all. fumble never deletes one, so
    to be rid of one, remove campaign-NAME from your data folder.
    """
    if name is None and system is None:
        _list(shell, as_json)
        return
    known = campaigns.known()
    chosen = shell.campaign or campaigns.current() if name is None else campaigns.checked_name(name)
    if chosen in _LIKE_STEPS and chosen not in known:
        lists = Text("'", Command("campaign"), "' lists them, and ")
        starts = Text("'", Command("campaign NAME"), "' starts one")
        raise UsageError(
            Text(f"{quoted(chosen)} is no step here, and no campaign; ", lists, starts)
        )
    campaigns.take_up(chosen, system, switch=name is not None)
    if near := near_name(chosen, known):
        shell.screen.complain(likely_slip(chosen, near, f"campaign {near}"))

    in_use = chosen if shell.is_the_prompt else campaigns.current()
    if in_use != chosen:
        shell.screen.tell(f"{campaigns.OVERRIDE} is set, so this terminal stays in {in_use}.")
    now = campaigns.described(chosen, in_use)
    if as_json:
        shell.screen.show_json(now.to_json())
    else:
        shell.screen.say(_news(now, is_new=chosen not in known))
    shell.enter(chosen)


def _list(shell: Shell, as_json: bool) -> None:
    every = campaigns.every(shell.campaign or campaigns.current())
    if as_json:
        for each in every:
            shell.screen.show_json(each.to_json())
        return
    shell.screen.show(map(_line, every))
    if len(every) == 1:
        shell.screen.say("To start another: " + Command("campaign keep --system wall"))


def _line(listed: Campaign) -> Line:
    mark = "* " if listed.current else "  "
    return Line(joined(Key(listed.name), Aside(listed.system or ""), between="  "), lead=mark)


def _news(now: Campaign, is_new: bool) -> str:
    news = f"The campaign is now {now.name}."
    if is_new:
        news = f"Started the campaign {now.name}."
    if now.system:
        news += f" Its usual table is {now.system}."
    return news
