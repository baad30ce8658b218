"""The writer's side: outlines, sections and their length."""
