"""The dashboard: its pages and its server. Start it with `fsr`, or with `streamlit run app.py` in a clone."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from fsr_core.errors import FsrError
from fsr_core.jobs import dashboard
from pages.middleware.request_guard import RequestGuard
from pages.middleware.signed_in import BackToTheLink, OwnDownloads
from pages.widgets import sidebar
from pages.widgets.markup import attempt, failure, show_confirmation


def page(name: str, title: str, icon: str) -> st.Page:
    return st.Page(
        f"pages/{name}/page.py", title=title, icon=f":material/{icon}:", url_path=name, default=name == "researches"
    )


def main() -> None:
    """A function, because a deep link to a fresh server skips a plain script, and the login with it."""
    st.set_page_config(layout="wide", page_icon=str(sidebar.LOGO))
    first = [
        page("researches", "Researches", "folder_open"),
        page("new", "New research", "add"),
        page("collections", "Collections", "inventory_2"),
    ]
    of_a_research = [
        page("progress", "Progress", "timeline"),
        page("knowledge", "Knowledge base", "account_tree"),
        page("sources", "Sources", "library_books"),
        page("tables", "Tables", "table_chart"),
        page("ask", "Ask", "forum"),
        page("outline", "Outline", "format_list_numbered"),
        page("report", "Report", "article"),
        page("review", "Review", "fact_check"),
        page("updates", "Updates", "update"),
    ]
    collection = page("collection", "Overview", "search")
    of_a_collection = [collection, *(one for one in of_a_research if one.url_path in ("sources", "ask", "tables"))]
    last = [page("lab", "Lab", "science"), page("settings", "Settings", "settings")]
    current = st.navigation([*first, *of_a_research, collection, *last], position="hidden")
    try:
        with attempt():
            sidebar.show_links(first, {"research": of_a_research, "collection": of_a_collection}, last)
            current.run()
            show_confirmation()
    finally:
        dashboard.page_drawn.set()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    with dashboard.serving(login.public_url if login else f"http://127.0.0.1:{st.get_option('server.port')}"):
        yield


try:
    login = dashboard.checked_login(st.get_option("server.address"))
except FsrError as refusal:
    sys.exit(str(refusal))

app = st.App(
    main,
    secrets={"auth": {**login.auth_section()}} if login else None,
    lifespan=lifespan,
    middleware=[
        Middleware(RequestGuard, login),
        *([Middleware(OwnDownloads), Middleware(BackToTheLink)] if login else []),
    ],
    on_script_error=failure,
)
