"""The one citation check that every note and section passes on its way to disk."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from fsr_core.citations.authorship import Authorship, HandEdits
from fsr_core.citations.checker import Checker, only_asks
from fsr_core.citations.claims import Claim
from fsr_core.citations.kept_findings import check_and_keep
from fsr_core.citations.leads import remove_with_leads, resting_on
from fsr_core.citations.verdicts import CheckedText, State, Verdict
from fsr_core.citations.withholding import LEFT_BEHIND, rest_of_row, without
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.text_records import Withheld
from fsr_core.workspace.workspace import Workspace


class Gate(Checker):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._withheld = workspace.journal(Withheld)
        self._authorship = Authorship(workspace)

    def check_file(self, path: str) -> list[Verdict]:
        """Verdicts on the published text of a note or section, with the analyst's own sentences marked."""
        known = self._authorship.written_by_engine(path)
        rules = partial(check_and_keep, self._workspace.findings_cache / f"{fingerprint(path)}.json")
        verdicts = self.check_current(self.published(path), rules)
        return [replace(v, by_hand=fingerprint(v.claim.text) not in known) for v in verdicts]

    def published(self, path: str) -> str:
        """A file's text without what rests on a struck source. The file keeps it, so a strike can be undone."""
        return self.without_struck(self._workspace.files.read(path).text, path)

    def screen(self, path: str, text: str, checked: CheckedText | None = None) -> tuple[str, list[Withheld]]:
        """The text without its failing claims, and those. Removing a row can fail one computed from it.

        `checked` is the last version of the text that was checked. If it is this one, its verdicts stand.
        """
        withheld: list[Withheld] = []
        barred = _barred(path)
        verdicts = checked.verdicts if checked and checked.text == text else self.check(text)
        while failed := [verdict for verdict in verdicts if verdict.state in barred]:
            text, remarks = without(text, failed)
            failed += (Verdict(remark, (), "failed", LEFT_BEHIND) for remark in remarks if not only_asks(remark))
            kept = [v.claim for v in verdicts if v.state not in barred and v.claim not in remarks]
            withheld += (_withhold(path, verdict, kept) for verdict in failed)
            verdicts = self.check(text)
        return text.strip() + "\n", withheld

    def admit(
        self,
        path: str,
        text: str,
        *,
        replaces: str | None,
        keep_withheld: bool = False,
        checked: CheckedText | None = None,
    ) -> list[Withheld]:
        """Save an engine's text without its failing claims, and with the analyst's own edits to the file kept.

        What an earlier text of this file had withheld leaves the analyst's queue, unless `keep_withheld`.
        """
        edits = self._authorship.hand_edits(path)
        text, withheld = self.screen(path, edits.without_deleted(text), checked)
        self._save(path, text, edits, replaces)
        withheld = [item for item in withheld if item.text not in edits.written]
        self.close(*(item for item in self.withheld() if item.path == path and not keep_withheld))
        self._withheld.add(*withheld)
        return withheld

    def amend(self, path: str, text: str, *, replaces: str) -> None:
        """Save code's correction of a file's own text, which was checked claim by claim and may hide struck ones."""
        self._save(path, text, self._authorship.hand_edits(path), replaces)

    def preview(self, path: str, text: str) -> str:
        """What `admit` would save."""
        edits = self._authorship.hand_edits(path)
        return self.without_struck(edits.with_written(self.screen(path, edits.without_deleted(text))[0]), path)

    def withheld(self) -> list[Withheld]:
        latest = {(item.path, item.text): item for item in self._withheld.read()}
        return [item for item in latest.values() if not item.closed]

    def close(self, *items: Withheld) -> None:
        self._withheld.add(*(item.model_copy(update={"closed": True}) for item in items))

    def without_struck(self, text: str, path: str = "") -> str:
        """An inference that the analyst wrote into the file at `path` stays, though its premises go."""
        gone = resting_on(text, self._sources.struck())
        by_hand = self._authorship.hand_edits(path).written if gone and path else ()
        return remove_with_leads(text, [claim for claim in gone if claim.ids or claim.text not in by_hand])

    def _save(self, path: str, text: str, edits: HandEdits, replaces: str | None) -> None:
        self._authorship.record(path, text, edits, saved=False)
        save = self._workspace.files.save if edits.written else self._workspace.save_as_engine
        save(path, edits.with_written(text), replaces=replaces)
        self._authorship.record(path, text, edits, saved=True)


def keeps_a_citation(path: str, checked: CheckedText) -> bool:
    """Whether any cited sentence or row of it would be left at the gate."""
    cited = (v for v in checked.verdicts if v.claim.ids and v.claim.kind not in ("header", "caption"))
    return any(verdict.state not in _barred(path) or rest_of_row(verdict) for verdict in cited)


def _barred(path: str) -> tuple[State, ...]:
    """A doubt that nobody has settled may stay in a note, which is checked again before any of it is published."""
    return ("failed",) if path.startswith(NOTES) else ("failed", "doubtful")


def _withhold(path: str, verdict: Verdict, kept: Sequence[Claim]) -> Withheld:
    claim = verdict.claim
    after = next((other.text for other in reversed(kept) if other.start < claim.start), "")
    return Withheld(
        path=path,
        text=claim.text,
        kind=claim.kind,
        ids=claim.ids,
        context=claim.context,
        after=after,
        reason=verdict.reason,
    )
