"""Word documents."""

import pytest

import fumbles
from tests.support import problems, rows, word_paragraph, word_table, write_docx

NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl>'
    '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)
AN_ITEM = '<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>'
A_HEADING = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'


def read(*parts, **options):
    return fumbles.load(write_docx("t.docx", "".join(parts), numbering=NUMBERING), **options)


def test_a_heading_picks_among_a_list_and_a_table():
    crits = word_paragraph("Crits", A_HEADING) + word_table([["d2", "x"], ["1", "A"], ["2", "B"]])
    items = word_paragraph("Slip", AN_ITEM) + word_paragraph("Fall", AN_ITEM)
    parts = [crits, word_paragraph("Fumbles", A_HEADING), items]
    assert rows(read(*parts)) == {"1": "Slip", "2": "Fall"}
    assert rows(read(*parts, table="crits")) == {"1": "A", "2": "B"}


def test_a_list_counts_on_past_the_paragraph_under_each_item():
    parts = [word_paragraph(name, AN_ITEM) + word_paragraph("Ow.") for name in ("Slip.", "Fall.")]
    assert rows(read(*parts)) == {"1": "Slip. Ow.", "2": "Fall. Ow."}


def test_a_list_starts_at_its_own_number_and_counts_on_past_a_remark():
    from_two = NUMBERING.replace("<w:numFmt", '<w:start w:val="2"/><w:numFmt')
    slip, trip, fall = (word_paragraph(name, AN_ITEM) for name in ("Slip.", "Trip.", "Fall."))
    body = word_paragraph("Knocks (2d2)") + slip + trip + word_paragraph("Get up.") + fall
    table = fumbles.load(write_docx("t.docx", body, numbering=from_two))
    assert rows(table) == {"2": "Slip.", "3": "Trip. Get up.", "4": "Fall."}


def test_text_that_its_style_hides_stays_hidden():
    style = '<w:style w:type="character" w:styleId="GM"><w:rPr><w:vanish/></w:rPr></w:style>'
    secret = '<w:p><w:r><w:rPr><w:rStyle w:val="GM"/></w:rPr><w:t>3: Cursed.</w:t></w:r></w:p>'
    body = word_paragraph("1: Slip.") + word_paragraph("2: Fall.") + secret
    assert rows(fumbles.load(write_docx("t.docx", body, styles=style))) == {
        "1": "Slip.",
        "2": "Fall.",
    }


def test_hidden_text_stays_hidden():
    secret = "<w:r><w:rPr><w:b/><w:vanish/></w:rPr><w:t>It is cursed.</w:t></w:r>"
    shown = '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>1: Slip.</w:t></w:r>'
    table = read(f"<w:p>{shown}{secret}</w:p>", word_paragraph("2: Fall."))
    assert rows(table) == {"1": "Slip.", "2": "Fall."}


def test_a_problem_names_its_table_and_row():
    with pytest.raises(fumbles.TableError, match=r"t.docx: the table, row 2: '2_3' is not a range"):
        read(word_table([["d4", "x"], ["1", "A"], ["2_3", "B"]]))


@pytest.mark.parametrize("data", [b"", b"1: Slip", b"PK\x05\x06" + bytes(18)])
def test_what_is_no_word_document(data):
    assert "cannot be read as a Word document" in problems(data, "t.docx")[0].message
