from playwright.sync_api import expect

from fsr_core.workspace.passages import Document, Passage
from tests.support import pdfs
from tests.support.pages import finished_research, visit


def test_the_analyst_corrects_what_a_source_is_and_the_references_follow(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "sources", source="S1")
    page.get_by_role("button", name="Correct this").click()
    form = page.get_by_role("dialog")
    form.get_by_role("textbox", name="Title").fill("Yearbook <b>2023</b>")
    form.get_by_role("textbox", name="From or about").fill("Tea Board of Kenya")
    form.get_by_role("spinbutton", name="Year covered").fill("2023")
    form.get_by_role("textbox", name="Date", exact=True).fill("2024-13-01")
    form.get_by_role("button", name="Save").click()
    expect(form).to_contain_text("2024-13-01 is not a date")
    form.get_by_role("textbox", name="Date", exact=True).fill("2024-03")
    form.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Yearbook <b>2023</b>")).to_be_visible()
    expect(page.get_by_text("Period: FY2023")).to_be_visible()
    assert "2024-03" in workspace.files.read("report.md").text.partition("References")[2]


def test_the_pane_turns_to_either_page_of_a_passage_that_runs_over(dashboard, page):
    workspace = finished_research()
    original = pdfs.pdf([pdfs.text(72, 720, "Sales rose")], [pdfs.text(72, 72, "by 4%.")])
    document = Document("Review", "pdf", (Passage("Sales rose by 4%.", "pages 1-2"),))
    source = workspace.sources.add(document, origin="review", original=original)
    visit(page, dashboard, workspace, "report", passage=f"{source.id}.1")
    pane, pictures = page.locator("#pane"), []
    for number in (2, 1):
        pane.get_by_role("link", name=f"Show PDF page {number}").click()
        pictures.append(pane.get_by_alt_text(f"The PDF, page {number}").get_attribute("src"))
    assert pictures[0] != pictures[1]
    pane.get_by_role("link", name="Show the text").click()
    expect(pane.locator(".passage.current")).to_contain_text("pages 1-2")
