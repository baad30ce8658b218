import re

from playwright.sync_api import expect

from fsr_core.workspace.catalog import LOCAL_USER
from fsr_core.workspace.outline import Outline, Section
from tests.support.dashboard import settle
from tests.support.pages import (
    TABLE,
    button,
    cell,
    choose,
    finished_research,
    main,
    report_text,
    standing,
    turn_to,
    visit,
)


def test_two_tabs_that_edit_one_section_lose_neither_text(dashboard, page):
    workspace, other = finished_research(), page.context.new_page()
    for tab in (page, other):
        visit(tab, dashboard, workspace, "report")
        tab.get_by_role("link", name="Edit Weather").click()
        expect(tab.get_by_role("textbox", name="Text")).to_be_visible()
    page.get_by_role("textbox", name="Text").fill("Rain came early.")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_role("link", name="Outline").click()
    assert asked == ["Your text is not saved. It will be here when you come back. Leave?"]
    button(page, "Save").click()
    expect(page.locator(".prose", has_text="Rain came early.")).to_be_visible()

    other.get_by_role("textbox", name="Text").fill("Frost came late.")
    button(other, "Save").click()
    expect(main(other)).to_contain_text("Not saved")
    expect(other.locator("ins:visible").first).to_contain_text("Rain")
    expect(other.get_by_role("textbox", name="Text")).to_have_value("Frost came late.")
    assert "Rain came early." in report_text(workspace)
    button(other, "Save").click()
    expect(other.locator(".prose:not(.redline)", has_text="Frost came late.")).to_be_visible()

    other.get_by_role("link", name="Edit Weather").click()
    other.get_by_role("tab", name="Versions").click()
    expect(other.locator("del:visible").first).to_have_text("Rain came early.")
    button(other, "Restore this version").click()
    expect(other.locator(".prose:not(.redline)", has_text="Rain came early.")).to_be_visible()
    assert "Frost" not in report_text(workspace)


def test_a_table_becomes_a_chart_and_what_was_typed_is_kept(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "report", edit="exports")
    text = page.get_by_role("textbox", name="Text")
    text.fill(f"Typed just now.\n\n{text.input_value()}")
    page.get_by_role("tab", name="Chart").click()
    button(page, "Apply").click()
    chart = page.locator("figure img")
    expect(chart).to_have_js_property("complete", True)
    assert chart.evaluate("image => image.naturalWidth") > 0
    assert "chart: bar" in workspace.report().section("exports").text
    assert "Typed just now." in report_text(workspace)


def test_one_of_two_tables_with_the_same_caption_is_charted(dashboard, page):
    twice = f"*Exports* [S1.2]\n\n{TABLE}\n\nAnd again.\n\n*Exports* [S1.2]\n\n{TABLE}\n"
    workspace = finished_research(sections={"Exports": twice, "Weather": "Rain came early."})
    visit(page, dashboard, workspace, "report", edit="exports")
    page.get_by_role("tab", name="Chart").click()
    choose(page, "Table", "2. Exports")
    choose(page, "Table", "1. Exports")
    button(page, "Apply").click()
    expect(page.locator("figure img")).to_be_visible()
    assert "chart: bar" in workspace.report().section("exports").text.partition("And again")[0]


def test_a_cell_is_its_own_link_and_the_first_column_stays_in_view(dashboard, page):
    table = "| Tonnes | 2022 | 2023 | Growth |" + " Comprehensiveness |" * 9 + "\n" + "|-" * 13 + "|\n"
    table += "| Exports | 4,800 [S1.2] | 6,000 [S1.2] | 25% [S1.2 = 6000 / 4800 - 1] |" + " n/a |" * 9
    visit(page, dashboard, finished_research(sections={"Exports": table, "Weather": "Rain came early."}), "report")
    links = page.locator(".prose td a")
    expect(links).to_have_text(["4,800", "6,000", "25%"])
    links.nth(2).click()
    expect(page.locator("#pane .check")).to_contain_text(re.compile("Exports, Growth: 25%.*6000 / 4800"))
    links.nth(0).click()
    expect(page.locator("#pane .check")).to_contain_text("Exports, 2022: 4,800")
    expect(page.locator("#pane .check")).not_to_contain_text("6000 / 4800")
    label = page.locator(".prose td").first
    before = label.bounding_box()["x"]
    assert page.locator(".prose table").evaluate("table => (table.scrollLeft = 150, table.scrollLeft)") == 150
    assert abs(label.bounding_box()["x"] - before) < 1


def test_a_reader_gets_no_control_that_changes_or_spends(dashboard, page):
    workspace = finished_research(owner="owner@example.org", readers=(LOCAL_USER,))
    visit(page, dashboard, workspace, "report", edit="weather")
    expect(standing(page)).to_contain_text("Read only")
    harmless = ("PDF", "Other formats", "Read the report", "Original")

    def only_reads(sign):
        expect(main(page)).to_contain_text(sign)
        settle(page)
        controls = main(page).locator("textarea, input[type=text], [data-testid^=stBaseButton]:visible")
        assert [text for text in controls.all_inner_texts() if not text.endswith(harmless)] == []
        expect(main(page).get_by_role("link", name="Edit")).to_have_count(0)

    only_reads("Growers watch")
    page.get_by_role("link", name="Auction news").last.click()
    only_reads("In notes")
    signs = {
        "Progress": "Latest sources",
        "Knowledge base": "Notes on Prices",
        "Outline": "3 sections",
        "Review": "fell 19%",
        "Updates": "No changes are waiting",
    }
    for label, sign in signs.items():
        turn_to(page, label)
        only_reads(sign)


def test_an_emptied_report_still_leads_to_its_versions(dashboard, page):
    workspace = finished_research(sections={"Weather": "Rain came early."})
    workspace.files.save("sections/weather.md", "", replaces=None)
    visit(page, dashboard, workspace, "report")
    page.get_by_role("link", name="Edit Weather").click()
    page.get_by_role("tab", name="Versions").click()
    button(page, "Restore this version").click()
    expect(page.locator(".prose", has_text="Rain came early.")).to_be_visible()


def test_a_further_report_has_its_own_file_name_and_review(dashboard, page):
    workspace = finished_research()
    brief = workspace.report("brief")
    brief.save_outline(Outline("Kenyan tea", "", (Section("Stocks"),)), replaces=None)
    workspace.files.save(brief.request_path, "{}", replaces=None)
    workspace.files.save(brief.section_path("stocks"), "Stocks were 91 tonnes [S2.2].", replaces=None)
    visit(page, dashboard, workspace, "report", report="brief")
    with page.expect_download() as download:
        button(page, "PDF").click()
    assert download.value.suggested_filename == "kenyan-tea-brief.pdf"
    main(page).get_by_role("link", name="Review").click()
    expect(main(page)).to_contain_text("Claims to check (1)")
    expect(main(page)).to_contain_text("Stocks were 91 tonnes")


def test_a_phone_shows_readable_pages_with_the_downloads_on_top(dashboard, page):
    workspace = finished_research("Kenyan tea on a small screen")
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, dashboard, workspace, "report")
    expect(button(page, "PDF")).to_be_in_viewport()
    visit(page, dashboard, workspace, "outline")
    assert cell(page, 0, "title").bounding_box()["width"] > 140
    page.goto(dashboard.link(search="small screen"))
    assert main(page).get_by_role("link", name="Kenyan tea on").bounding_box()["width"] > 300
