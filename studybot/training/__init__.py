"""Trains the large decoder, the small one and the picker. The three share `courses` and the loop here."""
