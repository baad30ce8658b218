"""Leaving out what failed: a sentence, a row or a single cell, and with it the remarks about it."""

import re
from collections.abc import Sequence

from fsr_core.citations.claims import SOURCE_LINE, Claim, split_claims
from fsr_core.citations.markers import cited_ids, strip_citations
from fsr_core.citations.removal import remove_claims
from fsr_core.citations.rules.claimed import claimed_facts
from fsr_core.citations.rules.words import pattern, terms
from fsr_core.citations.verdicts import Verdict
from fsr_core.workspace.tables import join_row, split_row

LEFT_BEHIND = "It is about a part of a table that was left out."
_OF_A_TABLE = pattern("of_a_table")
_NOTE_MARK = re.compile(r"[†‡§¹²³⁴ᵃᵇᶜ]|(?<![*\w])\\\*|(?<=[^\s*])\\?\*(?=\s*$)|\([a-e]\)|\^\w")


def rest_of_row(verdict: Verdict) -> str:
    """A row with its failed cells empty. Nothing when it fails as a whole, or has no other figure to show."""
    claim, failed = verdict.claim, verdict.failed_cells
    if not failed or all(fact.position in (0, *failed) for fact in claimed_facts(claim)):
        return ""
    cells = list(split_row(claim.text))
    rest = ["" if n in failed else cell for n, cell in enumerate(cells)]
    # A citation in the last cell often covers those before it.
    needed = {each.source for each in verdict.located if each.position not in failed} - set(cited_ids(" ".join(rest)))
    if moved := [id for n in failed for id in cited_ids(cells[n]) if id in needed]:
        rest[0] += f" [{', '.join(dict.fromkeys(moved))}]"
    return join_row(rest)


def row_left_of(row: Claim, text: str) -> Claim | None:
    """The row of a text that is this one with some cells empty."""
    ours = split_row(strip_citations(row.text))
    for other in (other for other in split_claims(text) if other.kind == "row" and other.context == row.context):
        theirs = split_row(strip_citations(other.text))
        if len(ours) == len(theirs) and ours != theirs and all(b in ("", a) for a, b in zip(ours, theirs, strict=True)):
            return other
    return None


def with_cells_emptied(text: str, verdicts: Sequence[Verdict]) -> str:
    for verdict in sorted(verdicts, key=lambda verdict: -verdict.claim.start):
        if rest := rest_of_row(verdict):
            text = text[: verdict.claim.start] + rest + text[verdict.claim.end :]
    return text


def remarks_on(text: str, row: Claim, cells: Sequence[int] = ()) -> list[Claim]:
    """The notes and uncited sentences that would be left without their subject if a row went, or only these cells."""
    if row.kind != "row":
        return []
    claims, own = split_claims(text), [strip_citations(cell) for cell in split_row(row.text)]
    header = split_row(strip_citations(row.context).rpartition("\n")[2])
    label = terms(re.sub(r"\(.*?\)", "", own[0]))
    subjects = [label | terms(header[n]) for n in cells if n < len(header)] if cells else [label] * bool(label)
    going = [own[n] for n in cells] if cells else own
    others = [claim for claim in claims if claim.start != row.start]
    staying = [cell for claim in others if claim.kind in ("row", "header") for cell in split_row(claim.text)]
    marks = _marks(going) - _marks(staying)
    is_last_row = not cells and not any(claim.kind == "row" for claim in others)

    def is_about(claim: Claim) -> bool:
        return any(subject <= terms(strip_citations(claim.text)) for subject in subjects)

    is_still_told = any(is_about(c) for c in others if c.kind == "row" or (c.kind == "sentence" and c.ids))

    def is_remark(claim: Claim) -> bool:
        words = strip_citations(claim.text)
        if any(words.lstrip("*_ ").startswith(mark) or f" {mark}" in words for mark in marks if mark != "*"):
            return True
        if "*" in marks and re.match(r"\\\*|\* ", words.lstrip("_")):
            return True
        is_note = claim.kind == "caption" and claim.start > row.start and claim.text in row.context
        if is_note or SOURCE_LINE.match(words) or _OF_A_TABLE.search(words):
            return is_about(claim) or (is_last_row and not claim.ids)
        return claim.kind == "sentence" and not claim.ids and is_about(claim) and not is_still_told

    return [claim for claim in others if claim.kind in ("sentence", "caption") and is_remark(claim)]


def _marks(cells: Sequence[str]) -> set[str]:
    return {
        mark.lstrip("\\")
        for cell in cells
        if not cell.startswith("*")
        for mark in _NOTE_MARK.findall(strip_citations(cell))
    }


def without(text: str, failed: Sequence[Verdict]) -> tuple[str, list[Claim]]:
    """The text without these claims or their failed cells, and the remarks that went with them."""
    cells = {verdict.claim.start: verdict.failed_cells if rest_of_row(verdict) else () for verdict in failed}
    remarks = {c: None for v in failed for c in remarks_on(text, v.claim, cells[v.claim.start]) if c.start not in cells}
    rests = {verdict.claim.text: rest for verdict in failed if (rest := rest_of_row(verdict))}
    text = remove_claims(text, [*remarks, *(verdict.claim for verdict in failed if not cells[verdict.claim.start])])
    for row, rest in rests.items():
        text = text.replace(row, rest, 1)
    return text, list(remarks)
