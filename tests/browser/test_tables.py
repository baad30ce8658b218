from playwright.sync_api import expect

from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import settle, wait_until
from tests.support.ferry_lines import ferry_lines, report_text


def test_a_table_is_made_filled_opened_picked_and_corrected(page, dashboard):
    page.goto(dashboard.link("tables", research=catalog.entry_of(ferry_lines()).id))
    page.get_by_label("Name", exact=True).fill("Peers")
    page.get_by_label("Columns, one a line", exact=True).fill("Revenue\n<b>Port</b> costs")
    page.get_by_label("Name", exact=True).click()
    settle(page)
    page.get_by_role("button", name="Make the table").click()
    page.get_by_role("button", name="Fill 8 cells").click()
    expect(page.get_by_text("4 found, 4 open")).to_be_visible(timeout=120_000)
    expect(page.get_by_text("The cells differ in period")).to_be_visible()
    expect(page.get_by_role("button", name="Stop filling")).to_be_hidden()
    grid = page.locator(".st-key-evidence")
    expect(grid.get_by_text("<b>Port</b> costs")).to_be_visible()

    grid.get_by_text("$2,222 million").click()
    expect(page.locator("#pane .passage.current")).to_contain_text("Net sales")
    expect(page.locator("#pane .check")).to_contain_text("$2,222 million")
    page.get_by_label("Close the passage").click()
    expect(page.locator("#pane")).to_be_hidden()
    page.get_by_text("Correct it").click()
    page.get_by_label("Value").fill("$2,300 million")
    page.get_by_role("button", name="Save").click()
    expect(grid.get_by_text("✎ $2,300 million")).to_be_visible()

    grid.get_by_text("not found").first.click()
    expect(page.get_by_text("No line of a table plainly")).to_be_visible()
    settle(page)
    page.get_by_label("A line of this source's tables").fill("Berth")
    page.get_by_role("option", name="Berth and harbour dues").click()
    page.get_by_role("button", name="Find it in every row").click()
    expect(grid.get_by_text("$302 million")).to_have_count(2)
    expect(grid.get_by_text("✎ $2,300 million")).to_be_visible()


def test_uploads_become_a_collection_from_part_of_which_a_research_starts(page, dashboard):
    page.goto(dashboard.link("collections"))
    settle(page)
    if page.get_by_label("Name", exact=True).is_hidden():
        page.get_by_text("New collection").click()
    page.get_by_label("Name", exact=True).fill("Operators")
    files = [
        {"name": f"{n}.md", "mimeType": "text/markdown", "buffer": report_text(n, 1).encode()}
        for n in ("Skerry", "Tern")
    ]
    page.locator("input[type=file]").set_input_files(files)
    page.get_by_role("button", name="Make the collection").click()
    expect(page.get_by_text("Sources: 2.")).to_be_visible()

    page.get_by_role("button", name="Start a research from it").click()
    page.get_by_label("Only these sources").fill("Tern")
    page.get_by_role("option", name="(S2)").click()
    page.get_by_label("What do you want to find out?").fill("What is the outlook for Tern?")
    page.get_by_role("heading", name="New research").click()
    settle(page)
    page.get_by_role("button", name="Start research").click()
    page.wait_for_url("**/progress?*")
    research = Workspace(catalog.find(page.url.rpartition("=")[2]).folder)
    assert [source.filename.lower() for source in wait_until(research.sources.all)] == ["tern.md"]
