"""Audio and video, transcribed by Whisper. Needs the `recordings` extra."""

import importlib.util
import re
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from studybot.errors import ModelError, UnreadableFileError
from studybot.readers.faults import explaining_reader_faults, spool
from studybot.readers.speech.cues import Cue, speech_blocks
from studybot.readers.speech.sound import RATE, SAMPLE_BYTES
from studybot.readers.worker import streamed_from_worker
from studybot.runtime.hub import model_folder
from studybot.types import Document

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_GIGABYTES, MAX_HOURS = 10, 8
_SIGNATURE = re.compile(
    rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb]|OggS\x00|fLaC|RIFF....(?:WAVE|AVI )|FORM....AIF[FC]"
    rb"|\x00...ftyp(?!hei[cx]|mif1|avif)|\x1aE\xdf\xa3",
    re.DOTALL,
)
_WINDOW, _PAUSE_WITHIN, _FRAME = 30 * RATE, 5 * RATE, RATE // 10
_LEAST_LOSS = 0.2  # seconds: less, as at the seam of two files, holds no word
_SILENCE = 0.002  # of full scale. Given silence, Whisper makes words up
_MOST_REPETITION = 2.4  # as a ratio of compression: Whisper's own sign of a loop


def is_recording(opening: bytes) -> bool:
    return _SIGNATURE.match(opening) is not None


def read_recording(path: Path, model: str, device: str, progress: Callable[[float], None]) -> Document:
    if importlib.util.find_spec("av") is None:
        raise ModelError(
            "The file is an audio or video recording, and transcribing is an optional extra.",
            "Add its captions as a .vtt or .srt file, or install Studybot with [recordings].",
        )
    cues: list[Cue] = []
    unclear = []
    # Decoded whole before any is transcribed, so that a refusal comes at once. An hour takes 115 MB.
    with spool() as sound:
        parser = "studybot.readers.speech.sound:decode_sound"
        lost_seconds = streamed_from_worker(parser, path.absolute(), MAX_HOURS, take=sound.write)
        duration = sound.tell() / SAMPLE_BYTES / RATE
        for start, samples in _windows(sound):
            progress(start / duration)
            heard = _transcribe(samples, model, device) if abs(samples).max() > _SILENCE else []
            if _is_a_loop(" ".join(text for _, text in heard)):
                unclear.append(f"{int(start // 60)}:{int(start % 60):02}")
            else:
                cues += [Cue(round(start + offset, 2), [text]) for offset, text in heard]
    if not cues:
        raise UnreadableFileError("No speech was heard in the recording.", "Check that it plays with sound.")
    warnings = [f"Half a minute couldn't be made out at: {', '.join(unclear)}."] if unclear else []
    if lost_seconds > _LEAST_LOSS:
        warnings.append(f"Damaged sound was skipped: {lost_seconds:.1f} s in all.")
    return Document(blocks=speech_blocks(cues), warnings=warnings)


def _transcribe(samples: "NDArray[np.float32]", model: str, device: str) -> list[tuple[float, str]]:
    """Takes a turn for each window, so that a question needn't wait for a whole recording."""
    from studybot.runtime.turns import model_turn

    model_folder(model)  # a download needs no turn
    with model_turn(), explaining_reader_faults():
        return _whisper(model, device).transcribe(samples)


def _is_a_loop(text: str) -> bool:
    return len(text.encode()) > _MOST_REPETITION * len(zlib.compress(text.encode()))


def _windows(sound: IO[bytes]) -> Iterator[tuple[float, "NDArray[np.float32]"]]:
    """Up to 30 s at a time, with its start. Each ends at a quiet moment, so that no word is cut in two."""
    import numpy as np

    sound.seek(0)
    held, done = np.empty(0, np.float32), 0
    while piece := sound.read(_WINDOW * SAMPLE_BYTES):
        held = np.concatenate([held, np.frombuffer(piece, np.int16) / np.float32(2**15)])
        while len(held) > _WINDOW:
            loudness = np.square(held[_WINDOW - _PAUSE_WITHIN : _WINDOW]).reshape(-1, _FRAME).sum(1)
            end = _WINDOW - _PAUSE_WITHIN + int(loudness.argmin()) * _FRAME + _FRAME // 2
            yield done / RATE, held[:end]
            held, done = held[end:], done + end
    if len(held) > _FRAME:
        yield done / RATE, held


class _Whisper:
    def __init__(self, name: str, device: str) -> None:
        import transformers

        from studybot.runtime.torch_device import choose_device, off_mps

        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        folder = model_folder(name)
        try:
            self._processor: Any = transformers.WhisperProcessor.from_pretrained(folder)
            self._model: Any = transformers.WhisperForConditionalGeneration.from_pretrained(folder)
        except (OSError, ValueError) as error:
            raise ModelError(
                f"Can't load {name} as a Whisper model.", "Check the transcriber setting."
            ) from error
        self._model.to(off_mps(choose_device(device)))

    def transcribe(self, samples: "NDArray[np.float32]") -> list[tuple[float, str]]:
        """Each stretch of speech, with its start in seconds."""
        heard = self._processor(samples, sampling_rate=RATE, return_tensors="pt", return_attention_mask=True)
        result = self._model.generate(
            heard.input_features.to(self._model.device, self._model.dtype),
            attention_mask=heard.attention_mask.to(self._model.device),
            return_timestamps=True,
            return_segments=True,
            temperature=0.0,
            no_speech_threshold=0.6,
            logprob_threshold=-1.0,
        )
        texts = (
            (float(segment["start"]), self._processor.decode(segment["tokens"], skip_special_tokens=True))
            for segment in result["segments"][0]
        )
        return [(start, text.strip()) for start, text in texts if any(map(str.isalnum, text))]


_whisper = lru_cache(maxsize=1)(_Whisper)
