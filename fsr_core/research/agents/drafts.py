"""A text on its way through the gate: its problems, told all at once, and edits that mend them in place."""

import re
from collections.abc import Sequence
from functools import cached_property

from pydantic import BaseModel, ConfigDict, Field

from fsr_core.citations.claims import split_claims
from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids
from fsr_core.citations.removal import remove_claims
from fsr_core.citations.verdicts import CheckedText, Reviewer, Verdict
from fsr_core.citations.withholding import remarks_on, rest_of_row
from fsr_core.errors import ToolError
from fsr_core.workspace.tables import join_row, split_row


class Edit(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    old: str = Field(description="A problem's number, for its whole sentence or row, or exact text")
    new: str = Field(description="Empty deletes")


class Draft:
    def __init__(
        self, gate: Gate, text: str, reviewer: Reviewer | None = None, title: str = "", established: str = ""
    ) -> None:
        """`title` is that of a section, whose heading the outline holds. `established` is the text that it sums up."""
        self._gate, self._reviewer, self._title = gate, reviewer, title
        self.text, self.established = text, established
        self._checked = CheckedText("", ())

    @property
    def checked(self) -> CheckedText:
        """Each version of the text is checked once, when it is first asked for. That also carries its citations."""
        if self._checked.text != self.text:
            self._checked = self._gate.check_draft(self.text, self._established_claims, self._reviewer)
            self.text = self._checked.text
        return self._checked

    @property
    def failed(self) -> list[Verdict]:
        """As of the last check, which is what the numbers of its problems refer to."""
        return [verdict for verdict in self._checked.verdicts if verdict.state == "failed"]

    @cached_property
    def _established_claims(self) -> list[Verdict]:
        return self._gate.check(self.established)

    def take(self, reply: str) -> None:
        """Models put a section in a code fence or under its own heading, and leave the spaces out of tables.
        Small ones also say a sentence twice."""
        text = re.sub(r"\A```(?:markdown|md)?\n(.*)\n```\Z", r"\1", reply.strip(), flags=re.DOTALL)
        if self._title:
            text = re.sub(rf"\A(?:#{{1,2}} .*|#+ *{re.escape(self._title)} *)\n+", "", text)
        for row in reversed([claim for claim in split_claims(text) if claim.kind in ("row", "header")]):
            text = text[: row.start] + join_row(split_row(row.text)) + text[row.end :]
        cited = [claim for claim in split_claims(text) if claim.kind == "sentence" and cited_ids(claim.text)]
        first = {claim.text: claim for claim in reversed(cited)}
        self.text = remove_claims(text, [claim for claim in cited if first[claim.text] is not claim])

    def problems(self) -> str:
        """The numbered problems, or nothing."""
        failed = (verdict for verdict in self.checked.verdicts if verdict.state == "failed")
        return "\n".join(f"{n}. “{_opening(v.claim.text)}”: {v.reason}{self._loss(v)}" for n, v in enumerate(failed, 1))

    def _loss(self, verdict: Verdict) -> str:
        """What a table and the text around it lose if a row is not mended."""
        if verdict.claim.kind != "row":
            return ""
        cells = verdict.failed_cells if rest_of_row(verdict) else ()
        remarks = "".join(f", and “{_opening(c.text)}”" for c in remarks_on(self.text, verdict.claim, cells))
        return f" Unless mended, {'the cell' if cells else 'the row'} is left out{remarks}."

    def edit(self, edits: Sequence[Edit]) -> None:
        """All of the edits, or none."""
        numbered = {str(n): verdict.claim.text for n, verdict in enumerate(self.failed, 1)}
        numbered |= {_opening(text): text for text in numbered.values()}  # small models quote the list of problems
        text = self.text
        for edit in edits:
            text = replaced(text, numbered.get(edit.old, edit.old), edit.new, unique=edit.old not in numbered)
        deleted = {numbered.get(edit.old, edit.old).strip() for edit in edits if not edit.new.strip()}
        rows = (claim for claim in split_claims(self.text) if claim.text in deleted)
        remarks = {remark.text for row in rows for remark in remarks_on(self.text, row)}
        self.text = remove_claims(text, [c for c in split_claims(text) if c.text in remarks]) if remarks else text


def replaced(text: str, old: str, new: str, *, unique: bool = True) -> str:
    count = text.count(old) if old else 0
    if count == 0 or (count > 1 and unique):
        raise ToolError(f"No edit was made: “{_opening(old)}” stands {count} times in the text, and must stand once.")
    if not new.strip() and (claim := next((c for c in split_claims(text) if c.text == old.strip()), None)):
        return remove_claims(text, [claim])
    return text.replace(old, new, 1)


def _opening(text: str) -> str:
    return text if len(text) <= 70 else f"{text[:70]}…"
