"""A new text for one section that is out of date, which differs from the present one only where it has to."""

from dataclasses import replace

from fsr_core.citations.authorship import Authorship
from fsr_core.citations.claims import Claim, split_claims
from fsr_core.citations.leads import remove_with_leads, resting_on
from fsr_core.citations.markers import cited_ids, source_of
from fsr_core.citations.verdicts import CheckedText
from fsr_core.report.composition import report_labels
from fsr_core.research.engines import Assignment, Writer
from fsr_core.research.extractive.writer import ExtractiveWriter
from fsr_core.research.runs.run import Run
from fsr_core.research.updates.out_of_date.standing import DueSection, Standing, without_withdrawn
from fsr_core.research.updates.redrafts import reasons
from fsr_core.research.updates.redrafts.corrections import corrected, recited
from fsr_core.research.updates.redrafts.merging import Licence, merged
from fsr_core.research.updates.redrafts.own_words import with_own_words
from fsr_core.research.updates.redrafts.pieces import words_of
from fsr_core.research.writing import drafting, length
from fsr_core.workspace.report_records import NewSection, Proposal


class Redraft:
    def __init__(self, run: Run, writer: Writer, standing: Standing, due: DueSection, session: str) -> None:
        self._run, self._writer, self._standing, self._session = run, writer, standing, session
        self._section, self._differences, self._changes = due.section, due.differences, standing.comparer.changes
        self._report, self._record = standing.report, standing.records.get(due.section.id)
        self._by_hand = Authorship(run.workspace).hand_edits(self._report.section_path(due.section.id)).written
        self._before = self._text = standing.texts[due.section.id]
        self._inputs = standing.inputs(due.section, self._text)
        self._summed_up = self._inputs if due.section.role != "body" else {}
        self._is_digest = isinstance(writer, ExtractiveWriter)
        self._nothing = report_labels(run.workspace, self._report, standing.outline).nothing
        self.checked: CheckedText | None = None
        """What the writer sent, with its verdicts."""

    def proposal(self) -> Proposal | None:
        """None when the writer could not do it, so that the section stays out of date."""
        standing, section, record, asked = self._standing, self._section, self._record, self._differences
        self._undo_strikes()
        differences = self._differences
        changes_engine = bool(record and record.digest and not self._is_digest and differences)
        whole = differences.anew or bool(differences.instructions) or changes_engine
        text = self._whole() if whole or not cited_ids(self._text) else self._merged()
        if text is None:
            return None
        if self._is_digest:
            text = with_own_words(standing, section, text)
        both = f"{self._text}\n\n{text}"
        self._report.keep_inputs(standing.inputs(section, both).values())
        entry = NewSection(question=section.question, words=section.words, evidence=section.evidence)
        return Proposal(
            report=self._report.name,
            section=section.id,
            title=section.title,
            before=self._before,
            draft=text if text.strip() else self._nothing,
            by_hand=tuple(sorted(self._by_hand)),
            whole=whole,
            digest=self._is_digest or bool(record and record.digest and not whole),
            basis_before=record.basis if record else None,
            basis=standing.basis(section, both),
            new_section=entry if section.id in standing.proposed else None,
            affected=standing.comparer.outdated(self._before, self._summed_up),
            new_passages=tuple(id for id in cited_ids(text) if id in asked.new_passages),
            reasons=reasons.for_the_analyst(asked, is_new=section.id in standing.proposed),
        )

    def _undo_strikes(self) -> None:
        """Go back to the text that a source was taken out of, and from there make only the other changes."""
        workspace, place = self._run.workspace, (self._report.name, self._section.id)
        taken_out = {
            source: (one, one.basis_before)
            for one in (workspace.journal(Proposal).read() if self._differences.restored else ())
            if one.state != "pending" and (one.report, one.section) == place and one.basis and one.basis_before
            for source in set(one.basis.written_without).difference(one.basis_before.written_without)
            if source in self._differences.restored
        }
        if taken_out:
            first, basis = min(taken_out.values(), key=lambda pair: pair[0].at)
            self._text = without_withdrawn(workspace, first, first.before)
            self._differences = self._standing.differences(self._section, basis, self._text)

    def _whole(self) -> str | None:
        if self._section.role != "body" and not cited_ids("\n".join(map(self._published, self._inputs.values()))):
            return ""
        had_claims = bool(cited_ids(self._tenable(self._text)))
        text = self._write(stand_in=not had_claims)
        return None if text is None or (had_claims and not cited_ids(text)) else text

    def _merged(self) -> str | None:
        differences, text, unresolved = self._differences, self._text, tuple[Claim, ...]()
        outdated = self._standing.comparer.outdated(text, self._summed_up)
        if self._is_digest and outdated:
            result = corrected(self._run.workspace, self._changes, text, self._by_hand)
            text, unresolved = result.text, result.unresolved
        untenable = {claim for claim in (*unresolved, *self._untenable(text)) if claim.text not in self._by_hand}
        if not (still_cited := cited_ids(remove_with_leads(text, untenable))):
            return self._whole()
        if self._is_digest:
            # Its quotations were corrected above, so a passage that has only changed brings nothing new.
            fresh = {self._changes.current_id(id) for claim in unresolved for id in claim.ids}
            fresh |= differences.new_passages
            needs_writer = bool(fresh)
        else:
            fresh = {id for claim in outdated for id in claim.now} | {id for one in differences.added for id in one.ids}
            needs_writer = bool(untenable or differences.added or differences.removed)
        draft = self._write(stand_in=False) if needs_writer else ""
        if draft is None and differences.added:
            return None
        draft = draft if draft and cited_ids(draft) else ""
        fresh |= self._of_new_sources(cited_ids(draft))
        if differences.struck:  # what the other sources support of the lost claims may come back
            fresh |= set(cited_ids(draft)).difference(map(self._changes.current_id, still_cited))
        infers = self._section.role == "conclusion" or differences.struck or any(not s.ids for s in differences.added)
        licence = Licence(
            untenable=untenable,
            fresh=fresh,
            loose=() if self._is_digest else {id for statement in differences.removed for id in statement.ids},
            inferences=bool(infers) and not self._is_digest,
            displaces=self._section.role == "takeaways",
            by_hand=self._by_hand,
            follows_through=not self._is_digest,
        )
        return merged(text, draft, licence, self._section.words, self._changes.current_id)

    def _of_new_sources(self, ids: list[str]) -> set[str]:
        """A writer may find more in a source that came after the section than its notes hold."""
        last = self._record.basis.last_source if self._record else 0
        versions = {state.superseded_by for state in self._run.workspace.sources.states().values()}
        return {id for id in ids if 0 < last < int(source_of(id)[1:]) and source_of(id) not in versions}

    def _write(self, *, stand_in: bool) -> str | None:
        standing, section = self._standing, self._section
        due = {one.section.id for one in standing.due if one.section.role == section.role}
        others = (other for other in standing.outline.sections if other.id not in due and standing.texts[other.id])
        written = tuple((other, self._for_the_writer(standing.texts[other.id])) for other in others)
        outdated = standing.comparer.outdated(self._text, self._summed_up)
        struck = self._run.workspace.sources.struck()
        removed = tuple(one for one in self._differences.removed if struck.isdisjoint(map(source_of, one.ids)))
        instruction = reasons.for_the_writer(replace(self._differences, outdated=outdated, removed=removed))
        current = self._for_the_writer(self._text)
        assignment = Assignment(self._report, standing.outline, section, self._session, instruction, current, written)
        self.checked, is_digest = drafting.carry_out(self._run, self._writer, assignment)
        if is_digest and not self._is_digest and not stand_in:
            return None
        self._is_digest = is_digest
        return self._tenable(length.trimmed(self.checked.text, section.words))

    def _for_the_writer(self, text: str) -> str:
        """Passages that read as before go under their newest ids, as in the notes."""

        def moved(id: str) -> str:
            if (now := self._changes.current_id(id)) == id:
                return id
            item = self._run.workspace.sources.evidence(id)
            return id if item and self._changes.of_passage(item) else now

        return recited(self._published(text), moved)

    def _tenable(self, text: str) -> str:
        return remove_with_leads(text, [claim for claim in self._untenable(text) if claim.text not in self._by_hand])

    def _untenable(self, text: str) -> list[Claim]:
        """What is struck or outdated, what was copied from a note that no longer says it, and what sums up nothing."""
        differences, struck = self._differences, self._run.workspace.sources.struck()
        outdated = {claim.claim for claim in self._standing.comparer.outdated(text, self._summed_up)}
        unsaid = {one.words for one in differences.removed} - {one.words for one in differences.added}
        lost = differences.lost_passages if self._summed_up or self._is_digest else frozenset()
        unfounded = resting_on(text, struck)
        return [
            claim
            for claim in split_claims(text)
            if claim.text in outdated
            or claim in unfounded
            or words_of(claim.text) in unsaid
            or any(self._changes.current_id(id) in lost for id in claim.ids)
        ]

    def _published(self, text: str) -> str:
        return self._run.gate.without_struck(text)
