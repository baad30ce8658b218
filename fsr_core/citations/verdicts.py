"""How a claim was checked, and the judgements that a workspace keeps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from fsr_core.citations.claims import Claim
from fsr_core.citations.rules.finding import Located, Working
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.text_records import Judgement

State = Literal["verbatim", "reviewed", "figures", "accepted", "interpretation", "doubtful", "failed"]
STATE_NAMES: dict[State, str] = {
    "verbatim": "verbatim",
    "reviewed": "reviewed",
    "figures": "figures only",
    "accepted": "accepted by the analyst",
    "interpretation": "interpretation",
    "doubtful": "doubtful",
    "failed": "failed",
}


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    evidence: tuple[Evidence, ...]
    state: State
    reason: str = ""
    workings: tuple[Working, ...] = ()
    located: tuple[Located, ...] = ()
    failed_cells: tuple[int, ...] = ()
    """Of a row that fails in these columns and in nothing else."""
    loose: tuple[tuple[str, int], ...] = ()
    """The quantities that no cited passage gives and that do not follow, each with its column."""
    by_hand: bool = False
    outdated: bool = False
    """A newer version of its source no longer reads as the passage that it cites."""

    @property
    def key(self) -> str:
        """Changes with the sentence or its evidence, which voids any judgement of it."""
        evidence = (f"{item.source.archived_title}\n{item.text}" for item in self.evidence)
        return fingerprint(self.claim.text, self.claim.context.rpartition("\n")[2], *evidence)


@dataclass(frozen=True)
class CheckedText:
    """One version of a text with its verdicts, which go with it so that it need not be checked again."""

    text: str
    verdicts: tuple[Verdict, ...]


Reviewer = Callable[[Sequence[Verdict], Sequence[Verdict]], Sequence[Judgement]]
"""Given the claims to judge and the whole text's claims, judges as many as it can."""
