"""Compares four ways to answer: quoting by the reranker or the picker, and the decoder untrained or trained.

    python benchmarks/answers.py COURSE QUESTIONS.jsonl [--index DIR] [--save DIR]

The first table applies the default strictness.
The second lets each baseline answer its surest questions, as many as the trained decoder answered.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from studybot import Answer, Assistant
from studybot.answering.answerer import DECLINE_TEXT
from studybot.answering.citing import CitedAnswer
from studybot.answering.confidence import Calibration, Signals
from studybot.answering.focus import MOST_PASSAGES, rank_sentences
from studybot.databases.choosing import INDEX_FILE
from studybot.engine import Engine
from studybot.evaluation.examining import examine
from studybot.evaluation.questions import Question, read_questions
from studybot.evaluation.scoring import Outcome, tally
from studybot.jsonl import write_records
from studybot.search.store import Store
from studybot.settings import load_settings
from studybot.types import Passage

DECLINED = Answer(status="declined", answer=DECLINE_TEXT)


def quoting(index: Path, keys: list[Question], with_picker: bool) -> Iterator[Outcome]:
    """The two best sentences, by the reranker or by our picker."""
    engine = Engine(load_settings(index=index), Store.in_file(index / INDEX_FILE))

    def reranked(question: str, passages: list[Passage]) -> list[list[float]]:
        texts = ([f"{passage.context}\n{s.text}" for s in passage.sentences] for passage in passages)
        return [engine.searcher.reranker.scores(question, group) for group in texts]

    for key in keys:
        hits, answer = engine.searcher.search(key.question, MOST_PASSAGES), CitedAnswer()
        picks = rank_sentences(key.question, hits, engine.sentence_scores if with_picker else reranked)
        for pick in picks[:2]:
            answer.add_verbatim(pick.quote)
        relevance = picks[0].score if with_picker else hits[0].score
        confidence = Calibration().confidence(Signals(0, relevance, 0, 0))
        yield Outcome(key=key, answer=answer.finish(), confidence=confidence, fell_back=True)


def answer_all(writer: str, index: Path, keys: list[Question], strictness: float) -> list[Outcome]:
    if writer in ("quote", "picker"):
        return list(quoting(index, keys, with_picker=writer == "picker"))
    settings = load_settings(
        index=index, strictness=strictness, adapter="none" if writer == "untrained" else None
    )
    return examine(settings, keys, lambda _, share: print(f"{writer} {share:.0%}", end="\r", file=sys.stderr))


def nth_confidence(outcomes: list[Outcome], count: int) -> float:
    return sorted((outcome.confidence for outcome in outcomes), reverse=True)[count - 1]


def print_row(writer: str, outcomes: list[Outcome], least_confidence: float) -> None:
    scores = tally(
        [
            o if o.confidence >= least_confidence else o.model_copy(update={"answer": DECLINED})
            for o in outcomes
        ]
    )
    answered = scores.correct + scores.wrong
    print(
        f"{writer:<10} correct {scores.correct}/{scores.answerable}, "
        f"declined {scores.declined}/{scores.unanswerable}, "
        f"wrong {scores.wrong}, evidence cited {scores.evidence_cited}, "
        f"of {answered} answers {scores.own_words} in own words and {scores.fell_back} fell back"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("course", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--index", type=Path, help="keep the index here between runs")
    parser.add_argument("--save", type=Path, help="a folder for every answer, to read afterwards")
    arguments = parser.parse_args()
    keys = read_questions(arguments.questions)
    with tempfile.TemporaryDirectory() as scratch:
        index = arguments.index or Path(scratch)
        Assistant(index).index(arguments.course)
        usual = load_settings().strictness
        results = {
            writer: answer_all(writer, index, keys, usual) for writer in ("trained", "quote", "picker")
        }
        answered = sum(outcome.answered for outcome in results["trained"])
        # The untrained decoder is as sure as the picker, and slow, so it writes no more than is needed.
        least = min(usual, nth_confidence(results["picker"], answered))
        results["untrained"] = answer_all("untrained", index, keys, least)
    print("At the default strictness:")
    for writer, outcomes in results.items():
        print_row(writer, outcomes, usual)
    print("Answering as many as the trained decoder:")
    for writer, outcomes in results.items():
        print_row(writer, outcomes, nth_confidence(outcomes, answered))
    if arguments.save:
        arguments.save.mkdir(parents=True, exist_ok=True)
        for writer, outcomes in results.items():
            write_records(arguments.save / f"{writer}.jsonl", outcomes)


if __name__ == "__main__":
    main()
