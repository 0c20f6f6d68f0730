"""What a student's page shows besides answers: a source at its quote, and typeset formulas."""
