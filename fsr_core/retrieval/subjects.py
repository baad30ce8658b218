"""Whom the sources are about, and which of those subjects a question names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from fsr_core.text.words import CJK, FUNCTION_WORDS
from fsr_core.workspace.index import Index
from fsr_core.workspace.source_file import Source

_LONGEST_NAME = 12
"""Words, or Chinese characters."""
_WORD = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")


@dataclass(eq=False)
class Subject:
    sources: list[Source] = field(default_factory=list)
    """The newest first."""

    @property
    def name(self) -> str:
        return self.sources[0].profile.short_name

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for s in self.sources for name in (*s.profile.names, s.profile.subject)))

    @property
    def tickers(self) -> list[str]:
        return list(dict.fromkeys(ticker for source in self.sources for ticker in source.profile.tickers))


def ending(source: Source) -> str:
    """An ISO date, or the start of one, by which to put sources in order of time."""
    profile = source.profile
    return str(profile.period.end or profile.published or profile.year or "")


def subjects_of(sources: Sequence[Source]) -> list[Subject]:
    """Sources that share a name or a ticker have one subject, so a company is still itself after a change of name."""
    by_key: dict[str, Subject] = {}
    for source in (source for source in sources if source.profile.subject):
        profile = source.profile
        keys = [*map(_squeezed, (profile.subject, *profile.names)), *(f"${ticker}" for ticker in profile.tickers)]
        subject, *same = dict.fromkeys(by_key[key] for key in keys if key in by_key) or [Subject()]
        subject.sources += [source, *(one for other in same for one in other.sources)]
        by_key |= dict.fromkeys([*keys, *(key for key in by_key if by_key[key] in same)] if same else keys, subject)
    subjects = list(dict.fromkeys(by_key.values()))
    for subject in subjects:
        subject.sources.sort(key=ending, reverse=True)
    return subjects


def named_in(text: str, subjects: Sequence[Subject], index: Index) -> dict[Subject, list[str]]:
    """The subjects that a text names, in its order, each with the words that name it."""
    whole = {_squeezed(name): subject for subject in subjects for name in subject.names}
    tickers = {ticker: subject for subject in subjects for ticker in subject.tickers}
    starts: dict[str, list[Subject]] = {}
    for subject in subjects:
        for start in {*(name.split()[0] for name in subject.names), *subject.tickers}:
            starts.setdefault(_squeezed(start), []).append(subject)
    found: dict[Subject, list[str]] = {}
    taken = 0
    for first, written in _runs(text):
        key = _squeezed(written)
        if first < taken or len(key) < 2 or key in FUNCTION_WORDS:
            continue
        sure = tickers.get(written) or (None if written.islower() else whole.get(key))
        maybe = [whole[key]] if key in whole else starts.get(key, [])
        is_name = not sure and maybe and _is_used_as_name(written, maybe, subjects, index)
        for subject in [sure] if sure else maybe if is_name else []:
            found.setdefault(subject, []).append(written)
            taken = first + len(written)
    return found


def _runs(text: str) -> Iterator[tuple[int, str]]:
    """Every run of a few words, with where it starts. The longest from each place comes first."""
    words = list(_WORD.finditer(text))
    for n, first in enumerate(words):
        for last in reversed(words[n : n + _LONGEST_NAME]):
            yield first.start(), text[first.start() : last.end()]


def _is_used_as_name(words: str, meant: Sequence[Subject], subjects: Sequence[Subject], index: Index) -> bool:
    """Whether the others' sources use it for nothing else, as with "nike", but not "target" or "American"."""
    others = [source.id for other in subjects if other not in meant for source in other.sources]
    sample = "\n".join(match.evidence.text for match in index.passages(words, sources=others or None, every_word=True))
    names = tuple(name.casefold() for subject in meant for name in subject.names)
    uses = list(re.finditer(rf"(?<![\w./@]){re.escape(words)}\b(?!\.\w)", sample, re.IGNORECASE))
    stray = [use for use in uses if use[0].islower() or not sample[use.start() :][:200].casefold().startswith(names)]
    return len(stray) <= len(uses) / 10


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())
