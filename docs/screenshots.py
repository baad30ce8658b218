"""Make docs/images/ from the finished example, in a browser: python -m docs.screenshots"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect

from fsr_core.jobs.example import PACKED
from tests.support.dashboard import Dashboard, chromium, settle
from tests.support.pages import button, cell, turn_to

IMAGES = Path(__file__).with_name("images")


def shoot(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    settle(page)
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    page.screenshot(path=IMAGES / f"{name}.png", animations="disabled")


def main() -> None:
    if not PACKED.is_file():
        sys.exit("There is no finished example yet. Make it with docs/pack_example.py.")
    expect.set_options(timeout=120_000)
    with tempfile.TemporaryDirectory() as folder, Dashboard(folder) as dashboard, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        page.set_default_timeout(120_000)
        page.goto(dashboard.link())
        button(page, "Open a finished example").click()
        page.locator(".prose a.cite").nth(1).click()
        expect(page.locator("#pane .current")).to_be_visible()
        shoot(page, "report")
        page.keyboard.press("Escape")
        expect(page.locator("#pane")).to_have_count(0)
        figure = page.locator(".prose td a.cell").nth(1)
        figure.evaluate("link => link.closest('table').scrollIntoView({block: 'center'})")
        figure.click()
        expect(page.locator("#pane .current")).to_be_visible()
        shoot(page, "table")
        page.keyboard.press("Escape")
        turn_to(page, "Outline")
        expect(cell(page, 1, "title")).to_be_visible()
        shoot(page, "outline")
        turn_to(page, "Progress")
        expect(page.locator(".rounds")).to_be_visible()
        shoot(page, "progress")


if __name__ == "__main__":
    main()
