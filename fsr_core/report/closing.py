"""The sections that code adds to the end of a report, in sentences that a client can read."""

import re
from collections.abc import Iterable, Sequence

from babel.lists import format_list

from fsr_core.citations.markers import strip_citations
from fsr_core.citations.verdicts import Verdict
from fsr_core.report.labels import Labels
from fsr_core.report.limits import Limit, rests_on_old_sources
from fsr_core.text.markdown import escape
from fsr_core.workspace.tables import split_row

_MOST_UNREAD = 4
"""More than this are counted and not named. The Review page names them all."""
_LONGEST_QUOTE = 80


def limits_text(limits: Sequence[Limit], verdicts: Sequence[Verdict], labels: Labels, *, withheld: bool) -> str:
    """A sentence for each conflict, with its passages, and one for each other kind of limit."""
    lines = [
        _cited(labels.conflict.format(_quoted([limit.subject], labels)), limit.passages)
        for limit in limits
        if limit.kind == "conflict"
    ]
    for kind in dict.fromkeys(limit.kind for limit in limits if limit.kind != "conflict"):
        subjects = [*dict.fromkeys(limit.subject for limit in limits if limit.kind == kind)]
        many = kind == "unread" and len(subjects) > _MOST_UNREAD
        all_old = kind == "old_sources" and rests_on_old_sources(verdicts)
        sentence = labels.many_unread if many else labels.all_old if all_old else getattr(labels, kind)
        lines.append(sentence.format(len(subjects) if many else _quoted(subjects, labels)))
    if withheld:
        lines.append(labels.withheld)
    if failing := [_opening(verdict) for verdict in verdicts if verdict.state == "failed"]:
        lines.append(labels.failing.format(_quoted(failing, labels)))
    return "".join(f"- {' '.join(line.split())}\n" for line in lines)


def workings_text(sections: Iterable[tuple[str, Sequence[Verdict]]], *, right_to_left: bool) -> str:
    """Each computed figure with its arithmetic, once, under its section's title or its row's label."""
    # Between these marks, arithmetic keeps its order in a line that runs the other way.
    mark = "\N{LEFT-TO-RIGHT MARK}" * right_to_left
    under: dict[str, list[str]] = {}
    seen = set()
    for title, verdicts in sections:
        for verdict in verdicts:
            label = _words(split_row(verdict.claim.text)[0]) if verdict.claim.kind == "row" else ""
            for working in verdict.workings:
                arithmetic = working.arithmetic.replace(" - ", " − ").replace("*", "×")
                if (line := f"{mark}{escape(working.figure)} = {escape(arithmetic)}{mark}.") not in seen:
                    seen.add(line)
                    place = f"{title} ({label})" if label else title
                    under.setdefault(place, []).append(_cited(line, [id for _, id in working.inputs]))
    return "".join("\n  - ".join([f"- **{escape(place)}**", *lines]) + "\n" for place, lines in under.items())


def _cited(text: str, ids: Sequence[str]) -> str:
    cited = ", ".join(dict.fromkeys(filter(None, ids)))
    return f"{text} [{cited}]" if cited else text


def _quoted(subjects: Sequence[str], labels: Labels) -> str:
    quoted = [labels.quote.format(escape(subject.rstrip(".。"))) for subject in subjects]
    return format_list(quoted, locale=labels.code)


def _words(markdown: str) -> str:
    return re.sub(r"\\(?=\W)|\*\*", "", strip_citations(markdown)).strip("| ")


def _opening(verdict: Verdict) -> str:
    words = _words(verdict.claim.text)
    return words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE].rsplit(' ', 1)[0]}…"
