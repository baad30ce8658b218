"""What cannot stand once claims have gone: inferences from them, and the headings and titles that led into them."""

import re
from collections.abc import Collection, Iterable, Iterator

from fsr_core.citations.claims import Claim, blocks_of, claims_citing, split_claims
from fsr_core.citations.markers import cited_ids
from fsr_core.citations.removal import remove_claims

TITLE, SUBTITLE = 7, 8
"""The levels of a line in bold and of one in italics, below Markdown's six of headings."""


def lead_level(block: str) -> int:
    """0 for a block that says something itself."""
    block = block.strip()
    if "\n" in block or cited_ids(block):
        return 0
    if heading := re.match(r"#{1,6}(?= )", block):
        return len(heading[0])
    if not re.match(r"\*+\S", block) or re.search(r"[.!?。！？]$|^\*+[^*]+[.!?。！？]\*+$", block):
        return 0
    return TITLE if block.startswith("**") else SUBTITLE


def resting_on(text: str, sources: Collection[str]) -> list[Claim]:
    """The claims that cite these sources, and the uncited sentences that are left without their premises.

    A sentence rests on the cited one before it in its paragraph. An opening one rests on all that follow it there,
    and a paragraph that cites nothing rests on the whole text.
    """
    if not (citing := set(claims_citing(text, sources))):
        return []
    claims, gone = split_claims(text), {claim.start for claim in citing}
    cited = [claim for claim in claims if claim.ids]
    for block in (block for block in blocks_of(text) if block.kind == "sentence"):
        premises = [claim for claim in block.claims if claim.ids] or cited
        for claim in block.claims:
            if claim.ids:
                premises = [claim]
            elif all(premise.start in gone for premise in premises) and "<!--" not in claim.text:
                gone.add(claim.start)
    return [claim for claim in claims if claim.start in gone]


def remove_with_leads(text: str, claims: Iterable[Claim]) -> str:
    """Delete claims, and the leads that are left with nothing under them. A note keeps its title."""
    if not (claims := list(claims)):
        return text
    bare_before = {block for block, is_bare in _blocks(text) if is_bare}
    kept = [block for block, is_bare in _blocks(remove_claims(text, claims)) if not is_bare or block in bare_before]
    return "\n\n".join(reversed(kept)) + "\n" if kept else ""


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """From the last to the first, and whether each is a lead with nothing under it."""
    following = 1  # the level of the next block that stays; the end of the text closes every lead
    for block in filter(str.strip, reversed(re.split(r"\n[ \t]*\n", text.strip("\n")))):
        level = lead_level(block)
        is_bare = level > 1 and 0 < following <= level
        following = following if is_bare else level
        yield block, is_bare
