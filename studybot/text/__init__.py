"""Plain functions on text: decoding, cleaning, words, sentences and links."""
