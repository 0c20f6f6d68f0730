from datetime import date, timedelta

import pytest
from sqlalchemy import update

from studybot import Answer, StudybotError
from studybot.settings import load_settings
from studybot.storage.records import schema
from studybot.storage.records.database import Records
from studybot.storage.records.question_log import QuestionLog

DECLINED = Answer(status="declined", answer="No.")


def test_questions_past_the_retention_period_are_deleted(database, tmp_path):
    records, index = Records(load_settings()), str(tmp_path)
    log = QuestionLog(records, keep_days=30)
    for age in (29, 30):
        log.add(f"{index}{age}", index, f"Asked {age} days ago?", DECLINED)
        with records.writing() as session:
            aged = update(schema.AskedRow).values(day=date.today() - timedelta(age))
            session.connection().execute(aged.where(schema.AskedRow.id == f"{index}{age}"))
    log.forget_old([index])
    assert [count.question for count in QuestionLog(records, 999).counts(index)] == ["Asked 29 days ago?"]


def test_records_are_migrated_once_and_newer_ones_refused(monkeypatch):
    def opened():
        with Records(load_settings()).reading() as session:
            return session.get(schema.VersionRow, 1).format_version

    start, released, ran = opened(), schema.MIGRATIONS, []
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, ran.append])
    assert (opened(), opened(), len(ran)) == (start + 1, start + 1, 1)
    monkeypatch.setattr(schema, "MIGRATIONS", released)
    with pytest.raises(StudybotError, match="newer Studybot"):
        opened()
