"""How the decoder is asked for a question on one sentence of the course, and whether it is a good one."""

import re
from typing import NamedTuple

from studybot.answering.alignment import Quote
from studybot.answering.engine import Engine
from studybot.answering.prompt import DECLINE_WORD, NO, YES, Briefing, Worked
from studybot.text.cleaning import clean_text
from studybot.text.words import content_stems, names, stem
from studybot.types import Value

_QUESTION_TOKENS, _MOST_QUESTION_WORDS = 36, 22
_LEAST_WORTH, _LEAST_GOOD = 2.0, 1.0  # the decoder's log odds
_POINTS_AT_ITS_PAGE = re.compile(
    r"\b(?:this|these|those|here|mentioned|described|discussed|according to"
    r"|the (?:text|passage|fact|context|speaker|authors?|study|experiment|figure|table|example|given))\b",
    re.IGNORECASE,
)


class Kind(NamedTuple):
    order: str  # to the decoder
    in_fact: re.Pattern[str]  # words by which a sentence may have what it asks for
    in_question: re.Pattern[str]


def _kind(order: str, in_fact: str, in_question: str) -> Kind:
    return Kind(
        order, re.compile(rf"\b(?:{in_fact})\b", re.IGNORECASE), re.compile(in_question, re.IGNORECASE)
    )


WHY = _kind(
    "Ask why.",
    r"because|since|so that|in order to|due to|to (?:prevent|avoid|ensure|keep|make|allow)|allows|(?<=, )so",
    r"\bwhy\b",
)
HOW_THEY_DIFFER = _kind(
    "Ask how they differ.",
    r"whereas|(?<=, )while|unlike|in contrast|instead of|rather than|differs?",
    "differ",
)
WHAT_IF = _kind("Ask what happens if.", r"if|unless|otherwise|^when", r"\b(?:happens?|if)\b")
RECALL = _kind("Ask for its main point.", "", r"\b(?:wh(?:at|ich|o|en|ere|y)|how)\b")
REASONING = WHY, HOW_THEY_DIFFER, WHAT_IF


class Written(Value):
    question: str = ""  # empty if the sentence gave none that could be set
    cost: float = 0.2  # in questions: to pass a sentence over is quick


def _request(context: str, fact: str, kind: Kind) -> str:
    return f"Source: {context}\nFact: {fact}\n{kind.order}"


def request_for(fact: Quote, kind: Kind) -> str:
    return _request(fact.passage.context, fact.text, kind)


_WRITING = Briefing(
    "You write exam questions. Write one short question that the fact answers. The student sees only the "
    "question, so name what it is about, and don't give the answer away. If the fact is chat, an anecdote, "
    f"an aside or a scrap that teaches nothing, reply only: {DECLINE_WORD}",
    tuple(
        Worked(_request(context, fact, kind), question)
        for context, fact, kind, question in (
            (
                "Tides",
                "Neap tides are weak because the sun and moon pull apart.",
                WHY,
                "Why are neap tides weak?",
            ),
            ("Lecture 4", "I left that part out because we were short of time.", WHY, DECLINE_WORD),
            (
                "Cells › The nucleus",
                "The region that makes ribosomes is known as the nucleolus.",
                RECALL,
                "What is the nucleolus?",
            ),
            ("Cells", "Cells are a rich subject, with many important uses.", RECALL, DECLINE_WORD),
            (
                "The Ariel engine › Cooling",
                "If we slow the pump, the nozzle overheats.",
                WHAT_IF,
                "What happens if the Ariel engine's pump is slowed?",
            ),
            ("Field trip", "The next morning the warden found two more nests.", RECALL, DECLINE_WORD),
            (
                "Baking",
                "Yeast raises dough slowly, whereas soda acts at once.",
                HOW_THEY_DIFFER,
                "How do yeast and soda differ in raising dough?",
            ),
            ("Talk", "So if you look at the blue one, it sort of moves over.", WHAT_IF, DECLINE_WORD),
            (
                "The Ariel engine › Design",
                "We use 9 injectors, set in a ring.",
                RECALL,
                "How many injectors does the Ariel engine have?",
            ),
        )
    ),
)


def _card(question: str, answer: str) -> str:
    return f"Front: {question}\nBack: {answer}"


_REVIEWING = Briefing(
    "Is this a good flashcard? Its front must be clear by itself, and its back must answer it with something "
    "definite that is worth learning. Reply Yes or No.",
    tuple(
        Worked(_card(question, answer), verdict)
        for question, answer, verdict in (
            ("Why are neap tides weak?", "The sun and moon pull apart.", YES),
            ("What happens if the value is changed?", "The second one gets bigger.", NO),
            ("Why is yeast used in baking?", "Yeast is used because it is useful for baking.", NO),
            ("How many injectors does the Ariel engine have?", "It has 9 injectors.", YES),
            ("What did the warden find?", "The warden found two more nests.", NO),
            ("How do rye and wheat differ?", "Rye is grown in the north.", NO),
            ("What does bile do?", "Bile breaks up fats in the gut.", YES),
        )
    ),
)


def written(engine: Engine, fact: Quote, kind: Kind) -> Written:
    reading, request = engine.read(_WRITING), request_for(fact, kind)
    if reading.readiness(request).log_odds < _LEAST_WORTH:
        return Written()
    question = " ".join(clean_text(" ".join(reading.free_lines(request, _QUESTION_TOKENS))).split())
    return Written(question=question if _is_fit(question, fact, kind) else "", cost=1)


def _is_fit(question: str, fact: Quote, kind: Kind) -> bool:
    is_one_question = (
        question.find("?") == len(question) - 1 and len(question.split()) <= _MOST_QUESTION_WORDS
    )
    # Any other name is from the decoder's memory, or from its worked examples.
    known = content_stems(f"{fact.passage.context}\n{fact.passage.text}")
    has_its_names = {*map(stem, names(question))} <= {*known}
    is_of_its_kind = bool(kind.in_question.search(question))
    return is_one_question and has_its_names and is_of_its_kind and not _POINTS_AT_ITS_PAGE.search(question)


def is_worth_setting(engine: Engine, question: str, answer: str) -> bool:
    return engine.read(_REVIEWING).opinion(_card(question, answer)).log_odds >= _LEAST_GOOD
