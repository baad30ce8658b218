"""A request split into its questions, and what each takes from the rest of it."""

import re
from dataclasses import dataclass

from fsr_core.research.extractive.terms import keywords, pattern
from fsr_core.retrieval.readers.splitting import sentences

NARROWED = " → "
"""Stands between a question and the side of it that a follow-up todo or a section is about."""
OWNER = re.compile(r"\b(?!(?:What|Who|How|Where|There|That|It|Let|Today)\b)([A-Z][\w&-]+)['’]s\b")
_MOST_QUESTIONS = 8
_ASKS, _SECOND_QUESTION, _COMPARES = pattern("asks"), pattern("second_question"), pattern("compares")
_ITEM = re.compile(r"^\s*(?:[-*•]\s|\(?\d{1,2}[.)]\s|[（(]?\d{1,2}[、）])\s*")
_NAME = r"[A-Z][\w&-]*(?: [A-Z][\w&-]*)*"
_NAMES = re.compile(rf"(?<=\s)((?:{_NAME}(?:['’]s)?, )*{_NAME})(?:['’]s)?,? (?:and|vs\.?|versus) ({_NAME})(?![\w&-])")
_ON_FORM = re.compile(r"(?:List|Give|Summari[sz]e|Outline) (?:this|these|it|them)\b(?! \w+s\b)")
"""An instruction on the form of the answer asks for nothing new."""
_REFERS_BACK = re.compile(r"\b(?:this|these|that|those|they|their|it|its|them|so)\b|[这该其此它]", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    text: str
    context: str = ""
    """What the rest of the request says about it."""
    leans: bool = False
    """Whether it makes little sense without its context."""
    follows: bool = False
    """Whether it only follows up the request's first question."""

    @property
    def whole(self) -> str:
        return f"{self.context} {self.text}".strip()

    @property
    def meant(self) -> str:
        """With its context where it leans on that, or is too short to search for."""
        return self.whole if self.leans or len(set(keywords(self.text))) < 3 else self.text


def split_request(topic: str) -> list[str]:
    """The questions, in the analyst's words."""
    parts = (part for question in _read(topic)[1] for part in _for_each_name(question))
    return list(dict.fromkeys(parts))[:_MOST_QUESTIONS]


def read_question(text: str, topic: str) -> Question:
    """A todo's, a section's or Ask's question, in the light of the research's topic."""
    text = text.partition(NARROWED)[0]
    background, questions = _read(topic)
    if text == " ".join(topic.split()) and len(questions) == 1:
        text = questions[0]
    asked, refers_back = split_request(topic), bool(_REFERS_BACK.search(text))
    if text == asked[0]:
        # "What went wrong, and how does it affect Acme?" is about Acme from the start.
        later = (name for one in asked[1:] if _REFERS_BACK.search(one) for name in proper_names(one))
        if not background and not proper_names(text) and (names := " ".join(later)):
            return Question(text, f"{names}:")
        # Sentences before the first question set its scene. A subject before a colon only names the field.
        return Question(text, background, bool(background) and background[-1] not in ":：")
    if text not in asked or (text in questions and (refers_back or not background)):
        background = f"{background} {asked[0]}".strip()
    follows = text in asked and (refers_back or (not keywords(text)[1:] and ":" not in background))
    return Question(text, background, leans=follows or (refers_back and len(keywords(text)) < 3), follows=follows)


def proper_names(question: str) -> list[str]:
    """Words that are written as names, where capitals say so. An abbreviation is none: sources may spell it out."""
    inside = [] if _in_title_case(question) else re.findall(r"(?<=[a-z,] )[A-Z][a-z][A-Za-z]+\b", question)
    return [name for name in dict.fromkeys([*OWNER.findall(question), *inside]) if keywords(name)]


def _in_title_case(text: str) -> bool:
    return not re.search(r"\b(?!(?:and|the|for|of|in|on|at|to|vs)\b)[a-z]{2}", text)


def _read(topic: str) -> tuple[str, list[str]]:
    """The background that a request gives, and what it asks."""
    background, questions = [], list[str]()
    for line in filter(str.strip, topic.splitlines()):
        listed = bool(_ITEM.match(line))
        for sentence in (" ".join(one.split()) for one in sentences(_ITEM.sub("", line)) if one.strip()):
            subject, rest = re.split(r"(?<=:) (?!.*: )|(?<=：)(?!.*：)|$", sentence, maxsplit=1)
            if rest and not _ASKS.search(subject):
                background.append(subject)
                questions += _aspects(rest) or _questions(rest)
            elif listed or (not sentence.endswith((":", "：")) and (sentence[-1] in "?？" or _ASKS.search(sentence))):
                questions += _aspects(rest) if _aspects(rest) else _questions(sentence)
                background += [subject] if _aspects(rest) else []
            else:
                background.append(sentence)
    questions = [question for question in questions if any(map(str.isalnum, question)) and not _ON_FORM.match(question)]
    return (" ".join(background), questions) if questions else ("", [" ".join(topic.split())])


def _questions(sentence: str) -> list[str]:
    mark = sentence[-1] if sentence[-1] in "?？" else ""
    parts = [part.strip(" ,?？") for part in _SECOND_QUESTION.split(re.sub("^If so, ", "", sentence))]
    return [part[0].upper() + part[1:] + mark for part in parts if part]


def _aspects(text: str) -> list[str]:
    """The items of a list such as `size, growth and risks`."""
    items = [item.strip() for item in re.split(r"[,;] (?:and )?|[、；]", text.rstrip(".。?？")) if item.strip()]
    if len(items) < 2 or any(len(item.split()) > 6 or _ASKS.search(item) for item in items):
        return []
    items[-1:] = items[-1].split(" and ", 1) if ", and " not in text else items[-1:]
    return [item[0].upper() + item[1:] for item in items]


def _for_each_name(question: str) -> list[str]:
    """A question about `Acme and Globex` is asked of each."""
    found = _NAMES.search(question)
    if (
        not found
        or _in_title_case(question)
        or not (_COMPARES.search(question) or re.match("['’]s", question[found.end() :]))
    ):
        return [question]
    before, after = question[: found.start()], question[found.end() :]
    names = [*re.sub("['’]s", "", found[1]).split(", "), found[2]]
    # "Acme and Globex" that is all there is to compare, or that "between" leads, makes no sense for one of them.
    if before.endswith("between ") or not keywords(before + after):
        return [question]
    return [f"{before}{name}{after}".removeprefix("Compare ") for name in names]
