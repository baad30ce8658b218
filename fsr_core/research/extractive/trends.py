"""A measure that a question names: its rows in each period's report, and its series."""

from collections.abc import Sequence
from itertools import pairwise

from fsr_core.research.extractive.excerpts import Excerpt, frame_of
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.terms import stem_sequence
from fsr_core.research.tables.series import Series, series
from fsr_core.retrieval.coverage import Coverage
from fsr_core.retrieval.subjects import ending
from fsr_core.tables.measures import measures_in, standard_measure, terms_of
from fsr_core.workspace.workspace import Workspace


def series_for(workspace: Workspace, question: Question, coverage: Coverage) -> list[Series]:
    """One for each subject and measure that a row plainly gives, unless one period is asked about."""
    if len(coverage.scope.period.years) == 1 or not coverage.has_subject:
        return []
    groups = (group for group in coverage.scope.groups if group.has_period)
    asked = question.whole if question.leans else question.text
    return [one for group in groups for one in series(workspace, asked, list(group.fits))]


def latest_of(series: str, count: int) -> str:
    """A series' caption and its newest lines."""
    caption, table = series.split("\n\n")[:2]
    header, rule, *rows = table.splitlines()
    return "\n".join([caption, "", header, rule, *rows[-count:]])


def rows_named(question: str, ranked: Sequence[Excerpt]) -> list[Excerpt]:
    """Rows whose whole label stands in the question, under any of its standard names: the best of each period."""
    measures, asked = measures_in(question), terms_of(question)
    rows = [excerpt for excerpt in ranked if excerpt.row and excerpt.figures]
    # Where tables speak of "cash flow", a question about that does not name the row "Cash".
    used = {pair for text in {f"{frame_of(row.evidence)} {row.label}" for row in rows} for pair in _pairs(text)}
    compounds, named = _pairs(question) & used, {}
    for row in rows:
        measure, terms = standard_measure(row.label), terms_of(row.label)
        if measure and measure in measures:
            named[row] = max((name for name in measure.names if name <= asked), key=len, default=terms)
        elif (
            terms and terms <= asked and not any(one in terms and next_one not in terms for one, next_one in compounds)
        ):
            named[row] = terms
    # "Interest" is not asked for where "interest expense" is.
    fullest = {terms for terms in set(named.values()) if not any(terms < other for other in set(named.values()))}
    best: dict[object, Excerpt] = {}
    # A row under a label that was not asked for, such as a region's, is only a part.
    for row in sorted(named, key=lambda row: bool(terms_of(row.gist) - terms_of(row.label) - asked)):
        if (terms := named[row]) in fullest:
            best.setdefault((terms, row.evidence.source.profile.subject, ending(row.evidence.source)), row)
    return list(best.values())


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(stem_sequence(text)))
