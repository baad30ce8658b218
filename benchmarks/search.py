"""How often the search finds the right file and page, with no model.

    python -m benchmarks.search COLLECTION QUESTIONS.jsonl [--misses]

COLLECTION is made with `fsr collect`. Each question is a line `{question, evidence: [{file, page}]}`.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean, median, quantiles

from fsr_core.retrieval.search import PAGE, search
from fsr_core.workspace.workspace import Workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("collection", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each question that was missed")
    args = parser.parse_args()
    workspace, files, pages, seconds, cpu = Workspace(args.collection), [], [], [], []
    search(workspace, "The first search builds the index and loads the model.")
    for row in map(json.loads, args.questions.read_text(encoding="utf-8").splitlines()):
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
    for name, times in (("wall", seconds), ("CPU", cpu)):
        print(f"{name} seconds a search: median {median(times):.2f}, 95th percentile {quantiles(times, n=20)[-1]:.2f}")


if __name__ == "__main__":
    main()
