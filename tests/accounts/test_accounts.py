import os
import socket
import stat

import pytest

from fsr_core.accounts import user_settings
from fsr_core.accounts.login import VARIABLES, Login
from fsr_core.errors import FsrError
from fsr_core.jobs.dashboard import checked_login
from fsr_core.settings import home
from fsr_core.workspace.catalog import Entry

ANN, BOB = "ann@example.org", "bob@example.org"
SERVERS, OTHER = "https://gateway.example.org/v1", "https://models.example.org/v1"


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """A resolver of the test's own. Nothing here connects anywhere."""
    known = {"models.example.org": "93.184.216.34", "inside.example.org": "10.0.0.7"}
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, port, **_: [(0, 0, 0, "", (known[host], port))])
    monkeypatch.setenv("FSR_COMPATIBLE_API_KEY", "servers-key")
    monkeypatch.setenv("FSR_COMPATIBLE_BASE_URL", SERVERS)
    return known


def pair(credentials):
    endpoint = credentials.compatible
    return endpoint.key and endpoint.key.get_secret_value(), endpoint.base_url


def test_a_users_key_is_theirs_alone_and_replaces_the_servers():
    user_settings.save(ANN, "compatible", key=" anns-key\n")
    assert pair(user_settings.credentials_for(ANN)) == ("anns-key", SERVERS)
    assert pair(user_settings.credentials_for(BOB)) == ("servers-key", SERVERS)
    user_settings.forget(ANN, "compatible")
    assert pair(user_settings.credentials_for(ANN)) == ("servers-key", SERVERS)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_only_the_servers_account_can_read_the_keys():
    user_settings.save(ANN, "openai", key="anns-key")
    (file,) = (home() / "accounts").glob("*.json")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize("user", [ANN, "local"])
def test_a_new_address_gets_neither_the_servers_key_nor_an_earlier_one(user):
    user_settings.save(user, "compatible", key="own-key")
    with pytest.raises(FsrError, match="Enter the key again"):
        user_settings.save(user, "compatible", base_url=OTHER)
    assert pair(user_settings.credentials_for(user)) == ("own-key", SERVERS)
    user_settings.forget(user, "compatible")
    user_settings.save(user, "compatible", base_url=OTHER)
    assert pair(user_settings.credentials_for(user)) == (None, OTHER)


def test_saving_again_with_no_key_keeps_the_key_for_its_address():
    user_settings.save(ANN, "compatible", key="anns-key", base_url=OTHER)
    user_settings.save(ANN, "compatible", base_url=f"{OTHER}/")
    assert pair(user_settings.credentials_for(ANN))[0] == "anns-key"


def test_what_was_saved_last_is_the_default(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "servers-key")
    user_settings.save("local", "searxng", base_url=OTHER)
    user_settings.save("local", "compatible", model="qwen3")
    credentials = user_settings.credentials_for("local")
    assert (credentials.default_backbone(), credentials.default_search()) == ("compatible:qwen3", "searxng")
    assert pair(credentials) == ("servers-key", SERVERS)
    user_settings.save("local", "tavily", key="own-key")
    user_settings.forget("local", "compatible")
    credentials = user_settings.credentials_for("local")
    assert (credentials.default_backbone(), credentials.default_search()) == ("anthropic:claude-sonnet-5-6", "tavily")


def test_a_value_is_named_by_where_it_came_from():
    def named():
        return user_settings.credentials_for(ANN).compatible.setting("compatible", "key")

    user_settings.save(ANN, "compatible", model="qwen3")
    assert named() == "FSR_COMPATIBLE_API_KEY"
    user_settings.save(ANN, "compatible", key="anns-key")
    assert named() == "the Key under “Another model server” in Settings"


def test_the_servers_key_cannot_be_billed_to_another_of_its_workspaces(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "servers-key")
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_servers")
    with pytest.raises(FsrError, match="your own key"):
        user_settings.save(ANN, "anthropic", workspace="wrkspc_other")
    user_settings.save(ANN, "anthropic", key="anns-key")
    assert user_settings.credentials_for(ANN).anthropic.workspace is None


def test_a_users_contact_replaces_the_servers(monkeypatch):
    monkeypatch.setenv("FSR_CONTACT", "Desk desk@example.org")
    user_settings.save_contact(ANN, " Ann\nann@example.org ")
    with pytest.raises(FsrError, match="Latin letters"):
        user_settings.save_contact(ANN, "安 ann@example.org")
    contacts = [user_settings.credentials_for(user).contact for user in (ANN, BOB)]
    assert contacts == ["Ann ann@example.org", "Desk desk@example.org"]


