"""Puts the chart, the data, the style and the scripts together as one file."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

from fumbles.answer.rolls import Json
from fumbles.exports.documents import Document, file_stem
from fumbles.exports.page.chart import chart_html
from fumbles.exports.page.data import table_data
from fumbles.wording.charts import Selection

_STYLES = ("chart.css", "screen.css")
# They are joined into one, in which each uses what those before it define.
_SCRIPTS = ("terms.js", "rolling.js", "drawing.js", "screen.js")
_WITHOUT_SCRIPTS = "This page cannot roll here, since scripts are off. The chart still works."


def write(selection: Selection) -> list[Document]:
    """One page, which needs no other file and makes no request."""
    title = escape(selection.table.title)
    arrangement = selection.arranged()
    style = _static(*_STYLES)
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
        f"<h1>{title}</h1>",
        f"<noscript>{_WITHOUT_SCRIPTS}</noscript>",
        *chart_html(selection, arrangement),
        "</main>",
        _static("roller.html"),
        _data_block(table_data(selection, arrangement)),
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
        f"style-src {_hash(style)}",
        f"script-src {_hash(script)}",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    return "; ".join(directives)


def _hash(source: str) -> str:
    digest = sha256(source.encode()).digest()
    return f"'sha256-{b64encode(digest).decode()}'"


def _data_block(data: Json) -> str:
    compact = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    # With no `<` in it, nobody's text can end the block or open a comment.
    inert = compact.replace("<", "\\u003c")
    return f'<script type="application/json" id="table">{inert}</script>'
