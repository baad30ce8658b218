import gzip
import select
import socket
import socketserver
import ssl
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import repeat

import pytest
import truststore

from fsr_core.errors import FsrError, StoppedError, UnreadableError
from fsr_core.network import routes
from fsr_core.retrieval.web import connections
from tests.support.site import TEA, Response, redirect


@contextmanager
def raw_server(internet, serve):
    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with suppress(OSError):
                serve(b"".join(iter(self.rfile.readline, b"\r\n")).decode(), self.connection)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        port = server.server_address[1]
        internet.routes["127.0.0.1", port] = port
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{port}"
        server.shutdown()


def drip():
    while True:
        time.sleep(0.02)
        yield b"x"


@pytest.mark.parametrize("body", [b"<p>word</p>" * 2_000_000, repeat(b"x" * 65536)], ids=["huge", "endless"])
def test_a_page_without_a_sensible_end_is_too_large(internet, body):
    site = internet.site({"/big": Response(body), "/tea": TEA})
    web = internet.web(site.credentials())
    with pytest.raises(UnreadableError, match="too large"):
        web.read(f"{site.url}/big")
    assert web.read(f"{site.url}/tea").document.title == "Tea exports"


def test_a_compressed_bomb_is_never_unpacked_whole(internet):
    bomb = gzip.compress(bytes(10_000_000)) * 100
    site = internet.site({"/bomb": Response(bomb, headers={"Content-Encoding": "gzip"})})
    tracemalloc.start()
    try:
        with pytest.raises(UnreadableError, match="too large"):
            internet.web(site.credentials()).read(f"{site.url}/bomb")
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


def test_compression_is_undone_once_only(internet):
    once = gzip.compress(TEA.encode())
    site = internet.site({"/once": Response(once, headers={"Content-Encoding": "gzip"})})
    site.pages["/twice"] = Response(gzip.compress(once), headers={"Content-Encoding": "gzip, gzip"})
    web = internet.web(site.credentials())
    assert web.read(f"{site.url}/once").original == TEA.encode()
    with pytest.raises(UnreadableError, match="compressed more than once"):
        web.read(f"{site.url}/twice")


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"], ids=["head", "body"])
def test_a_dripping_answer_is_too_slow(internet, monkeypatch, start):
    def serve(_, client):
        client.sendall(start)
        for byte in drip():
            client.sendall(byte)

    monkeypatch.setattr(connections, "EXCHANGE_SECONDS", 0.2)
    with raw_server(internet, serve) as url, pytest.raises(UnreadableError, match="too slow"):
        internet.web(internet.site().credentials()).read(url)


def test_half_a_page_is_not_taken_for_the_page(internet):
    site = internet.site({"/tea": Response([TEA.encode()], headers={"Content-Length": "9999"})})
    with pytest.raises(UnreadableError, match="cut off"):
        internet.web(site.credentials()).read(f"{site.url}/tea")


@pytest.mark.parametrize("waiting_for", ["download", "silence", "retry", "search"])
def test_a_stop_ends_any_wait(internet, waiting_for):
    asked = threading.Event()

    def page(_):
        asked.set()
        if waiting_for in ("silence", "search"):
            time.sleep(600)
        return Response(drip()) if waiting_for == "download" else Response(status=429, headers={"Retry-After": "9"})

    polls = []

    def checkpoint():
        polls.extend([1] * asked.is_set())
        if len(polls) > 2:
            raise StoppedError

    site = internet.site({"/page": page, "/search": page})
    web = internet.web(site.credentials(), checkpoint)
    with pytest.raises(StoppedError):
        web.search("tea") if waiting_for == "search" else web.read(f"{site.url}/page")
    assert site.reads.total() + len(site.searches) == 1


