"""Searching the web and reading its pages. `client.Web` is the way in."""
