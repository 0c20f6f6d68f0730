"""The files that install, test and run Studybot elsewhere."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest
from packaging.requirements import Requirement

from tests.programs import eventually, program, running

ROOT = Path(__file__).parent.parent


def test_the_workflows_are_valid():
    workflows = list((ROOT / ".github/workflows").glob("*.yml"))
    done = subprocess.run([program("actionlint"), *workflows], capture_output=True, text=True, check=False)
    assert (bool(workflows), done.returncode, done.stdout) == (True, 0, "")


def test_the_workflow_names_only_tests_that_exist():
    named = re.findall(r"\btests/[\w/.]+", (ROOT / ".github/workflows/tests.yml").read_text())
    assert named
    assert not [path for path in named if not (ROOT / path).exists()]


@pytest.mark.parametrize(("required", "outcome"), [("", pytest.skip), ("1", pytest.fail)])
def test_in_ci_a_missing_program_fails_its_test(monkeypatch, required, outcome):
    monkeypatch.setenv("REQUIRE_PROGRAMS", required)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="isn't installed") as raised:
        program("no-such-program")
    assert raised.type is outcome.Exception
    assert "\nexport REQUIRE_PROGRAMS=1\n" in (ROOT / ".ci/run").read_text()


@pytest.mark.parametrize(("target", "installed"), [("ask", "."), ("serve", "."), ("test", ".[dev]")])
def test_make_installs_the_development_tools_only_for_developers(tmp_path, target, installed):
    for name in ("Makefile", "pyproject.toml", "constraints.txt", "studybot/decoder/avx2.c"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    planned = subprocess.check_output([program("make"), "--dry-run", target], cwd=tmp_path, text=True)
    assert re.findall(r'--editable "(.*)"', planned) == [installed]


@pytest.mark.parametrize(("platform", "allowed"), [("darwin", True), ("linux", False), ("win32", False)])
def test_only_a_mac_may_take_the_last_torch_for_macos_13(platform, allowed):
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    stated = [Requirement(line) for line in lines if line.startswith("torch")]
    [torch] = [one for one in stated if one.marker.evaluate({"sys_platform": platform})]
    assert ("2.11.0" in torch.specifier) == allowed


def test_sigterm_reaches_the_containers_first_indexing(tmp_path):
    stated = dict(re.findall(r"^(ENTRYPOINT|CMD) (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE))
    init, *arguments = json.loads(stated["ENTRYPOINT"]) + json.loads(stated["CMD"])
    stand_in = tmp_path / "studybot"
    stand_in.write_text("#!/bin/sh\ntouch started\nexec sleep 600\n")
    stand_in.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.defpath}", "TINI_SUBREAPER": "1"}
    with running([program(init), *arguments], env=environment, stdin=subprocess.DEVNULL) as container:
        eventually(Path("started").exists)
        inside = psutil.Process(container.pid).children(recursive=True)

    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(inside) == 2
    eventually(lambda: all(map(has_ended, inside)), 30)
