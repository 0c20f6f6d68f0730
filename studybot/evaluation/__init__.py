"""Measures Studybot: how often it is right, and in `speed` how fast it is."""
