"""Reads a whole table, with its columns and triggers, and checks its parts against each other."""

from functools import partial
from itertools import pairwise, product
from math import prod
from typing import Any

from fumbles.dice.checks import Goal
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import Range, Span
from fumbles.loader.charts import NO_CHART, Charts, check_width
from fumbles.loader.checker import NOT_A_TABLE, Checker, Keys
from fumbles.loader.inputs import Inputs
from fumbles.loader.loops import check_chains, check_fallbacks
from fumbles.loader.nodes import Node, Pairs, items_in, text_of, value_in
from fumbles.loader.results import Results
from fumbles.model.read_only import ReadOnly
from fumbles.model.results import Result
from fumbles.model.tables import (
    NATURAL_ONE,
    NATURAL_TWENTY,
    Chart,
    Column,
    Confirmation,
    Table,
    Trigger,
)
from fumbles.text import distinct, fold

FORMAT = 1
"""The version of the table format."""

_EXAMPLE_BANDS = "{1-50: 96-100, 51+: 100}"

_NATURALS = {False: NATURAL_ONE, True: NATURAL_TWENTY}
"""The trigger where none is given, by whether the column is for critical hits."""

_When = dict[str, list[str]]
"""The choices that a column serves, by input. An input that is left out matches any choice."""


def build_table(root: Node, name: str, file: str) -> Table:
    """Build the table under `root`, or raise a `TableError` with all of its problems."""
    checker = Checker(file)
    _check_format(checker, root)
    keys: Keys = {
        "format": None,
        "extends": None,
        "title": checker.title,
        "summary": checker.title,
        "credit": checker.prose,
        "notes": lambda node: tuple(map(checker.prose, items_in(node))),
        **dict.fromkeys(["roles", "critical", "trigger", "die", "modifier", "inputs", "columns"]),
        **dict.fromkeys(["weapons", "rows", "results", "subtables"]),
    }
    fields = checker.read(root, "a table", keys)
    fields.setdefault("title", name)

    # Each part is read after those that it is built from.
    inputs = Inputs(checker, root)
    results = Results(checker, inputs, root)
    charts = Charts(checker, inputs, results)
    columns = _Columns(checker, inputs, results, charts, root).read()
    weapons = inputs.weapons(value_in(root, "weapons"))
    subtable_nodes = checker.by_name(value_in(root, "subtables"), "'subtables'")
    subtables = ReadOnly((title, charts.subtable(node)) for title, node in subtable_nodes.items())

    results.check_references(value_in(root, "roles"))
    inputs.prose.remark_on_bare_dice()
    check_fallbacks(checker, results.named, results.with_fallbacks)
    checker.stop_if_faulty()
    # Chained rolls can be followed only through a table that is sound in every other way.
    check_chains(checker, results.named, columns, subtables, subtable_nodes)
    checker.stop_if_faulty()
    return Table(
        name=name,
        file=file,
        inputs=inputs.by_name,
        weapons=weapons,
        columns=tuple(column for column, _ in columns),
        results=results.named,
        subtables=subtables,
        remarks=tuple(sorted(checker.remarks)),
        effects=ReadOnly(results.effects),
        **fields,
    )


def _check_format(checker: Checker, root: Node) -> None:
    if not isinstance(root, Pairs):
        raise checker.refusal(root, NOT_A_TABLE)
    node = root.get("format")
    if node and (version := checker.integer(node)) not in (None, FORMAT):
        advice = "upgrade fumble" if version > FORMAT else f"write 'format: {FORMAT}'"
        mismatch = f"this table is format {version}, and this fumble reads format {FORMAT}"
        raise checker.refusal(node, f"{mismatch}; {advice}")


