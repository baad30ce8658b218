"""Make docs/images/ by researching the fictional sample in a browser: python -m docs.screenshots"""

import os
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect

from fsr_core.research.sample.ferries import create_sample
from fsr_core.workspace.catalog import LOCAL_USER
from tests.support.dashboard import Dashboard, chromium, settle
from tests.support.pages import button, cell, standing, turn_to, visit

IMAGES = Path(__file__).with_name("images")


def shoot(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    settle(page)
    page.screenshot(path=IMAGES / f"{name}.png", animations="disabled")


def main() -> None:
    expect.set_options(timeout=120_000)
    with (
        tempfile.TemporaryDirectory() as folder,
        Dashboard(folder, FSR_EMBEDDINGS="") as dashboard,
        chromium() as browser,
    ):
        os.environ.update(FSR_HOME=str(dashboard.home), FSR_CACHE=str(dashboard.cache))
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        visit(page, dashboard, create_sample(LOCAL_USER), "progress")
        button(page, "Start").click()
        expect(standing(page)).to_contain_text("The report is ready.")
        expect(page.locator(".rounds")).to_be_visible()
        shoot(page, "progress")
        turn_to(page, "Outline")
        expect(cell(page, 1, "title")).to_be_visible()
        shoot(page, "outline")
        turn_to(page, "Report")
        page.locator(".prose a.cite").nth(1).click()
        expect(page.locator("#pane .current")).to_be_visible()
        shoot(page, "report")


if __name__ == "__main__":
    main()
