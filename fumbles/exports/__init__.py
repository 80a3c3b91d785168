"""A table in other tools' formats, a module each. Users' text stays text in all of them."""

from collections.abc import Callable
from typing import NamedTuple

from fumbles.exports import foundry, gm_screen, markdown, roll20
from fumbles.exports.flat import Document
from fumbles.wording.charts import Selection


class Exporter(NamedTuple):
    suffix: str
    write: Callable[[Selection], list[Document]]


EXPORTERS = {
    "markdown": Exporter(".md", markdown.write),
    "foundry": Exporter(".json", foundry.write),
    "roll20": Exporter(".txt", roll20.write),
    "html": Exporter(".html", gm_screen.write),
}
