import io
import re
import zipfile

import docx
import lxml.html
import pytest
import typst
from python_calamine import CalamineWorkbook

from fsr_core.errors import FsrError
from fsr_core.export.formats import FORMATS, export
from fsr_core.workspace.workspace import Workspace
from tests.support.exports import part, pdf_pages, word_text

HOSTILE = "=HYPERLINK(A1) #read(x) $y$ @z <script>go()</script> ![i](file:i.png) </w:t> {{a}} $body"


@pytest.fixture(autouse=True)
def no_system_fonts(monkeypatch):
    fonts = typst.Fonts
    monkeypatch.setattr(typst, "Fonts", lambda **options: fonts(**options | {"include_system_fonts": False}))


def sheets(workspace):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(export(workspace, "xlsx")))
    return {
        name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in workbook.sheet_names
    }


def test_an_unknown_format_or_a_missing_report_gets_one_line(tmp_path):
    workspace = Workspace.create(tmp_path / "new", "Topic")
    with pytest.raises(FsrError, match="pdf, docx"):
        export(workspace, "pptx")
    with pytest.raises(FsrError, match="No report"):
        export(workspace, ".PDF")
    assert part(export(workspace, "zip"), "research.json")


def test_markdown_links_to_real_addresses_only(research):
    text = export(research(), "md").decode()
    assert "people [[1, p. 2]](https://acme.example/report.pdf#page=2). Pump" in text
    assert "Leeds [2]." in text
    assert "sources/" not in text


def test_the_pdf_has_its_parts_in_order(research):
    text = "".join(pdf_pages(research()))
    parts = [
        "Acme:pumps/valves",
        "KeyTakeaways",
        "1Sales",
        "1.1Products",
        "4,100people[1,p.2].Pump",
        "Howfigureswerecomputed•Sales",
        "20%=1800/1500−1.[1,p.7]",
        "References",
    ]
    parts.append(r"[1]Annualreport·Acmeplc·2025-03-01·pp.2,7·archived")
    assert re.search(".*".join(map(re.escape, parts)) + r"[\d-]{10}https://acme.example/report.pdf", text)
    assert text.count("1,800") == 2, "once in the table, and once over its bar"


@pytest.mark.parametrize("headings", [9, 10, 11, 12])
def test_pages_are_numbered_in_order_wherever_the_contents_end(research, headings):
    text = "".join(f"### Part {n}x\n\n{'More words follow here. ' * (400 // headings)}\n\n" for n in range(headings))
    pages = pdf_pages(research(text))
    assert [page.rpartition("valves")[2] for page in pages] == [str(n) for n in range(1, len(pages) + 1)]


def test_a_long_ragged_table_breaks_across_pages_under_its_header(research):
    rows = "".join(f"| Row{n}x | {n} |{' extra |' * (n == 70)}\n" for n in range(90))
    pages = [page for page in pdf_pages(research(f"| Plant | Output |\n|---|\n{rows}")) if "Row" in page]
    assert len(pages) > 1
    assert all("PlantOutput" in page for page in pages)
    table = "".join(pages).rpartition("Limitsofthisresearch")[0]  # the limits quote the uncited rows again
    assert re.findall(r"Row(\d+)x", table) == [str(n) for n in range(90)]
    assert "extra" in "".join(pages)


def test_a_label_stays_on_the_page_of_what_it_introduces(research):
    text = "".join(f"**Source** · *Label{n}x*\n\n> Quote{n}x {'and more words ' * (n % 7 * 9)}\n\n" for n in range(60))
    pages = pdf_pages(research(text))
    assert len(pages) > 4
    for page in pages:
        assert re.findall(r"Label(\d+)x", page) == re.findall(r"Quote(\d+)x", page)


@pytest.mark.parametrize(
    ("language", "words", "font"),
    [("zh", "收入增长", b"CJKsc"), ("ja", "売上が伸びた", b"CJKjp"), ("ko", "매출증가", b"CJKkr")],
)
def test_cjk_needs_no_system_font(research, language, words, font):
    workspace = research(f"**{words}**", title=f"{words}：a/b", language=language)
    text = "".join(pdf_pages(workspace))
    assert text.count(words) >= 2
    assert "U+" not in text
    assert font in export(workspace, "pdf")


def test_a_missing_glyph_is_shown_and_reported(research, caplog):
    assert "Up[U+1F680]" in "".join(pdf_pages(research("Up 🚀")))
    assert "🚀" in caplog.text


