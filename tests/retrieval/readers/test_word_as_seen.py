import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from fsr_core.retrieval.readers import read
from tests.retrieval.readers.test_office import saved


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def step(kind, inside=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def seen(*paragraphs, made=None):
    made = made or docx.Document()
    made.styles.add_style("Old", WD_STYLE_TYPE.CHARACTER).font.strike = True
    for inside in paragraphs:
        made.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w', 'm')}>{inside}</w:p>"))
    document = read(saved(made), "a.docx")
    return "\n".join(passage.text for passage in document.passages), document.unread


UP = '<w:vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("inside", "shown"),
    [
        (run("10") + run("−", UP) + run("3", UP) + run(" a year"), "10^-3 a year"),
        (run("50 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "50 µg"),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run("4.2%"), "−4.2%"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>' + run(" Fined"), "☐ Fined"),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('☐')}</w:sdtContent></w:sdt>{run(' Fined')}", "☐ Fined"),
        (
            step("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>") + step("end") + run(" Yes"),
            "☒ Yes",
        ),
        (f'<w:fldSimple w:instr="DOCPROPERTY Fee">{run("$72,400")}</w:fldSimple>', "$72,400"),
        (step("begin") + run("IF 1") + step("separate") + run("$72,400") + step("end") + run(" due"), "$72,400 due"),
        (
            f"<m:oMath>{math('1')}<m:f><m:num>{math('a+b')}</m:num><m:den>{math('2')}</m:den></m:f></m:oMath>",
            "1 (a+b)/2",
        ),
        (f"<m:oMath><m:sSup><m:e>{math('10')}</m:e><m:sup>{math('6')}</m:sup></m:sSup></m:oMath>", "10^6"),
        (
            run("Cover") + f"<w:r><w:pict><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></w:pict></w:r>",
            "Cover\nBoxed",
        ),
        (run("3%", '<w:rStyle w:val="Old"/><w:strike w:val="0"/>'), "3%"),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(inside, shown):
    assert seen(inside) == (shown, ())


@pytest.mark.parametrize(
    ("old", "reason"),
    [
        (run("2", "<w:strike/>"), "struck-out text"),
        (run("2", '<w:rStyle w:val="Old"/>'), "struck-out text"),
        (run("2", "<w:vanish/>"), "hidden text"),
        (run("2", '<w:color w:val="FFFFFF"/>'), "hidden text"),
        ("<w:del><w:r><w:delText>2</w:delText></w:r></w:del>", "tracked deletions"),
    ],
)
def test_what_is_not_live_is_left_out_and_named(old, reason):
    assert seen(f"{run('The fee is ')}{old}<w:ins>{run('3%.')}</w:ins>") == ("The fee is 3%.", (reason,))


def test_clauses_have_the_numbers_that_word_gives_them():
    made = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (style, text) in enumerate([("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")])
    )
    made.part.numbering_part.element.extend(
        [
            parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="77">{levels}</w:abstractNum>'),
            parse_xml(f'<w:num {nsdecls("w")} w:numId="77"><w:abstractNumId w:val="77"/></w:num>'),
        ]
    )
    clause = '<w:pPr><w:numPr><w:ilvl w:val="{}"/><w:numId w:val="77"/></w:numPr></w:pPr>' + run("Pay.")
    text, _ = seen(*map(clause.format, (0, 1, 2, 2, 1, 0, 1)), made=made)
    assert text.replace(" Pay.", "").split() == ["1.", "1.1", "(i)", "(ii)", "1.2", "2.", "2.1"]


def test_a_footnote_has_a_mark_that_is_no_digit_and_its_text_at_the_end():
    made = docx.Document()
    note = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="7"><w:p>{run("Leased.")}</w:p></w:footnote></w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", note.encode(), made.part.package)
    made.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    mark = f'<w:r><w:rPr>{UP}</w:rPr><w:footnoteReference w:id="7"/></w:r>'
    assert seen(run("240") + mark + run(" trucks."), made=made)[0] == "240^1 trucks.\n^1 Leased."
