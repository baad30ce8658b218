"""The Report Writer: its lead author, its section writers and its editor."""
