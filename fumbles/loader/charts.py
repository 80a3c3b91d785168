"""Reads rows, and checks that each total of the die has exactly one."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import Range, Span, counted_from_zero, gaps, place_zeros, range_text
from fumbles.loader.checker import Checker
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import QUOTE_IT, Node, Pairs, Scalar, items_in, text_of, value_in
from fumbles.loader.results import Results
from fumbles.model.tables import Chart, Row
from fumbles.text import counted, listed

NO_CHART = Chart(die=Dice(), rows=())
"""Stands in for a chart that has a problem, so that the rest of the file can be checked."""

TOO_MANY_ROWS = f"the table is over the limit of {limits.ROWS:,} rows; split it up"
TOO_MANY_CELLS = f"the table is over the limit of {limits.CELLS:,} cells; split it up"


def check_size(checker: Checker, place: Node, rows: int, cells: int) -> None:
    """Refuse a table that has more rows or cells than the limits allow."""
    if rows > limits.ROWS:
        raise checker.refusal(place, TOO_MANY_ROWS)
    if cells > limits.CELLS:
        raise checker.refusal(place, TOO_MANY_CELLS)


def check_width(checker: Checker, place: Node, columns: int) -> None:
    """Refuse a table that has more columns, or combinations of choices, than the limit allows."""
    if columns > limits.COMBINATIONS:
        limit = f"the limit of {limits.COMBINATIONS:,} columns, or combinations of choices"
        raise checker.refusal(place, f"the table is over {limit}; split it up")


class Charts:
    """Reads the charts of one table, and counts their cells together against the limit."""

    def __init__(self, checker: Checker, inputs: Inputs, results: Results) -> None:
        self._checker = checker
        self._inputs = inputs
        self._results = results
        self._cell_count = 0

    def subtable(self, node: Node) -> Chart:
        keys = {"die": self._inputs.die, "rows": None}
        die = self._checker.read(node, "a subtable", keys, required=keys).get("die")
        rows = value_in(node, "rows")
        return self.read(rows, [die], is_modified=False)[0] if rows else NO_CHART

    def read(self, node: Node, dice: Sequence[Expression | None], is_modified: bool) -> list[Chart]:
        """Read rows that some columns share, as one chart for each column's die.

        A roll that `is_modified` can be expected to have rows that its die alone does not reach.
        """
        checker = self._checker
        pairs = checker.pairs(with_text_keys(node), "'rows'")
        self._cell_count += len(pairs) * len(dice)
        check_size(checker, node, rows=len(pairs), cells=self._cell_count)
        if isinstance(node, Pairs) and not node.pairs:
            checker.problem(node, "there are no rows; add some, like '1-3: You slip.'")
        keys = [key for key, _ in pairs]
        written = list(map(checker.range, keys))
        cells = [self._cells(row, width=len(dice)) for _, row in pairs]
        fitted = {die: self._fitted(die, keys, written) for die in dict.fromkeys(dice)}
        if not is_modified:
            self._remark_on_reach([die for die, _ in fitted.values()], keys, fitted[dice[0]][1])
        charts = []
        for place, (die, ranges) in enumerate(fitted[each] for each in dice):
            headed = zip(keys, ranges, cells, strict=True)
            rows = self._rows((key, spans, row[place]) for key, spans, row in headed if row)
            charts.append(Chart(die, rows))
        return charts

    def _cells(self, row: Node, width: int) -> list[Node]:
        """A row's cell for each of `width` columns, or none if it has the wrong number."""
        cells = items_in(row)
        if width == 1:
            # Any other list is likely text in brackets, and is reported when it is read as text.
            is_a_result = len(cells) == 1 and (
                isinstance(cells[0], Pairs) or text_of(cells[0]) in self._results.named
            )
            return cells if is_a_result else [row]
        if len(cells) in (1, width):
            return cells * (width // len(cells))
        advice = "give one for each, or just one for them all"
        if len(cells) > width:
            advice = f"a comma splits text, so {QUOTE_IT}"
        fault = f"this row has {counted(len(cells), 'cell')} for {width} columns"
        self._checker.problem(row, f"{fault}; {advice}")
        return []

    def _rows(self, cells: Iterable[tuple[Scalar, Range, Node]]) -> tuple[Row, ...]:
        named = self._results.named
        rows = []
        was_named: dict[str, bool] = {}
        for key, spans, cell in cells:
            result = self._results.cell(cell, own_id=range_text(spans))
            rows.append(Row(spans, result))
            # A row's own result may have the id of a named one, unless the chart holds them both.
            is_named = named.get(result.id) is result
            if was_named.setdefault(result.id, is_named) != is_named:
                clash = f"a row and an entry in 'results' both have the id {result.id}"
                self._checker.problem(key, f"{clash}; rename the entry")
        return tuple(rows)

    def _fitted(
        self, die: Expression | None, keys: list[Scalar], written: list[Range]
    ) -> tuple[Expression, list[Range]]:
        """The die and the rows' ranges, once it is settled what `00` means on it."""
        dice = self._inputs.by_default(die)
        ranges = place_zeros([key.text for key in keys], written, dice)
        if isinstance(die, Dice):
            die = dice = counted_from_zero(ranges, die)
        headed = [(span, key) for key, spans in zip(keys, ranges, strict=True) for span in spans]
        if headed:
            headed.sort(key=lambda each: each[0])
            self._check_overlaps(headed)
            # A range that could not be read leaves a gap, which is not worth a second message.
            if all(ranges):
                self._check_gaps(headed, dice)
        return die or NO_CHART.die, ranges

    def _check_overlaps(self, in_order: list[tuple[Span, Scalar]]) -> None:
        (furthest, its_key), *others = in_order
        for span, key in others:
            if span.low <= furthest.high:
                shared = Span(span.low, min(span.high, furthest.high))
                first, second = sorted([its_key, key], key=attrgetter("line"))
                overlap = f"row {second.text} overlaps {_row_at(first)}"
                self._checker.problem(second, f"{overlap}; give {shared} to just one of them")
            if span.high > furthest.high:
                furthest, its_key = span, key

    def _check_gaps(self, in_order: list[tuple[Span, Scalar]], dice: Dice | None) -> None:
        """A gap is a problem if the die can roll it, and worth a remark if a modifier could."""
        spans = [span for span, _ in in_order]
        ends = [end for span in spans for end in span]
        ends += [dice.lowest, dice.highest] if dice else []
        ending_at = {span.high: key for span, key in in_order}
        starting_at = {span.low: key for span, key in in_order}
        for gap in gaps(spans, min(ends), max(ends)):
            beside = list(filter(None, [ending_at.get(gap.low - 1), starting_at.get(gap.high + 1)]))
            if dice is None or dice.reaches(*gap):
                fault = f"the {dice or 'die'} has no row for {_rollable_part(gap, dice)}"
                rows = listed(map(_row_at, beside), "and")
                advice = "add one, or widen a range"
                self._checker.problem(beside[-1], f"{fault}, next to {rows}; {advice}")
            elif not dice.is_d66:
                self._checker.remark(beside[-1], f"a modifier could reach {gap}, which has no row")

    def _remark_on_reach(
        self, every_die: list[Expression], keys: list[Scalar], ranges: list[Range]
    ) -> None:
        """Mention the rows that none of the columns' dice can roll, if those are all known."""
        dice = [die for die in every_die if isinstance(die, Dice) and not die.is_number]
        if dice != every_die:
            return
        lowest, highest = min(die.lowest for die in dice), max(die.highest for die in dice)
        beyond = {
            key: range_text(spans)
            for key, spans in zip(keys, ranges, strict=True)
            if spans and all(high < lowest or low > highest for low, high in spans)
        }
        if beyond:
            reach = f"out of the reach of {listed(map(str, dice))} without a modifier"
            self._checker.remark(next(iter(beyond)), f"{reach}: {listed(beyond.values(), 'and')}")


def with_text_keys(node: Node) -> Node:
    """`node`, with each key that is a list of ranges, such as `[1, 3-4]`, as one text."""
    if not isinstance(node, Pairs):
        return node
    pairs = []
    for key, value in node.pairs:
        texts = [item for item in items_in(key) if isinstance(item, Scalar)]
        if texts and texts == items_in(key):
            key = texts[0].reworded("; ".join(item.text for item in texts))
        pairs.append((key, value))
    return Pairs(pairs, node.line, node.column, node.file)


def _row_at(key: Scalar) -> str:
    return f"row {key.text} on line {key.line}" if key.line else f"row {key.text}"


def _rollable_part(gap: Span, dice: Dice | None) -> Span:
    if dice is None:
        return gap
    if dice.is_d66:
        faces = [face for face in dice.naturals if gap.low <= face <= gap.high]
        return Span(min(faces), max(faces))
    return Span(max(gap.low, dice.lowest), min(gap.high, dice.highest))
