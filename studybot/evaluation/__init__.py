"""Scores answers against a file of questions."""
