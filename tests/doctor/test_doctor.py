import json
import os
import subprocess
from pathlib import Path

import pytest
from huggingface_hub import constants
from torch.torch_version import TorchVersion

from studybot import Assistant
from studybot.doctor import checks, examination, trials
from studybot.doctor.report import Finding, shareable
from studybot.runtime import machine_capacity
from studybot.settings import load_settings
from studybot.storage.index.store import Store
from tests.programs import STUDYBOT, free_port


def doctor(*arguments, **variables):
    command = [*STUDYBOT, "doctor", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, check=False)


@pytest.fixture
def examined(monkeypatch, tmp_path):
    """The checks by name, with no models, and without the seconds that a process with torch takes."""
    monkeypatch.setattr(examination, "_in_a_process", lambda trial: Finding(status="ok", detail=""))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
    return lambda **given: {check.name: check for check in examination.examine(given, lambda _: None).checks}


def test_a_sound_installation_answers_and_shows_nothing_of_the_course(course, tiny_base):
    Assistant().index(course({"diary.txt": "Quillfeather keeps bees.", "secret.bin": b"\0\xff" * 99}))
    done = doctor("--model", tiny_base, "--json", STUDYBOT_KEY="sb_hunter2")
    report = json.loads(done.stdout)
    found = {check["name"]: check for check in report["checks"]}
    assert (done.returncode, report["ok"], found["answer"]["status"]) == (0, True, "ok")
    assert "1962" in found["answer"]["detail"]
    assert (found["index"]["status"], found["index"]["detail"][:28]) == (
        "warning",
        "1 file, 1 passage, 1 skipped",
    )
    assert not [word for word in ("diary", "Quillfeather", "secret", "hunter2") if word in done.stdout]


def test_each_failure_has_a_remedy_and_stops_no_other_check(tmp_path):
    url = f"postgresql://ana:hunter2@127.0.0.1:{free_port()}/notes"
    done = doctor("--device", "cuda:99", STUDYBOT_DATABASE_URL=url, HF_HUB_CACHE=str(tmp_path / "empty"))
    lines = done.stdout.splitlines()
    verdicts = {line.split()[0]: line.split()[1] for line in lines[2:] if not line.startswith(" ")}
    assert done.returncode == 1
    assert [*verdicts] == ["settings", "device", "memory", "disk", "models", "index", "answer"]
    assert [name for name in verdicts if verdicts[name] == "failed"] == ["device", "models", "index"]
    assert all(lines[at + 1].startswith(" ") for at, line in enumerate(lines) if line[10:16] == "failed")
    assert "hunter2" not in done.stdout + done.stderr
    assert not (tmp_path / "empty").exists()


def test_a_crash_is_reported():
    assert "crashed" in examination._in_a_process(crash).detail


def crash():
    os._exit(134)


def test_faulty_settings_and_a_damaged_index_are_both_reported(examined):
    Path("studybot.toml").write_text("prot = 1")
    Store.in_file(Path("index/index.sqlite3")).create(".", "owner/embedder")
    Path("index/index.sqlite3").write_bytes(bytes(range(256)) * 8)
    found = examined()
    assert "prot" in found["settings"].detail
    assert "--rebuild" in found["index"].remedy


def test_too_little_memory_and_disk_for_the_large_decoder(examined, monkeypatch):
    monkeypatch.setattr("studybot.runtime.machine_capacity.total_memory", lambda: 2e9)
    monkeypatch.setattr(checks, "free_disk_space", lambda _: 3e9)
    large, small = examined(model="large", device="cpu"), examined(model="small", device="cpu")
    assert (large["memory"].status, large["disk"].status) == ("failed", "failed")
    assert "failed" not in (small["memory"].status, small["disk"].status)


def test_secrets_addresses_and_the_home_folder_are_taken_out():
    settings = load_settings(decoder_key="sk-123456", database_url="postgresql://ana:p%40ss99@db/notes")
    said = f"sk-123456 p@ss99 https://gpu.example/v1?key=1 {Path.home()}/x column 'a' with text 'Bees dance'"
    assert shareable(said, settings) == "[hidden] [hidden] [an address] ~/x column 'a'."


@pytest.mark.parametrize(
    ("has_card", "build", "remedy"),
    [(False, None, ""), (True, None, "pip uninstall torch"), (True, "13.0", "driver")],
)
def test_a_card_that_torch_does_not_use_gets_a_warning(monkeypatch, has_card, build, remedy):
    monkeypatch.setattr(trials, "has_nvidia_card", lambda: has_card)
    monkeypatch.setattr("torch.version.cuda", build)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    found = trials.try_device(load_settings())
    assert (found.status, remedy in (found.remedy or "")) == ("warning" if has_card else "ok", True)


def test_it_tells_of_the_cpu_where_the_card_is_too_small(monkeypatch):
    monkeypatch.setattr(machine_capacity, "expected_device", lambda: "cuda")
    monkeypatch.setattr(machine_capacity, "_gpu_memory", lambda _: 4e9)
    monkeypatch.setattr(machine_capacity, "total_memory", lambda: 16e9)
    detail = trials.try_device(load_settings(model="large")).detail
    assert detail.startswith("cpu")
    assert "GPU has too little memory" in detail


def test_it_says_why_a_mac_with_an_older_torch_uses_its_cpu(monkeypatch):
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.__version__", TorchVersion("2.11.0"))
    found = trials.try_device(load_settings())
    assert (found.status, found.detail[:3], "torch 2.13" in found.remedy) == ("warning", "cpu", True)
