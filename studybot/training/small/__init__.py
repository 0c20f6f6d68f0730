"""Trains the small decoder's adapter: `studybot examples`, then `studybot train`."""
