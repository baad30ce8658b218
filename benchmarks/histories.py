"""Puts researches through seeded random histories of changes, strikes, edits, caps and kills, with both engines."""

import argparse
import os
import tempfile
from pathlib import Path

from tests.support.histories import live_through
from tests.support.researches import AGENT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=[1, 50], metavar=("FIRST", "LAST"))
    parser.add_argument("--steps", type=int, default=24)
    arguments, failures = parser.parse_args(), 0
    histories = [
        (seed, one) for seed in range(arguments.seeds[0], arguments.seeds[1] + 1) for one in (AGENT, "extractive")
    ]
    for seed, backbone in histories:
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(FSR_HOME=f"{folder}/home", FSR_CACHE=f"{folder}/cache", FSR_EMBEDDINGS="off")
            try:
                live_through(Path(folder, "documents"), backbone, seed, arguments.steps)
            except AssertionError as error:
                failures += 1
                print(f"{backbone}, {error}", flush=True)
    print(f"{len(histories)} histories of {arguments.steps} steps, {failures} failed.")


if __name__ == "__main__":
    main()