def test_pages_of_one_site_share_a_connection(internet):
    site = internet.site({f"/{n}": TEA for n in range(5)})
    web = internet.web(site.credentials())
    for path in site.pages:
        web.read(site.url + path)
    assert site.connections == 1


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_a_company_authority_is_trusted_once_it_is_named(internet, monkeypatch, tmp_path, variable):
    internet.site({"/tea": TEA}, host="news.example", secure=True)
    with pytest.raises(UnreadableError, match=r"certificate.*SSL_CERT_FILE"):
        internet.web().read("https://news.example/tea")
    internet.authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
    assert internet.web().read("https://news.example/tea").document.title == "Tea exports"
    internet.names["other.example"] = internet.names["news.example"]
    with pytest.raises(UnreadableError, match="certificate"):
        internet.web().read("https://other.example/tea")


@pytest.mark.parametrize(("variable", "value"), [("SSL_CERT_FILE", "missing.pem"), ("HTTPS_PROXY", "ftp://u:pw@proxy")])
def test_a_broken_variable_is_named(internet, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(FsrError, match=variable) as raised:
        internet.web().read("https://news.example/")
    assert type(raised.value) is FsrError and "pw" not in str(raised.value)


def test_https_goes_through_the_proxy_with_its_login(internet, monkeypatch, tmp_path):
    news = internet.site({"/tea": TEA}, host="news.example", secure=True)
    del internet.names["news.example"]
    heads = []

    def tunnel(head, client):
        heads.append(head)
        with socket.create_connection(("127.0.0.1", news.port)) as server:
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(65536):
                (server if ready is client else client).sendall(data)

    internet.authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with raw_server(internet, tunnel) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.replace("//", "//ann:secret@"))
        assert internet.web().read("https://news.example/tea").document.title == "Tea exports"
    assert heads[0].startswith("CONNECT news.example:443") and "YW5uOnNlY3JldA==" in heads[0]
    assert all("proxy-authorization" not in request.headers for request in news.requests)


@pytest.mark.parametrize("inside", ["10.1.2.3", "wiki.example", "wiki", "wiki.internal", "[::ffff:10.1.2.3]", "0xa.1"])
def test_a_proxy_does_not_open_the_guard(internet, monkeypatch, inside):
    proxy = internet.site({"/tea": TEA, "/away": redirect(f"http://{inside}/tea")})
    internet.names.update({"news.example": ["11.0.0.1"], "wiki.example": ["10.1.2.3"]})
    monkeypatch.setenv("http_proxy", proxy.url)
    web = internet.web()
    assert web.read("http://news.example/tea").document.title == "Tea exports"
    for url in (f"http://{inside}/tea", "http://news.example/away", f"{proxy.url}/tea"):
        with pytest.raises(UnreadableError, match=r"private address|not a valid"):
            web.read(url)
    assert all(request.target.startswith("http://news.example/") for request in proxy.requests)


def test_no_proxy_is_followed(internet, monkeypatch):
    proxy = internet.site()
    internet.site({"/tea": TEA}, host="news.example")
    monkeypatch.setenv("ALL_PROXY", proxy.url)
    monkeypatch.setenv("NO_PROXY", "other.example, news.example")
    assert internet.web().read("http://news.example/tea").document.title == "Tea exports"
    assert proxy.connections == 0


def test_a_stalled_handshake_holds_up_no_other_host(internet, monkeypatch, tmp_path):
    """With the context that macOS and Windows use, which is locked for a whole handshake."""
    monkeypatch.setattr(routes.httpx2, "create_ssl_context", lambda **_: truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    monkeypatch.setattr(connections, "CONNECT_SECONDS", 30)
    internet.authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    internet.site({"/tea": TEA}, host="news.example", secure=True)
    web = internet.web()
    with ThreadPoolExecutor(1) as pool, socket.create_server(("127.0.0.1", 0)) as silent:
        internet.names["stalled.example"] = ["11.0.0.99"]
        internet.routes["11.0.0.99", 443] = silent.getsockname()[1]
        stalled = pool.submit(web.read, "https://stalled.example/")
        with silent.accept()[0] as caller:
            caller.recv(1)
            assert web.read("https://news.example/tea").document.title == "Tea exports"
            assert not stalled.done()
