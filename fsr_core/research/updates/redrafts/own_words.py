"""What the analyst has written in the notes. A digest cannot reword it, so it carries it over as it is."""

from fsr_core.citations.authorship import Authorship
from fsr_core.citations.markers import cited_ids
from fsr_core.report.composition import report_labels
from fsr_core.research.updates.out_of_date.standing import Standing
from fsr_core.research.updates.redrafts.pieces import split_pieces, words_of
from fsr_core.workspace.notes import named_notes
from fsr_core.workspace.outline import Section


def with_own_words(standing: Standing, section: Section, digest: str) -> str:
    """A note that several sections draw on gives its words to the first of them."""
    workspace, said = standing.workspace, words_of(digest)
    notes = [note for note in named_notes(section, standing.inputs(section, digest)) if workspace.edited_by_hand(note)]
    earlier = standing.outline.sections[: standing.outline.sections.index(section)] if notes else ()
    sentences = []
    for note in (note for note in notes if not any(named_notes(other, [note]) for other in earlier)):
        edits = Authorship(workspace).hand_edits(note)
        for claim in (claim for piece in split_pieces(edits.text) if piece.kind != "lead" for claim in piece.claims):
            if claim.kind == "sentence" and claim.text in edits.written and words_of(claim.text) not in said:
                inherited = f" [{', '.join(claim.ids)}]" if claim.ids and not cited_ids(claim.text) else ""
                sentences.append(" ".join(claim.text.split()) + inherited)
    if not sentences:
        return digest
    labels = report_labels(workspace, standing.report, standing.outline)
    lead = f"**{labels.analysts_notes}**"
    blocks = ["" if digest.strip() == labels.nothing else digest.strip(), "" if lead in digest else lead, *sentences]
    return "\n\n".join(filter(None, blocks)) + "\n"
