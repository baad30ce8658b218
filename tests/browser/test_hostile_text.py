from playwright.sync_api import expect

from fsr_core.workspace.records import Event, RunMark
from fsr_core.workspace.todos import Todo
from tests.support.dashboard import settle
from tests.support.pages import cell, finished_research, main, turn_to, visit

HOSTILE = (
    "<img src=/leak onerror=window.ran=true> ![x](/leak) :red[loud] $a^b$ =SUM(A) <script>window.ran=true</script>"
)


def test_markup_in_topics_titles_passages_and_errors_stays_text_on_every_page(dashboard, page):
    sources = {HOSTILE: [HOSTILE, f"| {HOSTILE} | b |\n|---|---|\n| c | d |"], f"Second {HOSTILE}": [HOSTILE, "Plain."]}
    workspace = finished_research(HOSTILE, sources, {HOSTILE: "It says so [S1.1]. It has a table [S1.2]."})
    section = workspace.report().section_path(workspace.report().outline().sections[0].id)
    workspace.files.update(section, lambda text: f"{text}\n{HOSTILE}\n")
    workspace.todos.add([Todo(HOSTILE)])
    workspace.runs.add(RunMark(state="started"), RunMark(state="failed", message=HOSTILE))
    workspace.events.add(Event(kind="notice", text=HOSTILE))
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    def stays_text(where, text=HOSTILE):
        expect(where).to_contain_text(text)
        settle(page)
        expect(page.locator("img[src*=leak], .fsr script, .katex, .stMarkdownColoredText")).to_have_count(0)

    visit(page, dashboard, workspace, "report")
    stays_text(page.locator(".prose").first, HOSTILE.replace("[x](/leak)", "x"))
    page.locator('a.cite[data-passage="S1.2"]').first.hover()
    stays_text(page.get_by_role("tooltip").locator("th").first)
    page.locator("a.cite").first.click()
    stays_text(page.locator("#pane .passage.current"))
    page.get_by_role("link", name="Whole source").click()
    stays_text(page.locator(".st-key-reading h1"))
    places = {
        "Sources": page.locator(".grid"),
        "Progress": page.locator(".ticks"),
        "Outline": cell(page, 0, "title"),
        "Review": main(page).locator(".passage").first,
        "Knowledge base": page.locator(".st-key-reading .prose"),
    }
    for label, where in places.items():
        turn_to(page, label)
        stays_text(where)
    page.get_by_role("searchbox").fill("loud")
    page.keyboard.press("Enter")
    expect(page.locator("mark").first).to_have_text("loud")
    stays_text(page.locator(".st-key-reading"))
    assert not [url for url in asked if "/leak" in url]
    assert not any(frame.evaluate("window.ran") for frame in page.frames)
