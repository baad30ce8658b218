"""A team's load: a long list of researches, many runs at once in one server, and throughput by number of workers.

Runs do the fixed job of `benchmarks.simulated`, with its latencies. The simulated services and the browser share the
machine with the server.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from benchmarks.simulated import BACKBONE, GOODS, PLACES, TOPIC, page, services
from fsr_core.backbones.background import start
from fsr_core.jobs import queue
from fsr_core.settings import Settings
from fsr_core.workspace.catalog import Entry
from tests.support.dashboard import Dashboard, chromium, environment, settle, wait_until
from tests.support.team import listed, postgres, state, worker

SETTINGS = Settings(builder=BACKBONE, writer=BACKBONE, rounds=3, words=6200)
LINK = '[data-testid="stSidebar"] a'
# No two neighbours share a mark, so a mark that appears belongs to the page that was asked for.
PAGES = {
    "Progress": ".st-key-standing",
    "Researches": ".st-key-rows",
    "Knowledge base": ".st-key-standing",
    "Settings": ".st-key-service-searxng",
}


def seconds_until_drawn(tab: Any, act: Callable[[], None], mark: str) -> float:
    began = time.perf_counter()
    act()
    # Playwright's own waiting backs off to half a second between looks.
    drawn = f'[data-test-script-state="notRunning"] {mark}'
    tab.wait_for_function("drawn => document.querySelector(drawn)", arg=drawn, polling=10, timeout=120_000)
    return time.perf_counter() - began


def switch(tab: Any, name: str) -> float:
    link = tab.locator(LINK, has_text=name).last
    link.wait_for()
    return seconds_until_drawn(tab, lambda: link.dispatch_event("click"), PAGES[name])


def spread(seconds: list[float]) -> str:
    tail = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(seconds):.2f} s, 95th percentile {tail:.2f} s, worst {max(seconds):.2f} s"


@contextmanager
def submitting(variables: dict[str, str]) -> Iterator[None]:
    """This process shares the data folder and the queue, and runs nothing itself."""
    with patch.dict(os.environ, variables, clear=True):
        try:
            yield
        finally:
            queue.shutdown()


def submit(entries: list[Entry]) -> None:
    # Playwright keeps an event loop on this thread, from which DBOS takes no blocking call.
    start(lambda: [queue.submit(entry) for entry in entries]).result()


def unfinished(entries: list[Entry]) -> bool:
    return any(state(entry) in ("queued", "running") for entry in entries)


def long_list(folder: Path, count: int) -> None:
    dashboard = Dashboard(folder)
    with submitting(dashboard.environment), chromium() as browser:
        texts = [page(good, 1)[300:3000] for good in GOODS]
        entries = []
        for number in range(count):
            notes = {f"knowledge_base/part-{n % 6}/note-{n}.md": random.choice(texts) for n in range(18)}
            report = f"Only this report has the word needle{number}x. {' '.join(texts)}"
            entries.append(listed(f"Trade in {PLACES[number % 12]}, {number}", files={**notes, "report.md": report}))
        tab = browser.new_page()
        first = seconds_until_drawn(
            tab, lambda: tab.goto(dashboard.start().link(), wait_until="commit"), ".st-key-rows"
        )
        try:
            print(f"{count} researches of 18 notes and a report: first page {first:.2f} s after the command, no cache")
            time.sleep(5)
            print("  switching to the list:", spread([switch(tab, n) for n in ["Settings", "Researches"] * 10][1::2]))
            box = tab.get_by_placeholder("Search topics")

            def search(number: int) -> float:
                box.fill(f"needle{number}x")
                only = f".st-key-rows > :only-child .st-key-row-{entries[number].id}"
                return seconds_until_drawn(tab, lambda: box.press("Enter"), only)

            print(f"  first search: {search(0):.2f} s; the next:", spread([search(n) for n in range(1, 11)]))
        finally:
            dashboard.stop()


def at_once(folder: Path, count: int, variables: dict[str, str]) -> None:
    dashboard = Dashboard(folder, **variables, FSR_MAX_RUNS=str(count))
    with submitting(dashboard.environment), dashboard, chromium() as browser:
        entries = [listed(TOPIC, settings=SETTINGS) for _ in range(count)]
        tab = browser.new_page()
        tab.goto(dashboard.link("settings", research=entries[0].id))
        settle(tab)
        for name in PAGES:
            switch(tab, name)
        server = [psutil.Process(dashboard.process.pid), *wait_until(dashboard.workers)]
        memory = start(lambda: peak_memory(server))
        began, cpu, most_running = time.perf_counter(), cpu_seconds(server), 0
        seconds: defaultdict[str, list[float]] = defaultdict(list)
        submit(entries)
        while unfinished(entries):
            most_running = max(most_running, sum(state(entry) == "running" for entry in entries))
            for name in PAGES:
                seconds[name].append(switch(tab, name))
                time.sleep(1)
        print(
            f"{count} researches in one server, {most_running} at once: {dict(Counter(map(state, entries)))} "
            f"in {time.perf_counter() - began:.0f} s, with {cpu_seconds(server) - cpu:.0f} s of CPU"
        )
    print(f"  peak memory: {memory.result() / 2**20:.0f} MiB")
    for name, times in seconds.items():
        print(f"  {name}, {len(times)} times: {spread(times)}")


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def peak_memory(processes: list[psutil.Process]) -> int:
    """Of them all together, until one ends."""
    peak = 0
    try:
        while True:
            peak = max(peak, sum(process.memory_info().rss for process in processes))
            time.sleep(0.1)
    except psutil.NoSuchProcess:
        return peak


def throughput(folder: Path, workers: int, variables: dict[str, str]) -> None:
    runs, count = queue.DEFAULT_RUNS, 2 * queue.DEFAULT_RUNS
    with postgres() as url, ExitStack() as stack:
        shared = environment(folder, **variables, FSR_DATABASE_URL=url, FSR_MAX_RUNS=str(runs))
        folder.mkdir()
        for number in range(workers):
            log = folder / f"worker-{number}.log"
            stack.enter_context(worker({**shared, "FSR_CACHE": str(folder / f"cache-{number}")}, log))
            wait_until(log.read_bytes)
        with submitting(shared):
            entries = [listed(TOPIC, settings=SETTINGS) for _ in range(count)]
            began = time.perf_counter()
            submit(entries)
            while unfinished(entries):
                time.sleep(1)
            seconds, ends = time.perf_counter() - began, Counter(map(state, entries))
    print(
        f"{workers} × {runs} runs at once: {dict(ends)} in {seconds:.0f} s, {3600 * ends['done'] / seconds:.0f} an hour"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["list", "at-once", "workers"])
    parser.add_argument("--listed", type=int, default=200)
    parser.add_argument("--researches", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, services() as (site, model):
        simulated = site.environment() | model.environment() | {"FSR_EMBEDDINGS": os.environ.get("FSR_EMBEDDINGS", "")}
        if options.only in (None, "list"):
            long_list(Path(scratch, "list"), options.listed)
        if options.only in (None, "at-once"):
            at_once(Path(scratch, "at-once"), options.researches, simulated)
        for number in (1, 2) if options.only in (None, "workers") else ():
            throughput(Path(scratch, f"{number}"), number, simulated)
