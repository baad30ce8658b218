from playwright.sync_api import expect

from tests.support.dashboard import settle
from tests.support.pages import button, main, standing, visit
from tests.support.researches import report_of, world
from tests.support.shipments import Shipments, document, figures_in


def test_a_replaced_file_and_an_edited_note_arrive_as_formatted_redlines(dashboard, page, tmp_path):
    with world() as the:
        (it := Shipments(the, tmp_path / "documents")).start("extractive")
    workspace, report = it.workspace, report_of(it.workspace)
    visit(page, dashboard, workspace, "sources", source=it.source("tea-arlen").id)
    button(page, "Replace").click()
    corrected = {"name": "final.md", "mimeType": "", "buffer": document("tea-arlen", 7770).encode()}
    page.locator("input[type=file]").set_input_files(corrected)
    expect(button(page, "Replace this source")).to_be_enabled()
    settle(page)
    button(page, "Replace this source").click()
    expect(page.locator(".redline blockquote ins")).to_have_text("7,770")
    expect(page.locator(".redline").first).not_to_contain_text("**")
    expect(standing(page)).to_contain_text("Not up to date")
    assert 7770 not in figures_in(report_of(workspace)) and 4110 in figures_in(report)
    page.get_by_role("tab", name="New text").first.click()
    page.locator(".prose:not(.redline) blockquote", has_text="7,770").locator("a.cite").first.click()
    expect(page.locator("#pane .passage.current")).to_contain_text("7,770")
    page.keyboard.press("Escape")
    expect(page.locator("#pane")).to_have_count(0)
    settle(page)
    button(page, "Accept").first.click()
    expect(page.locator(".redline blockquote")).to_have_count(0)

    note = workspace.notes()[0]
    workspace.files.save(note, f"{it.read(note)}\nMy own view is gloomy.\n", replaces=None)
    visit(page, dashboard, workspace, "report")
    expect(standing(page)).to_contain_text("Out of date: ")
    expect(main(page)).to_contain_text("Out of date")
    button(page, "Update the report").click()
    expect(page.locator(".redline ins", has_text="My own view is gloomy.")).to_be_visible()
