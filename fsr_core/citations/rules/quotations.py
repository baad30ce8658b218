"""Words that are copied: whole claims, and quotations inside them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import strip_citations
from fsr_core.citations.rules.words import NEGATION
from fsr_core.text.boxes import split_unticked
from fsr_core.text.unit_labels import read_unit_label
from fsr_core.text.words import CJK, plain
from fsr_core.workspace.tables import Table, split_row

_QUOTATION = re.compile(
    r'“([^“”]{1,2000})”|「([^「」]{1,2000})」|(?<![\dA-Za-z])"([^"]{1,2000})"|(?<![\w.])\'([^\']{12,400})\'(?!\w)'
)
_NUMBER_BEFORE = re.compile(r"(?:\d[.,]?|(?<!\S)-|[$€£¥] ?|\b(?:than|up to|least|most|under|over) |超过|低于|不足)$")
_NUMBER_AFTER = re.compile(r"[.,-]\d|[kmbKMB]\b| ?(?:%|thousand|[mb]illion|trillion|bn|per ?cent|basis|[十百千万亿])")
# Pages often lose the space after a full stop, or set a footnote there.
_SENTENCE_END = re.compile(r"""(?<!\b[A-Z])[.!?]["”')\]]{0,3}(?= |[A-Z]|\[\d)|[。•]|(?<![ -~])[!?]""")
_MOST_PLACES = 20


def is_verbatim(claim: Claim, passage: str) -> bool:
    text = strip_citations(claim.text)
    if claim.kind in ("row", "header"):
        return _is_copied_row(claim, passage)
    if not (text := plain(text)):
        return True
    if not split_unticked(text)[1]:
        passage = split_unticked(passage)[0]
    # A writer may put quotation marks around a copy, and a full stop after it.
    forms = dict.fromkeys((text, text.rstrip(".。"), text.strip('"“”「」.。 ')))
    return any(_stands_whole(form, part) for part in _parts(passage) for form in forms if form)


def quotations(text: str) -> Iterator[str]:
    return ("".join(groups).strip() for groups in _QUOTATION.findall(text))


def is_term(quotation: str) -> bool:
    """A word or two in quotation marks is as often a label as something that someone said."""
    return len(re.findall(f"[{CJK}]{{1,3}}|[^\\s{CJK}]+", quotation)) <= 2


def is_quoted_from(quotation: str, texts: Iterable[str]) -> bool:
    """Case and punctuation may differ, and `...` or `[words]` may stand for what is left out."""
    pieces = [_letters(piece) for piece in re.split(r"\.\.\.|\[[^\[\]]*\]", quotation)]
    for letters in map(_letters, texts):
        position = 0
        if all((position := letters.find(piece, position)) >= 0 for piece in pieces):
            return True
    return False


def _letters(text: str) -> str:
    return re.sub(r"(?!(?<=\d)\.\d)[\W_]", "", text.casefold())


@lru_cache(maxsize=2048)
def _parts(passage: str) -> tuple[str, ...]:
    """The passage, and for a table also its caption, whole and line by line."""
    table = Table.parse(passage)
    return tuple(map(plain, (passage, " ".join(table.lead), *table.lead) if table else (passage,)))


@lru_cache(maxsize=4096)
def _squeeze(text: str) -> str:
    """Without spaces, but for those that keep two numbers apart."""
    return re.sub(r"(?<!\d) | (?!\d)", "", text)


def _stands_whole(text: str, passage: str) -> bool:
    needle, haystack = _squeeze(text), _squeeze(passage)
    if needle not in haystack:
        return False
    places = [found.start() for found in re.finditer(r"[^ ]|(?<=\d) (?=\d)", passage)]
    at = -1
    for _ in range(_MOST_PLACES):
        if (at := haystack.find(needle, at + 1)) < 0:
            break
        start, end = places[at], places[at + len(needle) - 1] + 1
        if not _is_cut(passage[max(start - 300, 0) : start], text, passage[end : end + 300]):
            return True
    return False


def _is_cut(before: str, text: str, after: str) -> bool:
    """Whether copying only `text` splits a word or a number, or drops a bound or a negation of its sentence."""
    if any(re.fullmatch("[A-Za-z]{2}", pair) for pair in (before[-1:] + text[0], text[-1] + after[:1])):
        return True
    if re.match(r"[$€£¥.,]?\d", text) and _NUMBER_BEFORE.search(before):
        return True
    if re.search(r"\d[.,]?$", text[-2:]) and (
        after[:1].isdigit() or (text[-1].isdigit() and _NUMBER_AFTER.match(after))
    ):
        return True
    rest = "" if _SENTENCE_END.search(text[-4:] + " ") else _SENTENCE_END.split(after)[0]
    return bool(NEGATION.search(f"{_SENTENCE_END.split(before + text[:2])[-1][:-2]} {rest}"))


def _cells(row: Iterable[str]) -> str:
    return "\n".join(_squeeze(plain(cell)) for cell in row).rstrip()


@lru_cache(maxsize=2048)
def _table(passage: str) -> tuple[str, frozenset[str]] | None:
    table = Table.parse(passage)
    return (_cells(table.header), frozenset(map(_cells, table.rows))) if table else None


def _is_copied_row(claim: Claim, passage: str) -> bool:
    if not (table := _table(passage)):
        return False
    header, rows = table
    own = _cells(split_row(strip_citations(claim.text)))
    if claim.kind == "header":
        return own == header
    caption, _, own_header = strip_citations(claim.context).rpartition("\n")
    same_scale = set(read_unit_label(plain(caption)).scales) <= set(read_unit_label(_parts(passage)[0]).scales)
    return own in rows and _cells(split_row(own_header)) == header and same_scale
