"""What has become of a cited passage since it was archived."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from fsr_core.citations.rules import check_claim
from fsr_core.citations.verdicts import Verdict
from fsr_core.workspace.sources import Archive, Evidence

_SAME_PASSAGE = 0.5


@dataclass(frozen=True)
class Change:
    was: Evidence
    now: Evidence | None
    """The passage that took its place. None when it has vanished."""


class Changes:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def of_passage(self, evidence: Evidence) -> Change | None:
        """None when the source's newest version still holds its text, wherever that has moved."""
        if (newest := self._newest(evidence)) is None:
            return None
        if _words(evidence.text) in _words(" ".join(item.text for item in newest)):
            return None
        matcher = SequenceMatcher(None, b=evidence.text.split(), autojunk=False)

        def likeness(item: Evidence) -> float:
            matcher.set_seq1(item.text.split())
            return matcher.ratio() if matcher.quick_ratio() >= _SAME_PASSAGE else 0

        closest = max(newest, key=likeness, default=None)
        return Change(evidence, closest if closest and likeness(closest) >= _SAME_PASSAGE else None)

    def of_claim(self, verdict: Verdict) -> list[Change]:
        """A quotation that the changed passage still holds word for word is not affected."""
        changes = list(filter(None, map(self.of_passage, verdict.evidence)))
        if changes and verdict.state == "verbatim":
            texts = {item.id: item.text for item in verdict.evidence}
            texts |= {change.was.id: change.now.text if change.now else "" for change in changes}
            if check_claim(verdict.claim, texts).verbatim:
                return []
        return changes

    def _newest(self, evidence: Evidence) -> list[Evidence] | None:
        """The passages of the source's newest version, or None when that is the one cited."""
        id = self._archive.newest_version(evidence.source.id)
        if self._archive.state(id).gone:
            return []
        return None if id == evidence.source.id else self._archive.passages(id)


def _words(text: str) -> str:
    return f" {' '.join(text.split())} "
