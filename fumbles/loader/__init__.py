"""Nodes to a checked `Table`. Every format ends here, and every load checks everything."""

from fumbles.loader import keys
from fumbles.loader.charts import Charts
from fumbles.loader.columns import Columns
from fumbles.loader.inputs import Inputs
from fumbles.loader.loops import check_chains, check_fallbacks
from fumbles.loader.nodes import Node, Pairs
from fumbles.loader.reader import Reader
from fumbles.loader.results import Results
from fumbles.model import Chart, Table
from fumbles.text import one_line


def build_table(root: Node, name: str, file: str) -> Table:
    """The table under `root`, or a `TableError` with all of its problems."""
    reader = Reader(file)
    _check_format(reader, root)
    fields = reader.fields(root, "a table", keys.TABLE)
    subtable_nodes = {
        one_line(reader.text(key)): node
        for key, node in reader.entries(fields.get("subtables"), "'subtables'")
    }
    inputs = Inputs(reader, fields.get("inputs"))
    results = Results(reader, inputs, fields.get("results"), subtable_nodes)
    charts = Charts(reader, inputs, results)
    columns = Columns(reader, inputs, results, charts).read(root, fields)
    subtables = {
        title: (_subtable(reader, inputs, charts, node), node)
        for title, node in subtable_nodes.items()
    }
    title = reader.title(fields.get("title")) or name
    credit = reader.prose(fields.get("credit")) or None
    notes = tuple(map(reader.prose, reader.items(fields.get("notes"))))
    results.check_effect_names()
    check_fallbacks(reader, results.named, results.with_fallbacks)
    reader.stop_if_faulty()
    check_chains(reader, results.named, columns, subtables)
    reader.stop_if_faulty()
    return Table(
        name=name,
        file=file,
        title=title,
        credit=credit,
        notes=notes,
        inputs=inputs.by_name,
        columns=tuple(column for column, _ in columns),
        results=results.named,
        subtables={title: chart for title, (chart, _) in subtables.items()},
        remarks=tuple(sorted(reader.remarks)),
    )


def _check_format(reader: Reader, root: Node) -> None:
    if not isinstance(root, Pairs):
        raise reader.refusal(root, "this is not a table; a table has 'die:' and 'rows:' lines")
    node = root.get("format")
    version = reader.integer(node)
    if node and version is not None and version != keys.FORMAT:
        advice = "upgrade fumble" if version > keys.FORMAT else f"write 'format: {keys.FORMAT}'"
        found = f"this table is format {version}, and this fumble reads format {keys.FORMAT}"
        raise reader.refusal(node, f"{found}; {advice}")


def _subtable(reader: Reader, inputs: Inputs, charts: Charts, node: Node) -> Chart:
    fields = reader.fields(node, "a subtable", keys.SUBTABLE, required=keys.SUBTABLE)
    die = inputs.die(fields.get("die"))
    return charts.read(fields["rows"], [die])[0] if "rows" in fields else Chart("", ())
