"""The gate's second check: a model that sees a section's claims, their passages and the passages on either side."""

import random
import re
from collections.abc import Sequence

from fsr_core.backbones.tokens import estimate_tokens
from fsr_core.citations.checker import describe
from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import strip_citations
from fsr_core.citations.verdicts import Verdict
from fsr_core.react.tools import Finished
from fsr_core.research.agents.absence import find_answers
from fsr_core.research.agents.reviewing.briefing import ReviewBriefing, follows_directly
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.text.words import search_words
from fsr_core.workspace.text_records import Judgement

UNREVIEWED = "The reviewer gave no usable verdict, and this is not close to the words of a cited passage."
CLOSE_TO_THE_SOURCE = 0.85
ATTEMPTS = 2

# A line that names a claim is an objection to it, in whatever words, unless it plainly passes it.
_PROBLEM = re.compile(
    r"^\W*(?:claim )?(\d{1,4}+(?:, ?\d{1,4})*+)[^\w\n]*+(?!(?:is |are )?(?:supported|ok|fine)\b)"
    r"(?:(partly|partially|not|unsupported|search)\b(?: supported)?[ :*.-]*)?(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_END = re.compile(r"(?:^\W*(?i:end)|\bEND)\W*$", re.MULTILINE)


class ModelReviewer:
    def __init__(self, run: Run, session: str, established: str = "") -> None:
        """`established` is checked text from elsewhere that an inference may rest on."""
        self._run, self._session, self._established = run, session, established

    def __call__(self, claims: Sequence[Verdict], everything: Sequence[Verdict]) -> list[Judgement]:
        """One call, unless the claims outgrow the window or the reviewer lets the control claim through."""
        self._run.doing(self._session, "Checking the claims against their passages")
        briefing = ReviewBriefing(self._run, claims, everything, self._established)
        chance = random.Random("\n".join(verdict.key for verdict in claims))
        for _ in range(ATTEMPTS):
            text, control = briefing.with_control(chance)
            if len(claims) > 1 and estimate_tokens(text) > self._run.model("helper").room * 3 // 4:
                half = len(claims) // 2
                return self(claims[:half], everything) + self(claims[half:], everything)
            problems = parse_problems(self._ask(text))
            if problems.pop(control, ("search", ""))[0] != "search":
                return self._judgements(claims, {n - (n > control): each for n, each in problems.items()}, briefing)
        return [Judgement(key=v.key, by="nobody", supported=False, reason=UNREVIEWED) for v in _unsure(claims)]

    def objections(self, headings: Sequence[str]) -> list[str]:
        """To an outline's title and headings, which reach the report outside any section."""
        claims = [Verdict(Claim(heading, kind="heading"), (), "interpretation") for heading in headings]
        judgements = self(claims, claims)
        reasons = {judgement.key: judgement.reason for judgement in judgements if not judgement.supported}
        return [f"Reword “{claim.claim.text}”: {reasons[claim.key]}" for claim in claims if claim.key in reasons]

    def _ask(self, text: str) -> str:
        session, system = f"{self._session}-check", prompt("verify")
        return converse(self._run, "helper", session, system, lambda _: text, on_text=Finished, max_turns=2).value or ""

    def _judgements(
        self, claims: Sequence[Verdict], problems: dict[int, tuple[str, str]], briefing: ReviewBriefing
    ) -> list[Judgement]:
        """What a claim says is missing is searched for in the reviewer's words, where it asks for that."""
        listed = {claims[n - 1].key: each for n, each in problems.items() if 0 < n <= len(claims)}
        missing = {key: thing for key, (kind, thing) in listed.items() if kind == "search"}
        answers = find_answers(self._run, self._session, list(missing.values()))
        judgements = []
        for key in (verdict.key for verdict in claims):
            kind, why = listed.get(key, ("", ""))
            reason = f"{kind.capitalize()} supported: {why}" if kind in ("partly", "not") else ""
            if reason and briefing.searched.get(key):
                reason += f" (A search found {', '.join(item.id for item in briefing.searched[key])}.)"
            if key in missing and answers.get(why) != []:
                ids = ", ".join(item.id for item in answers.get(why, ()))
                reason = f"The archive gives this: see {ids}." if ids else "Its absence could not be checked."
            judgements.append(Judgement(key=key, by="reviewer", supported=not reason, reason=reason))
        return judgements


def parse_problems(reply: str) -> dict[int, tuple[str, str]]:
    """Each claim's number, with the kind and the reason. The silence of a reply without its end proves nothing."""
    kinds = {"p": "partly", "s": "search"}
    return {
        int(number): (kinds.get(kind[:1].lower(), "not"), reason.removesuffix("END").strip())
        for numbers, kind, reason in (_PROBLEM.findall(reply) if _END.search(reply) else ())
        for number in numbers.split(",")
    }


def _unsure(claims: Sequence[Verdict]) -> list[Verdict]:
    """A sentence may lean on the one before it for its subject, so it goes when that one does."""
    unsure: list[Verdict] = []
    for verdict in claims:
        leans = unsure and verdict.claim.kind == "sentence" and follows_directly(verdict.claim, unsure[-1].claim)
        if leans or not _close_to_the_source(verdict):
            unsure.append(verdict)
    return unsure


def _close_to_the_source(verdict: Verdict) -> bool:
    """What may be published on the rules alone, as `figures only`, when there is no verdict on its meaning."""
    words = {word for word in search_words(strip_citations(verdict.claim.text)) if not word.isdigit()}
    known = {word for item in verdict.evidence for word in search_words(f"{describe(item)} {item.text}")}
    return verdict.state == "figures" and len(words & known) >= CLOSE_TO_THE_SOURCE * len(words)
