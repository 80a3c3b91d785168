"""Lets the resolver go through a result with no dice, once for each way that it can go.

Each roll is a stand-in, which leaves a blank in the text. Each question on the way, such as whether
a save passes or a field is filled, makes a fork with a branch for each answer. So the page's script
only works out terms and follows branches, and never needs to know why.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from fumbles import limits
from fumbles.dice.checks import AT_LEAST, Check, Goal, Verdict
from fumbles.dice.dice import Dice, one_die
from fumbles.dice.notation import Amounts, Expression
from fumbles.dice.ranges import OPEN, Span, range_text
from fumbles.errors import FumbleError
from fumbles.exports.page import terms
from fumbles.exports.page.phrases import assumption, field_label
from fumbles.exports.page.terms import Blank, StandIn, Term, as_pieces, dice_terms
from fumbles.marks import Text
from fumbles.model.effects import Facts
from fumbles.model.results import FollowUp
from fumbles.model.tables import Table
from fumbles.resolve.answer import Json, Roll, without_empty
from fumbles.resolve.throws import DiceCup, labelled

Reply = TypeVar("Reply", bool, str)

_USUAL_DICE = tuple(one_die(sides) for sides in (4, 6, 8, 10, 12, 20, 100))
# No input can have this name.
_ANY_MODIFIER = "+"

# Two digits take about the room of a real roll, and are never a singular.
_FIRST_STAND_IN = 10


class _TooManyWaysError(Exception):
    """The tree would have more leaves than a page should hold."""


class _UndecidedError(Exception):
    """A question has come up that this way through has no answer for."""

    def __init__(self, question: Term, answers: Sequence[bool | str]) -> None:
        self.question = question
        self.answers = answers


class Route:
    """One way through the questions."""

    def __init__(self, decided: Mapping[Term, bool | str]) -> None:
        self._decided = decided

    def which(self, question: Term, answers: Sequence[Reply]) -> Reply:
        """The one of `answers` that `question` has on this way."""
        for answer in answers:
            if self._decided.get(question) == answer:
                return answer
        raise _UndecidedError(question, answers)

    def whether(self, question: Term) -> bool:
        return self.which(question, (True, False))


def tree_of(leaf: Callable[[Route], Json], if_too_large: Callable[[], Json]) -> Json:
    """What `leaf` makes of each way. Where a command would refuse, the leaf is that `problem`."""
    leaves = 1

    def grown(decided: Mapping[Term, bool | str]) -> Json:
        nonlocal leaves
        try:
            return leaf(Route(decided))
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


class Fields:
    """Knows which inputs of `table` are left to the page, and notes those that a roll asks for.

    A number that was `given` is what its field starts with. Dice that were given are `fixed`.
    """

    def __init__(self, table: Table, given: Amounts) -> None:
        self._table = table
        self._given = given
        self._starts = {**table.default_amounts, **given}
        self._numbers = {name for name, each in table.inputs.items() if each.kind == "number"}
        self.fixed: Amounts = {
            name: dice for name, dice in given.items() if name not in self._numbers
        }
        self._choices = self._lists()
        self._asked_for: set[str] = set()

    def amounts_for(self, expression: Expression, route: Route) -> Amounts:
        """The dice inputs of `expression` that are known on this `route`."""
        amounts = dict(self.fixed)
        for name in expression.inputs:
            if name in self._choices and self.is_filled(name, route):
                choices = self._choices[name]
                amounts[name] = choices[route.which(terms.field(name), list(choices))]
        return amounts

    def lacking(self, expression: Expression, route: Route) -> str | None:
        """An input of `expression` that is not known on this `route`, if there is one."""
        unknown = [name for name in expression.inputs if name not in self.fixed]
        for name in unknown:
            if name not in self._numbers and name not in self._choices:
                return name
        return next((name for name in unknown if not self.is_filled(name, route)), None)

    def any_modifier(self) -> Term:
        """A field for a table that has rows which only a modifier reaches, but names none."""
        self._asked_for.add(_ANY_MODIFIER)
        return terms.field(_ANY_MODIFIER)

    def to_json(self) -> list[Json]:
        """The fields that some roll has asked for."""
        fields = [self._as_json(name) for name in self._table.inputs if name in self._asked_for]
        if _ANY_MODIFIER in self._asked_for:
            about = "A number to add to the roll"
            fields.append(
                {"name": _ANY_MODIFIER, "label": "Modifier", "about": about, "start": "0"}
            )
        return fields

    def is_filled(self, name: str, route: Route) -> bool:
        """Whether the field of that name holds anything on this `route`."""
        self._asked_for.add(name)
        # A field that is emptied goes back to what it started with.
        return name in self._starts or route.whether(terms.is_filled(name))

    def _lists(self) -> dict[str, dict[str, Dice]]:
        """The dice to choose from, by their names, for each input that has any.

        Those that differ with each attacker, such as damage, have only their default, if any.
        """
        lists: dict[str, list[Dice]] = defaultdict(list)
        for clause in self._table.clauses():
            for roll in clause.rolls:
                if roll.step in self._starts:
                    lists[str(roll.step)] += roll.ladder
        charts = [column.chart for column in self._table.columns]
        for chart in filter(None, [*charts, *self._table.subtables.values()]):
            for name in chart.die.inputs:
                lists.setdefault(name, list(_USUAL_DICE))
        for name, dice in self._starts.items():
            lists[name].append(dice)
        left_to_choose = lists.keys() - self._numbers - self.fixed.keys()
        return {name: {str(dice): dice for dice in lists[name]} for name in left_to_choose}

    def _as_json(self, name: str) -> Json:
        is_assumed = name in self._starts and name not in self._given
        return without_empty(
            name=name,
            label=field_label(name),
            about=self._table.inputs[name].about,
            start=str(self._starts.get(name, "")),
            choices=list(self._choices.get(name, ())),
            assumed=is_assumed and as_pieces(assumption(self._table, name)),
            ruling=self._table.inputs[name].ruling_text,
        )


def without_defaults(table: Table) -> Table:
    """`table` with no default dice or numbers, so that no text has one that a field may change."""
    bare = {
        name: replace(table.inputs[name], default=None, ruling_text=None)
        for name in table.default_amounts
    }
    return replace(table, inputs={**table.inputs, **bare})


class Places:
    """Numbers the places in one result where dice are thrown, alike on every way through it."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def of(self, place: Hashable) -> int:
        return self._numbers.setdefault(place, len(self._numbers))


