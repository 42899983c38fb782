"""GEN and CON that make their own candidates."""
