"""A report or an evidence table as an Excel workbook."""
