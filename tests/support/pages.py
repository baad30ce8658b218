"""A finished research whose every word is known, and the ways in which a user moves about the dashboard."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from fsr_core.citations.gate import Gate
from fsr_core.report.assembly import assemble
from fsr_core.research.building import knowledge
from fsr_core.settings import Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.records import Conflict, Gap, RunMark
from fsr_core.workspace.workspace import Workspace
from tests.support import pdfs
from tests.support.dashboard import settle, wait_until

TABLE = "| Year | Exports (tonnes) |\n|---|---|\n| 2021 | 4,200 |\n| 2022 | 4,800 |\n| 2023 | 6,000 |"
SOURCES = {
    "Tea board yearbook": ["The board was founded to license growers.", f"Tea exports by year\n{TABLE}"],
    "Auction news": ["The average auction price fell 9% to $2.24 a kilogram.", "Brokers blamed large unsold stocks."],
    "茶叶市场观察": ["肯尼亚红茶的出口量持续增长。"],
}
FILLER = "\n\n".join(f"Growers watch the weather closely{' and closely' * n}." for n in range(14))
SECTIONS = {
    "Exports": f"Exports rose 25% from 4,800 tonnes to 6,000 tonnes [S1.2].\n\nTea exports by year [S1.2]\n\n{TABLE}",
    "Weather": FILLER,
    "Prices": "The average auction price fell 9% to $2.24 a kilogram [S2.1]. "
    "Brokers blamed large unsold stocks [S2.2].",
}
WITHHELD = ["The price fell 19% at the auction [S2.1].", "Stocks were 700 tonnes [S2.2].", "A lot cost $85 [S2.1]."]


def finished_research(topic="Kenyan tea", sources=SOURCES, sections=SECTIONS, **entry):
    """Each section has a note of the same text. The first source is a PDF, and the last section has withheld claims."""
    workspace = Workspace.create(catalog.new_folder(topic), topic, Settings(web=False))
    for number, (title, texts) in enumerate(sources.items()):
        if number:
            document = Document(title, "html", tuple(map(Passage, texts)), published=f"2024-0{number}-01")
            workspace.sources.add(document, origin=title, url=f"https://news.example/{number}")
        else:
            document = Document(title, "pdf", tuple(Passage(text, "page 1") for text in texts))
            original = pdfs.pdf([pdfs.text(72, 72, "Tea exports by year")])
            workspace.sources.add(document, origin=title, filename="yearbook.pdf", original=original)
    gate, report = Gate(workspace), workspace.report()
    parts = (Section(title, f"What about {title}?", evidence=(f"part-{n}",)) for n, title in enumerate(sections))
    report.save_outline(outline := Outline(topic, "", tuple(parts)), replaces=None)
    for section, text in zip(outline.sections, sections.values(), strict=True):
        note = f"knowledge_base/{section.evidence[0]}/{section.id}.md"
        gate.admit(note, f"# Notes on {section.title}\n\n{text}", replaces=None)
        failing = WITHHELD if section == outline.sections[-1] else []
        gate.admit(report.section_path(section.id), " ".join([text, *failing]), replaces=None)
        report.mark_written(section, digest=False)
    workspace.conflicts.add(Conflict(subject=f"{topic}: the cause", passages=("S1.1", "S2.1")))
    workspace.gaps.add(Gap(kind="not_found", subject=f"{topic}: wages"))
    knowledge.update_index(workspace)
    assemble(workspace)
    workspace.runs.add(RunMark(state="done", message="The report is ready."))
    catalog.register(workspace, **entry)
    return workspace


def visit(page, dashboard, workspace, name, **query):
    page.goto(dashboard.link(name, research=catalog.entry_of(workspace).id, **query))
    expect(page.locator("h1.research")).to_be_visible()
    settle(page)


def turn_to(page, label):
    link = page.get_by_test_id("stSidebar").get_by_role("link", name=label)
    path = link.get_attribute("href").rpartition("/")[2].partition("?")[0]
    link.click()
    page.wait_for_url(f"**/{path}?*")


def button(within, label):
    """By its words alone, since a button's accessible name also holds the name of its icon."""
    return within.locator("button:visible").filter(has=getattr(within, "page", within).get_by_text(label, exact=True))


def choose(page, label, text):
    """A list that is opened while its expander is still unfolding can close again, so it is opened until it stays."""

    def chosen():
        settle(page)
        page.get_by_role("combobox", name=label).click()
        with suppress(PlaywrightTimeoutError):
            page.get_by_role("option", name=text).first.click(timeout=3000)
            return True

    wait_until(chosen, 30)


def main(page):
    return page.get_by_test_id("stMain")


def standing(page):
    return page.locator(".st-key-standing")


def report_text(workspace):
    return workspace.files.read("report.md").text


def cell(page, row, column):
    """Of the outline's grid."""
    # While the grid is replaced, the old one stands under the new for a moment.
    return page.locator("iframe").first.content_frame.locator(f'.ag-row[row-index="{row}"] [col-id="{column}"]')


def edit_cell(page, row, column, text):
    cell(page, row, column).click()
    cell(page, row, column).locator("input").fill(text)
    page.keyboard.press("Enter")


def drag_row(page, row, to):
    """Upwards."""
    cell(page, row, "handle").locator(".ag-drag-handle").hover()
    page.mouse.down()
    target = cell(page, to, "handle").bounding_box()
    page.mouse.move(target["x"] + 20, target["y"] + 8, steps=8)
    page.mouse.up()
