"""Table files of every format, in and out. Each format's module is imported when it is met."""

from pathlib import Path

from fumbles.formats.draft import Draft, Options
from fumbles.loader.files import decode
from fumbles.loader.nodes import Items, Node, Pairs
from fumbles.loader.yaml_nodes import parse_yaml

YAML_SUFFIXES = (".yaml", ".yml")


def read(path: Path, selector: str | None, data: bytes, options: Options) -> Draft:
    file = str(path)
    root = None
    if path.suffix.lower() in YAML_SUFFIXES:
        text = decode(data, file)
        root = parse_yaml(text, file)
        if selector is None and not is_foundry(root):
            return Draft(file, root, text)

    from fumbles.formats.finding import find, pick

    return pick(find(path, data, root), selector, file).read(options)


def is_foundry(node: Node) -> bool:
    """Our `results` is a mapping; Foundry's is a list."""
    return (
        isinstance(node, Pairs) and isinstance(node.get("results"), Items) and not node.get("rows")
    )
