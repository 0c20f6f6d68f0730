"""The report's CSV, as LibreOffice opens it."""

import subprocess
from pathlib import Path

import openpyxl
import pytest

from studybot import Answer
from studybot.indexing.sync import sync
from studybot.settings import load_settings
from tests.api.in_process import serving_here
from tests.indexing.test_live_index import hashed
from tests.programs import program

FORMULAS = ["=1+1", '=HYPERLINK("#A1","x")', "+1+2", "-1+2", "@SUM(1)", "a;=1+1", "a\n=1+1"]
PLAIN = 'Is "naïve", as in 北京, right?'
# Commas, double quotes, UTF-8, from line 1. The last setting has formulas worked out, as a teacher's may.
OPENING = "CSV:44,34,76,1,,0,false,true,false,false,false,0,true"


@pytest.fixture
def opened(tmp_path):
    def in_libreoffice(*files):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [program("soffice"), profile, "--headless", f"--infilter={OPENING}", "--convert-to", "xlsx"]
        subprocess.run([*command, *files], check=True, capture_output=True, timeout=180)
        return [list(openpyxl.load_workbook(file.with_suffix(".xlsx")).active.rows) for file in files]

    return in_libreoffice


def test_students_text_stays_text_in_its_own_cell_and_counts_are_numbers(course, opened):
    sync(load_settings(), course({"bees.txt": "Bees dance."}), hashed, False, lambda *_: None)
    with serving_here() as served:
        log, index = served.service.log, served.service.courses["studybot"].index_name
        for text in [*FORMULAS, PLAIN]:
            log.add(text, index, text, text, Answer(status="answered", answer=text))
            log.rate(text, index, False, text)
        (report := Path("report.csv")).write_bytes(served.browser().get("/report.csv").content)
    (unguarded := Path("unguarded.csv")).write_text('"=1+1"\n')
    (header, *rows), ((control,),) = opened(report, unguarded)

    assert control.data_type == "f"
    assert "f" not in {cell.data_type for row in rows for cell in row}
    table = [{name.value: cell.value for name, cell in zip(header, row, strict=True)} for row in rows]
    for column in ("question", "answer", "comments", "students_words", "rated_down_comments"):
        assert sorted(row[column].replace("'", "") for row in table) == sorted([*FORMULAS, PLAIN])
    assert {(row["asked"], row["rated_down"], row["rated_up"]) for row in table} == {(1, 1, 0)}
