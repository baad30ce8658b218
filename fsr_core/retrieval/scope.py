"""The first step of a search: which sources a question is about."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from fsr_core.retrieval.period_fit import LIKELY, POSSIBLE, UNLIKELY, AskedPeriod, is_report
from fsr_core.retrieval.questions import LATEST
from fsr_core.retrieval.subjects import Subject, ending, named_in, subjects_of
from fsr_core.text.words import search_words
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

_OFTEN = 0.1
"""A source is also about a name that stands in this share of its passages."""


@dataclass(frozen=True)
class SourceFilter:
    """Limits that a caller sets. Each is in the words that a person would use, such as `Acme` or `Q2 2023`."""

    ids: Collection[str] | None = None
    subject: str = ""
    period: str = ""
    kind: str = ""


ANY_SOURCE = SourceFilter()


@dataclass(frozen=True)
class SubjectSources:
    name: str
    """Empty when the question names no subject."""
    fits: dict[Source, float]
    """The best fit first, at 1."""
    named_as: tuple[str, ...] = ()
    """The question's words for the subject."""
    all_its_own: bool = False
    has_period: bool = True
    """False when all are reports on other periods than the one asked about."""


@dataclass(frozen=True)
class Scope:
    groups: tuple[SubjectSources, ...]
    period: AskedPeriod
    among: int
    """How many sources there were to choose from."""

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(dict.fromkeys(source for group in self.groups for source in group.fits))

    @property
    def subjects(self) -> list[str]:
        return [group.name for group in self.groups if group.name]

    def __str__(self) -> str:
        """Such as `Acme, 2023: 3 of 87 sources`. Empty when it was not narrowed."""
        asked = ", ".join(filter(None, [*self.subjects, str(self.period)]))
        if not asked or len(self.sources) == self.among:
            return ""
        of_nobody = sum(not source.profile.subject for source in self.sources) if self.subjects else 0
        own = f"{asked}: {len(self.sources) - of_nobody} of {self.among} sources"
        return own + f", and {of_nobody} about nobody in particular" * bool(of_nobody)


def scope_of(workspace: Workspace, text: str, only: SourceFilter = ANY_SOURCE) -> Scope:
    """A filter leaves out what does not meet it. A subject or period in the text narrows only if a source has it."""
    sources = _filtered(workspace, only)
    named = named_in(text, subjects_of(sources), workspace.index)
    groups = [_about(workspace, subject, words, sources) for subject, words in named.items()]
    groups = groups or [SubjectSources("", dict.fromkeys(sources, 1))]
    period = _period(only.period, sources) or _period(text, (source for group in groups for source in group.fits))
    return Scope(tuple(_weighed(group, period, f"{text} {only.period}") for group in groups), period, len(sources))


def is_about(source: Source, mentions: dict[str, int]) -> bool:
    """`mentions` is what the index counts for a name."""
    return mentions.get(source.id, 0) >= max(_OFTEN * source.passages, 1)


def _filtered(workspace: Workspace, only: SourceFilter) -> list[Source]:
    archive = workspace.sources
    sources = archive.live() if only.ids is None else list(filter(None, map(archive.get, only.ids)))
    if only.subject:
        # The filter is a name for certain, however it is written.
        named = named_in(only.subject.upper(), subjects_of(sources), workspace.index)
        own, mentions = {s for subject in named for s in subject.sources}, workspace.index.mentions(only.subject)
        others = (source for source in sources if not (own and source.profile.subject))
        about = own.union(source for source in others if is_about(source, mentions))
        sources = [source for source in sources if source in about]
    if only.kind:
        sources = [source for source in sources if set(search_words(only.kind)) <= set(_kind_words(source))]
    if period := _period(only.period, sources):
        fits = {source: period.fit(source.profile) for source in sources if source.profile.year}
        within = {source for source in fits if source.profile.year in period.years and not period.quarter}
        sources = [source for source in fits if fits[source] > LIKELY or source in within]
    return sources


def _period(text: str, sources: Iterable[Source]) -> AskedPeriod:
    return AskedPeriod.of(text, max((source.profile.year or 0 for source in sources), default=0))


def _kind_words(source: Source) -> list[str]:
    profile = source.profile
    return search_words(f"{profile.kind} {profile.form} {profile.form.replace('-', '')} {source.format}")


def _about(workspace: Workspace, subject: Subject, words: Sequence[str], sources: Sequence[Source]) -> SubjectSources:
    """Its own sources, and those that keep naming it. A source about nobody in particular may still bear on it."""
    fits = dict.fromkeys(subject.sources, 1.0)
    others = [source for source in sources if source not in fits]
    mentions = workspace.index.mentions(*subject.names) if others else {}
    fits |= {s: UNLIKELY for s in others if not s.profile.subject}
    fits |= {s: POSSIBLE if s.profile.subject else 1 for s in others if is_about(s, mentions)}
    return SubjectSources(subject.name, fits, tuple(words), len(fits) == len(subject.sources))


def _weighed(group: SubjectSources, period: AskedPeriod, text: str) -> SubjectSources:
    reports = {source for source in group.fits if is_report(source.profile)}
    has_period = not (period and reports) or any(
        period.is_in(source.profile)
        or (source not in reports and group.fits[source] == 1 and not source.profile.subject)
        for source in group.fits
    )
    newest = {s.profile.subject: ending(s) for s in sorted(reports, key=ending)}
    older = {source for source in reports if ending(source) < newest[source.profile.subject]}
    said = text.casefold().replace("-", "")
    kinds = {source: filter(None, (source.profile.kind, source.profile.form)) for source in reports}
    of_kind = {source for source in reports if any(kind.casefold().replace("-", "") in said for kind in kinds[source])}

    def fit(source: Source) -> float:
        if period:
            timely = period.fit(source.profile)
        else:
            timely = 1 if source not in older else UNLIKELY if LATEST.search(text) else 0.95
        return group.fits[source] * timely * (1 if source in of_kind or not of_kind else LIKELY)

    fits = {source: value for source in group.fits if (value := fit(source))} or group.fits
    best = max(fits.values(), default=1)
    fits = {source: fits[source] / best for source in sorted(fits, key=lambda source: -fits[source])}
    return replace(group, fits=fits, has_period=has_period)
