"""Reads JSON and YAML, whose documents may each be Foundry's, our own, or plain data."""

from collections.abc import Iterator
from functools import partial

from fumbles.loader.nodes import Items, Node, Pairs, text_of
from fumbles.readers.decoding import File
from fumbles.readers.draft import Draft, Options
from fumbles.readers.found import Contents, KeyedTable
from fumbles.readers.json_nodes import parse_json
from fumbles.readers.sources.foundry import roll_tables
from fumbles.readers.sources.plain_data import plain_grids
from fumbles.readers.tally import Tally
from fumbles.readers.whose_keys import is_another_of_foundrys, is_ours
from fumbles.text import one_line


def read(file: File) -> Contents:
    """List the tables in a JSON or YAML file."""
    root = _root(file)
    documents = list(_documents(root))
    is_yaml = file.yaml_root is not None
    ours = [document for document in documents if is_ours(document, is_yaml=is_yaml)]
    tables = [*roll_tables(documents, file.name), *(_own_table(each, file.name) for each in ours)]
    if tables or any(map(is_another_of_foundrys, documents)):
        return tables
    grids = list(plain_grids(root, Tally(file.name)))
    if is_yaml and not grids:
        # The loader says best what YAML lacks to be a table.
        return [_own_table(root, file.name)]
    return grids


def _root(file: File) -> Node:
    """A file with a document on each line is read as a list of them."""
    if file.yaml_root is not None:
        return file.yaml_root
    documents = parse_json(file.text, file.name)
    if len(documents) == 1:
        return documents[0]
    return Items(documents)


def _documents(root: Node) -> Iterator[Pairs]:
    nodes = [root]
    if isinstance(root, Items):
        nodes = root.items
    return (node for node in nodes if isinstance(node, Pairs))


def _own_table(document: Node, file: str) -> KeyedTable:
    title = ""
    if isinstance(document, Pairs):
        title = one_line(text_of(document.get("title")))
    return KeyedTable(title, document.line, read=partial(_as_a_draft, document, file))


def _as_a_draft(document: Node, file: str, _options: Options) -> Draft:
    return Draft(file, document)
