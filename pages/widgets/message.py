"""A line for the analyst, shown as text. `st.error` and its kin would read it as Markdown."""

from html import escape
from typing import Literal

import streamlit as st

from fsr_core.errors import FsrError


def say(text: str, kind: Literal["error", "success", "info"] = "info") -> None:
    st.html(f'<p class="fsr-message {kind}" role="{"alert" if kind == "error" else "status"}">{escape(text)}</p>')


def failure(error: Exception) -> bool:
    """Show what ended a page, a fragment or a callback. True tells Streamlit that it has been shown."""
    unexpected = "Something went wrong on this page. Reload to try again; the server's log has the details."
    say(str(error) if isinstance(error, FsrError) else unexpected, "error")
    return True
