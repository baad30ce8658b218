"""The ways of failing to read a page that callers tell apart."""

from fsr_core.errors import UnreadableError
from fsr_core.network.retries import PassingError


class GoneError(UnreadableError):
    """The site says that the page does not exist, which is not the same as being unreachable."""


class ConnectionFailedError(UnreadableError, PassingError):
    """The connection failed or broke. Another try may work."""


class OutOfScopeError(UnreadableError):
    """The research's domain lists or date range rule the page out."""
