"""The shape of the package, as docs/contributing.md describes it."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import fumbles
from fumbles.catalog.names import bundled

PACKAGE = Path(fumbles.__file__).parent
# Each may import only those before it.
LAYERS = [
    *("errors", "limits", "arguments", "text", "dice", "marks", "model"),
    *("resolve", "chances", "loader", "fight", "wording", "readers", "exports", "catalog", "api"),
    *("cli", "__main__"),
]
TERMINAL_LIBRARIES = {"click", "rich", "prompt_toolkit"}


def module_name(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


PATHS = {module_name(path): path for path in sorted(PACKAGE.rglob("*.py"))}
TREES = {module: ast.parse(path.read_bytes()) for module, path in PATHS.items()}
# The package's own `__init__` holds the version, and imports the library on first use.
BELOW_THE_TOP = [module for module in TREES if module != "fumbles"]


def imports(module):
    """Every module that `module` imports, however late, and even if only for its types."""
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            found.update(source_of(node.module, alias.name) for alias in node.names)
    return found


def source_of(package, name):
    if f"{package}.{name}" in TREES:
        return f"{package}.{name}"
    return package


def own_imports(module):
    return imports(module).intersection(BELOW_THE_TOP)


def layer(module):
    return module.split(".")[1]


def strings_in(module):
    constants = [node for node in ast.walk(TREES[module]) if isinstance(node, ast.Constant)]
    return {node.value for node in constants if isinstance(node.value, str)}


def test_imports_point_down_the_layers():
    for module in BELOW_THE_TOP:
        for imported in own_imports(module):
            is_lower = LAYERS.index(layer(imported)) <= LAYERS.index(layer(module))
            assert is_lower, f"{module} imports {imported}"


def test_no_files_import_each_other_in_a_circle():
    graph = {module: own_imports(module) for module in BELOW_THE_TOP}
    # This raises an error that names the circle, if there is one.
    in_order = list(TopologicalSorter(graph).static_order())
    assert in_order.index("fumbles.fight.state") < in_order.index("fumbles.fight.store")


def test_only_the_command_line_knows_of_a_terminal():
    for module in BELOW_THE_TOP:
        if layer(module) != "cli":
            packages = {imported.split(".")[0] for imported in imports(module)}
            assert not packages & TERMINAL_LIBRARIES, module


def test_an_init_file_only_says_what_its_folder_is_and_exports_names():
    for module in BELOW_THE_TOP:
        if PATHS[module].name == "__init__.py":
            _docstring, *statements = TREES[module].body
            for statement in statements:
                assert ast.unparse(statement).startswith(("from ", "__all__ = ")), module


def test_only_the_stores_codec_knows_its_marks():
    end_mark = "\x10"
    knowing = [module for module in TREES if any(end_mark in text for text in strings_in(module))]
    assert knowing == ["fumbles.fight.codec"]


def test_only_the_migration_knows_the_old_stores():
    knowing = [module for module in TREES if "checkpoints" in strings_in(module)]
    assert knowing == ["fumbles.fight.migration"]


@pytest.mark.parametrize("system", bundled())
def test_no_python_names_a_table_or_a_part_of_one(system):
    table = fumbles.load(system)
    names = {system, *table.inputs, *(name for name in table.results if len(name) > 1)}
    # These are the three long options, and words of the table format or of other formats.
    names -= {"attack", "situation", "action", "item", "fixed", "weapon", "damage", "skill"}
    for module in TREES:
        assert not strings_in(module) & names, module


def test_the_library_needs_neither_click_nor_rich():
    script = "import fumbles, sys; fumbles.roll('sw'); fumbles.odds('sw'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "fumbles.resolve.resolver" in modules
    assert not TERMINAL_LIBRARIES & set(modules)