def test_a_report_in_a_script_without_a_font_is_refused(research):
    with pytest.raises(FsrError, match="No installed font"):
        export(research("ยอดขายเพิ่มขึ้น"), "pdf")


def test_headings_are_numbered_once_and_keep_their_figures(research):
    text = "".join(pdf_pages(research("## 1.1 Pumps\n\n## 二、Valves\n\n## 3.5 million users\n")))
    assert "1.1Pumps1.2Valves1.33.5millionusers" in text


def test_docx_has_real_headings_tables_lists_footnotes_and_a_chart(research):
    data = export(research(), "docx")
    document = docx.Document(io.BytesIO(data))
    styled = {(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs}
    assert {
        ("Heading 1", "Sales"),
        ("Heading 2", "Products"),
        ("List Number", "Acme employs 4,100 people[1,\xa0p.\xa02]."),
    } <= styled
    assert [cell.text for cell in document.tables[0].rows[1].cells] == ["Pumps", "1,200", "1,500", "1,800"]
    assert len(document.inline_shapes) == 1
    assert "people[1,\xa0p.\xa02]. Pump" in word_text(data)
    assert re.findall(rb'footnoteReference w:id="(\d)"', part(data, "word/document.xml")) == [b"1", b"2"]
    assert re.search("Annual report.*Minutes", word_text(data, "word/footnotes.xml"))


def test_xlsx_has_claims_passages_sources_and_numbers_as_numbers(research):
    table = "| | 2023 | Share |\n|-|-|-|\n| Pumps [S1.2] | **1,500 (+25%)** | 71.1% |\n| 5G | (12) | n/a |\n"
    found = sheets(research(table))
    assert found["Claims"][1][1:3] == ["Acme employs 4,100 people.", "verbatim"]
    assert [row[0] for row in found["Passages"][1:]] == ["S1.1", "S1.2"]
    assert "https://acme.example/report.pdf" in found["Sources"][1]
    assert [row[:4] for row in found["Table 1"][3:]] == [["Pumps", 1500, 0.25, 0.711], ["5G", -12, "", "n/a"]]


def test_each_citation_in_the_evidence_pack_opens_its_own_passage_and_check(research):
    page = lxml.html.fromstring(export(research(), "html"))
    buttons = page.xpath("//section[@class='chapter']//button")
    panes = [page.get_element_by_id(button.get("popovertarget")).text_content() for button in buttons]
    assert "page 2" in panes[0]
    assert "three plants" in panes[1]
    assert re.search(r"20%: 1800 / 1500 - 1 = 20% \(1,800 from S1.2, 1,500 from S1.2\)", panes[2])
    assert "Valves | 640 | 610 | 700" in panes[3], "a caption's citation shows the checks of its rows"
    assert "Nobody cites" not in page.text_content()


def test_hostile_text_stays_text_in_every_format(research):
    workspace = research(f"{HOSTILE}\x07 [S2.1] [S9.9]\n\n| a |\n|-|\n| =1+1 |", HOSTILE, "<r><t>x</t></r>", HOSTILE)
    assert "".join(pdf_pages(workspace)).count(HOSTILE.replace(" ", "")) >= 3
    assert word_text(export(workspace, "docx")).count(HOSTILE) >= 3
    page = lxml.html.fromstring(export(workspace, "html"))
    assert not page.xpath("//script | //img | //*[@src]")
    assert page.text_content().count(HOSTILE) >= 3
    assert not re.search(r"(?<!\\)<script|!\[", export(workspace, "md").decode())
    found = sheets(workspace)
    assert (found["Sources"][2][2], found["Passages"][2][5], found["Table 1"][3][0]) == (
        HOSTILE,
        "<r><t>x</t></r>",
        "=1+1",
    )


@pytest.mark.parametrize("extension", FORMATS)
def test_odd_markdown_exports_and_no_export_names_the_folder(research, extension):
    odd = "#\n\n- \n  - > # a [S1.1]\n\n|  |\n|--|\n\n***\n\n[](https://a.example) [x]()\n\n"
    odd += "```\n```\n\n0. | a |\n   |-|\n   | 1 |\n\n\xa0\n"
    workspace = research(odd + "> " * 30 + "deep\n\n" + "".join(f"{'  ' * n}- *a **b** c*\n" for n in range(12)))
    workspace.log(f"Could not write {workspace.root}/report.md")
    data = export(workspace, extension)
    if data.startswith(b"PK"):
        data = b"".join(part(data, name) for name in zipfile.ZipFile(io.BytesIO(data)).namelist())
    assert b"Acme" in data
    assert workspace.root.parent.name.encode() not in data
