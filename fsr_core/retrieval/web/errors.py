"""The ways of failing to read a page that callers tell apart."""

from httpx2 import URL

from fsr_core.errors import UnreadableError
from fsr_core.network.retries import PassingError


class GoneError(UnreadableError):
    """The site says that the page does not exist, which is not the same as being unreachable."""


class ConnectionFailedError(UnreadableError, PassingError):
    """The connection failed or broke. Another try may work."""


class TooSlowError(UnreadableError):
    def __init__(self, message: str, url: URL | None = None) -> None:
        super().__init__(message)
        self.url = url


class NeedsScriptsError(UnreadableError):
    """The page has no text until a browser runs its JavaScript."""


class ContactWantedError(UnreadableError):
    """The site serves only programs that say who runs them."""


class OutOfScopeError(UnreadableError):
    """The research's domain lists or date range rule the page out."""
