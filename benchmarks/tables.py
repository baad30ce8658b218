"""Evidence tables: how many cells are filled and right, and how fast a large table opens.

    python -m benchmarks.tables items COLLECTION [--filings 10] [--seed 1]    line items, with no model
    python -m benchmarks.tables peers COLLECTION --backbone SPEC --base-url URL
    python -m benchmarks.tables trials DATA/trials --backbone SPEC --base-url URL [--findings 60] [--seed 1]
    python -m benchmarks.tables large FOLDER                                  200 rows by 10 columns

COLLECTION is what `fsr collect` made of DATA/financebench/filings for `items`, and of DATA/sec10q/filings for `peers`.
Both print every cell with the line that it came from, to be read beside the filings.
"""

import argparse
import gzip
import html
import json
import os
import random
import tempfile
import time
from pathlib import Path

import psutil

from fsr_core.cli.options import own_credentials
from fsr_core.export.excel.model_sheets import file_of
from fsr_core.export.formats import export_table
from fsr_core.research.collecting import create_collection
from fsr_core.research.tables.filling import fill
from fsr_core.retrieval import readers
from fsr_core.retrieval.subjects import subjects_of
from fsr_core.tables import editing
from fsr_core.tables.definitions import parse_column
from fsr_core.tables.table_file import TableRow
from fsr_core.tables.view import view
from fsr_core.workspace.catalog import entry_of
from fsr_core.workspace.workspace import Workspace, table_path
from tests.support.dashboard import Dashboard, chromium, settle

ITEMS = ["Revenue", "Net income", "Total assets", "Cash and cash equivalents", "Operating cash flow"]
MEASURES = {
    "Revenue": "Revenue in the latest quarter",
    "Operating income": "Operating income in the latest quarter",
    "R&D": "Research and development expense in the latest quarter",
    "Capital spending": "Capital spending in the latest quarter",
}
RATIOS = {"Operating margin": "Operating income", "R&D share": "R&D"}
EFFECTS = "significantly increased | significantly decreased | no significant difference"


def filled(workspace, name, rows, columns, arguments=None):
    workspace.files.remove(table_path(name))
    backbone = arguments.backbone if arguments else "extractive"
    editing.extend(workspace, name, rows, list(map(parse_column, columns)), backbone)
    started = time.process_time()
    print(fill(workspace, name, own_credentials(arguments and arguments.base_url)).message)
    print(f"{time.process_time() - started:.1f} CPU seconds")
    return view(workspace, name)


def print_cells(workspace, shown):
    for row in shown.rows:
        for column, cell in zip(shown.columns, row.cells, strict=True):
            cited = map(workspace.sources.evidence, cell.passages if cell.value and cell.by != "formula" else ())
            places = "; ".join(f"{file_of(item)} {item.passage.where}" for item in cited)
            facts = [row.name, column.name, cell.status, cell.value, cell.period, cell.basis, cell.remark, places]
            print(" | ".join(filter(None, facts)))
    for column, warnings in zip(shown.columns, shown.warnings, strict=True):
        print(*(f"{column.name}: {warning}\n" for warning in warnings), sep="", end="")


def items(arguments):
    workspace = Workspace(arguments.path)
    reports = [source for source in workspace.sources.live() if source.profile.form in ("10-K", "10-Q")]
    drawn = random.Random(arguments.seed).sample(reports, min(arguments.filings, len(reports)))
    rows = [TableRow(sources=(source.id,)) for source in sorted(drawn, key=lambda source: source.number)]
    print_cells(workspace, filled(workspace, "line items", rows, arguments.column or ITEMS))


def peers(arguments):
    workspace = Workspace(arguments.path)
    columns = [f"{name} = {question} [figure]" for name, question in MEASURES.items()]
    columns += (f"{name} before = {question}, a year earlier [figure]" for name, question in MEASURES.items())
    columns.append("Growth = {Revenue} / {Revenue before} - 1 [percent]")
    columns += (
        f"{n}{at} = {{{of}{at}}} / {{Revenue{at}}} [percent]" for n, of in RATIOS.items() for at in ("", " before")
    )
    rows = [TableRow(subject=subject.name) for subject in subjects_of(workspace.sources.live())]
    print_cells(workspace, filled(workspace, "peers", rows, columns, arguments))


