"""What code adds to a section for every download to carry: table numbers, and marks on outdated claims."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fsr_core.citations.claims import LABEL, SOURCE_LINE, Claim
from fsr_core.citations.verdicts import Verdict

_FIRST_CELL = re.compile(r"\|?+(?:\\.|[^|])*?(?= *\|)")


def can_be_numbered(text: str, verdicts: Sequence[Verdict]) -> bool:
    """Whether each table has an italic caption with no number of its own. A workbook counts them all."""
    return None not in _caption_starts(text, verdicts)


def numbered(text: str, verdicts: Sequence[Verdict], labels: Iterator[str]) -> tuple[str, tuple[Verdict, ...]]:
    """With the next label before each caption. Sections are written apart and can be moved, so code gives them."""
    places = (place for place in _caption_starts(text, verdicts) if place is not None)
    return _with_words(text, verdicts, {place: f"**{next(labels)}** " for place in places})


def marked_if_outdated(text: str, verdicts: Sequence[Verdict], label: str) -> tuple[str, tuple[Verdict, ...]]:
    """With the label after each sentence whose source has changed, and in the first cell of each such row."""

    def place(claim: Claim) -> int:
        cell = _FIRST_CELL.match(claim.text) if claim.kind == "row" else None
        return claim.start + cell.end() if cell else claim.end

    outdated = (v.claim for v in verdicts if v.outdated and v.claim.kind not in ("header", "code"))
    return _with_words(text, verdicts, {place(claim): f" {label}" for claim in outdated})


def _with_words(text: str, verdicts: Sequence[Verdict], added: Mapping[int, str]) -> tuple[str, tuple[Verdict, ...]]:
    """The text with words added at these places, and its verdicts with their claims moved along."""
    for place in sorted(added, reverse=True):
        text = text[:place] + added[place] + text[place:]

    def moved(claim: Claim) -> Claim:
        start = claim.start + sum(len(words) for place, words in added.items() if place <= claim.start)
        end = claim.end + sum(len(words) for place, words in added.items() if place < claim.end)
        is_longer = end - start > claim.end - claim.start
        return replace(claim, start=start, end=end, text=text[start:end] if is_longer else claim.text)

    return text, tuple(replace(v, claim=moved(v.claim)) for v in verdicts) if added else tuple(verdicts)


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
