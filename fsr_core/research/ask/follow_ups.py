"""A follow-up question, completed from the one before it without a model."""

import re

from fsr_core.research.extractive.terms import keywords, pattern
from fsr_core.retrieval.questions import is_instruction, proper_names, without_instructions
from fsr_core.retrieval.scope import scope_of
from fsr_core.text.periods import scan_periods
from fsr_core.workspace.workspace import Workspace

_REFERS_BACK, _COMPARES = pattern("refers_back"), pattern("compares")
_THAT = re.compile(r"\b(?:that|the same)\b", re.IGNORECASE)


def standing_alone(workspace: Workspace, question: str, before: str) -> str:
    """What the question does not say, of matter, subject and period, it takes from the one before."""
    if is_instruction(question):
        return before
    (matter, names, period), (old_matter, old_names, old_period) = (
        _parts(workspace, question),
        _parts(workspace, before),
    )
    compares = bool(_COMPARES.search(question))
    matter = [word for word in matter if not _COMPARES.fullmatch(word)]
    # "Its" and "their" stand for the subject. "That" and "it" stand for the matter, unless a subject is lacking.
    pronouns = {word.lower() for word in (*_REFERS_BACK.findall(question), *_THAT.findall(question))} - {"its", "their"}
    leans = not matter or (bool(pronouns) and len(matter) < 3 and (bool(names) or not pronouns <= {"they", "them"}))
    if not leans and (names or not (old_names or old_period)):
        return question
    matter = [*old_matter, *matter] if leans else matter
    names = [*old_names, *names] if compares or not names else names
    period = [*old_period, *period] if compares or not period else period
    return "; ".join(
        filter(None, [" ".join(dict.fromkeys(matter)), *(", ".join(dict.fromkeys(p)) for p in (names, period))])
    )


def _parts(workspace: Workspace, text: str) -> tuple[list[str], list[str], list[str]]:
    """Its words for the matter, for whom it is about, and for when."""
    text = without_instructions(text)
    known = [words for group in scope_of(workspace, text).groups for words in group.named_as]
    names = list(dict.fromkeys([*known, *(name for name in proper_names(text) if not any(w in name for w in known))]))
    periods = [text[slice(*run.span())] for run in re.finditer(r"#+(?:(?:,? | of )#+)*", scan_periods(text)[1])]
    said = set(keywords(" ".join(names)))
    return [word for word in keywords(text) if word not in said], names, periods
