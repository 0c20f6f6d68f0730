import itertools
import time
from datetime import date, timedelta

import pytest
from sqlalchemy import update

from studybot import Answer, StudybotError
from studybot.settings import load_settings
from studybot.storage.records import schema, sign_ins
from studybot.storage.records.database import Records
from studybot.storage.records.keys import create_key, revoke_key
from studybot.storage.records.question_log import QuestionLog
from studybot.storage.records.served import Place, note_place
from studybot.text.wording import wording_of

DECLINED = Answer(status="declined", answer="No.")


def test_each_courses_questions_are_deleted_after_its_own_period(database, tmp_path):
    records = Records(load_settings())
    served, longer, retired, unknown = (
        str(tmp_path / name) for name in ("served", "longer", "retired", "new")
    )
    for index, days in ((served, 5), (longer, 365), (retired, 29)):
        note_place(records, index, Place(index, ""))
        QuestionLog(records, days).forget_old([index])
    for index, age in itertools.product((served, longer, retired, unknown), (28, 29, 30)):
        QuestionLog(records, 1).add(f"{index}{age}", index, "And then?", f"Asked {age} days ago?", DECLINED)
        with records.writing() as session:
            aged = update(schema.AskedRow).values(day=date.today() - timedelta(age))
            session.connection().execute(aged.where(schema.AskedRow.id == f"{index}{age}"))

    def kept():
        return [len(QuestionLog(records, 999).entries(index)) for index in (served, longer, retired, unknown)]

    QuestionLog(records, 30).forget_old([served])
    assert kept() == [2, 3, 1, 3]
    QuestionLog(records, 0).forget_old([served])
    assert kept() == [0, 3, 1, 3]
    (entry,) = QuestionLog(records, 999).entries(retired)
    assert (entry.typed, entry.question) == ("And then?", "Asked 28 days ago?")


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("What is C++?", "what is c ++", True),
        ("What's multi-head attention?!", "whats  multi head attention", True),
        ("So, what is “dropout”?", "So what is dropout.", True),
        ("Is x>0?", "is x > 0", True),
        ("What is C++?", "What is C#?", False),
        ("What is C++?", "What is C?", False),
        ("Is x > 0?", "Is x < 0?", False),
        ("Is x != 0?", "Is x = 0?", False),
        ("What is a-b?", "What is a b?", False),
        ("What is 5!", "What is 5?", False),
        ("What is f'(x)?", "What is f(x)?", False),
        ("Why 1.5?", "Why 15?", False),
        ("What is 10⁴?", "What is 104?", False),
        ("What is √2?", "What is -2?", False),
    ],
)
def test_spellings_of_one_question_are_grouped_and_other_questions_are_not(first, second, is_same):
    assert (wording_of(first) == wording_of(second)) is is_same


def test_a_link_works_once_and_a_sign_in_ends_with_its_key_or_its_time(database, tmp_path, monkeypatch):
    records, (sea, bees) = Records(load_settings()), (str(tmp_path / name) for name in ("sea", "bees"))
    link, other_replicas = (sign_ins.create_link(records, [sea, bees]) for _ in range(2))
    assert sign_ins.signed_in(records, link) == {}
    by_link = sign_ins.sign_in_by_link(records, link, "")
    assert sign_ins.signed_in(records, by_link) == {sea: None, bees: None}
    assert [sign_ins.sign_in_by_link(records, one, "") for one in (link, other_replicas, by_link)] == [
        None
    ] * 3

    key, _ = create_key(records, sea, "", True, [], 0)
    assert sign_ins.signed_in(records, by_link) == {bees: None}
    token = sign_ins.sign_in_by_key(records, key, by_link)
    assert sign_ins.signed_in(records, by_link) == {}
    assert sign_ins.signed_in(records, token) == {sea: key.id, bees: None}
    revoke_key(records, key.id)
    assert sign_ins.signed_in(records, token) == {bees: None}

    link, now = sign_ins.create_link(records, [bees]), time.time()
    monkeypatch.setattr(time, "time", lambda: now + sign_ins.LINK_SECONDS)
    assert sign_ins.sign_in_by_link(records, link, "") is None
    assert sign_ins.signed_in(records, token)
    monkeypatch.setattr(time, "time", lambda: now + sign_ins.SIGN_IN_SECONDS)
    assert not sign_ins.signed_in(records, token)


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
