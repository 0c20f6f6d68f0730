"""A school's set-up: Caddy gives HTTPS in front of two replicas on PostgreSQL. All of it is on loopback."""

import os
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import httpx
import pytest
from selenium.webdriver import Keys

from studybot import Assistant
from studybot.evaluation.speed.processes import serving
from studybot.settings import load_settings
from studybot.storage.records.database import Records
from studybot.storage.records.keys import create_key, revoke_key
from tests.browser.teaching import ask_in_the_box, choose_files, sign_in
from tests.programs import STUDYBOT, eventually, free_port, program, running

# It has no admin endpoint, asks no authority for a certificate, and leaves the system's trust alone.
CADDYFILE = """{{
    admin off
    auto_https disable_redirects
    local_certs
    skip_install_trust
    ocsp_stapling off
    storage file_system {root}/caddy
}}
https://localhost:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy {replicas} {{
        lb_policy round_robin
    }}
}}
"""


@pytest.fixture(scope="module")
def deployed(tmp_path_factory, postgres_url, tiny_base):
    caddy, root, port = program("caddy"), tmp_path_factory.mktemp("deployed"), free_port()
    (root / "course").mkdir()
    (root / "course/fees.md").write_text("The pilot's fee is 90 crowns.")
    stated = {"database_url": postgres_url, "index": "deployed", "model": str(tiny_base)}
    Assistant(**stated).index(root / "course")
    environment = os.environ | {f"STUDYBOT_{name.upper()}": value for name, value in stated.items()}
    records, url = Records(load_settings(**stated)), f"https://localhost:{port}"
    with ExitStack() as stack, ThreadPoolExecutor() as starting:
        servers = [serving([*STUDYBOT, "serve"], "/readyz", environment) for _ in range(2)]
        replicas = [replica.url for replica in starting.map(stack.enter_context, servers)]
        (root / "Caddyfile").write_text(CADDYFILE.format(root=root, port=port, replicas=" ".join(replicas)))
        homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(root))
        stack.enter_context(running([caddy, "run", "--config", root / "Caddyfile"], env=homes))

        def client():
            trust = ssl.create_default_context(cafile=root / "caddy/pki/authorities/local/root.crt")
            return httpx.Client(
                base_url=url, verify=trust, headers={"Origin": url}, timeout=120, trust_env=False
            )

        def is_up():
            with suppress(OSError, httpx.TransportError), client() as http:
                return http.get("/readyz").is_success

        def admin_key():
            return create_key(records, "deployed", "", True, [], 0)[1]

        eventually(is_up)
        yield SimpleNamespace(url=url, client=client, admin_key=admin_key, records=records)


def on_both(request):
    replies = [request(), request()]
    assert len({reply.headers["x-studybot-instance"] for reply in replies}) == 2
    return replies


def test_a_sign_in_an_answer_and_a_revoked_key_hold_on_both_replicas(deployed):
    key, question = deployed.admin_key(), {"question": "When is the regatta?", "strictness": 1}
    with deployed.client() as http:
        assert "Secure" in http.post("/console/sign-in", json={"key": key}).headers["set-cookie"]

        def answers():
            return {reply.json()["status"] for reply in on_both(lambda: http.post("/v1/ask", json=question))}

        def statuses():
            return {reply.status_code for reply in on_both(lambda: http.get("/console/files"))}

        assert statuses() == {200}
        assert answers() == {"declined"}  # which each replica now has in its cache
        http.post("/console/answers", json=question | {"answer": "It is in June."}).raise_for_status()
        assert answers() == {"answered"}
        revoke_key(deployed.records, key)
        assert statuses() == {401}


def test_a_teacher_works_over_https_and_the_tag_answers_on_another_site(page, deployed, other_site, tmp_path):
    name = page.driver.name
    (note := tmp_path / f"{name}.md").write_text(f"The {name} buoy marks the wreck.")
    page.open(f"{deployed.url}/console/files")
    sign_in(page, deployed.admin_key())
    choose_files(page, note)
    page.find("#files li", note.name)
    page.click("Keys", "nav a")
    page.fill("Your site’s address", other_site.origin + Keys.ENTER)
    tag = page.find("pre", "<script").text
    assert f'src="{deployed.url}/widget.js"' in tag

    page.open(other_site.publish(tag))
    assert "marks the wreck" in ask_in_the_box(page, f"What does the {name} buoy mark?")
    page.open(f"{deployed.url}/report")
    assert note.name in page.find("article", f"the {name} buoy").text
