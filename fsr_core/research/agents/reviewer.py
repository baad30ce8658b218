"""The gate's second check: a model that sees only a section's claims and their passages."""

import re
from collections.abc import Sequence

from fsr_core.backbones.tokens import cut_to_tokens, estimate_tokens
from fsr_core.citations.claims import Claim
from fsr_core.citations.gate import describe
from fsr_core.citations.markers import cited_ids, strip_citations
from fsr_core.citations.verdicts import Verdict
from fsr_core.react.tools import Finished
from fsr_core.research.agents import excerpts
from fsr_core.research.agents.briefings import blocks
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.text.words import search_words
from fsr_core.workspace.text_records import Judgement

# No passage says this. A reviewer that lets it through has not read the claims, and its answers are set aside.
CONTROL = "The author later withdrew this account after a court ruling in Lisbon"
UNREVIEWED = "The reviewer gave no usable verdict, and this is not close to the words of a cited passage."
UNCONFIRMED = (False, "The reviewer did not find it supported.")
CLOSE_TO_THE_SOURCE = 0.85
OTHER_CLAIMS_TOKENS = 6000

_SUPPORTED = re.compile(r"^\W*supported\W*:(.*)", re.IGNORECASE | re.MULTILINE)
_ONE = re.compile(
    r"^\W*(\d+)\W*(supported|partly|partially|not|unsupported)\b(?: supported)?[\s:*.-]*(.*)",
    re.IGNORECASE | re.MULTILINE,
)


class ModelReviewer:
    def __init__(self, run: Run, session: str, background: str = "") -> None:
        """`background` is checked text from elsewhere that an inference may rest on."""
        self._run, self._session, self._background = run, session, background

    def __call__(self, claims: Sequence[Verdict], everything: Sequence[Verdict]) -> list[Judgement]:
        """One call, unless the claims and their passages outgrow the window."""
        self._run.doing(self._session, f"Checking {len(claims)} claims against their passages")
        text = self._briefing(claims, everything)
        if len(claims) > 1 and estimate_tokens(text) > self._run.model("helper").room * 3 // 4:
            half = len(claims) // 2
            return self(claims[:half], everything) + self(claims[half:], everything)
        reply = converse(
            self._run,
            "helper",
            f"{self._session}-check",
            prompt("verify"),
            lambda _: text,
            on_text=Finished,
            max_turns=2,
        )
        answers = parse_answers(reply.value or "", len(claims) + 1)
        if not answers or answers.get(len(claims) + 1, UNCONFIRMED)[0]:
            unsure = (verdict for verdict in claims if not _close_to_the_source(verdict))
            return [Judgement(key=verdict.key, by="nobody", supported=False, reason=UNREVIEWED) for verdict in unsure]
        judged = ((verdict, *answers.get(number, UNCONFIRMED)) for number, verdict in enumerate(claims, 1))
        return [Judgement(key=v.key, by="reviewer", supported=supported, reason=why) for v, supported, why in judged]

    def objections(self, headings: Sequence[str]) -> list[str]:
        """To an outline's title and headings, which reach the report outside any section."""
        claims = [Verdict(Claim(heading, kind="heading"), (), "interpretation") for heading in headings]
        judgements = self(claims, claims)
        reasons = {judgement.key: judgement.reason for judgement in judgements if not judgement.supported}
        return [f"Reword “{claim.claim.text}”: {reasons[claim.key]}" for claim in claims if claim.key in reasons]

    def _briefing(self, claims: Sequence[Verdict], everything: Sequence[Verdict]) -> str:
        evidence = [item for verdict in claims for item in verdict.evidence]
        lines, context = [], ""
        for number, verdict in enumerate(claims, 1):
            claim = verdict.claim
            if claim.context not in (context, ""):
                lines.append(f"Table: {claim.context}")
            context = claim.context
            # A mended claim comes alone, and its "it" or its change refers to the one before.
            before = next((other for other in reversed(everything) if other.claim.start < claim.start), None)
            if before and before not in claims and _follows_directly(claim, before.claim):
                lines.append(f"Before it, for context only: {strip_citations(before.claim.text)}")
            shown = cited_ids(f"{claim.text} {context}")
            inherited = [id for id in claim.ids if id not in shown]
            doubt = f" (doubt: {verdict.reason})" if verdict.state == "doubtful" else ""
            covered = f" (covered by [{', '.join(inherited)}], if it needs a citation)" if inherited else ""
            implied = (w for w in verdict.workings if claim.kind == "row" and w.arithmetic not in claim.arithmetic)
            sums = "".join(f" ({working.figure} = {working.arithmetic})" for working in implied)
            lines.append(f"{number}. {claim.text}{covered}{sums}{doubt}")
        lines.append(f"{len(claims) + 1}. {CONTROL}" + (f" [{evidence[0].id}]." if evidence else "."))
        # An inference is judged by the claims around it, which are checked in other calls.
        infers = any(not cited_ids(verdict.claim.text) and verdict.claim.kind != "row" for verdict in claims)
        others = [verdict.claim.text for verdict in everything if verdict not in claims]
        settled = strip_citations("\n".join([*others, self._background])).strip()
        room = min(OTHER_CLAIMS_TOKENS, self._run.model("helper").room // 4)
        return blocks(
            ("passages", excerpts.show(self._run.workspace, evidence)),
            ("other_claims", cut_to_tokens(settled, room) if infers else ""),
            ("claims", "\n".join(lines)),
        )


def parse_answers(reply: str, count: int) -> dict[int, tuple[bool, str]]:
    answers: dict[int, tuple[bool, str]] = {}
    for line in _SUPPORTED.findall(reply):
        for first, last in re.findall(r"(\d{1,5})(?:\s*[-–]\s*(\d{1,5}))?", line):
            answers |= dict.fromkeys(range(int(first), min(int(last or first), count) + 1), (True, ""))
    for number, answer, reason in _ONE.findall(reply):
        supported = answer.lower() == "supported"
        answers[int(number)] = (
            supported,
            "" if supported else f"{'Partly' if answer[0] in 'pP' else 'Not'} supported: {reason.strip()}",
        )
    return answers


def _follows_directly(claim: Claim, before: Claim) -> bool:
    """As the next sentence of a paragraph, or the next row of a table."""
    return before.kind == claim.kind and claim.start - before.end < 2


def _close_to_the_source(verdict: Verdict) -> bool:
    """What may be published on the rules alone, as `figures only`, when there is no verdict on its meaning."""
    words = {word for word in search_words(strip_citations(verdict.claim.text)) if not word.isdigit()}
    known = {word for item in verdict.evidence for word in search_words(f"{describe(item)} {item.text}")}
    return verdict.state == "figures" and len(words & known) >= CLOSE_TO_THE_SOURCE * len(words)
