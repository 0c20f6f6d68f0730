"""The index's passages, vectors and keywords, as they are stored."""
