"""Trains the picker, which scores how well each sentence answers a question."""
