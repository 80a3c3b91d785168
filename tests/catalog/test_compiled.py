"""The ready-made copy of a bundled table is never stale, and never needed."""

from pathlib import Path

import pytest

import fumbles
from fumbles.catalog import compiled
from tests.support import write

COPY = Path("__pycache__", "table.pickle")


@pytest.fixture
def load():
    """Loads as a new process would, and gives the title and whether the file was read."""
    write("title: One\ndie: d1\nrows: {1: A}")

    def fresh():
        reads = []
        compiled._in_memory.clear()
        path = Path("table.yaml")
        table = compiled.bundled_table(path, lambda: reads.append(1) or fumbles.load(path))
        return table.title, bool(reads)

    assert fresh() == ("One", True)
    return fresh


def test_the_copy_serves_until_the_table_is_edited(load):
    assert load() == ("One", False)
    write("title: Two\ndie: d1\nrows: {1: A}")
    assert [load(), load()] == [("Two", True), ("Two", False)]


def test_the_copy_serves_only_the_code_that_made_it(load, monkeypatch):
    monkeypatch.setattr(compiled, "_code_stamp", lambda: b"another release")
    assert load() == ("One", True)


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[:-9], lambda d: b"Two".join(d.rsplit(b"One", 1))]
)
def test_a_damaged_copy_costs_only_time(load, damage):
    COPY.write_bytes(damage(COPY.read_bytes()))
    assert load() == ("One", True)


def test_a_copy_that_cannot_be_written_costs_only_time(load):
    COPY.unlink()
    COPY.mkdir()
    assert load() == ("One", True)
