"""Keeps `python -m studybot.model.timing` working, as release 1 documented it. The code is in `decoder`."""
