"""Reads rows, and checks that each total of the die has exactly one."""

from collections.abc import Sequence

from fumbles import limits
from fumbles.dice import Dice
from fumbles.dice.expressions import Expression
from fumbles.dice.ranges import (
    Range,
    Span,
    counted_from_zero,
    gaps,
    place_zeros,
    range_text,
)
from fumbles.loader.checker import Checker
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.loader.results import Results
from fumbles.loader.yaml_nodes import QUOTE_IT
from fumbles.model import Chart, Row
from fumbles.text import counted, listed

_Ranges = list[tuple[Range, str]]

_EACH = "give one for each, or just one for them all"

NO_CHART = Chart(Dice(()), ())
"""Stands in for a chart that has a problem, so that the rest of the file can be checked."""

TOO_MANY_ROWS = f"the table is over the limit of {limits.ROWS:,} rows; split it up"
TOO_MANY_CELLS = f"the table is over the limit of {limits.CELLS:,} cells; split it up"


def check_size(checker: Checker, place: Node, rows: int, cells: int) -> None:
    if rows > limits.ROWS or cells > limits.CELLS:
        raise checker.refusal(place, TOO_MANY_ROWS if rows > limits.ROWS else TOO_MANY_CELLS)


class Charts:
    def __init__(self, checker: Checker, inputs: Inputs, results: Results) -> None:
        self._checker = checker
        self._inputs = inputs
        self._results = results
        self._cells = 0

    def read(
        self, node: Node, dice: Sequence[Expression | None], is_modified: bool = False
    ) -> list[Chart]:
        """One chart for each of `dice`: a matrix, where there are several."""
        checker = self._checker
        pairs = checker.pairs(_with_text_keys(node), "'rows'")
        self._cells += len(pairs) * len(dice)
        check_size(checker, node, len(pairs), self._cells)
        if isinstance(node, Pairs) and not node.pairs:
            checker.problem(node, "there are no rows; add some, like '1-3: You slip.'")
        keys = [key for key, _ in pairs]
        written = [checker.range(key) for key in keys]
        cells = [self._split(value, len(dice)) for _, value in pairs]
        fitted = {die: self._fit(keys, written, die) for die in dict.fromkeys(dice)}
        if not is_modified:
            self._remark_on_reach(keys, list(fitted.values()))
        return [
            self._chart(*fitted[die], keys, [row[index] if row else None for row in cells])
            for index, die in enumerate(dice)
        ]

    def _chart(
        self, die: Expression, ranges: _Ranges, keys: list[Text], cells: list[Node | None]
    ) -> Chart:
        rows = []
        by_id: dict[str, bool] = {}
        for (spans, own_id), key, cell in zip(ranges, keys, cells, strict=True):
            if cell is None:
                continue
            result = self._results.cell(cell, own_id)
            rows.append(Row(spans, result))
            if result.id in self._results.named:
                named = self._results.named[result.id] is result
                if by_id.setdefault(result.id, named) != named:
                    clash = f"a row and an entry in 'results' both have the id {result.id}"
                    self._checker.problem(key, f"{clash}; rename the entry")
        return Chart(die, tuple(rows))

    def _split(self, node: Node, width: int) -> list[Node]:
        cells = self._checker.items(node)
        if width == 1 and isinstance(node, Items):
            only = cells[0] if len(cells) == 1 else None
            is_id = isinstance(only, Text) and only.text in self._results.named
            return cells if is_id or isinstance(only, Pairs) else [node]
        if len(cells) in (1, width):
            return cells * (width // len(cells))
        advice = f"a comma splits text, so {QUOTE_IT}" if len(cells) > width else _EACH
        found = f"this row has {counted(len(cells), 'cell')} for {width} columns"
        self._checker.problem(node, f"{found}; {advice}")
        return []

    def _fit(
        self, keys: list[Text], written: list[Range], die: Expression | None
    ) -> tuple[Expression, _Ranges]:
        """Settle what `00` means for this die, and check the rows against it."""
        dice = self._inputs.by_default(die)
        texts = [key.text for key in keys]
        ranges = place_zeros(texts, written, dice)
        if isinstance(die, Dice):
            die = dice = counted_from_zero(ranges, die)
        placed = [(span, key) for spans, key in zip(ranges, keys, strict=True) for span in spans]
        placed.sort(key=lambda entry: entry[0])
        self._check_overlaps(placed)
        # A range that could not be read leaves a gap, which is not worth a second message.
        if placed and all(ranges):
            self._check_gaps(placed, dice)
        return die or NO_CHART.die, [(spans, range_text(spans)) for spans in ranges]

    def _check_overlaps(self, placed: list[tuple[Span, Text]]) -> None:
        furthest = None
        for span, key in placed:
            if furthest and span.low <= furthest[0].high:
                shared = Span(span.low, min(span.high, furthest[0].high))
                first, second = sorted([furthest[1], key], key=lambda node: node.line)
                self._checker.problem(
                    second,
                    f"row {second.text} overlaps row {first.text} on line {first.line}; "
                    f"give {shared} to just one of them",
                )
            if not furthest or span.high > furthest[0].high:
                furthest = span, key

    def _check_gaps(self, placed: list[tuple[Span, Text]], dice: Dice | None) -> None:
        spans = [span for span, _ in placed]
        before = {span.high + 1: key for span, key in placed}
        after = {span.low - 1: key for span, key in placed}
        low, high = spans[0].low, max(span.high for span in spans)
        if dice:
            low, high = min(low, dice.lowest), max(high, dice.highest)
        for gap in gaps(spans, low, high):
            beside = [key for key in (before.get(gap.low), after.get(gap.high)) if key]
            where = listed((f"row {key.text} on line {key.line}" for key in beside), "and")
            if dice is None or dice.reaches(*gap):
                missing = f"the {dice or 'die'} has no row for {_shown(gap, dice)}, next to {where}"
                self._checker.problem(beside[-1], f"{missing}; add one, or widen a range")
            elif not dice.is_d66:
                self._checker.remark(beside[-1], f"a modifier could reach {gap}, which has no row")

    def _remark_on_reach(self, keys: list[Text], fitted: list[tuple[Expression, _Ranges]]) -> None:
        """Mention the rows that none of the columns' dice can roll."""
        dice = [die for die, _ in fitted if isinstance(die, Dice) and not die.is_number]
        if len(dice) < len(fitted):
            return
        lowest, highest = min(die.lowest for die in dice), max(die.highest for die in dice)
        beyond = [
            (key, text)
            for key, (spans, text) in zip(keys, fitted[0][1], strict=True)
            if spans and not any(span.low <= highest and span.high >= lowest for span in spans)
        ]
        if beyond:
            rows = listed((text for _, text in beyond), "and")
            message = f"out of the reach of {listed(map(str, dice))} without a modifier: {rows}"
            self._checker.remark(beyond[0][0], message)


def _with_text_keys(node: Node) -> Node:
    """`node` with each key that is a list of ranges, such as `[1, 3-4]`, as one text."""

    def as_text(key: Node) -> Node:
        items = key.items if isinstance(key, Items) else []
        texts = [item for item in items if isinstance(item, Text)]
        is_list = texts and len(texts) == len(items)
        return texts[0].reworded("; ".join(text.text for text in texts)) if is_list else key

    if isinstance(node, Pairs) and any(isinstance(key, Items) for key, _ in node.pairs):
        return Pairs([(as_text(key), value) for key, value in node.pairs], node.line, node.column)
    return node


def _shown(gap: Span, dice: Dice | None) -> Span:
    """The part of `gap` that the die can roll."""
    if dice is None:
        return gap
    if dice.is_d66:
        faces = [face for face in dice.naturals if gap.low <= face <= gap.high]
        return Span(faces[0], faces[-1])
    return Span(max(gap.low, dice.lowest), min(gap.high, dice.highest))
