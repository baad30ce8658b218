"""A model reads the first lines of the documents whose own signs do not say what they are."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import get_args

from pydantic import BaseModel, ValidationError

from fsr_core.errors import FsrError, InterruptedRunError
from fsr_core.react.tools import Finished
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.settings import EXTRACTIVE
from fsr_core.text.words import search_words
from fsr_core.workspace.profiles.profile import PERIODIC, Genre, Profile
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

SOURCES_MOST = 25
OPENING = 800
"""Characters. A document of fewer passages than `PASSAGES_LEAST` is no more than its opening, and is left alone."""
PASSAGES_LEAST = 3
TOKENS_A_SOURCE = 400


class _Identity(BaseModel):
    id: str
    subject: str | None = ""
    kind: str | None = ""
    year: int | None = None
    title: str | None = ""


@contextmanager
def identifying(run: Run) -> Iterator[None]:
    """One call, beside the work that is done meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(_identify, run)
        yield
        done.result()


def is_unclear(source: Source) -> bool:
    profile = source.profile
    if profile.by != "signs" or source.format == "html" or source.passages < PASSAGES_LEAST or profile.kind == "paper":
        return False
    return not (profile.subject and profile.kind) or (profile.kind in PERIODIC and profile.year is None)


def _identify(run: Run) -> None:
    unclear = [source for source in run.workspace.sources.live() if source.filename and is_unclear(source)]
    if not unclear or (run.settings.helper or run.settings.writer) == EXTRACTIVE:
        return
    shown: dict[str, str] = {}

    def briefing(tokens: int) -> str:
        fitting = unclear[: min(SOURCES_MOST, max(tokens // TOKENS_A_SOURCE, 1))]
        shown.update((source.id, _opening(run.workspace, source)) for source in fitting)
        return "\n\n".join(f"## {id}\n{text}" for id, text in shown.items())

    # Whatever stops this call stops the research's own calls too, and they say why.
    with suppress(FsrError, InterruptedRunError):
        system = prompt("identify").replace("{kinds}", ", ".join(filter(None, get_args(Genre))))
        reply = converse(run, "helper", "identify", system, briefing, on_text=Finished, max_turns=1)
        said = {one.id: one for one in _identities(reply.value or "")}
        for source in (source for source in unclear if source.id in shown):
            identity = said.get(source.id, _Identity(id=source.id))
            run.workspace.sources.set_profile(source.id, _completed(source.profile, identity, shown[source.id]))


def _opening(workspace: Workspace, source: Source) -> str:
    passages = (item.passage for item in workspace.sources.passages(source.id)[:12])
    lines = dict.fromkeys(line for passage in passages for line in (passage.heading, passage.text))
    return "\n".join([source.filename, source.title, *filter(None, lines)])[:OPENING]


def _identities(reply: str) -> Iterator[_Identity]:
    for line in re.findall(r"\{[^{}]*\}", reply):
        with suppress(ValidationError):
            yield _Identity.model_validate_json(line)


def _completed(profile: Profile, said: _Identity, opening: str) -> Profile:
    """A title vouches for the names and years in a claim, so only what the document itself says is taken."""
    words = set(search_words(opening.replace("_", " ")))
    # A periodic kind dates the source's figures. Its name is English, so only an English document can bear it out.
    unfounded = (
        said.kind in PERIODIC and profile.language == "en" and words.isdisjoint(search_words(f"{said.kind} results"))
    )
    kind = profile.kind or (said.kind if said.kind in get_args(Genre) and not unfounded else "")

    def own(text: object, *also: str) -> str:
        line = " ".join(str(text or "").split())[:200]
        return line if set(search_words(line)) <= words.union(also) else ""

    year = int(own(said.year) or 0) if 1500 <= (said.year or 0) <= 2200 else 0
    return profile.model_copy(
        update={
            "title": own(said.title, *str(kind).split()) or profile.title,
            "subject": profile.subject or own(said.subject),
            "kind": kind,
            "period": profile.period.model_copy(update={"fiscal_year": profile.period.fiscal_year or year or None}),
            "by": "model",
        }
    )
