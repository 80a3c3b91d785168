"""Reads JSON and YAML, whose documents may each be Foundry's, our own, or plain data."""

from collections.abc import Iterator
from functools import partial

from fumbles.errors import TableError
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

_NO_LIST = 'no table was found; write its results like ["You slip.", …] or {"1-3": "You slip.", …}'


def read(file: File) -> Contents:
    """List the tables in a JSON or YAML file."""
    root = _root(file)
    documents = list(_documents(root))
    ours = list(filter(is_ours, documents))
    tables = [*roll_tables(documents, file.name), *(_own_table(each, file.name) for each in ours)]
    if tables or any(map(is_another_of_foundrys, documents)):
        return tables
    grids = list(plain_grids(root, Tally(file.name)))
    if grids:
        return grids
    if file.yaml_root is None:
        raise TableError.at(file.name, _NO_LIST)
    # The loader says best what YAML lacks to be a table.
    return [_own_table(root, file.name)]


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
