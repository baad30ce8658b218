"""Quantities, periods, words and sentences, each read in one way and in the language of their text."""
