"""Rolls a fumble, after asking the game master for whatever it cannot be rolled without."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from fumbles.answer import Fumble
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.model import TARGET, WHO, Input, Table
from fumbles.model.prose import Inline, Placed, Role, parts_of
from fumbles.resolve import roll_fumbles
from fumbles.resolve.situation import Situation, example_value
from fumbles.resolve.words import read_words
from fumbles.session.game_master import GameMaster, Question, which
from fumbles.text import quoted

Recall = Callable[[Situation], Situation]
"""Adds to what was said of a roll all that a fight knows of it."""


class UnmadeRollError(EOFError):
    """The game master gave no answer to a question that the roll could not do without."""


class Attempt(NamedTuple):
    """A fumble, the situation that it was rolled in, and the words that were asked for so far."""

    fumble: Fumble
    situation: Situation
    answers: tuple[str, ...] = ()


class Amount(NamedTuple):
    """A question for the value of a dice or number input."""

    table: Table
    wanted: Input
    situation: Situation

    @property
    def text(self) -> str:
        """The question in words, with an example of an answer."""
        return f"{_about(self.wanted, self.situation)}? [like {example_value(self.wanted)}]"

    def read(self, reply: str) -> str:
        """The word that gives the value, such as `luck=2`."""
        start = f"{self.wanted.name}="
        word = start + reply.removeprefix(start)
        # This refuses a value that the input cannot take.
        read_words(self.table, [word])
        return word


def roll_asking(
    table: Table,
    said: Situation,
    seed: int | None,
    game_master: GameMaster,
    recall: Recall | None = None,
) -> Iterator[Attempt]:
    """Roll one fumble after another, once the game master has given all that the first needs."""
    if said.weapon and not said.who:
        raise UsageError(f"{quoted(said.weapon)} is a weapon; say whose, by adding their name")
    answers: tuple[str, ...] = ()
    while True:
        # An answer can change which weapon is meant, and so what is remembered.
        situation = recall(said) if recall else said
        fumbles = roll_fumbles(table, situation, seed)
        try:
            first = next(fumbles)
            break
        except MissingChoiceError as missing:
            word = _ask_for(missing, table, situation, game_master)
        said = said.also(read_words(table, [word]))
        answers += (word,)
    yield Attempt(first, situation, answers)
    for fumble in fumbles:
        yield Attempt(fumble, situation, answers)


def _ask_for(
    missing: MissingChoiceError, table: Table, situation: Situation, game_master: GameMaster
) -> str:
    """The word, such as `crowded` or `luck=2`, that gives what is missing."""
    if not game_master.can_be_asked:
        raise missing
    wanted = table.inputs[missing.name]
    question: Question[str] = Amount(table, wanted, situation)
    if missing.options:
        question = which(missing, wanted.aliases)
    try:
        return game_master.answer(question)
    except EOFError:
        raise UnmadeRollError from None


def _about(wanted: Input, situation: Situation) -> str:
    """What an input is about, with the names of the one who fumbled and the target in it."""
    people = {WHO: situation.person, TARGET: situation.target}
    words = []
    for part in parts_of(wanted.about):
        match part:
            case Role(key) if name := people.get(key):
                words.append(name)
            case Role(phrase=written) | Inline(written=written) | Placed(label=written):
                words.append(written)
            case _:
                words.append(part)
    about = "".join(words).rstrip(".?")
    if not about:
        return wanted.name
    return f"{about} ({wanted.name})"
