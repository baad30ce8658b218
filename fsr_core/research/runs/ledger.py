"""A research's spending as all its processes see it, so that a run and the questions asked beside it share one cap."""

import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from filelock import FileLock, Timeout

from fsr_core.backbones.messages import Usage
from fsr_core.workspace.files import holding
from fsr_core.workspace.workspace import Workspace


class WorkspaceLedger:
    """A reservation is a lock file that is named for its amount. It lapses when its process dies."""

    def __init__(self, workspace: Workspace) -> None:
        self._spending = workspace.spending
        self._folder = workspace.files.path(".fsr/reserved")

    def locked(self) -> AbstractContextManager[None]:
        return holding(self._folder.with_suffix(".lock"))

    def spent(self) -> list[Usage]:
        return [Usage(call.input, call.cached, call.output, call.cost) for call in self._spending.read()]

    def book(self, usage: Usage) -> None:
        """A research's models write its spending themselves, with their role and round."""

    def reserved(self) -> list[Usage]:
        held = []
        for path in self._folder.glob("*_*_*.lock"):
            try:
                FileLock(path).acquire(blocking=False).lock.release()
                path.unlink(missing_ok=True)
            except Timeout:
                _, tokens, cost = path.stem.split("_")
                held.append(Usage(int(tokens), cost=float(cost) if cost else None))
        return held

    @contextmanager
    def reserving(self, usage: Usage) -> Iterator[None]:
        cost = "" if usage.cost is None else usage.cost
        with holding(self._folder / f"{uuid.uuid4().hex[:12]}_{usage.input + usage.output}_{cost}.lock"):
            yield
