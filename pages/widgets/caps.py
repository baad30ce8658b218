"""The most that a research may spend."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fsr_core.accounts.user_settings import highest_cap
from fsr_core.settings import Settings


def cap_inputs(settings: Settings, kept: Callable[[str], dict[str, Any]] = lambda _: {}) -> dict[str, Any]:
    """`kept` gives each input further arguments, by its name."""
    highest = highest_cap()
    cost = min(settings.max_cost, highest or settings.max_cost)
    return {
        "max_cost": st.number_input("Cost cap (US$)", min(cost, 0.01), highest, cost, 1.0, **kept("cost")),
        "max_tokens": st.number_input(
            "Token cap",
            1,
            None,
            settings.max_tokens,
            500_000,
            help="For models that have no known price.",
            **kept("tokens"),
        ),
    }
