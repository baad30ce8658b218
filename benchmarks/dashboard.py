"""How fast the dashboard answers in a real browser: python -m benchmarks.dashboard [--repeats N] [--runs N]

With 200 researches listed and two agent runs going, on a workspace of 50 sources and one of 2,000.
"""

import argparse
import os
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

from benchmarks.dashboard_data import WORDS, finished, listed, sentence
from fsr_core.research.runs.status import status
from fsr_core.settings import Settings
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import Dashboard, chromium, settle, wait_until
from tests.support.model_server import SPECS, ModelServer
from tests.support.pages import button, visit
from tests.support.scripted import Scripted
from tests.support.site import Site, article

LISTED, QUESTIONS, SECONDS_A_CALL = 200, 400, 8
SIZES = {"50 sources": (50, 15, 3000), "2,000 sources": (2000, 500, 6000)}
"""Sources, notes and words of report."""
SIGNS = {
    "Progress": (".figures", ""),
    "Knowledge base": (".st-key-reading h3", "Notes"),
    "Sources": (".grid tbody", ""),
    "Outline": (".ag-row", "Part"),
    "Review": (".empty", "No claim"),
    "Updates": (".fsr h3", "Add documents"),
    "Report": (".references", ""),
}
"""What is on a page once it can be used."""
STOPWATCH = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def seconds(target: Locator, sign: str, text: str = "") -> float:
    taken = target.evaluate(STOPWATCH, {"sign": sign, "text": text})
    settle(target.page)
    return taken


def long_run(number: int) -> Workspace:
    workspace = listed(f"Run {number}", Settings(builder=SPECS[0], writer=SPECS[0], max_cost=1000))
    workspace.todos.add(Todo(f"What about {word}?", word, (word,)) for word in WORDS[100 : 100 + QUESTIONS])
    return workspace


def measure(page: Page, repeats: int, queries: list[str]) -> dict[str, list[float]]:
    times = defaultdict(list)
    for repeat in range(repeats):
        for label, sign in SIGNS.items():
            times[f"switch to {label}"].append(
                seconds(page.get_by_test_id("stSidebar").get_by_role("link", name=label), *sign)
            )
            if label == "Knowledge base":
                page.get_by_role("searchbox").fill(query := queries[repeat])
                times["search"].append(seconds(page.get_by_role("searchbox"), "mark", query.split()[0]))
        for citation in (page.locator(".prose a.cite").nth(repeat * 3 + n) for n in range(3)):
            opened = f'#pane[data-passage="{citation.get_attribute("data-passage")}"] .current'
            times["citation"].append(seconds(citation, opened))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=6)
    parser.add_argument("--runs", type=int, default=2)
    arguments = parser.parse_args()
    chance = random.Random(1)
    pages = {f"/{n}": article(WORDS[100 + n], *(sentence(chance) for _ in range(30))) for n in range(QUESTIONS)}
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(pages, search_delay=1, page_delay=0.5) as site,
        ModelServer(Scripted(), latency=lambda *_: SECONDS_A_CALL) as model,
        chromium() as browser,
    ):
        dashboard = Dashboard(folder, **site.environment(), **model.environment())
        os.environ.update(FSR_HOME=str(dashboard.home), FSR_CACHE=str(dashboard.cache))
        workspaces = {name: finished(*size) for name, size in SIZES.items()}
        runs = [long_run(number) for number in range(arguments.runs)]
        for number in range(LISTED - len(workspaces) - len(runs)):
            listed(f"Research {number}")

        page, start = browser.new_page(viewport={"width": 1280, "height": 900}), time.perf_counter()
        with dashboard:
            page.goto(dashboard.url, wait_until="commit")
            page.get_by_text("Research 19").first.wait_for()
            print(f"first page, from the command, with empty caches: {time.perf_counter() - start:.2f} s")
            for run in runs:
                visit(page, dashboard, run, "progress")
                button(page, "Start").click()
                wait_until(run.notes, 120)
            for name, workspace in workspaces.items():
                visit(page, dashboard, workspace, "knowledge", note="todos.md")
                # From the commonest word, which nearly every passage holds, to rare ones.
                times = measure(page, arguments.repeats, [WORDS[n**3] for n in range(arguments.repeats)])
                print(f"\n{name:<28}first  median  slowest of the rest")
                for action, (first, *rest) in times.items():
                    print(f"{action:<27}{first:6.2f}{median(rest):8.2f}{max(rest):9.2f}")
            if any(status(run).state != "running" for run in runs):
                raise SystemExit("A run ended before the measurements did, so they do not count.")


if __name__ == "__main__":
    main()
