"""Text to token ids and back. Control tokens come only from the turn methods, never from text."""

from pathlib import Path

import tokenizers

from studybot.errors import ModelError


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        remedy = "Use a SmolLM2 model's folder or hub name."
        try:
            self._inner = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # the library raises a bare Exception
            raise ModelError(f"{folder} has no usable tokenizer.json ({error}).", remedy) from error
        self._inner.encode_special_tokens = True  # despite its name: spell them out as ordinary text
        start, end = self._inner.token_to_id("<|im_start|>"), self._inner.token_to_id("<|im_end|>")
        if start is None or end is None:
            raise ModelError(f"The tokenizer in {folder} lacks the ChatML control tokens.", remedy)
        self._start: int = start
        self.end: int = end

    @property
    def size(self) -> int:
        return int(self._inner.get_vocab_size())

    def encode(self, text: str) -> list[int]:
        return list(self._inner.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: list[int]) -> str:
        return str(self._inner.decode(tokens))

    def open_turn(self, role: str) -> list[int]:
        return [self._start, *self.encode(f"{role}\n")]

    def close_turn(self) -> list[int]:
        return [self.end, *self.encode("\n")]
