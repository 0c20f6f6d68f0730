"""Writes public data that training never saw as course folders, each with a question file beside it.

    python benchmarks/public_courses.py SETS OUT

covid           COVID-QA's papers less five; questions on those five must be declined
squad           six SQuAD articles, with a sample of their questions
squad-removed   the same, less the paragraphs that those questions were asked about
"""

import random
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from studybot.evaluation.questions import Evidence, Question, phrase_pattern
from studybot.readers.jsonl import write_records
from studybot.text.words import squash
from studybot.training.courses import public_sets

COVID_ANSWERABLE, COVID_UNANSWERABLE, COVID_LEFT_OUT = 45, 15, 5
COVID_MOST_KEY_WORDS = 12  # an answer must hold the key word for word, which is unfair to ask of a long one
SQUAD_QUESTIONS = 80


def write_course(folder: Path, documents: Iterable[str], questions: list[Question]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(documents):
        (folder / f"{number}.md").write_text(text, encoding="utf-8")
    write_records(folder.with_suffix(".jsonl"), questions)


def key_for(question: str, spans: list[str]) -> Question:
    pattern = "|".join(phrase_pattern(span) for span in spans)
    return Question(
        question=question.strip(), answer=spans[0], must=[pattern], evidence=[Evidence(phrase=spans[0])]
    )


def unanswerable(keys: list[Question]) -> list[Question]:
    return [Question(question=key.question, answer=None) for key in keys]


def covid(sets: Path, out: Path, rng: random.Random) -> None:
    papers = [article["paragraphs"][0] for article in public_sets.load(sets, "covidqa.json")["data"]]
    rng.shuffle(papers)
    kept, left_out = papers[COVID_LEFT_OUT:], papers[:COVID_LEFT_OUT]

    def sample(group: list[dict[str, Any]], count: int) -> list[Question]:
        keys = [
            key_for(asked["question"], [asked["answers"][0]["text"]])
            for paper in group
            for asked in paper["qas"]
        ]
        short = [key for key in keys if 0 < len(str(key.answer).split()) <= COVID_MOST_KEY_WORDS]
        return rng.sample(short, count)

    questions = sample(kept, COVID_ANSWERABLE) + unanswerable(sample(left_out, COVID_UNANSWERABLE))
    write_course(out / "covid", (f"# {paper['context']}" for paper in kept), questions)


def squad(sets: Path, out: Path, rng: random.Random) -> None:
    articles = dict(list(public_sets.squad_articles(sets).items())[public_sets.TEST_ARTICLES])
    chosen = rng.sample(
        [paragraph for paragraphs in articles.values() for paragraph in paragraphs], SQUAD_QUESTIONS
    )
    asked = [
        rng.choice([q for q in paragraph["qas"] if squash(q["answers"][0]["text"])]) for paragraph in chosen
    ]
    keys = [key_for(q["question"], [answer["text"] for answer in q["answers"]]) for q in asked]
    for name, removed, questions in (("squad", [], keys), ("squad-removed", chosen, unanswerable(keys))):
        documents = (
            "\n\n".join([f"# {title}", *(p["context"] for p in paragraphs if p not in removed)])
            for title, paragraphs in articles.items()
        )
        write_course(out / name, documents, questions)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    for write in (covid, squad):
        write(Path(sys.argv[1]), Path(sys.argv[2]), random.Random(0))
