"""A measure of one subject over time, for a digest. There is none unless a line is plainly what was asked for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fsr_core.tables.figures import shared_scale
from fsr_core.tables.line_items import LineItem, first_reported, line_items, with_quarters
from fsr_core.tables.measures import asked_in, asked_measure
from fsr_core.tables.spans import Span, own_span
from fsr_core.text.markdown import escape
from fsr_core.text.periods import named
from fsr_core.text.words import search_words
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.tables import Table
from fsr_core.workspace.workspace import Workspace

_FURTHER_QUESTION = re.compile(r"(?i)[?;]|,? and (?:what|why|how|which)\b")
# A question on a measure over time is: how it asks, whose measure it is, the measure, and how or when that moved.
_UP_TO_THE_MEASURE = re.compile(
    r"(?i)^.*?(?:\w['’]s |\b(?:its|their) |\b(?:trends?|changes?|evolution|development) (?:in|of) (?!\w+['’]s))"
)
_AFTER_THE_MEASURE = re.compile(
    r"(?i)\b(?:chang(?:e|ed|ing)|trend(?:s|ed)?|evolved?|developed|develop|var(?:y|ied)|moved?|gr[eo]wn?|fluctuated?"
    r"|shift(?:ed)?|over|across|between|since|during|through(?:out)?)\b(.*)"
)
_NARROWED = re.compile(
    r"\b(?:in|at|for|among|excluding|without|per|as) (?!(?:the|each|these|this|recent|20\d\d|19\d\d)\b)"
)


@dataclass(frozen=True)
class Series:
    label: str
    markdown: str
    """A cited table with one line a period. It says whose the figures are, and which periods it lacks."""
    passages: tuple[Evidence, ...]


def series(workspace: Workspace, question: str, sources: Sequence[Source]) -> list[Series]:
    """One for each measure that the question lists. `sources` are one subject's."""
    parts, found = _measures_in(question, sources), []
    while parts:
        # "Research and development" is one measure, so the longest run of parts is tried first.
        runs = ((n, _series(workspace, " and ".join(parts[:n]), question, sources)) for n in range(len(parts), 0, -1))
        used, one = next((run for run in runs if run[1]), (1, None))
        # In "domestic and foreign sales", the first word alone is not what is asked for.
        is_cut_short = used == 1 and len(parts) == 2 and len(search_words(parts[0])) == 1 < len(search_words(parts[1]))
        found += [one] if one and (asked_measure(parts[0]) or not is_cut_short) else []
        parts = parts[used:]
    return list(dict.fromkeys(found))


def _series(workspace: Workspace, measure: str, question: str, sources: Sequence[Source]) -> Series | None:
    stated = [item for source in sources for item in line_items(workspace.sources, source, measure)]
    items = with_quarters(first_reported(stated))
    if not items:
        return None
    lengths = Counter(source.profile.period.months for source in sources if source.profile.period.months)
    # Balances have no length, and are as far apart as the reports are.
    step = 3 if re.search("(?i)quarter", question) else next(iter(dict(lengths.most_common(1))), 12)
    years = named(question, "year")
    wanted = range(min(years), max(years) + 1) if len(years) > 1 else range(max(years, default=0), 10_000)
    items = [
        i for i in items if i.span.months in (0, step) and not {i.span.year, i.span.fiscal_year}.isdisjoint(wanted)
    ]
    if len(items) < 2 or len({(item.figure.currency, item.figure.unit) for item in items}) > 1:
        return None
    whose, label = items[-1].source.profile.short_name or items[-1].source.title, items[-1].label
    scale = shared_scale(item.figure for item in items)
    rows = tuple((str(item.span), f"{escape(str(item.figure.at(scale)))} {item.citation}") for item in items)
    blocks = [f"*{escape(whose)}: {escape(label)}*", str(Table((), ("Period", escape(label)), rows))]
    if lacking := _lacking(items, sources, step, wanted):
        blocks.append(f"*Note: this series lacks the {'quarters' if step == 3 else 'periods'} ending {lacking}.*")
    return Series(label, "\n\n".join(blocks), tuple(dict.fromkeys(e for item in items for e in item.evidence)))


def _measures_in(question: str, sources: Sequence[Source]) -> list[str]:
    """The items of its list of measures. None when the rest of the question narrows them, as `in Asia` does."""
    phrase, *rest = _AFTER_THE_MEASURE.split(_UP_TO_THE_MEASURE.sub("", _FURTHER_QUESTION.split(question)[0]))
    parts = re.split(r",? (?:and|or) |, ", phrase)
    tails = [*rest, *parts[1:][-1:]]
    if any(asked_in(part, sources) for tail in tails for part in _NARROWED.split(tail)[1:]):
        return []
    return [words for part in parts if search_words(words := asked_in(part, sources))]


def _lacking(items: Sequence[LineItem], sources: Sequence[Source], step: int, years: range) -> str:
    """The gaps in it, the reports that gave it nothing, and the years that were asked for beyond it."""
    have = {item.span.ends for item in items}
    reported = {own_span(source.profile.period).ends for source in sources if source.profile.period.end}
    first, last = min(have), max(have)
    reach = {*have, *(end for end in reported if (end - 1) // 12 in years and (end - last) % step == 0)}
    gaps = [end for end in range(min(reach), max(reach) + 1, step) if not have & {end - 1, end, end + 1}]
    dated = all(item.span.month for item in items)
    spans = (Span((end - 1) // 12, ((end - 1) % 12 + 1) * dated) for end in gaps)
    covered = {year for item in items for year in (item.span.year, item.span.fiscal_year)}
    beyond = [y for y in years if y not in covered and not first <= y * 12 <= last] if len(years) < 100 else []
    return ", ".join(dict.fromkeys([*(f"in {span.end_in_words}" for span in spans), *(f"in {y}" for y in beyond)]))
