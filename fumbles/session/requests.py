"""What a command was asked for, and which table and which store that means."""

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from fumbles import catalog
from fumbles.catalog import names
from fumbles.errors import FumbleError, MissingChoiceError, NoHomeError, StoreError, UsageError
from fumbles.hints import Command
from fumbles.model import Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import Words, meanings, without_a_roll
from fumbles.session.game_master import GameMaster, which
from fumbles.spans import Text
from fumbles.text import fold, listed, quoted

if TYPE_CHECKING:
    from fumbles.fight.store import Store


class Source(NamedTuple):
    """A table's name or path, and the options that say how to read it."""

    system: str | None = None
    die: str | None = None
    table: str | None = None
    layout: str | None = None
    encoding: str | None = None
    join: bool = False
    upper_bounds: bool = False

    @property
    def has_options(self) -> bool:
        """Whether it says anything about how to read the file."""
        return any(self._replace(system=None))

    def load(self) -> Table:
        """Load the table."""
        return catalog.load(**self._asdict())

    def over(self, default: "Source") -> "Source":
        """This source, with whatever it leaves out taken from `default`."""
        given = {name: value for name, value in self._asdict().items() if value}
        return default._replace(**given)


def tables_with_words(default: Source, system: str | None = None) -> list[Table]:
    """The tables whose words can be remembered: `system`, the default, and all with a name."""
    tables = []
    if system:
        tables.append(Source(system).load())
    if default.system:
        with suppress(FumbleError):
            tables.append(default.load())
    return tables + catalog.every_table()


class Request(NamedTuple):
    """The words of a command, and its options for the table.

    `choices` holds options such as `--attack missile`, each as an input's name and a word.
    """

    words: Sequence[str] = ()
    source: Source = Source()
    choices: Sequence[tuple[str, str]] = ()

    def read_into(self, words: Words) -> None:
        """Give `words` all that the request says."""
        words.read(self.words)
        for name, value in self.choices:
            words.choose(name, value)

    def about(self, table: Table) -> Situation:
        """What the request says, as a question about `table` and not about one fumble."""
        words = Words(table)
        self.read_into(words)
        return without_a_roll(words.situation())


class Found(NamedTuple):
    """The tables that a request means, and the request without the word that named them.

    It is not `complete` if some table was left out because it does not load.
    """

    tables: list[Table]
    request: Request
    complete: bool = True


