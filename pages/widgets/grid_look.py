"""How every grid looks."""

from typing import Any

import streamlit as st


def grid_look() -> dict[str, Any]:
    """The grid lives in a frame of its own, which the dashboard's theme does not reach."""
    mode = st.context.theme.type or "light"
    colours = {"backgroundColor": "backgroundColor", "foregroundColor": "textColor", "accentColor": "primaryColor"}
    return {
        **{name: st.get_option(f"theme.{mode}.{option}") for name, option in colours.items()},
        "browserColorScheme": mode,
        "fontFamily": "'Source Sans Pro', sans-serif",
        "fontSize": 15,
        "rowHeight": 44,
    }
