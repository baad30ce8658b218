"""Whether each figure of a claim is in its evidence, or follows from it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypeVar

from fsr_core.citations.claims import Claim
from fsr_core.citations.rules.absent import doubt_if_unread, why_absent
from fsr_core.citations.rules.claimed import arithmetic_in, cell_of, claimed_facts, covering_ids
from fsr_core.citations.rules.derivations import (
    Derivation,
    from_claim,
    from_passages,
    from_proportions,
    from_rows_above,
)
from fsr_core.citations.rules.directions import about_direction, about_way
from fsr_core.citations.rules.doubts import about_figure, about_order
from fsr_core.citations.rules.facts import Fact, ParsedPassage
from fsr_core.citations.rules.finding import Cells, Located, Working
from fsr_core.citations.rules.matching import match_unscaled, matches, states, value_as
from fsr_core.citations.rules.phrases import in_change_cell
from fsr_core.citations.rules.wording import about_count
from fsr_core.citations.rules.workings import redo
from fsr_core.text.units import RATIOS, TIMES, same_unit

T = TypeVar("T")

_MOST_FIGURES = 60
_MOST_MATCHES = 12


@dataclass
class Support:
    """The check of one claim's figures."""

    claim: Claim
    passages: Mapping[str, ParsedPassage]
    above: Sequence[Cells] = ()
    failures: list[tuple[int, str]] = field(default_factory=list)
    """Each with its column, or 0."""
    doubts: list[str] = field(default_factory=list)
    workings: dict[Fact, Working] = field(default_factory=dict)
    _repeats: dict[Fact, Fact] = field(default_factory=dict)
    """The claim's figures that a passage gives, each with the passage's."""
    _supported: dict[Fact, tuple[float, str]] = field(default_factory=dict)
    """The claim's figures so far, each with its unrounded size and its passage."""
    _errors: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        claimed = claimed_facts(self.claim)
        if len(claimed) > _MOST_FIGURES:
            self.failures.append((0, f"more than {_MOST_FIGURES} numbers stand in one sentence or row: split it"))
            return
        figures = [fact for fact in claimed if fact.figure.role in ("quantity", "fraction")]
        unsettled = {fact: doubt for fact in figures if (doubt := self._look_up(fact)) or fact not in self._supported}
        for fact in (fact for fact in figures if fact not in unsettled):
            # The reader is shown the arithmetic, even where a passage happens to hold the same number.
            self._compute(fact, (each for each in self._given(fact) if not each.doubt))
        # Twice, because one computed figure may be the input of another.
        for _ in range(2):
            for fact in [fact for fact in unsettled if self._compute(fact, self._derivations(fact, unsettled))]:
                del unsettled[fact]
                self._repeats.pop(fact, None)
        for fact, doubt in unsettled.items():
            facts, derivations = self._facts(fact), list(self._derivations(fact, unsettled))
            if doubt := doubt or doubt_if_unread(self.claim, fact, facts, derivations):
                self.doubts.append(doubt)
            else:
                errors = {each: self._errors.get(each, "") for each in self._arithmetic(fact)}
                self.failures.append((fact.position, why_absent(self.claim, fact, facts, derivations, errors)))
        self._hold_cells_to_their_arithmetic(figures)
        earlier = [pair for row in self.above for pair in row.repeats]
        self.doubts += about_order(list(self._repeats.items()), earlier)
        self.doubts += filter(None, (about_count(f, self._facts(f)) for f in claimed if f.figure.role == "count"))

    def cells(self) -> Cells:
        failed = {position for position, _ in self.failures}
        row = [fact for fact in claimed_facts(self.claim) if fact.position]
        written, exact = (tuple(self._sound(row, exact)) for exact in (False, True))
        return Cells(written, exact, tuple(each for each in self._repeats.items() if each[0].position not in failed))

    def located(self) -> tuple[Located, ...]:
        return tuple(
            Located(ours.figure.text, ours.position, f.source, f.figure.text, value_as(ours, f) or ours.value)
            for ours, f in self._repeats.items()
        )

    def loose(self) -> tuple[tuple[str, int], ...]:
        facts = (fact for fact in claimed_facts(self.claim) if fact.is_quantity and fact not in self._supported)
        return tuple((fact.figure.text, fact.position) for fact in facts)

    def _hold_cells_to_their_arithmetic(self, figures: Sequence[Fact]) -> None:
        """A cell must state what its own arithmetic gives, even if its figure could be had in another way."""
        for position in {fact.position for fact in figures} - {position for position, _ in self.failures}:
            own, cell = arithmetic_in(cell_of(self.claim, position)), [f for f in figures if f.position == position]
            if own and not any(follows(fact, each) for fact in cell for each in self._given(fact)):
                errors = {each: self._errors.get(each, "") for each in own}
                self.failures.append(
                    (position, why_absent(self.claim, cell[-1], (), list(self._given(cell[-1])), errors))
                )

    def _facts(self, claimed: Fact | None = None) -> list[Fact]:
        """Of the passages that cover this figure, or of all that the claim cites."""
        ids = covering_ids(self.claim, claimed.position) if claimed else self.claim.ids
        return [fact for id_ in ids for fact in self.passages[id_].facts]

    def _look_up(self, claimed: Fact) -> str:
        """Find a figure in the passages, and return the doubt that is left about it."""
        found, doubt = matches(claimed, self._facts(claimed)), ""
        if not found:
            found, doubt = match_unscaled(claimed, self._facts(claimed))
        cites_nothing = "[" not in cell_of(self.claim, claimed.position)
        if not found and cites_nothing and (found := matches(claimed, self._facts())):
            doubt = f"{claimed.figure.text} is in {found[0].source}, which heads another column: check the column"
        if not found:
            return ""
        doubt, fact = _least_doubtful(
            (doubt or about_figure(claimed, fact, self.passages[fact.source].facts), fact)
            for fact in found[:_MOST_MATCHES]
        )
        self._repeats[claimed] = fact
        self._supported[claimed] = abs(value_as(claimed, fact) or claimed.value), fact.source
        return doubt

    def _compute(self, claimed: Fact, derivations: Iterator[Derivation]) -> bool:
        if not (fitting := [each for each in derivations if follows(claimed, each)]):
            return False
        doubt, best = _least_doubtful(
            (d.doubt or about_direction(claimed, d.direction, d.arithmetic), d) for d in fitting
        )
        # The same number by way of a sum does not settle which way the passage says that it went.
        if claimed in self._repeats and (
            doubt or (not best.written and not best.direction and about_way(claimed, self._repeats[claimed]))
        ):
            return False
        self.doubts += filter(None, [doubt])
        value, scales = _in_measure(claimed, best), (claimed.figure.scale, *(scale for _, scale in claimed.readings))
        result = min((value / scale for scale in scales), key=lambda each: abs(abs(each) - claimed.figure.number))
        inputs = tuple((fact.figure.text, fact.source) for fact in best.inputs)
        text, shown = claimed.figure.text, float(f"{result:.10g}")
        self.workings[claimed] = Working(
            text, best.arithmetic, shown, inputs, claimed.position, best.formula, best.values
        )
        self._supported[claimed] = abs(result) * claimed.readings[0][1], best.inputs[0].source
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

    def _arithmetic(self, claimed: Fact) -> Sequence[str]:
        return arithmetic_in(cell_of(self.claim, claimed.position)) or self.claim.arithmetic[:_MOST_FIGURES]

    def _given(self, claimed: Fact) -> Iterator[Derivation]:
        """What the arithmetic in its citations comes to. That which gives another cell's figure is that cell's."""
        known = self._facts() + self._inputs(claimed, exact=False) + [f for row in self.above for f in row.written]
        own = arithmetic_in(cell_of(self.claim, claimed.position))
        for expression in self._arithmetic(claimed):
            owners = [
                f for f in claimed.line if not own and expression in arithmetic_in(cell_of(self.claim, f.position))
            ]
            try:
                results = redo(expression, known, claimed)
                self._errors.pop(expression, None)
                if not any(follows(owner, each) for owner in owners for each in redo(expression, known, owner)):
                    yield from results
            except ValueError as error:
                self._errors[expression] = str(error)

    def _derivations(self, claimed: Fact, unsettled: Collection[Fact]) -> Iterator[Derivation]:
        yield from self._given(claimed)
        for exact in (True, False):
            inputs, rows = self._inputs(claimed, exact), [c.exact if exact else c.written for c in self.above]
            own, above = from_claim(claimed, inputs), from_rows_above(claimed, inputs, rows) if rows else ()
            # The first that fits is shown to the reader, and only a row or column of changes looks up first.
            yield from chain(above, own) if in_change_cell(claimed) else chain(own, above)
        repeated = [f for ours, f in self._repeats.items() if ours not in unsettled and not claimed.position][:2]
        # Prose yields some sum too easily for that to clear a figure that it gives for something else.
        facts = [fact for fact in self._facts(claimed) if fact.position or claimed not in self._repeats]
        stated = from_proportions(claimed, [fact for fact in facts if fact.is_quantity])
        for each in chain(stated, from_passages(claimed, facts, repeated)):
            # Taking next to nothing from a doubtful figure does not clear it.
            is_circular = any(states(claimed, fact.value, fact.unit) for fact in each.inputs)
            # A claim that gives both sides of a multiple is held to them.
            if not is_circular and not (each.unit == TIMES and repeated[1:] and set(repeated).isdisjoint(each.inputs)):
                yield each


def follows(claimed: Fact, derivation: Derivation) -> bool:
    """A ratio has no scale, so a bare one does not take its table's."""
    figure = claimed.figure
    if not any(same_unit(unit, derivation.unit) for unit in (figure.unit, *dict(claimed.readings))):
        return False
    value = _in_measure(claimed, derivation)
    # A fraction is allowed a wide margin, but not on the wrong side of its bound.
    if figure.role == "fraction" and figure.bound == ("over" if abs(value) < claimed.value else "under"):
        return False
    unscaled = derivation.is_ratio or derivation.unit == TIMES
    as_written = replace(claimed, readings=((figure.unit, figure.scale),))
    return states(claimed, value, derivation.unit) or (unscaled and states(as_written, value, derivation.unit))


def _in_measure(claimed: Fact, derivation: Derivation) -> float:
    if derivation.written or derivation.unit in RATIOS:
        return derivation.value
    return derivation.value * (derivation.inputs[0].measure.factor_to(claimed.measure) or 0)


def _least_doubtful(judged: Iterable[tuple[str, T]]) -> tuple[str, T]:
    """The first that raises no doubt, or else the first."""
    first = next(rest := iter(judged))
    return next((pair for pair in chain([first], rest) if not pair[0]), first)
