"""Passages as a model sees them: under their source, with their ids, and with nothing long said twice."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from fsr_core.backbones.tokens import estimate_tokens
from fsr_core.research.agents.briefings import source_line
from fsr_core.text.sentences import sentences
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

_PADDING = re.compile(r"\|[| ]+$| ?\| ?", re.MULTILINE)
_SHORT_SENTENCE = 70


def within(evidence: Iterable[Evidence], tokens: int) -> list[Evidence]:
    """The first passages, up to `tokens`. At least one, and never a part of one."""
    kept: list[Evidence] = []
    for item in evidence:
        if (tokens := tokens - _size(item)) < 0 and kept:
            break
        kept.append(item)
    return kept


def beside(workspace: Workspace, evidence: Sequence[Evidence], tokens: int) -> list[Evidence]:
    """The passages on either side of these, up to `tokens`. Prose comes first, since it may qualify what they say."""
    ids = dict.fromkeys(f"{item.source.id}.{item.number + step}" for step in (1, -1) for item in evidence)
    found = (item for item in map(workspace.sources.evidence, ids) if item and item not in evidence)
    return within((item for item in sorted(found, key=lambda i: i.passage.is_table) if _size(item) <= tokens), tokens)


def paged(units: Iterable[Sequence[Evidence]], tokens: int, most: float = math.inf) -> list[list[Evidence]]:
    """Pages of up to `tokens`, each ending once it has `most` passages. A unit, such as a table, stays on one page
    unless it is longer than a page."""
    pages: list[list[Evidence]] = []
    left = 0
    for unit in units:
        if pages and (len(pages[-1]) >= most or sum(map(_size, unit)) > left):
            left = 0
        for item in unit:
            if _size(item) > left:
                pages.append([])
                left = tokens
            pages[-1].append(item)
            left -= _size(item)
    return pages


def _size(evidence: Evidence) -> int:
    return estimate_tokens(evidence.text) + 10


def compact(text: str) -> str:
    """Tables without the padding and the empty last cells that only cost tokens."""
    return _PADDING.sub("|", text)


def show(workspace: Workspace, evidence: Sequence[Evidence], said: dict[str, str] | None = None) -> str:
    """With `said`, which keeps the passage that first had each long sentence, no such sentence is shown twice."""
    ordered = sorted({item.id: item for item in evidence}.values(), key=lambda item: (item.source.number, item.number))
    lines = []
    for source, items in groupby(ordered, key=lambda item: item.source):
        lines.append(f"## {source_line(workspace, source)}")
        heading, table_top = source.title, ""
        for item in items:
            top, rule, rest = item.text.partition("\n|---")
            rows = rest.partition("\n")[2]
            if rule:
                text = f"(same table)\n{rows}" if top == table_top else f"{top}\n{rows}"
            else:
                text = item.text if said is None else _without_repeats(item, said)
            is_new = item.passage.heading != heading and not text.startswith(item.passage.heading)
            lines.append(f"[{item.id}] {f'({item.passage.heading}) ' * is_new}{compact(text)}")
            heading, table_top = item.passage.heading, top if rule else ""
    return "\n".join(lines)


def _without_repeats(item: Evidence, said: dict[str, str]) -> str:
    """Periodic reports and syndicated news say much the same, word for word."""

    def first_in(sentence: str) -> str:
        return said.setdefault(sentence.strip(), item.id) if len(sentence) > _SHORT_SENTENCE else item.id

    parts = [(one, first_in(one)) for line in item.text.splitlines(keepends=True) for one in sentences(line)]
    shown = ""
    for is_own, run in groupby(parts, key=lambda part: part[1] == item.id):
        texts, ids = zip(*run, strict=True)
        shown += "".join(texts) if is_own else f"(repeats words of {', '.join(dict.fromkeys(ids))}) "
    return shown.rstrip()
