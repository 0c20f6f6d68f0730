"""Who gets into the console, what its cookie is good for, and what a refused caller leaves in the log."""

import itertools
import json
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote

import pytest
from sqlmodel import select

from studybot import StudybotError
from studybot.api import console
from studybot.api.first_run import console_notice, start_empty_course
from studybot.indexing.sync import sync
from studybot.settings import load_settings
from studybot.storage.records.keys import list_keys, revoke_key
from studybot.storage.records.schema import AskedRow
from tests.api.in_process import OWN, serving_here
from tests.indexing.test_live_index import hashed
from tests.programs import eventually

SITE, PAGE = "https://school.example", {"Accept": "text/html"}
ACTIONS = [
    ("GET", "/console"),
    ("GET", "/console/files"),
    ("GET", "/console/answers"),
    ("GET", "/console/keys"),
    ("POST", "/console/files/place"),
    ("POST", "/console/title"),
    ("POST", "/console/answers"),
    ("POST", "/console/set-aside"),
    ("POST", "/console/keys/site"),
    ("POST", "/console/keys/admin"),
    ("DELETE", "/console/keys/{key_id}"),
]
BODY = {"question": "Why?", "answer": "So.", "site": SITE, "server": OWN, "path": "a.md", "title": "A"}


@pytest.fixture
def served(course):
    folder = course({"bees.txt": "Bees dance."})
    for index in ("index", "other"):
        sync(load_settings(index=index), folder, hashed, False, lambda *_: None)
    with serving_here(courses=["other=other"]) as running:
        yield running


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def notice(served):
    service = served.service
    courses = [*service.courses.values()]
    return console_notice(OWN, service.settings, courses, service.records, service.access.keys())


def test_every_route_of_the_console_needs_this_courses_teacher(served):
    routers = console.files, console.gaps, console.keys
    declared = {
        (method, route.path) for one in routers for route in one.router.routes for method in route.methods
    }
    assert declared == set(ACTIONS)

    def statuses(http, **options):
        return {http.request(*action, json=BODY, **options).status_code for action in ACTIONS}

    assert statuses(served.browser()) == {401}  # on its own machine, before there is any key
    assert statuses(served.browser(), headers=bearer(served.new_key(SITE))) == {403}
    assert statuses(served.browser(), auth=("", served.new_key(admin=True))) == {401}
    assert statuses(served.teacher(), params={"course": "other"}) == {403}
    served.new_key(course="other")
    (others,) = list_keys(served.service.records, [str(Path("other").resolve())])
    assert served.teacher().delete(f"/console/keys/{others.id}").status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": SITE},
        {"Origin": "http://localhost:3000", "Sec-Fetch-Site": "same-site"},
        {"Origin": "https://localhost:8000", "Sec-Fetch-Site": "cross-site"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"},
    ],
    ids=str,
)
def test_the_cookie_counts_for_nothing_when_another_site_sends_it(served, headers):
    http, key = served.teacher(), served.new_key(SITE, admin=True)
    del http.headers["Origin"]
    for action in [*ACTIONS, ("PUT", "/v1/sources/new.txt"), ("POST", "/v1/reindex"), ("GET", "/report.csv")]:
        reply = http.request(*action, json=BODY, headers=headers)
        assert (reply.status_code, "access-control-allow-credentials" in reply.headers) == (401, False)
    for route in ("/console/sign-in", "/console/sign-out"):
        assert http.post(route, json={"key": key}, headers=headers).status_code == 403
    assert http.post("/v1/reindex").status_code == 401  # which names no origin at all
    followed_link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert http.get("/report", headers=followed_link).status_code == 200


def test_the_cookie_is_not_the_key_and_a_copy_ends_with_signing_out(served):
    http, key = served.browser(), served.new_key(admin=True)
    stated = http.post("/console/sign-in", json={"key": f" {key}\n"}).headers["set-cookie"]
    assert ("HttpOnly" in stated, "SameSite=lax" in stated, key in stated) == (True, True, False)
    (token,) = http.cookies.values()
    assert token.encode() not in Path("data/records.sqlite3").read_bytes()
    assert http.get("/v1/sources", headers=bearer(token)).status_code == 401
    copy = {"Cookie": stated.partition(";")[0]}
    assert served.browser().get("/v1/sources", headers=copy).status_code == 200
    http.post("/console/sign-out")
    assert served.browser().get("/v1/sources", headers=copy).status_code == 401


def test_a_program_is_asked_for_a_password_and_a_browser_is_shown_the_sign_in(served):
    http, key = served.browser(), served.new_key(admin=True)
    assert http.get("/report", headers={"Origin": SITE}).headers["www-authenticate"] == "Bearer"
    del http.headers["Origin"]
    assert http.get("/report").headers["www-authenticate"].startswith("Basic")
    page = http.get("/report", headers=PAGE)
    assert (page.status_code, page.headers["www-authenticate"], "Admin key" in page.text) == (
        401,
        "Bearer",
        True,
    )
    for options in ({"auth": ("", key), "headers": PAGE}, {"headers": PAGE | bearer(key)}):
        assert "What students asked" in http.get("/report", **options).text
    assert served.teacher().get("/report", auth=("", "one that the browser remembers")).status_code == 200
    Path("index/index.sqlite3").unlink()
    broken = http.get("/report", headers=PAGE | bearer(key))
    assert (broken.status_code, "<p>There is no index" in broken.text) == (503, True)


