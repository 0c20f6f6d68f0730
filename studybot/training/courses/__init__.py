"""Documents with questions on them, which every trained part learns from."""
