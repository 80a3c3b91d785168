"""Works a thing out once for each way that the questions on the way to it can be answered.

The result is a tree. A fork has a question, which is a term, and a branch for each answer. So
the page's script only works out terms and follows branches, and never needs to know why.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from fumbles import limits
from fumbles.answer.rolls import Json
from fumbles.errors import FumbleError
from fumbles.exports.page.terms import Term

Answer = TypeVar("Answer", bool, str)


class _TooManyWaysError(Exception):
    """The tree would have more leaves than a page should hold."""


class _UndecidedError(Exception):
    """A question has come up that this way through has no answer for."""

    def __init__(self, question: Term, answers: Sequence[bool | str]) -> None:
        self.question = question
        self.answers = answers


class Way:
    """One way through the questions."""

    def __init__(self, decided: Mapping[Term, bool | str]) -> None:
        self._decided = decided

    def which(self, question: Term, answers: Sequence[Answer]) -> Answer:
        """The one of `answers` that `question` has on this way."""
        for answer in answers:
            if self._decided.get(question) == answer:
                return answer
        raise _UndecidedError(question, answers)

    def whether(self, question: Term) -> bool:
        """Whether the answer to `question` is yes on this way."""
        return self.which(question, (True, False))


def tree_of(leaf: Callable[[Way], Json], if_too_large: Callable[[], Json]) -> Json:
    """What `leaf` makes of each way. Where a command would refuse, the leaf is that `problem`."""
    leaves = 1

    def grown(decided: Mapping[Term, bool | str]) -> Json:
        nonlocal leaves
        try:
            return leaf(Way(decided))
        except FumbleError as error:
            return {"problem": str(error)}
        except _UndecidedError as error:
            fork = error
        leaves += len(fork.answers) - 1
        if leaves > limits.WAYS_ON_A_PAGE:
            raise _TooManyWaysError
        branches = [(each, grown({**decided, fork.question: each})) for each in fork.answers]
        return {"question": fork.question, "branches": branches}

    try:
        return grown({})
    except _TooManyWaysError:
        return if_too_large()
