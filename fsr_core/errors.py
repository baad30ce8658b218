"""Errors, sorted by who has to act."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


class FsrError(Exception):
    """The user has to act. The message is one line that names the cause and, where there is one, the fix."""


class UnreadableError(FsrError):
    """One file or page could not be read. A run lists it among the gaps and goes on."""


class SearchError(FsrError):
    """A search failed, which is not the same as finding nothing."""


class ConflictError(FsrError):
    """A file changed after the version that a save meant to replace."""


class NoReportError(FsrError):
    """No section of the report has a text yet."""


class AlreadyRunningError(FsrError):
    """Another process is running this workspace."""


class ToolError(Exception):
    """The model has to act. The message goes back to it as the tool's result."""


class InterruptedRunError(Exception):
    """Nobody has to act: the run ends early and can be resumed."""


class StoppedError(InterruptedRunError):
    """The user asked the run to stop."""


class PausedError(InterruptedRunError):
    """The run reached a point at which the analyst wants to look first."""


class CapReachedError(InterruptedRunError):
    """The next model call would pass the cost cap or the token cap."""


@contextmanager
def logging_failure(work: str) -> Iterator[None]:
    """For work in the background, where nobody would see an error. Only an unexpected one gets a traceback."""
    try:
        yield
    except Exception as error:
        logging.getLogger("fsr_core").warning("%s failed: %s", work, error, exc_info=not isinstance(error, FsrError))
