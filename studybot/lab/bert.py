"""BERT through `transformers`: its tokens, its two pre-training tasks and its attention."""

import re
from functools import lru_cache
from typing import Any

import torch

from studybot.errors import InputError
from studybot.lab.results import Attention, BertReading, Guess
from studybot.runtime.hub import model_folder

BERT = "google-bert/bert-base-uncased"
_GUESSES, _MOST_TOKENS = 5, 512


@lru_cache(maxsize=1)
def _loaded() -> tuple[Any, Any]:
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    folder = model_folder(BERT)
    model = transformers.BertForPreTraining.from_pretrained(folder, attn_implementation="eager")
    return transformers.AutoTokenizer.from_pretrained(folder), model


@torch.no_grad()
def _run(first: str, second: str | None, most_tokens: int) -> tuple[list[str], Any, Any]:
    tokenizer, model = _loaded()
    texts = (re.sub(r"\[mask\]", "[MASK]", text, flags=re.IGNORECASE) for text in (first, second) if text)
    inputs = tokenizer(*texts, return_tensors="pt", return_token_type_ids=True)
    tokens = tokenizer.convert_ids_to_tokens(inputs["input_ids"][0])
    if len(tokens) > most_tokens:
        raise InputError(f"That is {len(tokens)} tokens.", f"Shorten it to {most_tokens} or fewer.")
    return tokens, inputs, model(**inputs, output_attentions=True)


def read_with_bert(first: str, second: str | None = None) -> BertReading:
    tokens, inputs, output = _run(first, second, _MOST_TOKENS)
    likeliest = (
        output.prediction_logits[0, at].softmax(-1).topk(_GUESSES)
        for at, token in enumerate(tokens)
        if token == "[MASK]"
    )
    masks = [
        [
            Guess(token=token, probability=round(chance, 4))
            for token, chance in zip(
                _loaded()[0].convert_ids_to_tokens(top.indices), top.values.tolist(), strict=True
            )
        ]
        for top in likeliest
    ]
    follows = round(float(output.seq_relationship_logits[0].softmax(-1)[0]), 4) if second else None
    return BertReading(
        tokens=tokens, segments=inputs["token_type_ids"][0].tolist(), masks=masks, follows=follows
    )


def bert_attention(sentence: str, most_tokens: int) -> Attention:
    tokens, _, output = _run(sentence, None, most_tokens)
    weights = torch.cat(output.attentions).double().round(decimals=4).tolist()
    return Attention(model=BERT, queries=tokens, keys=tokens, weights=weights)
