"""Making examples, and teaching the decoder from them."""
