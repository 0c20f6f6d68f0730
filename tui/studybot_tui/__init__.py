"""The terminal app. `studybot tui` starts it; it has no public Python interface."""
