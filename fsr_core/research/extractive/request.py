"""A request split into its questions, and what each takes from the rest of it."""

import re
from dataclasses import dataclass

from fsr_core.research.extractive.terms import keywords, pattern
from fsr_core.research.writing.length import count_words
from fsr_core.retrieval.questions import in_title_case, is_instruction, proper_names
from fsr_core.text.sentences import sentences

NARROWED = " → "
"""Stands between a question and the side of it that a follow-up todo or a section is about."""
_ASKS, _SECOND_QUESTION, _COMPARES = pattern("asks"), pattern("second_question"), pattern("compares")
_ITEM = re.compile(r"^\s*(?:[-*•]\s|\(?\d{1,2}[.)]\s|[（(]?\d{1,2}[、）])\s*")
_NAME = r"[A-Z][\w&-]*(?: [A-Z][\w&-]*)*"
_NAMES = re.compile(rf"(?<=\s)((?:{_NAME}(?:['’]s)?, )*{_NAME})(?:['’]s)?,? (?:and|vs\.?|versus) ({_NAME})(?![\w&-])")
_REFERS_BACK, _INSTRUCTION = pattern("refers_back"), pattern("instruction")
_SEQUEL = re.compile(rf"(?<=[?？。])\s?(?=\S)|(?<=\w{{3}}\.)\s|，|{_SECOND_QUESTION.pattern}", _SECOND_QUESTION.flags)


@dataclass(frozen=True)
class Question:
    text: str
    context: str = ""
    """What the rest of the request says about it."""
    leans: bool = False
    """Whether it makes little sense without its context."""

    @property
    def lead(self) -> str:
        """Without what goes on to ask about it, such as "and what drove it?"."""
        for joint in _SEQUEL.finditer(self.text):
            lead, sequel = self.text[: joint.start()], self.text[joint.end() :]
            if keywords(lead) and _follows(_SEQUEL.split(sequel)[0]):
                return lead
        return self.text

    @property
    def whole(self) -> str:
        return f"{self.context} {self.text}".strip()

    @property
    def meant(self) -> str:
        """With its context where it leans on that, or is too short to search for."""
        is_short = len(set(keywords(self.text))) < 3
        return self.whole if self.leans or is_short or _REFERS_BACK.search(self.lead) else self.text


def split_request(topic: str) -> list[str]:
    """The questions, in the analyst's words."""
    parts = (part for question in _read(topic)[1] for part in _for_each_name(question))
    return list(dict.fromkeys(parts))


def read_question(text: str, topic: str) -> Question:
    """A todo's or a section's question, in the light of the research's topic."""
    text, _, side = text.partition(NARROWED)
    (background, questions), asked = _read(topic), split_request(topic)
    if side:
        return Question(side, read_question(text, topic).whole, leans=True)
    if text == " ".join(topic.split()) and len(questions) == 1:
        text = questions[0]
    if text == asked[0]:
        # Sentences before the first question set its scene. A subject before a colon only names the field.
        return Question(text, background, bool(background) and background[-1] not in ":：")
    if text not in asked or (text in questions and not background):
        background = f"{background} {Question(asked[0]).lead}".strip()
    bare = not keywords(text)[1:] and ":" not in background and text in asked
    return Question(text, background, bare or _follows(Question(text).lead))


def _follows(clause: str) -> bool:
    """Whether it asks nothing without what came before. A pronoun after its own noun is no sign of that."""
    if not (pronoun := _REFERS_BACK.search(clause)):
        return not keywords(clause)
    before, after = clause[: pronoun.start()], clause[pronoun.end() :]
    if pronoun[0].lower() in ("its", "their"):  # only the subject is lacking, which the context gives
        return not (keywords(before) or keywords(after)[1:])
    return not proper_names(before)


def _without_form(line: str) -> str:
    """Without the sentences that only say how to answer, which a digest cannot follow."""
    return "".join(one for one in sentences(line) if not is_instruction(one))


def _read(topic: str) -> tuple[str, list[str]]:
    """The background that a request gives, and what it asks."""
    background, questions = [], list[str]()
    for line in filter(str.strip, map(_without_form, topic.splitlines())):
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
    joined: list[str] = []
    for question in (one for one in questions if any(map(str.isalnum, one))):
        joined.append(f"{joined.pop()} {question}" if joined and _follows(_SEQUEL.split(question)[0]) else question)
    return (" ".join(background), joined) if joined else ("", [" ".join(topic.split())])


def _questions(sentence: str) -> list[str]:
    """A clause that cannot stand alone stays with its neighbour."""
    mark, parts = sentence[-1] if sentence[-1] in "?？" else "", list[str]()
    pieces = re.split(f"(，|{_SECOND_QUESTION.pattern})", sentence, flags=_SECOND_QUESTION.flags)
    for joint, clause in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        stays = _follows(clause)
        if joint == "，":
            # Chinese has commas inside a question as well as between questions. A list that ends in "etc." has items.
            listed = sentence.rstrip("。").endswith("等") and keywords(clause)[1:]
            stays = stays or not (_ASKS.search(parts[0]) and (_ASKS.search(clause) or listed))
        parts.append(parts.pop() + joint + clause if joint and stays else clause)
    parts = [_INSTRUCTION.sub("", part.strip(" ,?？。")).strip() for part in parts]
    return [part[0].upper() + part[1:] + mark for part in parts if part]


def _aspects(text: str) -> list[str]:
    """The items of a list such as `size, growth and risks`."""
    items = [item.strip() for item in re.split(r"[,;] (?:and )?|[、；]", text.rstrip(".。?？")) if item.strip()]
    if len(items) < 2 or any(count_words(item) > (6 if item.isascii() else 10) or _ASKS.search(item) for item in items):
        return []
    items[-1:] = items[-1].split(" and ", 1) if ", and " not in text else items[-1:]
    return [item[0].upper() + item[1:] for item in items]


def _for_each_name(question: str) -> list[str]:
    """A question about `Acme and Globex` is asked of each."""
    found = _NAMES.search(question)
    if (
        not found
        or in_title_case(question)
        or not (_COMPARES.search(question) or re.match("['’]s", question[found.end() :]))
    ):
        return [question]
    before, after = question[: found.start()], question[found.end() :]
    names = [*re.sub("['’]s", "", found[1]).split(", "), found[2]]
    # "Acme and Globex" that is all there is to compare, or that "between" leads, makes no sense for one of them.
    if before.endswith("between ") or not keywords(_COMPARES.sub("", before + after)):
        return [question]
    return [f"{before}{name}{after}".removeprefix("Compare ") for name in names]
