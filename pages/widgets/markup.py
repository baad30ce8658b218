"""The small pieces that pages are built from.

Titles, topics and errors come from outside, so none of these lets a text pass as Markdown or HTML.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from math import ceil
from typing import Any, Literal, NoReturn, TypeVar
from urllib.parse import urlencode

import htpy as h
import streamlit as st

from fsr_core.accounts.login import Login
from fsr_core.errors import FsrError
from fsr_core.settings import cache_folder, home
from fsr_core.text.direction import is_right_to_left

T = TypeVar("T")
Kind = Literal["error", "success", "info"]


def show(*nodes: h.Node) -> None:
    """htpy escapes every string that it is given."""
    st.html(str(h.div(".fsr")[nodes]))


def plain(text: str) -> str:
    """For a Streamlit label, which is always read as Markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))


def address(page: str, **parameters: str | int) -> str:
    """A page of the open research."""
    given = {name: value for name, value in parameters.items() if value}
    return f"{page}?{urlencode({'research': st.query_params['research'], **given})}"


def go(href: str, classes: str = "", **attributes: h.Attribute) -> h.Element:
    """A link within the dashboard, which is followed without a reload."""
    return h.a(href=href, class_=classes or None, data_go=True, **attributes)


def open_page(page: str, **parameters: str) -> NoReturn:
    st.switch_page(f"pages/{page}/page.py", query_params=parameters)


def badge(text: str, tone: str = "") -> h.Element:
    return h.span(class_=["badge", tone])[text]


def direction(text: str) -> str:
    """For a `dir` attribute. The browser's own `auto` goes by the first letter alone."""
    return "rtl" if is_right_to_left(text) else "ltr"


def facts(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def price(dollars: float | None) -> str:
    """Of work that is still to be done."""
    return "no known price" if dollars is None else f"about ${dollars:.2f}" if dollars else "free"


def when(moment: datetime) -> str:
    """In the browser's time zone."""
    return f"{moment.astimezone(timezone(-timedelta(minutes=st.context.timezone_offset or 0))):%d %b %Y, %H:%M}"


def table(header: Iterable[h.Node], rows: Iterable[Iterable[h.Node]], numeric: Collection[int] = ()) -> h.Element:
    """`numeric` has the numbers of the columns that are set right, counted from 0."""

    def line(tag: h.Element, cells: Iterable[h.Node]) -> h.Element:
        return h.tr[[tag(class_={"numeric": n in numeric})[cell] for n, cell in enumerate(cells)]]

    return h.div(".grid")[h.table[h.thead[line(h.th, header)], h.tbody[[line(h.td, row) for row in rows]]]]


def message(content: h.Node, kind: Kind = "info", role: str | None = None) -> h.Element:
    return h.div(class_=["fsr-message", kind], role=role)[content]


def say(text: str, kind: Kind = "info") -> None:
    """`st.error` and its kin would read the text as Markdown."""
    show(message(without_paths(text), kind, "alert" if kind == "error" else "status"))


def without_paths(text: str) -> str:
    """On a server for a team, a message that names a file does not say where the server keeps it."""
    for folder in (home().resolve(), home(), cache_folder()) if Login.from_environment() else ():
        text = text.replace(f"{folder}{os.sep}", "")
    return text


def empty(title: str, advice: h.Node) -> None:
    show(h.div(".empty")[h.strong[title], h.p[advice]])


@contextmanager
def attempt() -> Iterator[None]:
    """Say in place why an action failed, and leave the rest of the page, and what was typed into it, standing."""
    try:
        yield
    except FsrError as error:
        say(str(error), "error")


def confirmed(label: str, button: str, *explanation: str | bool, **look: Any) -> bool:
    """For what is hard to take back. `label` opens the explanation, and `button` stands under it."""
    with st.popover(label, **look):
        show([h.p[line] for line in explanation if line])
        return st.button(button, type="primary", key=f"confirm {look.get('key', label)}")


def search_input(hint: str, **more: Any) -> str:
    typed: str = st.text_input(hint, type="search", placeholder=hint, label_visibility="collapsed", **more)
    return typed.strip()


def done(confirmation: str) -> NoReturn:
    """Draw the page again after a change, and confirm it."""
    st.session_state["confirmation"] = confirmation
    st.rerun()


def show_confirmation() -> None:
    if confirmation := st.session_state.pop("confirmation", None):
        st.toast(plain(confirmation))


def failure(error: Exception) -> bool:
    """Show what ended a page, a fragment or a callback. True tells Streamlit that it has been shown."""
    unexpected = "Something went wrong on this page. Reload to try again; the server's log has the details."
    say(str(error) if isinstance(error, FsrError) else unexpected, "error")
    return True


def one_page(items: Sequence[T], size: int, **more: Any) -> Sequence[T]:
    """Those on the page that is chosen here, if there are too many for one."""
    number = st.pagination(ceil(len(items) / size), **more) if len(items) > size else 1
    return items[(number - 1) * size : number * size]


def number_in_url(name: str) -> int:
    value = st.query_params.get(name, "")
    return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else 0
