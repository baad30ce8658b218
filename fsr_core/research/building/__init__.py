"""The builder's side: its rounds, and the knowledge base that they fill."""
