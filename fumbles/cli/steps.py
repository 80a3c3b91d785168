"""How a step of the party or the fight is declared.

A step is one click command, which calls the library. Each of its arguments says what it may be.
From that alone come its word at the prompt, what Tab offers there and in a shell, and what a word
that was cut short stands for.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import click
from click.shell_completion import CompletionItem

from fumbles.cli.abbreviations import (
    Abbreviations,
    names_started,
    names_unless_new,
    only_one,
    started,
)
from fumbles.cli.options import JSON_HELP, HelpfulCommand, Sections
from fumbles.fight.deeds import Step
from fumbles.fight.names import are_numbered_alike, near_name
from fumbles.fight.state import Fight
from fumbles.model.read_only import NOTHING
from fumbles.resolve.words import understood, vocabulary
from fumbles.text import as_typed, fold, one_line, starting
from fumbles.wording.news import likely_slip

Offers = Callable[[Fight, dict[str, Any]], Sequence[str]]
"""Gives what an argument may be, from the fight and the step's other arguments."""


class Word(click.Argument):
    """An argument that is one of the names or words that it `offers`: by default, anyone's name."""

    def __init__(
        self, *declared: Any, offers: Offers = lambda fight, _: fight.names, **more: Any
    ) -> None:
        super().__init__(*declared, **more)
        self.offers = offers

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        at = "@" if incomplete.startswith("@") else ""
        offered = [at + word for word in dict.fromkeys(self.offered(ctx))]
        return [CompletionItem(word) for word in starting(offered, incomplete)]

    def offered(self, ctx: click.Context) -> Sequence[str]:
        return self.offers(ctx.obj.known_fight(), ctx.params)

    def written_out(self, typed: str, ctx: click.Context) -> str:
        """The one word that `typed` is short for, or else `typed`."""
        fight = ctx.obj.known_fight()
        typed = typed.removeprefix("@")
        offered = dict.fromkeys(self.offers(fight, ctx.params))
        if fight.find(typed) or fold(typed) in offered:
            return typed
        names = [name for name in fight.names if name in offered]
        words = started(typed, (word for word in offered if word not in names))
        return only_one(typed, self.names_meant(typed, names, ctx) + words)

    def names_meant(self, typed: str, names: Sequence[str], ctx: click.Context) -> list[str]:
        return names_started(typed, names)


class NewName(Word):
    """An argument that may also name someone new."""

    def names_meant(self, typed: str, names: Sequence[str], ctx: click.Context) -> list[str]:
        is_exact = ctx.params.get("side") or not ctx.obj.can_ask
        return [] if is_exact else names_unless_new(typed, names)


class TableWord(Word):
    """An argument that is a word of any table."""

    def offered(self, ctx: click.Context) -> Sequence[str]:
        return [word for table in ctx.obj.tables_with_words() for word in vocabulary(table)]

    def written_out(self, typed: str, ctx: click.Context) -> str:
        """A word is short only for one of the table in use, and that of another is whole."""
        tables = ctx.obj.tables_with_words()
        if ctx.obj.table is None or any(understood(table, typed) for table in tables):
            return typed
        return Abbreviations(ctx.obj.table).whole(typed)


class StepCommand(HelpfulCommand):
    """A step, which takes `--json`."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        add_json = click.option(
            "--json", is_flag=True, expose_value=False, callback=_note_json, help=JSON_HELP
        )
        add_json(self)

    def invoke(self, ctx: click.Context) -> Any:
        """Run it, with any words that were cut short at the prompt written out."""
        for param in self.params if ctx.obj.is_the_prompt else ():
            name = param.name or ""
            if not (isinstance(param, Word) and ctx.params[name]):
                continue
            if isinstance(ctx.params[name], str):
                ctx.params[name] = param.written_out(ctx.params[name], ctx)
            else:
                ctx.params[name] = [param.written_out(word, ctx) for word in ctx.params[name]]
        return super().invoke(ctx)


class StepGroup(StepCommand, click.Group):
    """A command that has steps. `--json` may stand before a step's name, or after it."""

    command_class = StepCommand

    def __init__(
        self, *arguments: Any, sections: Mapping[str, Sequence[str]] = NOTHING, **keywords: Any
    ) -> None:
        super().__init__(*arguments, **keywords)
        self._headings = {step: title for title, steps in sections.items() for step in steps}

    def commands_in_help(self) -> Sections:
        """Each step with the first paragraph of its help, in the `sections` that name it."""
        sections: Sections = {}
        for name in {**self._headings, **self.commands}:
            line = one_line((self.commands[name].help or "").partition("\n\n")[0])
            sections.setdefault(self._headings.get(name, "Steps"), []).append((name, line))
        return sections


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def slips(step: Step) -> Iterator[str]:
    """A warning for each new name that is a slip away from an earlier one."""
    for name in one_of_each_group(step.new_names):
        if near := near_name(name, step.before.names):
            yield likely_slip(name, near, f"party rename {as_typed(name)} {as_typed(near)}")


def one_of_each_group(names: Sequence[str]) -> list[str]:
    firsts: list[str] = []
    for name in names:
        if not any(are_numbered_alike(name, first) for first in firsts):
            firsts.append(name)
    return firsts


def _note_json(ctx: click.Context, param: click.Parameter, is_given: bool) -> None:
    ctx.meta["json"] = is_given or ctx.meta.get("json")
