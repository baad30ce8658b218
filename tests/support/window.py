"""A knowledge base many times the window, built by a scripted model that copies long pages into notes."""

import re
from collections import Counter
from dataclasses import dataclass, field
from string import ascii_lowercase

from fsr_core.workspace.workspace import Workspace
from tests.support.model_server import Answer
from tests.support.researches import world
from tests.support.scripted import Scripted, block, paragraphs, passage_sentences
from tests.support.site import article


def long_page(subject, number, count):
    lines = (
        f"The brokers reported that lot {n} of {subject}, which came down from the hill estates during the rains, "
        f"was bought by an overseas blender for ${n * 7 + number},250 after unusually keen bidding. "
        for n in range(count * 3)
    )
    return article(f"{subject} lots {number}", *map("".join, zip(*[lines] * 3, strict=True)))


@dataclass
class Thorough(Scripted):
    """Copies a long source into notes, a page a turn."""

    pages: int = 10
    written: Counter = field(default_factory=Counter)

    def gather(self, conversation):
        subject = self.note(conversation)[0]
        source = re.search(r"^## (S\d+)", block(conversation.briefing, "opening_searches"), re.MULTILINE)[1]
        calls = []
        if conversation.turn:
            self.written[subject] += 1
            text = paragraphs(passage_sentences(conversation.last[-1]))
            calls.append(("write_note", {"name": f"part-{self.written[subject]}", "text": f"# Lots\n\n{text}"}))
        more = ("read_file", {"name": source, "page": self.written[subject] + 1})
        return Answer(calls=[*calls, more if self.written[subject] < self.pages else ("finish", {})])


@dataclass(frozen=True)
class Measured:
    workspace: Workspace
    knowledge_tokens: int
    largest_request: int
    """Input and the output limit together."""
    pointers: int
    """Requests in which an old result had given way to a pointer."""


def build_and_write(window, subjects, pages):
    names = [f"crop{letter}" for letter in ascii_lowercase[:subjects]]
    rounds = tuple(tuple(names[n : n + 8]) for n in range(0, subjects, 8))
    site = {f"/{name}": long_page(name, n, pages * 20) for n, name in enumerate(names)}
    with world(Thorough(rounds, pages=pages), site) as the:
        workspace = the.finished(window=window, rounds=len(rounds), max_tokens=10**8)
    return Measured(
        workspace,
        knowledge_tokens=sum(len(workspace.files.read(note).text) for note in workspace.notes()) // 4,
        largest_request=max(request.input_tokens + request.max_output for request in the.model.requests),
        pointers=sum("Removed to make room" in str(request.messages) for request in the.model.requests),
    )
