import os
import shutil
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from sqlalchemy import text

from studybot import Assistant, StudybotError
from studybot.settings import load_settings
from studybot.storage.index import schema
from studybot.storage.index.store import Store, Transaction
from tests.readers.archives.exports import canvas_export, moodle_backup, tarred

TIDES = "# Sea\n\n## Tides\n\nThe Moon raises the tides.\n\n## Salt\n\nRivers carry salt to the sea.\n"
BEES = "Bees dance to show the way to flowers."
BINARY = bytes(range(256)) * 8


@pytest.fixture
def fresh(tmp_path, database):
    return Assistant(tmp_path / "index")


def counts(report):
    return report.added, report.changed, report.removed, report.unchanged, report.embedded


def everything(assistant):
    return sorted(result.text for result in assistant.search("anything", k=50))


def test_only_what_changed_is_embedded_and_another_reader_follows(fresh, course, tmp_path):
    folder = course({"sea.md": TIDES, "week 2/bees.txt": BEES})
    assert counts(fresh.index(folder)) == (2, 0, 0, 0, 3)
    reader = Assistant(tmp_path / "index")
    assert reader.search("how do bees find flowers")[0].source == "week 2/bees.txt"
    assert counts(fresh.index()) == (0, 0, 0, 2, 0)

    course({"sea.md": TIDES.replace("Rivers", "Streams")})
    (folder / "week 2/bees.txt").unlink()
    assert counts(fresh.index()) == (0, 1, 1, 0, 1)
    assert everything(reader) == [
        "Salt\nStreams carry salt to the sea.",
        "Sea\nTides\nThe Moon raises the tides.",
    ]

    (folder / "sea.md").rename(folder / "ocean.md")
    assert counts(fresh.index()) == (1, 0, 1, 0, 0)
    assert counts(fresh.index(rebuild=True)) == (1, 0, 0, 0, 2)
    assert [result.source for result in reader.search("salt")] == ["ocean.md", "ocean.md"]


