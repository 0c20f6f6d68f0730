"""`studybot doctor`: checks an installation, and reports on it in a form that is safe to share."""
