"""How the decoder is asked for a question on one sentence of the course."""

import re
from typing import NamedTuple

from studybot.answering.alignment import Quote
from studybot.answering.engine import Engine
from studybot.answering.prompt import DECLINE_WORD, Briefing, Worked
from studybot.revision.sections import without_numbering
from studybot.text.cleaning import clean_text
from studybot.text.words import content_stems, names, stem
from studybot.types import Value

_QUESTION_TOKENS, _MOST_QUESTION_WORDS = 36, 22
# The decoder's log odds against declining. They tell chat from teaching, but not one fact from a better one.
_LEAST_WORTH, _LEAST_WORTH_SPOKEN = -0.5, 3.0
_LEAST_LEFT = 0.25  # the share of a sentence's words that its question must not give away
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
    r"because|since|so that|in order to|due to|to (?:prevent|avoid|ensure|keep|make|allow)|allows"
    r"|(?<=, )so|therefore|^to",
    r"\bwhy\b",
)
HOW_THEY_DIFFER = _kind(
    "Ask how they differ.",
    r"whereas|while|except|unlike|in contrast|instead of|than|differs?",
    "differ|compare",
)
WHAT_IF = _kind("Ask what happens if.", r"if|unless|otherwise|when", r"\b(?:happens?|if)\b")
RECALL = _kind("Ask briefly.", "", r"\b(?:wh(?:at|ich|o|en|ere|y)|how)\b")
REASONING = WHY, HOW_THEY_DIFFER, WHAT_IF


class Written(Value):
    question: str = ""  # empty if the sentence gave none that could be set
    cost: float = 0.2  # in questions: to pass a sentence over is quick


def _request(context: str, fact: str, kind: Kind) -> str:
    return f"Source: {context}\n" * bool(context) + f"Fact: {fact}\n{kind.order}"


def request_for(fact: Quote, kind: Kind) -> str:
    context = " › ".join(map(without_numbering, fact.passage.context.split(" › ")))
    return _request(context, fact.text, kind)


_WRITING = Briefing(
    "You write exam questions. Write one question, of at most 12 words, that the fact answers. The student "
    "sees only the question, so name what it is about, and don't give the answer away. If the fact is "
    f"chat, an anecdote, an aside or a scrap that teaches nothing, reply only: {DECLINE_WORD}",
    tuple(
        Worked(_request(context, fact, kind), question)
        for context, fact, kind, question in (
            (
                "",
                "Neap tides are weak because the sun and moon pull apart.",
                WHY,
                "Why are neap tides weak?",
            ),
            ("Lecture 4", "I left that part out because we were short of time.", WHY, DECLINE_WORD),
            (
                "",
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
            (
                "",
                "We line the kiln with brick, since steel would warp.",
                WHY,
                "Why is the kiln lined with brick?",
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


def written(engine: Engine, fact: Quote, kind: Kind) -> Written:
    reading, request = engine.read(_WRITING), request_for(fact, kind)
    least = _LEAST_WORTH_SPOKEN if fact.sentences[0].kind == "speech" else _LEAST_WORTH
    if not fact.sentences[-1].highlighted and reading.readiness(request).log_odds < least:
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
    stated, asked = {*content_stems(fact.text)}, {*content_stems(question)}
    leaves_an_answer = len(stated - asked) >= _LEAST_LEFT * len(stated)
    # The loop checks the answer, but not what the question takes for granted.
    invents_a_comparison = " than " in question and " than " not in fact.text
    is_sound = has_its_names and leaves_an_answer and not invents_a_comparison
    is_clear = is_one_question and not _POINTS_AT_ITS_PAGE.search(question)
    return is_sound and is_clear and bool(kind.in_question.search(question))
