"""Finds the stored passages that fit a question."""
