"""How well and how fast documents are read: python -m benchmarks.readers DATA [office web rows speed]

DATA holds office_docs/, web_pages/ and sec10q/, as docs/documents.md describes.
"""

import argparse
import gzip
import json
import os
import re
import tempfile
import threading
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import psutil

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.documents import find_files, read_files
from fsr_core.retrieval.readers import read
from fsr_core.workspace.passages import Document
from fsr_core.workspace.profiles.derivation import derive
from fsr_core.workspace.tables import Table
from fsr_core.workspace.workspace import Workspace

NUMBER = re.compile(r"\d[\d,.]*\d|\d")
SCALE = re.compile(r"thousand|million|billion", re.I)
# In the reference text, which another program made, two spaces part the cells.
REFERENCE_ROW = re.compile(r"([A-Za-z].*?)((?:  +[$( ]*(?:[\d,.]+|—)[)% ]*?(?: \$)?){2,})")


def text_of(data: bytes, name: str, url: str = "") -> str:
    try:
        document = read(data, name, url=url)
    except UnreadableError as error:
        print(f"  {name}: {error}")
        return ""
    return " ".join(" ".join([document.title, *(f"{p.heading} {p.text}" for p in document.passages)]).split())


def holds(text: str, snippet: str) -> bool:
    return " ".join(snippet.split()) in text


def office(data: Path) -> None:
    folder = data / "office_docs"
    found = []
    for gold in json.loads((folder / "gold.json").read_bytes()):
        text = text_of((folder / gold["file"]).read_bytes(), Path(gold["file"]).name)
        for snippet in gold["must_contain"]:
            found.append(holds(text, snippet))
            if not found[-1]:
                print(f"  {gold['file']} lacks {snippet!r}")
    print(f"office_docs: {sum(found)} of {len(found)} strings found")


def web(data: Path) -> None:
    folder = data / "web_pages"
    pages = [
        (gold, gzip.decompress((folder / gold["file"]).read_bytes()))
        for gold in json.loads((folder / "gold.json").read_bytes())
    ]
    read(pages[0][1], "warm-up")
    start = time.process_time()
    texts = [(gold, text_of(page, gold["id"], gold["url"] or "")) for gold, page in pages]
    each = (time.process_time() - start) / len(pages)
    for kind in ("with", "without"):
        found = [holds(text, snippet) for gold, text in texts for snippet in gold[kind]]
        print(f"web_pages: {sum(found)} of {len(found)} `{kind}` snippets came out ({sum(found) / len(found):.1%})")
    print(f"web_pages: {each * 1000:.0f} ms of CPU a page")


def rows(data: Path) -> None:
    """A row is kept when one line of a passage from its page has its label, then its figures in order."""
    documents = {path.stem.replace("_", " "): read(path.read_bytes(), path.name) for path in filings(data)}
    lines = {name: _lines_by_page(document) for name, document in documents.items()}
    kept = []
    with gzip.open(data / "sec10q" / "docs.jsonl.gz", "rt", encoding="utf-8") as pages:
        for page in map(json.loads, pages):
            for row in filter(None, map(REFERENCE_ROW.fullmatch, page["text"].splitlines())):
                figures = NUMBER.findall(row[2])
                if not all(re.fullmatch(r"(19|20)\d\d|\d+,", figure) for figure in figures):
                    kept.append(any(_is_row(line, row[1], figures) for line in lines[page["filing"]][page["page"]]))
    print(f"filings: {sum(kept)} of {len(kept)} rows have label and figures together ({sum(kept) / len(kept):.1%})")
    tables = [table for document in documents.values() for p in document.passages if (table := Table.parse(p.text))]
    named = sum(len(table.rows) for table in tables if all(table.header[1:]))
    print(f"filings: {named / sum(len(table.rows) for table in tables):.1%} of table rows have a name on every column")
    money = [table for table in tables if any("$" in cell for row in table.rows for cell in row)]
    bare = sum(not SCALE.search(" ".join((*table.lead, *table.header))) for table in money)
    print(f"filings: {bare} of {len(money)} table passages with dollar figures name no scale")
    print(
        f"filings: {len({derive(document).title for document in documents.values()})} titles for {len(documents)} files"
    )


def _lines_by_page(document: Document) -> dict[int | None, list[str]]:
    lines = defaultdict(list)
    for passage in document.passages:
        lines[passage.page] += passage.text.splitlines()
    return lines


def _is_row(line: str, label: str, figures: list[str]) -> bool:
    # Footnote marks are left out of the label, since programs put them in different places.
    words = re.findall(r"[A-Za-z]{2,}", label)
    found = re.search(r"[^A-Za-z]*".join(words), line)
    return found is not None and f" {' '.join(figures)} " in f" {' '.join(NUMBER.findall(line[found.end() :]))} "


def filings(data: Path) -> list[Path]:
    return find_files([data / "sec10q" / "filings"])


def speed(data: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for copies in (1, 10):
            folder = Path(scratch, str(copies))
            (folder / "docs").mkdir(parents=True)
            for copy in range(copies):
                for path in filings(data):  # a comment at the end keeps the cache from knowing the copy
                    (folder / "docs" / f"{copy} {path.name}").write_bytes(path.read_bytes() + b"\n%% %d\n" % copy)
            os.environ["FSR_CACHE"] = str(folder / "cache")
            _make_searchable(folder, "first research")
            if copies == 1:
                _make_searchable(folder, "second research")


def _make_searchable(folder: Path, research: str) -> None:
    done, memory = threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.05):
            memory.append(sum(one.memory_info().rss for one in (psutil.Process(), *psutil.Process().children())))

    threading.Thread(target=watch, daemon=True).start()
    wall, cpu = time.perf_counter(), time.process_time()
    workspace = Workspace.create(folder / research, "Revenue")
    for file in read_files(find_files([folder / "docs"])):
        assert file.document, file.problem
        # Its own title, or the archive would rightly keep one copy of each.
        document = replace(file.document, title=f"{file.document.title} {file.path.stem}")
        workspace.sources.add(document, origin=file.path.name, filename=file.path.name, original=file.original)
    assert workspace.index.passages("total net sales")
    done.set()
    print(
        f"{len(workspace.sources.all())} filings, {research}: searchable in {time.perf_counter() - wall:.1f} s"
        f" ({time.process_time() - cpu:.1f} s of CPU outside the workers), peak memory {max(memory) / 1e6:.0f} MB"
    )


def main() -> None:
    measures = {measure.__name__: measure for measure in (speed, rows, web, office)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(measures)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.measures or measures:
        measures[name](arguments.data)


if __name__ == "__main__":
    main()
