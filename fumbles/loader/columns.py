"""Reads columns, and checks that each combination of choices has exactly one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod

from fumbles import limits
from fumbles.dice.notation import Expression
from fumbles.loader import keys
from fumbles.loader.charts import NO_CHART, Charts
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Items, Node, Pairs, items_in
from fumbles.loader.results import Results
from fumbles.loader.triggers import read_trigger
from fumbles.model.read_only import NOTHING, ReadOnly
from fumbles.model.results import Result
from fumbles.model.tables import NATURAL_ONE, Chart, Column

_When = dict[str, list[str]]
"""The choices that a column serves, by input. An input that is left out matches any choice."""

_FIXED_RESULT_ID = "fixed"
_KEYS_OF_A_ROLLED_COLUMN = ("die", "rows", "modifier")
_EXAMPLES_OF_NEEDED_KEYS = {"die": "d20", "rows": "{1-20: You slip.}"}


def check_width(checker: Checker, place: Node, columns: int) -> None:
    """Refuse a table that has more columns, or combinations of choices, than the limit allows."""
    if columns > limits.COMBINATIONS:
        limit = f"the limit of {limits.COMBINATIONS:,} columns, or combinations of choices"
        raise checker.refusal(place, f"the table is over {limit}; split it up")


class Columns:
    """Reads the columns of one table. What a column leaves out comes from the `table`'s fields."""

    def __init__(
        self, checker: Checker, inputs: Inputs, results: Results, charts: Charts, table: Fields
    ) -> None:
        self._checker = checker
        self._inputs = inputs
        self._results = results
        self._charts = charts
        self._table = table
        self._trigger = read_trigger(checker, inputs, table.get("trigger"), default=NATURAL_ONE)
        self._modifier = inputs.number(table.get("modifier"))
        self._choices = {name: dict.fromkeys(each.choices) for name, each in inputs.choices.items()}

    def read(self, root: Node) -> list[tuple[Column, Node]]:
        """Read every column, and pair it with its node.

        A table that lists none has one with no keys of its own, which is placed at `root`.
        """
        checker = self._checker
        nodes = items_in(self._table.get("columns"))
        if not nodes:
            nodes = [Pairs([], root.line, root.column)]
        combinations = prod(len(choices) for choices in self._choices.values())
        check_width(checker, nodes[-1], len(nodes))
        check_width(checker, nodes[0], combinations)

        all_fields = [checker.fields(node, "a column", keys.COLUMN) for node in nodes]
        whens = self._whens(all_fields, nodes)
        sources = self._sources(all_fields, nodes)
        columns = []
        for node, fields, when, source in zip(nodes, all_fields, whens, sources, strict=True):
            for column in _one_for_each_choice(self._column(fields, source), when):
                columns.append((column, node))
        return columns

    def _column(self, fields: Fields, source: Chart | Result) -> Column:
        """A column with all but its `when`."""
        checker = self._checker
        inputs = self._inputs
        is_ruling, ruling_text = inputs.prose.ruling(fields.get("ruling"))
        short = None
        if "short" in fields:
            short = inputs.vocabulary.new_word(fields["short"])
        return Column(
            when=NOTHING,
            short=short,
            title=checker.title(fields.get("title")),
            source=source,
            trigger=read_trigger(checker, inputs, fields.get("trigger"), default=self._trigger),
            assume=inputs.facts(fields.get("assume")),
            usual=inputs.facts(fields.get("usual")),
            needs=inputs.conditions(fields.get("needs"), self._results.effects.mention),
            ruling=is_ruling,
            ruling_text=ruling_text,
            modifier=inputs.number(fields.get("modifier")) or self._modifier,
            softer=checker.flag(fields.get("softer")),
        )

    # Which choices a column serves

    def _whens(self, all_fields: list[Fields], nodes: list[Node]) -> list[_When]:
        problems_before = len(self._checker.problems)
        whens = [self._when(fields.get("when")) for fields in all_fields]
        # A `when` that could not be read upsets the combinations, which is not worth a message.
        if len(self._checker.problems) == problems_before:
            self._check_combinations(whens, nodes)
        return whens

    def _when(self, node: Node | None) -> _When:
        checker = self._checker
        when = {}
        for key, value in checker.entries(node, "'when'"):
            if isinstance(value, Items) and not value.items:
                checker.problem(value, "there is no choice here; list one, or leave this input out")
            name = checker.one_of(key, self._choices, "an input with choices")
            if name:
                when[name] = self._chosen(name, value)
        # Every column has its choices in the order of the table's inputs.
        return {name: when[name] for name in self._choices if when.get(name)}

    def _chosen(self, name: str, node: Node) -> list[str]:
        """The choices that `node` lists for the input with that name, without repeats."""
        chosen = [
            self._checker.one_of(item, self._choices[name], f"a choice of {name}")
            for item in items_in(node)
        ]
        return [choice for choice in dict.fromkeys(chosen) if choice]

    def _check_combinations(self, whens: list[_When], nodes: list[Node]) -> None:
        checker = self._checker
        if self._choices and not any(whens):
            checker.problem(nodes[0], "no column has a 'when'; list 'columns', one for each choice")
            return
        owners: dict[tuple[str, ...], Node] = {}
        for when, node in zip(whens, nodes, strict=True):
            for combination in self._served_by(when):
                if combination in owners:
                    clash = f"this column and the one on line {owners[combination].line} both serve"
                    served = ", ".join(combination) or "every roll"
                    checker.problem(node, f"{clash} {served}; give each its own 'when'")
                    break
                owners[combination] = node
        for combination in product(*self._choices.values()):
            if combination not in owners:
                checker.problem(nodes[0], f"no column serves {', '.join(combination)}; add one")

    def _served_by(self, when: _When) -> Iterator[tuple[str, ...]]:
        """Each combination of choices, one for every input, that `when` matches."""
        matched = [when.get(name, any_choice) for name, any_choice in self._choices.items()]
        return product(*matched)

    # Where a column's results come from

    def _sources(self, all_fields: list[Fields], nodes: list[Node]) -> list[Chart | Result]:
        """Each column's fixed result, own rows, or share of the table's rows."""
        table_die = self._inputs.die(self._table.get("die"))
        sources: dict[int, Chart | Result] = {}
        sharing: dict[int, Expression | None] = {}
        for index, fields in enumerate(all_fields):
            if "result" in fields:
                sources[index] = self._fixed_result(fields)
                continue
            self._check_rollable(fields, nodes[index])
            if "die" in fields:
                die = self._inputs.die(fields["die"])
            else:
                die = table_die
            if "rows" in fields:
                is_modified = self._has_modifier([fields])
                sources[index] = self._charts.read(fields["rows"], die, is_modified=is_modified)
            else:
                sharing[index] = die
        sources.update(self._shared_charts(sharing, is_modified=self._has_modifier(all_fields)))
        return [sources.get(index, NO_CHART) for index in range(len(all_fields))]

    def _fixed_result(self, fields: Fields) -> Result:
        for key in _KEYS_OF_A_ROLLED_COLUMN:
            if key in fields:
                self._checker.problem(fields[key], f"a fixed 'result' takes no '{key}'; keep one")
        return self._results.cell(fields["result"], _FIXED_RESULT_ID)

    def _check_rollable(self, fields: Fields, place: Node) -> None:
        """Check that a column has a die and rows, either its own or the table's."""
        for key, example in _EXAMPLES_OF_NEEDED_KEYS.items():
            if key not in fields and key not in self._table:
                self._checker.problem(place, f"'{key}' is missing; add it, like {key}: {example}")

    def _has_modifier(self, columns: list[Fields]) -> bool:
        """Whether the table, or any of these columns, adds a modifier to its die."""
        return any("modifier" in fields for fields in [self._table, *columns])

    def _shared_charts(
        self, dice: dict[int, Expression | None], *, is_modified: bool
    ) -> dict[int, Chart]:
        """Deal out the table's rows to the columns that share them, given by index with a die."""
        rows = self._table.get("rows")
        if rows is None:
            return {}
        if not dice:
            is_inherited = bool(rows.file)
            if not is_inherited:
                advice = "remove these, or change an entry under 'results'"
                self._checker.problem(rows, f"every column has its own rows or result; {advice}")
            return {}
        charts = self._charts.read_matrix(rows, list(dice.values()), is_modified=is_modified)
        return dict(zip(dice, charts, strict=True))


def _one_for_each_choice(column: Column, when: _When) -> Iterator[Column]:
    """Make several columns that share their rows, where `when` has lists. The first has `short`."""
    short = column.short
    for choices in product(*when.values()):
        chosen = ReadOnly(zip(when, choices, strict=True))
        yield replace(column, when=chosen, short=short)
        short = None
