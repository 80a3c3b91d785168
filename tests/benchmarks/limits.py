"""Each limit at its real size, under a cap of 1 GB and 20 s: python -m tests.benchmarks.limits"""

import os
import sys
import tempfile
import zipfile
from pathlib import Path

from fumbles import limits
from tests.benchmarks import big_tables
from tests.benchmarks.measuring import weigh

SHORT = "Ow {}."


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def of_bytes(size):
    return written(f"{size}.yaml", "die: d1\nrows:\n  1: ".ljust(size, "x"))


def of_nodes(count):
    return written(f"{count}.yaml", "die: d1\nrows: {1: A}\nnotes:\n" + "- x\n" * (count - 9))


def unpacking_to(size):
    path = big_tables.write(Path(), "xlsx", 2 + size % 2)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        used = sum(entry.file_size for entry in archive.infolist())
        archive.writestr("padding", bytes(size - used))
    return path


def with_blanks(places):
    """A CSV whose rows each have their text in the twentieth column."""
    rows = [f"{n}{',' * 19}Ow." for n in range(1, places // 20 + 1)]
    return written(f"{places}.csv", "\n".join(rows).replace(",", "," * (1 + places % 20), 1))


def on_die(die):
    return written(f"{die}.yaml", f"die: {die}\nrows: {{100 or less: A, 101+: B}}")


def cases():
    """Each limit's name, its words in a refusal, and the command that is `over` it by 0 or 1."""
    yield "file size", "16 MiB", lambda over: ["roll", of_bytes(limits.FILE_BYTES + over)]
    yield "xlsx size", "64 MiB", lambda over: ["roll", unpacking_to(limits.UNPACKED_BYTES + over)]
    yield "nodes", "1,000,000", lambda over: ["roll", of_nodes(limits.YAML_NODES + over)]
    yield "blank cells", "2,000,000", lambda over: ["roll", with_blanks(limits.PLACES + over)]
    yield "totals", "100,000", lambda over: ["odds", on_die(f"d{limits.TOTALS + over}")]
    yield "dice", "100 dice", lambda over: ["odds", on_die(f"{limits.DICE + over}d1000")]
    yield "count", "100,000", lambda over: ["roll", "sw", "--count", limits.COUNT + over]
    yield "attacks", "10,000", lambda over: ["odds", "--attacks", limits.ATTACKS + over]

    def rows(command, suffix):
        return lambda over: [
            command,
            big_tables.write(Path(), suffix, limits.ROWS + over, 1, SHORT),
        ]

    def cells(suffix):
        return lambda over: ["check", big_tables.write(Path(), suffix, 50_000 + over, 10, SHORT)]

    for suffix in big_tables.FORMATS[:-1]:
        yield f"rows, {suffix}", "100,000", rows("roll", suffix)
    for command in ("show-table", "odds", "export"):
        yield f"rows, {command}", "100,000", rows(command, "csv")
    for suffix in ("yaml", "csv", "md", "html", "xlsx"):
        yield f"cells, {suffix}", "500,000", cells(suffix)


def main():
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["FUMBLE_HOME"] = folder
        for name, words, command in cases():
            under, over = (
                weigh([sys.executable, "-m", "fumbles", *command(n)], 10**9) for n in (0, 1)
            )
            is_refused = over.status in (1, 2) and words in over.message
            is_right = not under.status and is_refused and max(under.seconds, over.seconds) < 20
            failures += not is_right
            print(
                f"{name:18} at the limit {under.seconds:4.1f} s {under.megabytes:4.0f} MB, "
                f"over it {over.seconds:4.1f} s {over.megabytes:4.0f} MB  "
                + ("ok" if is_right else f"FAILED {under.message[-200:]} {over.message[-200:]}"),
                flush=True,
            )
    sys.exit(failures)


if __name__ == "__main__":
    main()
