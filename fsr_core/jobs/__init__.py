"""Background runs, and what a server needs to offer them to several people."""
