import re

from playwright.sync_api import expect

from tests.support.dashboard import settle
from tests.support.pages import button, finished_research, visit


def test_notes_and_sources_are_searched_in_english_and_chinese(dashboard, page):
    visit(page, dashboard, finished_research(), "knowledge")
    reading, box = page.locator(".st-key-reading"), page.get_by_role("searchbox")

    def search(words):
        box.fill(words)
        box.press("Enter")

    search("红茶")
    expect(reading.locator("mark")).to_have_text(["红茶"])
    reading.locator("a.cite").click()
    expect(page.locator("#pane .passage.current")).to_contain_text("肯尼亚红茶")
    page.get_by_role("button", name="Close the passage").click()
    expect(page.locator("#pane")).to_have_count(0)
    search("zebra")
    expect(reading).to_contain_text("Nothing holds")
    search("unsold stocks")
    expect(reading).to_contain_text("Auction news")
    reading.get_by_role("link", name="Notes on Prices").click()
    expect(reading.get_by_role("heading", name="Notes on Prices")).to_be_visible()
    expect(page).to_have_url(re.compile(r"note=knowledge_base%2Fpart-2%2Fprices\.md"))
    page.go_back()
    expect(reading.get_by_role("heading", name="In sources")).to_be_visible()


def test_a_note_is_added_and_its_wrong_figure_is_saved_and_marked(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "knowledge", note="../../catalog")
    expect(page.get_by_text("There is no such note")).to_be_visible()
    button(page, "Add a note").click()
    page.get_by_label("Title").fill("Call with a broker")
    button(page, "Create").click()
    page.get_by_role("textbox", name="Text").fill("# Call with a broker\n\nThe price fell 29% [S2.1].")
    button(page, "Save").click()
    page.locator("a.cite.bad").click()
    expect(page.locator("#pane .check")).to_contain_text("Edited by hand")
    assert "fell 29%" in workspace.files.read("knowledge_base/my-notes/call-with-a-broker.md").text
    assert "Call with a broker" in workspace.files.read("index.md").text


def test_notes_with_nearly_the_same_title_are_both_kept_and_one_is_deleted(dashboard, page):
    workspace, title = finished_research(), "What the brokers said about unsold stocks at the auction in"
    visit(page, dashboard, workspace, "knowledge")
    for month in ("May", "June"):
        button(page, "Add a note").click()
        page.get_by_label("Title").fill(f"{title} {month}")
        button(page, "Create").click()
        expect(page.get_by_role("textbox", name="Text")).to_have_value(f"# {title} {month}\n\n")
        settle(page)
    assert len(workspace.notes("my-notes")) == 2
    button(page, "Delete this note").click()
    button(page, "Delete").click()
    expect(page.get_by_role("textbox", name="Text")).to_have_count(0)
    assert [workspace.files.read(note).text for note in workspace.notes("my-notes")] == [f"# {title} May\n\n"]
    assert "June" not in workspace.files.read("index.md").text
