"""Whether each figure of a claim is in its evidence, or follows from it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import cited_ids, strip_citations
from fsr_core.citations.rules import doubts
from fsr_core.citations.rules.derivations import Derivation, from_claim, from_passages, from_rows_above
from fsr_core.citations.rules.facts import Fact, row_facts, sentence_facts
from fsr_core.citations.rules.figures import PERCENT, POINTS
from fsr_core.citations.rules.finding import Working
from fsr_core.citations.rules.matching import match_unscaled, matches, states
from fsr_core.citations.rules.words import plain
from fsr_core.citations.rules.workings import redo
from fsr_core.workspace.tables import split_row

_MOST_FIGURES = 60


@lru_cache(maxsize=4096)
def claimed_facts(claim: Claim) -> tuple[Fact, ...]:
    text = strip_citations(claim.text)
    if claim.kind != "row":
        numbering = (
            r"^\d{1,2}(?:(?:\.\d{1,2})+ (?![a-z%])|[.、)] ?(?!\d))"
            if claim.kind == "heading"
            else r"^\d{1,2}[.、)](?!\d)"
        )
        return tuple(sentence_facts(re.sub(numbering, "", plain(text))))
    caption, _, header = strip_citations(claim.context).rpartition("\n")
    cells, columns = ([plain(cell) for cell in split_row(line)] for line in (text, header))
    facts = row_facts(cells, columns, f"{plain(caption)} {columns[0]}")
    # A bare number in the first column is the row's rank.
    return tuple(fact for fact in facts if fact.position or not re.fullmatch(r"\d\d?\.?", fact.text))


@lru_cache(maxsize=4096)
def covering_ids(claim: Claim, position: int) -> tuple[str, ...]:
    """The ids that cover one column of a row: not those that only head other columns."""
    if claim.kind != "row":
        return claim.ids
    caption, _, header = claim.context.rpartition("\n")
    columns = split_row(header)
    if not position or position >= len(columns) or not (own := cited_ids(columns[position])):
        return claim.ids
    cell = "".join(split_row(claim.text)[position : position + 1])
    return tuple(dict.fromkeys(cited_ids(cell) + own + cited_ids(f"{claim.text} {columns[0]} {caption}")))


@dataclass
class Support:
    """The check of one claim's figures against the facts of its passages."""

    claim: Claim
    facts: Sequence[Fact]
    established: Sequence[Claim]
    failures: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)
    _known: list[Fact] = field(default_factory=list)
    _errors: dict[str, str] = field(default_factory=dict)

    def check(self) -> None:
        claimed = claimed_facts(self.claim)
        figures = [fact for fact in claimed if fact.figure.role in ("quantity", "fraction")]
        if len(figures) > _MOST_FIGURES:
            self.failures.append(f"more than {_MOST_FIGURES} figures stand in one sentence or row: split it")
            return
        found = {fact: self._find(fact) for fact in figures}
        repeated = [fact for facts, _ in found.values() for fact in facts]
        pending: dict[Fact, str] = {}
        for fact, (sources, doubt) in found.items():
            judged = [
                (doubt or doubts.about_figure(fact, source, self.facts, repeated), source) for source in sources[:20]
            ]
            doubt, source = min(judged, key=lambda pair: bool(pair[0]), default=("", None))
            if source:
                self._know(fact, abs(source.value) if states(fact, source.value, source.unit) else None, source.source)
            if doubt or not source:
                pending[fact] = doubt
        # Twice, because one computed figure may be the input of another.
        for _ in range(2):
            pending = {fact: doubt for fact, doubt in pending.items() if not self._derive(fact, repeated, doubt)}
        for fact, doubt in pending.items():
            if doubt or fact.figure.role == "fraction" or self.claim.kind == "header":
                self.doubts.append(doubt or f'"{fact.figure.text}" is not in the cited passages: check it')
            else:
                self.failures.append(self._absent(fact))
        self.doubts += doubts.about_movement(figures)
        self.doubts += filter(
            None, (doubts.about_label(fact, self.facts) for fact in claimed[:_MOST_FIGURES] if fact not in found)
        )

    def _find(self, claimed: Fact) -> tuple[list[Fact], str]:
        ids = covering_ids(self.claim, claimed.position)
        covering = [fact for fact in self.facts if fact.source in ids]
        if found := matches(claimed, covering):
            return found, ""
        if (unscaled := match_unscaled(claimed, covering))[0]:
            return unscaled
        found = matches(claimed, [fact for fact in self.facts if fact.source not in ids])
        return (
            found,
            f"{claimed.figure.text} is in {found[0].source}, which heads another column: cite it in the cell"
            if found
            else "",
        )

    def _know(self, claimed: Fact, exact: float | None, source: str) -> None:
        """Keep a supported figure as an input for others, with the precision that its source has."""
        number = claimed.figure.number if exact is None else exact / claimed.readings[0][1]
        if claimed.figure.role == "quantity":
            self._known.append(replace(claimed, figure=replace(claimed.figure, number=number), source=source))

    def _derive(self, claimed: Fact, repeated: Sequence[Fact], doubt: str) -> bool:
        fitting = [each for each in self._derivations(claimed, repeated) if states(claimed, each.value, each.unit)]
        judged = [(self._doubt(claimed, each), each) for each in fitting]
        own_doubt, derivation = min(judged, key=lambda pair: bool(pair[0]), default=("", None))
        if not derivation or (doubt and own_doubt):
            return False
        self.doubts += filter(None, [own_doubt])
        scale = next(scale for unit, scale in claimed.readings)
        inputs = tuple((fact.figure.text, fact.source) for fact in derivation.inputs)
        self.workings.append(Working(claimed.figure.text, derivation.arithmetic, derivation.value / scale, inputs))
        self._know(claimed, abs(derivation.value), derivation.inputs[0].source)
        return True

    def _doubt(self, claimed: Fact, derivation: Derivation) -> str:
        return doubts.about_direction(claimed, derivation.direction, derivation.arithmetic)

    def _derivations(self, claimed: Fact, repeated: Sequence[Fact]) -> Iterator[Derivation]:
        words = f"{claimed.row} {claimed.column} {claimed.text}"
        others = [
            fact
            for fact in self._known
            if (fact.position, fact.figure.start) != (claimed.position, claimed.figure.start)
        ]
        others.sort(key=lambda fact: (fact.position, fact.figure.start))
        for expression in self.claim.arithmetic[:_MOST_FIGURES]:
            try:
                yield from redo(expression, [*self.facts, *others], f"{words} {self.claim.context}")
                self._errors.pop(expression, None)
            except ValueError as error:
                self._errors[expression] = str(error)
        yield from from_claim(claimed, others)
        yield from from_claim(claimed, [self._as_written(fact) for fact in others])
        if claimed.position:
            for rows in self._rows_above():
                yield from from_rows_above(claimed, rows)
        ids = covering_ids(self.claim, claimed.position)
        covering = [fact for fact in self.facts if fact.source in ids]
        yield from from_passages(claimed, claimed.row or claimed.text, covering, [] if claimed.position else repeated)

    def _as_written(self, known: Fact) -> Fact:
        written = next(f for f in known.line if (f.position, f.figure.start) == (known.position, known.figure.start))
        return replace(written, source=known.source)

    def _rows_above(self) -> Iterator[list[list[Fact]]]:
        claim = self.claim
        above = sorted(
            (row for row in self.established if row.context == claim.context and row.end < claim.start),
            key=lambda row: row.start,
        )
        yield [
            [replace(fact, source=self._source(row, fact)) for fact in claimed_facts(row) if fact.position and row.ids]
            for row in above[-30:]
        ]

    def _source(self, row: Claim, fact: Fact) -> str:
        return covering_ids(row, fact.position)[0]

    def _absent(self, claimed: Fact) -> str:
        figure = claimed.figure
        if not self.claim.ids:
            return f"{figure.text} has no citation: {self._where_cited(claimed) or 'cite the passage that gives it, or leave it out'}"
        for expression, error in self._errors.items():
            return f"{figure.text} does not follow from {expression[:80]}: {error}"
        digits = f"{figure.number:.12g}".replace(".", "").strip("0")
        for fact in self.facts:
            if (
                fact.figure.role == "quantity"
                and len(digits) > 1
                and f"{fact.figure.number:.12g}".replace(".", "").strip("0") == digits
            ):
                return f"{figure.text} is not in the evidence; {fact.source} has {fact.figure.text}: check the scale and the unit"
        if figure.unit == PERCENT and any(
            states(claimed, each.value, PERCENT) for each in self._derivations(claimed, ()) if each.unit == POINTS
        ):
            return f"{figure.text} is a difference of percentages: write it in percentage points"
        if self.claim.arithmetic:
            return f"{figure.text} is not in the cited passages, nor the result of {'; '.join(self.claim.arithmetic)[:120]}: correct it, or add its arithmetic"
        mend = (
            self._where_cited(claimed)
            or f"correct it, cite its passage, or give its arithmetic, as in [{self.claim.ids[0]} = 120 / 96 - 1]"
        )
        return f"{figure.text} is not in {', '.join(self.claim.ids[:6])}: {mend}"

    def _where_cited(self, claimed: Fact) -> str:
        for other in sorted(self.established, key=lambda other: abs(other.start - self.claim.start)):
            for fact in matches(claimed, claimed_facts(other)) if other.ids else ():
                arithmetic = f" = {'; '.join(other.arithmetic)}" if other.arithmetic else ""
                return f"cite [{', '.join(covering_ids(other, fact.position))}{arithmetic}], as where {fact.figure.text} stands elsewhere"
        return ""
