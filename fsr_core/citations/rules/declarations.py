"""A scale that a source declares once, such as `(Dollars in millions)`, for amounts that it prints further down."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, takewhile

from fsr_core.citations.conventions import Declaration
from fsr_core.citations.rules.facts import Fact, ParsedPassage, read_passage
from fsr_core.citations.rules.words import pattern
from fsr_core.text.numerals import notation_of
from fsr_core.text.unit_labels import read_unit_label
from fsr_core.text.units import is_currency, same_unit
from fsr_core.text.words import plain
from fsr_core.workspace.passages import Passage

_BRACKETS = re.compile(r"[(（][^()（）\n]{3,120}[)）]")
_OF_AMOUNTS, _STATEMENT, _UNSCALED = map(pattern, ("of_amounts", "states_scale", "unscaled"))
_FOR_EACH_SHARE = pattern(r"(?:[\W\d]|and|to)*<<for_each_share>>")
_NEAR = 40
_TELLING_AMOUNTS = 3


@dataclass(frozen=True)
class _Line:
    declaration: Declaration
    number: int
    """That of its passage."""
    opens_part: bool
    """It stands by itself, and the prose below it leaves the scale out."""


def is_bare_amount(fact: Fact) -> bool:
    """Money in prose, without a word of scale. No scale ever holds for the price of a share."""
    return _is_money_in_prose(fact) and fact.figure.scale == 1 and not _FOR_EACH_SHARE.match(fact.text, fact.figure.end)


def _is_money_in_prose(fact: Fact) -> bool:
    return not fact.position and is_currency(fact.unit)


def declarations_for(source: str, passages: tuple[Passage, ...], number: int) -> list[Declaration]:
    """The last that opens a part above this passage, and that of a table in between if it says something else.

    Nothing marks the end of a part. It certainly reaches as far as its heading does, or its line is repeated.
    """
    lines = _lines(source, passages)
    above, below = [line for line in lines if line.number <= number], [line for line in lines if line.number > number]
    found = {line.declaration.scale: line.declaration for line in above[-1:]}
    if opening := next((line for line in reversed(above) if line.opens_part), None):
        declared = opening.declaration
        headings = {passage.heading for passage in passages[opening.number - 1 : number]}
        rest = takewhile(lambda line: not line.opens_part and line.declaration.scale == declared.scale, below)
        is_repeated = any(line.declaration.line == declared.line for line in rest)
        reaches = is_repeated or (len(headings) == 1 and all(headings))
        found[declared.scale] = replace(declared, is_certain=reaches and declared.scale in found)
    return list(found.values())


def with_declared(passage: ParsedPassage, declarations: Sequence[Declaration]) -> ParsedPassage:
    """Its bare amounts take a scale that certainly holds for them, and remember those that may."""
    if not declarations:
        return passage
    # Who writes "$5 million" does not mean millions by the "$45" beside it.
    spelt_out = {fact.figure.scale for fact in passage.facts if is_currency(fact.unit)}
    facts, lines = [], dict[int, list[Fact]]()
    for fact in passage.facts:
        fitting = tuple(d for d in declarations if is_bare_amount(fact) and same_unit(d.currency, fact.unit))
        scales = [d.scale for d in fitting if d.is_certain and d.scale not in spelt_out and not _may_be_exempt(fact)]
        readings = (*((fact.unit, scale) for scale in scales), *fact.readings)
        line = lines.setdefault(id(fact.line), [])
        line.append(replace(fact, readings=readings, line=line, may_be_in=() if scales else fitting))
        facts.append(line[-1])
    return replace(passage, facts=tuple(facts))


def _may_be_exempt(fact: Fact) -> bool:
    """A price, a rate, or an amount that spells out its currency."""
    figure = fact.figure
    around = fact.text[max(figure.start - _NEAR, 0) : figure.end + _NEAR]
    is_price = figure.decimals > 1 or _UNSCALED.search(around) or re.search(r"\b(?:each|fees?)\b", around, re.I)
    return bool(is_price or figure.measure or figure.text[-1].islower())


@lru_cache(maxsize=64)
def _lines(source: str, passages: tuple[Passage, ...]) -> tuple[_Line, ...]:
    notation = notation_of(plain(" ".join(p.text[:200] for p in passages[:: len(passages) // 20 + 1])))
    lines = []
    for number, passage in enumerate(passages, 1):
        id_ = f"{source}.{number}"
        for text, stands_alone in _candidates(passage.text.partition("\n|")[0]):
            label = read_unit_label(text, notation)
            if label.scales and (label.currency or _OF_AMOUNTS.search(text)):
                opens_part = stands_alone and not passage.is_table and _leaves_scale_out(source, passages[number - 1 :])
                lines.append(_Line(Declaration(id_, text, label.scales[0], label.currency), number, opens_part))
    return tuple(lines)


def _leaves_scale_out(source: str, passages: Sequence[Passage]) -> bool:
    """Whether the first amounts in prose are bare. If they are not, the line above them was only a table's."""
    facts = (fact for each in passages if not each.is_table for fact in read_passage(source, each.text).facts)
    return all(fact.figure.scale == 1 for fact in islice(filter(_is_money_in_prose, facts), _TELLING_AMOUNTS))


def _candidates(text: str) -> Iterator[tuple[str, bool]]:
    """Words in brackets and sentences on how amounts are stated, each with whether it stands by itself."""
    for line in text.splitlines():
        yield from ((plain(words), words == line.strip()) for words in _BRACKETS.findall(line))
        if _STATEMENT.search(line):
            yield from ((plain(one), True) for one in re.split(r"(?<=[a-z]\.) |。", line) if _STATEMENT.search(one))
