"""Talks to the assistant on a thread of its own, and reports back in messages."""

import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

from studybot.client import Client
from studybot.errors import StudybotError
from studybot.types import AnswerEvent, IndexReport

if TYPE_CHECKING:
    from studybot.assistant import Assistant


@dataclass
class Loaded(Message):
    summary: str


@dataclass
class Started(Message):
    ticket: int


@dataclass
class Progressed(Message):
    ticket: int
    event: AnswerEvent


@dataclass
class Failed(Message):
    ticket: int | None  # None if loading failed
    error: StudybotError


@dataclass
class Reindexed(Message):
    news: IndexReport | StudybotError


@dataclass
class Crashed(Message):
    error: Exception


class AssistantWorker:
    """Loads the models, then answers questions in the order that they were sent."""

    def __init__(
        self, client: Client, post: Callable[[Message], object], watched: "Assistant | None" = None
    ) -> None:
        self._client, self._post = client, post
        self._questions: queue.SimpleQueue[tuple[int, str] | None] = queue.SimpleQueue()
        self._stopping = threading.Event()
        self._threads = [threading.Thread(target=self._run, name="assistant", daemon=True)]
        if watched:
            self._threads.append(
                threading.Thread(target=self._watch, args=[watched], name="watcher", daemon=True)
            )

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def ask(self, ticket: int, question: str) -> None:
        self._questions.put((ticket, question))

    def stop(self) -> None:
        self._stopping.set()
        self._questions.put(None)

    def has_stopped(self, patience_seconds: float) -> bool:
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(patience_seconds)
        return not any(thread.is_alive() for thread in self._threads)

    def _watch(self, assistant: "Assistant") -> None:
        from studybot.indexing.watching import watch

        def tell(news: IndexReport | StudybotError) -> None:
            self._post(Reindexed(news))

        try:
            watch(assistant, tell, self._stopping)
        except Exception as error:  # noqa: BLE001 - raised again by the app
            self._post(Crashed(error))

    def _run(self) -> None:
        try:
            loaded = self._load(None)
            while not self._stopping.is_set() and (asked := self._questions.get()):
                # The user may have put the cause right since the last try.
                if loaded := loaded or self._load(asked[0]):
                    self._answer(*asked)
        except Exception as error:  # noqa: BLE001 - raised again by the app, which would otherwise wait for ever
            self._post(Crashed(error))

    def _load(self, ticket: int | None) -> bool:
        try:
            self._post(Loaded(self._client.load()))
        except StudybotError as error:
            self._post(Failed(ticket, error))
            return False
        return True

    def _answer(self, ticket: int, question: str) -> None:
        self._post(Started(ticket))
        try:
            for event in self._client.stream(question):
                if self._stopping.is_set():
                    return
                self._post(Progressed(ticket, event))
        except StudybotError as error:
            self._post(Failed(ticket, error))
