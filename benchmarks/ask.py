"""Ask with a model: its answers beside the right ones, and the calls and input tokens that a question takes.

    python -m benchmarks.ask COLLECTION QUESTIONS.jsonl --backbone SPEC [--count 30] > answers.jsonl

COLLECTION is made with `fsr collect`, and is copied. Each question is a line `{question, answer}`.
Whether an answer is right is for a reader of the output to judge.
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fsr_core.research.ask import ask
from fsr_core.workspace.workspace import Workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("collection", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--backbone", required=True)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.questions.read_text(encoding="utf-8").splitlines()]
    rows = random.Random(args.seed).sample(rows, args.count)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(6) as pool:
        workspace = Workspace(shutil.copytree(args.collection, Path(folder, "collection")))
        workspace.change(writer=args.backbone)
        for row, answer in zip(rows, pool.map(lambda row: ask(workspace, row["question"]), rows), strict=True):
            given = answer.model_dump(include={"understood", "answer", "digest", "remark"})
            print(json.dumps({"question": row["question"], "right": row["answer"], **given}), flush=True)
        calls = workspace.spending.read()
        workspace.index.drop()
    tokens = sum(call.input for call in calls) / len(rows)
    print(f"A question took {len(calls) / len(rows):.2f} calls and {tokens:,.0f} input tokens.", file=sys.stderr)


if __name__ == "__main__":
    main()
