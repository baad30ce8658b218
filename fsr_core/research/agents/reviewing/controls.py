"""The false claim that is hidden among those a reviewer judges: one of the writer's own, slightly altered."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fsr_core.citations.markers import blank_citations
from fsr_core.citations.rules import check_claim
from fsr_core.citations.verdicts import Verdict
from fsr_core.text.words import any_of

ADDITIONS = ("in {} countries", "in {}% of cases", "according to {} independent audits")
_PAIRS = [("rose", "fell"), ("increased", "decreased"), ("grew", "shrank"), ("higher", "lower"), ("raised", "reduced")]
_OPPOSITES = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_WAY = re.compile(rf"\b{any_of(_OPPOSITES)}\b")
_NEGATED = re.compile(r"\b(?:is|are|was|were)( not)\b(?! only)")
_MOST_TRIED = 12


def near_miss(listed: Sequence[Verdict], everything: Sequence[Verdict], chance: random.Random) -> Verdict:
    """A claim in the text's own style and language. It has a twin in the list only if no other claim will do."""
    originals = [
        v for v in dict.fromkeys([*listed, *everything]) if v.evidence and v.state not in ("failed", "doubtful")
    ]
    chance.shuffle(originals)
    originals.sort(key=lambda verdict: (verdict.claim.kind != "sentence", verdict in listed))
    for original in originals[:_MOST_TRIED]:
        misses, evidence = list(_altered(original, chance)), {item.id: item.text for item in original.evidence}
        for miss in (_saying(original, text) for text in chance.sample(misses, len(misses))):
            # An alteration may happen to be true, and a sound reviewer must never be blamed for passing it.
            if set(check_claim(miss.claim, evidence).reasons) - set(check_claim(original.claim, evidence).reasons):
                return miss
    original = originals[0] if originals else chance.choice(listed)
    end, addition = len(blank_citations(original.claim.text).rstrip(".。*_| ")), chance.choice(ADDITIONS)
    text = f"{original.claim.text[:end]}, {addition.format(chance.randint(23, 89))}{original.claim.text[end:]}"
    return _saying(original, text)


def _saying(original: Verdict, text: str) -> Verdict:
    return Verdict(replace(original.claim, text=text), original.evidence, "figures", workings=original.workings)


def _altered(verdict: Verdict, chance: random.Random) -> Iterator[str]:
    """With the direction turned round, a negation dropped, or a figure changed that a passage gives."""
    text, words = verdict.claim.text, blank_citations(verdict.claim.text)
    if len(ways := list(_WAY.finditer(words))) == 1:
        yield text[: ways[0].start()] + _OPPOSITES[ways[0][0]] + text[ways[0].end() :]
    if negated := _NEGATED.search(words):
        yield text[: negated.start(1)] + text[negated.end(1) :]
    for figure in (each.figure for each in verdict.located if words.count(each.figure) == 1):
        if first := re.search("[1-9]", figure):
            at, digit = words.index(figure) + first.start(), (int(first[0]) + chance.randint(2, 5)) % 9 + 1
            yield f"{text[:at]}{digit}{text[at + 1 :]}"
