"""Sections into a report: numbering, references, labels and limits."""
