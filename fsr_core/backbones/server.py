"""A model server's address, and the one place where its key is used."""

import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from fsr_core.errors import FsrError
from fsr_core.settings import ACCOUNT_IDS, PROVIDERS, Credentials, Endpoint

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
ID_HEADERS = {"workspace": "anthropic-workspace-id", "organization": "OpenAI-Organization", "project": "OpenAI-Project"}
SILENCE_SECONDS = 600  # between two bytes: a local server may read a long prompt for minutes


@dataclass(frozen=True)
class Server:
    provider: str
    url: str
    key: str = field(repr=False)
    endpoint: Endpoint = field(repr=False)

    @classmethod
    def of(cls, provider: str, credentials: Credentials) -> Self:
        if provider not in PROVIDERS:
            raise FsrError(f"Unknown provider {provider!r}: use {', '.join(PROVIDERS)}.")
        endpoint: Endpoint = getattr(credentials, provider)
        url = (endpoint.base_url or OWN_ADDRESSES.get(provider, "")).strip()
        server = cls(provider, url, endpoint.key.get_secret_value().strip() if endpoint.key else "", endpoint)
        if not url:
            raise FsrError(f"A compatible: backbone needs its server's address: set {server.url_setting}.")
        if not _is_plain_address(url):
            raise FsrError(f"Check {server.url_setting}: it must start http:// or https://, with no password or query.")
        if not server.key and provider in OWN_ADDRESSES:
            raise FsrError(f"There is no key for {provider}: set {server.key_setting}.")
        for name, value in {"key": server.key, **server.account_ids}.items():
            if not (value.isascii() and value.isprintable()):
                raise FsrError(f"Paste {server.setting(name)} again: it holds a character that does not belong.")
        return server

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def account(self) -> str:
        """Tells apart the callers that a provider limits separately, without holding their keys."""
        return hashlib.sha256(f"{self.url} {self.key}".encode()).hexdigest()

    @property
    def account_ids(self) -> dict[str, str]:
        return {name: value for name in ACCOUNT_IDS.get(self.provider, ()) if (value := getattr(self.endpoint, name))}

    @property
    def proxy(self) -> str:
        import httpx2

        from fsr_core.network.routes import proxy_for

        return proxy_for(httpx2.URL(self.url))

    @property
    def key_setting(self) -> str:
        return self.setting("key")

    @property
    def url_setting(self) -> str:
        return self.setting("base_url")

    def setting(self, name: str) -> str:
        return self.endpoint.setting(self.provider, name)

    def quote(self, words: str) -> str:
        return f"{self.host} says: {self.one_line(words)}"

    def one_line(self, words: str) -> str:
        """The server's words as part of one line. Some servers repeat the key that they refuse."""
        return " ".join((words.replace(self.key, "[key]") if self.key else words).split())[:300]

    def client_options(self) -> dict[str, Any]:
        """Options for either SDK. The placeholder key stops its search of the environment and the disk."""
        import httpx2

        from fsr_core.network.routes import open_transport

        timeout = httpx2.Timeout(SILENCE_SECONDS, connect=10)
        transport = open_transport(urlsplit(self.url).scheme, self.proxy)
        client = httpx2.Client(transport=transport, trust_env=False, event_hooks={"request": [self._sign]})
        return {"api_key": "unused", "base_url": self.url, "max_retries": 0, "timeout": timeout, "http_client": client}

    def _sign(self, request: "httpx2.Request") -> None:
        # The SDKs add headers from the environment (*_CUSTOM_HEADERS, OPENAI_ORG_ID) that were meant for other servers.
        for name in set(request.headers) - SENT_HEADERS:
            del request.headers[name]
        request.headers.update({ID_HEADERS[name]: value for name, value in self.account_ids.items()})
        if self.key:
            request.headers["Authorization"] = f"Bearer {self.key}"


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        named = bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
    return named and parts.scheme in ("http", "https") and "@" not in parts.netloc and not parts.query
