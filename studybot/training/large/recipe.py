"""A whole run: from the practice courses to a folder that `--adapter` takes."""

import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from studybot.answering.briefings import ANSWERING, CHECKING, whether_supported
from studybot.answering.decoder_choice import HEADS_FILE, TrainingCard, lasting_name
from studybot.answering.own_engine import OwnEngine
from studybot.answering.prompt import to_answer
from studybot.decoder.heads import Head, save_heads
from studybot.runtime.hub import DEFAULT_EMBEDDER, DEFAULT_RERANKER
from studybot.search.encoders import Embedder, Reranker
from studybot.storage.index.store import Store
from studybot.training.courses.course import TrainingCourse
from studybot.training.courses.searching import searcher_of
from studybot.training.large.claims import LabelledClaim
from studybot.training.large.heads import Fitted, Observed, fit
from studybot.training.large.lessons import NEAR, Lesson, lessons
from studybot.training.large.marking import fitted_marker
from studybot.training.large.observing import Observer
from studybot.training.large.pupils import Asked
from studybot.training.large.replies import RECIPE, train_replies

Reading = tuple[str, list[Lesson]]  # after the name of its course


def train(
    engine: OwnEngine,
    courses: list[TrainingCourse],
    claims: list[LabelledClaim],
    pupils: list[Asked],
    out: Path,
    say: Callable[[str], object],
    marking_heads: dict[str, Head] | None = None,
) -> dict[str, Fitted]:
    """It goes on from what it finds in `out`. `marking_heads` are kept in place of new ones."""
    out.mkdir(parents=True, exist_ok=True)
    observer, readings = Observer(engine, out / "opinions"), readings_of(courses, engine)
    train_replies(observer, [lesson for _, own in readings for lesson in own], RECIPE, out, say)
    observed = {"answers": observed_questions(observer, readings)}
    say(f"Reading {len(claims)} claims")
    observed["supports"] = observed_claims(observer, claims)
    fitted = {matter: fit(own) for matter, own in observed.items()}
    if not marking_heads:
        say("Reading the marked replies")
        fitted |= fitted_marker(observer, pupils)
    save_heads((marking_heads or {}) | {matter: one.head for matter, one in fitted.items()}, out / HEADS_FILE)
    TrainingCard(base=lasting_name(engine.choice.base), calibration=None).save(out)
    return fitted


def readings_of(courses: list[TrainingCourse], engine: OwnEngine) -> list[Reading]:
    """Shuffled. Search leaves out the reranker here, which would take as long as the training."""
    device, readings = engine.decoder.device, list[Reading]()
    encoders = Embedder(DEFAULT_EMBEDDER, device), Reranker(DEFAULT_RERANKER, device)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for number, course in enumerate(courses):
            searcher = searcher_of(course, Store.in_file(Path(scratch, f"{number}.sqlite3")), *encoders)
            own = lessons(course, partial(searcher.candidates, count=NEAR), random.Random(number))
            readings += [(course.name, reading) for reading in own]
    random.Random(0).shuffle(readings)
    return readings


def observed_questions(observer: Observer, readings: list[Reading]) -> list[Observed]:
    observed = []
    for course, own in readings:
        for excerpts, posed in own:
            opinions = observer.opinions(ANSWERING, excerpts, [to_answer(one.question) for one in posed])
            pairs = zip(posed, opinions, strict=True)
            observed += [Observed(course, one.is_answered, of_it.readiness) for one, of_it in pairs]
    return observed


def observed_claims(observer: Observer, claims: list[LabelledClaim]) -> list[Observed]:
    opinions = observer.opinions(CHECKING, [], [whether_supported(one.claim, one.quoted) for one in claims])
    pairs = zip(claims, opinions, strict=True)
    return [Observed(one.course, one.is_supported, of_it.opinion) for one, of_it in pairs]
