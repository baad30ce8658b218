"""How often the search finds the right file and page, with no model.

    python -m benchmarks.search COLLECTION QUESTIONS.jsonl [--misses] [--dashboard]

COLLECTION is made with `fsr collect`. Each question is a line `{question, evidence: [{file, page}]}`.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from statistics import mean, median, quantiles

from fsr_core.retrieval.search import PAGE, search
from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace
from tests.support.dashboard import Dashboard, chromium


def in_the_dashboard(workspace: Workspace, queries: list[str]) -> list[float]:
    """Seconds from Enter until the results are on the page, on a server whose cache holds no passage's vector."""
    seconds = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Dashboard(Path(folder), FSR_EMBEDDINGS="") as server,
        chromium() as browser,
    ):
        os.environ["FSR_HOME"] = str(server.home)
        page = browser.new_page()
        page.goto(server.link("collection", research=catalog.register(workspace).id))
        for query in ["The first search builds the index and loads the model", *queries]:
            page.get_by_role("searchbox").fill(query, timeout=60_000)
            started = time.perf_counter()
            page.keyboard.press("Enter")
            shown = "query => document.querySelector('[data-query]')?.dataset.query === query"
            page.wait_for_function(shown, arg=query.strip(), timeout=300_000)
            seconds.append(time.perf_counter() - started)
    return seconds[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("collection", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each question that was missed")
    parser.add_argument("--dashboard", action="store_true", help="also time each search in Chromium")
    args = parser.parse_args()
    workspace, files, pages, seconds, cpu = Workspace(args.collection), [], [], [], []
    search(workspace, "The first search builds the index and loads the model.")
    rows = [json.loads(line) for line in args.questions.read_text(encoding="utf-8").splitlines()]
    for row in rows:
        started = time.perf_counter(), time.process_time()
        found = search(workspace, row["question"]).evidence[:PAGE]
        seconds.append(time.perf_counter() - started[0])
        cpu.append(time.process_time() - started[1])
        places = [(item.source.filename, item.passage.page) for item in found]
        wanted = {(one["file"], one["page"]) for one in row["evidence"]}
        files.append(bool(places) and places[0][0] in dict(wanted))
        pages.append(not wanted.isdisjoint(places))
        if args.misses and not (files[-1] and pages[-1]):
            print(f"{row['question']}\n  wanted {sorted(wanted)}\n  found {list(dict.fromkeys(places))[:6]}")
    print(f"{len(files)} questions on {len(workspace.sources.live())} sources")
    print(f"right file first {mean(files):.0%}; an evidence page in the first {PAGE} passages {mean(pages):.0%}")
    timings = {"wall": seconds, "CPU": cpu}
    if args.dashboard:
        timings["dashboard"] = in_the_dashboard(workspace, [row["question"] for row in rows])
    for name, times in timings.items():
        print(f"{name} seconds a search: median {median(times):.2f}, 95th percentile {quantiles(times, n=20)[-1]:.2f}")


if __name__ == "__main__":
    main()
