"""A server that has a proxy in front of it, or that has lost its keys, answers no stranger."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
import yaml
from fastapi.testclient import TestClient

from studybot import StudybotError
from studybot.indexing.sync import sync
from studybot.settings import DEFAULT_RATE, load_settings
from studybot.storage.databases.locations import records_database
from tests.api.in_process import OWN, serving_here
from tests.indexing.test_live_index import hashed
from tests.programs import STUDYBOT, eventually, free_port, running
from tests.releases.installation import run

PRIVATE = ("/report", "/report.csv", "/v1/sources")
PROXIES = {
    "a public name": ({"allow_host": "bot.school.example"}, {"Host": "bot.school.example"}),
    "a public name that the proxy drops": ({"allow_host": "bot.school.example"}, {}),
    "the setting": ({"behind_proxy": True}, {}),
    "a public address": ({}, {"Host": "192.0.2.1"}),
    "an address that the visitor claims": ({}, {"X-Forwarded-For": "127.0.0.1"}),
    "another header": ({}, {"X-Real-IP": "192.0.2.1"}),
}


@pytest.fixture
def _indexed(course, tmp_path, monkeypatch):
    monkeypatch.setenv("STUDYBOT_INDEX", str(tmp_path / "index"))
    sync(load_settings(), course({"bees.txt": "Bees dance."}), hashed, False, lambda *_: None)


def statuses(http, *routes):
    return {http.get(route).status_code for route in routes}


@pytest.mark.usefixtures("_indexed")
@pytest.mark.parametrize(("settings", "headers"), PROXIES.values(), ids=PROXIES)
def test_a_visitor_through_a_local_proxy_is_not_this_machine(settings, headers):
    with serving_here(**settings) as served:
        http = TestClient(served.app, OWN, headers=headers, client=("127.0.0.1", 1))
        assert statuses(http, *PRIVATE, "/v1/models") == {401}
    with serving_here(**settings, allow_keyless=True) as served:
        http = TestClient(served.app, OWN, headers=headers, client=("127.0.0.1", 1))
        assert statuses(http, *PRIVATE) == {401}
        replies = [http.post("/v1/ask", json={"question": "hi"}) for _ in range(DEFAULT_RATE + 1)]
        assert [reply.status_code for reply in replies] == [200] * DEFAULT_RATE + [429]


@pytest.mark.usefixtures("_indexed")
@pytest.mark.parametrize(("version", "status"), [("1.1", 200), ("1.0", 401)])
def test_nginx_with_a_bare_proxy_pass_is_known_by_its_old_protocol(version, status):
    with serving_here() as served:

        async def speaking(scope, receive, send):
            await served.app(scope | {"http_version": version}, receive, send)

        assert statuses(TestClient(speaking, OWN, client=("127.0.0.1", 1)), *PRIVATE) == {status}


@pytest.mark.usefixtures("_indexed")
def test_with_composes_defaults_a_key_is_needed_and_the_link_makes_it(tiny_base):
    compose = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())
    stated = compose["services"]["studybot"]["environment"]
    defaults = {name: re.sub(r"\$\{\w+:-(.*?)\}", r"\1", value) for name, value in stated.items()}
    port, log = free_port(), Path("log")
    url = f"http://127.0.0.1:{port}"
    command = [*STUDYBOT, "serve", "--host", "0.0.0.0", "--port", str(port), "--model", tiny_base]
    with (
        log.open("w") as file,
        running(command, env=os.environ | defaults, stdout=subprocess.DEVNULL, stderr=file) as server,
        httpx.Client(base_url=url, headers={"Origin": url}, timeout=120, trust_env=False) as http,
    ):

        def listens():
            assert server.poll() is None, log.read_text()
            with suppress(httpx.ConnectError):
                return http.get("/healthz")

        eventually(listens)
        assert statuses(http, *PRIVATE, "/v1/models") == {401}
        http.post("/console/sign-in", json={"link": re.search(r"#link=(\S+)", log.read_text())[1]})
        made = http.post("/console/keys/site", json={"site": "school.example", "server": url}).text
        http.cookies.clear()
        key = re.search(r"sb_site_\w+", made)[0]
        assert http.get("/v1/models", headers={"Authorization": f"Bearer {key}"}).status_code == 200
        server.kill()  # asked to stop, it would first finish loading the models


def assert_no_server_starts():
    for _ in range(2):  # the first refusal must not clear the way for the second
        with pytest.raises(StudybotError, match=r"keys.*gone.*keys create"), serving_here(allow_keyless=True):
            pass


@pytest.mark.parametrize("maker", ["command", "console"])
@pytest.mark.usefixtures("database", "_indexed")
def test_a_server_that_had_keys_does_not_start_without_its_records(maker):
    if maker == "command":
        run("keys", "create")
    else:
        with serving_here() as served:
            served.teacher()
    records_database(load_settings()).delete()
    sync(load_settings(), None, hashed, True, lambda *_: None)
    assert_no_server_starts()
    run("cards")  # which makes new records
    assert_no_server_starts()
    run("keys", "create", "--admin")
    with serving_here(allow_keyless=True) as served:
        assert statuses(served.browser(), "/v1/models") == {401}


@pytest.mark.usefixtures("_indexed")
def test_no_server_starts_with_an_empty_file_of_records():
    Path("data").mkdir()
    Path("data/records.sqlite3").touch()
    run("keys", "list")
    assert_no_server_starts()
    Path("data/records.sqlite3").unlink()
    with serving_here() as served:
        assert statuses(served.browser(), *PRIVATE) == {200}
