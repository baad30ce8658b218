"""Fact recall of the keyless engine, by rounds.

    python -m benchmarks.recall CORPUS [CORPUS ...] [--search-url URL ...] [--chart docs/recall.svg]

A corpus is a folder with `docs.jsonl.gz` (`{id, title, text}`) and `questions.jsonl.gz` (`{question, facts}`).
It is served on loopback, unless `--search-url` names a Tavily-shaped service that already serves it.
"""

import argparse
import gzip
import html
import json
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from urllib.parse import urlsplit

from fsr_core.errors import FsrError
from fsr_core.evaluation.articles import body
from fsr_core.evaluation.recall import GoldFact, fact_recall
from fsr_core.report.composition import compose
from fsr_core.research import pipeline
from fsr_core.research.building import rounds
from fsr_core.research.extractive.builder import ExtractiveBuilder
from fsr_core.research.runs.run import Run, execute
from fsr_core.settings import Credentials, Endpoint, Settings
from fsr_core.workspace.workspace import Workspace
from tests.support.site import Site

COLOURS = ("#1f6feb", "#c2570c", "#1a7f37", "#8250df")


@dataclass(frozen=True)
class Result:
    recall: dict[int, float]
    """By round budget."""
    seconds: float
    cpu_seconds: float
    """Both are for the builder's rounds and the last report."""


def rows_of(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@contextmanager
def served(corpus: Path, url: str | None) -> Iterator[str]:
    def page(document: dict) -> str:
        title, blocks = html.escape(document["title"]), html.escape(document["text"]).split("\n\n")
        paragraphs = "".join("<p>" + block.replace("\n", "<br>\n") + "</p>" for block in blocks)
        return f"<html><head><title>{title}</title></head><body><article>{paragraphs}</article></body></html>"

    if url:
        yield url
        return
    with Site({f"/page/{document['id']}": page(document) for document in rows_of(corpus / "docs.jsonl.gz")}) as site:
        yield site.url


def measure(row: dict, credentials: Credentials, budgets: list[int], words: int, by_figure: bool) -> Result:
    """One builder run, with a report written from a copy of the workspace at each budget."""
    facts, recall = [GoldFact.model_validate(fact) for fact in row["facts"]], dict.fromkeys(budgets, 0.0)
    building_took, writing_took = [0.0, 0.0], [0.0, 0.0]

    @contextmanager
    def timed(took: list[float]) -> Iterator[None]:
        started = time.perf_counter(), time.process_time()
        yield
        took[:] = took[0] + time.perf_counter() - started[0], took[1] + time.process_time() - started[1]

    def report_on(workspace: Workspace, rounds: int) -> None:
        copy = Workspace(shutil.copytree(workspace.root, workspace.root.with_name(str(rounds))))
        writing_took[:] = 0, 0
        with timed(writing_took):
            pipeline.write(Run(copy, credentials), copy.report())
        found = fact_recall(facts, body(compose(copy)), by_figure=by_figure)
        recall.update({budget: found for budget in budgets if budget >= rounds})
        copy.index.drop()

    def job(run: Run) -> str:
        builder = ExtractiveBuilder(run)
        rounds.plan(run, builder)
        going_on = True
        while going_on:
            with timed(building_took):
                rounds.do_round(run, builder)
            done, going_on = len(run.workspace.rounds.read()), pipeline.builder_goes_on(run.workspace)
            if done in budgets or not going_on:
                report_on(run.workspace, done)
        return "Measured."

    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.create(Path(folder, "run"), row["question"], Settings(rounds=max(budgets), words=words))
        # A run that finds no evidence has recalled nothing.
        with suppress(FsrError):
            execute(workspace, credentials, job)
        workspace.index.drop()
    return Result(recall, building_took[0] + writing_took[0], building_took[1] + writing_took[1])


def chart(curves: dict[str, dict[int, float]]) -> str:
    budgets = list(next(iter(curves.values())))

    def at(rounds: float, recall: float) -> tuple[float, float]:
        return round(56 + 340 * (rounds - 1) / max(budgets[-1] - 1, 1), 1), round(220 - 200 * recall, 1)

    parts = ['<rect width="540" height="268" fill="#fff"/>']
    for recall in (0, 0.25, 0.5, 0.75, 1):
        y = at(1, recall)[1]
        parts.append(f'<path d="M56 {y}H396" stroke="#d8dee4"/><text x="22" y="{y + 4}">{recall:.2f}</text>')
    parts += (f'<text x="{at(rounds, 0)[0] - 3}" y="238">{rounds}</text>' for rounds in budgets)
    parts.append('<text x="132" y="258">Fact recall by builder rounds</text>')
    by_height = sorted(curves.items(), key=lambda item: -item[1][budgets[-1]])
    for n, (name, curve) in enumerate(by_height):
        points, colour = [at(*point) for point in curve.items()], COLOURS[n % len(COLOURS)]
        line = " ".join(f"{x},{y}" for x, y in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += (f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points)
        label = f"{html.escape(name)} {curve[budgets[-1]]:.2f}"
        parts.append(f'<text x="410" y="{40 + 18 * n}" fill="{colour}">{label}</text>')
    frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 540 268" width="540" font-family="sans-serif"'
    return "\n".join([f'{frame} font-size="12" fill="#424a53">', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--search-url", nargs="+", help="one for each corpus")
    parser.add_argument("--rounds", nargs="+", type=int, default=[1, 3, 5])
    parser.add_argument("--words", type=int, default=2500)
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    args = parser.parse_args()
    budgets, curves = sorted(args.rounds), {}
    print(f"{'corpus':10} {'questions':9}", *(f"{rounds:>2} rounds" for rounds in budgets))
    for corpus, search_url in zip(args.corpora, args.search_url or [None] * len(args.corpora), strict=True):
        rows = rows_of(corpus / "questions.jsonl.gz")
        by_figure = all(fact["anchors"] for row in rows for fact in row["facts"])
        with served(corpus, search_url) as url:
            credentials = Credentials(tavily=Endpoint(base_url=url), allow_hosts=frozenset({urlsplit(url).hostname}))
            results = [measure(row, credentials, budgets, args.words, by_figure) for row in rows]
        curve = {rounds: mean(result.recall[rounds] for result in results) for rounds in budgets}
        print(f"{corpus.name:10} {len(results):9}", *(f"{recall:9.3f}" for recall in curve.values()))
        curves[corpus.name] = curve
        seconds, cpu = [result.seconds for result in results], [result.cpu_seconds for result in results]
        print(
            f"{'':10} a run: median {median(seconds):.1f} s, most {max(seconds):.1f} s;"
            f" CPU median {median(cpu):.1f} s, most {max(cpu):.1f} s",
            flush=True,
        )
    if args.chart:
        args.chart.write_text(chart(curves), encoding="utf-8")


if __name__ == "__main__":
    main()