class Session:
    """Whom a command is run for, and what it falls back on: a table, a `seed` and a campaign.

    Unless they are given, the `default` table and the `campaign` are looked up when first needed.
    A roll such as `roll wall mc` needs neither, and is spared the user's folder.
    """

    def __init__(
        self,
        game_master: GameMaster,
        default: Source | None = None,
        seed: int | None = None,
        campaign: str | None = None,
    ) -> None:
        self.game_master = game_master
        self.seed = seed
        self._given_default = default or _named_by_the_environment()
        self._given_campaign = campaign

    @cached_property
    def campaign(self) -> str:
        """The name of the campaign that the whole command belongs to."""
        from fumbles.catalog import campaigns

        return self._given_campaign or campaigns.current()

    @cached_property
    def default(self) -> Source:
        """The table for a command that names none: the one that was given, or the campaign's."""
        if self._given_default:
            return self._given_default
        from fumbles.catalog import campaigns

        try:
            return Source(campaigns.system_of(self.campaign))
        except NoHomeError:
            return Source()

    def seed_unless(self, given: int | None) -> int | None:
        """The seed to roll with, where the command may have been `given` its own."""
        if given is None:
            return self.seed
        return given

    def has_a_store(self) -> bool:
        """Whether the campaign has a store of fights that can be found."""
        from fumbles.catalog.campaigns import store_path

        try:
            return store_path(self.campaign).exists()
        except (StoreError, OSError):
            return False

    def store(self) -> "Store":
        """The campaign's store of fights."""
        # A roll that never gets here is spared SQLite and the fight's modules.
        from fumbles.catalog.campaigns import store_path
        from fumbles.fight.store import Store

        path = store_path(self.campaign)
        waiting = f"waiting for another program to let go of {path}; Ctrl-C stops"
        return Store(path, on_wait=lambda: self.game_master.complain(waiting))

    def one_table(
        self, request: Request, known: Callable[[], Collection[str]] = tuple
    ) -> tuple[Table, Request]:
        """The table that `request` means, and the request without the word that named it.

        Any word that was cut short is written out, perhaps as one of the names that are `known`.
        """
        request = self.with_certain_system(request)
        table = request.source.load()
        self.game_master.warn(table.warnings)
        if self.game_master.is_at_the_prompt:
            # A roll in a shell is spared this module.
            from fumbles.session.abbreviations import Abbreviations

            short = Abbreviations(table, known, with_new_names=self.game_master.can_be_asked)
            request = request._replace(words=[short.whole(word) for word in request.words])
        return catalog.narrowed(table, request.words, known), request

    def one_or_every_table(self, request: Request) -> Found:
        """The table that `request` means, or every table if it says nothing of one."""
        if request.words or request.choices or self.with_system(request).source.system:
            table, request = self.one_table(request)
            return Found([table], request)
        loaded = [self.load_or_complain(Source(name)) for name in names.known()]
        return Found([table for table in loaded if table], request, complete=all(loaded))

    def load_or_complain(self, source: Source) -> Table | None:
        """Load a table, or report its problems and go on without it."""
        try:
            return source.load()
        except UsageError:
            raise
        except FumbleError as error:
            self.game_master.complain(error)
            return None

    def with_system(self, request: Request) -> Request:
        """`request` with the system that `--system`, its first word or the default names."""
        if request.source.system is not None:
            return request
        if request.words and self._names_a_system(request.words[0]):
            system, *words = request.words
            return request._replace(words=words, source=request.source._replace(system=system))
        return request._replace(source=request.source.over(self.default))

    def with_certain_system(self, request: Request) -> Request:
        """`request` with its system, which the game master is asked for if nothing names one."""
        request = self.with_system(request)
        if request.source.system is not None:
            return request
        known = tuple(names.known())
        usual = Text("or set a usual one with '", Command("campaign --system NAME"), "'")
        message = Text(f"no system is named; start with {listed(known)}, ", usual)
        missing = MissingChoiceError(message, "system", known)
        if not self.game_master.can_be_asked:
            raise missing
        system = self.game_master.answer(which(missing, aliases={}))
        return request._replace(source=request.source._replace(system=system))

    def _names_a_system(self, word: str) -> bool:
        """Whether the first word of a command is meant as its system."""
        if not self._given_default and fold(word) in names.bundled():
            return True
        default = self.default.system
        if not default:
            # A plain first word can then only be meant as a system, even if there is no such one.
            return names.is_system(word) or _is_plain(word)
        if names.is_path(word):
            # `Bran/pistol` looks like a path, but with a default it is one only if a file could be.
            file, _, _ = word.partition("#")
            return "." in word or os.path.lexists(file)
        if not names.is_system(word):
            return False
        if fold(word) != fold(default) and self._is_a_word_of_the_default(word):
            raise UsageError(
                f"{quoted(word)} is both a system and a word of {default}; "
                f"write --system {word}, or --system {default} {word}"
            )
        return True

    def _is_a_word_of_the_default(self, word: str) -> bool:
        try:
            return fold(word) in meanings(self.default.load())
        except FumbleError:
            return False


def _named_by_the_environment() -> Source | None:
    system = os.environ.get("FUMBLE_SYSTEM")
    if not system:
        return None
    return Source(system)


def _is_plain(word: str) -> bool:
    """Whether `word` is not a name with `@`, a number, or an input with its value."""
    return not (word.startswith("@") or word.lstrip("-").isdigit() or "=" in word)
