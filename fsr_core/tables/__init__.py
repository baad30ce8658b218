"""Evidence tables: their file, what they show, and the reading of figures that needs no model."""
