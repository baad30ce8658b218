import io

import docx
import pptx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from fsr_core.retrieval.readers import read
from fsr_core.workspace.tables import Table

CELLS = [("Region", "2024"), ("North", "1,200")]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def fill(table):
    for y, row in enumerate(CELLS):
        for x, value in enumerate(row):
            table.cell(y, x).text = value


def test_a_word_document_has_its_title_headings_and_tables():
    made = docx.Document()
    made.add_heading("Plant review", 0)
    made.add_heading("Sales", 1)
    made.add_paragraph("Sales rose 4% <b>in all</b>.")
    made.add_paragraph("Table 1. Sales by region")
    fill(made.add_table(2, 2))
    made.sections[0].footer.paragraphs[0].text = "Confidential"
    document = read(saved(made), "a.bin")
    prose, table = document.passages
    assert (document.format, document.title) == ("docx", "Plant review")
    assert (prose.heading, prose.text) == ("Sales", "Sales rose 4% <b>in all</b>.")
    assert Table.parse(table.text) == Table(("Table 1. Sales by region",), CELLS[0], (CELLS[1],))


def test_slides_give_their_tables_charts_and_notes_with_the_slide_number():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, second.shapes.title.text = "Sales", "Margins"
    fill(first.shapes.add_table(2, 2, 0, 0, 900, 900).table)
    data = CategoryChartData(number_format="0%")
    data.categories = ["Q1", "Q2"]
    data.add_series("Margin", [0.25, None])
    second.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 900, 900, data)
    second.notes_slide.notes_text_frame.text = "Q2 is not in yet."
    table, chart, notes = read(saved(deck), "a.pptx").passages
    assert (table.where, Table.parse(table.text)) == ("slide 1", Table(("Sales",), CELLS[0], (CELLS[1],)))
    assert (chart.where, Table.parse(chart.text).rows) == ("slide 2", (("Q1", "25%"), ("Q2", "")))
    assert (notes.heading, notes.text) == ("Margins", "Speaker's notes: Q2 is not in yet.")


def test_a_word_row_that_starts_late_stays_under_its_header():
    made = docx.Document()
    table = made.add_table(3, 3)
    rows = (("Region", "2023", "2024"), ("North", "900", "1,200"), ("", "", "700"))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    late = table.rows[2]._tr
    for cell in late.tc_lst[:2]:
        late.remove(cell)
    late.get_or_add_trPr().append(OxmlElement("w:gridBefore", {qn("w:val"): "2"}))
    [passage] = read(saved(made), "a.docx").passages
    assert Table.parse(passage.text) == Table((), rows[0], rows[1:])
