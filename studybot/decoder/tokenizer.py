"""Text to token ids and back. Control tokens come only from the turn methods, never from text."""

from pathlib import Path

import tokenizers

from studybot.decoder.families import FAMILIES
from studybot.errors import ModelError


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        remedy = "Use a Granite or SmolLM2 model's folder or hub name."
        try:
            self._inner = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # the library raises a bare Exception
            raise ModelError(f"{folder} has no usable tokenizer.json ({error}).", remedy) from error
        self._inner.encode_special_tokens = True  # despite its name: spell them out as ordinary text
        control = {token.content: at for at, token in self._inner.get_added_tokens_decoder().items()}
        for family in FAMILIES.values():
            if all(token in control for token in family.chat.control_tokens):
                break
        else:
            raise ModelError(f"The tokenizer in {folder} has no chat format that Studybot knows.", remedy)
        self.family, chat = family, family.chat
        self.start: int = control[chat.start]
        self.end: int = control[chat.end]
        self._role_end: list[int] = [control[chat.role_end]] if chat.role_end else self.encode("\n")

    @property
    def size(self) -> int:
        return int(self._inner.get_vocab_size())

    def encode(self, text: str) -> list[int]:
        return list(self._inner.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: list[int]) -> str:
        return str(self._inner.decode(tokens))

    def open_turn(self, role: str) -> list[int]:
        return [self.start, *self.encode(role), *self._role_end]

    def close_turn(self) -> list[int]:
        return [self.end, *self.encode("\n")]
