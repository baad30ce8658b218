"""Why a section is written again, in words for the writer and for the analyst."""

from collections.abc import Sequence

from fsr_core.citations.markers import strip_citations
from fsr_core.research.updates.out_of_date.differences import Differences, Statement

KEEP_THE_REST = (
    "Copy every other sentence word for word. One that is new or changed is taken only if it cites the new or changed "
    "evidence, so do not delete a sentence that this makes untrue: correct it, and cite that evidence."
)
STRUCK = (
    "A source was struck, and every sentence and table that cited it has been taken out. Drop what only followed from "
    "those. Fill the gaps from the other sources: a passage that the text no longer cites counts as new evidence."
)
_MOST_SHOWN = 60


def for_the_writer(differences: Differences) -> str:
    lines = [
        f"The evidence for this has changed, so correct it from {_cite(one.now)}: {strip_citations(one.claim)}"
        if one.now
        else f"The evidence for this is gone, so drop it: {strip_citations(one.claim)}"
        for one in differences.outdated
    ]
    lines += _listed("This is new in what you write from. Work it in where it matters:", differences.added)
    lines += _listed(
        "This is no longer in what you write from. Drop what rests on it:", differences.removed, cite=False
    )
    if differences.struck:
        lines.append(STRUCK)
    if differences.anew or differences.instructions:
        return "\n".join([*differences.instructions, *lines])
    return "\n".join([*lines, KEEP_THE_REST] if lines else [])


def for_the_analyst(differences: Differences, *, is_new: bool) -> tuple[str, ...]:
    """Changed and new passages are listed apart, with their citations."""
    if differences.anew:
        return ("A new section, for notes that fit no other." if is_new else "Written to its entry in the outline.",)
    lines = [f"Instruction: {strip_citations(text)}" for text in differences.instructions]
    lines += [f"{id} was struck." for id in sorted(differences.struck)]
    lines += [f"{id} may be cited again." for id in sorted(differences.restored)]
    if not (lines or differences.outdated or differences.new_passages):
        lines.append("The notes, tables or sections that it is written from have changed.")
    return tuple(lines)


def _listed(lead: str, statements: Sequence[Statement], *, cite: bool = True) -> list[str]:
    lines = [f"- {one.words} {_cite(one.ids) if cite and one.ids else ''}".strip() for one in statements[:_MOST_SHOWN]]
    if rest := dict.fromkeys(id for one in statements[_MOST_SHOWN:] for id in one.ids if cite):
        lines.append(f"- and what the notes say from {_cite(list(rest))}")
    return [lead, *lines] if lines else []


def _cite(ids: Sequence[str]) -> str:
    return f"[{', '.join(ids)}]"
