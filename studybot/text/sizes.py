"""How long a text is, for deciding what fits a passage."""


def size_in_words(text: str) -> float:
    """In words, or in words' worth of characters where those are long, as in code."""
    return max(len(text.split()), len(text) / 7)
