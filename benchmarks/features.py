"""Times each feature through the command line, Python and the dashboard, on a usual input and one ten times its size.

The command line's figures include starting Python. Python's are for the call in a fresh process, with the imports
that the call itself makes. The dashboard's run from the click until the result is there. Memory is the process's peak.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.dashboard_data import finished
from benchmarks.features_in_browser import measure_dashboard
from benchmarks.timing import Timing, measuring
from fsr_core.export.formats import FORMATS
from tests.support.dashboard import environment
from tests.support.site import article

TOPIC = "How are cocoa shipments and prices developing? What is happening to cotton harvests?"
GOODS = ["cocoa", "cotton", "barley", "ginger", "honey", "jute", "millet", "olives"]
PORTS = ["Arlen", "Brisk", "Corvo", "Dunmar", "Elsby", "Farrow", "Gault", "Harne", "Istra", "Jorvik"]
MEASURES = ["shipments", "prices", "harvests", "stocks", "orders", "imports"]
CAUSES = ["dry weather", "new tariffs", "cheaper freight", "a weaker currency", "higher wages", "port delays"]
SIZES = {"usual": (50, 15, 3000), "ten times": (500, 150, 30_000)}
"""Sources, notes and words of report."""

PRELUDE = """
import sys, time
from pathlib import Path
from fsr_core.export import bundle, formats
from fsr_core.research import ask, collecting, pipeline, start
from fsr_core.research.checking import audit
from fsr_core.research.tables import filling
from fsr_core.research.updates import follow_up
from fsr_core.research.updates import refresh
from fsr_core.research.updates.sources import striking
from fsr_core.retrieval import documents, search
from fsr_core.tables import definitions, editing
from fsr_core.settings import Settings
from fsr_core.workspace.reports import ReportRequest
from fsr_core.workspace.text_records import Answer
from fsr_core.workspace.workspace import Workspace
began = time.perf_counter()
"""
AGAIN = "; pipeline.research(w)"
FEATURES = {
    "read one long file": ("read long.html", "next(documents.read_files([Path('long.html')]))"),
    "research documents": (
        "run {topic} --docs documents --workspace digest --words {words}",
        "pipeline.research(start.create_research({topic}, Settings(words={words}), documents=['documents'], folder='digest'))",  # noqa: E501
    ),
    "refresh": ("refresh digest", "refresh.refresh(Workspace('digest'))"),
    "go deeper": (
        "resume digest --question 'How large are honey stocks?'",
        "follow_up.go_deeper(w := Workspace('digest'), questions=['How large are honey stocks?'])" + AGAIN,
    ),
    "another report": (
        "report digest brief --words 500",
        "follow_up.add_report(w := Workspace('digest'), 'brief', ReportRequest(words=500))" + AGAIN,
    ),
    "ask": ("ask digest 'Why did cotton prices fall?'", "ask.ask(Workspace('digest'), 'Why did cotton prices fall?')"),
    "follow up": (
        "ask digest 'And cocoa?' --follow-up",
        "ask.ask(w := Workspace('digest'), 'And cocoa?', thread=w.journal(Answer).read()[-1].thread)",
    ),
    "collect": (
        "collect shelf documents",
        "collecting.add_documents(w := collecting.create_collection('Shelf', folder='shelf'), ['documents'])" + AGAIN,
    ),
    "search": ("search shelf 'honey stocks at Corvo'", "search.search(Workspace('shelf'), 'honey stocks at Corvo')"),
    "table": (
        "table shelf goods --each-source --column Shipments --column Stocks",
        "columns = list(map(definitions.parse_column, ['Shipments', 'Stocks'])); "
        "editing.extend(w := Workspace('shelf'), 'goods', editing.each_source(w), columns); filling.fill(w, 'goods')",
    ),
    "check, with no findings kept": ("check {written}", "audit.audit(Workspace({written}))"),
    "check": ("check {written}", "audit.audit(Workspace({written}))"),
    **{
        f"export {kind}": (
            f"export {{written}} -o out.{kind}",
            f"Path('out.{kind}').write_bytes(formats.export(Workspace({{written}}), '{kind}'))",
        )
        for kind in FORMATS
    },
    "import": (
        "import out.zip --workspace copy",
        "bundle.import_workspace(Path('out.zip').read_bytes(), Path('copy'))",
    ),
    "strike": ("strike {written} S1", "striking.strike(Workspace({written}), 'S1')"),
    "scaling sweep": ("eval sweep {topic} --at 1,3 --docs documents --words {words}", None),
}
"""The command, and the same in Python."""


def write_documents(folder, count):
    chance = random.Random(count)

    def paragraph(good):
        return " ".join(
            f"At {chance.choice(PORTS)}, {good} {chance.choice(MEASURES)} {chance.choice(['rose', 'fell'])} "
            f"{chance.randint(2, 60)}% to {chance.randrange(1000, 900_000):,} because of {chance.choice(CAUSES)}."
            for _ in range(4)
        )

    (folder / "documents").mkdir()
    for number in range(count):
        good = GOODS[number % len(GOODS)]
        page = article(f"The {good} bulletin, number {number}", *(paragraph(good) for _ in range(25)))
        (folder / f"documents/{number}.html").write_text(page, encoding="utf-8")
    long = article("The yearbook", *(paragraph(chance.choice(GOODS)) for _ in range(count * 10)))
    (folder / "long.html").write_text(long, encoding="utf-8")


def change_documents(folder):
    for path in sorted(folder.glob("documents/*"))[::10]:
        path.write_text(path.read_text(encoding="utf-8").replace("rose", "climbed"), encoding="utf-8")


def timed(command, folder, variables):
    """Its timing, and the last line that it printed."""
    process = subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    with measuring(process.pid) as timing:
        printed = process.communicate()[0].decode()
    assert process.returncode == 0, printed
    return timing, printed.strip().rpartition("\n")[2]


def measure(interface, folder, size):
    variables = environment(folder, FSR_EMBEDDINGS=os.environ.get("FSR_EMBEDDINGS", "on"))
    os.environ.update(FSR_HOME=variables["FSR_HOME"], FSR_CACHE=variables["FSR_CACHE"])
    write_documents(folder, size[0])
    written = finished(*size)
    if interface == "dashboard":
        return measure_dashboard(folder, TOPIC, size[2], written, lambda: change_documents(folder))
    values, timings = {"topic": repr(TOPIC), "words": size[2], "written": repr(str(written.root))}, {}
    for name, (command, call) in FEATURES.items():
        if name == "refresh":
            change_documents(folder)
        if name == "check, with no findings kept":
            shutil.rmtree(written.findings_cache)
        if interface == "command line":
            line = f"exec {sys.executable} -m fsr_core {command.format(**values)}"
            timings[name] = timed(["sh", "-c", line], folder, variables)[0]
        elif call:
            script = f"{PRELUDE}{call.format(**values)}\nprint(time.perf_counter() - began)"
            whole, seconds = timed([sys.executable, "-c", script], folder, variables)
            timings[name] = Timing(float(seconds), whole.megabytes)
    return timings


def main():
    interfaces = ["command line", "python", "dashboard"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=interfaces, nargs="+", default=interfaces)
    for interface in parser.parse_args().only:
        sizes = []
        for size in SIZES.values():
            with tempfile.TemporaryDirectory() as folder:
                sizes.append(measure(interface, Path(folder), size))
        print(f"\n| {interface.capitalize()} | {' | '.join(SIZES)} |\n|---|---|---|")
        for name in sizes[0]:
            print(f"| {name.capitalize()} | {' | '.join(str(timings[name]) for timings in sizes)} |", flush=True)
    print(f"\nfsr --help: {timed([sys.executable, '-m', 'fsr_core', '--help'], '.', os.environ)[0].seconds:.2f} s")


if __name__ == "__main__":
    main()
