"""The subjects and periods of a question that no source covers."""

from dataclasses import dataclass

from fsr_core.retrieval.period_fit import years_of
from fsr_core.retrieval.questions import proper_names, without_instructions
from fsr_core.retrieval.scope import Scope, is_about
from fsr_core.text.periods import named
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class Coverage:
    scope: Scope
    unknown: tuple[str, ...]
    """Names in the question that no source is about."""
    has_subject: bool
    """False when the question names something, and no source is about anything that it names."""

    def admits(self, evidence: Evidence) -> bool:
        """Where the subject or the period is not covered, only a passage that itself names it can bear on it."""
        text = f"{evidence.passage.heading} {evidence.text}"
        if not (self.has_subject or any(name.casefold() in text.casefold() for name in self.unknown)):
            return False
        timely = any(group.has_period for group in self.scope.groups if evidence.source in group.fits)
        return timely or not named(text, "year").isdisjoint(self.scope.period.years)

    def __str__(self) -> str:
        """In sentences for the analyst. Empty when all is covered."""
        lines = [f"No source is about {' or '.join(self.unknown)}."] if self.unknown else []
        for group in self.scope.groups:
            if not group.has_period and self.has_subject:
                whose = f" on {group.name}" if group.name else ""
                lines.append(f"No source{whose} covers {self.scope.period}. They are for {years_of(group.fits)}.")
        return " ".join(lines)


def coverage_of(workspace: Workspace, text: str, scope: Scope) -> Coverage:
    said = " ".join(words for group in scope.groups for words in group.named_as)
    names = [name for name in proper_names(without_instructions(text)) if not set(name.split()) & set(said.split())]

    def is_known(name: str) -> bool:
        """Beside a subject, a name may be that of a product or a rival, which one mention covers."""
        parts = (workspace.index.mentions(part) for part in dict.fromkeys([name, *name.split()]))
        if scope.subjects:
            return any(source.id in mentions for mentions in parts for source in scope.sources)
        return any(is_about(source, mentions) for mentions in parts for source in scope.sources)

    unknown = tuple(name for name in names if not is_known(name))
    return Coverage(scope, unknown, bool(scope.subjects) or len(unknown) < len(names) or not names)
