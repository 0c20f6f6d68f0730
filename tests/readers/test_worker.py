import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from studybot.errors import ModelError, UnreadableFileError
from studybot.readers import worker
from studybot.readers.worker import in_worker, progress_told_to
from tests.programs import eventually
from tests.readers.pdf.drawing import pdf, reading, text
from tests.readers.samples import read, texts, zipped

PAGE = text("The tide turns.", 72, 700)
PARSERS = "tests.readers.bad_parsers"


@pytest.mark.parametrize(
    ("parser", "limit", "cause"),
    [
        ("crash", {}, "crashed"),
        ("hang", {"PATIENCE_SECONDS": 0.3}, "longer than the limit"),
        ("hoard", {"MAX_MEGABYTES": 150}, "limit of 150 MB"),
    ],
)
def test_one_bad_file_is_one_refusal(monkeypatch, parser, limit, cause):
    used = in_worker(f"{PARSERS}:process_id")
    with monkeypatch.context() as patch:
        for name, value in limit.items():
            patch.setattr(worker, name, value)
        with pytest.raises(UnreadableFileError, match=cause):
            in_worker(f"{PARSERS}:{parser}")
    assert not psutil.pid_exists(used)
    assert reading(PAGE) == "The tide turns."


def test_one_process_reads_file_after_file_even_after_a_refusal():
    first = in_worker(f"{PARSERS}:process_id")
    with pytest.raises(UnreadableFileError, match="damaged"):
        read(pdf(PAGE)[:60])
    assert in_worker(f"{PARSERS}:process_id") == first != os.getpid()


@pytest.mark.parametrize(
    ("limit", "cause"),
    [({"PATIENCE_SECONDS": 0.2}, "longer than"), ({"MAX_MEGABYTES": 10}, "limit of 10 MB")],
)
def test_other_formats_have_the_same_limits(monkeypatch, limit, cause):
    assert texts(read("Ebb")) == ["Ebb"]
    cell = "<table-cell><p>1</p></table-cell>"
    sheet = f'<table><table-row number-rows-repeated="900000">{cell}</table-row></table>'
    slow = zipped({"content.xml": f"<content><body><spreadsheet>{sheet}</spreadsheet></body></content>"})
    with monkeypatch.context() as patch:
        for name, value in limit.items():
            patch.setattr(worker, name, value)
        with pytest.raises(UnreadableFileError, match=cause):
            read(slow)
    assert texts(read("Flood")) == ["Flood"]


def test_a_cell_repeated_over_a_whole_sheet_is_refused_before_it_is_copied(monkeypatch):
    monkeypatch.setattr(worker, "MAX_MEGABYTES", 500)
    cell = '<table-cell number-columns-repeated="16384"><p>1</p></table-cell>'
    sheet = f'<table><table-row number-rows-repeated="1048576">{cell}</table-row></table>'
    with pytest.raises(UnreadableFileError, match="characters"):
        read(zipped({"content.xml": f"<content><body><spreadsheet>{sheet}</spreadsheet></body></content>"}))


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_a_killed_worker_is_not_blamed_on_the_file():
    with pytest.raises(ModelError, match="was killed"):
        in_worker(f"{PARSERS}:killed")


def test_a_worker_that_cannot_start_is_not_blamed_on_the_file():
    with pytest.raises(ModelError, match="could not be started"):
        in_worker("no_such_module:parse")


def test_progress_is_told_page_by_page():
    shares = []
    with progress_told_to(shares.append):
        read(pdf(*[PAGE] * 4))
    assert sorted(set(shares)) == [0, 0.25, 0.5, 0.75]


def test_a_busy_worker_ends_with_a_killed_studybot():
    script = (
        "import os; from studybot.readers.worker import in_worker, progress_told_to\n"
        f"print(in_worker('{PARSERS}:process_id'), flush=True)\n"
        f"with progress_told_to(lambda _: os._exit(0)): in_worker('{PARSERS}:hang')"
    )
    root = Path(__file__).parents[2]
    left = int(
        subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=root, check=True).stdout
    )

    def has_ended():
        try:
            return psutil.Process(left).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert eventually(has_ended, 30)
