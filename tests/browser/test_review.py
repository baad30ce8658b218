from playwright.sync_api import expect

from tests.support.dashboard import settle
from tests.support.pages import button, finished_research, main, report_text, standing, turn_to, visit


def test_withheld_claims_are_accepted_edited_and_removed(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "review")
    expect(page.locator(".passage:visible").first).to_contain_text("fell 9%")

    def left(number):
        expect(page.get_by_role("tab", name=f"Claims to check ({number})")).to_be_visible()
        expect(button(page, "Accept")).to_have_count(number)
        settle(page)

    left(3)
    expect(main(page)).to_contain_text("cite its passage, or show how it is computed.")
    button(page, "Edit").first.click()
    expect(page.get_by_text("add its arithmetic to the citation").first).to_be_visible()
    page.get_by_role("textbox", name="Your wording").fill("The price fell 9% at the auction [S2.1].")
    button(page, "Save and check").click()
    left(2)
    button(page, "Accept").first.click()
    left(1)
    button(page, "Remove").click()
    left(0)
    text = report_text(workspace)
    assert "fell 9% at the auction" in text and "700 tonnes" in text and "$85" not in text

    page.get_by_role("tab", name="Conflicts").click()
    expect(page.locator(".pair .passage")).to_contain_text(["license growers", "2024-01-01"])
    page.get_by_role("tab", name="Gaps").click()
    expect(page.get_by_text("Kenyan tea: wages")).to_be_visible()
    turn_to(page, "Report")
    expect(main(page)).to_contain_text("1 accepted by the analyst")


def test_a_withheld_cell_returns_to_its_own_row(dashboard, page):
    table = "| Tonnes [S1.2] | 2022 | 2023 |\n|---|---|---|\n| Exports | 4,800 | 6,900 |"
    workspace = finished_research(sections={"Exports": table, "Weather": "Rain came early."})
    visit(page, dashboard, workspace, "review")
    expect(main(page)).to_contain_text("6,900 is not in S1.2")
    assert "4,800" in report_text(workspace) and "6,900" not in report_text(workspace)
    button(page, "Accept").first.click()
    expect(page.get_by_role("tab", name="Claims to check (3)")).to_be_visible()
    assert workspace.report().section("exports").text.strip() == table


def test_a_source_is_struck_restored_and_purged(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "sources", source="S2")

    def strike():
        button(page, "Strike").click()
        expect(page.get_by_text("2 claims out of 1 section")).to_be_visible()
        button(page, "Strike this source").click()
        expect(button(page, "Undo the strike")).to_be_visible()
        settle(page)

    strike()
    expect(standing(page)).to_contain_text("Out of date: “Prices”.")
    assert "Brokers" not in report_text(workspace)
    button(page, "Undo the strike").click()
    expect(standing(page)).not_to_contain_text("Out of date")
    assert "Brokers" in report_text(workspace)
    strike()
    button(page, "Purge").click()
    expect(page.get_by_text("All transcripts and refresh summaries")).to_be_visible()
    button(page, "Purge for good").click()
    expect(main(page)).to_contain_text("S2 was purged")
    assert not [path for path in workspace.root.rglob("*") if path.is_file() and b"Brokers" in path.read_bytes()]
