"""The organisation that a source is from or about, and the other names and tickers that it uses for it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log2

from fsr_core.text.words import CJK, FUNCTION_WORDS
from fsr_core.workspace.profiles.wording import COVER, Wording

_LEGAL_FORM = (
    r"(?:(?:Inc|INC|Corp|CORP|Co|CO|Ltd|LTD)\b(?: ?\.)?|(?:Incorporated|INCORPORATED|Corporation|CORPORATION|Company"
    r"|COMPANY|Limited|LIMITED|plc|PLC|LLC|GmbH|AG|SE|KGaA|SA|SAS|NV|AB|ASA|Oyj|SpA|A/S)\b"
    r"|(?:L\.P|S\.A|N\.V|B\.V|S\.p\.A|p\.l\.c)\.)"
)
_WORD = r"(?:\d?[A-ZÀ-Þ]|[a-z][A-Z])[\w&.'’-]*"
_NAME = rf"{_WORD}(?:,? (?:(?:&|of|de|and) )?{_WORD}){{0,5}}"
_FORM_AFTER = re.compile(rf"(?:,\s| &? ?){_LEGAL_FORM}(?:,? {_LEGAL_FORM})?(?![\w’'-])")
_NAME_BEFORE = re.compile(rf"(?<![\w-]){_NAME}$")
_UNSPACED_NAME = re.compile(rf"(?<![{CJK}])(?:[{CJK}]{{2,20}}?(?:股份有限公司|有限公司|株式会社|주식회사))")
_LABELLED = re.compile(
    rf"({_NAME}(?:,? {_LEGAL_FORM})?)[\s|_]*\((?i:(?:exact )?name of (?:the )?(?:registrant|issuer|company))"
)
_TICKER = r"[A-Z]{1,5}(?:\.[A-Z]{1,2})?"
_LISTED = re.compile(rf"({_NAME}(?:,? {_LEGAL_FORM})?) ?[(\[](?:[A-Z][A-Za-z ]{{2,24}}): ?({_TICKER}|\d{{4,6}})[)\],;]")
SPEAKING = re.compile(rf"^({_NAME}?) (?i:reports|announces|posts|delivers)\b")
_SYMBOL = re.compile(rf"symbols?\b(?: for [^.]{{1,50}}?\.?)?(?: is| of)?:? [“‘\"']?({_TICKER})\b(?![a-z-])")
_BESIDE_EXCHANGE = re.compile(rf"\b({_TICKER})[ |]+(?:The )?(?:(?:[A-Z][a-z]+ ){{1,3}}Exchange|(?i:nasdaq|nyse))")
TITLED = re.compile(
    r"^(?!(?i:consolidated|integrated|group|draft|final|first|second|third|fourth|our|the annual|q[1-4]|fy\d*)\b)"
    rf"({_NAME}?)(?<!['’]s)(?<!['’])(?:['’]s?)?(?: \(({_TICKER})\))?(?: (?:FY ?)?\d{{4}})?"
    r" (?:Form \d{1,2}-[A-Z]\b|(?i:annual|quarterly|half-year|interim) [Rr]eport)"
)
"""A title that says whose report it is."""
_SEARCHED = 40_000
_CLEAR = 5


def subject_of(wording: Wording, *, issued: bool) -> str:
    """`issued` says that it is of a kind which an organisation writes about itself."""
    signs: Counter[str] = Counter()
    spelled: dict[str, list[str]] = defaultdict(list)
    for name, weight in dict.fromkeys(_candidates(wording)):
        key = short_name(name).lower()
        if len(key) > 1 and key not in FUNCTION_WORDS and not re.fullmatch(_LEGAL_FORM, short_name(name)):
            signs[key] += weight
            spelled[key].append(name)

    def score(key: str) -> float:
        named = 3 * (key in wording.title.lower()) + 3 * (_squeezed(key) in _squeezed(wording.file))
        on_cover = any(name in wording.headlines and name != short_name(name) for name in spelled[key])
        if not (issued or on_cover or (named and signs[key])):
            return 0
        return signs[key] + named + (on_cover or issued) + min(log2(1 + _uses(wording, key)), 5)

    best = max(signs, key=score, default="")
    if not best or score(best) < _CLEAR:
        return titled[1] if issued and (titled := TITLED.match(wording.title)) else ""
    # In full, and as the cover has it: a subsidiary may differ only in its legal form.
    full = [name for name in spelled[best] if name != short_name(name)] or spelled[best]
    return _as_written(
        wording, min(full, key=lambda name: not re.search(rf"(?i){re.escape(name)}(?!\w)", wording.front))
    )


def short_name(name: str) -> str:
    name = re.sub(r"股份有限公司|有限公司|株式会社|주식회사", "", _FORM_AFTER.sub("", name))
    return re.sub(r"(?i)^the ", "", name).strip(" ,")


def names_of(wording: Wording, subject: str) -> tuple[str, ...]:
    short = short_name(subject)
    first, *rest = re.split(r" |\.(?=com)", short)
    names = [short]
    # Not a first word that is also an ordinary word, or that is seldom used alone.
    alone = wording.text.count(first) > 2 * wording.text.count(short) or re.search(
        f"{re.escape(first)}['’]s", wording.text
    )
    if rest and alone and f" {first.lower()} " not in wording.text:
        names.insert(0, first)
    initials = "".join(word[0] for word in short.split() if word[0].isupper())
    if len(initials) > 2 and wording.text.count(f" {initials} ") > 2:
        names.append(initials)
    for found in re.finditer(rf"{re.escape(subject)}[^.()]{{0,60}}\(([^()]{{2,120}})\)", wording.text[:_SEARCHED]):
        defined = re.findall(rf"[“\"]({_NAME}),?[”\"]|formerly(?: known as)? ({_NAME})", found[1])
        names += (short_name(name or former) for name, former in defined if _is_proper(wording, name or former))
    return tuple(name for name in dict.fromkeys(names) if name != subject)


def tickers_of(wording: Wording, subject: str) -> tuple[str, ...]:
    key = short_name(subject).split()[0].lower()
    found = [ticker for name, ticker in _LISTED.findall(wording.front) if key in name.lower()]
    found += (ticker for _, ticker in TITLED.findall(wording.title) if ticker)
    if "symbol" in wording.front.lower():
        found += _BESIDE_EXCHANGE.findall(wording.front)[:1]
    return tuple(dict.fromkeys(found or _SYMBOL.findall(wording.text)[:1]))


def _candidates(wording: Wording) -> Iterator[tuple[str, int]]:
    """Names, each with the weight of the place where it stands."""
    yield from ((_trimmed(wording, name), 6) for name in _LABELLED.findall(wording.front)[:1])
    yield from ((_trimmed(wording, name), 4) for name, _ in _LISTED.findall(wording.front)[:1])
    yield from ((name, 3) for name in SPEAKING.findall(wording.title))
    yield from ((name, 6) for name, ticker in TITLED.findall(wording.title) if ticker)
    text = f"{wording.title}\n{wording.text[:_SEARCHED]}"
    yield from ((found[0], 1 + 2 * (found.start() < COVER)) for found in _UNSPACED_NAME.finditer(text))
    seen: set[str] = set()
    for form in _FORM_AFTER.finditer(text):
        name = _NAME_BEFORE.search(text[max(form.start() - 80, 0) : form.start()])
        if name and name[0] not in seen and len(seen) < 30:
            seen.add(name[0])
            yield _trimmed(wording, name[0] + " ".join(re.split(r"\s", form[0]))), 3 if form.start() < COVER else 0


def _trimmed(wording: Wording, name: str) -> str:
    """Without the words that only happen to stand before it: the rest is used far more often without them."""
    words = name.replace(" .", ".").split()
    while len(short_name(" ".join(words)).split()) > 1:
        whole, rest = (wording.folded.count(short_name(" ".join(some)).lower()) for some in (words, words[1:]))
        leads_in = words[0].lower() in FUNCTION_WORDS - {"the"} or words[0].endswith((",", "’s", "'s"))
        if not leads_in and (whole > 1 or rest < 4):
            break
        words.pop(0)
    return " ".join(words)


def _uses(wording: Wording, key: str) -> int:
    """How often the text uses the name, or a first word that is the name alone."""
    first = key.split()[0]
    return wording.folded.count(key if len(first) < 4 or f" {first} " in wording.text else first)


def _as_written(wording: Wording, name: str) -> str:
    """Covers shout. The running text has the name as it is spelled."""
    for part in (name, short_name(name)):
        spellings = Counter(re.findall(f"(?i){re.escape(part)}", wording.text[: _SEARCHED * 3]))
        if usual := next((one for one, _ in spellings.most_common() if not one.isupper() and not one.islower()), ""):
            before, _, after = name.partition(part)
            return before.title() + usual + re.sub(r"INC\w*|LTD|CO\w*|LIMITED", lambda word: word[0].title(), after)
    return name


def _is_proper(wording: Wording, name: str) -> bool:
    """Not a defined term such as "the Company"."""
    return name.lower() not in FUNCTION_WORDS and f"the {name.lower()}" not in wording.folded and len(name) > 1


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())
