import re

from playwright.sync_api import expect

from tests.support.pages import SOURCES, cell, finished_research, turn_to, visit


def citation(page, passage):
    return page.locator(f'.prose a.cite[data-passage="{passage}"]').first


def test_hover_previews_and_a_click_opens_the_passage_without_moving_the_text(dashboard, page):
    visit(page, dashboard, finished_research(), "report")
    marker, highlighted = citation(page, "S2.2"), page.locator("#pane .passage.current")
    marker.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Brokers blamed large unsold stocks.")
    place = marker.bounding_box()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollTop") > 0

    marker.click()
    expect(highlighted).to_contain_text("Brokers blamed large unsold stocks.")
    expect(highlighted).not_to_contain_text("auction price")
    expect(page.locator("#pane .check")).to_contain_text("Verbatim")
    expect(page).to_have_url(re.compile(r"passage=S2\.2"))
    assert marker.bounding_box() == place

    citation(page, "S2.1").click()
    expect(highlighted).to_contain_text("auction price")
    page.go_back()
    expect(highlighted).to_contain_text("Brokers blamed")
    page.reload()
    expect(highlighted).to_contain_text("Brokers blamed")
    expect(page.locator("#pane .check")).to_contain_text("Verbatim")


def test_a_citation_clicked_the_moment_that_it_appears_opens(dashboard, page):
    visit(page, dashboard, finished_research(), "outline")
    expect(cell(page, 0, "title")).to_be_visible()
    page.evaluate("""() => new MutationObserver((_, observer) => {
        const citation = document.querySelector(".prose a.cite")
        if (citation) { observer.disconnect(); citation.click() }
    }).observe(document.body, { childList: true, subtree: true })""")
    turn_to(page, "Report")
    expect(page.locator("#pane .passage.current")).to_be_visible()


def test_by_keyboard_a_computed_figure_shows_its_arithmetic_and_its_pdf_page(dashboard, page):
    visit(page, dashboard, finished_research(), "report")
    marker, pane = citation(page, "S1.2"), page.locator("#pane")
    marker.press("Enter")
    expect(pane).to_be_focused()
    expect(pane.locator(".check")).to_contain_text(re.compile(r"25%.* is computed as 6000 / 4800 - 1.*Inputs: .*6,000"))
    assert page.evaluate("[...CSS.highlights.get('figure')].map(String)") == ["4,800", "6,000"]

    pane.get_by_role("link", name="Show PDF page 1").press("Enter")
    page.wait_for_function("document.querySelector('#pane img')?.naturalHeight > 1000")
    page.keyboard.press("Escape")
    expect(pane).to_have_count(0)
    expect(marker).to_be_focused()
    expect(page).not_to_have_url(re.compile("passage"))


def test_a_citation_leads_on_to_its_source_and_what_cites_it(dashboard, page):
    visit(page, dashboard, finished_research(), "report", passage="S9.9")
    expect(page.locator("#pane")).to_contain_text("S9.9 is not in this research")
    citation(page, "S1.2").click()
    page.get_by_role("link", name="Whole source").click()
    expect(page.locator(".st-key-reading .passage.current")).to_contain_text("4,800")
    expect(page.locator(".st-key-rail")).to_contain_text("Exports rose 25%")
    with page.expect_download() as download:
        page.get_by_role("button", name="Original").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")

    turn_to(page, "Sources")
    titles = page.locator(".grid tbody tr td:nth-child(2)")
    expect(page.locator(".grid tbody tr td:last-child")).to_have_text(["4", "4", "0"])
    expect(page.locator(".grid thead")).not_to_contain_text("Reliability")
    page.get_by_role("link", name="Date", exact=True).click()
    expect(titles).to_have_text(["茶叶市场观察", "Auction news", "Tea board yearbook"])
    page.get_by_label("Filter by title or site").fill("yearbook.pdf")
    expect(titles).to_have_text(["Tea board yearbook"])


def test_a_long_source_opens_at_its_passage_and_is_paged(dashboard, page):
    long = {**SOURCES, "Log": [f"Entry number {n} of the log." for n in range(1, 71)]}
    visit(page, dashboard, finished_research(sources=long), "sources", source="S4", at=65)
    expect(page.locator(".passage.current")).to_be_in_viewport()
    expect(page.locator(".passage.current")).to_contain_text("Entry number 65 ")
    page.get_by_test_id("stPagination").get_by_text("1", exact=True).click()
    expect(page.get_by_text("Entry number 1 of")).to_be_in_viewport()
