"""Turns nodes into a checked `Table`. Every format ends here, and only here is its text parsed."""

from fumbles.loader import keys
from fumbles.loader.charts import NO_CHART, Charts
from fumbles.loader.checker import Checker
from fumbles.loader.columns import Columns
from fumbles.loader.inputs import Inputs
from fumbles.loader.loops import check_chains, check_fallbacks
from fumbles.loader.nodes import Node, Pairs
from fumbles.loader.results import Results
from fumbles.model import Chart, Table
from fumbles.model.read_only import ReadOnly
from fumbles.text import one_line


def build_table(root: Node, name: str, file: str) -> Table:
    """The table under `root`, or a `TableError` with all of its problems."""
    checker = Checker(file)
    _check_format(checker, root)
    fields = checker.fields(root, "a table", keys.TABLE)
    subtable_nodes = {
        one_line(checker.text(key)): node
        for key, node in checker.entries(fields.get("subtables"), "'subtables'")
    }
    inputs = Inputs(checker, fields.get("inputs"), fields.get("roles"))
    results = Results(checker, inputs, fields.get("results"), subtable_nodes)
    charts = Charts(checker, inputs, results)
    columns = Columns(checker, inputs, results, charts, fields).read(root)
    subtables = {
        title: (_subtable(checker, inputs, charts, node), node)
        for title, node in subtable_nodes.items()
    }
    title = checker.title(fields.get("title")) or name
    credit = checker.prose(fields.get("credit")) or None
    notes = tuple(map(checker.prose, checker.items(fields.get("notes"))))
    results.effects.finish(results.picks)
    inputs.texts.finish(results.picks, inputs.names)
    check_fallbacks(checker, results.named, results.with_fallbacks)
    checker.stop_if_faulty()
    check_chains(checker, results.named, columns, subtables)
    checker.stop_if_faulty()
    return Table(
        name=name,
        file=file,
        title=title,
        credit=credit,
        notes=notes,
        inputs=inputs.by_name,
        columns=tuple(column for column, _ in columns),
        results=results.named,
        subtables=ReadOnly((title, chart) for title, (chart, _) in subtables.items()),
        remarks=tuple(sorted(checker.remarks)),
        effects=ReadOnly(results.effects.by_name),
    )


def _check_format(checker: Checker, root: Node) -> None:
    if not isinstance(root, Pairs):
        raise checker.refusal(root, "this is not a table; a table has 'die:' and 'rows:' lines")
    node = root.get("format")
    version = checker.integer(node)
    if node and version is not None and version != keys.FORMAT:
        advice = "upgrade fumble" if version > keys.FORMAT else f"write 'format: {keys.FORMAT}'"
        found = f"this table is format {version}, and this fumble reads format {keys.FORMAT}"
        raise checker.refusal(node, f"{found}; {advice}")


def _subtable(checker: Checker, inputs: Inputs, charts: Charts, node: Node) -> Chart:
    fields = checker.fields(node, "a subtable", keys.SUBTABLE, required=keys.SUBTABLE)
    die = inputs.die(fields.get("die"))
    return charts.read(fields["rows"], [die])[0] if "rows" in fields else NO_CHART
