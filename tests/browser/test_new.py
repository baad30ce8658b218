from playwright.sync_api import expect

from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import settle
from tests.support.pages import button, choose, finished_research, main, visit

NOTES = {"name": "Plum notes.txt", "mimeType": "text/plain", "buffer": b"The plum harvest came to 90 tonnes."}


def test_the_form_outlasts_a_visit_to_settings_and_starts_one_research(dashboard, page):
    page.goto(dashboard.link("new"))
    topic, web = page.get_by_label("What do you want to find out?"), page.get_by_label("Search the web").first
    topic.fill("The plum harvest")
    page.get_by_text("Search the web").click()
    page.locator("input[type=file]").set_input_files(NOTES)
    settle(page)
    page.get_by_role("button", name="Remove Plum notes").click()
    expect(main(page)).not_to_contain_text("Plum notes")
    settle(page)
    expect(web).not_to_be_checked()

    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator("input[type=file]").set_input_files(NOTES)
    page.get_by_text("Quick").click()
    expect(page.get_by_label("Words, at most").first).to_have_value("1200")
    settle(page)
    page.get_by_role("link", name="Settings").click()
    expect(main(page)).to_contain_text("Web search")
    page.go_back()
    expect(topic).to_have_value("The plum harvest")
    expect(main(page)).to_contain_text("Plum notes.txt")
    settle(page)

    button(page, "Start research").dblclick()
    page.wait_for_url("**/progress?*")
    [entry] = [one for one in catalog.entries()[0] if "plum" in one.path.name]
    assert [path.name for path in entry.documents] == ["Plum notes.txt"]
    assert (Workspace(entry.folder).settings.depth, Workspace(entry.folder).settings.web) == ("quick", False)
    page.get_by_role("link", name="New research").click()
    expect(topic).to_have_value("")


def test_an_outline_becomes_a_template_of_ones_own(dashboard, page):
    visit(page, dashboard, finished_research(), "outline")
    button(page, "Save as a template").click()
    page.get_by_label("Name of the template").fill("Crop note")
    page.get_by_label("Instructions for the writer").fill("Lead with prices.")
    button(page, "Save the template").click()
    expect(page.get_by_text("New research offers it")).to_be_visible()

    page.goto(dashboard.link("new"))
    page.get_by_text("Shape of the report").click()
    choose(page, "Report template", "Crop note")
    expect(page.get_by_label("Section headings")).to_have_value("Exports\nWeather\nPrices")
    expect(page.get_by_label("Instructions for the writer")).to_have_value("Lead with prices.")
