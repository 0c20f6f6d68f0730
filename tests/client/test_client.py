import json
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from studybot import StudybotError
from studybot.client import Client
from studybot.client.discovery import announced, announcing
from studybot.evaluation.speed.processes import serving
from studybot.settings import load_settings

QUESTION = "What does BERT stand for?"


@pytest.fixture
def stranger():
    """The port of a program that isn't Studybot, and the bodies that were posted to it."""
    posted = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>")

        def do_POST(self):
            posted.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.do_GET()

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever).start()
        yield listening.server_port, posted
        listening.shutdown()


@pytest.mark.parametrize("named", [True, False])
def test_a_thin_client_gives_the_same_answer_and_imports_no_torch(named, server, sample_index, assistant):
    flags = ["--server", server.url] if named else ["--index", str(sample_index)]
    command = [sys.executable, "-X", "importtime", "-m", "studybot", "ask", QUESTION, "--json", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == assistant.ask(QUESTION).model_dump(mode="json")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"typer", "torch", "sqlalchemy"} == {"typer"}


def test_filters_strictness_and_refusals_cross_the_wire(server, sample_index, assistant):
    client = Client(index=sample_index, strictness=1)
    assert client.load() == f"server: {server.url}"
    assert list(client.stream(QUESTION))[-1].status == "declined"
    assert client.search("mask", 2, ["*.vtt"], False) == assistant.search("mask", k=2, sources=["*.vtt"])
    with pytest.raises(StudybotError, match="less than or equal to 50"):
        client.search("mask", 51, [], False)


def test_only_a_server_with_the_same_index_and_settings_is_found(server, sample_index, tmp_path):
    assert announced(load_settings(index=sample_index)).url == server.url
    for other in ({"adapter": "none"}, {"temperature": 1}, {"full_precision": True}, {"device": "cpu"}):
        assert announced(load_settings(index=sample_index, **other)) is None
    assert announced(load_settings(index=shutil.copytree(sample_index, tmp_path / "copy"))) is None


def test_a_stopped_server_withdraws_and_a_later_program_on_its_port_gets_no_question(
    sample_index, tiny_base, stranger
):
    given = {"index": sample_index, "model": str(tiny_base)}
    command = [
        sys.executable,
        "-m",
        "studybot",
        "serve",
        *(f"--{name}={value}" for name, value in given.items()),
    ]
    with serving(command, "/readyz"):
        assert announced(load_settings(**given))
    assert announced(load_settings(**given)) is None
    port, posted = stranger
    with announcing(load_settings(**given), "127.0.0.1", port, "killed"):
        assert len(Client(**given).search("mask", 2, [], False)) == 2
    assert posted == []


def test_a_wrong_address_is_explained(stranger):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for port in (closed.getsockname()[1], stranger[0]):
            client = Client(server=f"127.0.0.1:{port}/")
            with pytest.raises(StudybotError, match="studybot serve"):
                client.load()
            with pytest.raises(StudybotError, match="studybot serve"):
                list(client.stream(QUESTION))
