"""How long each export takes, citation check included: python -m benchmarks.export [WORKSPACE]

With no workspace, it makes a cited report of 10,000 words with ten tables and ten charts.
"""

import argparse
import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from fsr_core.citations.markers import strip_citations
from fsr_core.export.formats import FORMATS, export
from fsr_core.report.composition import compose
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.workspace import Workspace

PRODUCTS = ("Pumps", "Valves", "Meters", "Filters", "Seals", "Services")
REGIONS = ("Europe", "Asia", "Africa", "Canada", "Brazil")
RUNS = 3


def make_report(folder: Path) -> None:
    dice, workspace = random.Random(0), Workspace.create(folder, "The market for pumps and valves")
    sections = tuple(Section(f"Market {letter}", id=letter.lower()) for letter in "ABCDEFGHIJ")
    workspace.report().save_outline(Outline(workspace.topic, "", sections), replaces=None)
    for section in sections:
        paragraphs = []
        for _ in range(6):
            facts = [
                f"Sales of {dice.choice(PRODUCTS)} in {dice.choice(REGIONS)} reached ${dice.randrange(100, 999)}"
                f" million in 2024, which was {dice.randrange(11, 60)}% of the orders that dealers had placed."
                for _ in range(8)
            ]
            table = "| Product | 2021 | 2022 | 2023 | 2024 |\n|---|---|---|---|---|\n" + "\n".join(
                f"| {name} | {' | '.join(f'{dice.randrange(1000, 9000):,}' for _ in range(4))} |" for name in PRODUCTS
            )
            passages = tuple(Passage(text, f"page {n}") for n, text in enumerate([*facts, table], 1))
            name = f"survey-{dice.randrange(10**6)}"
            source = workspace.sources.add(
                Document(name, "pdf", passages), origin=name, url=f"https://a.example/{name}"
            )
            cited = (f"{fact.replace('reached', 'came to')[:-1]} [{source.id}.{n}]." for n, fact in enumerate(facts, 1))
            paragraphs.append(" ".join(cited))
        paragraphs += [f"*Sales by product* [{source.id}.{len(passages)}]", table, "<!-- chart: bar -->"]
        workspace.files.save(workspace.report().section_path(section.id), "\n\n".join(paragraphs), replaces=None)


def timed(folder: Path, extension: str) -> tuple[float, float, int]:
    wall, cpu = time.perf_counter(), time.process_time()
    size = len(export(Workspace(folder), extension))
    return time.perf_counter() - wall, time.process_time() - cpu, size


def measure(folder: Path) -> None:
    report = compose(Workspace(folder))
    words = sum(any(map(str.isalnum, word)) for part in report.parts for word in strip_citations(part.text).split())
    claims = sum(len(part.verdicts) for part in report.parts)
    print(f"{words:,} words, {claims} claims, {len(report.references)} sources; median of {RUNS} fresh processes")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for extension in FORMATS:
            runs = [pool.submit(timed, folder, extension).result() for _ in range(RUNS)]
            wall, cpu, size = map(statistics.median, zip(*runs, strict=True))
            print(f"{extension:5}{wall:6.2f} s{cpu:6.2f} s of CPU{size / 1000:7.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", nargs="?", type=Path)
    given = parser.parse_args().workspace
    with tempfile.TemporaryDirectory() as scratch:
        if not given:
            make_report(Path(scratch))
        measure(given or Path(scratch))


if __name__ == "__main__":
    main()
