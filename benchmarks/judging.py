"""Prints a task for a judge that has had no part in the runs.

python -m benchmarks.judging pair QUESTION A.md B.md    two reports without their citations, to be scored blind
python -m benchmarks.judging audit WORKSPACE ...        cited statements drawn at random, with their passages
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

from fsr_core.citations.checker import describe
from fsr_core.evaluation.articles import uncited
from fsr_core.report.composition import compose
from fsr_core.workspace.workspace import Workspace

PROMPTS = Path(__file__).with_name("prompts")


def pair(question: str, reports: list[Path]) -> Iterator[str]:
    yield f"# Request\n\n{question}"
    for name, path in zip("AB", reports, strict=True):
        text = re.sub(r"<!--.*?-->\n?", "", uncited(path.read_text(encoding="utf-8")))
        yield f"======== REPORT {name} ========\n\n{text}"


def statements(root: Path) -> Iterator[str]:
    for part in compose(Workspace(root)).parts:
        before = ""
        for verdict in part.verdicts:
            claim = verdict.claim
            if verdict.evidence and claim.kind in ("sentence", "row"):
                place = f"Table: {claim.context}" if claim.context else f"Before it: {before}"
                passages = (f"[{item.id}] ({describe(item)}) {item.text}" for item in verdict.evidence)
                yield "\n".join([f"Section: {part.section.title}", place, f"STATEMENT: {claim.text}", *passages])
            before = claim.text


def audit(roots: list[Path], count: int, seed: int) -> Iterator[str]:
    every = [statement for root in roots for statement in statements(root)]
    drawn = random.Random(seed).sample(every, min(count, len(every)))
    yield f"These {len(drawn)} were drawn from {len(every)}."
    yield from (f"## {number}\n{statement}" for number, statement in enumerate(drawn, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    tasks = parser.add_subparsers(dest="task", required=True)
    pairing, auditing = tasks.add_parser("pair"), tasks.add_parser("audit")
    pairing.add_argument("question")
    pairing.add_argument("reports", nargs=2, type=Path)
    auditing.add_argument("workspaces", nargs="+", type=Path)
    auditing.add_argument("--count", type=int, default=100)
    auditing.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    parts = pair(args.question, args.reports) if args.task == "pair" else audit(args.workspaces, args.count, args.seed)
    print((PROMPTS / f"{args.task}.md").read_text(encoding="utf-8"), *parts, sep="\n\n")


if __name__ == "__main__":
    main()
