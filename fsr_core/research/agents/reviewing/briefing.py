"""What the reviewer is shown."""

import random
from collections.abc import Sequence

from fsr_core.backbones.tokens import cut_to_tokens
from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import cited_ids, source_of, strip_citations
from fsr_core.citations.self_description import OWN_SOURCES
from fsr_core.citations.surroundings import declared_scales
from fsr_core.citations.verdicts import Verdict
from fsr_core.research.agents import briefings, excerpts
from fsr_core.research.agents.absence import ABSENCE, best_passages
from fsr_core.research.agents.reviewing.controls import near_miss
from fsr_core.research.building.knowledge import cited_passages
from fsr_core.research.runs.run import Run
from fsr_core.workspace.sources import Evidence

OTHER_CLAIMS_TOKENS = 16_000


class ReviewBriefing:
    def __init__(self, run: Run, claims: Sequence[Verdict], everything: Sequence[Verdict], established: str) -> None:
        self._run, self._claims, self._everything, self._established = run, claims, everything, established
        self._room = run.model("helper").room
        absent = [v for v in claims if v.claim.kind != "heading" and ABSENCE.search(v.claim.text)]
        self.searched = {
            v.key: best_passages(
                run.workspace, v.claim.text, self._room // 8 // len(absent), set(map(source_of, v.claim.ids))
            )
            for v in absent
        }
        """For each claim that says something is missing, the archive's best passages on it."""

    def with_control(self, chance: random.Random) -> tuple[str, int]:
        """The briefing with one false claim among the others, and that claim's number."""
        claims, workspace = list(self._claims), self._run.workspace
        control = near_miss(claims, self._everything, chance)
        # A row goes into its table. A sentence does not, where it would stand out and part the rows from their header.
        own_table = [n for n, v in enumerate(claims) if v.claim.context and v.claim.context == control.claim.context]
        others = [n for n in range(len(claims) + 1) if not 0 < n < len(claims) or claims[n].claim.kind != "row"]
        claims.insert(place := chance.choice(own_table or others), control)
        lines, context = [], ""
        for number, verdict in enumerate(claims, 1):
            lines += [*self._lead_in(verdict, context), f"{number}. {self._with_notes(verdict)}"]
            context = verdict.claim.context
        cited = list({item.id: item for verdict in claims for item in verdict.evidence}.values())
        found = [item for items in self.searched.values() for item in items]
        around = excerpts.beside(workspace, cited, self._room // 6)
        text = briefings.blocks(
            ("passages", excerpts.show(workspace, [*cited, *around, *found])),
            ("declared_scales", self._declared_scales(cited)),
            ("other_claims", self._other_claims()),
            ("sources", self._sources()),
            ("claims", "\n".join(lines)),
        )
        return text, place + 1

    def _lead_in(self, verdict: Verdict, context_above: str) -> list[str]:
        claim = verdict.claim
        lines = [f"Table: {claim.context}"] if claim.context not in (context_above, "") else []
        # A mended claim comes alone, and its "it" or its change refers to the one before.
        before = next((other for other in reversed(self._everything) if other.claim.start < claim.start), None)
        if before and before not in self._claims and follows_directly(claim, before.claim):
            lines.append(f"Before it, for context only: {strip_citations(before.claim.text)}")
        return lines

    def _with_notes(self, verdict: Verdict) -> str:
        claim, notes = verdict.claim, []
        if inherited := [id for id in claim.ids if id not in cited_ids(f"{claim.text} {claim.context}")]:
            notes.append(f"covered by [{', '.join(inherited)}], if it needs a citation")
        implied = (w for w in verdict.workings if claim.kind == "row" and w.arithmetic not in claim.arithmetic)
        notes += (f"{working.figure} = {working.arithmetic}" for working in implied)
        notes += [f"doubt: {verdict.reason}"] * (verdict.state == "doubtful")
        if verdict.key in self.searched:
            notes.append(
                f"a search for it found {', '.join(item.id for item in self.searched[verdict.key]) or 'nothing'}"
            )
        return claim.text + "".join(f" ({note})" for note in notes)

    def _declared_scales(self, cited: Sequence[Evidence]) -> str:
        """A source may say only once, far above, that its amounts are in millions."""
        return "\n".join(
            f'Above {item.id}, {each.source} says "{each.line}".'
            for item in cited
            for each in declared_scales(self._run.workspace, item.id)
        )

    def _other_claims(self) -> str:
        """An inference is judged by the claims around it, which are checked in other calls."""
        if not self.searched and all(cited_ids(v.claim.text) or v.claim.kind == "row" for v in self._claims):
            return ""
        others = [v.claim.text for v in self._everything if v not in self._claims and v.state != "failed"]
        settled = strip_citations("\n".join([*others, self._established])).strip()
        return cut_to_tokens(settled, min(OTHER_CLAIMS_TOKENS, self._room // 4))

    def _sources(self) -> str:
        """For a sentence on what the report rests on."""
        if not any(OWN_SOURCES.search(verdict.claim.text) for verdict in self._claims):
            return ""
        body = cited_ids(self._established)
        ids = [
            *(body or cited_passages(self._run.workspace)),
            *(id for verdict in self._everything for id in verdict.claim.ids),
        ]
        sources = list(filter(None, map(self._run.workspace.sources.get, dict.fromkeys(map(source_of, ids)))))
        lines = (briefings.source_line(self._run.workspace, source) for source in sources)
        citing = "report cites" if body else "notes cite"
        return f"The {citing} these {len(sources)}:\n{briefings.listing(lines, self._room // 10)}"


def follows_directly(claim: Claim, before: Claim) -> bool:
    """As the next sentence of a paragraph, or the next row of a table."""
    return before.kind == claim.kind and claim.start - before.end < 2
