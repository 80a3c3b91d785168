"""Each limit at its real size, with memory capped at 1 GB: python -m tests.benchmarks.limits"""

import os
import sys
import tempfile
import zipfile
from pathlib import Path

from fumbles import limits
from tests.benchmarks import big_tables
from tests.benchmarks.measuring import weigh
from tests.support import word_paragraph, word_table, write_docx

SHORT = "Ow {}."
MEMORY_CAP = 10**9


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


def padded(name, start, filler, most):
    """A file that has a small table, and then `filler` until it has `most` tags or signs."""
    return written(name, start + filler * most)


def word_with(tags):
    table = word_table([["1", "A"], ["2", "B"]])
    paragraphs = word_paragraph("Ow.") * (tags // 6 - 10)
    # The document and its body have four tags between them.
    breaks = "<w:p/>" * (tags - 4 - (table + paragraphs).count("<"))
    return write_docx(f"{tags}.docx", table + breaks + paragraphs)


def on_die(die):
    return written(f"{die}.yaml", f"die: {die}\nrows: {{100 or less: A, 101+: B}}")


def cases():
    """Each limit's name, its words in a refusal, and the command that is `over` it by 0 or 1."""
    yield "file size", "16 MiB", lambda over: ["roll", of_bytes(limits.FILE_BYTES + over)]
    yield "xlsx size", "64 MiB", lambda over: ["roll", unpacking_to(limits.UNPACKED_BYTES + over)]
    yield "nodes", "1,000,000", lambda over: ["roll", of_nodes(limits.YAML_NODES + over)]
    yield "totals", "100,000", lambda over: ["odds", on_die(f"d{limits.TOTALS + over}")]
    yield "dice", "100 dice", lambda over: ["odds", on_die(f"{limits.DICE + over}d1000")]
    yield "count", "100,000", lambda over: ["roll", "sw", "--count", limits.COUNT + over]
    yield "attacks", "10,000", lambda over: ["odds", "--attacks", limits.ATTACKS + over]

    def rows(command, suffix, count, columns=1):
        return lambda over: [
            command,
            big_tables.write(Path(), suffix, count + over, columns, SHORT),
        ]

    for command in ("roll", "show-table", "odds", "export"):
        yield f"rows, {command}", "100,000", rows(command, "yaml", limits.ROWS)
    as_a_page = rows("export", "yaml", limits.ROWS)
    yield "rows, as a page", "100,000", lambda over: [*as_a_page(over), "--format", "html"]
    yield "cells, yaml", "500,000", rows("check", "yaml", 50_000, 10)

    # Each format counts its header, and Markdown its lines too.
    half = limits.PLACES // 2
    most_rows = {"csv": half - 1, "html": half - 1, "xlsx": half - 1, "plain.json": half}
    most_rows |= {"json": half, "txt": half, "md": limits.PLACES // 3 - 1}
    for suffix, count in most_rows.items():
        yield f"cells, {suffix}", "150,000", rows("check", suffix, count)
    for suffix in ("csv", "html", "xlsx"):
        yield f"wide, {suffix}", "150,000", rows("check", suffix, limits.PLACES // 15 - 1, 14)
    yield "wide, md", "150,000", rows("check", "md", limits.PLACES // 16 - 1, 14)

    def markup(name, start, filler, most):
        return lambda over: ["roll", padded(name, start, filler, most + over)]

    page = "<table><tr><td>1<td>A<tr><td>2<td>B"
    yield "tags, html", "1,500,000", markup("t.html", page, "<br>a", limits.TAGS - 7)
    yield "signs, md", "500,000", markup("t.md", "1. A\n2. B ", "[", limits.MARKDOWN_SIGNS - 1)
    yield "markup, csv", "60,000", markup("t.csv", "1,A\n2,B", " &amp;", limits.MARKUP_IN_CELLS)
    yield "tags, docx", "500,000", lambda over: ["roll", word_with(limits.WORD_TAGS + over)]


def many_columns(count, die, rows, more=""):
    ways = [f"w{n}" for n in range(count)]
    columns = "".join(f"- when: {{way: {way}}}\n" for way in ways)
    source = f"die: {die}\ninputs: {{way: {{choices: [{', '.join(ways)}]}}}}\ncolumns:\n{columns}"
    return written("wide.yaml", f"{source}rows:\n{rows}\n{more}")


def many_results(count):
    results = "".join(f"  r{n}: {{text: Ow., kind: hurt}}\n" for n in range(count))
    cells = ", ".join(f"r{n}" for n in range(count))
    return many_columns(count, "d1", f"  1: [{cells}]", f"results:\n{results}")


def shared_fallback(count):
    rows = "".join(f"  {n}: {{as: big}}\n" for n in range(1, count + 1))
    clauses = "    - Ow.\n" * count
    return written(
        "deep.yaml", f"die: d{count}\nrows:\n{rows}results:\n  big:\n    clauses:\n{clauses}"
    )


# Each cost that could grow too fast, with its size, and the command at any size.
GROWTH = {
    "odds, 100d1000 in columns": (
        41,
        lambda n: ["odds", many_columns(n, "100d1000", "  100+: Ow.")],
    ),
    "odds, columns of a CSV": (
        4000,
        lambda n: ["odds", big_tables.write(Path(), "csv", 6, n, SHORT)],
    ),
    "odds, columns by results": (1000, lambda n: ["odds", many_results(n)]),
    "rows on one long result": (3000, lambda n: ["check", shared_fallback(n)]),
}


def run(arguments):
    return weigh([sys.executable, "-m", "fumbles", *arguments], MEMORY_CAP)


def verdict(is_right, *runs):
    if is_right:
        return "ok"
    return " ".join(["FAILED", *(each.message[-200:] for each in runs)])


def grows_evenly(name, size, command):
    """Twice the size should take about twice as long. More than three times fails."""
    half = run(command(size // 2))
    whole = run(command(size))
    is_right = not (half.status or whole.status) and whole.seconds < 3 * half.seconds
    print(
        f"{name:26} {size:5} take {whole.seconds:4.1f} s {whole.megabytes:4.0f} MB, "
        f"half of them {half.seconds:4.1f} s  {verdict(is_right, whole)}",
        flush=True,
    )
    return is_right


def holds(name, words, command):
    """The command works at the limit, and one step over it is refused with these words."""
    under = run(command(0))
    over = run(command(1))
    is_refused = over.status in (1, 2) and words in over.message
    is_right = not under.status and is_refused
    print(
        f"{name:18} at the limit {under.seconds:4.1f} s {under.megabytes:4.0f} MB, "
        f"over it {over.seconds:4.1f} s {over.megabytes:4.0f} MB  {verdict(is_right, under, over)}",
        flush=True,
    )
    return is_right


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["FUMBLE_HOME"] = folder
        passed = [grows_evenly(name, size, command) for name, (size, command) in GROWTH.items()]
        passed += [holds(name, words, command) for name, words, command in cases()]
    sys.exit(passed.count(False))


if __name__ == "__main__":
    main()
