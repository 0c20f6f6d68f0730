"""Who is served next, and how long each will wait. Visitors take turns, however much one of them sends."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Generic, NamedTuple, TypeVar

_MOST_IN_HAND = 2  # of one visitor's: turns that run together slow each other
_LEAST_TIMED, _MOST_TIMED = 3, 20  # the latest turns, whose mean is taken for the next


@dataclass(eq=False)
class Ticket:
    visitor: Hashable
    kind: str  # each is timed apart
    turns: int  # that it is still to begin
    is_trusted: bool = False  # its visitor has no rate limit


class Place(NamedTuple):
    number: int  # 1 is next
    seconds: float  # that the work ahead of it should take


Held = TypeVar("Held", bound=Ticket)


class FairLine(Generic[Held]):
    """It runs nothing and holds no lock. `guess` is a turn's seconds until some have been measured."""

    def __init__(self, workers: int, guess: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._workers, self._clock, self._counted_until = workers, clock, clock()
        self._guess = guess
        self._timed: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_MOST_TIMED))
        self._waiting: dict[Hashable, deque[Held]] = {}  # the visitor whose turn is next comes first
        self._running: dict[Held, float] = {}  # each with its share of the time since its turn began

    def __len__(self) -> int:
        return len(self._running) + sum(map(len, self._waiting.values()))

    def join(self, ticket: Held) -> None:
        self._waiting.setdefault(ticket.visitor, deque()).append(ticket)

    def leave(self, ticket: Held) -> bool:
        """False if it wasn't waiting."""
        own = self._waiting.get(ticket.visitor)
        if not own or ticket not in own:
            return False
        own.remove(ticket)
        if not own:
            del self._waiting[ticket.visitor]
        return True

    def next_up(self) -> Held | None:
        """The one that may begin now, if any."""
        if len(self._running) >= self._workers:
            return None
        in_hand = Counter(ticket.visitor for ticket in self._running)
        firsts = (own[0] for own in self._waiting.values())
        return next((first for first in firsts if in_hand[first.visitor] < self._most_for(first)), None)

    def begin(self, ticket: Held) -> None:
        self._share_out_time()
        self.leave(ticket)
        self._send_to_the_back(ticket.visitor)
        self._running[ticket] = 0
        ticket.turns -= 1

    def end_turn(self, ticket: Held, was_whole: bool) -> None:
        """One that has turns left waits for the next. A turn that was cut short is no measure of others."""
        self._share_out_time()
        spent = self._running.pop(ticket)
        if was_whole:
            self._timed[ticket.kind].append(spent)
        if ticket.turns:
            self._waiting.setdefault(ticket.visitor, deque()).appendleft(ticket)
        self._send_to_the_back(ticket.visitor)

    def places(self) -> dict[Held, Place]:
        self._share_out_time()
        seconds = sum(max(0, self._expected(one) - spent) for one, spent in self._running.items())
        places: dict[Held, Place] = {}
        for number, ticket in enumerate(self._turns_to_come(), start=1):
            if ticket not in self._running:
                places.setdefault(ticket, Place(number, seconds))
            seconds += self._expected(ticket)
        return places

    def _most_for(self, ticket: Held) -> int:
        all_but_one = max(1, self._workers - 1)  # so that one visitor alone keeps nobody from beginning
        return all_but_one if ticket.is_trusted else min(all_but_one, _MOST_IN_HAND)

    def _expected(self, ticket: Held) -> float:
        timed = self._timed[ticket.kind]
        guesses = max(0, _LEAST_TIMED - len(timed))
        return (sum(timed) + guesses * self._guess) / (len(timed) + guesses)

    def _turns_to_come(self) -> Iterator[Held]:
        """Round by round, with those who are being served last in each."""
        turns: dict[Hashable, list[Held]] = {who: [] for who in self._waiting}
        for ticket in self._running:
            turns[ticket.visitor] = turns.pop(ticket.visitor, []) + [ticket] * ticket.turns
        for who, own in self._waiting.items():
            turns[who] += [ticket for ticket in own for _ in range(ticket.turns)]
        return (ticket for one_round in zip_longest(*turns.values()) for ticket in one_round if ticket)

    def _send_to_the_back(self, visitor: Hashable) -> None:
        if visitor in self._waiting:
            self._waiting[visitor] = self._waiting.pop(visitor)

    def _share_out_time(self) -> None:
        """Turns that run together share the machine, so the sum of their shares is what a crowd waits."""
        then, self._counted_until = self._counted_until, self._clock()
        for ticket in self._running:
            self._running[ticket] += (self._counted_until - then) / len(self._running)
