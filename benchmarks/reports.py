"""One research on a real model, with its modelled time and cost.

    python -m benchmarks.reports QUESTION WORKSPACE --backbone SPEC (--corpus FOLDER | --docs PATH)

A corpus is a folder with `docs.jsonl.gz`. It is served on loopback, unless `--search-url` names a Tavily-shaped service
that already serves it. The model's key and address come from the environment.
"""

import argparse
import json
import os.path
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

from benchmarks.recall import served
from benchmarks.simulated import call_seconds
from fsr_core.backbones.adapter import Adapter
from fsr_core.backbones.messages import Reply, Request, Usage
from fsr_core.evaluation.articles import measured
from fsr_core.report.composition import compose
from fsr_core.research.pipeline import research
from fsr_core.research.start import create_research
from fsr_core.settings import DEPTHS, Credentials, Endpoint, Settings
from fsr_core.workspace.workspace import Workspace

CHARACTERS_A_TOKEN = 4
LEAST_CACHED = 1024


@dataclass(frozen=True)
class Call:
    request: Request
    usage: Usage
    began: float
    ended: float

    @property
    def opening(self) -> tuple[object, ...]:
        """The same for all turns of a session."""
        return self.request.system, self.request.shared, self.request.messages[0]

    @property
    def text(self) -> str:
        request = self.request
        turns = (
            m if isinstance(m, str) else m.text + "".join(call.arguments for call in getattr(m, "calls", ()))
            for m in request.messages
        )
        return "".join([json.dumps([vars(tool) for tool in request.tools]), request.system, request.shared, *turns])


@contextmanager
def recording() -> Iterator[list[Call]]:
    calls, send = list[Call](), Adapter.send

    def recorded(adapter: Adapter, model: str, request: Request, on_event: object) -> Reply:
        began = time.monotonic()
        reply = send(adapter, model, request, on_event)
        calls.append(Call(request, reply.usage, began, time.monotonic()))
        return reply

    with patch.object(Adapter, "send", recorded):
        yield calls


def modelled_seconds(calls: Sequence[Call]) -> float:
    """A session's first call waits for all that ended before it. A later one waits for its own last turn, and for the
    call that ended last."""
    finishes: list[tuple[Call, float]] = []
    for call in sorted(calls, key=lambda call: call.ended):
        before = [(other, finish) for other, finish in finishes if other.ended <= call.began]
        if len(call.request.messages) > 1:
            before = [pair for pair in before if pair[0].opening == call.opening] + before[-1:]
        start = max((finish for _, finish in before), default=0)
        finishes.append((call, start + call_seconds(call.usage.input, call.usage.output)))
    return max(finish for _, finish in finishes)


def modelled_dollars(calls: Sequence[Call]) -> float:
    dollars, texts = 0.0, [call.text for call in calls]
    for call, own in zip(calls, texts, strict=True):
        earlier = (text for other, text in zip(calls, texts, strict=True) if other.ended <= call.began)
        prefixes = (os.path.commonprefix([own, text]) for text in earlier)  # noqa: RUF071 - these are not paths
        shared = max(map(len, prefixes), default=0) // CHARACTERS_A_TOKEN
        cached = min(shared, call.usage.input) if shared >= LEAST_CACHED else 0
        dollars += (2 * (call.usage.input - cached) + 0.2 * cached + 10 * call.usage.output) / 1e6
    return dollars


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("question")
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--backbone", required=True)
    parser.add_argument("--depth", choices=DEPTHS, default="standard")
    sources = parser.add_mutually_exclusive_group(required=True)
    sources.add_argument("--corpus", type=Path)
    sources.add_argument("--docs", type=Path, action="append")
    parser.add_argument("--search-url")
    args, credentials = parser.parse_args(), Credentials.from_environment()
    settings = Settings(builder=args.backbone, writer=args.backbone, depth=args.depth, web=bool(args.corpus))
    with ExitStack() as stack:
        if args.corpus:
            url = stack.enter_context(served(args.corpus, args.search_url))
            web = {"tavily": Endpoint(base_url=url), "allow_hosts": frozenset({urlsplit(url).hostname})}
            credentials = credentials.model_copy(update=web)
        calls = stack.enter_context(recording())
        documents = args.docs or ()
        create_research(args.question, settings, documents=documents, folder=args.workspace, credentials=credentials)
        research(workspace := Workspace(args.workspace), credentials)
    report = measured(workspace, compose(workspace))
    print(f"{modelled_seconds(calls):.0f} modelled seconds, {modelled_dollars(calls):.2f} modelled dollars")
    print(f"{len(calls)} calls, {report['words']:,} words, {report['cited_sources']} sources cited")


if __name__ == "__main__":
    main()
