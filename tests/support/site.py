"""A small web on loopback, with Tavily-shaped and SearXNG-shaped search over its own pages."""

import html
import json
import math
import re
import ssl
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from fsr_core.settings import Credentials, Endpoint


@dataclass(frozen=True)
class Response:
    """A `body` that is an iterable of bytes is streamed. Search lists a response whose body is text."""

    body: str | bytes | Iterable[bytes] = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    content_type: str = "text/html; charset=utf-8"
    published: str = ""
    """The date that search gives for it."""


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    headers: dict[str, str]
    fields: dict
    """The JSON body, or the query's parameters."""


def article(title, *paragraphs, published=""):
    dated = f'<meta property="article:published_time" content="{published}">' if published else ""
    body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
    head = f'<meta charset="utf-8"><title>{html.escape(title)}</title>{dated}'
    return f"<!doctype html><html><head>{head}</head><body><article>{body}</article></body></html>"


def redirect(location, status=302):
    return Response(status=status, headers={"Location": location})


def in_turn(*pages):
    """A page that answers with each of `pages` once, and then stays with the last."""
    left = list(pages)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def as_json(value, status=200, headers=None):
    return Response(json.dumps(value).encode(), status, headers or {}, "application/json")


TEA = article("Tea exports", "Kenya sold 522 million kilograms of tea abroad in 2023, most of it through Mombasa.")


class Site:
    """`pages` maps a path to HTML, bytes, a `Response` or a function of the `Request`, and may change at any time.

    A page at `/search` or `/extract` replaces that service. `reads` counts GETs by path (robots.txt apart),
    `searches` lists the queries, `extracts` the URLs, and `requests` everything.
    """

    def __init__(
        self,
        pages: dict[str, str | bytes | Response | Callable] | None = None,
        search_delay: float = 0,
        page_delay: float = 0,
        tls: ssl.SSLContext | None = None,
    ):
        self.pages = dict(pages or {})
        self.search_delay, self.page_delay = search_delay, page_delay
        self.reads, self.searches, self.extracts, self.requests = Counter(), [], [], []
        self.connections = 0
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.closed = True
        self._server.shutdown()
        self._server.server_close()

    def credentials(self, **others):
        here = Endpoint(base_url=self.url)
        return Credentials(**{"tavily": here, "searxng": here, "allow_hosts": frozenset({"127.0.0.1"}), **others})

    def environment(self):
        return {"TAVILY_BASE_URL": self.url, "SEARXNG_BASE_URL": self.url, "FSR_ALLOW_HOSTS": "127.0.0.1"}

    def answer(self, request):
        parts = urlsplit(request.target)
        path = unquote(parts.path)
        with self._lock:
            self.requests.append(request)
            if path == "/search":
                self.searches.append(request.fields.get("query") or request.fields.get("q", ""))
            elif path == "/extract":
                self.extracts.extend(request.fields["urls"])
            elif path != "/robots.txt":
                self.reads[path] += 1
        time.sleep({"/search": self.search_delay, "/robots.txt": 0}.get(path, self.page_delay))
        services = {"/search": self._search, "/extract": self._extract}
        page = self.pages.get(f"{path}?{parts.query}", self.pages.get(path, services.get(path)))
        return _response(page(request) if callable(page) else page)

    def _texts(self):
        responses = {path: _response(page) for path, page in dict(self.pages).items() if not callable(page)}
        return {
            path: (*_indexed(response.body), response.published)
            for path, response in responses.items()
            if isinstance(response.body, str) and response.body and path != "/robots.txt"
        }

    def _search(self, request):
        """Ranks by the rarity and count of the query's words, and ignores domains and dates, as a lax service may."""
        wanted = set(_terms(request.fields.get("query") or request.fields.get("q", "")))
        texts = self._texts()
        spread = Counter(term for _, _, counts, _ in texts.values() for term in wanted & counts.keys())
        date_field = "published_date" if request.method == "POST" else "publishedDate"
        results = []
        for path, (title, text, counts, published) in texts.items():
            shared = sorted(wanted & counts.keys(), key=lambda term: (spread[term], term))
            if shared:
                score = sum(math.log(1 + len(texts) / spread[t]) * counts[t] / (counts[t] + 1) for t in shared)
                start = max(text.lower().find(shared[0]) - 100, 0)
                found = {"url": self.url + path, "title": title, "content": text[start : start + 300], "score": score}
                results.append({**found, date_field: published or None})
        results.sort(key=lambda result: -result["score"])
        return as_json({"results": results[: request.fields.get("max_results", 20)]})

    def _extract(self, request):
        texts = self._texts()
        found = {url: texts.get(urlsplit(url).path) for url in request.fields["urls"]}
        results = [{"url": url, "title": page[0], "raw_content": page[1]} for url, page in found.items() if page]
        return as_json({"results": results, "failed_results": [{"url": url} for url in found if not found[url]]})


def _response(page):
    if page is None:
        return Response(b"Not found", 404)
    if isinstance(page, bytes):
        return Response(page, content_type="application/octet-stream")
    return Response(page) if isinstance(page, str) else page


def _terms(text):
    return re.findall(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+", text.lower())


@lru_cache(maxsize=4096)
def _indexed(markup):
    titled = re.search(r"<title>(.*?)</title>", markup, re.DOTALL)
    title = html.unescape(titled[1]) if titled else ""
    text = " ".join(html.unescape(re.sub(r"(?s)<(head|script|style)\b.*?</\1>|<[^>]*>", " ", markup)).split())
    return title, text, Counter(_terms(f"{title} {text}"))


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    closed = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.site.connections += 1
        # Clients hang up on endless and slow pages.
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        if self.server.closed:
            self.close_connection = True
            return
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fields = json.loads(sent) if sent[:1] == b"{" else dict(parse_qsl(sent.decode() or urlsplit(self.path).query))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.site.answer(Request(self.command, self.path, headers, fields))
        body = response.body.encode() if isinstance(response.body, str) else response.body
        whole = isinstance(body, bytes)
        framing = {"Content-Length": str(len(body))} if whole else {"Connection": "close"}
        self.send_response(response.status)
        for name, value in {"Content-Type": response.content_type, **framing, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if whole else body:
            self.wfile.write(chunk)

    def do_POST(self):
        self.do_GET()

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass
