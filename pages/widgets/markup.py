"""How text gets onto a page. Titles, topics and errors come from outside, so they never pass as Markdown or HTML."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from typing import Literal
from urllib.parse import urlencode

import htpy as h
import streamlit as st

from fsr_core.errors import FsrError
from fsr_core.text.direction import is_right_to_left
from pages.widgets.message import say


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


def badge(text: str, tone: str = "") -> h.Element:
    return h.span(class_=["badge", tone])[text]


def direction(text: str) -> str:
    """For a `dir` attribute. The browser's own `auto` goes by the first letter alone."""
    return "rtl" if is_right_to_left(text) else "ltr"


def facts(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def when(moment: datetime) -> str:
    """In the browser's time zone."""
    return f"{moment.astimezone(timezone(-timedelta(minutes=st.context.timezone_offset or 0))):%d %b %Y, %H:%M:%S}"


def message(content: h.Node, kind: Literal["error", "success", "info"] = "info") -> h.Element:
    return h.div(class_=["fsr-message", kind])[content]


def empty(title: str, advice: h.Node) -> None:
    show(h.div(".empty")[h.strong[title], h.p[advice]])


@contextmanager
def attempt() -> Iterator[None]:
    """Say in place why an action failed, and leave the rest of the page, and what was typed into it, standing."""
    try:
        yield
    except FsrError as error:
        say(str(error), "error")


def number_in_url(name: str) -> int:
    value = st.query_params.get(name, "")
    return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else 0
