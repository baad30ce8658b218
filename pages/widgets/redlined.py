"""What changed between two Markdown texts, shown on the formatted text."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

import htpy as h
from markupsafe import Markup

from fsr_core.export.html import render_text
from fsr_core.workspace.diff import word_diff

# Private-use characters pass through Markdown as text, and become tags afterwards.
_MARKS = {"same": ("", ""), "removed": ("\ue000", "\ue001"), "added": ("\ue002", "\ue003")}
_TAGS = str.maketrans({"\ue000": "<del>", "\ue001": "</del>", "\ue002": "<ins>", "\ue003": "</ins>"})
_MARK = re.compile("[\ue000-\ue003]")
_MARGIN = re.compile(r"(?:[>\s]|#{1,6} |[-+*] |\d+[.)] )*")
_RULE = re.compile(r"[\s|:>-]*")
_WORDS = re.compile(r"(?:\\.|[^*|`\s\\])(?:(?:\\.|[^*|`\\])*(?:\\.|[^*|`\s\\]))?")


def differences(old: str, new: str) -> h.Element:
    # A comment asks for a chart. Shown as text, it can be seen to come and go.
    before, after = (re.split(r"\n\s*\n", _MARK.sub("", text).replace("<!--", r"\<!--").strip()) for text in (old, new))
    blocks = (block for was, now in _paired(before, after) for block in _block(was, now))
    html = render_text("\n\n".join(blocks), lambda citation: f"[{', '.join(citation.ids)}]")
    html = re.sub(r"<[^<>]*>", lambda tag: _MARK.sub("", tag[0]), html)
    return h.div(".redline.prose", dir="auto")[Markup(html.translate(_TAGS))]


def _paired(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    for _, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield from zip_longest(old[a:b], new[c:d], fillvalue="")


def _block(old: str, new: str) -> list[str]:
    """A table is compared row by row only while its columns are the same."""
    was, now = old.split("\n"), new.split("\n")
    if not (old and new) or (("|" in was[0] or "|" in now[0]) and was[0] != now[0]):
        return ["\n".join(_whole(line, kind) for line in lines) for lines, kind in ((was, "removed"), (now, "added"))]
    return ["\n".join(line for pair in _paired(was, now) for line in _line(*pair))]


def _line(old: str, new: str) -> list[str]:
    margin = _margin(new)
    changes = word_diff(old[len(margin) :], new[len(margin) :])
    changes_form = any(kind != "same" and re.search("[*|`]", words) for kind, words in changes)
    if old and new and _margin(old) == margin and not changes_form:
        return [margin + "".join(words.join(_MARKS[kind]) for kind, words in changes)]
    return [_whole(line, kind) for line, kind in ((old, "removed"), (new, "added")) if line]


def _whole(line: str, kind: str) -> str:
    """Each stretch of words is marked by itself, so that no mark crosses a cell or an emphasis."""
    if _RULE.fullmatch(line):
        return line
    margin = _margin(line)
    return margin + _WORDS.sub(lambda words: words[0].join(_MARKS[kind]), line[len(margin) :])


def _margin(line: str) -> str:
    found = _MARGIN.match(line)
    return found[0] if found else ""
