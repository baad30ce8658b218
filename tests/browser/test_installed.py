"""The product as a user installs it, away from the checkout. `.ci/wheel` builds and installs it."""

import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import Dashboard, settle
from tests.support.researches import world
from tests.support.scripted import TOPIC

FSR = os.environ.get("FSR_TEST_INSTALLED")
pytestmark = pytest.mark.skipif(not FSR, reason="FSR_TEST_INSTALLED is not set")


def test_a_research_is_run_exported_and_opened_from_the_wheel(tmp_path, page):
    with world() as the:
        dashboard = Dashboard(tmp_path, command=[FSR, "app", "--port"], PYTHONPATH="", **the.environment)

        def fsr(*arguments):
            subprocess.run([FSR, *arguments], cwd=tmp_path, env=dashboard.environment, check=True)

        fsr("run", TOPIC, "--backbone", "compatible:scripted", "--rounds", "1", "--workspace", "tea")
    for name in ("tea.pdf", "tea.docx", "tea.html", "tea.xlsx"):
        fsr("export", "tea", "-o", name)
        assert Path(tmp_path, name).stat().st_size > 1000
    assert "[1]" in (tmp_path / "tea" / "report.md").read_text(encoding="utf-8")

    with dashboard:
        page.goto(dashboard.link("settings"))
        expect(page.get_by_role("heading", name="Web search")).to_be_visible()
        page.goto(dashboard.link("new"))
        expect(page.get_by_role("button", name="Start research")).to_be_visible()
        page.goto(dashboard.link())
        settle(page)
        page.locator("a[href*='research=']").first.click()
        expect(page.get_by_role("heading", name="References")).to_be_visible()
    assert "Traceback" not in dashboard.log.read_text(encoding="utf-8")
