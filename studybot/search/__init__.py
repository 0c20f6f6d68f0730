"""Stored passages, and finding those that fit a question."""
