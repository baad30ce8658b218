"""The fictional research that a newcomer can try with no key."""
