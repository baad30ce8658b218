"""`fsr search`."""

import json
import sys
from argparse import Namespace

from fsr_core.cli.display import printable
from fsr_core.errors import FsrError
from fsr_core.retrieval import search as searching
from fsr_core.retrieval.period_fit import AskedPeriod
from fsr_core.retrieval.scope import SourceFilter
from fsr_core.workspace.workspace import Workspace


def search(arguments: Namespace) -> None:
    """Passages go to standard output, and remarks on the search to standard error."""
    if arguments.limit < 1:
        raise FsrError("--limit must be at least 1.")
    if not any(map(str.isalnum, arguments.query)):
        raise FsrError("The query is empty. Say what to look for.")
    if arguments.period and not AskedPeriod.of(arguments.period):
        raise FsrError("--period needs a year, as in 2023, 2020-2023 or 'Q2 2023'.")
    only = SourceFilter(subject=arguments.subject, period=arguments.period, kind=arguments.kind)
    workspace = Workspace(arguments.workspace)
    results = searching.search(workspace, arguments.query, arguments.limit, only, narrow=not arguments.everywhere)
    found = results.evidence[: arguments.limit]
    for item in found:
        source, passage = item.source, item.passage
        if arguments.json:
            about = {"id": item.id, "file": source.filename, "url": source.url, "title": source.title}
            print(json.dumps({**about, "page": passage.page, "text": passage.text}, ensure_ascii=False))
        else:
            print(printable(f"[{item.id}] {', '.join(filter(None, [source.title, passage.where]))}\n{passage.text}\n"))
    remarks = [
        f"Searched {results.scope}." if str(results.scope) else "",
        "" if found else "Nothing was found.",
        "There are more: raise --limit." if results.more or len(results.evidence) > len(found) else "",
    ]
    if remark := " ".join(filter(None, remarks)):
        print(printable(remark), file=sys.stderr)
