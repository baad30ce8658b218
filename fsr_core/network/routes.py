"""The way to an address: through which proxy, and trusting which certificate authorities."""

import os
import ssl
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from urllib.request import getproxies, proxy_bypass

import httpx2

from fsr_core.errors import FsrError

CA_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
POOL = httpx2.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=30)

_idle_contexts: defaultdict[tuple[tuple[str, str], ...], list[ssl.SSLContext]] = defaultdict(list)


def proxy_for(url: httpx2.URL) -> str:
    """The machine's proxy for this address, or nothing. A proxy cannot reach this machine's loopback."""
    proxies, host = getproxies(), url.raw_host.decode("ascii").lower().rstrip(".")
    proxy = proxies.get(url.scheme) or proxies.get("all")
    port = url.port or (443 if url.scheme == "https" else 80)
    if not proxy or _is_this_machine(host) or proxy_bypass(f"{host}:{port}"):
        return ""
    # Desktop settings write socks://, which the HTTP client does not know.
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


def open_transport(scheme: str, proxy: str) -> httpx2.HTTPTransport:
    secure_proxy, tls = proxy.startswith("https:"), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if scheme == "https" or secure_proxy:
        with tls_context() as tls:
            pass
    try:
        via = httpx2.Proxy(proxy, ssl_context=tls if secure_proxy else None) if proxy else None
        return httpx2.HTTPTransport(verify=tls, proxy=via, limits=POOL)
    except (ValueError, httpx2.InvalidURL):  # its text may hold the proxy's password
        forms = "http://HOST:PORT or socks5://HOST:PORT"
        raise FsrError(f"The proxy cannot be used: set {scheme.upper()}_PROXY or ALL_PROXY to {forms}") from None


@contextmanager
def tls_context() -> Iterator[ssl.SSLContext]:
    """A context that no other handshake has borrowed, with the system's authorities and those that variables name.

    On macOS and Windows a context is locked for a whole handshake, so a stalled host would hold up all who share it.
    Loading the authorities is slow, so contexts are used again.
    """
    variables = tuple((name, os.environ[name]) for name in CA_VARIABLES if os.environ.get(name))
    idle = _idle_contexts[variables]
    try:
        context = idle.pop()
    except IndexError:
        context = _new_context(variables)
    try:
        yield context
    finally:
        idle.append(context)


def _new_context(variables: tuple[tuple[str, str], ...]) -> ssl.SSLContext:
    context = httpx2.create_ssl_context(trust_env=False)
    for path, name in {path: name for name, path in variables}.items():
        try:
            folder = name == "SSL_CERT_DIR" or Path(path).is_dir()
            context.load_verify_locations(None if folder else path, path if folder else None)
        except OSError:
            raise FsrError(f"{name} does not name a readable file of certificates") from None
    return context


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return f".{host}".endswith(".localhost")