def test_a_key_stays_with_its_address_when_the_servers_changes(monkeypatch):
    user_settings.save("local", "compatible", key="own-key")
    monkeypatch.setenv("FSR_COMPATIBLE_BASE_URL", OTHER)
    assert pair(user_settings.credentials_for("local")) == ("own-key", SERVERS)


def test_a_base_url_gets_the_environments_key_or_the_one_saved_for_it(monkeypatch):
    def at(base_url, owner="local"):
        return pair(user_settings.credentials_of(Entry(id="a", path="a", owner=owner, base_url=base_url)))

    user_settings.save("local", "compatible", key="saved-key", base_url=OTHER)
    assert at(OTHER) == ("saved-key", OTHER)
    assert at("http://localhost:11434/v1") == ("servers-key", "http://localhost:11434/v1")
    assert at(OTHER, ANN) == (None, OTHER)
    monkeypatch.delenv("FSR_COMPATIBLE_API_KEY")
    assert at("http://localhost:11434/v1")[0] is None


@pytest.mark.parametrize(
    ("service", "address"),
    [
        ("compatible", "https://127.0.0.1:9/v1"),
        ("compatible", "https://localhost:9/v1"),
        ("openai", "https://inside.example.org/v1"),
        ("anthropic", "http://models.example.org"),
        ("compatible", "file:///models"),
        ("tavily", "https://models.example.org"),
        ("searxng", "https://models.example.org"),
    ],
)
def test_a_signed_in_user_cannot_point_the_server_at_its_own_network(service, address):
    with pytest.raises(FsrError, match="cannot be used"):
        user_settings.save(ANN, service, base_url=address)
    assert user_settings.stored(ANN) == {}


def test_the_operator_can_allow_a_private_host(monkeypatch):
    monkeypatch.setenv("FSR_ALLOW_HOSTS", "inside.example.org:8000")
    user_settings.save(ANN, "compatible", base_url="http://inside.example.org:8000/v1")
    assert pair(user_settings.credentials_for(ANN)) == (None, "http://inside.example.org:8000/v1")


def test_a_name_that_turns_private_later_is_refused_when_it_is_used(names):
    user_settings.save(ANN, "compatible", base_url=OTHER)
    names["models.example.org"] = "10.0.0.7"
    with pytest.raises(FsrError, match="private address"):
        user_settings.credentials_for(ANN)


def test_a_damaged_file_is_named_and_not_quoted():
    user_settings.save(ANN, "openai", key="anns-key")
    (file,) = (home() / "accounts").glob("*.json")
    file.write_text(file.read_text("utf-8")[:-5], "utf-8")
    with pytest.raises(FsrError, match=file.name) as raised:
        user_settings.credentials_for(ANN)
    assert "anns-key" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "value"), [("FSR_MAX_COST", "$5"), ("FSR_MAX_COST", "nan"), ("FSR_MAX_COST", "0"), ("FSR_MAX_RUNS", "-1")]
)
def test_a_limit_that_makes_no_sense_stops_the_server(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(FsrError, match=name):
        checked_login("127.0.0.1")


@pytest.fixture
def login(monkeypatch):
    values = ("https://fsr.example.org/", "https://id.example.org", "id", "secret", "Example.org, cy@other.org")
    for name, value in zip(VARIABLES, values, strict=True):
        monkeypatch.setenv(name, value)
    return Login.from_environment()


@pytest.mark.parametrize(
    ("claims", "user"),
    [
        ({"email": "Ann@Example.org", "email_verified": True}, ANN),
        ({"email": "cy@other.org"}, "cy@other.org"),
        ({"email": ANN, "email_verified": "false"}, None),
        ({"email": "dee@other.org"}, None),
        ({"email": "ann@notexample.org"}, None),
        ({"email": "ann@other.org@example.org"}, None),
        ({"email": "\N{KELVIN SIGN}im@example.org"}, None),
        ({"email": "local"}, None),
        ({}, None),
    ],
)
def test_only_listed_users_and_domains_get_in(login, claims, user):
    assert login.user_of(claims) == user


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "fsr.example.org", None])
def test_any_address_but_loopback_needs_a_whole_login(login, monkeypatch, address):
    assert checked_login(address) == login
    monkeypatch.delenv("FSR_ALLOWED_USERS")
    with pytest.raises(FsrError, match="FSR_ALLOWED_USERS is missing"):
        checked_login(address)
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(FsrError, match="without login"):
        checked_login(address)
