"""Numbers for a report's captioned tables. Sections are written apart and can be moved, so code gives them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from fsr_core.citations.claims import LABEL
from fsr_core.citations.verdicts import Verdict


def has_own_numbers(verdicts: Sequence[Verdict]) -> bool:
    return any(verdict.claim.kind == "caption" and LABEL.match(verdict.claim.text) for verdict in verdicts)


def numbered(text: str, verdicts: Sequence[Verdict], labels: Iterator[str]) -> tuple[str, tuple[Verdict, ...]]:
    """The text with the next label before each italic caption, and its verdicts with their claims moved along."""
    runs = [list(run) for _, run in groupby((v.claim for v in verdicts), key=lambda claim: claim.kind)]
    captions = (one for one, following in pairwise(runs) if following[0].kind == "header")
    # A note under one table may stand right above the next one's caption.
    starts = (text.rfind("\n\n", 0, run[-1].start) for run in captions if run[0].kind == "caption")
    places = [place for start in starts if text[(place := start + 2 if start >= 0 else 0)] in "*_"]
    added = {place: f"**{next(labels)}** " for place in places}
    for place, label in reversed(added.items()):
        text = text[:place] + label + text[place:]

    def moved(verdict: Verdict) -> Verdict:
        claim = verdict.claim
        shift = sum(len(label) for place, label in added.items() if place <= claim.start)
        return replace(verdict, claim=replace(claim, start=claim.start + shift, end=claim.end + shift))

    return text, tuple(map(moved, verdicts))
