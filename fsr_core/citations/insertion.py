"""Putting a claim back into a text that has moved on."""

from fsr_core.citations.claims import Claim, split_claims
from fsr_core.workspace.tables import split_row


def insert_claim(text: str, claim: Claim, after: str) -> str:
    """Place it behind the claim whose text is `after`; first when that is empty, and last when that is gone."""
    claims = split_claims(text)
    before = next((other for other in claims if other.text == after), None)
    if before is None and claim.kind == "row":
        header = claim.context.rpartition("\n")[2]
        before = next((other for other in reversed(claims) if other.context.endswith(header)), None)
    if before and claim.kind == "row" and before.kind in ("row", "header"):
        # A header is followed by its line of dashes.
        at = _line_end(text, before.end if before.kind == "row" else _line_end(text, before.end) + 1)
        return f"{text[:at]}\n{claim.text}{text[at:]}"
    # A sentence that is set inside a quotation would pass for the source's words.
    quoted = before and text[text.rfind("\n", 0, before.start) + 1 :].lstrip().startswith(">")
    if before and claim.kind == before.kind == "sentence" and not quoted:
        return f"{text[: before.end]} {claim.text}{text[before.end :]}"
    return insert_block(text, _standing_alone(claim), after)


def insert_block(text: str, block: str, after: str) -> str:
    """Place whole lines behind the paragraph, list or table that holds the claim `after`."""
    before = next((claim for claim in split_claims(text) if claim.text == after), None)
    if before:
        at = found if (found := text.find("\n\n", before.end)) >= 0 else len(text)
    else:
        at = len(text) if after else 0
    return "\n\n".join(filter(None, [text[:at].rstrip(), block, text[at:].strip("\n")])) + "\n"


def _line_end(text: str, position: int) -> int:
    return found if (found := text.find("\n", position)) >= 0 else len(text)


def _standing_alone(claim: Claim) -> str:
    if claim.kind == "heading":
        return f"### {claim.text}"
    if claim.kind not in ("header", "row"):
        return claim.text
    caption, _, header = (claim.context or claim.text).rpartition("\n")
    table = f"{header}\n{'|---' * len(split_row(header))}|" + (f"\n{claim.text}" if claim.kind == "row" else "")
    return f"{caption}\n\n{table}".lstrip()
