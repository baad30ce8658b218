"""A mark in the text beside each claim whose source has changed, so that every download carries it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fsr_core.citations.verdicts import Verdict


def marked(text: str, verdicts: Sequence[Verdict], label: str) -> tuple[str, tuple[Verdict, ...]]:
    """The text with the label after each such sentence and in the first cell of each such row, and its verdicts."""
    moved, shift = [], 0
    for verdict in verdicts:
        claim = replace(verdict.claim, start=verdict.claim.start + shift, end=verdict.claim.end + shift)
        if verdict.outdated and claim.kind not in ("header", "code"):
            cell = re.match(r"\|?+(?:\\.|[^|])*?(?= *\|)", claim.text) if claim.kind == "row" else None
            at = claim.start + cell.end() if cell else claim.end
            text, shift = f"{text[:at]} {label}{text[at:]}", shift + len(label) + 1
            if cell:
                end = claim.end + len(label) + 1
                claim = replace(claim, end=end, text=text[claim.start : end])
        moved.append(replace(verdict, claim=claim))
    return text, tuple(moved)
