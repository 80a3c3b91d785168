"""Tables of any size, in every format."""

import json

import openpyxl
import yaml

from tests.support import word_table, write_docx

FORMATS = {
    "yaml": "our YAML",
    "csv": "CSV",
    "md": "Markdown",
    "txt": "plain text",
    "html": "HTML",
    "xlsx": "xlsx",
    "docx": "Word",
    "plain.json": "plain JSON",
    "json": "Foundry's JSON",
    "yml": "Foundry's YAML",
}
TEXT = "Your weapon slips and lands {} feet away. Make a saving throw or fall prone."
LARGEST_DIE = 100_000


def write(folder, suffix, count, columns=1, text=TEXT):
    """Write a table of `count` rows, in the one of `FORMATS` that `suffix` stands for."""
    path = folder / f"rows-{count}x{columns}.{suffix}"
    header = ["Roll", "Effect"]
    if columns > 1:
        header = ["Roll", *(f"way{n}" for n in range(columns))]
    rows = [[str(n), *[text.format(n)] * columns] for n in range(1, count + 1)]
    if suffix == "xlsx":
        _workbook(header, rows).save(path)
    elif suffix == "docx":
        write_docx(path, word_table([header, *rows]))
    else:
        path.write_text(_WRITERS[suffix](header, rows), encoding="utf-8")
    return path


def _die(rows):
    return f"d{min(len(rows), LARGEST_DIE)}"


def _ours(header, rows):
    _, *names = header
    lines = [f"die: {_die(rows)}"]
    if len(names) == 1:
        lines.append("rows:")
        lines += [f"  {roll}: {text}" for roll, text in rows]
    else:
        lines.append(f"inputs: {{way: {{choices: [{', '.join(names)}]}}}}")
        lines.append("columns:")
        lines += [f"- when: {{way: {name}}}" for name in names]
        lines.append("rows:")
        lines += [f"  {roll}: [{', '.join(texts)}]" for roll, *texts in rows]
    return "\n".join(lines)


def _csv(header, rows):
    return "\n".join(",".join(row) for row in [header, *rows])


def _markdown(header, rows):
    divider = ["---"] * len(header)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, divider, *rows])


def _plain_text(header, rows):
    return "\n".join(f"{roll}. {text}" for roll, text, *_ in rows)


def _html(header, rows):
    lines = [f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in [header, *rows]]
    return "<table>" + "\n".join(lines) + "</table>"


def _workbook(header, rows):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [header, *rows]:
        sheet.append(row)
    return book


def _plain_json(header, rows):
    return json.dumps([dict(zip(header, row, strict=True)) for row in rows])


def _foundry(rows):
    results = [
        {"type": "text", "text": text, "range": [int(roll), int(roll)], "weight": 1}
        for roll, text, *_ in rows
    ]
    return {"name": "Big", "formula": f"1{_die(rows)}", "results": results}


def _foundry_json(header, rows):
    return json.dumps(_foundry(rows))


def _foundry_yaml(header, rows):
    return yaml.dump(_foundry(rows), Dumper=yaml.CSafeDumper)


_WRITERS = {
    "yaml": _ours,
    "csv": _csv,
    "md": _markdown,
    "txt": _plain_text,
    "html": _html,
    "plain.json": _plain_json,
    "json": _foundry_json,
    "yml": _foundry_yaml,
}
