"""What sets one family of decoders apart from another. Their layers are all the same."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scales:
    """Constant factors, under their names in `config.json`. They fold into the weights exactly."""

    embedding_multiplier: float = 1.0
    residual_multiplier: float = 1.0
    attention_multiplier: float | None = None  # None for the usual 1 / √head size
    logits_scaling: float = 1.0


@dataclass(frozen=True)
class ChatFormat:
    """A turn is `start`, its role, `role_end`, its text, `end` and a line break."""

    start: str
    role_end: str | None  # None for a line break
    end: str
    has_document_turns: bool  # without them, passages open the user's turn

    @property
    def control_tokens(self) -> list[str]:
        return [token for token in (self.start, self.role_end, self.end) if token]

    @property
    def template(self) -> str:
        """For other engines. The makers' own templates add a system turn that Studybot never sends."""
        role_end = self.role_end or "\\n"
        return (
            "{% for message in messages %}"
            f"{{{{ '{self.start}' + message['role'] + '{role_end}' }}}}"
            f"{{{{ message['content'] + '{self.end}\\n' }}}}"
            "{% endfor %}{% if add_generation_prompt %}"
            f"{{{{ '{self.start}assistant{role_end}' }}}}"
            "{% endif %}"
        )


@dataclass(frozen=True)
class Family:
    name: str  # `model_type` in config.json, and the architecture in a GGUF file
    transformers_class: str
    has_scales: bool
    chat: ChatFormat
    splitting: tuple[str, ...]  # the steps in tokenizer.json that cut text into words
    gguf_splitting: str  # llama.cpp's name for those


LLAMA = Family(
    name="llama",
    transformers_class="LlamaForCausalLM",
    has_scales=False,
    chat=ChatFormat("<|im_start|>", None, "<|im_end|>", has_document_turns=False),
    splitting=("Digits", "ByteLevel"),
    gguf_splitting="smollm",
)
GRANITE = Family(
    name="granite",
    transformers_class="GraniteForCausalLM",
    has_scales=True,
    chat=ChatFormat("<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>", has_document_turns=True),
    splitting=("ByteLevel",),
    gguf_splitting="gpt-2",
)
FAMILIES = {family.name: family for family in (LLAMA, GRANITE)}
