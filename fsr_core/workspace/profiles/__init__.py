"""What each source is: who it is from or about, its kind, its period, its date and its language."""
