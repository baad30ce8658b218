"""Each user's keys and endpoints, and the operator's limit on what a run may spend."""

import json
import math
import os
from pathlib import Path

from filelock import FileLock
from pydantic import SecretStr, TypeAdapter, ValidationError

from fsr_core.errors import FsrError, UnreadableError
from fsr_core.settings import PROVIDERS, Credentials, Endpoint, Settings, home
from fsr_core.workspace.catalog import LOCAL_USER, Entry
from fsr_core.workspace.files import fingerprint, read_text, write_atomically
from fsr_core.workspace.workspace import Workspace

_ENDPOINTS = TypeAdapter(dict[str, Endpoint])


def credentials_for(user: str) -> Credentials:
    """The user's own endpoints over the server's. Key and address are always taken together."""
    own = stored(user)
    for service, endpoint in own.items():
        _check_address(user, service, endpoint.base_url)
    return Credentials.from_environment().model_copy(update=own)


def credentials_of(entry: Entry) -> Credentials:
    """Its owner's, with the `--base-url` that it was started with."""
    credentials = credentials_for(entry.owner)
    if not entry.base_url or _same_address(entry.base_url, credentials.compatible.base_url):
        return credentials
    _check_address(entry.owner, "compatible", entry.base_url)
    key = Credentials.from_environment().compatible.key if entry.owner == LOCAL_USER else None
    return credentials.model_copy(update={"compatible": Endpoint(key=key, base_url=entry.base_url)})


def stored(user: str) -> dict[str, Endpoint]:
    """What the user has saved, by service."""
    path = _file(user)
    try:
        return _ENDPOINTS.validate_json(read_text(path)) if path.is_file() else {}
    except ValidationError:
        raise FsrError(f"{path} is damaged. Delete it, and enter the keys again in Settings.") from None


def save(user: str, service: str, *, key: str = "", base_url: str = "") -> None:
    """No address means the one that the server uses now. No key keeps the saved one, unless the address changes."""
    usual = _server_endpoint(service).base_url
    address = base_url.strip() or usual
    _check_address(user, service, address)
    secret = SecretStr(key.strip()) if key.strip() else None
    earlier = stored(user).get(service)
    if not secret and earlier and _same_address(address, earlier.base_url):
        secret = earlier.key
    adds_nothing = not secret and _same_address(address, usual)
    _put(user, service, None if adds_nothing else Endpoint(key=secret, base_url=address))


def forget(user: str, service: str) -> None:
    _put(user, service, None)


def highest_cap() -> float | None:
    """The highest cost cap that a run may have, in US dollars."""
    text = os.environ.get("FSR_MAX_COST", "").strip()
    if not text:
        return None
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise FsrError(f"FSR_MAX_COST must be a number of US dollars above zero, not {text!r}.")
    return float(text)


def hold_to_cap(workspace: Workspace) -> None:
    """Lower a research's caps to the operator's, however they came to be higher."""
    cap, asked, usual = highest_cap(), workspace.settings, Settings()
    if cap is None:
        return
    # A model with no known price is capped in tokens, which must not be a way round the limit.
    tokens = math.ceil(cap * usual.max_tokens / usual.max_cost)
    if asked.max_cost > cap or asked.max_tokens > tokens:
        workspace.change(max_cost=min(asked.max_cost, cap), max_tokens=min(asked.max_tokens, tokens))
    if asked.max_cost > cap:
        workspace.notice(f"The cost cap was lowered to ${cap:.2f}, the highest that this server allows.")


def _check_address(user: str, service: str, address: str | None) -> None:
    """A signed-in user's address must not lead into the server's network."""
    if not address or _same_address(address, _server_endpoint(service).base_url):
        return
    from fsr_core.retrieval.web.guard import Guard, host_of, port_of, web_address

    guard = Guard(Credentials.from_environment().allow_hosts)
    try:
        url = web_address(address)
        if user == LOCAL_USER or guard.exempts(host_of(url), port_of(url)):
            return
        # Model clients follow no redirect, and the certificate check stops a name that turns private later on.
        # Search clients give no such promise.
        if service not in PROVIDERS or url.scheme != "https":
            kind = "an https address" if service in PROVIDERS else "the server's own"
            raise UnreadableError(f"it must be {kind}, or a host that the operator lists in FSR_ALLOW_HOSTS")
        guard.addresses(host_of(url), port_of(url))
    except UnreadableError as error:
        raise FsrError(f"The {service} address in Settings cannot be used: {error}.") from None


def _server_endpoint(service: str) -> Endpoint:
    endpoint: Endpoint = getattr(Credentials.from_environment(), service)
    return endpoint


def _same_address(one: str | None, other: str | None) -> bool:
    return (one or "").rstrip("/") == (other or "").rstrip("/")


def _put(user: str, service: str, endpoint: Endpoint | None) -> None:
    with FileLock(_file(user).with_name(".lock")):
        plain = {
            name: {"key": kept.key and kept.key.get_secret_value(), "base_url": kept.base_url}
            for name, kept in {**stored(user), service: endpoint}.items()
            if kept
        }
        write_atomically(_file(user), json.dumps(plain, indent=2), mode=0o600)


def _file(user: str) -> Path:
    return home() / "accounts" / f"{fingerprint(user)}.json"
