import gzip
import io
import zipfile

import pytest

from studybot.errors import UnreadableFileError
from studybot.indexing.unpacked_exports import withheld_from_exports
from studybot.readers.archives.reading import ArchiveReader
from studybot.readers.worker import ReaderStoppedError, progress_told_to
from tests.readers.archives.exports import HANDOUT, canvas_export, moodle_backup, page, tarred, topic
from tests.readers.samples import read, texts, zipped

RANGE = "Brest has a range of six metres."


def cited(document):
    return [(block.location.heading, block.text) for block in document.blocks if block.kind != "heading"]


@pytest.mark.parametrize("folder", ["", "My course/"])
def test_a_canvas_export(folder):
    document = read(zipped({folder + name: content for name, content in canvas_export().items()}), "a.imscc")
    assert cited(document) == [
        ("Ports", RANGE),
        ("Tides › Cause", "The moon pulls."),
        ("Talk", "Post by Friday."),
        ("Essay", "Write a page."),
        ("Essay", "Essay is due on 2031-05-04 at 23:00 UTC."),
    ]
    assert document.blocks[1].location.page == 1
    assert document.warnings == [
        "Left out: unpublished, hidden or restricted items (6); quizzes, question banks and answer keys (1); "
        "pictures (1)."
    ]


@pytest.mark.parametrize("packed", [tarred, zipped])
def test_a_moodle_backup(packed):
    document = read(packed(moodle_backup()), "a.mbz")
    assert cited(document) == [
        ("Week 1", "Welcome."),
        ("Tides", "The moon pulls."),
        ("Ports", RANGE),
        ("Guide › Ebb", "It falls."),
        ("Kinds › Neaps", "They are weak."),
        ("Talk", "Be kind."),
        ("Essay", "Write a page."),
    ]
    assert document.warnings == [
        "Left out: files about students (2); unpublished, hidden or restricted items (5); "
        "quizzes, question banks and answer keys (2)."
    ]


@pytest.mark.parametrize("export", [canvas_export(), moodle_backup()], ids=["Canvas", "Moodle"])
def test_an_unpacked_export_withholds_the_same(tmp_path, export):
    files = {}
    for number, (name, content) in enumerate((export | {"mine.md": "Ebb"}).items()):
        files[f"site/{name}"] = path = tmp_path / str(number)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    withheld, notes = withheld_from_exports(files)
    kept = {source: path.read_bytes() for source, path in files.items() if source not in withheld}
    assert {b"Ebb", HANDOUT} < set(kept.values())
    for source, data in kept.items():
        if b"SECRET" in data:
            assert "SECRET" not in " ".join(texts(read(data, source)))
    assert ["quizzes" in note for note in notes.values()] == [True]


@pytest.mark.parametrize(
    ("export", "member"),
    [
        (canvas_export(), "talk_meta.xml"),
        (canvas_export(), "a/essay.html"),
        (moodle_backup(), "activities/page_0/module.xml"),
    ],
)
def test_one_damaged_page_costs_only_itself(export, member):
    whole, damaged = (read(zipped(members), "a.zip") for members in (export, export | {member: bytes(99)}))
    assert len(set(cited(whole)) - set(cited(damaged))) == 1
    assert whole.warnings != damaged.warnings


def test_a_zip_of_files():
    members = {
        "ports.pdf": HANDOUT,
        "../../week 1/notes.md": "# Cause\nThe moon pulls.",
        "page.html": page("Neaps", "They are weak."),
        "more.zip": zipped({"deep.txt": "It ebbs."}),
        "__MACOSX/._ports.pdf": b"\0\5",
        "broken.pdf": HANDOUT[:60],
        "talk.mp3": b"ID3\x04",
        "final_grades.csv": "Ana,SECRET",
        "Quiz 1 answers.txt": "SECRET",
    }
    shares = []
    with progress_told_to(shares.append):
        document = read(zipped(members), "course.zip")
    assert cited(document) == [
        ("../../week 1/notes.md › Cause", "The moon pulls."),
        ("more.zip › deep.txt", "It ebbs."),
        ("Neaps", "They are weak."),
        ("ports.pdf", RANGE),
    ]
    left_out, broken = document.warnings
    assert [left_out.count("(1)"), broken.startswith("broken.pdf was not read.")] == [3, True]
    assert shares == sorted(shares)


def test_a_small_zip_is_not_taken_for_the_pdf_in_it():
    assert cited(read(zipped({"ports.pdf": HANDOUT}), "a.zip")) == [("ports.pdf", RANGE)]


def test_archives_within_archives_share_the_limits():
    nested = zipped({"a.txt": "Ebb"})
    for _ in range(3):
        nested = zipped({"in.zip": nested})
    with pytest.raises(UnreadableFileError, match="deeper than the limit"):
        read(nested, "a.zip")
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "ebb " * 10_000)
    reader = ArchiveReader(lambda data, name: read(data) if name == "a.txt" else None, room=60_000)
    document = reader.read(zipped({"1.zip": file.getvalue(), "2.zip": file.getvalue()}))
    assert [warning[:51] for warning in document.warnings] == [
        "2.zip was not read. The archive unpacks to more tha"
    ]
    with pytest.raises(UnreadableFileError, match="unpacks to more"):
        reader.read(tarred({"a.txt": "ebb " * 10_000}))


def test_an_archive_of_files_that_each_pass_the_limits_is_given_up():
    tried = []

    def stopped(_, name):
        tried.append(name)
        raise ReaderStoppedError("It took too long.", "")

    with pytest.raises(UnreadableFileError, match="3 files"):
        ArchiveReader(stopped).read(zipped(dict.fromkeys("abcde", "Ebb")))
    assert tried == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.zip", zipped({"a.txt": "Ebb"})[:-30], "archive is damaged"),
        ("a.mbz", tarred(moodle_backup())[:-300], "archive is damaged"),
        ("a.imscc", zipped({"imsmanifest.xml": "<manifest", "a.txt": "Ebb"}), "export is damaged"),
        ("a.txt.gz", gzip.compress(b"Ebb"), "gzip"),
        ("a.key", zipped({"Index/a.iwa": "Ebb"}), "Export it as a PDF"),
        ("a.xml", "<questestinterop><item/></questestinterop>", "quiz"),
        ("users.xml", moodle_backup()["users.xml"], "students"),
        ("a.html", page("Draft", "Ebb", "unpublished"), "unpublished"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_the_cause_is_named(name, data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(data, name)


def test_one_page_of_an_export_is_read_without_its_markup():
    assert texts(read(topic("Talk", "<p>Post by <b>Friday</b>."), "a.xml")) == ["Talk", "Post by Friday."]
