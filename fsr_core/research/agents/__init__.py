"""The builder and the writer as ReAct sessions on a language model."""
