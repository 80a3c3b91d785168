"""A request for a roll, its answer, and the roll that has no name."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fumbles import limits
from fumbles.catalog.loading import narrowed
from fumbles.errors import StoreError, UsageError
from fumbles.fight.layers import in_the_scene
from fumbles.fight.recipes import Nameless, keep_nameless, recipe_for
from fumbles.model.tables import Table
from fumbles.resolve.answer import Fumble, OtherWay
from fumbles.resolve.resolver import roll_fumbles
from fumbles.resolve.situation import NO_CHANGES, Changes, Situation
from fumbles.resolve.words import read_words
from fumbles.text import quoted

if TYPE_CHECKING:
    from fumbles.fight.deeds import Step


class Request(NamedTuple):
    """What was typed for a roll or a correction.

    Attributes:
        times: How many fumbles to roll and not keep, if not just the one.
        answers: The words that were given for each `MissingChoiceError` so far. Like those of
            a correction, they are remembered of whomever they belong to.
        meant: The spelling that was given for each `SlipError` so far. With None, a likely slip
            in a name is only warned of.
    """

    words: Sequence[str | int] = ()
    changes: Changes = NO_CHANGES
    seed: int | None = None
    times: int | None = None
    answers: tuple[str, ...] = ()
    meant: Mapping[str, str] | None = None


class Answer(NamedTuple):
    """A roll that is to be shown, whether or not it could be kept.

    Attributes:
        other_ways: What was ruled out by a guess at the weapon or the column.
        more: The further fumbles of a count.
        is_kept: Whether it is now the last roll, which `but` can put right.
        step: What it did to the fight, if it was recorded there.
        warnings: What the game master should know besides.
        failure: Why it was not recorded, though it has a name.
    """

    table: Table
    fumble: Fumble
    other_ways: Sequence[OtherWay] = ()
    more: Iterable[Fumble] = ()
    is_kept: bool = False
    step: "Step | None" = None
    warnings: Sequence[str] = ()
    failure: StoreError | None = None

    def without_the_store(self, trouble: StoreError) -> "Answer":
        """The answer, with the news that the store failed. Only a roll with a name needed it."""
        if self.fumble.who:
            return self._replace(
                failure=StoreError("this roll was not recorded; " + trouble.message)
            )
        return self._replace(
            warnings=["this roll knows no scene and is not kept; " + trouble.message]
        )


def read(table: Table, request: Request, known: Collection[str] = ()) -> tuple[Table, Situation]:
    """What `request` says where these names are `known`, and the table that its words pick."""
    table = narrowed(table, request.words, known)
    said = read_words(table, [*request.words, *request.answers], request.changes, known)
    if request.times is not None and not 1 <= request.times <= limits.COUNT:
        raise UsageError(
            f"--count goes from 1 to the limit of {limits.COUNT:,}; pick a number there"
        )
    if request.times and (said.typed or said.who):
        raise UsageError("--count rolls its own dice and records nothing; drop the number or name")
    return table, said


def unkept(table: Table, said: Situation, request: Request, scene: Iterable[str] = ()) -> Answer:
    """Roll with nothing known but the `scene`."""
    if said.weapon and not said.who:
        raise UsageError(f"{quoted(said.weapon)} is a weapon; say whose, by adding their name")
    fumbles = roll_fumbles(table, in_the_scene(table, said, scene), request.seed)
    return Answer(table, next(fumbles), more=islice(fumbles, (request.times or 1) - 1))


def with_no_name(
    store: Path,
    scene: tuple[str, ...],
    table: Table,
    said: Situation,
    request: Request,
    earlier: Sequence[Nameless] = (),
) -> Answer:
    """Roll for nobody, and keep that as the last roll. A correction follows the `earlier` ones."""
    answer = unkept(table, said, request, scene)
    recipe = recipe_for(table, said, answer.fumble)
    if request.times or recipe is None:
        return answer
    roll = Nameless(id=os.urandom(6).hex(), recipe=recipe, words=request.answers, scene=scene)
    try:
        keep_nameless(store, [*earlier, roll])
    except StoreError as trouble:
        return answer._replace(warnings=["'but' cannot put this roll right; " + trouble.message])
    return answer._replace(is_kept=True)