class _Columns:
    """Reads the columns of one `table`, which supplies whatever a column leaves out."""

    def __init__(
        self, checker: Checker, inputs: Inputs, results: Results, charts: Charts, table: Node
    ) -> None:
        self._checker = checker
        self._inputs = inputs
        self._results = results
        self._charts = charts
        self._table = table
        self._choices = {
            name: dict.fromkeys(given.choices) for name, given in inputs.of_kind("choices").items()
        }

    def read(self) -> list[tuple[Column, Node]]:
        """Read every column, with its node. A table that lists none has one with no keys."""
        checker, inputs, table = self._checker, self._inputs, self._table
        nodes = items_in(value_in(table, "columns")) or [Pairs([], table.line, table.column)]
        check_width(checker, nodes[-1], len(nodes))
        check_width(checker, nodes[0], prod(map(len, self._choices.values())))
        critical = checker.flag(value_in(table, "critical"))
        # The table's trigger is for the table's own kind of column, and never for the other.
        triggers = _NATURALS | {critical: self._trigger(table, _NATURALS[critical], critical)}
        modifier = inputs.number(value_in(table, "modifier"))
        shared: dict[str, Any] = {"critical": critical, "modifier": modifier}
        keys: Keys = {
            "when": None,
            "short": inputs.new_word,
            "title": checker.title,
            "die": None,
            "modifier": inputs.number,
            "rows": None,
            "result": None,
            "assume": inputs.assumed,
            "usual": inputs.facts,
            "critical": checker.flag,
            "trigger": None,
            "needs": partial(inputs.facts, read_name=self._results.mention),
            "ruling": (inputs.prose.ruling, "ruling", "ruling_text"),
            "softer": checker.flag,
        }
        every = [shared | checker.read(node, "a column", keys) for node in nodes]
        whens = self._whens(nodes, is_a_pair=len({fields["critical"] for fields in every}) > 1)
        columns = []
        for node, fields, when, source in zip(
            nodes, every, whens, self._sources(nodes), strict=True
        ):
            fields["trigger"] = self._trigger(
                node, triggers[fields["critical"]], fields["critical"]
            )
            # Where `when` has lists, several columns share the rows, and the first has `short`.
            for choices in product(*when.values()):
                column = Column(ReadOnly(zip(when, choices, strict=True)), source, **fields)
                columns.append((column, node))
                fields.pop("short", None)
        return columns

    # Which choices a column serves.

    def _whens(self, nodes: list[Node], is_a_pair: bool) -> list[_When]:
        problems_before = len(self._checker.problems)
        whens = [self._when(value_in(node, "when")) for node in nodes]
        # A `when` that could not be read upsets the combinations, which is not worth a message.
        if len(self._checker.problems) == problems_before:
            self._check_combinations(whens, nodes, is_a_pair)
        return whens

    def _when(self, node: Node | None) -> _When:
        checker = self._checker
        when = {}
        for key, value in checker.entries(node, "'when'"):
            if not items_in(value):
                checker.problem(value, "there is no choice here; list one, or leave this input out")
            if name := checker.one_of(self._choices, "an input with choices", key):
                read = partial(checker.one_of, self._choices[name], f"a choice of {name}")
                when[name] = list(distinct(*map(read, items_in(value))))
        # Every column has its choices in the order of the table's inputs.
        return {name: when[name] for name in self._choices if when.get(name)}

    def _check_combinations(self, whens: list[_When], nodes: list[Node], is_a_pair: bool) -> None:
        checker = self._checker
        if self._choices and not any(whens):
            checker.problem(nodes[0], "no column has a 'when'; list 'columns', one for each choice")
            return
        owners: dict[tuple[str, ...], Node] = {}
        for when, node in zip(whens, nodes, strict=True):
            for combination in product(*(self._choices | when).values()):
                if combination in owners:
                    clash = f"this column and the one on line {owners[combination].line} both serve"
                    served = ", ".join(combination) or "every roll"
                    checker.problem(node, f"{clash} {served}; give each its own 'when'")
                    break
                owners[combination] = node
        # Fumbles and critical hits need not have the same columns.
        for combination in () if is_a_pair else product(*self._choices.values()):
            if combination not in owners:
                checker.problem(nodes[0], f"no column serves {', '.join(combination)}; add one")

    # Where a column's results come from.

    def _sources(self, nodes: list[Node]) -> list[Chart | Result]:
        """Each column's fixed result, own rows, or share of the table's rows."""
        checker, table = self._checker, self._table
        table_die = self._inputs.die(value_in(table, "die"))
        sources: dict[int, Chart | Result] = {}
        sharing = {}
        for index, node in enumerate(nodes):
            if value_in(node, "result"):
                sources[index] = self._fixed_result(node)
                continue
            for key, example in {"die": "d20", "rows": "{1-20: You slip.}"}.items():
                if not (value_in(node, key) or value_in(table, key)):
                    checker.problem(node, f"'{key}' is missing; add it, like {key}: {example}")
            own_die, rows = value_in(node, "die"), value_in(node, "rows")
            die = self._inputs.die(own_die) if own_die else table_die
            if rows:
                [sources[index]] = self._charts.read(rows, [die], _has_a_modifier(table, node))
            else:
                sharing[index] = die
        rows = value_in(table, "rows")
        if rows and sharing:
            charts = self._charts.read(rows, [*sharing.values()], _has_a_modifier(table, *nodes))
            sources.update(zip(sharing, charts, strict=True))
        # Rows that have a file of their own are inherited, and so are not the author's to remove.
        elif rows and not rows.file:
            advice = "remove these, or change an entry under 'results'"
            checker.problem(rows, f"every column has its own rows or result; {advice}")
        return [sources.get(index, NO_CHART) for index in range(len(nodes))]

    def _fixed_result(self, column: Node) -> Result:
        for key in ("die", "rows", "modifier"):
            if value := value_in(column, key):
                self._checker.problem(value, f"a fixed 'result' takes no '{key}'; keep one")
        return self._results.cell(value_in(column, "result") or column, own_id="fixed")

    # When an attack is a fumble, or a critical hit.

    def _trigger(self, owner: Node, default: Trigger | None, critical: bool) -> Trigger | None:
        """Read any trigger of `owner`, which takes the rest from `default`. `none` gives None."""
        node = value_in(owner, "trigger")
        if node is None or _says_none(node):
            return None if node else default
        checker, inputs = self._checker, self._inputs
        keys: Keys = {
            "die": inputs.die,
            "range": None,
            "by": inputs.number,
            "confirm": None,
            "first-only": checker.flag,
        }
        fields = checker.read(node, "a trigger", keys)
        base, totals = default or _NATURALS[critical], value_in(node, "range")
        fields["die"] = fields.get("die") or base.die
        dice = inputs.by_default(fields["die"])
        if ("by" in fields) != isinstance(totals, Pairs):
            example = f"by: skill, range: {_EXAMPLE_BANDS}"
            checker.problem(node, f"'by' and a range for each band go together; write {example}")
        elif isinstance(totals, Pairs):
            fields |= {"spans": (), "bands": self._bands(totals, dice)}
        elif totals:
            fields |= {"spans": checker.totals(totals, dice), "by": None, "bands": ()}
        if confirm := value_in(node, "confirm"):
            fields["confirm"] = self._confirmation(confirm, fields["die"], critical)
        trigger = base._replace(**fields)
        spans = [*trigger.spans, *(span for _, band in trigger.bands for span in band)]
        if dice and spans and not any(dice.reaches(*span) for span in spans):
            checker.problem(node, f"{dice} never rolls this trigger's range; change one of them")
        return trigger

    def _bands(self, node: Pairs, dice: Dice | None) -> tuple[tuple[Span, Range], ...]:
        """The bands from the lowest up, each of which must start where the one before ends."""
        checker = self._checker
        if not node.pairs:
            checker.problem(node, f"there are no bands; add some, like {_EXAMPLE_BANDS}")
        pairs = checker.pairs(node, "'range'")
        bands = [(span, key, totals) for key, totals in pairs for span in checker.range(key)]
        bands.sort(key=lambda band: band[0])
        for (lower, _, _), (upper, key, _) in pairwise(bands):
            if upper.low != lower.high + 1:
                fault = "overlap" if upper.low <= lower.high else "leave a gap"
                checker.problem(key, f"the bands {lower} and {upper} {fault}; make them meet")
        return tuple((span, checker.totals(totals, dice)) for span, _, totals in bands)

    def _confirmation(self, node: Node, attack: Expression, critical: bool) -> Confirmation | None:
        if _says_none(node):
            return None
        checker, inputs = self._checker, self._inputs
        keys = {"dice": inputs.die, "pass": None, "naturals": None, "range": None}
        dice = checker.read(node, "'confirm'", keys).get("dice")
        goal, totals = inputs.goal(node, dice or attack), value_in(node, "range")
        if isinstance(node, Pairs) and bool(goal) == bool(totals):
            either = "'pass', for the totals that hit, or 'range', for those that confirm it"
            checker.problem(node, f"'confirm' needs either {either}; give it one")
        confirming = Goal(checker.totals(totals, inputs.by_default(dice or attack)))
        # A second hit averts a fumble, and confirms a critical hit.
        return Confirmation(dice, goal or confirming, averts=bool(goal) and not critical)


def _has_a_modifier(*nodes: Node) -> bool:
    return any(value_in(node, "modifier") for node in nodes)


def _says_none(node: Node) -> bool:
    return fold(text_of(node)) == "none"
