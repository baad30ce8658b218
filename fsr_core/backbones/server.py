"""A model server's address, and the one place where its key is used."""

import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from fsr_core.errors import FsrError
from fsr_core.settings import PROVIDERS, Credentials, Endpoint

if TYPE_CHECKING:
    import httpx2

OWN_ADDRESSES = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
SENT_HEADERS = {
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
    "anthropic-version",
}
SILENCE_SECONDS = 600  # between two bytes: a local server may read a long prompt for minutes


@dataclass(frozen=True)
class Server:
    provider: str
    url: str
    key: str = field(repr=False)

    @classmethod
    def of(cls, provider: str, credentials: Credentials) -> Self:
        if provider not in PROVIDERS:
            raise FsrError(f"Unknown provider {provider!r}: use {', '.join(PROVIDERS)}.")
        endpoint: Endpoint = getattr(credentials, provider)
        url = (endpoint.base_url or OWN_ADDRESSES.get(provider, "")).strip()
        server = cls(provider, url, endpoint.key.get_secret_value().strip() if endpoint.key else "")
        if not url:
            raise FsrError(f"A compatible: backbone needs its server's address: set {server.url_setting}.")
        if not _is_plain_address(url):
            raise FsrError(f"{server.url_setting} must be an http:// or https:// address, with no password or query.")
        if not server.key and provider in OWN_ADDRESSES:
            raise FsrError(f"There is no key for {provider}: set {server.key_setting}, or enter it in Settings.")
        if not (server.key.isascii() and server.key.isprintable()):
            raise FsrError(f"{server.key_setting} holds a character that no key has: paste it again.")
        return server

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def account(self) -> str:
        """Tells apart the callers that a provider limits separately, without holding their keys."""
        return hashlib.sha256(f"{self.url} {self.key}".encode()).hexdigest()

    @property
    def key_setting(self) -> str:
        return "FSR_COMPATIBLE_API_KEY" if self.provider == "compatible" else f"{self.provider.upper()}_API_KEY"

    @property
    def url_setting(self) -> str:
        if self.provider == "compatible":
            return "--base-url (FSR_COMPATIBLE_BASE_URL)"
        return f"{self.provider.upper()}_BASE_URL"

    def quote(self, words: str) -> str:
        """The server's words as part of one line. Some servers repeat the key that they refuse."""
        line = " ".join((words.replace(self.key, "[key]") if self.key else words).split())
        return f"{self.host} says: {line[:300]}"

    def client_options(self) -> dict[str, Any]:
        """Options for either SDK. The placeholder key stops its search of the environment and the disk."""
        import httpx2

        timeout = httpx2.Timeout(SILENCE_SECONDS, connect=10)
        try:
            client = httpx2.Client(follow_redirects=False, event_hooks={"request": [self._sign]})
        except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:  # its text may hold a proxy's password
            kind = type(error).__name__
            raise FsrError(f"SSL_CERT_FILE or a proxy variable such as HTTPS_PROXY cannot be used ({kind}).") from None
        return {"api_key": "unused", "base_url": self.url, "max_retries": 0, "timeout": timeout, "http_client": client}

    def _sign(self, request: "httpx2.Request") -> None:
        # The SDKs add headers from the environment (*_CUSTOM_HEADERS, OPENAI_ORG_ID) that were meant for other servers.
        for name in set(request.headers) - SENT_HEADERS:
            del request.headers[name]
        if self.key:
            request.headers["Authorization"] = f"Bearer {self.key}"


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        named = bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
    return named and parts.scheme in ("http", "https") and "@" not in parts.netloc and not parts.query
