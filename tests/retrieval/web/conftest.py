"""A pretend internet. Names and addresses are made up, and a socket can reach only a server that the test started."""

import os
import socket
import ssl
from contextlib import ExitStack, closing
from ipaddress import ip_address
from itertools import count

import pytest
import trustme

from fsr_core.network import retries, routes
from fsr_core.retrieval.web import politeness
from fsr_core.retrieval.web.client import Web
from fsr_core.settings import Credentials, Settings
from tests.support.site import Site


class Internet:
    def __init__(self, stack):
        self.names = {}
        """A host's addresses, or a function that gives them."""
        self.routes = {}
        """The loopback port that stands in for each (address, port)."""
        self.dialled, self.looked_up = [], []
        self.authority = trustme.CA()
        self._stack = stack
        self._numbers = count(1)

    def site(self, pages=None, host=None, address=None, secure=False, **options):
        """A site on loopback, which also answers to `host`, at a public-looking address unless one is given."""
        tls = None
        if secure:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self.authority.issue_cert(host).configure_cert(tls)
        site = self._stack.enter_context(Site(pages, tls=tls, **options))
        self.routes["127.0.0.1", site.port] = site.port
        if host:
            site.address = address or f"11.0.0.{next(self._numbers)}"
            self.names[host] = [site.address]
            self.routes[site.address, 443 if secure else 80] = site.port
        return site

    def web(self, credentials=None, checkpoint=lambda: None, notice=lambda _: None, **settings):
        web = Web(Settings(**settings), credentials or Credentials(), checkpoint, notice)
        return self._stack.enter_context(closing(web))

    def addresses(self, host):
        try:
            return [str(ip_address(host))]
        except ValueError:
            self.looked_up.append(host)
        known = self.names.get(host.rstrip("."))
        if not known:
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        return known() if callable(known) else known

    def getaddrinfo(self, host, port, *_, **__):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port)) for address in self.addresses(host)]

    def route(self, target):
        self.dialled.append(target[0])
        if target[:2] not in self.routes:
            raise ConnectionRefusedError("nothing is there")
        return "127.0.0.1", self.routes[target[:2]]


@pytest.fixture(autouse=True)
def internet(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in routes.CA_VARIABLES:
            monkeypatch.delenv(name)
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr(politeness, "GAP_SECONDS", 0)
    with ExitStack() as stack:
        pretend = Internet(stack)
        connect = socket.socket.connect
        monkeypatch.setattr(socket, "getaddrinfo", pretend.getaddrinfo)
        monkeypatch.setattr(socket, "getfqdn", lambda name="": name)
        monkeypatch.setattr(socket.socket, "connect", lambda self, target: connect(self, pretend.route(target)))
        yield pretend


@pytest.fixture
def waits(monkeypatch):
    """The waits that were asked for, none of which takes any time."""
    asked = []
    monkeypatch.setattr("fsr_core.retrieval.web.sockets.Clock.sleep", lambda _, seconds: asked.append(seconds))
    return asked
