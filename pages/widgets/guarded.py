"""What Streamlit runs without the rest of the page, and so without its check of who may see it.

Each of these checks again, whenever it runs, that the viewer is still signed in and may still see the open research.
"""

# ruff: noqa: TID251

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from fsr_core.errors import FsrError
from pages.widgets.access import access_check

P = ParamSpec("P")
T = TypeVar("T")


def callback(function: Callable[P, T]) -> Callable[P, T]:
    """For a widget's callback that changes or reads a research. Callbacks run before the page."""
    is_allowed = access_check()

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        if not is_allowed():
            raise FsrError("You have signed out, or this research is no longer open to you.")
        return function(*args, **kwargs)

    return checked


def download_button(
    label: str, make: Callable[[], bytes], file_name: str, mime: str | None = None, **look: Any
) -> None:
    """The file is made when the button is pressed."""
    st.download_button(label, callback(make), file_name, mime, on_click="ignore", **look)


def fragment(*, run_every: float | None = None) -> Callable[[Callable[P, None]], Callable[P, None]]:
    return partial(_part_of_a_page, st.fragment(run_every=run_every))


def follow(look: Callable[[], object], seen: object, *, going: bool, draw: Callable[[], None] = lambda: None) -> None:
    """While work is going on, `draw` runs every second, and the whole page once `look` no longer gives `seen`."""

    @fragment(run_every=1 if going else None)
    def poll() -> None:
        if going and look() != seen:
            st.rerun()
        draw()

    poll()


def dialog(title: str) -> Callable[[Callable[P, None]], Callable[P, None]]:
    return partial(_part_of_a_page, st.dialog(title))


def _part_of_a_page(decorate: Callable[[Any], Any], function: Callable[P, None]) -> Callable[P, None]:
    def draw(*args: P.args, **kwargs: P.kwargs) -> None:
        is_allowed = access_check()

        @wraps(function)
        def checked() -> None:
            if not is_allowed():
                st.rerun()  # The whole page says why, and shows nothing more.
            function(*args, **kwargs)

        decorate(checked)()

    return draw
