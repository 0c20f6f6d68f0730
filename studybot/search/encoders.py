"""The two small encoders of search: the embedder and the reranker.

They run on sentence-transformers, unless they are plain BERT: importing that library takes seconds.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError

from studybot.errors import ModelError
from studybot.runtime.hub import model_folder
from studybot.runtime.torch_device import off_mps
from studybot.runtime.turns import model_turn
from studybot.search import bert_configs
from studybot.search.bert import Bert


@contextmanager
def loading(name: str) -> Iterator[Path]:
    try:
        yield model_folder(name)
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).partition("\n")[0][:120]
        raise ModelError(f"Can't load the model {name} ({cause}).", "Check it, or fetch it again.") from error


def _quieten_transformers() -> None:
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]


class Embedder:
    def __init__(self, name: str, device: torch.device, full_precision: bool = False) -> None:
        self._bert = None
        with loading(name) as folder:
            if bert_configs.is_plain_embedder(folder):
                self._bert = Bert(folder, device, full_precision)
            else:
                from sentence_transformers import SentenceTransformer

                _quieten_transformers()
                self._other = SentenceTransformer(
                    str(folder), device=str(off_mps(device)), local_files_only=True
                )
        # The e5 family was trained with these prefixes, and its files don't say so.
        is_e5 = "e5-" in name.lower()
        self._query_prompt = "query: " if is_e5 else None
        self._passage_prompt = "passage: " if is_e5 else None

    @model_turn()
    def queries(self, texts: list[str]) -> NDArray[np.float32]:
        if self._bert:
            return _unit(self._bert.mean_states([(self._query_prompt or "") + text for text in texts]))
        return _unit(self._other.encode_query(texts, prompt=self._query_prompt, show_progress_bar=False))

    @model_turn()
    def passages(self, texts: list[str]) -> NDArray[np.float32]:
        if self._bert:
            return _unit(self._bert.mean_states([(self._passage_prompt or "") + text for text in texts]))
        return _unit(
            self._other.encode_document(
                texts, prompt=self._passage_prompt, batch_size=8, show_progress_bar=False
            )
        )


def _unit(embeddings: object) -> NDArray[np.float32]:
    vectors = np.asarray(embeddings, dtype="<f4")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


class Reranker:
    def __init__(self, name: str, device: torch.device, full_precision: bool = False) -> None:
        self._bert = None
        with loading(name) as folder:
            if bert_configs.is_plain_reranker(folder):
                self._bert = Bert(folder, device, full_precision)
            else:
                from sentence_transformers import CrossEncoder

                _quieten_transformers()
                self._other = CrossEncoder(
                    str(folder),
                    device=str(off_mps(device)),
                    local_files_only=True,
                    activation_fn=torch.nn.Identity(),
                )

    @model_turn()
    def scores(self, query: str, texts: list[str]) -> list[float]:
        """Logits: about -11 for an unrelated text, up to about 11 for one that plainly answers the query."""
        if not texts:
            return []
        if self._bert:
            return self._bert.pair_logits(query, texts)
        pairs = [(query, text) for text in texts]
        # Small batches of like lengths waste less on padding.
        return [float(score) for score in self._other.predict(pairs, batch_size=4, show_progress_bar=False)]
