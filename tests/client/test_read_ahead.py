import threading

from studybot import StudybotError
from studybot.client.read_ahead import ReadAhead
from tests.scripted import ScriptedWriter


def test_only_the_newest_whole_words_are_read_and_nothing_after_enter():
    read, began, may_end = [], threading.Semaphore(0), threading.Semaphore(0)

    def reading(text):
        read.append(text)
        began.release()
        may_end.acquire(timeout=30)
        raise StudybotError("The index is busy.", "Wait.")

    ahead, question = ReadAhead(reading), "Why do oak gates rot so fast in canals"
    for end in range(len("Why do oak gates ") + 1):
        ahead.typed(question[:end])
    assert began.acquire(timeout=30)
    for end in range(len("Why do oak gates "), len(question) + 1):
        ahead.typed(question[:end])
    may_end.release()
    assert began.acquire(timeout=30)
    ahead.typed(f"{question}?")
    ahead.typed("")
    may_end.release()
    ahead.wait()
    assert read == ["Why do oak gates", "Why do oak gates rot so fast"]


def test_what_is_read_ahead_is_the_answers_first_reading(course):
    writer = ScriptedWriter()
    assistant = writer.assistant()
    assistant.index(course({"a.md": "Oak gates rot.", "b.md": "Gates swing.", "c.md": "Herons nest."}))
    assistant.read_ahead("Why do oak gates")
    assert (len(writer.readings), writer.requests) == (1, [])
    assistant.ask("Why do oak gates rot?")
    assert writer.readings[0] == writer.readings[1] == "Oak gates rot. Gates swing."
