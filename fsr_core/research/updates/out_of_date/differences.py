"""How what a section would be written from now differs from what it was written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, lru_cache

from fsr_core.citations.changes import Changes
from fsr_core.citations.claims import Claim
from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids, source_of
from fsr_core.citations.rules import Finding, check_claims
from fsr_core.citations.verdicts import Verdict
from fsr_core.research.updates.redrafts.pieces import split_pieces, words_of
from fsr_core.workspace.notes import is_note
from fsr_core.workspace.report_records import AffectedClaim, Basis
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True, order=True)
class Statement:
    """A sentence or row of a note or section, under the ids that its passages have in their newest versions."""

    words: str
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Differences:
    """True when there is any."""

    anew: bool = False
    """It has no text yet, or only a stop-gap, or its outline entry has changed."""
    instructions: tuple[str, ...] = ()
    added: tuple[Statement, ...] = ()
    removed: tuple[Statement, ...] = ()
    """As far as the section draws on them."""
    new_passages: frozenset[str] = frozenset()
    lost_passages: frozenset[str] = frozenset()
    """Those that it cites and that its notes, or the sections that it sums up, no longer do."""
    outdated: tuple[AffectedClaim, ...] = ()
    struck: frozenset[str] = frozenset()
    restored: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return any(getattr(self, field.name) for field in fields(self))


class Comparer:
    def __init__(self, workspace: Workspace, report: ReportFolder) -> None:
        self._workspace, self._report = workspace, report
        self.changes = Changes(workspace.sources)
        self._affected = cache(self._find_affected)

    def compare(self, then: Basis, now: Basis, inputs: Mapping[str, str], text: str, *, sums_up: bool) -> Differences:
        """`inputs` holds the texts that `now` names, and `text` is the section's."""
        cited = {self.changes.current_id(id) for id in cited_ids(text)}
        before, after = self._statements(then, now, inputs)
        had, has = ({id for statement in some for id in statement.ids} for some in (before, after))
        words = words_of(text)
        outdated = self.outdated(text, inputs if sums_up else {})
        is_news = any(self._newest(id) > then.last_source for claim in outdated for id in claim.was)
        return Differences(
            anew=then.brief != now.brief,
            instructions=self._report.instructions(now.section)[then.instructions : now.instructions],
            added=tuple(sorted(after - before)),
            removed=tuple(sorted(s for s in before - after if (cited & set(s.ids) if s.ids else s.words in words))),
            new_passages=frozenset(has - had),
            lost_passages=frozenset((had - has) & cited),
            outdated=outdated if is_news else (),
            struck=frozenset(map(source_of, cited_ids(text))).intersection(now.struck).difference(then.written_without),
            restored=frozenset(then.written_without).difference(now.struck),
        )

    def outdated(self, text: str, summed_up: Mapping[str, str]) -> tuple[AffectedClaim, ...]:
        """A summary follows the sections that it sums up, so it keeps an old figure for as long as they do."""
        body = {id for path, own in summed_up.items() if not is_note(path) for id in cited_ids(own)}
        return tuple(one for one in self._affected(text) if set(one.was) - body or set(one.now) & body)

    def _find_affected(self, text: str) -> list[AffectedClaim]:
        archive = self._workspace.sources
        if not any(archive.state(source).superseded_by for source in set(map(source_of, cited_ids(text)))):
            return []
        affected = []
        verdicts = check_versioned(self._workspace, Gate(self._workspace).without_struck(text))
        for verdict in (verdict for verdict in verdicts if verdict.outdated):
            found = self.changes.of_claim(verdict)
            was, now = tuple(one.was.id for one in found), tuple(one.now.id for one in found if one.now)
            affected.append(AffectedClaim(claim=verdict.claim.text, was=was, now=now))
        return affected

    def _statements(self, then: Basis, now: Basis, inputs: Mapping[str, str]) -> tuple[set[Statement], set[Statement]]:
        if then.inputs is None or (then.inputs, then.struck) == (now.inputs, now.struck):
            return set(), set()
        earlier = {path: self._report.kept_input(version) for path, version in then.inputs.items()}
        # What cites nothing counts only when it is the analyst's, in a note.
        changed = (path for path in {*earlier, *inputs} if is_note(path) and earlier.get(path) != inputs.get(path))
        by_hand = {path for path in changed if path not in inputs or self._workspace.edited_by_hand(path)}

        def read(texts: Mapping[str, str], struck: tuple[str, ...]) -> set[Statement]:
            return {
                Statement(words, tuple(sorted(map(self.changes.current_id, ids))))
                for path, text in texts.items()
                for words, ids in _said(text)
                if (ids or path in by_hand) and not any(source_of(id) in struck for id in ids)
            }

        return read(earlier, then.struck), read(inputs, now.struck)

    def _newest(self, passage: str) -> int:
        return int(self._workspace.sources.newest_version(source_of(passage))[1:])


def check_versioned(workspace: Workspace, text: str) -> list[Verdict]:
    """Verdicts that can be relied on only for claims whose sources have several versions. The others are spared."""
    states = workspace.sources.states().values()
    versioned = {id for state in states if state.superseded_by for id in (state.id, state.superseded_by)}

    def rules(claims: Sequence[Claim], texts: Mapping[str, str], titles: Mapping[str, str]) -> list[Finding]:
        # A row may be computed from the rows above it.
        wanted = [c for c in claims if c.kind == "row" or not versioned.isdisjoint(map(source_of, c.ids))]
        findings = dict(zip(wanted, check_claims(wanted, texts, titles), strict=True))
        return [findings.get(claim) or Finding("pass") for claim in claims]

    return Gate(workspace).check_current(text, rules)


@lru_cache(maxsize=2048)
def _said(text: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    claims = (claim for piece in split_pieces(text) if piece.kind != "lead" for claim in piece.claims)
    return tuple((words_of(claim.text), claim.ids) for claim in claims if claim.kind in ("sentence", "row"))
