"""Filling evidence tables, with a model or without one."""
