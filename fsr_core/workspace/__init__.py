"""The files of a research, and the index over them."""
