"""The recipe: which courses go into the training and validation files, and how much of each."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch

from studybot.answering.decoder_choice import DEFAULT_BASE
from studybot.errors import InputError
from studybot.hub import DEFAULT_EMBEDDER, model_folder
from studybot.jsonl import write_records
from studybot.model.tokenizer import Tokenizer
from studybot.search.encoders import Embedder, Reranker
from studybot.search.store import Store
from studybot.training import public_sets
from studybot.training.composing import Composer
from studybot.training.courses import Course, written_courses
from studybot.training.examples import TRAIN_FILE, VALIDATION_FILE, Example
from studybot.training.perturbing import perturbed

# SQuAD's articles by their place in the file. The last group is for measuring, and nothing here reads it.
TRAINING_ARTICLES, VALIDATION_ARTICLES, TEST_ARTICLES = slice(0, 34), slice(34, 38), slice(38, 44)
_PARAGRAPHS_PER_ARTICLE = 7
_VALIDATION_QUESTIONS = 16  # from each public course, asked once with their evidence and once without


def build_examples(
    sets: Path,
    out: Path,
    reranker_name: str,
    device: torch.device,
    seed: int,
    progress: Callable[[str, float], None],
) -> tuple[list[Example], list[Example]]:
    rng = random.Random(seed)
    try:
        for_training, for_validation = _training_courses(sets), _validation_courses(sets)
    except (KeyError, TypeError, IndexError) as error:
        raise InputError(
            f"A file in {sets} isn't laid out as expected ({error!r}).",
            "docs/training.md describes each one.",
        ) from error
    out.mkdir(parents=True, exist_ok=True)
    embedder, reranker = Embedder(DEFAULT_EMBEDDER, device), Reranker(reranker_name, device)
    tokenizer = Tokenizer(model_folder(DEFAULT_BASE))
    training: list[Example] = []
    validation: list[Example] = []
    courses = for_training + for_validation
    with tempfile.TemporaryDirectory() as scratch:
        for number, course in enumerate(courses):
            progress(course.origin, number / len(courses))
            composer = Composer(course, Store(Path(scratch, f"{number}.sqlite3")), embedder, reranker)
            if number < len(for_training):
                training += [
                    perturbed(example, rng) for example in _for_training(composer, course.origin, rng)
                ]
            else:
                validation += _for_validation(composer, course, tokenizer, rng)
    for examples, name in ((training, TRAIN_FILE), (validation, VALIDATION_FILE)):
        rng.shuffle(examples)
        write_records(out / name, examples)
    return training, validation


def _for_training(composer: Composer, origin: str, rng: random.Random) -> list[Example]:
    if origin == "written":
        return list(composer.shared(rng, uses=2, sizes=[2, 3, 3, 4]))
    # Sets with one question a paragraph can't share passages, so they get few.
    sizes = [2, 3, 3, 4] if origin.startswith("squad") else [1, 2, 2, 3]
    return list(composer.shared(rng, uses=1, sizes=sizes))


def _for_validation(
    composer: Composer, course: Course, tokenizer: Tokenizer, rng: random.Random
) -> list[Example]:
    if course.origin == "written":
        made = [composer.as_asked(key, tokenizer) for key in course.questions]
    else:
        keys = rng.sample(course.questions, min(len(course.questions), _VALIDATION_QUESTIONS))
        made = [composer.as_asked(key, tokenizer, withhold) for key in keys for withhold in (False, True)]
    return list(filter(None, made))


def _training_courses(sets: Path) -> list[Course]:
    articles = dict(list(public_sets.squad_articles(sets).items())[TRAINING_ARTICLES])
    courses = written_courses(held_out=False)
    for title, paragraphs in public_sets.squad_articles(sets, public_sets.SQUAD2).items():
        with_near_misses = [p for p in paragraphs if any(not asked["answers"] for asked in p["qas"])]
        if with_near_misses and title in articles:
            del articles[title]
            courses.append(public_sets.squad_course(title, with_near_misses[:16], "squad2"))
    for title, paragraphs in articles.items():
        # An article's opening sums up the rest, and some have dozens of questions on each paragraph.
        chosen = [p | {"qas": p["qas"][:5]} for p in paragraphs[4 : 4 + _PARAGRAPHS_PER_ARTICLE]]
        courses.append(public_sets.squad_course(title, chosen))
    papers = sorted(public_sets.load(sets, "qasper_train.json"), key=lambda paper: -len(paper["qas"]))
    courses += [public_sets.qasper_course([paper]) for paper in papers[:40]]
    answerable, unanswerable = (public_sets.load(sets, f"clapnq_dev_{k}answerable.jsonl") for k in ("", "un"))
    return [
        *courses,
        public_sets.clapnq_course(answerable[:130] + unanswerable[:25]),
        public_sets.qed_course(public_sets.load(sets, "qed-dev.jsonlines")[:40]),
        public_sets.selqa_course(public_sets.load(sets, "selqa_dev.json"), sections=25),
    ]


def _validation_courses(sets: Path) -> list[Course]:
    articles = list(public_sets.squad_articles(sets).items())[VALIDATION_ARTICLES]
    return [
        *(public_sets.squad_course(title, paragraphs) for title, paragraphs in articles),
        public_sets.clapnq_course(public_sets.load(sets, "clapnq_dev_answerable.jsonl")[-40:]),
        *written_courses(held_out=True),
    ]
