"""What changed between two Markdown texts, shown on the formatted text."""

import re
from collections.abc import Iterator
from itertools import groupby

import htpy as h
from markupsafe import Markup

from fsr_core.export.html import render_text
from fsr_core.workspace.diff import paired, word_diff
from fsr_core.workspace.tables import Row, Table, split_row
from pages.widgets.markup import count

# Private-use characters pass through Markdown as text, and become tags afterwards.
_MARKS = {"same": ("", ""), "removed": ("\ue000", "\ue001"), "added": ("\ue002", "\ue003")}
_TAGS = str.maketrans({"\ue000": "<del>", "\ue001": "</del>", "\ue002": "<ins>", "\ue003": "</ins>"})
_MARK = re.compile("[\ue000-\ue003]")
_MARGIN = re.compile(r"(?:[>\s]|#{1,6} |[-+*] |\d+[.)] )*")
_RULE = re.compile(r"[\s|:>-]*")
_TABLE = re.compile(r"\|.*\n\|[ |:-]+(?:\n\|.*)*")
_WORDS = re.compile(r"(?:\\.|[^*|`\s\\])(?:(?:\\.|[^*|`\\])*(?:\\.|[^*|`\s\\]))?")


def differences(old: str, new: str) -> h.Element:
    # A comment asks for a chart. Shown as text, it can be seen to come and go.
    before, after = (re.split(r"\n\s*\n", _MARK.sub("", text).replace("<!--", r"\<!--").strip()) for text in (old, new))
    blocks = [_block(_at(before, a), _at(after, b)) for a, b in paired(before, after)]
    html = render_text("\n\n".join(_folded(blocks)), lambda citation: f"[{', '.join(citation.ids)}]")
    html = re.sub(r"<[^<>]*>", lambda tag: _MARK.sub("", tag[0]), html)
    return h.div(".redline.prose", dir="auto")[Markup(html.translate(_TAGS))]


def _at(texts: list[str] | Row, place: int | None) -> str:
    return texts[place] if place is not None and place < len(texts) else ""


def _folded(blocks: list[str]) -> Iterator[str]:
    """Of a long stretch without a change, only the ends are shown."""
    for changed, group in groupby(blocks, lambda block: bool(_MARK.search(block))):
        run = list(group)
        yield from (
            run if changed or len(run) < 4 else [run[0], f"*… {count(len(run) - 2, 'unchanged paragraph')} …*", run[-1]]
        )


def _block(old: str, new: str) -> str:
    was, now = old.split("\n"), new.split("\n")
    if _TABLE.fullmatch(old) and _TABLE.fullmatch(new):
        return _table([was[0], *was[2:]], [now[0], *now[2:]])
    if not (old and new) or (("|" in was[0] or "|" in now[0]) and was[0] != now[0]):
        return "\n".join([*(_whole(line, "removed") for line in was), "", *(_whole(line, "added") for line in now)])
    return "\n".join("\n".join(_line(_at(was, a), _at(now, b))) for a, b in paired(was, now))


def _table(old: list[str], new: list[str]) -> str:
    """One table with the rows and the columns of both, which are given as lines with the header first."""
    columns = paired(split_row(old[0]), split_row(new[0]))

    def row(was: str, now: str) -> Row:
        return tuple(" ".join(_line(_at(split_row(was), a), _at(split_row(now), b))) for a, b in columns)

    rows = (row(_at(old[1:], a), _at(new[1:], b)) for a, b in paired(old[1:], new[1:]))
    return str(Table((), row(old[0], new[0]), tuple(rows)))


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
