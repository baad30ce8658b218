"""Models and pages behind proxies. Every proxy and every destination is one of the test's own loopback servers."""

import os
import select
import socket
import socketserver
import threading
from contextlib import closing, contextmanager, suppress

import pytest

from fsr_core.errors import FsrError
from fsr_core.retrieval.web.client import Web
from fsr_core.settings import PROVIDERS, Credentials, Endpoint, Settings
from tests.support.model_server import Answer, ModelServer
from tests.support.models import HELLO, each_api, in_order, open_model
from tests.support.site import TEA, Response, Site

HI = in_order(Answer("Hi"))
FAR_AWAY = Credentials(**dict.fromkeys(PROVIDERS, Endpoint(key="key", base_url="http://models.example/v1")))


@pytest.fixture(autouse=True)
def no_proxy_and_no_names(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    look_up = socket.getaddrinfo

    def only_loopback(host, *others, **options):
        if host not in ("127.0.0.1", "localhost"):
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        return look_up("127.0.0.1", *others, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@contextmanager
def socks_proxy(port):
    """Leads every connection to one loopback port. Gives its address, and the names that it was asked for."""
    asked = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            client.recv(64)
            client.sendall(b"\x05\x00")
            asked.append(client.recv(300)[5:-2].decode())
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as server:
                while data := (ready := select.select([client, server], [], [])[0][0]).recv(65536):
                    (server if ready is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{proxy.server_address[1]}", asked
        proxy.shutdown()


@each_api
def test_a_distant_model_is_reached_through_the_proxy(spec, monkeypatch):
    with ModelServer(HI) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        open_model(FAR_AWAY, spec).complete(HELLO)
    assert proxy.requests[0].headers["host"] == "models.example"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5")])
def test_a_model_on_this_machine_is_reached_directly(host, variable, scheme, monkeypatch):
    with Site() as proxy, ModelServer(HI) as server:
        monkeypatch.setenv(variable, proxy.url.replace("http", scheme))
        local = Credentials(compatible=Endpoint(base_url=server.url.replace("127.0.0.1", host)))
        assert open_model(local).complete(HELLO).text == "Hi"
    assert proxy.connections == 0


def test_a_proxys_refusal_is_not_blamed_on_the_key(monkeypatch):
    with Site({"/v1/chat/completions": Response("<h1>Access denied</h1>", 403)}) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        with pytest.raises(FsrError, match=r"proxy refused.*NO_PROXY"):
            open_model(FAR_AWAY).complete(HELLO)


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_carries_model_calls(scheme, monkeypatch):
    with ModelServer(HI) as server, socks_proxy(int(server.url.split(":")[2][:-3])) as (address, asked):
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{address}")
        assert open_model(FAR_AWAY).complete(HELLO).text == "Hi"
    assert asked == ["models.example"]


def test_a_socks_proxy_carries_pages(monkeypatch):
    with Site({"/tea": TEA}) as site, socks_proxy(site.port) as (address, asked):
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        with closing(Web(Settings(), Credentials())) as web:
            assert web.read("http://news.example/tea").document.title == "Tea exports"
    assert set(asked) == {"news.example"}
