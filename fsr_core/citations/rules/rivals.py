"""Whether a claim's words are those of another figure of its passage: another row, another column, another phrase."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from fsr_core.citations.rules import phrases
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.matching import value_as
from fsr_core.citations.rules.phrases import are_alike, counted, is_baseline, naming, neighbours, other_end, phrase
from fsr_core.citations.rules.words import GLOSSARY, pattern, stems, term_list
from fsr_core.text.periods import scan_periods
from fsr_core.text.units import PERCENT
from fsr_core.text.words import CJK

Words = frozenset[str]
_BASES = frozenset({"@year_on_year", "@quarter_on_quarter", "@month_on_month"})
_SPELLING = str.maketrans("ykzw", "icsv", "h")
_IDLE, _SPREAD = pattern("idle"), pattern(r"\bS[DE]\b|deviation|error|range|±|<<earlier>>")


def about_place(claimed: Fact, fact: Fact, rivals: Sequence[Fact]) -> str:
    """`rivals` are the passage's other figures that this one could be taken for."""
    # An interval belongs where its estimate does.
    if any(phrases.interval_of(other) in (claimed, other_end(claimed) or claimed) for other in neighbours(claimed)):
        return ""
    match = _Match(claimed, fact, claimed.language != "en" or fact.language != "en")
    if not (match.has_other_basis(rivals) or any(map(match.means, rivals))):
        return ""
    around = f"…{fact.text[max(fact.figure.start - 60, 0) : fact.figure.end + 40]}…"
    place = f"{fact.section} {fact.row} {fact.column}".strip()[:90] if fact.position else around
    return f'{fact.source} gives {claimed.figure.text} for "{place}": check what it measures'


