"""The two small encoders of search: the embedder and the reranker."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors import SafetensorError
from sentence_transformers import CrossEncoder, SentenceTransformer

from studybot.devices import cpu_has_bfloat16
from studybot.errors import ModelError
from studybot.hub import model_folder


@contextmanager
def _loading(name: str, device: torch.device) -> Iterator[dict[str, Any]]:
    """Yields the arguments that load a model from disk, and puts a failure to do so into words."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield {"model_name_or_path": str(model_folder(name)), "device": str(device), "local_files_only": True}
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).partition("\n")[0][:120]
        raise ModelError(f"Can't load the model {name} ({cause}).", "Check it, or fetch it again.") from error


def _fastest_dtype(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if device.type == "cpu" and cpu_has_bfloat16() else torch.float32


class Embedder:
    def __init__(self, name: str, device: torch.device) -> None:
        with _loading(name, device) as arguments:
            self._model = SentenceTransformer(**arguments).to(_fastest_dtype(device))
        # The e5 family was trained with these prefixes, and its files don't say so.
        is_e5 = "e5-" in name.lower()
        self._query_prompt = "query: " if is_e5 else None
        self._passage_prompt = "passage: " if is_e5 else None

    def queries(self, texts: list[str]) -> NDArray[np.float32]:
        return _unit(self._model.encode_query(texts, prompt=self._query_prompt, show_progress_bar=False))

    def passages(self, texts: list[str]) -> NDArray[np.float32]:
        return _unit(
            self._model.encode_document(
                texts, prompt=self._passage_prompt, batch_size=8, show_progress_bar=False
            )
        )


def _unit(embeddings: object) -> NDArray[np.float32]:
    vectors = np.array(embeddings, dtype="<f4")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


class Reranker:
    def __init__(self, name: str, device: torch.device) -> None:
        with _loading(name, device) as arguments:
            self._model = CrossEncoder(**arguments, activation_fn=torch.nn.Identity()).to(
                _fastest_dtype(device)
            )

    def scores(self, query: str, texts: list[str]) -> list[float]:
        """Logits: about -11 for an unrelated text, up to about 11 for one that plainly answers the query."""
        pairs = [(query, text) for text in texts]
        # Small batches of like lengths waste less on padding.
        return [float(score) for score in self._model.predict(pairs, batch_size=4, show_progress_bar=False)]
