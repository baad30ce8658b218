import io
import re
import zipfile

import docx
import pypdfium2
import pytest
from docx.shared import Inches
from PIL import Image

from fsr_core.accounts.report_styles import save_house_style
from fsr_core.cli import main
from fsr_core.errors import FsrError
from fsr_core.export.formats import export
from fsr_core.export.house_style import HouseStyle
from fsr_core.workspace.catalog import LOCAL_USER
from tests.support.exports import part, pdf_pages, word_text

WIDE = "*Wide*\n\n| Plant " + "| Output " * 12 + "|\n" + "|-" * 13 + "|\n| Leeds " + "| 13,415 [S1.2] " * 12 + "|\n"


def picture(colour="red"):
    buffer = io.BytesIO()
    Image.new("RGB", (300, 100), colour).save(buffer, "JPEG")
    return buffer.getvalue()


def rewritten(data, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return buffer.getvalue()


@pytest.fixture
def firm():
    """An earlier report of a firm's, as a German Word saves a template."""
    document, buffer = docx.Document(), io.BytesIO()
    section = document.sections[0]
    section.left_margin, section.different_first_page_header_footer = Inches(2), True
    section.header.paragraphs[0].add_run().add_picture(io.BytesIO(picture()))
    section.footer.paragraphs[0].text = "North & Co"
    document.styles["Heading 1"].font.name = "Firm Serif"
    document.add_paragraph("Secret of an earlier client").add_run().add_picture(io.BytesIO(picture("blue")))
    document.add_section()
    document.save(buffer)
    return rewritten(
        buffer.getvalue(),
        lambda data: data.replace(b'"Heading1"', b'"berschrift1"').replace(b"document.main", b"template.main"),
    )


def test_a_word_template_gives_its_styles_header_footer_and_page_and_none_of_its_text(research, firm):
    data = export(research(), "docx", style=HouseStyle().changed(template=firm, disclaimer="Not advice."))
    document = docx.Document(io.BytesIO(data))
    [section], heading = document.sections, next(p for p in document.paragraphs if p.text == "Sales")
    assert (heading.style.style_id, heading.style.font.name) == ("berschrift1", "Firm Serif")
    assert (section.page_width, section.left_margin) == (Inches(8.5), Inches(2))
    assert section.footer.paragraphs[0].text == "North & Co"
    assert [link.target_part.blob for link in section.header.part.rels.values()] == [picture()]
    assert document.inline_shapes[0].width == Inches(8.5 - 2 - 1.25)
    assert document.paragraphs[-1].text == "Not advice."
    files = [part(data, name) for name in zipfile.ZipFile(io.BytesIO(data)).namelist()]
    assert picture("blue") not in files
    assert not any(b"Secret" in file for file in files)
    text, styles, lists = (part(data, f"word/{name}.xml").decode() for name in ("document", "styles", "numbering"))
    assert set(re.findall(r'Style w:val="(\w+)"', text)) <= set(re.findall(r'styleId="(\w+)"', styles))
    numbers = re.findall(r'<w:num w:numId="(\d+)"', lists)
    assert set(re.findall(r'numId w:val="([1-9]\d*)"', text)) <= set(numbers)
    assert len(numbers) == len(set(numbers))


def test_an_export_of_ours_serves_as_a_template_too(research):
    workspace = research()
    again = export(workspace, "docx", style=HouseStyle().changed(template=export(workspace, "docx")))
    assert word_text(again) == word_text(export(workspace, "docx"))
    assert "Acme" in docx.Document(io.BytesIO(again)).sections[0].footer.paragraphs[0].text


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"template": b""}, "not a Word file"),
        ({"template": b"PK\x03\x04 cut off"}, "not a Word file"),
        ({"logo": b"<svg/>"}, "PNG or JPEG"),
        ({"logo": picture()[:200]}, "PNG or JPEG"),
        ({"colour": "red"}, "hexadecimal"),
    ],
)
def test_a_wrong_value_gets_one_line(values, complaint):
    with pytest.raises(FsrError, match=complaint):
        HouseStyle().changed(**values)


def test_the_pdf_takes_a_logo_colour_author_disclaimer_and_paper(research):
    given = {"logo": picture(), "colour": "006400", "author": "North & Co", "disclaimer": "Not #advice."}
    workspace, style = research(), HouseStyle().changed(**given, paper="letter")
    with pypdfium2.PdfDocument(export(workspace, "pdf", style=style)) as pdf:
        assert (pdf[0].get_size(), pdf.get_metadata_value("Author")) == ((612, 792), "North & Co")
        colours = {colour for count, colour in pdf[0].render().to_pil().convert("RGB").getcolors(2**20) if count > 900}
    assert {(0, 100, 0), (254, 0, 0)} <= colours
    assert re.search(r"North&Co·\d.*References.*Not#advice\.", "".join(pdf_pages(workspace, style)))


def test_a_light_colour_is_darkened_for_text():
    assert HouseStyle(colour="#006400").dark == "#006400"
    assert HouseStyle(colour="#ffff00").dark == "#686800"


def test_options_replace_the_saved_style_one_by_one(research, tmp_path, firm):
    workspace, output, template = research(), tmp_path / "out.docx", tmp_path / "firm.dotx"
    template.write_bytes(firm)
    save_house_style(LOCAL_USER, HouseStyle().changed(author="North", disclaimer="Saved.", logo=picture()))
    command = ["export", str(workspace.root), "-o", str(output), "--template"]
    with pytest.raises(SystemExit, match="0"):
        main([*command, str(template), "--author", "South"])
    document = docx.Document(output)
    assert (document.core_properties.author, document.paragraphs[-1].text) == ("South", "Saved.")
    assert document.sections[0].left_margin == Inches(2)
    kept = output.read_bytes()
    with pytest.raises(SystemExit, match="template itself"):
        main([*command, str(output)])
    assert output.read_bytes() == kept


@pytest.mark.parametrize(("sentences", "memo"), [(100, True), (200, False)])
def test_a_short_report_is_a_memo_without_contents(research, sentences, memo):
    workspace = research("Acme employs 4,100 people [S1.1], which is a good many.\n" * sentences)
    pages = pdf_pages(workspace)
    assert ("Contents" not in pages[0], "Contents" not in word_text(export(workspace, "docx"))) == (memo, memo)
    assert (len(pages) <= 2) == memo


def test_words_among_a_tables_figures_wrap_and_do_not_turn_its_page(research):
    causes = ["Higher prices and lower freight costs"] * 4
    rows = [["Measure", *"ABCD"], ["---"] * 5, ["Stores", *"1234"], ["Helped by", *causes]]
    workspace = research("Before.\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows))
    with pypdfium2.PdfDocument(export(workspace, "pdf")) as pdf:
        assert [page.get_width() > page.get_height() for page in pdf] == [False]


def test_a_wide_table_turns_its_page_and_cites_each_row_once(research, firm):
    workspace = research(f"Before.\n\n{WIDE}\nAfter.")
    with pypdfium2.PdfDocument(export(workspace, "pdf")) as pdf:
        assert [page.get_width() > page.get_height() for page in pdf] == [False, True, False]
    assert re.search(r"Wide.*Leeds\[1,p\.7\](13,415){12}", pdf_pages(workspace)[1])
    sections = docx.Document(io.BytesIO(export(workspace, "docx", style=HouseStyle(template=firm)))).sections
    assert [one.page_width > one.page_height for one in sections] == [False, True, False]
    assert [one.different_first_page_header_footer for one in sections] == [True, False, False]
