"""Which sections no longer fit what they were written from, and why."""
