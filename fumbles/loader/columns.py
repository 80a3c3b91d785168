"""Reads columns, and checks that each combination of choices has exactly one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod

from fumbles import limits
from fumbles.dice.expressions import Expression
from fumbles.loader import keys
from fumbles.loader.charts import NO_CHART, Charts
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Items, Node, Pairs
from fumbles.loader.results import Results
from fumbles.loader.triggers import read_trigger
from fumbles.model import NATURAL_ONE, Chart, Column, Result
from fumbles.model.read_only import NOTHING, ReadOnly

_When = dict[str, list[str]]


def check_width(checker: Checker, place: Node, columns: int) -> None:
    if columns > limits.COMBINATIONS:
        limit = f"the limit of {limits.COMBINATIONS:,} columns, or combinations of choices"
        raise checker.refusal(place, f"the table is over {limit}; split it up")


class Columns:
    def __init__(
        self, checker: Checker, inputs: Inputs, results: Results, charts: Charts, table: Fields
    ) -> None:
        self._checker = checker
        self._inputs = inputs
        self._results = results
        self._charts = charts
        self._table = table
        self._trigger = read_trigger(checker, inputs, table.get("trigger"), NATURAL_ONE)
        self._modifier = inputs.number(table.get("modifier"))
        self._choices = {name: dict.fromkeys(each.choices) for name, each in inputs.choices.items()}

    def read(self, root: Node) -> list[tuple[Column, Node]]:
        checker = self._checker
        nodes = checker.items(self._table.get("columns")) or [Pairs([], root.line, root.column)]
        check_width(checker, nodes[-1], len(nodes))
        check_width(checker, nodes[0], prod(map(len, self._choices.values())))
        entries = [(checker.fields(node, "a column", keys.COLUMN), node) for node in nodes]
        faults = len(checker.problems)
        whens = [self._when(fields.get("when")) for fields, _ in entries]
        if len(checker.problems) == faults:
            self._check_combinations(whens, nodes)
        sources = self._sources(entries)
        return [
            (column, node)
            for (fields, node), when, source in zip(entries, whens, sources, strict=True)
            for column in _one_for_each(self._column(fields, source), when)
        ]

    def _column(self, fields: Fields, source: Chart | Result) -> Column:
        checker, inputs = self._checker, self._inputs
        short = fields.get("short")
        ruling, ruling_text = inputs.texts.ruling(fields.get("ruling"))
        return Column(
            when=NOTHING,
            short=inputs.claim(checker.word(short), short) if short else None,
            title=checker.title(fields.get("title")),
            source=source,
            trigger=read_trigger(checker, inputs, fields.get("trigger"), self._trigger),
            assume=inputs.facts(fields.get("assume")),
            usual=inputs.facts(fields.get("usual")),
            needs=inputs.conditions(fields.get("needs"), self._results.effects.mention),
            ruling=ruling,
            ruling_text=ruling_text,
            modifier=inputs.number(fields.get("modifier")) or self._modifier,
            softer=checker.flag(fields.get("softer")),
        )

    def _sources(self, entries: list[tuple[Fields, Node]]) -> list[Chart | Result]:
        """Each column's fixed result, own rows, or share of the table's rows."""
        checker, table = self._checker, self._table
        table_die = self._inputs.die(table.get("die"))
        sources: dict[int, Chart | Result] = {}
        sharing: dict[int, Expression | None] = {}
        for index, (fields, node) in enumerate(entries):
            if "result" in fields:
                for extra in fields.keys() & {"die", "rows", "modifier"}:
                    checker.problem(fields[extra], f"a fixed 'result' takes no '{extra}'; keep one")
                sources[index] = self._results.cell(fields["result"], "fixed")
                continue
            for key, example in (("die", "d20"), ("rows", "{1-20: You slip.}")):
                if key not in fields and key not in table:
                    checker.problem(node, f"'{key}' is missing; add it, like {key}: {example}")
            die = self._inputs.die(fields["die"]) if "die" in fields else table_die
            is_modified = "modifier" in fields or "modifier" in table
            if "rows" in fields:
                sources[index] = self._charts.read(fields["rows"], [die], is_modified)[0]
            else:
                sharing[index] = die
        if "rows" in table and sharing:
            is_modified = any("modifier" in fields for fields in [table, *(f for f, _ in entries)])
            charts = self._charts.read(table["rows"], list(sharing.values()), is_modified)
            sources.update(zip(sharing, charts, strict=True))
        elif "rows" in table and not table["rows"].file:
            advice = "remove these, or change an entry under 'results'"
            checker.problem(table["rows"], f"every column has its own rows or result; {advice}")
        return [sources.get(index, NO_CHART) for index in range(len(entries))]

    def _when(self, node: Node | None) -> _When:
        checker, when = self._checker, {}
        for key, value in checker.entries(node, "'when'"):
            if isinstance(value, Items) and not value.items:
                checker.problem(value, "there is no choice here; list one, or leave this input out")
            if name := checker.one_of(key, self._choices, "an input with choices"):
                options, what = self._choices[name], f"a choice of {name}"
                chosen = [checker.one_of(item, options, what) for item in checker.items(value)]
                when[name] = [choice for choice in dict.fromkeys(chosen) if choice]
        return {name: when[name] for name in self._choices if when.get(name)}

    def _check_combinations(self, whens: list[_When], nodes: list[Node]) -> None:
        checker, options = self._checker, self._choices
        if options and not any(whens):
            checker.problem(nodes[0], "no column has a 'when'; list 'columns', one for each choice")
            return
        owners: dict[tuple[str, ...], Node] = {}
        for when, node in zip(whens, nodes, strict=True):
            for combination in product(*(when.get(name, each) for name, each in options.items())):
                if combination in owners:
                    clash = f"this column and the one on line {owners[combination].line} both serve"
                    served = ", ".join(combination) or "every roll"
                    checker.problem(node, f"{clash} {served}; give each its own 'when'")
                    break
                owners[combination] = node
        for combination in product(*options.values()):
            if combination not in owners:
                checker.problem(nodes[0], f"no column serves {', '.join(combination)}; add one")


def _one_for_each(column: Column, when: _When) -> Iterator[Column]:
    """A `when` with lists makes several columns that share their rows. The first has `short`."""
    for index, choices in enumerate(product(*when.values())):
        chosen = ReadOnly(zip(when, choices, strict=True))
        yield replace(column, when=chosen, short=None if index else column.short)
