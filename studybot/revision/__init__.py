"""Outlines, flashcards and saved conversations. Nothing here loads a model."""
