"""A report as DOCX, in the product's own look or in a firm's template."""
