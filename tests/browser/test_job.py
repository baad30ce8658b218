"""Whole researches, from the form to the download, against a loopback web and a scripted model."""

import re
import threading
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pypdfium2
import pytest
from playwright.sync_api import expect

from fsr_core.research.pipeline import research
from fsr_core.research.runs.status import status
from fsr_core.research.start import create_research
from fsr_core.research.updates.redrafts import redline
from fsr_core.settings import Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.outline import Section
from fsr_core.workspace.records import RefreshMark, RunMark
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import Dashboard, settle, wait_until
from tests.support.model_server import SPECS, ModelServer
from tests.support.pages import button, cell, choose, drag_row, edit_cell, main, report_text, standing, turn_to, visit
from tests.support.scripted import PAGES, TOPIC, Scripted, block, step_of
from tests.support.site import Response, Site, article

MODEL = SPECS[0]
COCOA = article("Cocoa", "Cocoa growers planted 3,000 new trees along the southern coast.")


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """While `going` is clear, the model keeps the builder's sessions and the Key Takeaways waiting."""
    going, script = threading.Event(), Scripted()

    def answer(conversation):
        if step_of(conversation) == "gather" or block(conversation.briefing, "finished_sections"):
            going.wait()
        return script(conversation)

    with Site() as site, ModelServer(answer) as model:
        variables = site.environment() | model.environment() | {"FSR_MAX_RUNS": "1"}
        with Dashboard(tmp_path_factory.mktemp("job"), **variables) as dashboard:
            credentials = site.credentials(anthropic=model.credentials().anthropic)
            yield SimpleNamespace(site=site, model=model, dashboard=dashboard, going=going, credentials=credentials)


@pytest.fixture
def world(servers, use_home):
    use_home(servers.dashboard)
    servers.site.pages = dict(PAGES)
    servers.going.set()
    yield servers
    servers.going.set()


def prepared(world, **settings):
    settings = Settings(**{"builder": MODEL, "writer": MODEL, **settings})
    return create_research(TOPIC, settings, credentials=world.credentials)


def finished(world, **settings):
    workspace = prepared(world, **settings)
    research(workspace, world.credentials)
    return workspace


def start(page):
    button(page, "Start research").click()
    page.wait_for_url("**/progress?*")
    return Workspace(catalog.find(parse_qs(urlsplit(page.url).query)["research"][0]).folder)


def test_from_the_topic_through_the_plan_and_the_outline_to_the_pdf(world, page):
    page.goto(world.dashboard.link("new"))
    button(page, "Start research").click()
    expect(page.get_by_role("alert")).to_contain_text("The topic is empty")
    expect(main(page)).to_contain_text(re.compile(r"about \$\d.*passages of the sources go to 127\.0\.0\.1"))
    page.get_by_label("What do you want to find out?").fill(TOPIC)
    page.get_by_text("Pause at the plan").click()
    workspace = start(page)

    questions = page.get_by_label("Questions to research")
    questions.fill(questions.input_value().replace("What", "And what"))
    button(page, "Start researching").click()
    expect(page.locator(".ticks").first).to_contain_text("And what about tea?")
    expect(page.locator(".ticks .good")).to_have_count(2)
    button(page, "Review the outline").click()

    expect(cell(page, 2, "title")).to_be_visible()
    first, second = (section.title for section in workspace.report().outline().sections[1:])
    drag_row(page, 2, 1)
    expect(cell(page, 1, "title")).to_have_text(second)
    edit_cell(page, 1, "title", "Our lead story")
    world.going.clear()
    button(page, "Write the report").click()
    expect(page.locator(".st-key-reading .spread", has_text="Being written")).to_have_text(
        [re.compile("^Key Takeaways")]
    )
    expect(page.locator(".st-key-reading")).to_contain_text("522 million")
    world.going.set()
    expect(standing(page)).to_contain_text("The report is ready.")
    expect(page.locator(".st-key-reading h2")).to_contain_text(["Key Takeaways", "Our lead story", first, "References"])
    tea = next(source for source in workspace.sources.all() if source.title == "Tea exports")
    page.locator(f'a.cite[data-passage="{tea.id}.1"]').first.click()
    expect(page.locator("#pane .passage.current")).to_contain_text("Kenya exported 522 million")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        button(page, "PDF").click()
    with pypdfium2.PdfDocument(download.value.path()) as pdf:
        assert "Our lead story" in " ".join(sheet.get_textpage().get_text_range() for sheet in pdf)


def test_uploads_turn_the_web_off_and_a_template_shapes_the_digest(world, page):
    searches, calls = len(world.site.searches), len(world.model.requests)
    page.goto(world.dashboard.link("new"))
    page.get_by_label("What do you want to find out?").fill("How large are tea exports?")
    upload = {"name": "../Tea: 2023.HTML", "mimeType": "text/html", "buffer": PAGES["/tea"].encode()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_label("Search the web").first).not_to_be_checked()
    choose(page, "Backbone", "No model")
    expect(main(page)).to_contain_text("Nothing about this research leaves the machine")
    page.get_by_text("Shape of the report").click()
    choose(page, "Report template", "Market analysis")
    expect(page.get_by_label("Section headings")).to_have_value(re.compile("^Market size"))
    workspace = start(page)
    expect(button(page, "Review the outline")).to_be_visible()
    assert "Market size and growth" in workspace.files.read("outline.md").text
    assert [source.filename for source in workspace.sources.all()] == ["tea-2023.html"]
    assert (len(world.site.searches), len(world.model.requests)) == (searches, calls)


