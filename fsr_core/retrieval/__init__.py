"""Search, fetching, readers and ranking."""
