"""Columns: what each rolls on, and that each combination of choices has exactly one."""

from itertools import product
from math import prod

from fumbles import limits
from fumbles.dice import Dice
from fumbles.dice.ranges import Span, parse_range, place_zeros
from fumbles.loader import keys
from fumbles.loader.charts import Charts
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Pairs, Text
from fumbles.loader.results import Results
from fumbles.model import Chart, Column, Result, Trigger
from fumbles.text import fold

_NATURAL_ONE = Trigger(Dice(((1, 20),)), (Span(1, 1),))


def check_width(checker: Checker, place: Node, columns: int) -> None:
    if columns > limits.COMBINATIONS:
        limit = f"the limit of {limits.COMBINATIONS:,} columns, or combinations of choices"
        raise checker.refusal(place, f"the table is over {limit}; split it up")


class Columns:
    def __init__(self, checker: Checker, inputs: Inputs, results: Results, charts: Charts) -> None:
        self._checker = checker
        self._inputs = inputs
        self._results = results
        self._charts = charts

    def read(self, root: Node, table: Fields) -> list[tuple[Column, Node]]:
        checker = self._checker
        nodes = checker.items(table.get("columns")) or [Pairs([], root.line, root.column)]
        check_width(checker, nodes[-1], len(nodes))
        entries = [(checker.fields(node, "a column", keys.COLUMN), node) for node in nodes]
        trigger = self._trigger(table.get("trigger"), _NATURAL_ONE)
        faults = len(checker.problems)
        whens = [self._when(fields.get("when")) for fields, _ in entries]
        if len(checker.problems) == faults:
            self._check_combinations(whens, nodes)
        sources = self._sources(table, entries)
        return [
            (self._column(fields, when, source, trigger), node)
            for (fields, node), when, source in zip(entries, whens, sources, strict=True)
        ]

    def _column(
        self, fields: Fields, when: dict[str, str], source: Chart | Result, trigger: Trigger | None
    ) -> Column:
        checker, inputs = self._checker, self._inputs
        short = fields.get("short")
        ruling, ruling_text = checker.ruling(fields.get("ruling"))
        return Column(
            when=when,
            short=inputs.claim(checker.word(short), short) if short else None,
            title=checker.title(fields.get("title")),
            source=source,
            trigger=self._trigger(fields.get("trigger"), trigger),
            assume=inputs.facts(fields.get("assume")),
            usual=inputs.facts(fields.get("usual")),
            needs=inputs.conditions(fields.get("needs"), self._results.effect_name),
            ruling=ruling,
            ruling_text=ruling_text,
        )

    def _sources(self, table: Fields, entries: list[tuple[Fields, Node]]) -> list[Chart | Result]:
        """Each column's fixed result, own rows, or share of the table's rows."""
        checker = self._checker
        table_die = self._inputs.die(table.get("die"))
        sources: dict[int, Chart | Result] = {}
        sharing: dict[int, Dice | str | None] = {}
        for index, (fields, node) in enumerate(entries):
            if "result" in fields:
                for extra in fields.keys() & {"die", "rows"}:
                    checker.problem(fields[extra], f"a fixed 'result' takes no '{extra}'; keep one")
                sources[index] = self._results.cell(fields["result"], "fixed")
                continue
            for needed, example in (("die", "d20"), ("rows", "{1-20: You slip.}")):
                if needed not in fields and needed not in table:
                    checker.problem(
                        node, f"'{needed}' is missing; add it, like {needed}: {example}"
                    )
            die = self._inputs.die(fields["die"]) if "die" in fields else table_die
            if "rows" in fields:
                sources[index] = self._charts.read(fields["rows"], [die])[0]
            else:
                sharing[index] = die
        if "rows" in table and sharing:
            charts = self._charts.read(table["rows"], list(sharing.values()))
            sources.update(zip(sharing, charts, strict=True))
        elif "rows" in table:
            checker.problem(table["rows"], "every column has its own rows or result; remove these")
        return [sources.get(index, Chart("", ())) for index in range(len(entries))]

    def _when(self, node: Node | None) -> dict[str, str]:
        checker, choices = self._checker, self._inputs.choices
        when = {}
        for key, value in checker.entries(node, "'when'"):
            if name := checker.one_of(key, choices, "an input with choices"):
                when[name] = checker.one_of(value, choices[name].choices, f"a choice of {name}")
        return {name: choice for name in choices if (choice := when.get(name))}

    def _check_combinations(self, whens: list[dict[str, str]], nodes: list[Node]) -> None:
        checker = self._checker
        options = {name: found.choices for name, found in self._inputs.choices.items()}
        check_width(checker, nodes[0], prod(map(len, options.values())))
        if options and not any(whens):
            checker.problem(nodes[0], "no column has a 'when'; list 'columns', one for each choice")
            return
        owners: dict[tuple[str, ...], Node] = {}
        for when, node in zip(whens, nodes, strict=True):
            covered = ([when[name]] if name in when else each for name, each in options.items())
            for combination in product(*covered):
                if combination in owners:
                    clash = f"this column and the one on line {owners[combination].line} both serve"
                    served = ", ".join(combination) or "every roll"
                    checker.problem(node, f"{clash} {served}; give each its own 'when'")
                    break
                owners[combination] = node
        for combination in product(*options.values()):
            if combination not in owners:
                checker.problem(nodes[0], f"no column serves {', '.join(combination)}; add one")

    def _trigger(self, node: Node | None, default: Trigger | None) -> Trigger | None:
        if node is None:
            return default
        if isinstance(node, Text) and fold(node.text) == "none":
            return None
        checker = self._checker
        fields = checker.fields(node, "a trigger", keys.TRIGGER)
        base = default or _NATURAL_ONE
        die = self._inputs.die(fields.get("die")) or base.die
        dice = self._inputs.default_die(die)
        spans = checker.parsed(fields.get("range"), parse_range) or base.spans
        spans = place_zeros([checker.text(fields.get("range"))], [spans], dice)[0]
        if dice and not any(dice.reaches(*span) for span in spans):
            checker.problem(node, f"{dice} never rolls this trigger's range; change one of them")
        return Trigger(die, spans)
