import io
import subprocess
import sys
import threading
import wave

import av
import numpy as np
import pytest

from studybot.errors import ModelError, UnreadableFileError
from studybot.readers import load_file
from studybot.runtime import turns
from tests.programs import program

WHISPER = "openai/whisper-tiny"


def write_wave(path, frames, rate):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(frames)
    return path


def test_speech_is_placed_in_time_and_silence_gives_no_words(tmp_path):
    program("espeak-ng")
    said = "The moon pulls on the water, and the water follows the moon."
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", "said.wav", said], check=True)
    with wave.open("said.wav") as file:
        rate, speech = file.getframerate(), file.readframes(file.getnframes())
    recording = write_wave(tmp_path / "lecture.wav", bytes(2 * rate * 60) + speech, rate)
    blocks = load_file(recording).read(WHISPER).blocks
    assert "water" in " ".join(block.text for block in blocks)
    assert 60 - 30 <= blocks[0].location.seconds <= 61


def test_refusals(tmp_path, monkeypatch):
    silent = load_file(write_wave(tmp_path / "silent.wav", bytes(64_000), 16_000))
    with pytest.raises(UnreadableFileError, match="No speech"):
        silent.read(WHISPER)
    (tmp_path / "cut.mp3").write_bytes(b"ID3\x04\x00")
    with pytest.raises(UnreadableFileError, match="damaged"):
        load_file(tmp_path / "cut.mp3").read(WHISPER)
    monkeypatch.setattr("studybot.readers.speech.recordings.MAX_HOURS", 1 / 3600)
    with pytest.raises(UnreadableFileError, match="longer than"):
        silent.read(WHISPER)
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ModelError, match=r"\[recordings\]"):
        silent.read(WHISPER)


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path):
    plain = write_wave(tmp_path / "plain.wav", bytes(64_000), 16_000).read_bytes()
    title = b"LIST\x10\0\0\0INFOINAM\x04\0\0\0\xe9t\xe9\0"
    size = (len(plain) + len(title) - 8).to_bytes(4, "little")
    (tmp_path / "titled.wav").write_bytes(b"RIFF" + size + plain[8:36] + title + plain[36:])
    with pytest.raises(UnreadableFileError, match="No speech"):
        load_file(tmp_path / "titled.wav").read(WHISPER)


def test_whisper_loads_and_runs_in_the_models_turn(tmp_path, monkeypatch):
    holders = []

    class Whisper:
        def __init__(self, *_):
            holders.append([*turns._line.threads])

        def transcribe(self, _):
            holders.append([*turns._line.threads])
            return [(0.0, "Bees dance.")]

    monkeypatch.setattr("studybot.readers.speech.recordings._whisper", Whisper)
    load_file(write_wave(tmp_path / "loud.wav", b"\0\x40" * 16_000 * 40, 16_000)).read(str(tmp_path))
    assert holders == [[threading.get_ident()]] * 4


def mp3_tone(seconds, rate):
    file = io.BytesIO()
    with av.open(file, "w", "mp3") as container:
        stream = container.add_stream("mp3", rate, layout="mono")
        tone = np.sin(np.arange(seconds * rate, dtype=np.float32) / 9)[None] / 2
        frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@pytest.mark.parametrize(("second_rate", "padding"), [(44_100, 0), (22_050, 0), (44_100, 5000)])
def test_recordings_that_were_joined_or_padded_are_heard_whole(tmp_path, monkeypatch, second_rate, padding):
    monkeypatch.setattr(
        "studybot.readers.speech.recordings._transcribe",
        lambda samples, *_: [(0.0, f"{len(samples) / 16_000:.0f} seconds")],
    )
    (tmp_path / "joined.mp3").write_bytes(mp3_tone(2, 44_100) + mp3_tone(3, second_rate) + bytes(padding))
    assert [block.text for block in load_file(tmp_path / "joined.mp3").read().blocks] == ["5 seconds"]
