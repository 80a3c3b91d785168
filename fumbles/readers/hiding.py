"""Parses HTML, and takes out what a browser would not show, as far as the page itself says."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from fumbles import limits
from fumbles.readers.cells import Tally

# What is never shown, Foundry's secrets, and a site's own menus and footnotes.
_UNSEEN = """
    script, style, template, select, svg, noscript, iframe, dialog:not([open]), [hidden],
    section.secret, nav, [role=navigation], #toc, .toc, .mw-editsection, ol.references, .footnotes
"""
_SHOWING = re.compile(r"(?i)(?<![\w-])(?:display|visibility)\s*:\s*(\w+)")
# A style sheet's rule, as its selectors and its body. The other branches pass over comments, the
# start of the rules for a screen, and the whole of those for anything else, such as print.
_RULE = re.compile(
    r"(?s)\s++|<!--|/\*.*?(?:\*/|$)|@media\s+(?:screen|all)\s*\{"
    r"|@[^{};]*+\{(?:[^{}]|\{[^{}]*+\})*+\}|([^{};]*+)\{([^{}]*+)\}|[^{};]++"
)
_RULES_THAT_COST_ONE_PARSE = 100


def what_shows(html: str, tally: Tally) -> LexborNode | None:
    """A page's body, without its hidden elements."""
    tags = html.count("<")
    tally.check_markup(tags, limits.TAGS)
    tree = LexborHTMLParser(html)
    sheets = (sheet.text() for sheet in tree.css("style:not([media=print])"))
    rules = [rule for sheet in sheets for rule in _RULE.findall(sheet) if _SHOWING.search(rule[1])]
    tally.check_markup(tags * (len(rules) // _RULES_THAT_COST_ONE_PARSE), limits.TAGS)

    # A later rule wins, and an element's own style over them all.
    ways: dict[LexborNode, str] = {}
    for selectors, body in rules:
        way = _SHOWING.findall(body)[-1].lower()
        # A rule for every `td` does not undo one for a class.
        if way in ("none", "hidden", "collapse") or re.search("[.#]", selectors):
            with suppress(SelectolaxError):
                ways |= dict.fromkeys(tree.css(selectors), way)
    for node in tree.css("[style]"):
        for way in _SHOWING.findall(node.attrs["style"] or ""):
            ways[node] = way.lower()

    for node, way in ways.items():
        # Our own pages hide the keys of a legend, which are needed to read it.
        if way == "none" and node.tag not in ("html", "body", "dt"):
            node.decompose()
        elif way in ("hidden", "collapse") and node.tag not in ("html", "body"):
            # This keeps its place, so that a cell does not shift those after it.
            node.inner_html = ""
    for node in tree.css(_UNSEEN):
        if node.tag not in ("html", "body"):
            node.decompose()
    return tree.body
