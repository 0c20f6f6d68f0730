"""Claims with their quotes, labelled as supported or not: what the check learns from."""

from collections.abc import Iterator
from pathlib import Path

from studybot.answering.alignment import Quote, quotes_for, shown_alone
from studybot.answering.support import find_fault
from studybot.evaluation.questions import Evidence, Question
from studybot.readers.jsonl import read_records
from studybot.training.courses.course import TrainingCourse
from studybot.training.courses.evidence import evidence_marks
from studybot.types import Value

WICE_FILE = "wice_claims.jsonl"
_DRAFTS = Path(__file__).with_name("labelled_drafts.jsonl")
_MOST_WICE_WORDS, _WICE_OF_EACH = 60, 40  # of evidence, which is then about as long as a quote


class LabelledClaim(Value):
    course: str
    quoted: str
    claim: str
    is_supported: bool


class _WiceClaim(Value):
    claim: str
    evidence: list[str]
    label: str


def written_claims(course: TrainingCourse) -> Iterator[LabelledClaim]:
    """Each gets the quote that it would get in an answer. Those that the fixed rules stop teach nothing."""
    passages = course.passages()
    for pair in course.claims:
        key = Question(question="", answer=pair.supported, evidence=[Evidence(phrase=pair.evidence)])
        evidence = [
            Quote(passage, marks.index(True), len(marks) - marks[::-1].index(True))
            for passage in passages
            if any(marks := evidence_marks(passage, key))
        ]
        for claim, is_supported in ((pair.supported, True), (pair.unsupported, False)):
            quotes = quotes_for(claim, [quote.passage for quote in evidence])
            has_evidence = all(any(quote.holds(needed) for quote in quotes) for needed in evidence)
            if (has_evidence or not is_supported) and not find_fault(claim, quotes, "", passages):
                quoted = shown_alone(quotes)
                yield LabelledClaim(course=course.name, quoted=quoted, claim=claim, is_supported=is_supported)


def labelled_drafts() -> list[LabelledClaim]:
    """Sentences that the large decoder drafted on the practice courses, model-labelled."""
    return read_records(_DRAFTS, LabelledClaim, "Install Studybot again.")


def wice_claims(sets: Path) -> list[LabelledClaim]:
    """Most of its unsupported claims are supported in part, as a draft with an added clause is."""
    remedy = "docs/training.md describes this file."
    short = [
        LabelledClaim(course="WiCE", quoted=quoted, claim=one.claim, is_supported=one.label == "supported")
        for one in read_records(sets / WICE_FILE, _WiceClaim, remedy)
        if 0 < len((quoted := " ".join(one.evidence)).split()) <= _MOST_WICE_WORDS
    ]
    kinds = ([one for one in short if one.is_supported == truth] for truth in (True, False))
    return [one for kind in kinds for one in kind[:_WICE_OF_EACH]]