def test_a_run_is_steered_stopped_and_resumed_and_goes_on_when_its_tab_closes(world, page):
    world.going.clear()
    workspace, waiting = prepared(world), prepared(world)
    visit(page, world.dashboard, workspace, "progress")
    button(page, "Start").click()
    expect(page.locator(".ticks .busy", has_text="What about tea?")).to_have_count(1)
    page.get_by_label("Steer the research").fill("Prefer official figures")
    button(page, "Send the note").click()
    expect(main(page)).to_contain_text("Noted.")
    page.get_by_label("Add a question").fill("What about smallholders?")
    button(page, "Add the question").click()
    expect(page.locator(".ticks").first).to_contain_text("What about smallholders?")
    button(page, "Stop").click()
    button(page, "Resume").click()
    expect(standing(page)).to_contain_text("Running")

    visit(page, world.dashboard, waiting, "progress")
    button(page, "Start").click()
    expect(standing(page)).to_contain_text("Queued")
    button(page, "Stop").click()
    expect(standing(page)).to_contain_text("Stopped")
    later = page.context.new_page()
    page.close()
    world.going.set()
    wait_until(lambda: status(workspace).state == "done")
    assert "Smallholders grow 71%" in report_text(workspace)
    assert "Prefer official figures" in world.model.requests[-1].briefing

    visit(later, world.dashboard, workspace, "progress")
    expect(later.locator(".rounds")).to_contain_text("Round 1")
    later.get_by_text("Transcripts").click()
    later.get_by_role("link", name="What about tea?").first.click()
    expect(later.locator(".fsr summary", has_text="write_note").first).to_be_visible()


def test_a_refresh_shows_the_affected_claims_and_changes_only_what_is_accepted(world, page):
    pages = world.site.pages = {
        "/tea": article("Tea exports", "Pakistan bought 41.7% of all the tea that was shipped from Mombasa."),
        "/coffee": article("Coffee exports", "Coffee earnings rose 12% to $450 million over the last season."),
        "/farms": article("Coffee farms", "Smallholders grow 71% of the coffee crop in the central highlands."),
        "/cocoa": COCOA,
    }
    workspace = prepared(world)
    workspace.todos.add([Todo("What about cocoa?", "cocoa", ("cocoa",))])
    research(workspace, world.credentials)
    report = workspace.report()
    before = {section.id: report.section(section.id).text for section in report.outline().sections}
    pages["/tea"] = pages["/tea"].replace("41.7%", "38.2%")
    del pages["/farms"]
    pages["/roast"] = article("Coffee roasters", "Local coffee roasters now buy 5% of the whole coffee harvest.")

    def figures(reason):
        claims = page.locator(".reasons li", has_text=reason).locator(".claim").all_inner_texts()
        return set(re.findall(r"\d[\d.,]*", " ".join(claims)))

    visit(page, world.dashboard, workspace, "updates")
    button(page, "Refresh").click()
    expect(page.locator("ins", has_text="roasters").first).to_be_visible()
    settle(page)
    assert (figures("Evidence changed"), figures("Evidence gone")) == ({"41.7"}, set())
    expect(main(page)).to_contain_text("Not found: 1 source")
    assert {id: report.section(id).text for id in before} == before

    turn_to(page, "Review")
    expect(page.locator(".passage:visible", has_text="38.2%").first).to_be_visible()
    button(page, "See what changed").click()

    heading = page.get_by_role("heading", name="Tea", exact=True)
    tea = page.get_by_test_id("stVerticalBlock").filter(has=heading).last
    expect(tea.locator("ins")).to_have_text("38.2%")
    button(tea, "Accept").click()
    expect(heading).to_have_count(0)
    while left := len(redline.pending(workspace)):
        expect(page.locator(".redline")).to_have_count(left)
        settle(page)
        button(page, "Reject").first.click()
        wait_until(lambda: len(redline.pending(workspace)) < left)
    assert [id for id in before if report.section(id).text != before[id]] == ["tea"]
    assert "38.2%" in report_text(workspace)
    expect(standing(page)).to_contain_text("Out of date: “Key Takeaways”.")
    settle(page)
    expect(button(page, "It is gone")).to_have_count(1)
    button(page, "It is gone").click()
    wait_until(lambda: "71%" not in report_text(workspace))


