"""What a question asks, apart from how it wants to be answered."""

import re
import tomllib
from importlib.resources import files

from fsr_core.text.periods import scan_periods
from fsr_core.text.sentences import sentences
from fsr_core.text.words import FUNCTION_WORDS

_WORDING = tomllib.loads(files(__package__).joinpath("questions.toml").read_text(encoding="utf-8"))
_FLAGS = re.IGNORECASE | re.VERBOSE
_INSTRUCTION, LATEST, SINCE = (re.compile(_WORDING[name], _FLAGS) for name in ("instruction", "latest", "since"))
_STANDARD_TABLES = [re.compile(rf"(?<![a-z])(?:{names})(?![a-z])", _FLAGS) for names in _WORDING["tables"]]
_NUMBERED_TABLE = re.compile(r"\b(table|tabelle|tableau|tabla|exhibit|schedule) ([A-Z]?\d+(?:[.-]\d+)?)\b", re.I)
_CLAUSE = re.compile(r"(?<=[,;:]) |(?<=[，；：])|(?=\()|(?<=\))| (?=and (?:round|answer|express)\b)")
_OWNER = re.compile(r"(?<![\w-])(\d?[A-Z][\w&-]*(?: [A-Z][\w&-]*)*)['’]s\b")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z][\w&-]*(?: [A-Z][\w&-]*)*")


def without_instructions(text: str) -> str:
    """Without clauses such as "round to two decimal places". A text that holds nothing else stays as it is."""
    kept: list[str] = []
    for sentence in sentences(text):
        if not is_instruction(sentence):
            kept += (clause for clause in _CLAUSE.split(sentence) if not _is_about_the_answer(clause))
    return " ".join(" ".join(kept).split()) if any(map(str.isalnum, "".join(kept))) else text


def is_instruction(sentence: str) -> bool:
    """Whether all of it is about the form of the answer."""
    first, *rest = re.split(r"(?<=[:：])", sentence.strip())
    return not any(rest) and not first.endswith(("?", "？")) and bool(_INSTRUCTION.match(first))


def tables_named(text: str) -> list[re.Pattern[str]]:
    """For each table that it names, such as the balance sheet or Table 2, a pattern for that table's caption."""
    numbered = (rf"^{word} {re.escape(number)}\b" for word, number in _NUMBERED_TABLE.findall(text))
    return [names for names in _STANDARD_TABLES if names.search(text)] + [re.compile(one, re.I) for one in numbered]


def proper_names(text: str) -> list[str]:
    """What it writes as names, where capitals say so. An abbreviation is none, since sources may spell it out."""
    text = scan_periods(text)[1]
    found = [*_OWNER.findall(text), *([] if in_title_case(text) else _CAPITALISED.findall(text))]
    names = (" ".join(word for word in name.split() if word.lower() not in FUNCTION_WORDS) for name in found)
    return list(dict.fromkeys(filter(None, names)))


def in_title_case(text: str) -> bool:
    return not any(word.islower() and word not in FUNCTION_WORDS for word in re.findall(r"\w{2,}", text))


def _is_about_the_answer(clause: str) -> bool:
    """The clause that asks is kept, whatever else it holds."""
    return bool(_INSTRUCTION.search(clause)) and not (clause.rstrip().endswith(("?", "？")) and len(clause.split()) > 6)
