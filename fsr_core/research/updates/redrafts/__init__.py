"""Writing a section again with as few changes as will do, and the redline in which the result waits."""
