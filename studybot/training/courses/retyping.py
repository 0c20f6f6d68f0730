"""Retypes a question as a hurried student would."""

import random


def careless(question: str, rng: random.Random) -> str:
    words = question.lower().rstrip("?. ").replace("'", "").split() or [question]
    long_words = [at for at, word in enumerate(words) if len(word) > 5 and word.isalpha()]
    if long_words and rng.random() < 0.4:
        at = rng.choice(long_words)
        word, slip = words[at], rng.randrange(2, len(words[at]) - 1)
        words[at] = word[:slip] + rng.choice([word[slip + 1], word[slip + 1] + word[slip]]) + word[slip + 2 :]
    return " ".join(words)
