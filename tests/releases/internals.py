"""The private names that these tests need, where nothing public shows a value. Follow them when they move."""

from studybot.cli import app
from studybot.doctor.report import Report as DoctorReport
from studybot.evaluation.speed.report import BenchReport
from studybot.indexing.teacher_notes import read_notes
from studybot.lab.results import AnswerAttention, BertReading
from studybot.revision.saved_work import SavedWork
from studybot.settings import Settings
from studybot.storage.index.store import Store
from studybot.storage.records.database import Records
from studybot.storage.records.schema import CardRow
from studybot.types import EVENT_TYPES

__all__ = [
    "EVENT_TYPES",
    "AnswerAttention",
    "BenchReport",
    "BertReading",
    "CardRow",
    "DoctorReport",
    "Records",
    "SavedWork",
    "Settings",
    "Store",
    "app",
    "read_notes",
]
