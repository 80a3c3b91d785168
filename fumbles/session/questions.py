"""Rolls a fumble while asking the game master what it needs, and works their answers in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fumbles.answer import Fumble
from fumbles.errors import MissingChoiceError
from fumbles.model import TARGET, WHO, Input, Table, fact_words
from fumbles.model.prose import Inline, Placed, Role, parts_of
from fumbles.resolve import roll_fumbles
from fumbles.resolve.situation import Situation, example_value
from fumbles.resolve.words import YES_OR_NO, read_words
from fumbles.session.game_master import Choice, GameMaster, Question, which
from fumbles.text import fold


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
    who: str | None
    may_skip: bool

    @property
    def text(self) -> str:
        """The question in words, with an example of an answer."""
        hint = f"like {example_value(self.wanted)}"
        if self.may_skip:
            hint += ", Enter to skip"
        return f"{_about(self.wanted, self.who)}? [{hint}]"

    def read(self, reply: str) -> str:
        """The word that gives the value, such as `luck=2`, or nothing if it was skipped."""
        if self.may_skip and not reply:
            return ""
        start = f"{self.wanted.name}="
        word = start + reply.removeprefix(start)
        # This refuses a value that the input cannot take.
        read_words(self.table, [word])
        return word


# What a roll cannot do without.


def roll_asking(
    table: Table, situation: Situation, seed: int | None, game_master: GameMaster
) -> Iterator[Attempt]:
    """Roll one fumble after another, once the game master has given all that the first needs."""
    answers: tuple[str, ...] = ()
    while True:
        fumbles = roll_fumbles(table, situation, seed)
        try:
            first = next(fumbles)
            break
        except MissingChoiceError as missing:
            word = _ask_for(missing, table, situation.who, game_master)
        situation = situation.also(read_words(table, [word]))
        answers += (word,)
    yield Attempt(first, situation, answers)
    for fumble in fumbles:
        yield Attempt(fumble, situation, answers)


def _ask_for(
    missing: MissingChoiceError, table: Table, who: str | None, game_master: GameMaster
) -> str:
    """The word, such as `crowded` or `luck=2`, that gives what is missing."""
    if not game_master.can_be_asked:
        raise missing
    wanted = table.inputs[missing.name]
    question: Question[str] = Amount(table, wanted, who, may_skip=False)
    if missing.options:
        question = which(missing, wanted.aliases)
    try:
        return game_master.answer(question)
    except EOFError:
        raise UnmadeRollError from None


# What would make its answer complete.


def lacking(table: Table, fumble: Fumble) -> list[str]:
    """What a settled fumble lacks: dice that will be remembered, and a target to bear an effect."""
    if fumble.open_facts:
        return []
    names = [name for name in fumble.missing if table.inputs[name].keep]
    if any(effect.on == TARGET and effect.lacks_a_bearer for effect in fumble.effects):
        names.append(TARGET)
    return names


def ask_for_lacking(
    table: Table, attempt: Attempt, seed: int, people: Sequence[str], game_master: GameMaster
) -> Attempt:
    """Ask for what `attempt` lacks, and roll it again from the same seed with that known."""
    fumble, situation, answers = attempt
    for name in lacking(table, fumble):
        try:
            if name == TARGET:
                situation = situation._replace(target=game_master.answer(_target_among(people)))
                continue
            word = game_master.answer(Amount(table, table.inputs[name], fumble.who, may_skip=True))
        except EOFError:
            break
        if word:
            situation = situation.also(read_words(table, [word]))
            answers += (word,)
    if situation == attempt.situation:
        return attempt
    again = next(roll_asking(table, situation, seed, game_master))
    return again._replace(answers=answers + again.answers)


def _target_among(people: Sequence[str]) -> Choice[str | None]:
    answers: dict[str, str | None] = {fold(name): name for name in people}
    return Choice(
        text="Who was the target? [Enter to skip]",
        answers={**answers, "": None},
        advice="Type the start of a name that the fight knows, or just Enter to skip.",
    )


# Which of its cases applies.


def deciding_facts(table: Table, fumble: Fumble) -> list[str]:
    """The open facts that are worth asking for: they decide an effect, or will be remembered."""
    names = []
    for outcome in fumble.outcomes:
        changes_effects = bool(outcome.effects or outcome.ends)
        names += [name for name in outcome.conditions if changes_effects or table.inputs[name].keep]
    return names


def ask_which_case(table: Table, attempt: Attempt, game_master: GameMaster) -> Attempt:
    """Ask for each deciding fact, and keep only the cases that the answers leave."""
    fumble, situation, answers = attempt
    asked = set()
    while True:
        unasked = [name for name in deciding_facts(table, fumble) if name not in asked]
        if not unasked:
            break
        name = unasked[0]
        asked.add(name)
        try:
            holds = game_master.answer(_whether(table.inputs[name], fumble.who))
        except EOFError:
            break
        if holds is not None:
            fumble = fumble.given({name: holds})
            answers += tuple(fact_words({name: holds}))
    return Attempt(fumble, situation, answers)


def _whether(fact: Input, who: str | None) -> Choice[bool | None]:
    """The answer is None where the game master is unsure."""
    own_words = {fact.name: True, f"no-{fact.name}": False}
    # These two are spelt out, since the fact's own name may start with either.
    initials = {"y": True, "n": False}
    return Choice(
        text=f"{_about(fact, who)}? [y/n, Enter if unsure]",
        answers={**own_words, **YES_OR_NO, **initials, "": None},
        advice="Answer this first: y or n, or just Enter to keep both cases.",
    )


def _about(wanted: Input, who: str | None) -> str:
    """What an input is about, with the name of the one who fumbled in it."""
    words = []
    for part in parts_of(wanted.about):
        match part:
            case Role(key) if who and key == WHO:
                words.append(who)
            case Role(phrase=written) | Inline(written=written) | Placed(label=written):
                words.append(written)
            case _:
                words.append(part)
    about = "".join(words).rstrip(".?")
    if not about:
        return wanted.name
    return f"{about} ({wanted.name})"
