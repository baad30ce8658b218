"""The dashboard: its pages and its server. Start it with `fsr`, or with `streamlit run app.py` in a clone."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from fsr_core.errors import FsrError
from fsr_core.jobs import queue, server
from pages.widgets import message, sidebar
from pages.widgets.doorway import Doorway


def page(name: str, title: str, icon: str) -> st.Page:
    return st.Page(
        f"pages/{name}.py", title=title, icon=f":material/{icon}:", url_path=name, default=name == "researches"
    )


def main() -> None:
    """A function, because a deep link to a fresh server skips a plain script, and the login with it."""
    st.set_page_config(layout="wide", page_icon=str(sidebar.LOGO))
    first = [page("researches", "Researches", "folder_open"), page("new", "New research", "add")]
    of_a_research = [
        page("progress", "Progress", "timeline"),
        page("knowledge", "Knowledge base", "account_tree"),
        page("sources", "Sources", "library_books"),
        page("outline", "Outline", "format_list_numbered"),
        page("report", "Report", "article"),
        page("review", "Review", "fact_check"),
        page("updates", "Updates", "update"),
    ]
    last = [page("lab", "Lab", "science"), page("settings", "Settings", "settings")]
    current = st.navigation([*first, *of_a_research, *last], position="hidden")
    try:
        sidebar.show(first, of_a_research, last)
        current.run()
    except FsrError as error:  # caught here too, to keep its traceback out of the server's log
        message.failure(error)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    queue.launch()
    server.announce(login.public_url if login else f"http://127.0.0.1:{st.get_option('server.port')}")
    try:
        yield
    finally:
        queue.shutdown()


try:
    login = server.checked_login(st.get_option("server.address"))
except FsrError as refusal:
    sys.exit(str(refusal))

app = st.App(
    main,
    secrets={"auth": login.auth_section()} if login else None,
    lifespan=lifespan,
    middleware=[Middleware(Doorway, login)],
    on_script_error=message.failure,
)
