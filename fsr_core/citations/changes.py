"""What has become of a cited passage since it was archived."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from fsr_core.citations.markers import source_of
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
    """For one look at an archive: it remembers what it has compared."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._compared: dict[str, tuple[Evidence | None, bool]] = {}

    def of_passage(self, evidence: Evidence) -> Change | None:
        """None when the source's newest version still holds its text, wherever that has moved."""
        now, is_same = self._compare(evidence)
        return None if is_same else Change(evidence, now)

    def current_id(self, id: str) -> str:
        """Where a passage stands in its source's newest version, changed or not. Its own id if it has vanished."""
        source = source_of(id)
        evidence = self._archive.evidence(id) if self._archive.newest_version(source) != source else None
        return (self._compare(evidence)[0] or evidence).id if evidence else id

    def of_claim(self, verdict: Verdict) -> list[Change]:
        """A quotation that the changed passage still holds word for word is not affected."""
        changes = list(filter(None, map(self.of_passage, verdict.evidence)))
        if changes and verdict.state == "verbatim":
            texts = {item.id: item.text for item in verdict.evidence}
            texts |= {change.was.id: change.now.text if change.now else "" for change in changes}
            if check_claim(verdict.claim, texts).verbatim:
                return []
        return changes

    def _compare(self, evidence: Evidence) -> tuple[Evidence | None, bool]:
        newest = self._archive.newest_version(evidence.source.id)
        if newest == evidence.source.id:
            return evidence, True
        if evidence.id not in self._compared:
            passages = self._archive.passages(newest)
            place, is_same = _counterpart(evidence.text, tuple(item.text for item in passages))
            self._compared[evidence.id] = None if place is None else passages[place], is_same
        return self._compared[evidence.id]


@lru_cache(maxsize=1024)
def _counterpart(text: str, passages: tuple[str, ...]) -> tuple[int | None, bool]:
    """The place of the passage most like it, and whether its text is still there."""
    words = _words(text)
    if same := [n for n, passage in enumerate(passages) if words in _words(passage)]:
        return same[0], True
    matcher = SequenceMatcher(None, b=text.split(), autojunk=False)

    def likeness(place: int) -> float:
        matcher.set_seq1(passages[place].split())
        return matcher.ratio() if matcher.quick_ratio() >= _SAME_PASSAGE else 0

    closest = max(range(len(passages)), key=likeness, default=None)
    is_alike = closest is not None and likeness(closest) >= _SAME_PASSAGE
    return closest if is_alike else None, words in _words(" ".join(passages))


def _words(text: str) -> str:
    return f" {' '.join(text.split())} "
