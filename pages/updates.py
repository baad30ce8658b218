"""The updates page."""
