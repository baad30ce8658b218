"""What the words around a figure say of it: what it measures, and which way it moved."""

import re
from functools import lru_cache
from itertools import takewhile

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.words import clauses, pattern, stems
from fsr_core.text.periods import scan_periods
from fsr_core.text.units import PERCENT, POINTS, same_unit
from fsr_core.text.words import STOPWORDS

DIRECTION = pattern(r"(?<![a-z])(?=\w)(?:(?P<up><<up>>)|<<down>>)")
CONTRAST, EARLIER, CHANGE, _PEOPLE = map(pattern, ("contrast", "earlier", "change", "people"))
# "12% higher", "a 12% annual rise", "um 12 % gestiegen" and "12%増".
_DIRECTION_AFTER = pattern(
    r"""[の가이]?\ ?
    (?:(?:year|quarter)[\w-]*\ |(?:annual|relative|absolute)\ |risk\ )?
    (?:(?P<up><<higher>>\b|<<up>>)|<<lower>>\b|<<down>>)
    (?<![a-z]ed)(?<!fell)(?<!rose)(?<!grew)(?!\ (?:than\ |from\ |to\ |by\ )?\W?\d{1,3}\b)"""
)
_VERB_LAST = pattern(r"(?:\ (?!und)\S+){0,5}?\ (?=ge|zur|zug)(?:(?P<up><<up>>)|<<down>>)")
_BASELINE = pattern(r"<<baseline>>(?:\ (?!to\ )[a-z]+){0,4}\ ?$")
_EARLIER_AFTER = pattern(r"(?:\ (?!from|than|over|on|que|als|sur)[a-z']+){0,3}?[\ -](?:<<earlier>>|before)")
_LEVEL = pattern(r"<<level>>(?:\ (?:about|around|nearly|almost|roughly|just|over|under|rund|knapp))*\ ?$")
_FROM = re.compile(r"\b(?:from|von|van|del?|dal?|från|z|с) $")
_TO = re.compile(r"(?: \S+){0,3} (?:to|auf|naar|tot|à|al?|para|till|do|до) ")
_LISTED = re.compile(r",? (?:and |or |und |et |y |e )?|[和与及、]| ?\((?:by |or |up |down )?")
_RANGE = re.compile(r" ?(?:[-~]|to|bis|à|a|至) ?")
_AND = re.compile(r"\b(?:and|with|und|et|y|e|en|och)\b")


def _before(fact: Fact, length: int = 40) -> str:
    return fact.text[max(fact.figure.start - length, 0) : fact.figure.start]


def gap(one: Fact, other: Fact) -> str:
    """The text between two figures of one sentence or cell."""
    return one.text[min(one.figure.end, other.figure.end) : max(one.figure.start, other.figure.start)]


def neighbours(fact: Fact) -> list[Fact]:
    """The other quantities of its sentence or cell."""
    return [
        f for f in fact.line if f.position == fact.position and f.is_quantity and f.figure.start != fact.figure.start
    ]


def are_alike(one: Fact, other: Fact) -> bool:
    """Whether one could be taken for the other. Within a sentence, the second may leave out the unit of the first."""
    first, second = sorted((one, other), key=lambda fact: fact.figure.start)
    if one.line is other.line and first.unit == POINTS and not (second.unit or second.measure or one.position):
        return True
    same_kind = bool(one.measure.factor_to(other.measure)) and bool(one.measure.unit) == bool(other.measure.unit)
    return (
        same_kind
        and same_unit(one.unit, other.unit)
        and (bool(one.unit) == bool(other.unit) or min(one.figure.scale, other.figure.scale) > 1)
    )


@lru_cache(maxsize=8192)
def other_end(fact: Fact) -> Fact | None:
    """Of the range that it is one end of. `From 5 to 7` is a change, and no range."""
    ends = (f for f in neighbours(fact) if _RANGE.fullmatch(gap(fact, f)) and not (is_baseline(f) or is_baseline(fact)))
    return next(ends, None)


def interval_of(fact: Fact) -> Fact | None:
    """The lower end of the range that follows an estimate."""
    if fact.figure.number == 95:
        return None
    following = (f for f in neighbours(fact) if f.figure.start > fact.figure.start and f.figure.text[:2] != "95")
    low = next(following, None)
    return low if low and other_end(low) and not other_end(fact) and len(gap(fact, low)) < 70 else None


def phrase(fact: Fact) -> str:
    """The words of its clause that are about it and not about a neighbouring figure, without the figure."""
    return " ".join(sides(fact))


@lru_cache(maxsize=8192)
def sides(fact: Fact) -> tuple[str, str]:
    figure = fact.figure
    start, end = next(span for span in clauses(fact.text) if figure.start < span[1])
    left, right = fact.text[start : figure.start], fact.text[figure.end : end]
    # The two ends of a range share their words.
    others = [other.figure for other in neighbours(fact) if are_alike(fact, other) and other is not other_end(fact)]
    if earlier := [other.end for other in others if start <= other.start < figure.start]:
        # Without an "and" between them, the words that follow a figure are that figure's.
        left = "".join(_AND.split(fact.text[earlier[-1] : figure.start])[1:][-1:])
    if later := [other.start for other in others if figure.start < other.start < end]:
        right = _AND.split(fact.text[figure.end : later[0]])[0]
    return left.strip(), right.strip()


def are_listed(one: Fact, other: Fact) -> bool:
    """Whether they stand side by side, as in `$49 million and $44 million`, and so share their words."""
    return one.line is other.line and bool(_LISTED.fullmatch(gap(one, other)))


