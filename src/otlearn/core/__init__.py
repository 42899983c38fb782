"""The data model, and the algorithms on it that need nothing but numpy."""
