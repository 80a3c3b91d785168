"""Reads rows, and checks that each total of the die has exactly one."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import Range, Span, counted_from_zero, gaps, place_zeros, range_text
from fumbles.loader import keys
from fumbles.loader.checker import Checker
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import QUOTE_IT, Items, Node, Pairs, Scalar, items_in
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


class _Heading(NamedTuple):
    """A row's key, the totals that it stands for on one die, and those as the id of its result."""

    key: Scalar
    spans: Range
    id: str


class _Fit(NamedTuple):
    """A die as it is rolled on some rows, and the heading of each row on it."""

    die: Expression
    headings: list[_Heading]


class _Stretch(NamedTuple):
    """One span of a row's totals, and the row's key."""

    span: Span
    key: Scalar


class Charts:
    """Reads the charts of one table, and counts their cells together against the limit.

    Where a method takes `is_modified`, that says whether the table adds a modifier to the roll,
    and so can be expected to have rows that the die alone does not reach.
    """

    def __init__(self, checker: Checker, inputs: Inputs, results: Results) -> None:
        self._checker = checker
        self._inputs = inputs
        self._results = results
        self._cell_count = 0

    def read_subtable(self, node: Node) -> Chart:
        """Read an entry of `subtables`, which has its own die and rows."""
        fields = self._checker.fields(node, "a subtable", keys.SUBTABLE, required=keys.SUBTABLE)
        die = self._inputs.die(fields.get("die"))
        if "rows" not in fields:
            return NO_CHART
        return self.read(fields["rows"], die, is_modified=False)

    def read(self, node: Node, die: Expression | None, *, is_modified: bool) -> Chart:
        """Read rows that have one cell each."""
        [chart] = self.read_matrix(node, [die], is_modified=is_modified)
        return chart

    def read_matrix(
        self, node: Node, dice: Sequence[Expression | None], *, is_modified: bool
    ) -> list[Chart]:
        """Read rows that several columns share, as one chart for each column's die."""
        checker = self._checker
        pairs = checker.pairs(with_text_keys(node), "'rows'")
        self._cell_count += len(pairs) * len(dice)
        check_size(checker, node, rows=len(pairs), cells=self._cell_count)
        if isinstance(node, Pairs) and not node.pairs:
            checker.problem(node, "there are no rows; add some, like '1-3: You slip.'")

        row_keys = [key for key, _ in pairs]
        ranges = [checker.range(key) for key in row_keys]
        cells_by_row = [self._cells(value, width=len(dice)) for _, value in pairs]
        fits = {die: self._fit(die, row_keys, ranges) for die in dict.fromkeys(dice)}
        if not is_modified:
            _remark_on_reach(checker, list(fits.values()))
        return [self._chart(fits[die], cells_by_row, column) for column, die in enumerate(dice)]

    def _cells(self, row: Node, width: int) -> list[Node]:
        """A row's cell for each of `width` columns, or none if it has the wrong number."""
        cells = items_in(row)
        if width == 1:
            if len(cells) == 1 and self._is_more_than_text(cells[0]):
                return cells
            # Any other list is likely text in brackets, and is reported when it is read as text.
            return [row]
        if len(cells) == width:
            return cells
        if len(cells) == 1:
            return cells * width
        fault = f"this row has {counted(len(cells), 'cell')} for {width} columns"
        if len(cells) > width:
            self._checker.problem(row, f"{fault}; a comma splits text, so {QUOTE_IT}")
        else:
            self._checker.problem(row, f"{fault}; give one for each, or just one for them all")
        return []

    def _is_more_than_text(self, cell: Node) -> bool:
        """Whether a cell is the id of a result, or a whole result."""
        if isinstance(cell, Scalar):
            return cell.text in self._results.named
        return isinstance(cell, Pairs)

    def _fit(self, die: Expression | None, row_keys: list[Scalar], written: list[Range]) -> _Fit:
        """Settle what `00` means for this die, and check the rows against it."""
        dice = self._inputs.by_default(die)
        ranges = place_zeros([key.text for key in row_keys], written, dice)
        if isinstance(die, Dice):
            dice = counted_from_zero(ranges, die)
            die = dice
        headings = [
            _Heading(key, spans, range_text(spans))
            for key, spans in zip(row_keys, ranges, strict=True)
        ]
        stretches = _stretches_in_order(headings)
        _check_overlaps(self._checker, stretches)
        # A range that could not be read leaves a gap, which is not worth a second message.
        if stretches and all(ranges):
            _check_gaps(self._checker, stretches, dice)
        return _Fit(die or NO_CHART.die, headings)

    def _chart(self, fit: _Fit, cells_by_row: list[list[Node]], column: int) -> Chart:
        """Read the results of one column."""
        named = self._results.named
        rows = []
        was_named: dict[str, bool] = {}
        for heading, cells in zip(fit.headings, cells_by_row, strict=True):
            if not cells:
                continue
            result = self._results.cell(cells[column], heading.id)
            rows.append(Row(heading.spans, result))
            # A row's own result may have the id of a named one, unless the chart holds them both.
            if result.id in named:
                is_named = named[result.id] is result
                if was_named.setdefault(result.id, is_named) != is_named:
                    clash = f"a row and an entry in 'results' both have the id {result.id}"
                    self._checker.problem(heading.key, f"{clash}; rename the entry")
        return Chart(fit.die, tuple(rows))


