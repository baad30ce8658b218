"""Whether each figure of a claim is in its evidence, or follows from it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypeVar

from fsr_core.citations.claims import Claim
from fsr_core.citations.rules.claimed import claimed_facts, covering_ids, where_cited
from fsr_core.citations.rules.derivations import Derivation, from_claim, from_passages, from_rows_above
from fsr_core.citations.rules.doubts import about_direction, about_figure
from fsr_core.citations.rules.facts import Fact, ParsedPassage
from fsr_core.citations.rules.finding import Cells, Working
from fsr_core.citations.rules.matching import match_unscaled, matches, rounds_to, states
from fsr_core.citations.rules.measures import in_change_cell
from fsr_core.citations.rules.units import PERCENT, POINTS, RATIOS
from fsr_core.citations.rules.wording import about_count
from fsr_core.citations.rules.workings import divides_by_a_count, redo

T = TypeVar("T")

_MOST_FIGURES = 60
_MOST_MATCHES = 12
_MOST_WEEKS = 53
_SAME_PARAGRAPH = 2


@dataclass
class Support:
    """The check of one claim's figures."""

    claim: Claim
    passages: Mapping[str, ParsedPassage]
    established: Sequence[Claim] = ()
    above: Sequence[Cells] = ()
    failures: list[str] = field(default_factory=list)
    absent: list[Fact] = field(default_factory=list)
    """The figures that are neither in the passages nor follow from them."""
    doubts: list[str] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)
    _repeated: list[Fact] = field(default_factory=list)
    """The facts of the passages that the claim repeats."""
    _supported: dict[Fact, tuple[float, str]] = field(default_factory=dict)
    """The claim's figures so far, each with its unrounded size and its passage."""
    _errors: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        claimed = claimed_facts(self.claim)
        if len(claimed) > _MOST_FIGURES:
            self.failures.append(f"more than {_MOST_FIGURES} numbers stand in one sentence or row: split it")
            return
        figures = [fact for fact in claimed if fact.figure.role in ("quantity", "fraction")]
        unsettled = {fact: doubt for fact in figures if (doubt := self._look_up(fact)) or fact not in self._supported}
        for fact in figures:
            if fact not in unsettled:
                # The reader is shown the arithmetic, even where a passage happens to hold the same number.
                self._compute(fact, self._given(fact))
        # Twice, because one computed figure may be the input of another.
        for _ in range(2):
            for fact in [fact for fact in unsettled if self._compute(fact, self._derivations(fact))]:
                del unsettled[fact]
        self.doubts += filter(None, unsettled.values())
        self.absent = [fact for fact, doubt in unsettled.items() if not doubt]
        for fact in self.absent:
            in_header = self.claim.kind == "header" and not fact.unit and fact.figure.scale == 1
            if not fact.is_quantity or in_header or self._is_stated_divisor(fact):
                self.doubts.append(f'"{fact.figure.text}" is not in the cited passages: check it')
            else:
                self.failures.append(self._why_absent(fact))
        counts = (fact for fact in claimed if fact.figure.role == "count")
        self.doubts += filter(None, (about_count(fact, self._facts(self.claim.ids)) for fact in counts))

    def cells(self) -> Cells:
        row = [fact for fact in claimed_facts(self.claim) if fact.position]
        return Cells(*(tuple(self._sound(row, exact)) for exact in (False, True)))

    def _lacks_only_its_scale(self, claimed: Fact) -> bool:
        if not claimed.position or claimed.unit in RATIOS or claimed.readings[0][1] != 1:
            return False
        given = (each.value / each.inputs[0].readings[0][1] for each in self._given(claimed) if each.unit not in RATIOS)
        printed = (fact.figure.number for fact in self._facts(self.claim.ids) if fact.figure.scale != 1)
        return any(rounds_to(number, claimed.figure) for number in chain(given, printed))

    def _is_stated_divisor(self, fact: Fact) -> bool:
        """The `14 weeks` that the claim's own arithmetic divides by is an assumption, for the reviewer to weigh."""
        divides = re.search(rf"/ ?{fact.figure.number:g}(?![\d.,])", " ".join(self.claim.arithmetic))
        return bool(divides) and fact.figure.number <= _MOST_WEEKS and not fact.unit and fact.figure.scale == 1

    def _facts(self, ids: Sequence[str]) -> list[Fact]:
        return [fact for id_ in ids for fact in self.passages[id_].facts]

    def _look_up(self, claimed: Fact) -> str:
        """Find a figure in the passages, and return the doubt that is left about it."""
        ids = covering_ids(self.claim, claimed.position)
        found, doubt = matches(claimed, self._facts(ids)), ""
        if not found:
            found, doubt = match_unscaled(claimed, self._facts(ids))
        if not found and (found := matches(claimed, self._facts(self.claim.ids))):
            doubt = f"{claimed.figure.text} is in {found[0].source}, which heads another column: cite it in the cell"
        if not found:
            return ""
        doubt, fact = _least_doubtful(
            (doubt or about_figure(claimed, fact, self.passages[fact.source].facts), fact)
            for fact in found[:_MOST_MATCHES]
        )
        self._repeated += [] if doubt else [fact]
        exact = fact.value if states(claimed, fact.value, fact.unit) else claimed.value
        self._supported[claimed] = abs(exact), fact.source
        return doubt

    def _compute(self, claimed: Fact, derivations: Iterator[Derivation]) -> bool:
        if not (fitting := [each for each in derivations if states(claimed, each.value, each.unit)]):
            return False
        doubt, best = _least_doubtful((about_direction(claimed, d.direction, d.arithmetic), d) for d in fitting)
        self.doubts += filter(None, [doubt])
        scale = min((s for _, s in claimed.readings), key=lambda s: abs(abs(best.value / s) - claimed.figure.number))
        inputs = tuple((fact.figure.text, fact.source) for fact in best.inputs)
        result = float(f"{best.value / scale:.10g}")
        self.workings.append(Working(claimed.figure.text, best.arithmetic, result, inputs))
        self._supported[claimed] = abs(best.value), best.inputs[0].source
        return True

    def _inputs(self, claimed: Fact, exact: bool) -> list[Fact]:
        return list(self._sound((fact for fact in claimed.line if fact is not claimed), exact))

    def _sound(self, facts: Iterable[Fact], exact: bool) -> Iterator[Fact]:
        """Those that are supported, as written or with the precision of their passages."""
        for fact in facts:
            if fact in self._supported and fact.is_quantity:
                size, source = self._supported[fact]
                number = size / fact.readings[0][1] if exact else fact.figure.number
                yield replace(fact, source=source, figure=replace(fact.figure, number=number))

    def _given(self, claimed: Fact) -> Iterator[Derivation]:
        """What the arithmetic in the claim's citations comes to."""
        # "Weekly spending was $551 million. It then reached $574 million" says only once what the rate is per.
        rates = (other for other in self.established[-1:] if divides_by_a_count(other.arithmetic))
        before = [other.text for other in rates if self.claim.start - other.end < _SAME_PARAGRAPH]
        words = " ".join([claimed.words, self.claim.context, *before])
        for expression in self.claim.arithmetic[:_MOST_FIGURES]:
            try:
                yield from redo(expression, self._facts(self.claim.ids) + self._inputs(claimed, exact=False), words)
                self._errors.pop(expression, None)
            except ValueError as error:
                self._errors[expression] = str(error)

    def _derivations(self, claimed: Fact) -> Iterator[Derivation]:
        yield from self._given(claimed)
        for exact in (True, False):
            inputs, rows = self._inputs(claimed, exact), [c.exact if exact else c.written for c in self.above]
            own, above = from_claim(claimed, inputs), from_rows_above(claimed, inputs, rows) if rows else ()
            # The first that fits is shown to the reader, and only a row or column of changes looks up first.
            yield from chain(above, own) if in_change_cell(claimed) else chain(own, above)
        facts = self._facts(covering_ids(self.claim, claimed.position))
        for each in from_passages(claimed, facts, [] if claimed.position else self._repeated[:2]):
            # Taking next to nothing from a doubtful figure does not clear it.
            if not any(states(claimed, fact.value, fact.unit) for fact in each.inputs):
                yield each

    def _why_absent(self, claimed: Fact) -> str:
        text, ids = claimed.figure.text, self.claim.ids
        elsewhere = where_cited(claimed, self.established)
        if not ids:
            return f"{text} has no citation: {elsewhere or 'cite the passage that gives it, or leave it out'}"
        if self._lacks_only_its_scale(claimed):
            return f"{text} has no unit: give it in the cell, its row, its column header or the table's caption"
        if self._errors:
            expression, error = next(iter(self._errors.items()))
            return f"{text} does not follow from {expression[:80]}: {error}"
        in_points = (each for each in self._derivations(claimed) if each.unit == POINTS and "/" not in each.arithmetic)
        if claimed.unit == PERCENT and any(states(claimed, each.value, PERCENT) for each in in_points):
            return f"{text} is a difference of percentages: write it in percentage points"
        if self.claim.arithmetic:
            given = "; ".join(self.claim.arithmetic)[:120]
            return f"{text} is not in the passages, nor the result of {given}: correct it, or add its arithmetic"
        if twin := next((fact for fact in self._facts(ids) if _same_digits(claimed, fact)), None):
            if twin.figure.text == text:
                return f"{text} has another scale or unit in {twin.source}: give its own in the cell or column header"
            return f"{twin.source} has {twin.figure.text}, which is not {text}: check the scale and the unit"
        mend = elsewhere or "correct it, cite its passage, or add its arithmetic to the citation: [ids = a / b - 1]"
        return f"{text} is not in {', '.join(ids) if len(ids) < 4 else 'the cited passages'}: {mend}"


def _least_doubtful(judged: Iterable[tuple[str, T]]) -> tuple[str, T]:
    """The first that raises no doubt, or else the first."""
    first = next(rest := iter(judged))
    return next((pair for pair in chain([first], rest) if not pair[0]), first)


def _same_digits(one: Fact, other: Fact) -> bool:
    ours, theirs = (re.sub(r"\D", "", f"{fact.figure.number:.12g}").strip("0") for fact in (one, other))
    return ours == theirs and other.is_quantity and (len(ours) > 2 or min(one.figure.scale, other.figure.scale) > 1)
