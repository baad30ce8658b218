"""Which sentences of a file are the analyst's, so that no rewrite loses them."""

from collections.abc import Iterator
from dataclasses import dataclass

from fsr_core.citations.claims import Claim, split_claims
from fsr_core.citations.insertion import insert_block, insert_claim
from fsr_core.citations.removal import remove_claims
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.text_records import EngineClaims
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class HandEdits:
    text: str
    """The file as the analyst left it."""
    written: frozenset[str]
    deleted: frozenset[str]

    def without_deleted(self, text: str) -> str:
        if not self.deleted:
            return text
        claims = [claim for claim in split_claims(text) if fingerprint(claim.text) in self.deleted]
        return remove_claims(text, [claim for claim in claims if claim.kind in ("sentence", "row")])

    def with_written(self, text: str) -> str:
        """Put back what the new text lacks: a sentence into its paragraph, and whole lines as the block they were."""
        for after, run in self._runs({claim for claim in self.written if claim not in text}):
            first, last = run[0], run[-1]
            margin = self.text[self.text.rfind("\n", 0, first.start) + 1 : first.start]
            if first.kind == "row" or (after and self._same_line(after, first)):
                text = insert_claim(text, first, after.text if after else "")
            else:
                text = insert_block(text, margin + self.text[first.start : last.end], after.text if after else "")
        return text

    def _runs(self, missing: set[str]) -> Iterator[tuple[Claim | None, list[Claim]]]:
        """Each run of missing claims, with the claim before it. Only a run that starts a line has more than one."""
        claims, start = split_claims(self.text) if missing else [], 0
        while start < len(claims):
            after, stop = claims[start - 1] if start else None, start + 1
            if claims[start].text in missing:
                is_block = claims[start].kind != "row" and not (after and self._same_line(after, claims[start]))
                while is_block and stop < len(claims) and claims[stop].text in missing:
                    stop += 1
                yield after, claims[start:stop]
            start = stop

    def _same_line(self, before: Claim, claim: Claim) -> bool:
        return "\n" not in self.text[before.end : claim.start]


class Authorship:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._journal = workspace.journal(EngineClaims)

    def written_by_engine(self, path: str) -> set[str]:
        return {claim for record in self._records(path) for claim in record.claims}

    def hand_edits(self, path: str) -> HandEdits:
        last = next((record for record in reversed(self._records(path)) if record.saved), None)
        deleted = frozenset(last.deleted if last else ())
        if not self._workspace.edited_by_hand(path):
            return HandEdits("", frozenset(), deleted)
        text, known = self._workspace.files.read(path).text, self.written_by_engine(path)
        present = {fingerprint(claim.text): claim.text for claim in split_claims(text)}
        written = frozenset(claim for key, claim in present.items() if key not in known)
        return HandEdits(text, written, deleted.union(last.claims if last else ()).difference(present))

    def record(self, path: str, text: str, edits: HandEdits, *, saved: bool) -> None:
        """A sentence stays the analyst's when an engine copies it."""
        claims = tuple(fingerprint(claim.text) for claim in split_claims(text) if claim.text not in edits.written)
        self._journal.add(EngineClaims(path=path, claims=claims, deleted=tuple(edits.deleted), saved=saved))

    def _records(self, path: str) -> list[EngineClaims]:
        return [record for record in self._journal.read() if record.path == path]
