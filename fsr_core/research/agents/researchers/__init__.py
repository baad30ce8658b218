"""The Context Builder: its planner, its researchers, and their web and note tools."""
