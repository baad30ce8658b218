from playwright.sync_api import expect

from fsr_core.research.checking import audit
from fsr_core.research.runs.status import status
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.todos import Todo
from tests.support.dashboard import settle
from tests.support.pages import button, finished_research, main, visit


def test_a_notes_unsaved_text_outlasts_a_search_and_going_back_until_it_is_cancelled(dashboard, page):
    workspace = finished_research()
    note, text = workspace.notes()[0], page.get_by_role("textbox", name="Text")
    saved = workspace.files.read(note).text
    visit(page, dashboard, workspace, "knowledge", note=note)
    page.get_by_role("link", name="Edit").click()
    text.fill("Half a thought")
    page.go_back()
    page.get_by_role("link", name="Edit").click()
    expect(text).to_have_value("Half a thought")

    search = page.get_by_placeholder("Search notes")
    search.fill("auction")
    search.press("Enter")
    expect(text).to_have_count(0)
    page.go_back()
    expect(text).to_have_value("Half a thought")
    button(page, "Cancel").click()
    page.get_by_role("link", name="Edit").click()
    expect(text).to_have_value(saved)

    text.fill("A whole thought")
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(text).to_have_value("A whole thought")
    settle(page)
    button(page, "Save").click()
    expect(page.locator(".prose")).to_have_text("A whole thought")


def test_the_next_step_asks_before_it_leaves_typed_questions_out(dashboard, page):
    workspace, asked = finished_research(), []
    workspace.todos.add([Todo("Who sells the tea?")])
    workspace.runs.add(RunMark(state="stopped", message="Stopped."))
    visit(page, dashboard, workspace, "progress")
    page.get_by_label("Questions to research").fill("Who buys the tea?")
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    button(page, "Resume").click()
    button(page, "Save the questions").click()
    expect(page.locator(".ticks li")).to_have_text(["Who buys the tea?"])
    assert (asked, status(workspace).state) == (["Your text is not saved. Go on without it?"], "stopped")


def test_any_forms_text_is_kept_until_it_is_sent(dashboard, page):
    visit(page, dashboard, finished_research(), "progress")
    page.get_by_label("Add a question").fill("Who grows it")
    page.get_by_role("link", name="Sources").first.click()
    expect(page.get_by_label("Add a question")).to_have_count(0)
    page.go_back()
    expect(page.get_by_label("Add a question")).to_have_value("Who grows it")


def test_a_double_click_decides_one_claim(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "review")
    button(page, "Remove").first.hover()
    page.mouse.down()
    page.mouse.up()
    expect(main(page)).to_contain_text("Claims to check (2)")
    settle(page)
    # The second click of a double click, on the button that has moved up meanwhile.
    button(page, "Remove").first.dispatch_event("click", {"detail": 2})
    page.get_by_role("tab", name="Gaps").click()
    expect(main(page)).to_contain_text("wages")
    assert len(audit.doubts(workspace)) == 2