def trials(arguments):
    """Each finding is a row in its own paper, and all are answered in one column."""
    findings = list(map(json.loads, (arguments.path / "findings.jsonl").read_text(encoding="utf-8").splitlines()))
    drawn = random.Random(arguments.seed).sample(findings, arguments.findings)
    workspace, ids = create_collection("Trials", folder=tempfile.mkdtemp()), {}
    workspace.change(workers=arguments.workers)
    print(workspace.root, flush=True)
    with gzip.open(arguments.path / "docs.jsonl.gz", "rt", encoding="utf-8") as lines:
        for paper in map(json.loads, lines):
            if paper["id"] in {finding["doc_id"] for finding in drawn}:
                document = readers.parse(f"# {paper['title']}\n\n{paper['text']}".encode(), ".md")
                ids[paper["id"]] = workspace.sources.add(document, origin=paper["id"], filename=paper["id"]).id
    subject = "{outcome}, with {intervention} compared with {comparator}"
    rows = [
        TableRow(subject=" ".join(html.unescape(subject.format(**f)).split()), sources=(ids[f["doc_id"]],))
        for f in drawn
    ]
    shown = filled(
        workspace, "findings", rows, [f"Effect = What did the trial find for this outcome? [{EFFECTS}]"], arguments
    )
    cells, agree = {row.stored.key: row.cells[0] for row in shown.rows}, 0
    for finding, row in zip(drawn, rows, strict=True):
        cell = cells[row.key]
        agree += cell.value == finding["label"]
        if cell.value != finding["label"] or cell.status == "doubtful":
            print(
                finding["id"],
                row.subject,
                finding["label"],
                cell.status,
                cell.value,
                cell.basis,
                cell.remark,
                sep=" | ",
            )
    print(f"{agree} of {len(drawn)} agree with the label")


def children_cpu():
    return sum(child.cpu_times().user for child in psutil.Process().children(recursive=True))


def large(arguments):
    """The page is timed from the click on the table's link until the grid shows a cell, on a server that is warm."""
    dashboard = Dashboard(arguments.path)
    os.environ.update(FSR_HOME=str(dashboard.home), FSR_CACHE=str(dashboard.cache))
    workspace, names = create_collection("Large"), [f"Cargo of kind {c}" for c in "BCEFGHJK"]
    for n in range(200):
        lines = "".join(f"| {name} | ${1000 + 7 * n + k:,} | $900 |\n" for k, name in enumerate(names))
        text = f"# Port {n}\n\n(In millions)\n\n| | 2031 | 2030 |\n|---|---|---|\n{lines}"
        workspace.sources.add(readers.parse(text.encode(), ".md"), origin=f"port {n}", filename=f"port-{n}.md")
    columns = [f"{name[-1]} = {name} in 2031" for name in names] + ["Sum = {B} + {C}", "Share = {B} / {Sum} [percent]"]
    filled(workspace, "large", editing.each_source(workspace), columns)
    for task, work in {"open": view, "export": lambda w, name: export_table(w, "xlsx", name)}.items():
        started = time.process_time()
        work(Workspace(workspace.root), "large")
        print(f"{task}: {time.process_time() - started:.2f} CPU seconds")
    with dashboard, chromium() as browser:
        page, server = browser.new_page(), psutil.Process(dashboard.process.pid)
        page.goto(dashboard.link("tables", research=entry_of(workspace).id))
        for _ in range(4):
            page.get_by_role("link", name="large", exact=True).wait_for()
            settle(page)
            started, used, in_all = time.perf_counter(), server.cpu_times().user, children_cpu()
            page.get_by_role("link", name="large", exact=True).click()
            page.locator(".grid").get_by_text("$1,000 million").wait_for(timeout=120_000)
            wall, used = time.perf_counter() - started, server.cpu_times().user - used
            print(f"page: {wall:.2f} s; CPU seconds: server {used:.2f}, with the browser {children_cpu() - in_all:.2f}")
            page.get_by_role("link", name="All tables").click()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["items", "peers", "trials", "large"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--backbone", default="extractive")
    parser.add_argument("--base-url")
    parser.add_argument("--column", action="append")
    for option, default in {"--filings": 10, "--findings": 60, "--seed": 1, "--workers": 6}.items():
        parser.add_argument(option, type=int, default=default)
    options = parser.parse_args()
    globals()[options.task](options)
