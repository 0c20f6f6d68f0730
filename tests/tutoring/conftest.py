import pytest

from tests.scripted import ScriptedWriter

LOCKS = """# Canal locks

## Passing through

A boat first enters the lock chamber through the lower gates.
The keeper then opens the paddles to let water in.
Once the levels match, the upper gates swing open for the boat.

## Upkeep

The oak gates of a lock are replaced every 25 years because they rot.
"""
TALK = """WEBVTT

00:01:00.000 --> 00:01:20.000
<v Okafor>Dredging keeps the channel deep enough for the ferries. A harbour silts up within a few winters.

00:01:20.000 --> 00:01:30.000
<v Lindgren>Dredging destroys the oyster beds along the whole estuary.

00:01:30.000 --> 00:01:50.000
<v Okafor>The spoil from dredging is dumped beyond the outer bar.
"""


@pytest.fixture
def writer(tokenizer):
    return ScriptedWriter(tokenizer)


@pytest.fixture
def tutor(writer, course):
    assistant = writer.assistant()
    assistant.index(course({"locks.md": LOCKS, "4Tides1Moon-harbours.vtt": TALK}))
    return assistant
