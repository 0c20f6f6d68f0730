import pytest

from studybot.indexing.transcripts import transcribed_recordings

TIMED = "[00:00] The moon pulls on the sea.\n[00:05] So the water rises."


@pytest.mark.parametrize(
    ("recording", "beside", "text", "is_paired"),
    [
        ("talk.mp4", "talk.transcript.vtt", "WEBVTT", True),
        ("talk.ab.mp4", "talk.ab.srt", "", True),
        ("GMT1_Recording_gallery_1280x720.mp4", "GMT1_Recording.transcript.vtt", "WEBVTT", True),
        ("talk.m4a", "talk.txt", TIMED, True),
        ("talk.m4a", "talk.txt", "Read chapter two before you listen.", False),
        ("talk.m4a", "talk.txt", "0:00 Intro\n12:00 Spring tides\n31:00 Neap tides", False),
        ("talk.m4a", "talk.txt", "", False),
        ("talk 2.m4a", "talk.txt", TIMED, False),
    ],
)
def test_a_recording_is_paired_with_its_words_alone(tmp_path, recording, beside, text, is_paired):
    (tmp_path / beside).write_text(text)
    files = {f"week/{name}": tmp_path / name for name in (recording, beside)}
    assert transcribed_recordings(files) == ({f"week/{recording}": beside} if is_paired else {})
