"""One adapter for each model API."""
