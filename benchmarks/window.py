"""Builds a knowledge base many times the model's window with a scripted model, and writes a report from it."""

import argparse
import os
import tempfile

from tests.support.researches import assert_valid_report
from tests.support.window import build_and_write

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--window", type=int, default=16_000)
    window = parser.parse_args().window
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"FSR_HOME": folder, "FSR_CACHE": folder, "FSR_EMBEDDINGS": "off"}
        measured = build_and_write(window, subjects=24, pages=10)
        assert_valid_report(measured.workspace)
        print(
            f"{len(measured.workspace.notes())} notes of {measured.knowledge_tokens:,} tokens, "
            f"{measured.knowledge_tokens / window:.0f} times the window of {window:,}; "
            f"largest request with its output limit {measured.largest_request:,}; "
            f"{len(measured.workspace.report().outline().sections)} sections, valid"
        )
