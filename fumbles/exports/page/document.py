"""The page as one file: the chart as HTML, and with it the data, the style and the scripts."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

from fumbles.exports.flat import Document, file_stem
from fumbles.exports.page import paper
from fumbles.exports.page.chart import chart_of, notes_of
from fumbles.exports.page.data import table_data
from fumbles.exports.page.layout import Layout
from fumbles.exports.page.phrases import made_for
from fumbles.readers.our_pages import APART
from fumbles.resolve.answer import Json
from fumbles.wording.charts import Selection

_STYLES = ("chart.css", "paper.css", "screen.css", "panels.css", "answer.css", "controls.css")
# They are joined into one, in which each uses what those before it define.
_SCRIPTS = (
    "terms.js",
    "rolling.js",
    "elements.js",
    "keeping.js",
    "answer.js",
    "log.js",
    "fields.js",
    "controls.js",
    "chart.js",
    "screen.js",
)
_WITHOUT_SCRIPTS = "This page cannot roll here, since scripts are off. The chart still works."


def write(selection: Selection) -> list[Document]:
    """One page, which needs no other file and makes no request."""
    title = escape(selection.table.title)
    given = escape(made_for(selection))
    layout = Layout.of(selection)
    notes = notes_of(selection, layout)
    type_size = paper.type_size(layout, selection.table.credit or "", notes)
    style = f"{_static(*_STYLES)}\n:root {{ --on-paper: {type_size}pt; }}"
    script = _static(*_SCRIPTS)
    page = [
        "<!DOCTYPE html>",
        '<html lang="en">',
        "<head>",
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_policy(style, script)}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        # Without an icon of its own, a browser would ask for one.
        '<link rel="icon" href="data:,">',
        f"<title>{title}</title>",
        f"<style>{style}</style>",
        "</head>",
        "<body>",
        "<main>",
        f'<header><div><h1>{title}</h1><p id="given" {APART}>{given}</p></div></header>',
        f"<noscript>{_WITHOUT_SCRIPTS}</noscript>",
        '<div id="chart">',
        *chart_of(selection, layout, notes),
        "</div>",
        "</main>",
        _static("roller.html"),
        _data_block(selection, table_data(selection, layout)),
        f'<script type="module">{script}</script>',
        "</body>",
        "</html>",
    ]
    return [Document(file_stem(selection.table.name), "\n".join(page) + "\n")]


def _static(*names: str) -> str:
    """Files of the package as one text, without the indents that would be a tenth of it."""
    lines = []
    for name in names:
        lines += files(__package__).joinpath("static", name).read_text("utf-8").splitlines()
    return "\n".join(line.lstrip() for line in lines)


def _policy(style: str, script: str) -> str:
    """A content security policy that allows that style and script, and nothing else."""
    directives = [
        "default-src 'none'",
        f"style-src 'sha256-{_hash(style)}'",
        f"script-src 'sha256-{_hash(script)}'",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    return "; ".join(directives)


def _hash(text: str) -> str:
    return b64encode(sha256(text.encode(errors="replace")).digest()).decode()


def _data_block(selection: Selection, data: Json) -> str:
    """The data, with the name that its log is kept under, and a mark that changes with it.

    That name outlasts an edit of the table, and does not show where its file is.
    """
    compact = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    table = selection.table
    name = _hash(repr((tuple(table.source or [table.file]), made_for(selection))))
    attributes = f'id="table" data-name="{name}" data-edition="{_hash(compact)}"'
    # With no `<` in it, nobody's text can end the block or open a comment.
    inert = compact.replace("<", "\\u003c")
    return f'<script type="application/json" {attributes}>{inert}</script>'
