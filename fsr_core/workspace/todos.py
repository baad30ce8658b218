"""`todos.md`: the questions that the builder works through. People edit it too, so lines are changed in place."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

from fsr_core.workspace.files import Folder, slug

Status = Literal["PENDING", "IN-PROGRESS", "COMPLETE"]
FILE = "todos.md"

_STATUS = r"[*_`\\]*\[\s*(?P<status>pending|in[-_ ]progress|completed?|done|x|)\s*\\?\](?!\()[*_`]*"
# A line with a status, or a plain bullet at the margin.
_TODO = re.compile(rf"(?:\s*(?:[-*+]|\d+[.)])?\s*{_STATUS}|(?:[-*+]|\d+[.)])\s)\s*(?P<question>\S.*)", re.I)
_DETAIL = re.compile(r"\s+[-*+]\s*(folder|search|sources)\s*:\s*(\S.*)", re.I)


@dataclass(frozen=True)
class Todo:
    question: str
    folder: str = ""
    """Its folder under `knowledge_base/`."""
    searches: tuple[str, ...] = ()
    """Queries to start from."""
    status: Status = "PENDING"
    sources: tuple[str, ...] = ()
    """Ids of the sources that have come since it was answered, and that it is asked again for."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "question", " ".join(self.question.split()))
        object.__setattr__(self, "folder", slug(self.folder or self.question))
        object.__setattr__(self, "searches", tuple(" ".join(q.split()) for q in self.searches if q.strip()))

    def __str__(self) -> str:
        details = [f"folder: {self.folder}", *(f"search: {query}" for query in self.searches)]
        details += [f"sources: {', '.join(self.sources)}"] if self.sources else []
        return f"- [{self.status}] {self.question}\n" + "".join(f"  - {detail}\n" for detail in details)


def parse_todos(text: str) -> list[Todo]:
    todos: list[Todo] = []
    for line in text.split("\n"):
        if found := _TODO.fullmatch(line):
            status = {"p": "PENDING", "": "PENDING", "i": "IN-PROGRESS"}.get(
                (found["status"] or "")[:1].lower(), "COMPLETE"
            )
            todos.append(Todo(found["question"], status=cast(Status, status)))
        elif todos and (found := _DETAIL.fullmatch(line)):
            last, key, value = todos[-1], found[1].lower(), found[2]
            if key == "folder":
                todos[-1] = replace(last, folder=value)
            elif key == "search":
                todos[-1] = replace(last, searches=(*last.searches, value))
            else:
                todos[-1] = replace(last, sources=(*last.sources, *re.findall(r"S\d+", value.upper())))
    return todos


class Todos:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def all(self) -> list[Todo]:
        return parse_todos(self._folder.read(FILE).text)

    def open(self) -> list[Todo]:
        return [todo for todo in self.all() if todo.status != "COMPLETE"]

    def add(self, todos: Iterable[Todo]) -> None:
        """Append those that are not on the list yet."""

        def append(text: str) -> str:
            known = {todo.question.casefold() for todo in parse_todos(text)}
            new = {todo.question.casefold(): todo for todo in todos if todo.question.casefold() not in known}
            return (text.rstrip() + "\n" if text.strip() else "# Todos\n\n") + "".join(map(str, new.values()))

        self._folder.update(FILE, append)

    def set_open(self, questions: Iterable[str]) -> None:
        """These become the open questions, in this order. One whose words are unchanged keeps its details."""

        def rewritten(text: str) -> str:
            known = {todo.question.casefold(): todo for todo in parse_todos(text)}
            todos = {key: todo for key, todo in known.items() if todo.status == "COMPLETE"}
            for todo in map(Todo, questions):
                todos[todo.question.casefold()] = known.get(todo.question.casefold(), todo)
            remarks = [line for line in text.split("\n") if not (_TODO.fullmatch(line) or _DETAIL.fullmatch(line))]
            return "\n".join(remarks).rstrip() + "\n\n" + "".join(map(str, todos.values()))

        self._folder.update(FILE, rewritten)

    def mark(self, todo: Todo, status: Status, *, sources: Sequence[str] = ()) -> None:
        """`sources` are added to those that it is asked again for, which it keeps until it is complete."""

        def marked(text: str) -> str:
            lines, is_own = [], False
            for line in text.split("\n"):
                if found := _TODO.fullmatch(line):
                    if is_own := " ".join(found["question"].split()).casefold() == todo.question.casefold():
                        line = f"- [{status}] {found['question']}"
                        line += f"\n  - sources: {', '.join(sources)}" if sources else ""
                elif is_own and status == "COMPLETE" and re.match(r"(?i)\s+[-*+]\s*sources\s*:", line):
                    continue
                lines.append(line)
            return "\n".join(lines)

        self._folder.update(FILE, marked)
