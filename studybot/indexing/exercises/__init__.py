"""Exercises hold statements that are false on purpose, which must never support an answer."""
