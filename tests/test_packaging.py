"""The files that install, test and run Studybot elsewhere."""

import json
import os
import re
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