class Rehearsed(NamedTuple):
    """A roll that the page will make: its name and dice, what those show, and their total."""

    name: str
    dice: Dice
    natural: Term
    total: StandIn


class Rehearsal(DiceCup):
    """Makes each roll a `StandIn`. `route` says how the saves go, and what the fields hold."""

    def __init__(
        self, table: Table, facts: Facts, fields: Fields, route: Route, keys: Places
    ) -> None:
        super().__init__(table, facts, fields.fixed)
        self._fields = fields
        self._route = route
        self._keys = keys
        self._stand_ins = Places()
        self._surely_positive: set[Term] = set()
        self._times_asked: Counter[tuple[str, str]] = Counter()

    def dice(self, expression: Expression) -> Dice | None:
        """The dice that `expression` comes to, unless it needs a number from a field."""
        return expression.given(self._fields.amounts_for(expression, self._route))

    def name_of(self, expression: Expression) -> str:
        if self._fields.lacking(expression, self._route):
            return str(expression)
        return dice_terms(expression, self._fields.amounts_for(expression, self._route)).name

    def roll(self, expression: Expression, label: str, place: str, aside: bool) -> Roll | None:
        """Stand in for the dice in a text, or those for how long an effect lasts."""
        rehearsed = self.rehearsed(expression, place, str(expression))
        if rehearsed is None:
            return None
        return labelled(label, rehearsed.total, rehearsed.name)

    def with_dice(self, wanted: FollowUp, expression: Expression, place: str) -> Roll | None:
        rehearsed = self.rehearsed(expression, place, wanted.label)
        if rehearsed is None or self.lacks_its_number(wanted.goal):
            return None
        roll = labelled(wanted.label, rehearsed.total, rehearsed.name)
        if wanted.half:
            detail = Text(rehearsed.name, " = ", str(rehearsed.total), ", halved")
            half = terms.at_least(terms.divided(rehearsed.total.term, 2), 1)
            rehearsed = rehearsed._replace(total=self._stand_in(half))
            roll = replace(roll, value=rehearsed.total, detail=detail)
        return roll.judged(self.verdict(rehearsed, wanted.goal)) if wanted.goal else roll

    def length(self, roll: Roll) -> int:
        """Stand in for how long an effect lasts. No time at all is a way of its own."""
        if not isinstance(roll.value, StandIn):
            return super().length(roll)
        term = roll.value.term
        is_positive = terms.is_within(term, [Span(1, OPEN)])
        if term in self._surely_positive or self._route.whether(is_positive):
            return roll.value
        return 0

    def rehearsed(self, expression: Expression, place: str, label: str) -> Rehearsed | None:
        """The terms for a roll of `expression`, or None if the page lacks an input of it."""
        if self._fields.lacking(expression, self._route):
            return None
        dice = dice_terms(expression, self._fields.amounts_for(expression, self._route))
        self._times_asked[place, label] += 1
        where = place, label, self._times_asked[place, label]
        natural = terms.once(self._keys.of((where, "natural")), dice.natural)
        total = dice.total(natural)
        if len(dice.all_dice) > 1:
            total = terms.once(self._keys.of((where, "total")), total)
        if (whole := self.dice(expression)) and whole.lowest > 0:
            self._surely_positive.add(total)
        return Rehearsed(dice.name, dice.dice, natural, self._stand_in(total))

    def lacks_its_number(self, goal: Goal | None) -> bool:
        """Whether `goal` is to roll against a number that the page does not have."""
        return bool(goal and goal.against and self._fields.lacking(goal.against, self._route))

    def verdict(self, roll: Rehearsed, goal: Goal) -> Verdict:
        number: Term = 0
        against = range_text(goal.totals)
        if goal.against:
            number = dice_terms(goal.against, self.amounts).total()
            against = Text(Blank(number), "+" if goal.totals == AT_LEAST else " or less")
        margin = terms.sum_of(roll.total.term, terms.multiplied(number, -1))
        passed = self._route.whether(terms.is_within(margin, goal.totals))
        for natural, passes in Check(roll.dice, goal.totals, goal.naturals).settled.items():
            is_shown = terms.is_within(roll.natural, [Span(natural, natural)])
            if passes != passed and self._route.whether(is_shown):
                return Verdict(against, passes, natural)
        return Verdict(against, passed)

    def _stand_in(self, term: Term) -> StandIn:
        return StandIn(term, number=_FIRST_STAND_IN + self._stand_ins.of(term))
