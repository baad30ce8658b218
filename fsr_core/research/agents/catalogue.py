"""What the sources are, and what is in one of them, in few tokens."""

from collections import Counter
from collections.abc import Sequence

from fsr_core.backbones.tokens import estimate_tokens
from fsr_core.research.agents.briefings import listing, source_line
from fsr_core.retrieval.contents import sections_of
from fsr_core.retrieval.period_fit import is_report, years_of
from fsr_core.retrieval.subjects import Subject, subjects_of
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace


def catalogue(workspace: Workspace, tokens: int, sources: Sequence[Source] | None = None) -> str:
    """The live sources, or the given ones, by subject. If they do not fit, each subject's are only counted."""
    sources = workspace.sources.live() if sources is None else sources
    subjects = subjects_of(sources)
    others = [source_line(workspace, source) for source in sources if not source.profile.subject]
    lines = [f"{_names(one)}: {'; '.join(map(_entry, reversed(one.sources)))}" for one in subjects] + others
    if estimate_tokens("\n".join(lines)) + len(lines) > tokens:
        lines = [
            f"In all: {_counted(sources)}",
            *(f"{_names(one)}: {_counted(one.sources)}" for one in subjects),
            *others,
        ]
    return listing(lines, tokens)


def contents(workspace: Workspace, source: Source) -> str:
    """A line a heading, with the passages under it."""
    lines = [source_line(workspace, source)]
    for section in sections_of(workspace.sources, source.id):
        first, last = section.passages[0], section.passages[-1]
        span = first.id if first is last else f"{first.id}-{last.number}"
        tables = " (table)" * any(item.passage.is_table for item in section.passages)
        lines.append(f"{span} {section.heading[:100] or '(no heading)'}{tables}")
    return "\n".join(lines)


def _names(subject: Subject) -> str:
    others = dict.fromkeys([*subject.tickers, *(source.profile.short_name for source in subject.sources)])
    also = ", ".join(name for name in others if name != subject.name)
    return f"{subject.name} ({also})" if also else subject.name


def _entry(source: Source) -> str:
    profile = source.profile
    if is_report(profile):
        return f"{source.id} {profile.kind or profile.form or 'report'} {profile.period}"
    return " ".join(filter(None, [source.id, profile.kind if profile.form else source.title[:100], profile.published]))


def _counted(sources: Sequence[Source]) -> str:
    kinds = Counter(source.profile.kind or "other" for source in sources)
    return ", ".join(filter(None, [*(f"{count} {kind}" for kind, count in kinds.most_common()), years_of(sources)]))
