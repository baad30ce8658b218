"""The one citation check that every note and section passes on its way to disk."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from fsr_core.citations.authorship import Authorship, HandEdits
from fsr_core.citations.carrying import with_carried_citations
from fsr_core.citations.changes import Changes
from fsr_core.citations.claims import Claim, claims_citing, split_claims
from fsr_core.citations.leads import remove_with_leads
from fsr_core.citations.rules import check_claims
from fsr_core.citations.verdicts import Reviewer, State, Verdict
from fsr_core.citations.withholding import LEFT_BEHIND, rest_of_row, with_cells_emptied, without
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.text_records import Judgement, Withheld
from fsr_core.workspace.workspace import NOTES, Workspace, table_path

CHART = re.compile(r"<!--\s*chart:([^<>\n]*)-->")
"""On a line of its own under a table, asks for a chart of it. It states nothing, so it is no claim."""
TABLE_REFERENCE = re.compile(r"<!--\s*table:([^<>\n]*)-->")
"""Stands for an evidence table, whose cells have each passed the gate already. So it is no claim either."""
MOST_REASONS = 3


class Gate:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._sources = workspace.sources
        self.judgements = workspace.journal(Judgement)
        self._withheld = workspace.journal(Withheld)
        self._authorship = Authorship(workspace)

    def check(self, text: str, reviewer: Reviewer | None = None) -> list[Verdict]:
        """A verdict on each claim: the rules', then any kept judgement. A reviewer is asked about the rest."""
        verdicts = self._rules_on(text)
        judgements = self.judgements.read()
        if reviewer:
            judged = {judgement.key for judgement in judgements if judgement.by != "nobody"}
            # What is left of a row is judged now, since it is published if its failed cells are not mended.
            rests = {rest_of_row(verdict) for verdict in verdicts} - {""}
            left = (
                [v for v in self._rules_on(with_cells_emptied(text, verdicts)) if v.claim.text in rests]
                if rests
                else []
            )
            if unjudged := [v for v in (*verdicts, *left) if v.key not in judged and _needs_review(v)]:
                self.judgements.add(*(new := reviewer(unjudged, verdicts)))
                judgements += new
        latest = {j.key: j for j in sorted(judgements, key=lambda judgement: judgement.by == "analyst")}
        return [self._judged(verdict, latest) for verdict in verdicts]

    def carry_citations(self, text: str, established: str = "") -> str:
        """The text with a citation wherever it repeats a figure that it or `established` has given with one."""
        own = self.check(text)
        failed = [verdict for verdict in own if verdict.state == "failed"]
        elsewhere = self.check(established) if failed else []
        for verdict in reversed(failed):
            claim = verdict.claim
            if (cited := with_carried_citations(verdict, own, elsewhere)) != claim.text:
                trial = text[: claim.start] + cited + text[claim.end :]
                # A citation that does not settle the claim would only point the mender the wrong way.
                if any(v.claim.start == claim.start and v.state != "failed" for v in self._rules_on(trial)):
                    text = trial
        return text

    def objection(self, text: str) -> str:
        """Why a model's heading or remark may not reach a report outside any section. Empty when it may."""
        return " ".join(v.reason for v in self._apply_rules(split_claims(text)) if v.state == "failed")

    def check_file(self, path: str) -> list[Verdict]:
        """Verdicts on the published text of a note or section, with the analyst's own sentences marked."""
        known = self._authorship.written_by_engine(path)
        verdicts = self.check_current(self.published(path))
        return [replace(v, by_hand=fingerprint(v.claim.text) not in known) for v in verdicts]

    def check_current(self, text: str) -> list[Verdict]:
        """Like `check`, and a claim is in doubt when its passage has changed since."""
        changes = Changes(self._sources)
        return [self._doubted_if_outdated(verdict, changes) for verdict in self.check(text)]

    def published(self, path: str) -> str:
        """A file's text without what rests on a struck source. The file keeps it, so a strike can be undone."""
        return self.without_struck(self._workspace.files.read(path).text)

    def screen(self, path: str, text: str) -> tuple[str, list[Withheld]]:
        """The text without its failing claims, and those. Removing a row can fail one computed from it.

        A doubt that no reviewer has settled may stay in a note, which is checked again before any of it is published.
        """
        withheld: list[Withheld] = []
        barred = ("failed",) if path.startswith(NOTES) else ("failed", "doubtful")
        verdicts = self.check(text)
        while failed := [verdict for verdict in verdicts if verdict.state in barred]:
            text, remarks = without(text, failed)
            failed += (Verdict(remark, (), "failed", LEFT_BEHIND) for remark in remarks if not _only_asks(remark))
            kept = [v.claim for v in verdicts if v.state not in barred and v.claim not in remarks]
            withheld += (_withhold(path, verdict, kept) for verdict in failed)
            verdicts = self.check(text)
        return text.strip() + "\n", withheld

    def admit(self, path: str, text: str, *, replaces: str | None, keep_withheld: bool = False) -> list[Withheld]:
        """Save an engine's text without its failing claims, and with the analyst's own edits to the file kept.

        What an earlier text of this file had withheld leaves the analyst's queue, unless `keep_withheld`.
        """
        edits = self._authorship.hand_edits(path)
        text, withheld = self.screen(path, edits.without_deleted(text))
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
        return self.without_struck(edits.with_written(self.screen(path, edits.without_deleted(text))[0]))

    def withheld(self) -> list[Withheld]:
        latest = {(item.path, item.text): item for item in self._withheld.read()}
        return [item for item in latest.values() if not item.closed]

    def close(self, *items: Withheld) -> None:
        self._withheld.add(*(item.model_copy(update={"closed": True}) for item in items))

    def without_struck(self, text: str) -> str:
        return remove_with_leads(text, claims_citing(text, self._sources.struck()))

    def _save(self, path: str, text: str, edits: HandEdits, replaces: str | None) -> None:
        self._authorship.record(path, text, edits, saved=False)
        save = self._workspace.files.save if edits.written else self._workspace.save_as_engine
        save(path, edits.with_written(text), replaces=replaces)
        self._authorship.record(path, text, edits, saved=True)

    def _rules_on(self, text: str) -> list[Verdict]:
        claims = split_claims(text)
        lost = (
            Verdict(claim, (), "failed", f"There is no table named {name.strip()}.")
            for claim in filter(_only_asks, claims)
            for name in (reference.partition("|")[0] for reference in TABLE_REFERENCE.findall(claim.text))
            if not self._workspace.files.path(table_path(name)).is_file()
        )
        verdicts = self._apply_rules([claim for claim in claims if not _only_asks(claim)])
        return sorted([*verdicts, *lost], key=lambda verdict: verdict.claim.start)

    def _apply_rules(self, claims: Sequence[Claim]) -> list[Verdict]:
        ids = dict.fromkeys(id for claim in claims for id in claim.ids)
        found = {id: item for id in ids if (item := self._sources.evidence(id))}
        unfit = {id: why for id, item in found.items() if (why := self._unfit(item))}
        texts, titles = {id: e.text for id, e in found.items()}, {id: describe(e) for id, e in found.items()}
        fit = [claim for claim in claims if unfit.keys().isdisjoint(claim.ids)]
        findings = dict(zip(fit, check_claims(fit, texts, titles), strict=True))
        verdicts = []
        for claim in claims:
            evidence = tuple(found[id] for id in claim.ids if id in found)
            if (finding := findings.get(claim)) is None:
                verdicts.append(Verdict(claim, evidence, "failed", next(unfit[id] for id in claim.ids if id in unfit)))
                continue
            passed: State = "verbatim" if finding.verbatim else "figures" if claim.ids else "interpretation"
            states: dict[str, State] = {"fail": "failed", "suspect": "doubtful", "pass": passed}
            reason = " ".join(finding.reasons[:MOST_REASONS])
            verdicts.append(
                Verdict(
                    claim,
                    evidence,
                    states[finding.outcome],
                    reason,
                    finding.workings,
                    finding.located,
                    finding.failed_cells,
                )
            )
        return verdicts

    def _doubted_if_outdated(self, verdict: Verdict, changes: Changes) -> Verdict:
        if verdict.state == "failed" or not (found := changes.of_claim(verdict)):
            return verdict
        if verdict.state == "accepted":
            # The analyst's word holds only for the versions that there were when it was given.
            given = max(j.at for j in self.judgements.read() if j.key == verdict.key and j.by == "analyst")
            if all(self._sources.replaced_at(change.was.source.id) < given for change in found):
                return verdict
        now = f"now reads as {found[0].now.id}" if found[0].now else "is no longer in its source"
        return replace(verdict, state="doubtful", reason=f"{found[0].was.id} {now}.", outdated=True)

    def _unfit(self, evidence: Evidence) -> str:
        source = evidence.source
        if self._sources.state(source.id).struck:
            return f"{source.id} was struck by the analyst and cannot be cited."
        return "" if self._sources.intact(source) else f"{source.path} no longer matches the hash it was archived with."

    def _judged(self, verdict: Verdict, judgements: Mapping[str, Judgement]) -> Verdict:
        judgement = judgements.get(verdict.key)
        if judgement is None or any(map(self._unfit, verdict.evidence)):
            return verdict
        if judgement.by == "analyst":
            return replace(verdict, state="accepted")
        if verdict.state == "failed":
            return verdict
        if not judgement.supported:
            return replace(verdict, state="failed", reason=judgement.reason)
        return replace(verdict, state="reviewed" if verdict.evidence else "interpretation", reason="")


def describe(evidence: Evidence) -> str:
    """What a passage is part of, which can vouch for a name or a period."""
    source = evidence.source
    return " · ".join(filter(None, [source.title, source.publisher, source.published, evidence.passage.heading]))


def _only_asks(claim: Claim) -> bool:
    """For a chart or a table."""
    return "<!--" in claim.text and not TABLE_REFERENCE.sub("", CHART.sub("", claim.text)).strip()


def _needs_review(verdict: Verdict) -> bool:
    """A header is judged with its rows, unless there is a doubt about the header itself."""
    return verdict.state == "doubtful" or (
        verdict.state not in ("failed", "verbatim") and verdict.claim.kind != "header"
    )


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