def counted(fact: Fact) -> frozenset[str]:
    """What a bare number in prose counts, by the words that follow it. All words for people count as one."""
    if fact.unit or fact.measure.unit:
        return frozenset()
    if re.search(r"\b[Nn] ?= ?$", _before(fact, 6)):
        return stems("people")
    following = re.match(r"(?:[ -][^\W\d]+){0,4}", fact.text[fact.figure.end :])
    words = takewhile(lambda word: word not in STOPWORDS, re.split("[ -]", following[0] if following else ""))
    return stems(_PEOPLE.sub("people", " ".join(words)))


def naming(words: str, fact: Fact) -> float:
    """How much of the label of a fact's row the words hold, from 0 to 1. `R&D` names `Research and development`."""
    label, initials = _label(fact.row)
    said = stems(words)
    if fact.language != "en":
        # Many languages join a row's name to what the table measures, as in "Stromverbrauch".
        said |= {
            name for name in label if name[2:] and any(word[len(name) + 3 :] and word.startswith(name) for word in said)
        }
    return 1.0 if initials in said else len(label & said) / len(label) if label else 0.0


@lru_cache(maxsize=4096)
def _label(row: str) -> tuple[frozenset[str], str]:
    words = re.sub(r"\([^()]*\)", "", row).lower().split()
    initials = "".join("&" if word == "and" else word[0] for word in words)
    return stems(" ".join(words)) - {"total", "net"} or stems(row), initials if len(initials) > 2 else ""


@lru_cache(maxsize=8192)
def is_baseline(fact: Fact) -> bool:
    """Whether it is what something is compared with: `from 8.2%`, `$44 million a year earlier`."""
    in_column = EARLIER.search(fact.column) and not CHANGE.search(fact.column)
    return bool(in_column or _BASELINE.search(_before(fact)) or _EARLIER_AFTER.match(fact.text, fact.figure.end))


def is_earlier_level(fact: Fact) -> bool:
    """Whether its sentence gives it for the period before: `2.8x a year ago`, `Vorjahr: 120`."""
    is_marked = _EARLIER_AFTER.match(fact.text, fact.figure.end) or EARLIER.search(
        re.split(r"\d", _before(fact, 20))[-1]
    )
    return bool(is_marked) and (is_level(fact) or not direction(fact))


def is_bracketed_second(fact: Fact) -> bool:
    """The `15%` of `16% (15%)`."""
    before = (f for f in neighbours(fact) if f.figure.start < fact.figure.start and are_alike(f, fact))
    return fact.text.startswith(")", fact.figure.end) and any(gap(fact, f) == " (" for f in before)


def is_start(fact: Fact) -> bool:
    """Whether something went from it to the figure that follows."""
    ends = (f for f in neighbours(fact) if f.figure.start > fact.figure.start and are_alike(f, fact))
    return bool(_FROM.search(_before(fact, 8))) and any(_TO.fullmatch(gap(fact, end)) for end in ends)


def is_level(fact: Fact) -> bool:
    """Whether it is where something went from or to, and not by how much."""
    return bool(_LEVEL.search(_before(fact, 24)))


def in_change_cell(fact: Fact) -> bool:
    return bool(fact.position and CHANGE.search(f"{fact.row} {fact.column}"))


def _end_of_list(fact: Fact) -> int:
    """In `5%, 3% and 1% lower` and `1.4-2.1 kg less`, the word after the last figure holds for all."""
    last = fact
    for other in (f for f in neighbours(fact) if f.figure.start > fact.figure.start):
        if other is other_end(last) or (re.fullmatch(",? and |, ", gap(last, other)) and are_alike(last, other)):
            last = other
    return last.figure.end


def sense(found: re.Match[str]) -> int:
    return 1 if found["up"] else -1


def ways_in(text: str) -> set[int]:
    return set(map(sense, DIRECTION.finditer(text)))


@lru_cache(maxsize=8192)
def direction(fact: Fact) -> int:
    """1 for up, -1 for down, 0 when the text does not say."""
    found = _DIRECTION_AFTER.match(fact.text, _end_of_list(fact)) or _VERB_LAST.match(fact.text, fact.figure.end)
    if found and found[0].endswith(("more", "less")):
        # "Lost 4 kg more" and "4 kg more lost" are falls, as is "4 kg more" in a column of weight lost.
        around = DIRECTION.search(_before(fact)) or DIRECTION.match(fact.text, found.end() + 1)
        found = around or DIRECTION.search(fact.column) or found
    if found:
        return sense(found)
    if fact.figure.sign and not is_level(fact):
        return fact.figure.sign
    before = CONTRAST.split(scan_periods(fact.text)[1][max(fact.figure.start - 80, 0) : fact.figure.start])[-1]
    if words := list(DIRECTION.finditer(before)):
        last, between = words[-1], before[words[-1].end() :]
        # In "growth eased to 12%" the noun tells nothing of the level, and a bracket may hold any measure.
        is_noun = is_level(fact) and last[0].lower() == "growth"
        is_aside = between.count("(") > between.count(")") and not between.endswith(("(", "(by ", "(or "))
        is_new_clause = re.search(r"\b(?:was|were|is|are|of which)\b(?! (?:about )?$)", between)
        return 0 if is_noun or is_aside or is_new_clause else sense(last)
    names_a_fall = -1 in ways_in(re.sub(r"\(.*?\)|/\w+", "", fact.row))
    return int(fact.unit == PERCENT and in_change_cell(fact) and not names_a_fall)
