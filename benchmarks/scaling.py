"""How the CPU time of a refresh grows with the files, and that of writing with the sections.

Each figure is for the call alone, in a fresh process that has done its imports. The model is scripted, in this process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.dashboard_data import finished
from benchmarks.features import write_documents
from fsr_core.research.pipeline import research
from fsr_core.research.start import create_research
from fsr_core.workspace.notes import short_name
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.records import Round
from tests.support.researches import AGENT, world

MEASURE = """
import psutil, sys, time
from fsr_core.research.pipeline import research
from fsr_core.research.updates.refresh import refresh
from fsr_core.workspace.workspace import Workspace
import openai, sqlite_utils
began = time.process_time()
assert {call}(Workspace(sys.argv[1])).state == "done"
seconds = time.process_time() - began
print(seconds, psutil.Process().memory_info().rss / 2**20)
"""


def measured(call, workspace, environment=()):
    command = [sys.executable, "-c", MEASURE.format(call=call), workspace.root]
    printed = subprocess.run(command, env=os.environ | dict(environment), stdout=subprocess.PIPE, check=True).stdout
    return tuple(map(float, printed.split()))


def refresh_with_nothing_changed(folder, files):
    write_documents(folder, files)
    research(workspace := create_research("Cocoa shipments", documents=[folder / "documents"]))
    return measured("refresh", workspace)


def writing(writer):
    def write(_, sections):
        """Each section has a note of its own."""
        workspace = finished(sections, sections, 3000)
        for path in workspace.files.markdown_files("sections"):
            workspace.files.remove(path)
        names = map(short_name, workspace.notes())
        parts = (Section(f"Part {n}", "What rose in 2024?", 150, (name,)) for n, name in enumerate(names))
        workspace.report().save_outline(Outline("Trade", "", tuple(parts)), replaces=None)
        counts = dict.fromkeys(["sources", "notes", "cited_sources", "cited_passages"], sections)
        workspace.rounds.add(Round(number=1, budget=1, left_open=(), verdict="passed", **counts))
        workspace.change(writer=writer, rounds=1, max_tokens=10**9)
        with world() as the:
            return measured("research", workspace, the.environment)

    return write


CASES = {
    "refresh": ("A refresh with nothing changed, by files", refresh_with_nothing_changed, (50, 500, 2000)),
    "model": ("Writing with a model, by sections", writing(AGENT), (20, 200)),
    "digest": ("Writing a digest, by sections", writing("extractive"), (20, 200)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=CASES, nargs="+", default=list(CASES))
    for title, case, sizes in map(CASES.get, parser.parse_args().only):
        results = []
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                os.environ.update(FSR_HOME=f"{folder}/home", FSR_CACHE=f"{folder}/cache", FSR_EMBEDDINGS="off")
                results.append(case(Path(folder), size))
        figures = (f"{size}: {seconds:.2f} s, {mb:.0f} MB" for size, (seconds, mb) in zip(sizes, results, strict=True))
        print(f"{title}. {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
