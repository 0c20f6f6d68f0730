import gzip
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from typer.testing import CliRunner

from studybot import Assistant, StudybotError
from studybot.cli import app
from studybot.indexing.adding import add_source

PAGE = b"<!doctype html><h1>Harbour</h1><p>The sluice was built by Okafor in 1962.</p>"
REPLIES = {
    "/harbour": (200, {"Content-Type": "text/html"}, PAGE),
    "/moved": (302, {"Location": "/harbour"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/named": (200, {"Content-Disposition": 'attachment; filename="../../.notes.txt"'}, b"Ebb."),
    "/locked": (403, {}, b"Log in."),
    "/picture": (200, {}, b"\x89PNG\r\n"),
    "/swelling": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 2_000_000)),
    "/slow": (200, {}, b"a"),
}


@pytest.fixture(scope="module")
def site():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = REPLIES[self.path]
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(body)
                while self.path == "/slow":
                    time.sleep(0.05)
                    self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_added_page_is_cited_with_its_link_even_after_a_rebuild(site, course):
    folder = course({"bees.txt": "Bees dance."})
    assert CliRunner().invoke(app, ["add", f"{site}/moved", "--to", str(folder)]).exit_code == 0
    assistant = Assistant()
    assistant.index(rebuild=True)
    (citation,) = assistant.ask("Who built the sluice?").citations
    assert (citation.source, citation.url) == ("harbour.html", f"{site}/moved")


def test_nothing_is_overwritten_added_twice_or_put_outside_the_course(site, course, tmp_path):
    folder = course({"notes.txt": "Flood."})
    (tmp_path / "notes.txt").write_text("Ebb.")
    sources = [f"{site}/named", str(tmp_path / "notes.txt"), str(folder / "notes.txt")]
    assert [add_source(source, folder).name for source in sources] == ["notes (2).txt"] * 2 + ["notes.txt"]
    assert (folder / "notes.txt").read_text() == "Flood."


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{site}/locked", "403"),
        ("{site}/loop", "redirects"),
        ("{site}/picture", "image"),
        ("{site}/swelling", "1 MB"),
        ("{site}/slow", "longer than"),
        ("file:///notes.txt", "not a web address"),
        ("missing.pdf", "does not exist"),
    ],
)
def test_a_refusal_leaves_the_course_as_it_was(site, course, monkeypatch, source, cause):
    monkeypatch.setattr("studybot.readers.MAX_MEGABYTES", 1)
    if "slow" in source:
        monkeypatch.setattr("studybot.indexing.adding.MOST_SECONDS", 0.5)
    folder = course({})
    with pytest.raises(StudybotError, match=cause):
        add_source(source.format(site=site), folder)
    assert list(folder.iterdir()) == []
