"""Table files of every format, in and out.

On the way in, `sources/` turn bytes into cells, `layouts/` each propose a reading of them,
`choose` picks one, and `drafting` puts it into our own format for the loader.
"""

from pathlib import Path

from fumbles.errors import Problem
from fumbles.loader.files import decode
from fumbles.loader.nodes import Items, Node, Pairs
from fumbles.loader.yaml_nodes import parse_yaml
from fumbles.readers.draft import Draft, Options

YAML_SUFFIXES = (".yaml", ".yml")


def read(path: Path, selector: str | None, data: bytes, options: Options) -> Draft:
    file = str(path)
    root = None
    warnings: list[Problem] = []
    if path.suffix.lower() in YAML_SUFFIXES:
        text, warnings = decode(data, file, options.encoding)
        root = parse_yaml(text, file)
        if selector is None and not is_foundry(root):
            return Draft(file, root, text).warned(warnings)

    from fumbles.readers import finding

    return finding.read(path, selector, data, root, options).warned(warnings)


def is_foundry(node: Node) -> bool:
    """Our `results` is a mapping; Foundry's is a list."""
    return (
        isinstance(node, Pairs) and isinstance(node.get("results"), Items) and not node.get("rows")
    )
