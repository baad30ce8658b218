import socket
import ssl
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import trustme

from fsr_core.backbones.connect import list_models, open_backbone
from fsr_core.errors import FsrError
from fsr_core.settings import PROVIDERS, Credentials, Endpoint
from tests.support.model_server import KEYS, Answer, Fault, ModelServer
from tests.support.models import ANTHROPIC, COMPATIBLE, HELLO, OPENAI, each_api, in_order, open_model

HI = in_order(Answer("Hi"))


def compatible(url, key=None):
    return Credentials(compatible=Endpoint(base_url=url, key=key))


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


@pytest.mark.parametrize(
    ("spec", "credentials", "named"),
    [
        (ANTHROPIC, Credentials(), "ANTHROPIC_API_KEY"),
        (OPENAI, Credentials(), "OPENAI_API_KEY"),
        (COMPATIBLE, Credentials(), "--base-url"),
        (COMPATIBLE, compatible("localhost:11434"), "--base-url"),
        (COMPATIBLE, compatible("http://127.0.0.1:port"), "--base-url"),
        (COMPATIBLE, compatible("http://me:secret@127.0.0.1"), "--base-url"),
        (COMPATIBLE, compatible("http://127.0.0.1", "secret…"), "FSR_COMPATIBLE_API_KEY"),
        ("gemini:pro", Credentials(), "compatible"),
        ("openai:", Credentials(), "MODEL"),
    ],
)
def test_a_missing_or_unusable_setting_is_named(spec, credentials, named, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "ambient")
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    with pytest.raises(FsrError, match=named) as raised:
        open_backbone(spec, credentials)
    assert "secret" not in str(raised.value)


@each_api
def test_only_the_given_key_is_sent_whatever_the_environment_holds(spec, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, "ambient")
    for name in ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "Authorization: ambient\nX-Gateway-Token: ambient")
    with ModelServer(HI) as server:
        open_model(server.credentials(), spec).complete(HELLO)
    [seen] = server.requests
    assert seen.headers["authorization"] == f"Bearer {KEYS[seen.api]}"
    assert "ambient" not in str(seen.headers)


def test_a_local_server_gets_no_key_and_no_other_provider_is_called():
    with ModelServer(HI) as hosted, ModelServer(HI) as local:
        credentials = hosted.credentials().model_copy(update={"compatible": Endpoint(base_url=local.url)})
        open_model(credentials).complete(HELLO)
    assert not hosted.requests
    assert "authorization" not in local.requests[0].headers


@each_api
def test_a_redirect_is_not_followed(spec):
    with ModelServer(HI) as other:
        moved = Fault(307, headers={"Location": f"{other.url}/chat/completions"})
        with ModelServer(in_order(moved)) as server, pytest.raises(FsrError, match="redirects"):
            open_model(server.credentials(), spec).complete(HELLO)
    assert not other.requests


@each_api
def test_a_company_certificate_is_trusted_once_it_is_named(spec, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with ModelServer(HI, tls=tls) as server:
        with pytest.raises(FsrError, match="SSL_CERT_FILE"):
            open_model(server.credentials(), spec).complete(HELLO)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert open_model(server.credentials(), spec).complete(HELLO).text == "Hi"


def test_a_missing_certificate_file_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(FsrError, match="SSL_CERT_FILE"):
        open_backbone(COMPATIBLE, compatible("https://127.0.0.1"))


def test_a_server_that_is_not_running_is_named_without_the_long_wait(closed_port):
    with pytest.raises(FsrError, match=rf"No connection to 127.0.0.1:{closed_port}.*--base-url.*after 0 s"):
        open_model(compatible(f"http://127.0.0.1:{closed_port}")).complete(HELLO)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_listing_models_tests_the_key(provider):
    with ModelServer(HI) as server:
        assert "scripted" in list_models(provider, server.credentials())
        with pytest.raises(FsrError, match="_API_KEY"):
            list_models(provider, Credentials(**{provider: Endpoint(key="wrong", base_url=server.url)}))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_web_site_is_not_taken_for_a_model_server(provider, tmp_path):
    class Site(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.path = "/"
            super().do_GET()

        def do_POST(self):
            self.do_GET()

    with HTTPServer(("127.0.0.1", 0), partial(Site, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        credentials = Credentials(**{provider: Endpoint(key="key", base_url=f"http://127.0.0.1:{site.server_port}")})
        with pytest.raises(FsrError, match="not answer like a model server"):
            list_models(provider, credentials)
        with pytest.raises(FsrError, match="not answer like a model server"):
            open_model(credentials, f"{provider}:any").complete(HELLO)
        site.shutdown()


def test_the_window_is_the_users_or_else_the_listed_one():
    credentials = Credentials(openai=Endpoint(key="key", base_url="http://127.0.0.1"))
    assert open_backbone("openai:gpt-4o", credentials).window == 128_000
    assert open_backbone(OPENAI, credentials).window == 200_000
    assert open_backbone(OPENAI, credentials, window=16_000).window == 16_000
