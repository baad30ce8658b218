from playwright.sync_api import expect

from fsr_core.accounts import user_settings
from fsr_core.research.collecting import create_collection
from fsr_core.workspace.catalog import LOCAL_USER
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import NOWHERE
from tests.support.filings import add_reports
from tests.support.pages import button, choose, finished_research, visit


def ask(page, question):
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(question)
    box.press("Enter")
    expect(page.locator(".answer").last).to_contain_text(question)


def test_beside_a_report_passages_are_cited_and_kept_and_an_unknown_is_offered_for_research(dashboard, page):
    workspace = finished_research()
    visit(page, dashboard, workspace, "report")
    page.get_by_role("tab", name="Ask").click()
    ask(page, "What were tea exports by year?")
    button(page, "Keep as a note").click()
    expect(page.get_by_role("link", name="Open the note")).to_be_visible()
    assert "[S1.2]" in workspace.files.read(workspace.notes("answers")[0]).text
    page.locator('.answer a.cite[data-passage="S1.2"]').first.click()
    expect(page.locator("#pane .passage.current")).to_contain_text("4,800")
    page.keyboard.press("Escape")

    button(page, "New thread").click()
    expect(page.locator(".answer")).to_have_count(0)
    ask(page, "Who invented zeppelins?")
    expect(page.locator(".answer")).to_contain_text("found no answer")
    button(page, "Research it").click()
    page.wait_for_url("**/progress?*")
    assert "Who invented zeppelins?" in [todo.question for todo in workspace.todos.all()]


def test_a_collection_is_asked_in_threads_and_a_question_starts_a_research(dashboard, page):
    visit(page, dashboard, add_reports(create_collection("Filings")), "ask")
    ask(page, "What were Acme's net sales in 2022?")
    ask(page, "And how does that compare with Target's?")
    expect(page.locator(".answer").last).to_contain_text("Understood as: net sales; Acme, Target; 2022")
    expect(page.locator(".answer").last).to_contain_text("7,022")
    button(page, "New thread").click()
    expect(page.locator(".answer")).to_have_count(0)
    ask(page, "What was Globex's net income?")
    expect(page.locator(".answer")).to_contain_text("No source is about Globex.")
    page.get_by_role("link", name="What were Acme's net sales").click()
    expect(page.locator(".answer")).to_have_count(2)
    button(page, "Research it").first.click()
    expect(page.get_by_label("What do you want to find out?")).to_have_value("What were Acme's net sales in 2022?")


def test_a_collections_search_says_how_it_narrowed_and_that_there_is_more(dashboard, page):
    visit(page, dashboard, add_reports(create_collection("Filings")), "collection")
    box, main = page.get_by_role("searchbox"), page.get_by_test_id("stMain")
    for query, marked in {"4023": "4,023", "IT": "IT"}.items():
        box.fill(query)
        box.press("Enter")
        expect(main.locator("mark").first).to_have_text(marked)
    box.fill("Acme 2022 goodwill, sales, employees, amounts")
    box.press("Enter")
    expect(main).to_contain_text("Searched Acme, 2022: 3 of 6 sources")
    page.get_by_role("link", name="Search all sources").click()
    page.get_by_role("link", name="Show more").click()
    expect(main).not_to_contain_text("There are more results")
    expect(main).to_contain_text("Target annual report")


def test_a_collection_is_given_a_model_and_a_cap_after_it_was_made(dashboard, page):
    collection = add_reports(create_collection("Filings"))
    user_settings.save(LOCAL_USER, "compatible", base_url=NOWHERE, model="small")
    try:
        visit(page, dashboard, collection, "ask")
        button(page, "Model and cap").click()
        choose(page, "Model for questions and tables", "compatible:small")
        page.get_by_label("Cost cap").fill("25")
        button(page, "Save").click()
        expect(page.get_by_text("Answers come from these sources alone")).to_be_visible()
    finally:
        user_settings.forget(LOCAL_USER, "compatible")
    settings = Workspace(collection.root).settings
    assert (settings.builder, settings.writer, settings.max_cost) == ("compatible:small", "compatible:small", 25)
