"""The dashboard's column of `benchmarks.features`: the same steps, by clicking."""

import os
import re
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from benchmarks.timing import measuring
from fsr_core.export.formats import FORMATS
from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import Dashboard, chromium, settle, wait_until
from tests.support.pages import button, visit

PATIENCE_SECONDS = 300


def runs_ended(workspace):
    marks = [mark for mark in workspace.runs.read() if mark.state not in ("queued", "started")]
    assert all(mark.state == "done" for mark in marks), marks
    return len(marks)


def measure_dashboard(folder, topic, words, written, change_documents):
    timings = {}

    @contextmanager
    def timing(name):
        settle(page)
        with measuring(dashboard.process.pid) as timing:
            yield
        timings[name] = timing

    def run(name, label):
        before = runs_ended(digest)
        with timing(name):
            button(page, label).click()
            wait_until(lambda: runs_ended(digest) > before, PATIENCE_SECONDS)

    embeddings = os.environ.get("FSR_EMBEDDINGS", "on")
    with Dashboard(folder, FSR_EMBEDDINGS=embeddings) as dashboard, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(dashboard.link("new"))
        answers = {"What do you want to find out?": topic, "Or a folder": folder / "documents", "Words, at most": words}
        for label, answer in answers.items():
            page.get_by_label(label).fill(str(answer))
            page.get_by_label(label).blur()
            settle(page)
        page.get_by_text("Pause at the outline").click()
        with timing("research documents"):
            button(page, "Start research").click()
            page.wait_for_url("**/progress?*")
            digest = Workspace(catalog.find(parse_qs(urlsplit(page.url).query)["research"][0]).folder)
            wait_until(lambda: runs_ended(digest), PATIENCE_SECONDS)

        change_documents()
        visit(page, dashboard, digest, "updates")
        run("refresh", "Refresh")
        visit(page, dashboard, digest, "updates")
        page.get_by_label("More questions").fill("How large are honey stocks?")
        run("go deeper", "Go deeper")
        visit(page, dashboard, digest, "updates")
        page.get_by_label("Name", exact=True).fill("brief")
        run("another report", "Write it")
        visit(page, dashboard, digest, "report")
        page.get_by_role("tab", name="Ask").click()
        page.get_by_placeholder("Ask the sources").fill("Why did cotton prices fall?")
        with timing("ask"):
            page.keyboard.press("Enter")
            page.locator(".answer").wait_for()
        page.get_by_test_id("stChatInputTextArea").fill("And cocoa?")
        with timing("follow up"):
            page.keyboard.press("Enter")
            page.locator(".answer").nth(1).wait_for()

        page.goto(dashboard.link("collections"))
        page.get_by_label("Name", exact=True).fill("Shelf")
        page.get_by_label("Or a folder").fill(str(folder / "documents"))
        page.get_by_label("Or a folder").blur()
        with timing("collect"):
            button(page, "Make the collection").click()
            page.get_by_text("Sources: ").wait_for()
        page.get_by_role("searchbox").fill("honey stocks at Corvo")
        with timing("search"):
            page.keyboard.press("Enter")
            page.locator("mark").first.wait_for()
        page.get_by_test_id("stSidebar").get_by_role("link", name="Tables").click()
        page.get_by_label("Name", exact=True).fill("Goods")
        page.get_by_label("Columns, one a line", exact=True).fill("Shipments\nStocks")
        page.get_by_label("Name", exact=True).click()
        settle(page)
        button(page, "Make the table").click()
        with timing("table"):
            page.get_by_role("button", name=re.compile(r"Fill [\d,]+ cells")).click()
            button(page, "Stop filling").wait_for()
            button(page, "Stop filling").wait_for(state="hidden")

        visit(page, dashboard, written, "progress")
        with timing("check"):
            page.get_by_test_id("stSidebar").get_by_role("link", name="Review").click()
            page.locator(".empty", has_text="No claim").wait_for()
        visit(page, dashboard, written, "report")
        for number, (kind, format) in enumerate(FORMATS.items()):
            if number == 1:
                button(page, "Other formats").click()
            with timing(f"export {kind}"), page.expect_download() as download:
                button(page, f"{format.label} (.{kind})" if number else format.label).click()
            download.value.save_as(folder / f"out.{kind}")

        page.goto(dashboard.link())
        page.get_by_role("button", name="Import").click()
        with timing("import"):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.get_by_role("dialog").locator("input[type=file]").set_input_files(folder / "out.zip")
            page.get_by_role("dialog").get_by_role("button", name="Import", exact=True).click()
            page.get_by_test_id("stSidebar").get_by_text(written.topic).wait_for()
        visit(page, dashboard, written, "sources", source="S1")
        button(page, "Strike").click()
        with timing("strike"):
            button(page, "Strike this source").click()
            button(page, "Undo the strike").wait_for()

        page.goto(dashboard.link("lab", show="New experiment"))
        page.get_by_text("Your own documents").click()
        answers = {"Question": topic, "Or a folder": folder / "documents", "Round counts": "1,3", "Words, at": words}
        for label, answer in answers.items():
            page.get_by_label(label).first.fill(str(answer))
            page.get_by_label(label).first.blur()
            settle(page)
        with timing("scaling sweep"):
            button(page, "Start the experiment").click()
            button(page, "Score again").wait_for()
    return timings
