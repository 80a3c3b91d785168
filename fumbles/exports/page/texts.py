"""The page's renderers of a text: as HTML for the chart, and as data for the script."""

from html import escape

from fumbles.exports.documents import is_ditto
from fumbles.exports.page import terms
from fumbles.exports.page.terms import Blank, Term
from fumbles.marks import Aside, CaseLabel, Link, RolledValue, Ruling, Run, Title, runs
from fumbles.readers.our_pages import LITERAL, ROLLS_ON
from fumbles.text import after_one

_MARKUP: dict[type, str] = {
    Title: "<b>{}</b>",
    CaseLabel: "<i>{}</i>",
    Ruling: '<span class="ruling">{}</span>',
}
_CLASSES: dict[type, str] = {
    Title: "title",
    CaseLabel: "label",
    Ruling: "ruling",
    RolledValue: "rolled",
    Aside: "aside",
}

Piece = str | tuple[str, str | Term]
"""Plain words, or a class of the page's style with its words or the term that gives them."""


def as_html(text: str) -> str:
    """`text` with its markup, in which nobody's words can be taken for a tag."""
    if is_ditto(text):
        return f"<span {LITERAL}>{escape(text)}</span>"
    pieces = []
    for run in runs(text):
        words = escape(run.words, quote=False).replace("\n", "<br>")
        if isinstance(run.innermost, Link):
            words = f'<span {ROLLS_ON}="{escape(run.innermost.target)}">{words}</span>'
        pieces.append(_MARKUP.get(type(run.innermost), "{}").format(words))
    return "".join(pieces)


def as_pieces(text: str) -> list[Piece]:
    """`text` for the script to fill in."""
    pieces: list[Piece] = []
    number_before: Term | None = None
    for run in runs(text):
        content: str | Term = run.words
        if isinstance(run.innermost, Blank):
            content = number_before = run.innermost.term
        elif number_before is not None:
            content = _after(number_before, run.words)
            number_before = None
        pieces.append(_piece(_class_of(run), content))
    return pieces


def _after(number: Term, words: str) -> str | Term:
    """`words`, in a form that will agree with `number`: 1 round, but 2 rounds."""
    singular = after_one(words)
    if singular == words:
        return words
    return terms.after_the_number(number, singular, words)


def _class_of(run: Run) -> str:
    classes = (_CLASSES.get(type(mark)) for mark in reversed(run.marks))
    return next(filter(None, classes), "")


def _piece(style: str, content: str | Term) -> Piece:
    if isinstance(content, str) and not style:
        return content
    return style, content
