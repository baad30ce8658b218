"""Which spellings of an address mean the same page."""

import re
from contextlib import suppress
from urllib.parse import quote, unquote_to_bytes, urlsplit

TRACKING = re.compile(
    r"utm_.*|mc_[ce]id|_hs(enc|mi)|_g[al]|(fb|g|d|ms|y|tt|tw)clid|[gw]braid|igshid|mkt_tok|srsltid|ref_src|cmpid|ocid"
    r"|guccounter|guce_.*|spm",
    re.IGNORECASE,
)
DEFAULT_PORTS = {"http": 80, "https": 443}


def canonical(url: str) -> str:
    """The key under which one page at two URLs is one source. It is for comparing, not for fetching."""
    url = url.strip()
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return url
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        return url
    host = plain_host(parts.hostname).removeprefix("www.")
    host = f"[{host}]" if ":" in host else host
    if port not in (None, DEFAULT_PORTS[parts.scheme]):
        host += f":{port}"
    path = "/".join(map(_requoted, parts.path.rstrip("/").split("/")))
    pairs = [[_requoted(part) for part in pair.split("=", 1)] for pair in parts.query.replace("+", " ").split("&")]
    kept = sorted((pair for pair in pairs if pair[0] and not TRACKING.fullmatch(pair[0])), key=lambda pair: pair[0])
    query = "&".join(map("=".join, kept))
    # A single-page application keeps the name of the page in the fragment.
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return f"https://{host}{path}{'?' if query else ''}{query}{'#' if route else ''}{route}"


def plain_host(host: str) -> str:
    """A host name in lower-case ASCII, without the final dot that DNS ignores."""
    if not host.isascii():
        with suppress(UnicodeError):
            host = host.encode("idna").decode("ascii")
    return host.lower().rstrip(".")


def _requoted(part: str) -> str:
    return quote(unquote_to_bytes(part.encode(errors="replace")), safe=":@,;!$'()*")