def with_text_keys(node: Node) -> Node:
    """Return `node` with each key that is a list of ranges, such as `[1, 3-4]`, as one text."""
    if not isinstance(node, Pairs):
        return node
    if not any(isinstance(key, Items) for key, _ in node.pairs):
        return node
    pairs = [(_as_one_text(key), value) for key, value in node.pairs]
    return Pairs(pairs, node.line, node.column)


def _as_one_text(key: Node) -> Node:
    if not isinstance(key, Items):
        return key
    texts = [item for item in key.items if isinstance(item, Scalar)]
    if not texts or len(texts) < len(key.items):
        return key
    return texts[0].reworded("; ".join(item.text for item in texts))


def _stretches_in_order(headings: list[_Heading]) -> list[_Stretch]:
    stretches = []
    for heading in headings:
        for span in heading.spans:
            stretches.append(_Stretch(span, heading.key))
    return sorted(stretches, key=attrgetter("span"))


def _check_overlaps(checker: Checker, stretches: list[_Stretch]) -> None:
    """Check that no total has two rows."""
    if not stretches:
        return
    furthest, *others = stretches
    for stretch in others:
        if stretch.span.low <= furthest.span.high:
            shared = Span(stretch.span.low, min(stretch.span.high, furthest.span.high))
            first, second = sorted([furthest.key, stretch.key], key=attrgetter("line"))
            overlap = f"row {second.text} overlaps {_row_at(first)}"
            checker.problem(second, f"{overlap}; give {shared} to just one of them")
        if stretch.span.high > furthest.span.high:
            furthest = stretch


def _check_gaps(checker: Checker, stretches: list[_Stretch], dice: Dice | None) -> None:
    """Check that each total has a row. Without `dice`, that is each from the first to the last."""
    spans = [stretch.span for stretch in stretches]
    lowest = spans[0].low
    highest = max(span.high for span in spans)
    if dice:
        lowest = min(lowest, dice.lowest)
        highest = max(highest, dice.highest)
    missing = gaps(spans, lowest, highest)
    if not missing:
        return

    ending_at = {span.high: key for span, key in stretches}
    starting_at = {span.low: key for span, key in stretches}
    for gap in missing:
        before = ending_at.get(gap.low - 1)
        after = starting_at.get(gap.high + 1)
        neighbours = [key for key in (before, after) if key]
        _report_gap(checker, gap, neighbours, dice)


def _report_gap(checker: Checker, gap: Span, neighbours: list[Scalar], dice: Dice | None) -> None:
    """Report a gap as a problem if the die can roll it, or as a remark if a modifier could."""
    place = neighbours[-1]
    if dice is None or dice.reaches(gap.low, gap.high):
        fault = f"the {dice or 'die'} has no row for {_rollable_part(gap, dice)}"
        rows = map(_row_at, neighbours)
        checker.problem(place, f"{fault}, next to {listed(rows, 'and')}; add one, or widen a range")
    elif not dice.is_d66:
        checker.remark(place, f"a modifier could reach {gap}, which has no row")


def _row_at(key: Scalar) -> str:
    return f"row {key.text} on line {key.line}" if key.line else f"row {key.text}"


def _rollable_part(gap: Span, dice: Dice | None) -> Span:
    if dice is None:
        return gap
    if dice.is_d66:
        faces = [face for face in dice.naturals if gap.low <= face <= gap.high]
        return Span(min(faces), max(faces))
    return Span(max(gap.low, dice.lowest), min(gap.high, dice.highest))


def _remark_on_reach(checker: Checker, fits: list[_Fit]) -> None:
    """Mention the rows that none of the columns' dice can roll, if all of those dice are known."""
    dice = []
    for fit in fits:
        if not isinstance(fit.die, Dice) or fit.die.is_number:
            return
        dice.append(fit.die)
    reach = Span(min(die.lowest for die in dice), max(die.highest for die in dice))
    beyond = [heading for heading in fits[0].headings if _is_beyond(heading.spans, reach)]
    if beyond:
        rows = listed([heading.id for heading in beyond], "and")
        message = f"out of the reach of {listed(map(str, dice))} without a modifier: {rows}"
        checker.remark(beyond[0].key, message)


def _is_beyond(spans: Range, reach: Span) -> bool:
    """Whether a row has totals, and all of them lie outside `reach`."""
    for span in spans:
        if span.low <= reach.high and span.high >= reach.low:
            return False
    return bool(spans)
