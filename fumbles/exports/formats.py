"""The formats that a table can be exported in, besides our own YAML."""

from collections.abc import Callable
from typing import NamedTuple

from fumbles.exports import foundry, markdown, roll20
from fumbles.exports.flat import Document
from fumbles.exports.page import document
from fumbles.wording.charts import Selection


class Exporter(NamedTuple):
    """The ending of a format's files, and the function that writes them."""

    suffix: str
    write: Callable[[Selection], list[Document]]


EXPORTERS = {
    "markdown": Exporter(".md", markdown.write),
    "foundry": Exporter(".json", foundry.write),
    "roll20": Exporter(".txt", roll20.write),
    "html": Exporter(".html", document.write),
}
