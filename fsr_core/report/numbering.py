"""Numbers for a report's tables. Sections are written apart and can be moved, so code gives them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fsr_core.citations.claims import LABEL, SOURCE_LINE
from fsr_core.citations.verdicts import Verdict


def can_be_numbered(text: str, verdicts: Sequence[Verdict]) -> bool:
    """Whether each table has an italic caption with no number of its own. A workbook counts them all."""
    return None not in _caption_starts(text, verdicts)


def numbered(text: str, verdicts: Sequence[Verdict], labels: Iterator[str]) -> tuple[str, tuple[Verdict, ...]]:
    """The text with the next label before each caption, and its verdicts with their claims moved along."""
    added = {place: f"**{next(labels)}** " for place in _caption_starts(text, verdicts) if place is not None}
    for place, label in reversed(added.items()):
        text = text[:place] + label + text[place:]

    def moved(verdict: Verdict) -> Verdict:
        claim = verdict.claim
        shift = sum(len(label) for place, label in added.items() if place <= claim.start)
        return replace(verdict, claim=replace(claim, start=claim.start + shift, end=claim.end + shift))

    return text, tuple(map(moved, verdicts))


def _caption_starts(text: str, verdicts: Sequence[Verdict]) -> Iterator[int | None]:
    caption, before = None, None
    for claim in (verdict.claim for verdict in verdicts):
        if claim.kind == "header":
            words = caption.text if caption else ""
            fits = words.startswith(("*", "_")) and not LABEL.match(words) and not SOURCE_LINE.match(words)
            yield caption.start if caption and fits else None
        if claim.kind != "caption":
            caption = None
        elif not caption or (before and text.count("\n", before.end, claim.start) > 1):
            caption = claim  # The first sentence of its paragraph.
        before = claim
