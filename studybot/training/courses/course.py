"""Documents with questions on them: what examples are made from."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from studybot import readers
from studybot.evaluation.questions import Evidence, Question
from studybot.indexing.chunking import chunk
from studybot.types import Document, Passage, Value

_WRITTEN = Path(__file__).parent / "written"
_HELD_OUT = (
    *(
        "beta-agonist-tolerance",
        "delay-based-congestion-control",
        "island-vole-cycles",
        "radish-male-sterility",
    ),
    *("intro-immune-system", "intro-sql-joins-and-transactions"),
    *("syllabus-introductory-statistics", "syllabus-online-nutrition"),
)


class ClaimPair(Value):
    """Two sentences that are worded alike, of which the evidence supports one."""

    evidence: str
    supported: str
    unsupported: str


@dataclass
class TrainingCourse:
    origin: str
    documents: dict[str, Document]
    questions: list[Question]
    claims: list[ClaimPair] = field(default_factory=list)
    name: str = ""

    def passages(self) -> list[Passage]:
        return [passage for source, document in self.documents.items() for passage in chunk(document, source)]


def written_courses(held_out: bool) -> list[TrainingCourse]:
    """The model-written practice courses. First-year ones and syllabi come first, being most like users'."""
    courses = []
    paths = sorted(_WRITTEN.glob("*.toml"))
    for path in sorted(paths, key=lambda path: not path.name.startswith(("intro-", "syllabus-"))):
        if (path.stem in _HELD_OUT) == held_out:
            stated = tomllib.loads(path.read_text(encoding="utf-8"))
            documents = {
                d["name"]: readers.read_bytes(d["text"].encode(), d["name"]) for d in stated["documents"]
            }
            questions = [
                Question(
                    **{"answer": None} | q | {"evidence": [Evidence(phrase=p) for p in q.get("evidence", [])]}
                )
                for q in stated["questions"]
            ]
            claims = [*map(ClaimPair.model_validate, stated["claims"])]
            courses.append(TrainingCourse("written", documents, questions, claims, path.stem))
    return courses
