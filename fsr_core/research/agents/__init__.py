"""The builder and the writer as ReAct sessions on a language model. What their roles share stands at this level."""
