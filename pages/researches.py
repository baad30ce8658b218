"""The researches page."""
