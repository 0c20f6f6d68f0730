"""Whole courses in one file: archives, and what a course site exports."""