def test_an_untouched_file_is_not_read_but_an_edit_that_keeps_its_size_and_date_is_seen(
    fresh, course, monkeypatch
):
    monkeypatch.setattr("studybot.indexing.folder._COARSEST_CLOCK_SECONDS", 0)
    file = course({"bees.txt": BEES}) / "bees.txt"
    fresh.index(file.parent)
    with monkeypatch.context() as patch:
        patch.setattr("studybot.readers.load_file", None)
        assert counts(fresh.index()) == (0, 0, 0, 1, 0)
    before = file.stat()
    file.write_text(BEES.replace("Bees", "Ants"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(fresh.index()) == (0, 1, 0, 0, 1)


def test_an_unreadable_file_is_named_and_keeps_its_last_good_version(fresh, course):
    report = fresh.index(course({"bees.txt": BEES, "blob.bin": BINARY, ".hidden": "x", ".git/config": "x"}))
    assert [problem.source for problem in report.skipped] == ["blob.bin"]
    report = fresh.index(course({"bees.txt": BINARY}))
    assert "last readable version" in report.skipped[0].reason
    assert fresh.status().skipped == report.skipped
    assert everything(fresh) == [BEES]
    assert [problem.source for problem in fresh.index(course({"bees.txt": BEES})).skipped] == ["blob.bin"]
    fresh.index(course({"bees.txt": "\n"}))
    assert everything(fresh) == []
    assert fresh.ask("How do bees dance?").status == "declined"


def test_a_wrong_folder_leaves_the_index_unharmed(fresh, course, tmp_path):
    folder = course({"bees.txt": BEES})
    fresh.index(folder)
    (tmp_path / "empty").mkdir()
    (tmp_path / "junk").mkdir()
    (tmp_path / "junk/blob.bin").write_bytes(BINARY)
    faults = {
        "gone": "doesn't exist",
        "empty": "no files",
        "junk": "blob.bin",
        "course/bees.txt": "not a folder",
    }
    for name, message in faults.items():
        with pytest.raises(StudybotError, match=message):
            fresh.index(tmp_path / name, replace=True)
    shutil.rmtree(folder)
    with pytest.raises(StudybotError, match="doesn't exist"):
        fresh.index()
    assert everything(fresh) == [BEES]


def test_an_index_inside_the_course_and_link_loops_are_passed_over(course):
    folder = course({"bees.txt": BEES})
    (folder / "loop").symlink_to(folder)
    inside = Assistant(folder / "índice")
    inside.index(folder)
    report = inside.index()
    assert (counts(report), report.skipped) == ((0, 0, 0, 1, 0), [])


def test_the_ignore_file_and_captions_leave_files_out_and_status_names_them(fresh, course):
    files = dict.fromkeys(["bees.txt", "Drafts/a.txt", "old.LOG", "keep.log", "bees.txt~", "~$a.docx"], BEES)
    captions = {"talk.mp4": BINARY, "talk.en.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n"}
    fresh.index(
        course(files | captions | {".studybotignore": "drafts/\r\n*.log\r\n!keep.log".encode("utf-16")})
    )
    status = fresh.status()
    assert [source.source for source in status.sources] == ["bees.txt", "keep.log", "talk.en.vtt"]
    assert sorted(status.ignored) == ["Drafts/", "old.LOG"]
    assert [(file.source, "talk.en.vtt" in file.reason) for file in status.skipped] == [("talk.mp4", True)]


def test_copies_and_highlights_of_one_text_are_cited_once(fresh, course):
    fact = "The sluice opens at dawn to flush the channel."
    note = f"# Harbour\n\nPilots board at the buoy. {fact} Dredging is done in spring."
    clipping = f"Harbour\n- Your Highlight on page 3 | Location 9\n\n{fact}\n==========\n"
    fresh.index(course({"a.md": note, "copy of a.md": note, "My Clippings.txt": clipping}))
    assert len(fresh.search("sluice")) == 2
    assert [citation.quote for citation in fresh.ask("Why does the sluice open?").citations] == [fact]
    # The chance of an answer is near the default strictness here, so rounding would decide.
    (marked,) = fresh.ask("Why does the sluice open?", highlights=True, strictness=0.35).citations
    assert (marked.source, marked.location.page) == ("My Clippings.txt", 3)


def test_a_list_of_references_does_not_crowd_out_the_text(fresh, course):
    entries = "\n\n".join(
        f"Li, A. Why tides flush harbour channels, part {n}. Ports, {1950 + n}." for n in range(60)
    )
    fresh.index(
        course(
            {"a.md": f"# Sluices\n\nThe ebb carries silt out of the channel.\n\n## References\n\n{entries}"}
        )
    )
    assert len(results := fresh.search("why do tides flush channels", k=9)) == 3
    assert any("silt" in result.text for result in results)


def test_a_failure_part_way_through_a_file_leaves_its_old_version(fresh, course, monkeypatch):
    fresh.index(course({"bees.txt": BEES}))
    put_source = Transaction.put_source

    def interrupted(*arguments):
        put_source(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(Transaction, "put_source", interrupted)
    for rebuild in (False, True):
        with pytest.raises(KeyboardInterrupt):
            fresh.index(course({"bees.txt": "Wasps sting."}), rebuild=rebuild)
        assert everything(fresh) == [BEES]


def test_a_second_writer_is_turned_away(fresh, course, tmp_path, monkeypatch):
    monkeypatch.setattr("studybot.indexing.sync._PATIENCE_SECONDS", 0.1)
    first = Store.of(load_settings(index=tmp_path / "index")).database
    with first.sole_writer(1), pytest.raises(StudybotError, match="Another process"):
        fresh.index(course({"bees.txt": BEES}))
    assert fresh.index(course({})).added == 1


def test_a_reader_sees_one_state_while_another_commits_or_rebuilds(fresh, course, tmp_path):
    fresh.index(course({"bees.txt": BEES}))
    store = Store.of(load_settings(index=tmp_path / "index"))
    for rebuild, text_now in ((False, "Wasps sting."), (True, "Ants march.")):
        with ThreadPoolExecutor(1) as beside, store.reading() as view:
            before = view.passages(list(view.passage_ids()))
            writing = beside.submit(fresh.index, course({"bees.txt": text_now}), rebuild=rebuild)
            wait([writing], timeout=0.5)  # it may have to wait for this reader
            assert view.passages(list(view.passage_ids())) == before
        assert (writing.result().passages, everything(fresh)) == (1, [text_now])


def test_keywords_match_by_stem_weigh_rare_words_and_are_never_operators(fresh, course, tmp_path):
    notes = {f"{n}.txt": f"The tide turned {n} times." for n in range(5)}
    fresh.index(course(notes | {"rare.txt": "Dredgers/barges <work> by night."}))
    with Store.of(load_settings(index=tmp_path / "index")).reading() as view:

        def found(query, among=None):
            return [passage.source for passage in view.passages(view.keyword_matches(query, 9, among))]

        assert found("tides barge")[0] == "rare.txt"
        assert found("work' OR NOT & !(:* \\") == ["rare.txt"]
        assert found("tides barge", view.passage_ids(["3.txt"])) == ["3.txt"]


def test_a_damaged_index_is_explained_and_can_be_rebuilt(fresh, course, tmp_path, database):
    folder = course({"bees.txt": BEES})
    fresh.index(folder)
    if database == "sqlite":
        (tmp_path / "index/index.sqlite3").write_bytes(BINARY)
    else:
        with Store.of(load_settings(index=tmp_path / "index")).database.transaction(
            "write", "", ""
        ) as session:
            session.connection().execute(text("DROP TABLE passage"))
    with pytest.raises(StudybotError, match=r"damaged.*--rebuild"):
        fresh.search("bees")
    fresh.index(folder, rebuild=True)
    assert everything(fresh) == [BEES]


def test_migrations_run_once_and_whole_and_a_newer_format_is_refused(tmp_path, monkeypatch, database):
    store = Store.of(load_settings(index=tmp_path))
    store.create("course", "embedder")

    def add_column(connection):
        connection.execute(text("ALTER TABLE source ADD COLUMN url TEXT"))

    def fail(connection):
        raise KeyboardInterrupt

    def version():
        with store.database.transaction("read", "", "") as session:
            return session.connection().scalar(text("SELECT format_version FROM index_info"))

    start, released = version(), schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, add_column, fail])
    with pytest.raises(KeyboardInterrupt):
        store.require()
    assert version() == start
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, add_column])
    store.require()
    store.require()
    assert version() == start + 1
    monkeypatch.setattr(schema, "MIGRATIONS", released)
    with pytest.raises(StudybotError, match="newer Studybot"):
        store.require()


def test_exports_and_exercises_reach_the_index_without_what_is_withheld(fresh, course):
    unpacked = {f"site/{name}": content for name, content in canvas_export().items()}
    quiz = "Which of these flies?\n\nA. A SECRET bee\n\nB. A SECRET ant"
    report = fresh.index(course(unpacked | {"backup.mbz": tarred(moodle_backup()), "quiz.md": quiz}))
    assert "SECRET" not in " ".join(result.text for result in fresh.search("SECRET", k=20))
    (cited,) = (result for result in fresh.search("weak neaps") if "They are weak." in result.text)
    assert (cited.source, cited.location.heading) == ("backup.mbz", "Kinds › Neaps")
    assert [file.source for file in report.skipped] == ["site/imsmanifest.xml"]
    assert [file.source for file in report.warnings] == ["backup.mbz", "quiz.md"]
