"""Text to token ids and back. Control tokens come only from the turn methods, never from text."""

from pathlib import Path

import tokenizers

from studybot.errors import ModelError

END_OF_TURN = "<|im_end|>"
# The turn methods, for other engines. SmolLM2's own template adds a system turn that training never showed.
CHAT_TEMPLATE = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}"
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        remedy = "Use a SmolLM2 model's folder or hub name."
        try:
            self._inner = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # the library raises a bare Exception
            raise ModelError(f"{folder} has no usable tokenizer.json ({error}).", remedy) from error
        self._inner.encode_special_tokens = True  # despite its name: spell them out as ordinary text
        start, end = self._inner.token_to_id("<|im_start|>"), self._inner.token_to_id(END_OF_TURN)
        if start is None or end is None:
            raise ModelError(f"The tokenizer in {folder} lacks the ChatML control tokens.", remedy)
        self.start: int = start
        self.end: int = end

    @property
    def size(self) -> int:
        return int(self._inner.get_vocab_size())

    def encode(self, text: str) -> list[int]:
        return list(self._inner.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: list[int]) -> str:
        return str(self._inner.decode(tokens))

    def open_turn(self, role: str) -> list[int]:
        return [self.start, *self.encode(f"{role}\n")]

    def close_turn(self) -> list[int]:
        return [self.end, *self.encode("\n")]
