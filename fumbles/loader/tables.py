"""Reads a whole table, by reading each of its parts and then checking them against each other."""

from fumbles.loader import keys
from fumbles.loader.charts import Charts
from fumbles.loader.checker import NOT_A_TABLE, Checker
from fumbles.loader.columns import Columns
from fumbles.loader.inputs import Inputs
from fumbles.loader.loops import check_chains, check_fallbacks
from fumbles.loader.nodes import Node, Pairs, items_in
from fumbles.loader.results import Results
from fumbles.model.read_only import ReadOnly
from fumbles.model.tables import Table


def build_table(root: Node, name: str, file: str) -> Table:
    """Build the table under `root`, or raise a `TableError` with all of its problems."""
    checker = Checker(file)
    _check_format(checker, root)
    fields = checker.fields(root, "a table", keys.TABLE)
    subtable_nodes = checker.by_name(fields.get("subtables"), "'subtables'")

    # Each part is read after those that it is built from.
    inputs = Inputs(checker, fields.get("inputs"), roles=fields.get("roles"))
    results = Results(checker, inputs, fields.get("results"), subtable_names=subtable_nodes)
    charts = Charts(checker, inputs, results)
    columns = Columns(checker, inputs, results, charts, table=fields).read(root)
    subtables = {title: charts.read_subtable(node) for title, node in subtable_nodes.items()}
    title = checker.title(fields.get("title")) or name
    credit = checker.prose(fields.get("credit")) or None
    notes = tuple(checker.prose(note) for note in items_in(fields.get("notes")))

    # Any cell can bring in an effect or a pick, so what refers to them is checked only now.
    results.effects.check_references(results.pick_labels)
    inputs.prose.check_roles([*results.pick_labels, *inputs.names])
    inputs.prose.remark_on_bare_dice()
    check_fallbacks(checker, results.named, results.with_fallbacks)
    checker.stop_if_faulty()

    # Chained rolls can be followed only through a table that is sound in every other way.
    check_chains(checker, results.named, columns, subtables, subtable_nodes)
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
        subtables=ReadOnly(subtables),
        remarks=tuple(sorted(checker.remarks)),
        effects=ReadOnly(results.effects.by_name),
    )


def _check_format(checker: Checker, root: Node) -> None:
    """Refuse what is no table, or a table in another version of the format."""
    if not isinstance(root, Pairs):
        raise checker.refusal(root, NOT_A_TABLE)
    node = root.get("format")
    if node is None:
        return
    version = checker.integer(node)
    if version is None or version == keys.FORMAT:
        return
    mismatch = f"this table is format {version}, and this fumble reads format {keys.FORMAT}"
    if version > keys.FORMAT:
        raise checker.refusal(node, f"{mismatch}; upgrade fumble")
    raise checker.refusal(node, f"{mismatch}; write 'format: {keys.FORMAT}'")
