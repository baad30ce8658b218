"""Checking claims that come from outside any research: rows of an id, a claim and its evidence."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from fsr_core.citations.claims import Claim
from fsr_core.citations.rules import check_text
from fsr_core.citations.verdicts import Verdict
from fsr_core.errors import FsrError
from fsr_core.settings import EXTRACTIVE, Credentials, Settings, describe_invalid
from fsr_core.workspace.files import read_text
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.workspace import Workspace


class ClaimRow(BaseModel):
    id: str | int
    claim: str
    evidence: str


def read_rows(path: Path) -> list[ClaimRow]:
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            rows += [ClaimRow.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            form = "Each line must be one JSON object with an id, a claim and its evidence."
            raise FsrError(f"{path}, line {number}: {describe_invalid(error)}. {form}") from None
    return rows


def check_rows(rows: Sequence[ClaimRow]) -> list[str]:
    """Why the rules flag each row, or an empty string."""
    return [" ".join(check_text(row.claim, row.evidence).reasons) for row in rows]


def review_rows(rows: Sequence[ClaimRow], backbone: str, credentials: Credentials) -> list[str]:
    """The same with a model as the reviewer, one call a row, under the default cap."""
    from fsr_core.research.agents.reviewing.reviewer import ModelReviewer
    from fsr_core.research.runs.run import Run

    if backbone == EXTRACTIVE:
        return check_rows(rows)
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.create(folder, "Claims", Settings.of(writer=backbone, web=False))
        run = Run(workspace, credentials)

        def review(row: ClaimRow) -> str:
            finding = check_text(row.claim, row.evidence)
            if finding.outcome == "fail" or not row.evidence.strip():
                return " ".join(finding.reasons) or "There is no evidence."
            source = workspace.sources.add(Document("Evidence", "text", (Passage(row.evidence),)), origin=str(row.id))
            evidence = tuple(workspace.sources.passages(source.id))
            claim = Claim(re.sub(r"\s+", " ", row.claim), ids=(evidence[0].id,))
            verdict = Verdict(claim, evidence, "doubtful" if finding.reasons else "figures", " ".join(finding.reasons))
            return "".join(judgement.reason for judgement in ModelReviewer(run, "claims")([verdict], [verdict]))

        return run.in_parallel(review, rows)
