"""Decides what a message asks for, and does it: answers, explanations, summaries, lists and quizzes."""
