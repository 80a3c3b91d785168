"""Turns a Word document into HTML with mammoth.

mammoth shows hidden text, and starts each stretch of a list at 1. So the document is put right
before it gets there.
"""

import re
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring
from zipfile import ZipFile

import mammoth

from fumbles import limits
from fumbles.readers.cells import Tally, unpacked

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLE_MAP = """
    p[style-name='Title'] => h1:fresh
    p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh
    p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
"""
# An item's number goes through mammoth as text, between two characters that no document uses.
_NUMBER = "\ufdd0{}\ufdd1"
_NUMBERED_ITEM = re.compile("(<li)?(>?)\ufdd0(\\d+)\ufdd1")
_FOOTNOTES = re.compile(r'(?s)<ol><li id="(?:foot|end)note-.*')


def html_of(data: bytes, tally: Tally) -> str:
    """The document without its hidden text, pictures and footnotes."""
    with unpacked(data, tally, limits.WORD_TAGS, "a Word document") as files:
        name = min(filter(re.compile(r"word/document\d*\.xml").fullmatch, files))
        document = fromstring(files[name])
        styles, numbering = (
            fromstring(files.get(f"word/{part}.xml", b"<none/>"))
            for part in ("styles", "numbering")
        )
        _put_right(document, {style.get(f"{_W}styleId"): style for style in styles}, numbering)
        packed = BytesIO()
        with ZipFile(packed, "w") as archive:
            for path, xml in (files | {name: tostring(document)}).items():
                archive.writestr(path, xml)
        converted = mammoth.convert_to_html(
            packed,
            style_map=_STYLE_MAP,
            convert_image=lambda _picture: [],
            include_embedded_style_map=False,
            external_file_access=False,
        )
    html = _NUMBERED_ITEM.sub(_as_a_value, _FOOTNOTES.sub("", converted.value))
    # Tabs may part columns, and HTML would fold them away.
    return html.replace("\t", " &nbsp;")


def _as_a_value(item: re.Match[str]) -> str:
    return f'<li value="{item[3]}">' if item[1] else f"{item[2]}{item[3]}. "


def _put_right(document: Element, styles: dict[str | None, Element], numbering: Element) -> None:
    """Empty each hidden run, and write its number into each item of an outermost list."""
    starts = _starts(numbering)
    next_numbers = dict(starts)
    for paragraph in document.iter(f"{_W}p"):
        style_id = _value(paragraph, "pPr/pStyle")
        style = styles.get(style_id)
        for run in list(paragraph.iter(f"{_W}r")):
            sources = (run, styles.get(_value(run, "rPr/rStyle")), style)
            if _first_value(sources, "rPr/vanish") not in (None, "0", "false"):
                run.clear()

        list_id = _first_value((paragraph, style), "pPr/numPr/numId")
        level = _first_value((paragraph, style), "pPr/numPr/ilvl")
        if (_value(style, "name") or style_id or "").lower().startswith("heading"):
            next_numbers = dict(starts)
        elif list_id in starts and level in (None, "0"):
            run = Element(f"{_W}r")
            SubElement(run, f"{_W}t").text = _NUMBER.format(next_numbers[list_id])
            paragraph.insert(0, run)
            next_numbers[list_id] += 1


def _starts(numbering: Element) -> dict[str | None, int]:
    """The first number of each list that has numbers, by its id."""
    kinds = numbering.findall(f"{_W}abstractNum")
    levels = {kind.get(f"{_W}abstractNumId"): kind.find(f"{_W}lvl") for kind in kinds}
    starts = {}
    for each in numbering.findall(f"{_W}num"):
        level = levels.get(_value(each, "abstractNumId"))
        if (_value(level, "numFmt") or "").startswith("decimal"):
            start = _value(each, "lvlOverride/startOverride") or _value(level, "start")
            starts[each.get(f"{_W}numId")] = int(start or 1)
    return starts


def _first_value(elements: tuple[Element | None, ...], path: str) -> str | None:
    values = (_value(element, path) for element in elements)
    return next((value for value in values if value is not None), None)


def _value(element: Element | None, path: str) -> str | None:
    """A setting's value, which is empty for one that is only switched on."""
    found = None if element is None else element.find(_W + path.replace("/", f"/{_W}"))
    return None if found is None else found.get(f"{_W}val", "")
