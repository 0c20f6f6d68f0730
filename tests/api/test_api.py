import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

QUESTION = "What does BERT stand for?"


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, timeout=300, trust_env=False) as client:
        yield client


def test_health_and_docs(client):
    assert [client.get(path).status_code for path in ("/healthz", "/readyz", "/docs")] == [200, 200, 200]
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    assert {"page", "seconds"} <= schemas["Location"]["properties"].keys()


def test_a_stream_ends_with_the_unstreamed_reply(client):
    whole = client.post("/v1/ask", json={"question": QUESTION})
    assert whole.json().keys() == {"status", "answer", "citations", "related", "taken_as"}
    cited = {"n", "source", "quote", "location", "highlighted", "url", "has_code"}
    assert whole.json()["citations"][0].keys() == cited
    streamed = client.post("/v1/ask", json={"question": QUESTION, "stream": True})
    assert streamed.headers["content-type"].startswith("text/event-stream")
    assert streamed.headers["x-accel-buffering"] == "no"
    found, *pieces, last = [line[6:] for line in streamed.text.split("\n") if line.startswith("data: ")]
    assert last == whole.text
    assert json.loads(found)["passages"][0]["source"] == "bert-notes.md"
    assert "".join(json.loads(piece)["text"] for piece in pieces) == whole.json()["answer"]


def test_detail_lengthens_an_answer_and_small_talk_is_not_logged(client):
    asked = {"question": "Explain multi-head attention"}
    brief, full = (client.post("/v1/ask", json=asked | {"detail": one}).json() for one in ("brief", "auto"))
    assert len(brief["answer"].split()) < len(full["answer"].split()) <= 250
    thanked = client.post("/v1/ask", json={"question": "cheers mate"})
    assert (thanked.json()["status"], thanked.json()["related"]) == ("declined", [])
    assert "x-studybot-answer" not in thanked.headers


def test_a_quiz_is_set_and_marked(client):
    quiz = client.post("/v1/quiz", json={"count": 2, "sources": ["bert*"]}).json()["questions"]
    assert [item["citations"][0]["source"] for item in quiz] == ["bert-notes.md"] * 2
    reply = {"question": quiz[0]["question"], "reply": quiz[0]["answer"].removesuffix(" [1].")}
    assert client.post("/v1/quiz/mark", json=reply).json() == {
        "verdict": "right",
        "feedback": f"Right. {quiz[0]['answer']}",
        "citations": quiz[0]["citations"],
    }


def test_search_with_a_filter(client):
    results = client.post("/v1/search", json={"query": "softmax", "k": 2, "sources": ["*.vtt"]}).json()[
        "results"
    ]
    assert [result["source"] for result in results] == ["lecture-03.vtt"] * 2


def test_questions_at_once_and_a_client_that_leaves_disturb_nobody(client):
    with client.stream("POST", "/v1/ask", json={"question": QUESTION, "stream": True}) as abandoned:
        next(abandoned.iter_lines())

    def ask(stream):
        return (
            client.post("/v1/ask", json={"question": QUESTION, "stream": stream})
            .text.strip()
            .rpartition("data: ")[2]
        )

    with ThreadPoolExecutor(3) as pool:
        [reply] = set(pool.map(ask, [True, False, True]))
    assert "bidirectional encoder representations" in json.loads(reply)["answer"].lower()


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/v1/ask", '{"question": " "}', 422),
        ("/v1/ask", '{"question": "", "stream": true}', 422),
        ("/v1/ask", json.dumps({"question": "why " * 999}), 422),
        ("/v1/ask", '{"question": "a", "strictness": NaN}', 422),
        ("/v1/ask", "{", 422),
        ("/v1/ask", json.dumps({"question": "x" * 70_000}), 413),
        ("/v1/search", '{"query": "a", "k": 51}', 422),
        ("/v1/ask", '{"question": "a", "detail": "long"}', 422),
        ("/v1/quiz", '{"count": 0}', 422),
        ("/v1/quiz/mark", '{"question": "Why?", "reply": " "}', 422),
        ("/v1/nothing", "{}", 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_have_one_shape(client, path, body, status):
    reply = client.post(path, content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.json()["error"].keys()) == (status, {"message", "remedy"})
