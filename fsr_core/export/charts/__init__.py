"""Charts of a report's tables: which cells are drawn, and how."""
