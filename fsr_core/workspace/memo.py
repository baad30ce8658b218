"""Results that are slow to derive from a workspace, kept for as long as none of its files changes."""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec, TypeVar

from fsr_core.workspace.workspace import Workspace

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def memo(workspace: Workspace) -> "Memo":
    return _memo(str(workspace.root), hash(frozenset(_stamps(str(workspace.root)))))


class Memo:
    """Of one workspace in one state. Callers share what it returns, so they must not change it."""

    def __init__(self, root: str) -> None:
        self._workspace = Workspace(root)
        self._values: dict[Hashable, Any] = {}

    def __call__(
        self,
        derive: Callable[Concatenate[Workspace, Arguments], Value],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Value:
        # By its name, since a page's functions are made anew each time that it is drawn.
        key = (derive.__code__.co_filename, derive.__qualname__, args, *kwargs.items())
        if key not in self._values:
            self._values[key] = derive(self._workspace, *args, **kwargs)
        value: Value = self._values[key]
        return value


@lru_cache(maxsize=16)
def _memo(root: str, _stamp: int) -> Memo:
    return Memo(root)


def _stamps(folder: str) -> Iterator[tuple[str, int, int, int]]:
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _stamps(entry.path) if entry.name != ".git" else ()
            elif not entry.name.endswith(".lock"):
                with suppress(FileNotFoundError):
                    stat = entry.stat()
                    yield entry.path, stat.st_mtime_ns, stat.st_size, stat.st_ino
