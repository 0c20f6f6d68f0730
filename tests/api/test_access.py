import csv
import io
import subprocess

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings

from studybot import StudybotError
from studybot.client import Client
from tests.programs import STUDYBOT

SITE, ASKED = "https://school.example", {"question": "When does the sluice open?"}


def bearer(key, **headers):
    return {"Authorization": f"Bearer {key}"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }


@pytest.fixture(scope="module")
def keyed(school):
    with school("--share-files", "--allow-host", "Bot.School.example") as running:
        running.admin = bearer(running.new_key("--admin"))
        running.site = bearer(running.new_key("--origin", "HTTPS://School.example:443/physics/"), origin=SITE)
        running.bees = bearer(running.new_key("--admin", "--index", str(running.root / "bees.index")))
        yield running


def test_with_no_keys_only_this_machine_may_ask_and_nobody_may_change(server, sample_index):
    with httpx.Client(base_url=server.url, trust_env=False) as http:
        statuses = [
            http.get("/v1/sources", headers=bearer("any client's placeholder")).status_code,
            http.get("/v1/sources/bert-notes.md").status_code,
            http.post("/v1/reindex").status_code,
            http.put("/v1/sources/new.txt", content="Text.").status_code,
            http.delete("/v1/sources/bert-notes.md").status_code,
            http.get("/v1/models", headers={"X-Forwarded-For": "192.0.2.1"}).status_code,
            http.get("/v1/models", headers={"Origin": SITE}).status_code,
            http.get("/v1/models", headers={"Host": "rebound.example"}).status_code,
            http.post("/v1/ask", json=ASKED | {"course": "other"}).status_code,
        ]
    assert statuses == [200, 403, 401, 401, 401, 401, 403, 400, 404]
    command = [*STUDYBOT, "serve", "--host", "0.0.0.0", "--index", str(sample_index)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "--allow-keyless" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("method", "path", "statuses"),
    [
        ("POST", "/v1/ask", [401, 200, 200, 403]),
        ("GET", "/v1/sources", [401, 403, 200, 403]),
        ("GET", "/v1/sources/notes.txt", [401, 200, 200, 403]),
        ("POST", "/v1/reindex", [401, 403, 200, 403]),
        ("PUT", "/v1/sources/.hidden", [401, 403, 422, 403]),
        ("DELETE", "/v1/sources/gone.txt", [401, 403, 404, 403]),
        ("GET", "/report", [401, 403, 200, 403]),
        ("GET", "/report.csv", [401, 403, 200, 403]),
    ],
)
def test_what_no_key_a_site_key_an_admin_key_and_another_courses_key_may_do(keyed, method, path, statuses):
    callers, named = ({}, keyed.site, keyed.admin, keyed.bees), {"course": "studybot"}
    replies = [keyed.http.request(method, path, json=ASKED | named, params=named, headers=h) for h in callers]
    assert [reply.status_code for reply in replies] == statuses


def test_a_key_names_its_own_course(keyed):
    (found,) = keyed.http.post("/v1/search", json={"query": "anything"}, headers=keyed.bees).json()["results"]
    assert found["text"] == "Bees dance to show the way."
    chat = {"messages": [{"role": "user", "content": "Why do bees dance?"}]}
    assert keyed.http.post("/v1/chat/completions", json=chat, headers=keyed.bees).json()["model"] == "bees"


def test_courses_stay_apart(keyed):
    body = {"query": "anything", "course": "BEES"}
    (found,) = keyed.http.post("/v1/search", json=body, headers=keyed.bees).json()["results"]
    assert found["text"] == "Bees dance to show the way."
    assert keyed.http.post("/v1/search", json=body, headers=keyed.admin).status_code == 403
    assert [model["id"] for model in keyed.http.get("/v1/models", headers=keyed.bees).json()["data"]] == [
        "bees"
    ]
    key = keyed.bees["Authorization"].split()[1]
    with pytest.raises(StudybotError, match="key is needed"):
        Client(server=keyed.url).load()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STUDYBOT_KEY", key)
        assert Client(server=keyed.url, course="bees").search("dance", 1, [], False)[0].text == found["text"]


def test_origins_and_hosts(keyed):
    def models(**headers):
        return keyed.http.get("/v1/models", headers=keyed.site | headers)

    assert models().headers["access-control-allow-origin"] == SITE
    foreign = models(origin="https://school.example.evil.example")
    assert (foreign.status_code, "access-control-allow-origin" in foreign.headers) == (403, False)
    assert (
        keyed.http.get("/v1/models", headers={"Authorization": keyed.site["Authorization"]}).status_code
        == 403
    )
    assert [models(host=host).status_code for host in ("bot.school.example:443", "evil.example")] == [
        200,
        400,
    ]
    preflight = {"Origin": SITE, "Access-Control-Request-Method": "POST"}
    assert keyed.http.options("/v1/ask", headers=preflight).status_code == 200


