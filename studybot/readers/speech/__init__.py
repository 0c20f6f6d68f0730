"""Captions, transcripts and recordings."""