def test_a_stopped_refresh_is_resumed_and_names_what_it_could_not_check(world, page):
    workspace = finished(world, builder="extractive", writer="extractive", rounds=1)
    workspace.journal(RefreshMark).add(RefreshMark(finished=False))
    workspace.runs.add(RunMark(state="stopped", message="Stopped."))
    world.site.pages["/tea"] = Response(status=403)
    visit(page, world.dashboard, workspace, "updates")
    expect(main(page)).to_contain_text("The refresh is not finished")
    button(page, "Resume").click()
    expect(standing(page)).to_contain_text("could not be checked: 1.")
    expect(page.locator(".fsr-message", has_text="From the last run")).to_contain_text("/tea")


@pytest.mark.parametrize("keep", [False, True])
def test_the_first_documents_turn_the_web_off_unless_the_analyst_keeps_it(world, page, keep):
    workspace = finished(world, builder="extractive", writer="extractive", rounds=1)
    visit(page, world.dashboard, workspace, "updates")
    page.locator("input[type=file]").set_input_files({"name": "cocoa.html", "mimeType": "", "buffer": COCOA.encode()})
    expect(main(page)).to_contain_text(re.compile("turns web search off.*Nothing about this research leaves"))
    if keep:
        page.get_by_text("Keep searching the web").click()
        expect(main(page)).to_contain_text("Search queries, which may hold words from your documents, go to 127.0.0.1")
    button(page, "Go deeper").click()
    page.wait_for_url("**/progress?*")
    expect(standing(page)).to_contain_text(re.compile("The report is ready|a redraft"))
    assert Workspace(workspace.root).settings.web == keep


def test_more_evidence_for_a_section_leads_back_to_the_outline(world, page):
    workspace = finished(world, pauses=["outline"], rounds=1)
    report = workspace.report()
    cocoa = Section("Cocoa", "How many trees did cocoa growers plant?", evidence=("cocoa",))
    report.save_outline(replace(report.outline(), sections=(cocoa, *report.outline().sections)), replaces=None)
    world.site.pages["/cocoa"] = COCOA
    visit(page, world.dashboard, workspace, "outline")
    expect(cell(page, 0, "has")).to_have_text("Thin: 0 passages, 0 sources")
    cell(page, 0, "ag-Grid-SelectionColumn").get_by_role("checkbox").check()
    expect(button(page, "Find more evidence")).to_be_enabled()
    settle(page)
    button(page, "Find more evidence").hover()
    expect(page.get_by_text("see the outline again")).to_be_visible()
    button(page, "Find more evidence").click()
    button(page, "Review the outline").click()
    expect(cell(page, 0, "has")).to_contain_text(re.compile(r"\b[1-9]\d* passage"))
    assert workspace.todos.all()[-1].question == cocoa.question
    assert not report_text(workspace)


def test_a_digest_is_written_up_rewritten_taken_deeper_and_given_a_second_report(world, page):
    workspace = finished(world, builder="extractive", writer="extractive", rounds=1)

    def run_by(label):
        runs = len(workspace.runs.read())
        button(page, label).click()
        wait_until(lambda: len(workspace.runs.read()) > runs and status(workspace).state == "done")
        if redline.pending(workspace):
            expect(standing(page)).to_contain_text("a redraft")
            redline.accept_all(workspace)
            page.reload()
        expect(standing(page)).to_contain_text("The report is ready.")

    visit(page, world.dashboard, workspace, "updates")
    run_by("Write it up")
    assert "reports say" in report_text(workspace)

    turn_to(page, "Report")
    page.get_by_role("link", name="Edit Key Takeaways").click()
    page.get_by_role("tab", name="Rewrite").click()
    page.get_by_label("What should change?").fill("Lead with the prices")
    run_by("Rewrite the section")
    assert any("Lead with the prices" in request.briefing for request in world.model.requests)

    world.site.pages["/cocoa"] = COCOA
    turn_to(page, "Updates")
    page.get_by_label("More questions").fill("How many trees did cocoa growers plant?")
    run_by("Go deeper")
    assert "3,000 new trees" in (first := report_text(workspace))

    turn_to(page, "Updates")
    page.get_by_label("Name", exact=True).fill("Board brief")
    run_by("Write it")
    expect(page).to_have_url(re.compile("report=board-brief"))
    expect(page.locator(".prose a.cite").first).to_be_visible()
    assert workspace.files.read("reports/board-brief/report.md").text
    assert report_text(workspace) == first


def test_a_run_that_hit_its_cap_finishes_with_a_higher_one(world, page):
    workspace = finished(world, max_cost=0.01, seed_urls=[f"{world.site.url}/gone"])
    visit(page, world.dashboard, workspace, "progress")
    expect(main(page)).to_contain_text(re.compile("/gone.*404"))
    shown = main(page).inner_text()
    assert (shown.count("Cut short"), set(re.findall(r"\$[\d.]*\d", standing(page).inner_text()))) == (1, {"$0.01"})
    assert "0 of 3" not in shown
    button(page, "Raise the cap").click()
    page.get_by_label("Cost cap").fill("5")
    button(page, "Resume").click()
    expect(standing(page)).to_contain_text("The report is ready.")
    expect(page.locator(".figures")).to_contain_text("of $5")
