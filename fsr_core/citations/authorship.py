"""Which sentences of a file are the analyst's, so that no rewrite loses them."""

from dataclasses import dataclass

from fsr_core.citations.claims import Claim, remove_claims, split_claims
from fsr_core.citations.insertion import insert_claim
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.journal import Record
from fsr_core.workspace.workspace import Workspace


class EngineClaims(Record):
    """Fingerprints of the claims that an engine wrote into a file. The others there are the analyst's."""

    path: str
    claims: tuple[str, ...]
    deleted: tuple[str, ...] = ()
    """Earlier ones that the analyst took out, and that no rewrite brings back."""


@dataclass(frozen=True)
class HandEdits:
    written: tuple[tuple[Claim, str], ...]
    """Each of the analyst's claims, with the text of the claim before it."""
    deleted: frozenset[str]

    def without_deleted(self, text: str) -> str:
        claims = [claim for claim in split_claims(text) if fingerprint(claim.text) in self.deleted]
        return remove_claims(text, [claim for claim in claims if claim.kind in ("sentence", "row")])

    def with_written(self, text: str) -> str:
        for claim, after in self.written:
            if claim.text not in text:
                text = insert_claim(text, claim, after)
        return text


class Authorship:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._journal = workspace.journal("claims", EngineClaims)

    def written_by_engine(self, path: str) -> set[str]:
        return {claim for record in self._records(path) for claim in record.claims}

    def hand_edits(self, path: str, published: str) -> HandEdits:
        records = self._records(path)
        deleted = set(records[-1].deleted if records else ())
        if not self._workspace.edited_by_hand(path):
            return HandEdits((), frozenset(deleted))
        present = {fingerprint(claim.text) for claim in split_claims(self._workspace.files.read(path).text)}
        deleted |= set(records[-1].claims if records else ())
        known, claims = self.written_by_engine(path), split_claims(published)
        before = ["", *(claim.text for claim in claims)]
        written = tuple((claim, before[n]) for n, claim in enumerate(claims) if fingerprint(claim.text) not in known)
        return HandEdits(written, frozenset(deleted - present))

    def record(self, path: str, text: str, edits: HandEdits) -> None:
        """A sentence stays the analyst's when an engine copies it."""
        theirs = {claim.text for claim, _ in edits.written}
        claims = tuple(fingerprint(claim.text) for claim in split_claims(text) if claim.text not in theirs)
        self._journal.add(EngineClaims(path=path, claims=claims, deleted=tuple(edits.deleted)))

    def _records(self, path: str) -> list[EngineClaims]:
        return [record for record in self._journal.read() if record.path == path]
