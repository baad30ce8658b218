"""How annual and quarterly filings are read: python -m benchmarks.filings FOLDER [profiles tables cores]

FOLDER holds the PDFs in filings/, and documents.jsonl with each one's `file`, `company` and `year`.
"""

import argparse
import json
import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psutil

from fsr_core.retrieval import parsers, readers
from fsr_core.retrieval.documents import find_files, read_files
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.profiles.derivation import derive
from fsr_core.workspace.tables import Table

AMOUNT = r"\(?\$? ?\d{1,3}(?:,\d{3})+\)?"


def documents(folder: Path, name: str = "") -> Iterator[tuple[str, Document]]:
    """From the parse cache where they are in it. With `name`, as if every file were called that."""
    with tempfile.TemporaryDirectory() as scratch:
        files = find_files([folder / "filings"])
        links = [Path(scratch, str(n), name or file.name) for n, file in enumerate(files)]
        for link, file in zip(links, files, strict=True):
            link.parent.mkdir()
            link.symlink_to(file.resolve())
        for file, attached in zip(files, read_files(links), strict=True):
            assert attached.document, attached.problem
            yield file.name, attached.document


def squeezed(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def profiles(folder: Path) -> None:
    """A company keeps its ticker when it changes its name, and a label's year may be the one in which a period ends."""
    gold = {row["file"]: row for row in map(json.loads, (folder / "documents.jsonl").read_text().splitlines())}
    for name in ("", "scan.pdf"):
        found = {file: derive(document, name or file) for file, document in documents(folder, name)}
        named = {file for file, one in found.items() if squeezed(gold[file]["company"]) in squeezed(one.subject)}
        tickers = {(gold[file]["company"], ticker) for file in named for ticker in found[file].tickers}
        exact = right = 0
        for file, one in found.items():
            company = file in named or any((gold[file]["company"], ticker) in tickers for ticker in one.tickers)
            year = gold[file]["year"] in (one.year, one.period.end and one.period.end.year)
            right += company and year
            exact += (same := file in named and one.year == gold[file]["year"])
            if not same and not name:
                print(f"  {file}: {one.title}")
        print(f"{name or 'own names'}: {right} of {len(found)} have the right company and year; {exact} to the letter")


def faults(passage: Passage) -> Iterator[str]:
    if re.search(r"(?:\b[A-Za-z] ){4}[A-Za-z]\b", f"{passage.heading} {passage.text}"):
        yield "passages with letter-spaced words"
    if "table of contents" in passage.heading.lower():
        yield "passages headed Table of Contents"
    table = Table.parse(passage.text)
    if table is None:
        yield from ["prose passages with figures side by side"] * bool(re.search(f"{AMOUNT} {AMOUNT}", passage.text))
        return
    if any(re.search(f"{AMOUNT} {AMOUNT}", cell) for row in table.rows for cell in row):
        yield "table passages with several figures in one cell"
    body = " ".join(cell for row in table.rows for cell in row[1:])
    if len(re.findall(AMOUNT, body)) > 1:
        yield "table passages with figures"
        if not all(table.header[1:]):
            yield "table passages with figures and an unnamed column"
        if "$" in body and not re.search("(?i)thousand|million|billion", passage.text):
            yield "table passages with figures in dollars and no scale"


def tables(folder: Path) -> None:
    """These are signs of a fault, and not faults: some tables have no header or scale on the page either."""
    counts = Counter(fault for _, one in documents(folder) for passage in one.passages for fault in faults(passage))
    for fault, count in sorted(counts.items()):
        print(f"{count} {fault}")


def cores(folder: Path) -> None:
    files = find_files([folder / "filings"])
    with tempfile.TemporaryDirectory() as os.environ["FSR_CACHE"]:
        start = time.perf_counter()
        assert all(attached.document for attached in read_files(files))
        together = time.perf_counter() - start
    cpu = sum(sum(worker.cpu_times()[:2]) for worker in psutil.Process().children())
    print(f"{parsers.WORKERS} workers: {together:.1f} s ({cpu:.1f} s of CPU)")
    start = time.perf_counter()
    for file in files:
        readers.parse(file.read_bytes(), ".pdf")
    alone = time.perf_counter() - start
    print(f"one process: {alone:.1f} s, which is {alone / together:.2f} times as long")


def main() -> None:
    measures = {measure.__name__: measure for measure in (profiles, tables, cores)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(measures)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.measures or measures:
        measures[name](arguments.folder)


if __name__ == "__main__":
    main()