@dataclass(frozen=True)
class _Match:
    claimed: Fact
    fact: Fact
    loosely: bool
    """Whether cognates count as one word, as they must between languages."""

    def words(self, text: str) -> Words:
        return frozenset(_words(text, self.loosely))

    def said(self, fact: Fact) -> Words:
        """What its text says of it. A sentence is about its only figure of a kind."""
        return self.words(_said(fact))

    def points_to(self, theirs: Words, ours: Words, least: float = 1) -> bool:
        """Whether the claim names what is particular to the rival, and nothing that is particular to its figure."""
        said = self.said(self.claimed) - _BASES
        # Pairs of characters straddle words, so one of them proves little.
        weight = sum(0.5 if re.match(f"[{CJK}]", word) else 1 for word in (theirs - ours) & said)
        return weight >= least and not (ours - theirs) & said

    def has_other_basis(self, rivals: Sequence[Fact]) -> bool:
        """A change on the year that is told as one on the month."""
        if self.claimed.unit != PERCENT or len(ours := self.said(self.claimed) & _BASES) != 1:
            return False
        if ours & (theirs := self.said(self.fact) & _BASES):
            return False
        return bool(theirs) or any(ours & self.said(f) for f in rivals if f.line is self.fact.line and not f.position)

    def means(self, rival: Fact) -> bool:
        fact = self.fact
        if bool(rival.position) != bool(fact.position) or rival is other_end(fact):
            return False
        # Nobody who gives a single figure means one end of an interval.
        if other_end(rival) and not other_end(self.claimed) and not other_end(fact):
            return False
        # A claim that sets the two side by side has its words for both.
        if any(
            value_as(f, rival) and not stems(phrases.gap(f, self.claimed)) - {"vs", "versus", "against"}
            for f in _siblings(self.claimed)
        ):
            return False
        if fact.position and rival.line is fact.line and rival.position == fact.position:
            # The second figure of "67.4 (8.1)" is a spread or an earlier value, and a claim has to say so.
            is_second = phrases.gap(fact, rival) == " (" and rival.figure.start < fact.figure.start
            return is_second and not (_siblings(self.claimed) or _SPREAD.search(self.claimed.words))
        if fact.position:
            return self._names_row(rival) if rival.position == fact.position else self._names_column(rival)
        # "225 adults" for "225 volunteers" is not meant for a number that counts something else.
        if (both := counted(self.claimed) & counted(fact)) and not both & counted(rival):
            return False
        said = self.said(self.claimed)
        if meant := {word for word in said - _BASES if word[0] == "@"}:
            ours = {word for word in self.said(fact) - _BASES if word[0] == "@"}
            if meant & self.said(rival) and not meant & (ours or self.words(fact.text)):
                return True
        if rival.line is fact.line:
            return self._names_phrase(rival)
        # Another sentence can be meant only by a word that it has and the figure's own sentence lacks.
        unsaid = said - self.words(fact.text)
        return bool(unsaid and unsaid & self.words(rival.text)) and self._names_sentence(rival)

    def _names_row(self, rival: Fact) -> bool:
        fact, words, said = self.fact, self.claimed.words, self.said(self.claimed)
        theirs, ours = (self.words(f"{each.section} | {each.row}") for each in (rival, fact))
        label = self.words(re.sub(r"\(.*?\)", "", rival.row))
        is_named = naming(words, rival) == 1 or 2 * len(label & said) > len(label) or (self.loosely and label & said)
        # A total may be meant by the name of what it sums, and a row by its initials.
        is_total = not self.words(fact.row) and fact.section == rival.section
        return (
            bool(is_named)
            and not is_total
            and not naming(words, fact) > naming(words, rival) < 1
            and self.points_to(theirs, ours)
        )

    def _names_column(self, rival: Fact) -> bool:
        if rival.line is not self.fact.line or rival.figure.unit != self.fact.figure.unit:
            return False
        theirs, ours = (self.words(re.sub(r"\(.*?\)", "", each.column)) for each in (rival, self.fact))
        return bool(ours - theirs) and self.points_to(
            theirs, ours, max(len(set(filter(str.isalpha, theirs - ours))) / 2, 1)
        )

    def _names_sentence(self, rival: Fact) -> bool:
        """By its subject alone, or else by two of its words."""
        theirs, ours = (self.words(f.text[: f.line[0].figure.start]) for f in (rival, self.fact))
        if theirs & ours and ours - theirs and self.points_to(theirs - self.words(self.fact.text), ours - theirs):
            return True
        its_own = self.words(self.fact.text.replace(self.fact.figure.text, " ")) - self.words(rival.text)
        opening = frozenset(_words(rival.text, self.loosely)[:1]) & theirs - self.words(self.fact.text)
        is_named = self.points_to(opening, its_own) or self.points_to(self.said(rival), self.words(self.fact.text), 2)
        return is_named and not its_own & self.words(self.claimed.words)

    def _names_phrase(self, rival: Fact) -> bool:
        """The words nearest to each are compared, left with left and right with right."""
        fact, claimed = self.fact, self.claimed
        (their_left, their_right), (our_left, our_right) = map(self._nearest, (rival, fact))
        is_alone = not _siblings(claimed) and not is_baseline(claimed)
        # The second of "29% vs 10%" is another's, and a claim that adds no word cannot have said whose.
        is_compared = is_baseline(fact) or phrases.gap(fact, rival) == " ("
        if rival.figure.start < fact.figure.start and is_alone and is_compared and not (our_left or our_right):
            return self.said(claimed) <= self.words(fact.text) and not (
                claimed.position or scan_periods(claimed.text)[0]
            )
        for_us, for_them = (
            len((self.said(a) - self.said(b)) & self.said(claimed)) for a, b in ((fact, rival), (rival, fact))
        )
        if for_us > 1 and for_us > for_them + (rival.figure.start > fact.figure.start):
            return False
        if phrases.are_listed(fact, rival):
            return self._names_in_turn(rival)
        # Words on a side where the other has none hold for both: a subject, or a closing "in the year".
        pairs = [
            (theirs, ours) for theirs, ours in ((their_left, our_left), (their_right, our_right)) if theirs and ours
        ]
        theirs, ours = (frozenset(word for pair in pairs for word in pair[n]) for n in (0, 1))
        if self.points_to(theirs - self.words(phrase(fact)), ours.difference(their_left, their_right)):
            return True
        # "In urban schools" and "in rural ones" differ by their first word.
        return is_alone and any(self.points_to(frozenset(theirs[:1]), frozenset(ours[:1])) for theirs, ours in pairs)

    def _names_in_turn(self, rival: Fact) -> bool:
        """In `A and B were 5 and 7, respectively`, the first figure is A's."""
        pairs = re.findall(r"((?:[^\W\d]+ ){1,2})and ((?:[^\W\d]+\b ?){1,3})", self.fact.text)
        if "respectively" not in self.fact.text or len(pairs) != 1 or len(_siblings(self.fact)) != 1:
            return False
        ours, theirs = map(self.words, pairs[0] if self.fact.figure.start < rival.figure.start else pairs[0][::-1])
        return self.points_to(theirs, ours)

    def _nearest(self, fact: Fact) -> tuple[tuple[str, ...], tuple[str, ...]]:
        left, right = (re.sub(r"\([^()]*\d[^()]*\)", " ", side) for side in phrases.sides(fact))
        right = re.sub(r"(?<=\w) (?:was|were|had|is|are)\b.*", "", right)
        reach = 2 if re.search(f"[{CJK}]", fact.text) else 1
        return _words(left, self.loosely)[-3 * reach :], _words(right, self.loosely)[: 2 * reach]


@lru_cache(maxsize=8192)
def _said(fact: Fact) -> str:
    if fact.position:
        return f"{fact.section} | {fact.row} | {fact.column} | {phrase(fact)}"
    return phrase(fact) if _siblings(fact) else fact.text.replace(fact.figure.text, " | ")


@lru_cache(maxsize=8192)
def _siblings(fact: Fact) -> list[Fact]:
    return [other for other in neighbours(fact) if are_alike(fact, other) and other is not other_end(fact)]


@lru_cache(maxsize=16384)
def _words(text: str, loosely: bool) -> tuple[str, ...]:
    """In order and cut short, without periods, directions and idle words. A word of the glossary is its meaning."""
    words: list[str] = []
    for part in GLOSSARY.sub(lambda found: f"\n@{found.lastgroup}\n", text.replace("@", " ")).split("\n"):
        rest = _IDLE.sub(" ", phrases.DIRECTION.sub(" ", scan_periods(part)[1]))
        words += [part] if part.startswith("@") else (_cut(word, loosely) for word in term_list(rest))
    return tuple(filter(None, words))


@lru_cache(maxsize=16384)
def _cut(word: str, loosely: bool) -> str:
    if not word.isalpha() or re.match(f"[{CJK}]", word):
        return word.replace(",", ".")
    if not loosely:
        return word[:6]
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)).replace("ph", "f").translate(_SPELLING)
    # Most short words of a language that the rules do not know are articles and prepositions.
    return re.sub(r"(.)\1", r"\1", letters)[:5] if len(word) > 3 else ""
