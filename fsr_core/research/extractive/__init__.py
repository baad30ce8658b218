"""The builder and the writer with no language model: ranked, verbatim passages."""
