"""A model hub on loopback, which can cut a download off."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MAIN = "a" * 40


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.commits = {}  # {(model, commit): {path: content}}
        self.requests, self.sent = [], 0  # `sent` counts the bytes of files
        self.allowance = self.most_at_once = None  # in bytes, after which it hangs up
        self.heeds_ranges, self.garbles = True, False
        self.refusals = []  # (a word in the path, status, headers), each used once
        self.may_send_weights = threading.Event()
        self.may_send_weights.set()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if refusal := next((one for one in self.server.refusals if one[0] in self.path), None):
            self.server.refusals.remove(refusal)
            self._send(refusal[1], b"{}", headers=refusal[2])
            return
        route = re.fullmatch(
            r"(?:/api/models)?/([^/]+/[^/]+)(?:/(revision|tree|resolve)/(\w+))?/?(.*)",
            self.path.split("?")[0],
        )
        model, kind, commit, path = route.groups()
        commit = MAIN if commit in (None, "main") else commit
        if (files := self.server.commits.get((model, commit))) is None:
            self._send(404, b"{}")
        elif kind == "resolve":
            self._send_file(path, files[path])
        elif kind == "tree":
            self._send(200, json.dumps([_entry(*file) for file in files.items()]).encode())
        else:
            self._send(200, json.dumps({"id": model, "sha": commit}).encode())

    def _send_file(self, path, content):
        hub = self.server
        if path.endswith(".safetensors"):
            hub.may_send_weights.wait(120)
            content = content[::-1] if hub.garbles else content
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.heeds_ranges else 0
        rest = content[start:]
        part = rest[: None if hub.allowance is None else hub.allowance - hub.sent][: hub.most_at_once]
        hub.sent += len(part)
        self._send(206 if start else 200, part, len(rest))

    def _send(self, status, body, promised=None, headers=()):
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.send_header("Content-Length", str(promised or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _entry(path, content):
    entry = {"type": "file", "path": path, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
    if path.endswith(".safetensors"):
        entry["lfs"] = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 1}
    return entry


@contextmanager
def serving_as_the_hub(monkeypatch, cache):
    """Until the test ends, this process has that hub and that cache."""
    from huggingface_hub import constants

    with MockHub() as hub:
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        stated = {"ENDPOINT": hub.url, "HUGGINGFACE_CO_URL_TEMPLATE": template, "HF_HUB_CACHE": str(cache)}
        for name, value in (
            stated | {"HF_HUB_OFFLINE": False, "HF_HUB_DISABLE_IMPLICIT_TOKEN": True}
        ).items():
            monkeypatch.setattr(constants, name, value)
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        try:
            yield hub
        finally:
            hub.may_send_weights.set()
            hub.shutdown()
