"""The pipeline and its two engines."""
