"""The image's own start command, with a folder of the test's in the place of /course."""

import json
import os
import re
import shlex
from pathlib import Path

import httpx
import pytest
from typer.testing import CliRunner

from studybot import Assistant, StudybotError
from studybot.cli import app
from tests.programs import STUDYBOT, eventually, free_port, running

DOCKERFILE = Path(__file__).parents[2] / "Dockerfile"


def test_an_empty_course_opens_its_console_and_takes_its_first_file(course, tiny_base, tmp_path):
    *shell, line = json.loads(re.search(r"^CMD (.*)", DOCKERFILE.read_text(), re.MULTILINE)[1])
    line = line.replace("studybot", shlex.join(STUDYBOT)).replace("0.0.0.0", "127.0.0.1")
    command, port = [*shell, line.replace("/course", shlex.quote(str(course({}))))], free_port()
    stated = {"PORT": port, "MODEL": tiny_base, "BEHIND_PROXY": "true", "MOUNTED_FROM": "./physics"}
    environment = os.environ | {f"STUDYBOT_{name}": str(value) for name, value in stated.items()}
    url = f"http://127.0.0.1:{port}"
    with (
        (log := tmp_path / "log").open("w") as file,
        running(command, env=environment, stderr=file) as container,
        httpx.Client(base_url=url, headers={"Origin": url}, timeout=120, trust_env=False) as http,
    ):
        eventually(lambda: "Ready." in log.read_text() or container.poll() is not None)
        assert container.poll() is None, log.read_text()
        http.get("/readyz").raise_for_status()
        link = re.search(r"#link=(\S+)", log.read_text())[1]
        http.post("/console/sign-in", json={"link": link}).raise_for_status()
        assert "No files yet" in http.get("/console/files").text
        assert http.put("/v1/sources/tides.md", content="The sluice opens at dawn.").json()["passages"] == 1


@pytest.mark.parametrize("files", [{}, {"blob.bin": bytes(range(256))}], ids=["empty", "unreadable"])
def test_it_can_be_restarted_before_there_is_a_file_but_takes_no_other_courses_index(course, files, tmp_path):
    def index(folder):
        return CliRunner().invoke(app, ["index", str(folder), "--allow-empty"])

    assert [index(course(files)).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "other").mkdir()
    assert isinstance(index(tmp_path / "other").exception, StudybotError)
    assert Assistant().status().folder == str(course(files))
