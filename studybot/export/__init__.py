"""Writes the decoder for other engines to run. Needs the `export` extra."""
