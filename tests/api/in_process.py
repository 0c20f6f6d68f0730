"""A server in this process, which starts in no time and loads only the models that a test comes to use."""

from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from fastapi.testclient import TestClient

from studybot.api.app import create_app
from studybot.api.service import Service
from studybot.settings import load_settings
from studybot.storage.records.keys import create_key

OWN = "http://localhost:8000"


@contextmanager
def serving_here(**settings):
    with ExitStack() as closing:
        service = Service(load_settings(**settings), closing)
        app = create_app(service, "test")

        def browser():
            return TestClient(app, OWN, headers={"Origin": OWN}, client=("127.0.0.1", 1))

        def new_key(*origins, admin=False, course="studybot"):
            index = service.courses[course].index_name
            return create_key(service.records, index, "", admin, [*origins], 0)[1]

        def teacher():
            http = browser()
            http.post("/console/sign-in", json={"key": new_key(admin=True)}).raise_for_status()
            return http

        yield SimpleNamespace(service=service, browser=browser, app=app, new_key=new_key, teacher=teacher)
