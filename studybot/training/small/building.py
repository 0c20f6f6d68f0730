"""The recipe: which courses go into the training and validation files, and how much of each."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch

from studybot.errors import InputError
from studybot.readers.jsonl import write_records
from studybot.runtime.hub import DEFAULT_EMBEDDER
from studybot.search.encoders import Embedder, Reranker
from studybot.search.picker import Picker
from studybot.storage.index.store import Store
from studybot.training.courses import public_sets
from studybot.training.courses.course import TrainingCourse, written_courses
from studybot.training.small.composing import Composer, Encoders
from studybot.training.small.examples import TRAIN_FILE, VALIDATION_FILE, Example
from studybot.training.small.perturbing import perturbed

_PARAGRAPHS_PER_ARTICLE, _QUESTIONS_PER_PARAGRAPH = 4, 4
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
    encoders = Encoders(
        Embedder(DEFAULT_EMBEDDER, device),
        Reranker(reranker_name, device),
        Picker.load(device),
    )
    training: list[Example] = []
    validation: list[Example] = []
    courses = for_training + for_validation
    with tempfile.TemporaryDirectory() as scratch:
        for number, course in enumerate(courses):
            progress(course.origin, number / len(courses))
            composer = Composer(course, Store.in_file(Path(scratch, f"{number}.sqlite3")), encoders)
            if number < len(for_training):
                made = composer.for_training(rng, uses=2 if course.origin == "written" else 1)
                training += [perturbed(example, rng) for example in made]
            else:
                validation += _for_validation(composer, course, rng)
    for examples, name in ((training, TRAIN_FILE), (validation, VALIDATION_FILE)):
        rng.shuffle(examples)
        write_records(out / name, examples)
    return training, validation


def _for_validation(composer: Composer, course: TrainingCourse, rng: random.Random) -> list[Example]:
    if course.origin == "written":
        made = [composer.as_asked(key) for key in course.questions]
    else:
        keys = rng.sample(course.questions, min(len(course.questions), _VALIDATION_QUESTIONS))
        made = [composer.as_asked(key, withhold) for key in keys for withhold in (False, True)]
    return list(filter(None, made))


def _training_courses(sets: Path) -> list[TrainingCourse]:
    articles = dict(list(public_sets.squad_articles(sets).items())[public_sets.TRAINING_ARTICLES])
    courses = written_courses(held_out=False)
    for title, paragraphs in public_sets.squad_articles(sets, public_sets.SQUAD2).items():
        with_near_misses = [p for p in paragraphs if any(not asked["answers"] for asked in p["qas"])]
        if with_near_misses and title in articles:
            del articles[title]
            chosen = [
                p | {"qas": p["qas"][:2] + [asked for asked in p["qas"][2:] if not asked["answers"]][:2]}
                for p in with_near_misses[:10]
            ]
            courses.append(public_sets.squad_course(title, chosen, "squad2"))
    for title, paragraphs in articles.items():
        # An article's opening sums up the rest, and some have dozens of questions on each paragraph.
        chosen = [
            p | {"qas": p["qas"][:_QUESTIONS_PER_PARAGRAPH]}
            for p in paragraphs[4 : 4 + _PARAGRAPHS_PER_ARTICLE]
        ]
        courses.append(public_sets.squad_course(title, chosen))
    papers = sorted(public_sets.load(sets, "qasper_train.json"), key=lambda paper: -len(paper["qas"]))
    courses += [public_sets.qasper_course([paper]) for paper in papers[:30]]
    answerable, unanswerable = (public_sets.load(sets, f"clapnq_dev_{k}answerable.jsonl") for k in ("", "un"))
    return [
        *courses,
        public_sets.clapnq_course(answerable[public_sets.TRAINING_CLAPNQ] + unanswerable[:25]),
        public_sets.qed_course(public_sets.load(sets, "qed-dev.jsonlines")[:40]),
        public_sets.selqa_course(public_sets.load(sets, "selqa_dev.json"), sections=12),
    ]


def _validation_courses(sets: Path) -> list[TrainingCourse]:
    articles = list(public_sets.squad_articles(sets).items())[public_sets.VALIDATION_ARTICLES]
    return [
        *(public_sets.squad_course(title, paragraphs) for title, paragraphs in articles),
        public_sets.clapnq_course(
            public_sets.load(sets, "clapnq_dev_answerable.jsonl")[public_sets.VALIDATION_CLAPNQ]
        ),
        *written_courses(held_out=True),
    ]
