"""A fixed job on a simulated backbone and web: how long the pipeline takes, and how many tokens it sends.

A call takes 1 s + output tokens / 80 + input tokens / 20,000, a search 1.5 s and a page 2 s. The job is 3 rounds,
12 searches, 36 pages of 12,000 characters, 18 notes of 400 words and 8 sections of 600 words, plus Key Takeaways.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fsr_core.research.runs.status import total
from fsr_core.research.writing.length import count_words
from fsr_core.workspace.workspace import Workspace
from tests.support.model_server import Answer, ModelServer
from tests.support.scripted import Scripted, block
from tests.support.site import Site, article

TOPIC = "How is the trade in farm goods developing?"
BACKBONE = "compatible:simulated"
GOODS = "barley cocoa cotton dates flax ginger honey hops jute lentils millet olives".split()  # noqa: SIM905
PLACES = "Arlen Brisk Corvo Dunmar Elsby Farrow Gault Harne Istra Jorvik Kelso Lorne".split()  # noqa: SIM905
CAUSES = "dry weather,new tariffs,cheaper freight,a weaker currency,higher wages,better seed,port delays".split(",")  # noqa: SIM905
MEASURES = "shipments,stocks,orders,imports,harvests,contracts".split(",")  # noqa: SIM905
# Each round searches for four goods, and asks two further questions that the archive answers.
ROUNDS = tuple((*GOODS[n : n + 4], PLACES[n].lower(), PLACES[n + 1].lower()) for n in (0, 4, 8))
OPTIONS = ["--backbone", BACKBONE, "--rounds", "3", "--words", "6200"]


def page(good: str, number: int) -> str:
    pick, sentences = random.Random(f"{good}{number}"), list[str]()
    while sum(map(len, sentences)) < 12_000:
        sentences.append(
            f"Traders in {pick.choice(PLACES)} said that {pick.choice(MEASURES)} of {good} reached "
            f"{pick.randrange(1_000, 900_000):,} tonnes over the season, which they put down to {pick.choice(CAUSES)}. "
        )
    paragraphs = ("".join(sentences[n : n + 4]) for n in range(0, len(sentences), 4))
    return str(article(f"The {good} trade, part {number}", *paragraphs))


class FixedJob(Scripted):
    """Every builder session takes two turns: one to search, and one to write its note and finish."""

    def questions(self, subjects: tuple[str, ...]) -> list[dict[str, Any]]:
        # The opening search of a question about a place is one that a colleague makes too, so it is not sent twice.
        return [
            {"question": f"What about {name}?", "folder": name, "searches": [name if name in GOODS else subjects[0]]}
            for name in subjects
        ]

    def gather(self, conversation: Any) -> Answer:
        if conversation.turn == 0:
            return Answer(calls=[("search_archive", {"query": block(conversation.briefing, "your_question")})])
        return super().gather(conversation)

    def sections(self, conversation: Any) -> list[tuple[str, int, str]]:
        names = [name for names in ROUNDS for name in names]
        return [(f"The trade in {names[n]}", 690, ", ".join(names[n::8])) for n in range(8)]


def call_seconds(input_tokens: int, output_tokens: int) -> float:
    return 1 + output_tokens / 80 + input_tokens / 20_000


@contextmanager
def services(latency: bool = True) -> Iterator[tuple[Site, ModelServer]]:
    """The simulated web and backbone. Their `environment()` points a process at them."""
    pages = {f"/{good}-{number}": page(good, number) for good in GOODS for number in (1, 2, 3)}
    with (
        Site(pages, search_delay=1.5 * latency, page_delay=2 * latency) as site,
        ModelServer(FixedJob(ROUNDS), call_seconds if latency else None) as model,
    ):
        yield site, model


def measure(workers: int, latency: bool) -> None:
    with services(latency) as (site, model), tempfile.TemporaryDirectory() as folder:
        places = {"FSR_HOME": f"{folder}/home", "FSR_CACHE": f"{folder}/cache"}
        environment = os.environ | model.environment() | site.environment() | places

        def fsr(*arguments: str) -> float:
            began = time.perf_counter()
            command = [sys.executable, "-m", "fsr_core", *arguments]
            subprocess.run(command, env=environment, check=True, capture_output=True)
            return time.perf_counter() - began

        root = Path(folder, "research")
        seconds = fsr("run", TOPIC, "--workspace", str(root), "--workers", str(workers), *OPTIONS)
        workspace = Workspace(root)
        notes = [count_words(workspace.files.read(note).text) for note in workspace.notes()]
        sections = [count_words(path.read_text(encoding="utf-8")) for path in root.glob("sections/the-*.md")]
        first = total(workspace.spending.read())
        print(f"{workers} workers, {'simulated' if latency else 'no'} latency: {seconds:.1f} s; {first}")
        print(
            f"  {len(workspace.rounds.read())} rounds, {len(site.searches)} searches, {site.reads.total()} pages, "
            f"{len(notes)} notes of {sum(notes) // len(notes)} words, "
            f"{len(sections)} sections of {sum(sections) // len(sections)} words"
        )
        if not latency:
            change_the_web(site, workspace)
            seconds = fsr("refresh", str(root))
            later = total(workspace.spending.read()[first.calls :])
            share = (later.input + later.output) / (first.input + first.output)
            print(f"  refresh: {seconds:.1f} s; {later}; {share:.0%} of the first run's tokens")


def change_the_web(site: Site, workspace: Workspace) -> None:
    """One cited figure changes, one cited page goes and one page comes."""
    changed, dropped = (
        re.search(r"([\d,]+) tonnes.*?\[(S\d+)\.", workspace.report().section(f"the-trade-in-{good}").text)
        for good in GOODS[:2]
    )
    assert changed and dropped
    paths = [getattr(workspace.sources.get(found[2]), "url", "").removeprefix(site.url) for found in (changed, dropped)]
    site.pages[paths[0]] = site.pages[paths[0]].replace(changed[1], "123,456")
    del site.pages[paths[1]]
    site.pages[f"/{GOODS[2]}-4"] = page(GOODS[2], 4)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, nargs="+", default=[6, 1])
    parser.add_argument("--no-latency", action="store_true", help="only the run with no waiting, and a refresh of it")
    options = parser.parse_args()
    measure(options.workers[0], latency=False)
    for count in [] if options.no_latency else options.workers:
        measure(count, latency=True)
