"""compose.yaml's scale profile, as local processes."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from studybot import Assistant, StudybotError
from studybot.evaluation.speed.processes import serving
from tests.programs import STUDYBOT, eventually, free_port, program, running

ROOT = Path(__file__).parents[2]


def nginx_before(replicas, port, folder):
    conf = (ROOT / "deploy/nginx.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
    for number, replica in enumerate(replicas, start=1):
        conf = conf.replace(f"replica-{number}:8000", replica.url.removeprefix("http://"))
    scratch = "".join(
        f"{use}_temp_path {folder}/{use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {scratch}\n{conf} }}"
    )
    return running([program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"])


def test_replicas_behind_nginx_share_all_state_and_survive_a_kill(
    postgres_url, course, tiny_base, tmp_path, monkeypatch
):
    program("nginx")
    monkeypatch.setenv("STUDYBOT_DATABASE_URL", postgres_url)
    folder, port = course({"fees.md": "The pilot's fee is 90 crowns."}), free_port()
    Assistant().index(folder)

    def key(*flags):
        made = subprocess.check_output([*STUDYBOT, "keys", "create", "--json", *flags])
        return {"Authorization": f"Bearer {json.loads(made)['key']}"}

    with ExitStack() as stack:
        stack.enter_context(running([*STUDYBOT, "index", "--watch"]))
        command = [*STUDYBOT, "serve", "--model", str(tiny_base)]
        replicas = [stack.enter_context(serving(command, "/readyz")) for _ in range(2)]
        stack.enter_context(nginx_before(replicas, port, tmp_path))
        admin, limited = key("--admin"), key("--rate", "3")
        http = httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=admin, timeout=120, trust_env=False)
        stack.enter_context(http)

        def ask(**options):
            return http.post(
                "/v1/ask", json={"question": "What is the pilot's fee?", "stream": True}, **options
            )

        replies = [ask(headers=limited) for _ in range(4)]
        assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
        assert len({reply.headers["x-studybot-instance"] for reply in replies}) == 2
        assert "event: piece" in replies[0].text
        for reply in replies[:2]:
            rating = {"answer_id": reply.headers["x-studybot-answer"], "helpful": False}
            eventually(lambda rating=rating: http.post("/v1/feedback", json=rating).status_code == 204, 10)
        assert '"3","0","0","2"' in http.get("/report.csv").text

        course({"fees.md": "The pilot's fee is 75 crowns."})
        eventually(lambda: "75 crowns" in ask().text)
        assert all("75 crowns" in ask().text for _ in replicas)
        os.kill(replicas[0].pid, signal.SIGKILL)
        assert all("75 crowns" in ask().text for _ in range(6))
        assert (
            http.post("/v1/ask", content="x" * 200_000).json()["error"]["message"] == "The body is too large."
        )
    assert not (tmp_path / "index").exists()
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    "url",
    ["postgresql://me:hunter2@127.0.0.1:{port}/db", "mysql://me:hunter2@127.0.0.1:{port}/db", "hunter2"],
)
def test_a_wrong_database_is_explained_without_its_password(url):
    with pytest.raises(StudybotError, match="PostgreSQL") as raised:
        Assistant(database_url=url.format(port=free_port())).status()
    assert "hunter2" not in str(raised.value)


def test_the_compose_file_is_valid_and_publishes_on_loopback_only():
    command = [
        program("docker-compose"),
        "-f",
        ROOT / "compose.yaml",
        "--profile",
        "*",
        "config",
        "--format",
        "json",
    ]
    services = json.loads(subprocess.check_output(command))["services"]
    assert [name for name, service in services.items() if "profiles" not in service] == ["studybot"]
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {
        "127.0.0.1"
    }
