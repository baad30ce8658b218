"""PDF: from the glyphs and drawings of a page to its lines."""
