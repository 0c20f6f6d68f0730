"""What release 2 added to the stores: records of format 2, teachers' notes, and adapters of format 2."""

import csv
import hashlib
import io
import json
import shutil
import time

import pytest

from studybot import Assistant
from tests.api.in_process import serving_here
from tests.releases.installation import RELEASE_2, bearer, printed_json, restored, run, without_additions
from tests.releases.internals import SavedWork, Settings, Store, read_notes

CONTENTS = json.loads((RELEASE_2 / "contents.json").read_bytes())
TRAINED_FILES = ("heads.safetensors", "reply.safetensors")


def assert_holds(found, recorded):
    assert without_additions(found, recorded) == recorded


def test_every_sentence_and_vector_is_there(release_2):
    with Store.of(Settings()).reading() as view:
        view.check_whole()
        ids, vectors = [place[0] for place in view.places()], dict(view.vectors_after(0))
        passages = [
            passage.model_dump(mode="json") | {"vector_sha256": hashlib.sha256(vectors[number]).hexdigest()}
            for number, passage in zip(ids, view.passages(ids), strict=True)
        ]
    assert_holds(passages, CONTENTS["passages"])


def test_its_keys_and_its_sign_in_still_open_the_whole_report(release_2, monkeypatch):
    keys = [key | {"index": key["index"].replace("@INDEX@", release_2.index)} for key in CONTENTS["keys"]]
    assert_holds(printed_json("keys", "list")["keys"], keys)
    with serving_here() as served:
        http = served.browser()
        statuses = [http.get("/report", headers=bearer(key["name"])).status_code for key in keys]
        assert statuses == [403, 200, 401, 401]

        monkeypatch.setattr(time, "time", lambda: CONTENTS["signed_in_at"])
        http.cookies["studybot_console"] = CONTENTS["cookie"]
        table = http.get("/report.csv").raise_for_status().content.decode("utf-8-sig")
        assert_holds([*csv.DictReader(io.StringIO(table))], CONTENTS["report"])
        gaps, _, others = http.get("/report").text.partition('id="gaps"')[2].partition('id="others"')
    assert ("the lighthouse" in gaps, "World Cup" in gaps, "asks Ana" in gaps) == (True, False, False)
    assert (others.count(">Set aside</span>"), others.count(">You answered it<")) == (1, 1)


def test_edited_cards_quiz_results_and_conversations_are_there(release_2):
    assert_holds(printed_json("cards", "--count", 1)["cards"], CONTENTS["cards"])
    # Release 2 named a topic "file › heading", and listed only those with results or cards.
    topics = [one for one in printed_json("progress")["topics"] if one["standing"] != "unseen" or one["due"]]
    assert sorted((one["source"], one["right"], one["missed"]) for one in topics) == sorted(
        (one["topic"].partition(" › ")[0], one["right"], one["missed"]) for one in CONTENTS["topics"]
    )
    saved_work = SavedWork(Settings())
    assert saved_work.progress.asked() == CONTENTS["asked"]
    conversations = {
        one.id: [
            exchange.model_dump(mode="json") for exchange in saved_work.conversations.open(one.id).exchanges
        ]
        for one in saved_work.conversations.listed()
    }
    assert_holds(conversations, CONTENTS["conversations"])


def test_the_teachers_answers_are_listed_and_given_before_and_after_a_rebuild(tmp_path, seeded_base):
    with restored(tmp_path, seeded_base, release=RELEASE_2) as release, serving_here() as served:
        assert_holds([note._asdict() for note in read_notes(release.course)], CONTENTS["notes"])
        http = served.teacher()

        def assert_each_is_given():
            for note in CONTENTS["notes"]:
                reply = http.post("/v1/ask", json={"question": note["question"]}).json()
                assert {citation["source"] for citation in reply["citations"]} == {note["source"]}
                assert all(line.removesuffix(".") in reply["answer"] for line in note["answer"].splitlines())

        assert_each_is_given()
        http.post("/v1/reindex?rebuild=true").raise_for_status()
        assert_each_is_given()


@pytest.fixture
def adapter(tmp_path, seeded_base, monkeypatch):
    folder = shutil.copytree(RELEASE_2 / "adapter", tmp_path / "adapter")
    card = folder / "adapter.json"
    card.write_text(card.read_text().replace('"@BASE@"', json.dumps(str(seeded_base))))
    monkeypatch.setenv("STUDYBOT_ADAPTER", str(folder))
    with restored(tmp_path, "", release=RELEASE_2):  # the adapter brings its own base
        yield folder


def test_its_adapter_is_named_and_questions_are_put_to_it(adapter, seeded_base):
    assert_holds(printed_json("status")["decoder"], {"base": str(seeded_base), "adapter": str(adapter)})
    answer = Assistant().ask("When does the sluice open?", strictness=0)
    # The base's weights are random, so only search can be right.
    assert "lecture.vtt" in {passage.source for passage in (*answer.citations, *answer.related)}


def test_an_export_carries_its_adapters_files(adapter, tmp_path):
    run("export", tmp_path / "exported")
    for name in TRAINED_FILES:
        assert (tmp_path / "exported" / name).read_bytes() == (adapter / name).read_bytes()
