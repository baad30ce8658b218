from dataclasses import replace

from playwright.sync_api import expect

from tests.support.dashboard import settle, wait_until
from tests.support.pages import button, cell, drag_row, edit_cell, finished_research, main, standing, visit


def titles(workspace):
    return [section.title for section in workspace.report().outline().sections]


def test_each_change_in_the_grid_is_saved_and_reopens_only_its_section(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "outline")
    expect(cell(page, 2, "has")).to_have_text("Thin: 2 passages, 1 source")
    drag_row(page, 2, 0)
    wait_until(lambda: titles(workspace) == ["Prices", "Exports", "Weather"])
    edit_cell(page, 0, "title", "Auction prices")
    edit_cell(page, 1, "words", "150")
    expect(main(page)).to_contain_text("To be written: Exports. The other")
    expect(standing(page)).to_contain_text("Out of date: “Exports”.")
    assert [(s.id, s.title, s.words) for s in workspace.report().outline().sections[:2]] == [
        ("prices", "Auction prices", 400),
        ("exports", "Exports", 150),
    ]

    cell(page, 2, "ag-Grid-SelectionColumn").get_by_role("checkbox").check()
    button(page, "Delete").click()
    expect(main(page)).to_contain_text("2 sections")
    settle(page)
    button(page, "Add a section").click()
    page.get_by_label("Section title").fill("Outlook")
    button(page, "Add").click()
    expect(cell(page, 2, "title")).to_have_text("Outlook")
    assert titles(workspace) == ["Auction prices", "Exports", "Outlook"]


def test_an_edit_of_an_outline_that_changed_meanwhile_overwrites_nothing(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "outline")
    expect(cell(page, 0, "title")).to_have_text("Exports")
    outline = workspace.report().outline()
    first, *rest = outline.sections
    workspace.report().save_outline(replace(outline, sections=(replace(first, title="Trade"), *rest)), replaces=None)
    edit_cell(page, 1, "title", "Rain")
    expect(main(page)).to_contain_text("changed meanwhile")
    expect(page.locator("iframe")).to_have_count(1)  # the grid is replaced
    expect(cell(page, 0, "title")).to_have_text("Trade")
    assert titles(workspace) == ["Trade", "Weather", "Prices"]


def test_the_builder_is_sent_back_for_a_thin_section(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "outline")
    cell(page, 0, "ag-Grid-SelectionColumn").get_by_role("checkbox").check()
    button(page, "Find more evidence").click()
    expect(page.locator(".ticks").first).to_contain_text("What about Exports?")
    asked = workspace.todos.all()[0]
    assert asked.question == "What about Exports?"
    assert workspace.report().progress().asked_for == ((asked.folder, "exports"),)


def test_a_cleared_length_goes_back_to_the_default(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "outline")
    edit_cell(page, 0, "words", "250")
    expect(main(page)).to_contain_text("up to 1,050 words")
    edit_cell(page, 0, "words", "")
    expect(main(page)).to_contain_text("up to 1,200 words")
    expect(cell(page, 0, "words")).to_have_text("400")
