"""Reads the public question-answering sets as courses. docs/model-card.md credits them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from studybot.errors import InputError
from studybot.evaluation.questions import Evidence, Question, phrase_pattern
from studybot.text.sentences import leans_back, split_sentences
from studybot.text.words import squash
from studybot.training.courses.course import TrainingCourse
from studybot.types import Block, Document, Location

SQUAD1, SQUAD2 = "squad1_train_44_articles.json", "squad2_train_10_articles.json"
# SQuAD's articles by their place in the file. The last group is for measuring, and training never reads it.
TRAINING_ARTICLES, VALIDATION_ARTICLES, TEST_ARTICLES = slice(0, 34), slice(34, 38), slice(38, 44)
TRAINING_CLAPNQ, VALIDATION_CLAPNQ = slice(-40), slice(-40, None)
_MOST_ANSWER_WORDS = 70
_REFERENCE_MARK = re.compile(r"\s*\[(?:[\d, ]+|[a-z]|citation needed|note \d+)\]")


def load(folder: Path, name: str) -> Any:
    try:
        text = (folder / name).read_text(encoding="utf-8")
        return json.loads(text) if name.endswith(".json") else [json.loads(x) for x in text.split("\n") if x]
    except (OSError, ValueError) as error:
        raise InputError(
            f"Can't read {name} in {folder} ({error}).", "docs/training.md lists the files that it must hold."
        ) from error


def _document(title: str | None, paragraphs: Iterable[str], heading: str | None = None) -> Document:
    blocks = [Block(text=" ".join(text.split()), location=Location(heading=heading)) for text in paragraphs]
    return Document(title=title, blocks=[block for block in blocks if block.text])


def _detokenised(text: str) -> str:
    text = re.sub(r"`` ?| ?''", '"', text).replace(" -- ", " – ").replace(" - ", "-")
    return re.sub(r"(?<=[($]) | (?=[,.;:?!%)]|'s\b|n't\b)", "", text)


def _unanswerable(question: str) -> Question:
    return Question(question=question.strip(), answer=None, kind="neartopic")


def _answered(
    question: str, sentences: list[str], answer: str | None = None, span: str | None = None
) -> Question:
    """Where a set has no written answer, the evidence itself is the answer."""
    return Question(
        question=question.strip(),
        answer=_REFERENCE_MARK.sub("", answer or " ".join(sentences)),
        must=[phrase_pattern(span)] if span else [],
        evidence=[Evidence(phrase=sentence) for sentence in sentences],
    )


def _around(paragraph: str, start: int, end: int) -> list[str]:
    """The sentences that hold a span, and the one before if they make no sense without it."""
    sentences, at, held = split_sentences(paragraph), 0, []
    for number, sentence in enumerate(sentences):
        at = paragraph.index(sentence, at)
        if at < end and start < at + len(sentence):
            held.append(number)
        at += len(sentence)
    if not held:
        return []
    chosen, widened = sentences[held[0] : held[-1] + 1], sentences[max(0, held[0] - 1) : held[-1] + 1]
    return widened if leans_back(chosen[0]) and len(" ".join(widened).split()) <= 60 else chosen


def _course(origin: str, documents: list[Document], questions: list[Question]) -> TrainingCourse:
    usable = [
        question
        for question in questions
        if question.answer is None
        or (
            0 < len(split_sentences(question.answer)) <= 3
            and len(question.answer.split()) <= _MOST_ANSWER_WORDS
        )
    ]
    return TrainingCourse(
        origin, {f"{number}.txt": document for number, document in enumerate(documents)}, usable
    )


def squad_articles(folder: Path, name: str = SQUAD1) -> dict[str, list[Any]]:
    return {
        unquote(article["title"]).replace("_", " "): article["paragraphs"]
        for article in load(folder, name)["data"]
    }


def squad_questions(paragraph: Any) -> list[Question]:
    questions = []
    for asked in paragraph["qas"]:
        if not asked["answers"]:
            questions.append(_unanswerable(asked["question"]))
        elif squash(span := asked["answers"][0]["text"]):
            start = asked["answers"][0]["answer_start"]
            sentences = _around(paragraph["context"], start, start + len(span))
            questions.append(_answered(asked["question"], sentences, span=span))
    return questions


def squad_course(title: str, paragraphs: list[Any], origin: str = "squad") -> TrainingCourse:
    questions = [question for paragraph in paragraphs for question in squad_questions(paragraph)]
    return _course(origin, [_document(title, (paragraph["context"] for paragraph in paragraphs))], questions)


def qasper_course(papers: list[Any]) -> TrainingCourse:
    def plain(text: str) -> str:
        return re.sub(r"(?:TAB|FIG|SEC|U)REF(\d+)", r"\1", re.sub(r"BIBREF(\d+)", r"[\1]", text))

    documents, questions = [], []
    for paper in papers:
        evidence = [
            plain(text) for asked in paper["qas"] for text in asked["evidence"] if "FLOAT SEL" not in text
        ]
        documents.append(_document(paper["title"], dict.fromkeys(evidence)))
        for asked in paper["qas"]:
            spans = next((answer for answer in asked["answer"] if isinstance(answer, list) and answer), [])
            sentences: dict[str, None] = {}
            for span in (plain(span).strip() for span in spans):
                paragraph = next((text for text in map(plain, asked["evidence"]) if span in text), "")
                start = paragraph.find(span)
                sentences |= dict.fromkeys(_around(paragraph, start, start + len(span)))
            if sentences:
                questions.append(_answered(asked["question"], list(sentences), span=plain(spans[0])))
    return _course("qasper", documents, questions)


def clapnq_course(items: list[Any]) -> TrainingCourse:
    documents, questions = [], []
    for item in items:
        passage, output = item["passages"][0], item["output"][0]
        documents.append(_document(passage["title"], [_detokenised(passage["text"])]))
        if not output["answer"]:
            questions.append(_unanswerable(item["input"]))
        elif selected := [_detokenised(sentence) for sentence in output["selected_sentences"]]:
            questions.append(
                _answered(item["input"], selected, _detokenised(" ".join(output["answer"].split())))
            )
    return _course("clapnq", documents, questions)


def qed_course(items: list[Any]) -> TrainingCourse:
    documents, questions = [], []
    for item in items:
        documents.append(_document(item["title_text"], [_detokenised(item["paragraph_text"])]))
        if selected := item["annotation"].get("selected_sentence"):
            questions.append(_answered(item["question_text"], [_detokenised(selected["string"]).strip()]))
    return _course("qed", documents, questions)


def selqa_course(items: list[Any], sections: int | None) -> TrainingCourse:
    """The sections with the most questions, which share their passages best."""
    by_section = defaultdict(list)
    for item in items:
        by_section[item["article"], item["section"]].append(item)
    documents, questions = [], []
    for (article, section), asked in sorted(by_section.items(), key=lambda entry: -len(entry[1]))[:sections]:
        documents.append(_document(article, [" ".join(asked[0]["candidates"])], heading=section))
        questions += [_answered(q["question"], [q["candidates"][at] for at in q["answers"]]) for q in asked]
    return _course("selqa", documents, questions)
