"""Putting plain text into Markdown."""

import re


def escape(text: str) -> str:
    """Plain text as Markdown that shows just that text."""
    return re.sub(r"[\\`*\[\]<]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|~(?=~)", r"\\\g<0>", text)
