"""Kills `fsr` with SIGKILL at random moments and resumes it, checking after each kill that nothing was lost."""

import argparse
import os
import tempfile

from tests.support.crashes import crash

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"FSR_HOME": folder, "FSR_CACHE": folder, "FSR_EMBEDDINGS": "off"}
        stages = crash(options.kills, options.seed)
    print(f"{stages.total()} kills, nothing lost. By stage: {dict(stages)}")
