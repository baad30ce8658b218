"""What changes a research once it has a report: new, changed and struck sources, and follow-up work."""
