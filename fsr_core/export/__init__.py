"""A report in each of the formats that leave the product."""