def test_a_key_is_stored_hashed_and_a_revoked_one_stops_at_once(keyed):
    key = keyed.new_key("--name", "for [a] while")
    assert keyed.http.get("/v1/models", headers=bearer(key)).status_code == 200
    assert key.encode() not in (keyed.root / "data/records.sqlite3").read_bytes()
    (line,) = (line for line in keyed.keys("list").splitlines() if "for [a] while" in line)
    keyed.keys("revoke", line.split()[2])
    assert keyed.http.get("/v1/models", headers=bearer(key)).status_code == 401


def test_one_visitor_is_limited_without_their_class_and_new_ids_are_no_way_round(keyed):
    key = keyed.new_key("--rate", "1")

    def ask(visitor):
        return keyed.http.post("/v1/ask", json=ASKED, headers=bearer(key, x_studybot_visitor=str(visitor)))

    first, second = ask("eager"), ask("eager")
    assert (first.status_code, second.status_code) == (200, 429)
    assert 1 <= int(second.headers["retry-after"]) <= 60
    assert [ask(classmate).status_code for classmate in range(51)] == [200] * 49 + [429] * 2


def test_uploading_replacing_and_deleting_reach_the_answers_past_the_cache(keyed):
    def fee():
        return keyed.http.post(
            "/v1/ask", json={"question": "What is the pilot's fee?"}, headers=keyed.admin
        ).json()

    def put(content):
        return keyed.http.put("/v1/sources/week 2/fées.md", content=content, headers=keyed.admin)

    assert fee()["status"] == "declined"
    assert put("The pilot's fee is 90 crowns.").json()["added"] == 1
    assert "90" in fee()["answer"]
    assert put(bytes(range(256))).status_code == 422
    assert "90" in (keyed.root / "sea/week 2/fées.md").read_text()
    assert put("The pilot's fee is 75 crowns." + " " * 100_000).json()["changed"] == 1
    assert "75" in fee()["answer"]
    assert keyed.http.delete("/v1/sources/week 2/fées.md", headers=keyed.admin).json()["removed"] == 1
    assert fee()["status"] == "declined"
    assert keyed.http.delete("/v1/sources/notes.txt", headers=keyed.admin).status_code == 409


@pytest.mark.parametrize(
    "name",
    [
        "%2e%2e/bees/x.txt",
        "a/%2e%2e/%2e%2e/x.txt",
        "..%5Cx.txt",
        "out/x.txt",
        "x%00.txt",
        "a//x.txt",
        "notes.txt/x.txt",
    ],
)
def test_no_path_leaves_the_course(keyed, name):
    (outside := keyed.root / "outside").mkdir(exist_ok=True)
    if not (link := keyed.root / "sea/out").exists():
        link.symlink_to(outside)
    assert keyed.http.put(f"/v1/sources/{name}", content="Text.", headers=keyed.admin).status_code == 422
    assert keyed.http.get("/v1/sources/%2e%2e/bees/notes.txt", headers=keyed.admin).status_code == 404
    assert not list(keyed.root.rglob("x.txt"))


def test_the_report_counts_and_its_text_stays_text(keyed):
    question, comment = '=HYPERLINK("x");@SUM(1) <script>Who won?</script>', "+1 <b>wrong</b>"
    for asked in (question, question.upper()):
        answer_id = keyed.http.post("/v1/ask", json={"question": asked}, headers=keyed.site).headers[
            "x-studybot-answer"
        ]
    rating = {"answer_id": answer_id, "helpful": False, "comment": comment}
    assert keyed.http.post("/v1/feedback", json=rating, headers=keyed.site).status_code == 204
    assert (
        keyed.http.post("/v1/feedback", json=rating | {"course": "bees"}, headers=keyed.bees).status_code
        == 404
    )
    password = ("", keyed.admin["Authorization"].split()[1])
    page = keyed.http.get("/report", auth=password).text
    assert "&lt;b&gt;wrong" in page
    assert "<script" not in page.lower()
    assert keyed.http.post("/v1/reindex", auth=password).status_code == 401
    table = keyed.http.get("/report.csv", auth=password).content.decode("utf-8-sig")
    (row,) = (row for row in csv.DictReader(io.StringIO(table)) if "HYPERLINK" in row["question"])
    assert row["question"].startswith("'=HYPERLINK(\"X\");'@SUM")
    assert (row["asked"], row["declined"], row["rated_down"], row["comments"]) == (
        "2",
        "2",
        "1",
        f"'{comment}",
    )
    assert "HYPERLINK" not in keyed.http.get("/report?course=bees", headers=keyed.bees).text


def test_no_request_makes_the_server_fail(keyed):
    operations = [
        found.ok()
        for found in schemathesis.openapi.from_url(f"{keyed.url}/openapi.json").get_all_operations()
    ]
    assert len(operations) >= 15

    for operation in operations:
        valid, invalid = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

        @given(valid | invalid if operation.body else valid)
        @settings(max_examples=15, suppress_health_check=list(HealthCheck))
        def check(case):
            reply = case.call(headers=keyed.admin)
            assert reply.status_code < 500
            if reply.status_code >= 400:
                assert reply.json()["error"].keys() == {"message", "remedy"}

        check()
