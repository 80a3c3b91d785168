import ast
import subprocess
import sys
from pathlib import Path

import pytest

import fumbles
from fumbles.catalog.names import bundled

PACKAGE = Path(fumbles.__file__).parent
LAYERS = [
    {"errors", "limits", "text"},
    *({name} for name in ("dice", "spans", "hints", "model", "answer", "resolve")),
    *({name} for name in ("chances", "loader", "wording")),
    *({name} for name in ("readers", "exports", "fight", "catalog")),
    {"cli", "api", "__init__", "__main__", "__version__"},
]
LAYER = {name: level for level, names in enumerate(LAYERS) for name in names}
SOURCES = {path.relative_to(PACKAGE).as_posix(): path for path in sorted(PACKAGE.rglob("*.py"))}


def nodes(source):
    return list(ast.walk(ast.parse(SOURCES[source].read_bytes())))


def imports(source):
    for node in nodes(source):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_one_way():
    for source in SOURCES:
        own = source.split("/")[0].removesuffix(".py")
        for package, *inside in imports(source):
            if package == "fumbles":
                assert LAYER[inside[0]] <= LAYER[own], (source, inside)
            assert own == "cli" or package not in ("click", "rich", "prompt_toolkit"), source


@pytest.mark.parametrize("system", bundled())
def test_no_python_names_a_table_or_a_part_of_one(system):
    table = fumbles.load(system)
    names = {system, *table.inputs, *(name for name in table.results if len(name) > 1)}
    # These are the three long options, and words of the table format or of other formats.
    names -= {"attack", "situation", "action", "item", "fixed"}
    for source in SOURCES:
        strings = {node.value for node in nodes(source) if isinstance(node, ast.Constant)}
        assert not strings & names, source


def test_the_library_needs_neither_click_nor_rich():
    script = "import fumbles, sys; fumbles.roll('sw'); fumbles.odds('sw'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "fumbles.resolve" in modules
    assert not {"click", "rich"} & set(modules)
