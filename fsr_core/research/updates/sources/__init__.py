"""Reading sources in and again, and what the analyst does to one: describe, strike or purge it."""