def test_the_link_lets_a_teacher_in_through_a_proxy_before_there_is_any_key(served):
    http = served.browser()
    http.headers["Forwarded"] = "for=192.0.2.1"
    assert http.get("/report").status_code == 401
    http.post("/console/sign-in", json={"link": notice(served).partition("#link=")[2]}).raise_for_status()
    assert [http.get(f"/console/files?course={name}").status_code for name in ("studybot", "other")] == [
        200,
        200,
    ]
    assert "sb_admin_" in http.post("/console/keys/site", json=BODY).text
    assert [http.get(f"/console/files?course={name}").status_code for name in ("studybot", "other")] == [
        200,
        200,
    ]


def test_a_link_is_printed_only_while_a_course_lacks_an_admin_key(served):
    served.new_key(SITE)
    key = served.new_key(admin=True, course="other")
    http = served.browser()
    http.post("/console/sign-in", json={"link": notice(served).partition("#link=")[2]}).raise_for_status()
    assert [model["id"] for model in http.get("/v1/models").json()["data"]] == ["studybot"]
    http.post("/console/keys/admin", json={}).raise_for_status()
    assert notice(served) == f"The teacher's console is at {OWN}/console"
    records = served.service.records
    (only,) = (key for key in list_keys(records, [str(Path("index").resolve())]) if key.admin)
    assert http.delete(f"/console/keys/{only.id}").status_code == 409
    revoke_key(records, key)
    assert "#link=" in notice(served)


@pytest.mark.parametrize(
    ("site", "server", "status", "said"),
    [
        ("School.example/physics", "https://bot.example/tutor/", 200, "https://bot.example/tutor/widget.js"),
        (SITE, OWN, 200, "only this computer can reach"),
        (SITE, "http://bot.example", 200, "browsers will block"),
        (SITE, 'https://bot.example/"><b>', 200, "&amp;quot;&amp;gt;&amp;lt;b"),
        *(
            (site, OWN, 422, "not a site's address")
            for site in ("", "*", "my site", "ftp://a", "a:b", "http://[")
        ),
    ],
)
def test_a_site_key_comes_with_its_tag_and_a_warning_if_that_cannot_work(served, site, server, status, said):
    reply = served.teacher().post("/console/keys/site", json={"site": site, "server": server})
    assert (reply.status_code, said in reply.text) == (status, True)
    assert [key.origins for key in list_keys(served.service.records) if not key.admin] == [[SITE]] * (
        status == 200
    )


@pytest.mark.parametrize("odd", ["\0", "\ud800", "../" * 40])
def test_odd_text_is_refused_or_cleaned_and_never_makes_the_console_fail(served, odd):
    http, names = served.teacher(), ("site", "server", "name", "asked", "question", "key", "link", "course")
    routes = "sign-in", "keys/site", "keys/admin", "set-aside", "answers"
    for route, name in itertools.product(routes, names):
        body = json.dumps(BODY | {"answer": "", name: odd})
        reply = http.post(f"/console/{route}", content=body, headers={"Content-Type": "application/json"})
        assert reply.status_code < 500
    escaped = quote(odd, safe="", errors="surrogatepass")
    for route in ("/console/static/", "/report?topic=", "/report?day=", "/console/sign-in?course="):
        assert http.get(route + escaped, headers=PAGE).status_code < 500


def test_a_refusal_has_its_cause_logged_once_and_the_page_can_tell_it_from_an_outage(served, caplog):
    live, revoked = served.new_key("https://old.example"), served.new_key(SITE)
    ids = {key.origins[0]: key.id for key in list_keys(served.service.records)}
    revoke_key(served.service.records, revoked)
    http, unlisted = served.browser(), {"Origin": "https://new.example"}
    for headers in (bearer(revoked), bearer(revoked), bearer("sb_site_mistyped"), {}, bearer(live)):
        reply = http.get("/v1/models", headers=headers | {"Origin": SITE})
        assert (reply.is_client_error, reply.headers["access-control-allow-origin"]) == (True, SITE)
    preflight = {"Access-Control-Request-Method": "POST"}
    assert http.options("/v1/ask", headers=preflight | {"Origin": SITE}).status_code == 200
    assert "access-control-allow-origin" not in http.options("/v1/ask", headers=preflight | unlisted).headers
    assert http.get("/healthz", headers=unlisted).headers["access-control-allow-origin"] == "*"
    assert [message.removeprefix("Refused a request. It came from ") for message in caplog.messages] == [
        f"{SITE}, and had the revoked key {ids[SITE]}.",
        f"{SITE}, and had an unknown key.",
        f"{SITE}, and had no key.",
        f"{SITE}, and key {ids['https://old.example']} lists https://old.example.",
        "https://new.example, which no key lists, nor --allow-origin.",
    ]


def test_a_running_server_forgets_old_questions_of_its_own_courses_and_leaves_the_others(served):
    own = served.service.courses["other"].index_name
    records, texts = served.service.records, dict.fromkeys(("question", "squashed", "answer"), "Why?")
    with records.writing() as session:
        for name, age in ((own, 89), (own, 90), ("/another", 91)):
            day = date.today() - timedelta(age)
            session.add(AskedRow(id=str(age), index_name=name, day=day, declined=True, **texts))

    def kept():
        with records.reading() as session:
            return session.exec(select(AskedRow.id)).all()

    with served.browser():  # which starts the server's own tasks
        eventually(lambda: sorted(kept()) == ["89", "91"], 10)


def test_an_empty_course_is_started_only_where_no_course_has_gone_missing(served):
    assert start_empty_course(load_settings()) is None
    served.new_key(SITE)
    Path("index/index.sqlite3").unlink()
    for settings in ({}, {"index": "mistyped"}, {"courses": ["a=b"]}):
        assert start_empty_course(load_settings(**settings)) is None
    with pytest.raises(StudybotError, match="no index"), serving_here():
        pass
