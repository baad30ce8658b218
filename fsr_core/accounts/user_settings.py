"""Each user's keys and endpoints, and the operator's limit on what a run may spend."""

import json
import math
import os
from pathlib import Path

from pydantic import SecretStr

from fsr_core.errors import FsrError, UnreadableError
from fsr_core.settings import (
    ENDPOINT_FIELDS,
    PROVIDERS,
    SERVICE_TITLES,
    Credentials,
    Endpoint,
    Settings,
    checked_contact,
    home,
)
from fsr_core.workspace.catalog import LOCAL_USER, Entry
from fsr_core.workspace.files import fingerprint, holding, read_json, read_text, write_atomically
from fsr_core.workspace.workspace import Workspace


def credentials_for(user: str) -> Credentials:
    """The user's own endpoints over the server's. Key and address are always taken together."""
    servers, own = Credentials.from_environment(), {}
    for service, endpoint in stored(user).items():
        _check_address(user, service, endpoint.base_url)
        given = endpoint.model_dump(exclude_none=True)
        if endpoint.key or endpoint.base_url:
            own[service] = endpoint.model_copy(update={"entered": frozenset(ENDPOINT_FIELDS)})
        else:
            own[service] = getattr(servers, service).model_copy(update={**given, "entered": frozenset(given)})
    contact = contact_of(user) or servers.contact
    return servers.model_copy(update={**own, "contact": contact, "preferred": tuple(reversed(own))})


def credentials_of(entry: Entry) -> Credentials:
    """Its owner's, with the `--base-url` that it was started with."""
    credentials = credentials_for(entry.owner)
    if not entry.base_url or _same_address(entry.base_url, credentials.compatible.base_url):
        return credentials
    _check_address(entry.owner, "compatible", entry.base_url)
    key = Credentials.from_environment().compatible.key if entry.owner == LOCAL_USER else None
    return credentials.model_copy(update={"compatible": Endpoint(key=key, base_url=entry.base_url)})


def stored(user: str) -> dict[str, Endpoint]:
    """What the user has saved, by service, the latest last. One with no key or address uses the server's."""
    return read_json(_file(user), dict[str, Endpoint], "Delete it, and enter the keys again in Settings.")


def save(user: str, service: str, *, key: str = "", base_url: str = "", model: str = "", **account_ids: str) -> None:
    """No address means the one that the server uses now. No key keeps the saved one."""
    usual, earlier = _server_endpoint(service).base_url, stored(user).get(service, Endpoint())
    address = base_url.strip() or usual
    _check_address(user, service, address)
    if earlier.key and not key.strip() and not _same_address(address, earlier.base_url):
        raise FsrError(
            "Nothing was saved: the address has changed, and the saved key goes only to its own. "
            "Enter the key again, or press Remove first if the new address needs none."
        )
    secret = SecretStr(key.strip()) if key.strip() else earlier.key
    borrows = not secret and _same_address(address, usual)
    given = {name: value.strip() for name, value in account_ids.items() if value.strip()}
    if given and borrows and user != LOCAL_USER:
        raise FsrError("The server's key is used for the server's own account. To name another, enter your own key.")
    endpoint = Endpoint(key=secret, base_url=None if borrows else address, model=model.strip() or None)
    _put(user, service, endpoint.model_copy(update=given))


def choose_model(user: str, service: str, model: str) -> None:
    _put(user, service, stored(user).get(service, Endpoint()).model_copy(update={"model": model}))


def contact_of(user: str) -> str:
    path = _file(user).with_suffix(".contact")
    return read_text(path) if path.is_file() else ""


def save_contact(user: str, contact: str) -> None:
    write_atomically(_file(user).with_suffix(".contact"), checked_contact(contact), mode=0o600)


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
        raise FsrError(f"The Address under “{SERVICE_TITLES[service]}” in Settings cannot be used: {error}.") from None


def _server_endpoint(service: str) -> Endpoint:
    endpoint: Endpoint = getattr(Credentials.from_environment(), service)
    return endpoint


def _same_address(one: str | None, other: str | None) -> bool:
    return (one or "").rstrip("/") == (other or "").rstrip("/")


def _put(user: str, service: str, endpoint: Endpoint | None) -> None:
    with holding(_file(user).with_name(".lock")):
        others = {name: kept for name, kept in stored(user).items() if name != service}
        plain = {
            name: {**kept.model_dump(exclude_none=True), "key": kept.key and kept.key.get_secret_value()}
            for name, kept in {**others, service: endpoint}.items()
            if kept
        }
        write_atomically(_file(user), json.dumps(plain, indent=2), mode=0o600)


def _file(user: str) -> Path:
    return home() / "accounts" / f"{fingerprint(user)}.json"
