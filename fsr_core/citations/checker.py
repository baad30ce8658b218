"""A verdict on each claim of a text: the rules', and then a reviewer's or the analyst's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from fsr_core.citations.carrying import carried_citations
from fsr_core.citations.changes import Changes
from fsr_core.citations.claims import Claim, split_claims
from fsr_core.citations.markers import CHART, TABLE_REFERENCE
from fsr_core.citations.rules import Finding, check_claims
from fsr_core.citations.surroundings import with_conventions
from fsr_core.citations.verdicts import CheckedText, Reviewer, State, Verdict
from fsr_core.citations.withholding import rest_of_row, with_cells_emptied
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.text_records import Judgement
from fsr_core.workspace.workspace import Workspace, table_path

Rules = Callable[[Sequence[Claim], Mapping[str, str], Mapping[str, str]], list[Finding]]
MOST_REASONS = 3


class Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._sources = workspace.sources
        self.judgements = workspace.journal(Judgement)

    def check(self, text: str, reviewer: Reviewer | None = None) -> list[Verdict]:
        """The rules' verdicts, with any kept judgement. A reviewer is asked about the claims that have none."""
        return self._judged(text, self._rules_on(text), reviewer)

    def check_draft(
        self, text: str, established: Sequence[Verdict] = (), reviewer: Reviewer | None = None
    ) -> CheckedText:
        """With a citation wherever it repeats a figure that it, or the `established` claims, gave with one."""
        verdicts = self._rules_on(text)
        if carried := carried_citations(self._judged(text, verdicts), established):
            trial = self._rules_on(_reworded(text, carried))
            # A citation that does not settle its claim would only point the mender the wrong way.
            settled = {verdict.claim.text for verdict in trial if verdict.state != "failed"}
            kept = {claim: cited for claim, cited in carried.items() if cited in settled}
            if kept:
                text = _reworded(text, kept)
                verdicts = trial if kept == carried else self._rules_on(text)
        return CheckedText(text, tuple(self._judged(text, verdicts, reviewer)))

    def check_current(self, text: str, rules: Rules = check_claims) -> list[Verdict]:
        """Like `check`, and a claim is in doubt when its passage has changed since."""
        changes = Changes(self._sources)
        return [self._doubted_if_outdated(v, changes) for v in self._judged(text, self._rules_on(text, rules))]

    def objection(self, text: str) -> str:
        """Why a model's heading or remark may not reach a report outside any section. Empty when it may."""
        verdicts = self._apply(check_claims, split_claims(text))
        return " ".join(verdict.reason for verdict in verdicts if verdict.state == "failed")

    def _rules_on(self, text: str, rules: Rules = check_claims) -> list[Verdict]:
        claims = split_claims(text)
        lost = (
            Verdict(claim, (), "failed", f"There is no table named {name.strip()}.")
            for claim in filter(only_asks, claims)
            for name in (reference.partition("|")[0] for reference in TABLE_REFERENCE.findall(claim.text))
            if not self._workspace.files.path(table_path(name)).is_file()
        )
        verdicts = self._apply(rules, [claim for claim in claims if not only_asks(claim)])
        return sorted([*verdicts, *lost], key=lambda verdict: verdict.claim.start)

    def _apply(self, rules: Rules, claims: Sequence[Claim]) -> list[Verdict]:
        ids = dict.fromkeys(id for claim in claims for id in claim.ids)
        found = {id: item for id in ids if (item := self._sources.evidence(id))}
        unfit = {id: why for id, item in found.items() if (why := self._unfit(item))}
        texts, titles = {id: e.text for id, e in found.items()}, {id: describe(e) for id, e in found.items()}
        fit = [claim for claim in claims if unfit.keys().isdisjoint(claim.ids)]
        findings = dict(zip(fit, rules(with_conventions(self._workspace, fit), texts, titles), strict=True))
        return [
            _verdict(
                claim,
                tuple(found[id] for id in claim.ids if id in found),
                findings.get(claim) or Finding("fail", (next(unfit[id] for id in claim.ids if id in unfit),)),
            )
            for claim in claims
        ]

    def _unfit(self, evidence: Evidence) -> str:
        source = evidence.source
        if self._sources.state(source.id).struck:
            return f"{source.id} was struck by the analyst and cannot be cited."
        return "" if self._sources.intact(source) else f"{source.path} no longer matches the hash it was archived with."

    def _judged(self, text: str, verdicts: Sequence[Verdict], reviewer: Reviewer | None = None) -> list[Verdict]:
        judgements = self.judgements.read()
        if reviewer:
            judged = {judgement.key for judgement in judgements if judgement.by != "nobody"}
            candidates = (*verdicts, *self._rests_of_rows(text, verdicts))
            if unjudged := [v for v in candidates if v.key not in judged and _needs_review(v)]:
                self.judgements.add(*(new := reviewer(unjudged, verdicts)))
                judgements += new
        keys = {verdict.key for verdict in verdicts}
        own = (judgement for judgement in judgements if judgement.key in keys)
        latest = {j.key: j for j in sorted(own, key=lambda judgement: judgement.by == "analyst")}
        return [self._with_judgement(verdict, latest.get(verdict.key)) for verdict in verdicts]

    def _rests_of_rows(self, text: str, verdicts: Sequence[Verdict]) -> list[Verdict]:
        """What is left of a row is judged too, since it is published if its failed cells are not mended."""
        rests = {rest_of_row(verdict) for verdict in verdicts} - {""}
        return [v for v in self._rules_on(with_cells_emptied(text, verdicts)) if v.claim.text in rests] if rests else []

    def _with_judgement(self, verdict: Verdict, judgement: Judgement | None) -> Verdict:
        if judgement is None or any(map(self._unfit, verdict.evidence)):
            return verdict
        if judgement.by == "analyst":
            return replace(verdict, state="accepted")
        if verdict.state == "failed":
            return verdict
        if not judgement.supported:
            return replace(verdict, state="failed", reason=judgement.reason)
        return replace(verdict, state="reviewed" if verdict.evidence else "interpretation", reason="")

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


def describe(evidence: Evidence) -> str:
    """What a passage is part of, which can vouch for a name or a period."""
    source = evidence.source
    return " · ".join(filter(None, [source.title, source.publisher, source.published, evidence.passage.heading]))


def only_asks(claim: Claim) -> bool:
    """For a chart or a table."""
    return "<!--" in claim.text and not TABLE_REFERENCE.sub("", CHART.sub("", claim.text)).strip()


def _needs_review(verdict: Verdict) -> bool:
    """A header is judged with its rows, unless there is a doubt about the header itself."""
    return verdict.state == "doubtful" or (
        verdict.state not in ("failed", "verbatim") and verdict.claim.kind != "header"
    )


def _verdict(claim: Claim, evidence: tuple[Evidence, ...], finding: Finding) -> Verdict:
    passed: State = "verbatim" if finding.verbatim else "figures" if claim.ids else "interpretation"
    states: dict[str, State] = {"fail": "failed", "suspect": "doubtful", "pass": passed}
    state, reason = states[finding.outcome], " ".join(finding.reasons[:MOST_REASONS])
    return Verdict(
        claim, evidence, state, reason, finding.workings, finding.located, finding.failed_cells, finding.loose
    )


def _reworded(text: str, wordings: Mapping[Claim, str]) -> str:
    for claim in sorted(wordings, key=lambda claim: -claim.start):
        text = text[: claim.start] + wordings[claim] + text[claim.end :]
    return text
