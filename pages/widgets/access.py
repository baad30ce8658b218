"""Who is looking, and which research they may see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from fsr_core.accounts.login import Login, is_signed_in, sign_out
from fsr_core.workspace import catalog
from fsr_core.workspace.catalog import LOCAL_USER, Entry
from fsr_core.workspace.workspace import Workspace
from pages.widgets.markup import empty, say


@dataclass(frozen=True)
class Viewer:
    name: str
    signed_in: bool


@dataclass(frozen=True)
class Opened:
    entry: Entry
    workspace: Workspace
    can_edit: bool

    @property
    def is_collection(self) -> bool:
        return self.workspace.manifest.kind == "collection"


def access_check() -> Callable[[], bool]:
    """Whether the viewer may still see the open research. It can be asked on the thread that makes a download."""
    claims, entry = dict(st.user), selected_entry()
    return lambda: bool((name := _user(claims)) and (entry is None or _visible(entry.id, name)))


def viewer() -> Viewer:
    """On a server with login, this stops the page for anyone who is not signed in and allowed."""
    name = _user(st.user) or _ask_to_sign_in()
    return Viewer(name, signed_in=name != LOCAL_USER)


def selected_entry() -> Entry | None:
    """The research in the URL, if the viewer may see it."""
    id = st.query_params.get("research")
    return _visible(id, viewer().name) if id else None


def open_research() -> Opened:
    """The research in the URL. Stops the page when there is none, or the viewer may not see it."""
    if not st.query_params.get("research"):
        _turn_back("No research is open", "Choose one from the list, or start a new one.")
    # One message for every case, so that a link does not even tell a stranger that the research exists.
    entry = selected_entry() or _turn_back(
        "This research cannot be opened", "It may be in the trash, deleted, or not shared with you."
    )
    return Opened(entry, Workspace(entry.folder), can_edit=entry.owner == viewer().name)


def sign_out_button() -> None:
    def leave() -> None:
        sign_out(st.user)
        st.logout()

    st.button("Sign out", on_click=leave)


def _user(claims: Mapping[str, object]) -> str | None:
    login = Login.from_environment()
    if not login:
        return LOCAL_USER
    return login.user_of(claims) if is_signed_in(claims) else None


def _visible(id: str, user: str) -> Entry | None:
    entry = catalog.find(id)
    return entry if entry and not entry.trashed and entry.is_visible_to(user) else None


def _turn_back(title: str, advice: str) -> NoReturn:
    empty(title, advice)
    with st.container(horizontal_alignment="center"):
        st.page_link("pages/researches/page.py", label="Go to your researches", icon=":material/arrow_back:")
    st.stop()


def _ask_to_sign_in() -> NoReturn:
    with st.container(horizontal_alignment="center"), st.container(key="sign-in", width=420):
        st.space("large")
        st.title("FS-Researcher", anchor=False)
        if is_signed_in(st.user):
            account = st.user.get("email") or "This account"
            say(f"{account} may not use this server. Ask its operator for access.", "error")
            sign_out_button()
        else:
            st.write("Sign in to see your researches, and those that were shared with you.")
            st.button("Sign in", on_click=st.login, type="primary")
    st.stop()
