"""The boxes of a form. A statement beside an empty one was not made."""

import re
from functools import lru_cache

UNTICKED = "☐"
_TICKS = "☒☑"
_BOX = f"[{UNTICKED}{_TICKS}]"
_OPEN_TASK = re.compile(r"(?m)^[-*+•\d.) \t]*\\?\[ \\?\](?= )")
_YES = re.compile(r"\W*(?:yes|true|ja|oui|s[iíì]|sim|tak|да|是|はい)\W*", re.IGNORECASE)
_NO = re.compile(r"\W*(?:no|false|nein|non|não|nee|nie|нет|否|いいえ)\W*", re.IGNORECASE)


@lru_cache(maxsize=2048)
def split_unticked(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without the statements that are left unticked, and those statements without their boxes."""
    marked = _OPEN_TASK.sub(UNTICKED, text)
    if UNTICKED not in marked:
        return text, ()
    lines, statements = [], []
    for line in marked.split("\n"):
        choices = _choices(line)
        statements += [each.replace(UNTICKED, "").strip("| ") for each in choices if UNTICKED in each]
        rest = "".join(each for each in choices if UNTICKED not in each)
        # A "No" that has lost its question would deny the next line.
        if rest == line or (rest and not _NO.fullmatch(rest)):
            lines.append(rest)
    return "\n".join(lines), tuple(statements)


def _choices(line: str) -> list[str]:
    """A line in which something is ticked, cut into its choices. The question of `☐ Yes ☒ No` goes with its yes."""
    if not re.search(f"[{_TICKS}]", line):
        return [line]
    if re.search(rf"{_BOX}[| ]*$", line):
        return re.split(f"(?<={_BOX})", line)
    question, *choices = re.split(f"(?={_BOX})", line)
    if any(map(_YES.fullmatch, choices)):
        return [question + each if _YES.fullmatch(each) else each for each in choices]
    return [question, *choices]
