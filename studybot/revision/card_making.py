"""Makes cards from a quiz's questions, each of which Studybot has answered and checked."""

from collections.abc import Callable, Iterator, Sequence

from studybot.revision.cards import EVERYTHING, Card, Deck, Scope
from studybot.types import QuizQuestion

DEFAULT_COUNT = 20
_AT_ONCE = 30  # the most that a quiz sets
_MOST_STRAYS = 3  # a quiz sets what names its topic first, so cards that don't are a sign that it has no more

# As `Client.quiz`: from a count, a topic, sources, whether only highlights, and the questions to leave out.
SetsQuiz = Callable[[int, str, Sequence[str], bool, Sequence[str]], Iterator[QuizQuestion]]


def new_cards(deck: Deck, quiz: SetsQuiz, count: int, scope: Scope = EVERYTHING) -> Iterator[Card]:
    """Until the scope has `count` cards, or the course gives no more. Each is saved before it is given."""
    seen, strays = dict.fromkeys(deck.questions()), 0
    while (room := count - len(deck.cards(scope))) > 0:
        known = len(seen)
        for item in quiz(min(room, _AT_ONCE), scope.topic, scope.sources, False, [*seen]):
            seen[item.question] = None
            if card := deck.add(item):
                if card in deck.cards(scope):
                    yield card
                elif (strays := strays + 1) == _MOST_STRAYS:
                    return
        if len(seen) == known:
            return
