"""How long one call waits for a busy server."""

import time
from collections.abc import Callable

from fsr_core.backbones.connect import Backbone
from fsr_core.backbones.faults import UnreachableError
from fsr_core.errors import FsrError
from fsr_core.network.retries import PassingError

RUN_SECONDS = 120.0
WATCHED_SECONDS = 5.0
FIRST_CONTACT_SECONDS = 2.0


class Patience:
    """It runs out only while no call to the model gets through: under a rate limit, sessions succeed in turn."""

    def __init__(self, backbone: Backbone, on_wait: Callable[[str], None]) -> None:
        self._backbone, self._on_wait = backbone, on_wait
        self._seconds = WATCHED_SECONDS if backbone.watched else RUN_SECONDS
        self.failing_since: float | None = None

    def wait(self, error: PassingError, failures: int, seconds: float) -> None:
        """Pauses every session on the model, or raises FsrError to give up."""
        backbone, now = self._backbone, time.monotonic()
        self.failing_since = self.failing_since or now
        waited = now - max(self.failing_since, 0 if backbone.watched else backbone.limiter.last_success)
        unreachable = isinstance(error, UnreachableError)
        if (asked := error.retry_after) > self._seconds:
            wait = f"{asked / 60:.0f} minutes" if asked >= 120 else f"{asked:.0f} s"
            raise FsrError(f"{error} It asks for a wait of {wait}.") from None
        if waited >= (FIRST_CONTACT_SECONDS if unreachable and not backbone.has_answered else self._seconds):
            raise FsrError(f"{error} Gave up after {waited:.0f} s.") from None
        backbone.limiter.back_off(seconds)
        # The error itself names the server, which a workspace must not.
        cause = "cannot be reached" if unreachable else "is busy or failing"
        self._on_wait(f"{backbone.spec} {cause}. Try {failures + 1} follows in {max(seconds, 1):.0f} s.")
