"""The articles' tableaux and systems."""
