"""Checking claims outside a run: the analyst's review, and files of claims."""
