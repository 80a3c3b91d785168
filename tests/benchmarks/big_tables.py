"""Tables of any size, in every format."""

import json

import openpyxl
import yaml

FORMATS = ("yaml", "csv", "md", "txt", "html", "xlsx", "json", "yml")
TEXT = "Your weapon slips and lands {} feet away. Make a saving throw or fall prone."


def write(folder, suffix, count, columns=1, text=TEXT):
    """`yaml` is our own format; `json` and `yml` are Foundry's."""
    path = folder / f"rows-{count}x{columns}.{suffix}"
    names = ["Effect"] if columns == 1 else [f"way{n}" for n in range(columns)]
    rows = [[str(n), *[text.format(n)] * columns] for n in range(1, count + 1)]
    grid = [["Roll", *names], *rows]
    if suffix == "xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in grid:
            sheet.append(row)
        book.save(path)
    else:
        path.write_text(_WRITERS[suffix](grid), encoding="utf-8")
    return path


def _ours(grid):
    (_, *names), *rows = grid
    lines = [f"die: d{min(len(rows), 100_000)}"]
    if len(names) == 1:
        return "\n".join([*lines, "rows:", *(f"  {roll}: {text}" for roll, text in rows)])
    lines += [f"inputs: {{way: {{choices: [{', '.join(names)}]}}}}", "columns:"]
    lines += [f"- when: {{way: {name}}}" for name in names]
    return "\n".join([*lines, "rows:", *(f"  {roll}: [{', '.join(row)}]" for roll, *row in rows)])


def _foundry(grid):
    results = [
        {"type": "text", "text": text, "range": [int(roll), int(roll)], "weight": 1}
        for roll, text, *_ in grid[1:]
    ]
    return {"name": "Big", "formula": f"1d{min(len(results), 100_000)}", "results": results}


_WRITERS = {
    "yaml": _ours,
    "csv": lambda grid: "\n".join(map(",".join, grid)),
    "md": lambda grid: "\n".join(
        f"| {' | '.join(row)} |" for row in [grid[0], ["---"] * len(grid[0]), *grid[1:]]
    ),
    "txt": lambda grid: "\n".join(f"{roll}. {text}" for roll, text, *_ in grid[1:]),
    "html": lambda grid: "<table>{}</table>".format(
        "\n".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in grid)
    ),
    "json": lambda grid: json.dumps(_foundry(grid)),
    "yml": lambda grid: yaml.dump(_foundry(grid), Dumper=yaml.CSafeDumper),
}
