"""The page's fields: one for each number that a roll needs, and a list for each die to choose."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from fumbles.answer.fumble import without_empty
from fumbles.answer.rolls import Json
from fumbles.dice.dice import Dice, one_die
from fumbles.dice.notation import Amounts, Expression
from fumbles.exports.page import terms
from fumbles.exports.page.forks import Way
from fumbles.exports.page.terms import Term
from fumbles.model.tables import Input, Table
from fumbles.text import capitalised
from fumbles.wording.answers import default_word

_USUAL_DICE = tuple(one_die(sides) for sides in (4, 6, 8, 10, 12, 20, 100))
# No input can have this name.
_ANY_MODIFIER = "+"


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

    def amounts_for(self, expression: Expression, way: Way) -> Amounts:
        """The dice inputs of `expression` that are known on this `way`."""
        amounts = dict(self.fixed)
        for name in expression.inputs:
            if name in self._choices and self.is_filled(name, way):
                choices = self._choices[name]
                amounts[name] = choices[way.which(terms.field(name), list(choices))]
        return amounts

    def lacking(self, expression: Expression, way: Way) -> str | None:
        """An input of `expression` that is not known on this `way`, if there is one."""
        unknown = [name for name in expression.inputs if name not in self.fixed]
        for name in unknown:
            if name not in self._numbers and name not in self._choices:
                return name
        return next((name for name in unknown if not self.is_filled(name, way)), None)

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

    def is_filled(self, name: str, way: Way) -> bool:
        """Whether the field of that name holds anything on this `way`."""
        self._asked_for.add(name)
        # A field that is emptied goes back to what it started with.
        return name in self._starts or way.whether(terms.is_filled(name))

    def _lists(self) -> dict[str, dict[str, Dice]]:
        """The dice to choose from, by their names, for each input that has any.

        Those that differ with each attacker, such as damage, have only their default, if any.
        """
        lists: dict[str, list[Dice]] = defaultdict(list)
        for clause in self._table.clauses():
            for roll in clause.rolls:
                if roll.step in self._starts:
                    lists[str(roll.step)] += roll.ladder
        for die in _dice_of_charts(self._table):
            for name in die.inputs:
                lists.setdefault(name, list(_USUAL_DICE))
        for name, dice in self._starts.items():
            lists[name].append(dice)
        left_to_choose = lists.keys() - self._numbers - self.fixed.keys()
        return {name: {str(dice): dice for dice in lists[name]} for name in left_to_choose}

    def _as_json(self, name: str) -> Json:
        assumed = ""
        if name in self._starts and name not in self._given:
            assumed = default_word(self._table, name)
        return without_empty(
            name=name,
            label=label_of(name),
            about=self._table.inputs[name].about,
            start=str(self._starts.get(name, "")),
            choices=list(self._choices.get(name, ())),
            assumed=assumed,
        )


def label_of(name: str) -> str:
    """What the field of an input is called."""
    return capitalised(name.replace("-", " "))


def without_defaults(table: Table) -> Table:
    """`table` with no default dice or numbers, so that no text has one that a field may change."""
    inputs = {name: _without_a_default(each) for name, each in table.inputs.items()}
    return replace(table, inputs=inputs)


def _without_a_default(given: Input) -> Input:
    if not given.is_amount:
        return given
    return replace(given, default=None, ruling_text=None)


def _dice_of_charts(table: Table) -> Iterator[Expression]:
    for column in table.columns:
        if column.chart:
            yield column.chart.die
    for chart in table.subtables.values():
        yield chart.die
