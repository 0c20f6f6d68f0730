import io
import json
import os
import socket
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from typer.main import get_command

from studybot import cli
from studybot.answering.answerer import Answerer
from studybot.runtime.hub import DEFAULT_EMBEDDER, DEFAULT_RERANKER, model_folder
from studybot.runtime.machine_capacity import expected_device
from studybot.settings import load_settings
from tests.mock_hub import MAIN, serving_as_the_hub


@pytest.fixture
def studybot(monkeypatch, capsys):
    """Runs the command in this process, which saves importing torch each time."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["studybot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return stopped.value.code, *capsys.readouterr()

    return run


def in_a_process(*arguments, flags=(), **variables):
    command = [sys.executable, *flags, "-m", "studybot", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, check=False)


def test_light_commands_import_no_torch(sample_index, corpus):
    # Where there is a GPU, `status` tries it.
    index, device = ["--index", sample_index], "auto" if expected_device() == "cpu" else "cpu"
    for arguments in (
        ["--help"],
        ["extract", corpus / "lecture-03.vtt"],
        ["status", *index],
        ["index", *index],
    ):
        done = in_a_process(*arguments, flags=["-X", "importtime"], STUDYBOT_DEVICE=device)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert done.returncode == 0
        assert "typer" in imported
        assert not {"torch", "sentence_transformers", "faiss"} & imported


def test_index_search_and_ask_keep_markup_as_text(studybot, course, tiny_base):
    folder = course(
        {"[red]bees.txt": "Bees dance [/bold] to show the way :smile: to flowers.", "x.bin": b"\0\xff" * 99}
    )
    code, out, err = studybot("index", folder)
    assert (code, "1 file added" in out, "Skipped x.bin" in err) == (0, True, True)
    for arguments in (["search", "bees"], ["ask", "why", "do", "bees", "dance", "--model", tiny_base]):
        code, out, _ = studybot(*arguments)
        assert code == 0
        assert "[red]bees.txt, line 1" in out
        assert "Bees dance [/bold] to show the way :smile: to flowers." in out
    code, out, _ = studybot("ask", "Who painted the Mona Lisa?", "--model", tiny_base, "--json")
    assert (code, json.loads(out)["status"]) == (0, "declined")
    assert json.loads(studybot("search", "bees", "--json")[1])["results"][0]["location"] == {"line": 1}
    status = json.loads(studybot("status", "--json")[1])
    assert (status["passages"], status["decoder"]["base"]) == (1, "HuggingFaceTB/SmolLM2-360M-Instruct")


def test_a_quiz_is_marked_overruled_and_leaves_cards_and_progress(studybot, course, tiny_base, monkeypatch):
    sentences = [
        "The north gauge logged 1,250 readings in winter.",
        "The ferry carries 40 cars across the bay.",
    ]
    studybot("index", course({"a.md": sentences[0], "b.md": sentences[1]}))
    monkeypatch.setattr(sys, "stdin", io.StringIO("1250\n\nforty\n\n"))
    code, out, _ = studybot("quiz", "--model", tiny_base)
    assert (code, "Right. 1,250 [1]." in out, "1 of 2 right" in out) == (0, True, True)
    weakest = json.loads(studybot("progress", "--json")[1])["topics"][0]
    assert [weakest[name] for name in ("source", "right", "missed", "due")] == ["b.md", 0, 1, 1]
    missed = json.loads(studybot("cards", "--source", "b.md", "--json")[1])["cards"][0]
    assert "[b]40" in studybot("cards", "--edit", missed["id"], "--answer", "[b]40")[1]
    studybot("index", course({"c.md": "The lock lifts boats by 12 metres at the weir."}))
    monkeypatch.setattr(sys, "stdin", io.StringIO("twelve\no\n"))
    assert "1 of 1 right" in studybot("quiz", "--model", tiny_base)[1]


def test_chat_follows_a_conversation_past_a_bad_line(studybot, sample_index, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("hi\nWhat is BERT?\n??\nWhat does it stand for?\n"))
    code, out, err = studybot("chat", "--index", sample_index)
    assert (code, out.startswith("Hello"), "empty" in err, "Taken as" in err) == (0, True, True, True)
    assert "bidirectional encoder representations" in out.lower()


def test_extract_gives_text_place_and_highlight(studybot, course):
    _, out, _ = studybot("extract", course({"a.txt": "Bees dance."}) / "a.txt", "--json")
    assert json.loads(out) == {
        "blocks": [{"text": "Bees dance.", "location": {"line": 1}, "highlighted": False}]
    }


def test_eval_scores_by_kind_and_lists_failures(studybot, sample_index, tiny_base):
    keys = [
        {"question": "What does BERT stand for?", "answer": "bidirectional encoder", "kind": "fact"},
        {"question": "What does BERT stand for?", "answer": "Not this.", "must": ["zebra"], "kind": "Fact"},
        {"question": "Who painted the Mona Lisa?", "answer": None},
    ]
    Path("keys.jsonl").write_text("\r\n\r\n".join(map(json.dumps, keys)), encoding="utf-16", newline="")
    arguments = ["eval", "keys.jsonl", "--index", sample_index, "--model", tiny_base]
    report = json.loads(studybot(*arguments, "--json")[1])
    fact, unanswerable = report["kinds"]["fact"], report["kinds"]["unanswerable"]
    assert (fact["correct"], fact["wrong"], unanswerable["declined"]) == (1, 1, 1)
    assert [(failure["fault"], failure["expected"]) for failure in report["failures"]] == [
        ("wrong", "Not this.")
    ]
    assert "expected: Not this." in studybot(*arguments)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ask", "why?"], "studybot index"),
        (["serve", "--index", "mistyped"], "studybot index"),
        (["status"], "no index"),
        (["ask", ""], "empty"),
        (["index", "nowhere"], "doesn't exist"),
        (["extract", "nowhere.pdf"], "nowhere.pdf"),
        (["ask", "why?", "--device", "tpu"], "cuda"),
        (["ask", "why?", "--strictness", "2"], "strictness"),
        (["eval", "bad.jsonl"], "line 2: must"),
        (["train", "bad.jsonl"], "line 1: passages"),
        (["train", "bad.jsonl", "--epochs", "0"], "--epochs"),
        (["examples", "."], "squad1_train"),
        (["bench"], "studybot index"),
        (["export", "."], "new or empty"),
        (["ask", "why?", "--server", "file:///etc"], "should look like"),
        (["ask", "why?", "--server", "localhost:8000", "--top-k", "2"], "Leave out --top-k"),
    ],
)
def test_bad_input_gets_a_message(studybot, arguments, message):
    Path("bad.jsonl").write_text(
        '{"question": "a", "answer": null}\n{"question": "a", "answer": "b", "must": ["("]}'
    )
    code, out, err = studybot(*arguments)
    assert (code, out) == (1, "")
    assert message in err


def test_bench_reports_every_stage_and_leaves_the_index_alone(studybot, sample_index, tiny_base, monkeypatch):
    monkeypatch.setattr("studybot.evaluation.speed.commands._STARTS", 1)
    monkeypatch.setenv("PATH", "")
    before = {file: file.read_bytes() for file in sample_index.iterdir()}
    code, out, _ = studybot("bench", "--index", sample_index, "--model", tiny_base, "--count", 1, "--json")
    report = json.loads(out)
    assert (code, list(report["engines"])) == (0, ["studybot", "transformers"])
    assert {"reranking", "first words over HTTP", "usual recipe", "unchanged index"} <= report[
        "seconds"
    ].keys()
    ours, theirs = (speed["decoding_tokens_a_second"] for speed in report["engines"].values())
    assert report["ratios"]["decoding, times as fast as transformers"] == ours / theirs
    assert report["ratios"]["beside one busy core, times the idle time"] > 0
    assert report["server_megabytes"] > 100
    assert "llama-server" in report["notes"][0]
    assert {file: file.read_bytes() for file in sample_index.iterdir()} == before


def test_a_port_in_use_is_named(studybot, sample_index):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, _, err = studybot("serve", "--index", sample_index, "--port", port)
    assert (code, f"Port {port} is in use" in err) == (1, True)


def test_a_first_run_without_a_network_says_so(corpus, tmp_path):
    done = in_a_process("index", corpus, HF_HUB_CACHE=str(tmp_path / "empty"), HF_HUB_OFFLINE="1")
    assert done.returncode == 1
    assert "needs the internet" in done.stderr
    assert "Traceback" not in done.stderr
    assert not Path("index/index.sqlite3").exists()


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    Path("studybot.toml").write_text('port = 1\ntop-k = 1\nhost = "file"', encoding="utf-8-sig")
    monkeypatch.setenv("STUDYBOT_PORT", "2")
    monkeypatch.setenv("STUDYBOT_TOP_K", "2")
    settings = load_settings(port=3, top_k=None)
    assert (settings.port, settings.top_k, settings.host) == (3, 2, "file")


@pytest.mark.parametrize(
    ("text", "message"), [("prot = 1", "no setting called prot"), ("port = ", "studybot.toml")]
)
def test_a_faulty_settings_file_is_explained(studybot, text, message):
    Path("studybot.toml").write_text(text)
    assert message in studybot("status")[2]


def test_it_tells_its_version(studybot):
    assert studybot("--version") == (0, f"studybot {version('studybot')}\n", "")


def test_every_command_has_help(studybot):
    for command in ([], *([name] for name in get_command(cli.app).commands)):
        code, out, _ = studybot(*command, "--help")
        assert (code, "Usage" in out) == (0, True)


def test_ask_shows_the_passage_on_standard_error_before_it_answers(
    studybot, course, tiny_base, monkeypatch, capsys
):
    studybot("index", course({"[red]bees.txt": "Bees dance [/bold] to show the way."}))
    stream, before = Answerer.stream, []
    monkeypatch.setattr(
        Answerer, "stream", lambda *given: before.append(capsys.readouterr()) or stream(*given)
    )
    for flags in ([], ["--json"]):
        code, out, _ = studybot("ask", "Why do bees dance?", "--model", tiny_base, *flags)
        assert (code, before[-1].out, "Reading" in out) == (0, "", False)
        assert "(not the answer): [red]bees.txt, line 1\n    Bees dance [/bold] to" in before[-1].err


def test_a_first_question_announces_its_downloads_once_and_off_standard_output(
    studybot, course, tiny_base, monkeypatch, tmp_path
):
    studybot("index", course({"bees.txt": "Bees dance to show the way."}))
    folders = {name: model_folder(name) for name in (DEFAULT_EMBEDDER, DEFAULT_RERANKER)}
    with serving_as_the_hub(monkeypatch, tmp_path / "cache") as hub:
        for name, folder in (folders | {"owner/tiny": tiny_base}).items():
            files = (file for file in folder.rglob("*") if file.is_file())
            hub.commits[name, MAIN] = {
                file.relative_to(folder).as_posix(): file.read_bytes() for file in files
            }
        code, out, err = studybot("ask", "Why do bees dance?", "--model", "owner/tiny", "--json")
    assert (code, json.loads(out)["status"], err.count("Downloading")) == (0, "answered", 1)
    assert all(f"MB  {name}\n" in err for name in (*folders, "owner/tiny"))
    assert err.count("100% Downloaded") == 1
