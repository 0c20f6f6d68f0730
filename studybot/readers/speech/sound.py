"""Decodes a recording's sound as Whisper takes it. Runs in the worker process."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from studybot.errors import UnreadableFileError
from studybot.readers.worker import GoingOn

RATE, SAMPLE_BYTES = 16_000, 2  # samples a second, of one channel
_PIECE_SECONDS = 60
_SECONDS_A_PIECE = 5  # that decoding may take


def decode_sound(going_on: GoingOn, path: Path, most_hours: float) -> Generator[bytes, None, float]:
    """Yields the samples, and returns the seconds of them that were damaged."""
    import av

    # Before av 19, which dropped the option, a title in another encoding than UTF-8 is an error without it.
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    decoder, piece, done = _Decoder(), bytearray(), 0
    try:
        # Given a file and no path, FFmpeg can't be led to another file or a URL.
        with path.open("rb") as file, av.open(file, "r", **lenient) as container:
            if not container.streams.audio:
                raise UnreadableFileError("The video has no sound.", "Add its slides or notes instead.")
            stated = (container.duration or 0) / av.time_base
            for samples in decoder.samples(container):
                piece += samples
                done += len(samples)
                if max(stated, done / SAMPLE_BYTES / RATE) > most_hours * 3600:
                    raise UnreadableFileError(
                        f"The recording is longer than the limit of {most_hours} hours.",
                        "Cut it into parts.",
                    )
                if len(piece) > _PIECE_SECONDS * RATE * SAMPLE_BYTES:
                    going_on(0, _SECONDS_A_PIECE)
                    yield bytes(piece)
                    piece.clear()
    except av.FFmpegError as error:
        raise _damaged() from error
    if not decoder.has_decoded:
        raise _damaged()
    yield bytes(piece)
    return decoder.lost_seconds


def _damaged() -> UnreadableFileError:
    return UnreadableFileError("The recording is damaged or truncated.", "Download or export it again.")


class _Decoder:
    def __init__(self) -> None:
        self.has_decoded, self.lost_seconds = False, 0.0
        self._resampler: Any = None
        self._form: object = None

    def samples(self, container: Any) -> Iterator[bytes]:
        """A bad packet becomes silence, so that what follows it keeps its time."""
        import av

        for packet in container.demux(audio=0):
            try:
                frames = packet.decode()
            except av.FFmpegError:
                seconds = min(float((packet.duration or 0) * (packet.time_base or 0)), 1)
                self.lost_seconds += seconds
                yield bytes(SAMPLE_BYTES * round(max(seconds, 0) * RATE))
                continue
            for frame in frames:
                # Recordings that were joined may differ in these, and a resampler takes one form.
                if (form := (frame.format.name, frame.layout.name, frame.sample_rate)) != self._form:
                    yield from self._resampled(None)
                    self._form, self._resampler = form, av.AudioResampler("s16", "mono", RATE)
                self.has_decoded = True
                yield from self._resampled(frame)
        yield from self._resampled(None)

    def _resampled(self, frame: Any) -> Iterator[bytes]:
        """With no frame, what the resampler still holds."""
        for part in self._resampler.resample(frame) if self._resampler else ():
            yield bytes(part.planes[0])[: part.samples * SAMPLE_BYTES]
