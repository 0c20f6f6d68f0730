import asyncio
import re
import threading
import zipfile
from pathlib import Path

import pytest
from studybot_tui.app import StudybotApp
from studybot_tui.screens.cards import CardsScreen
from textual.widgets import Input, OptionList, Select

from studybot import Answer, Assistant, Citation, Location, QuizQuestion
from studybot.client import Client
from studybot.runtime.hub import model_folder
from tests.mock_hub import MAIN, serving_as_the_hub

FILE, BEES = "[b]ees.txt", "Bees dance [/red] to show the way to 40 kinds of flowers."
NOTES = {
    FILE: f"Spring came early. {BEES}",
    "[i]x.bin": bytes(range(256)),
    "sea.md": r"A tide's period is $\tau_1$.",
}


async def until(pilot, condition):
    for _ in range(2400):
        if condition():
            return await pilot.pause()
        await pilot.pause(0.05)
    raise AssertionError(f"It never happened. The bar says: {texts(pilot, '#bar')}")


def texts(pilot, selector):
    return [str(widget.render()) for widget in pilot.app.screen.query(selector)]


def options(pilot):
    return [str(option.prompt) for listed in pilot.app.screen.query(OptionList) for option in listed.options]


def on_screen(pilot):
    return pilot.app.export_screenshot().replace("&#160;", " ")


async def send(pilot, text):
    pilot.app.screen.query(Input).first().value = text
    await pilot.press("enter")


async def ask(pilot, question):
    before = len(texts(pilot, ".finished"))
    await send(pilot, question)
    await until(pilot, lambda: len(texts(pilot, ".finished")) > before)


async def from_the_palette(pilot, command):
    await pilot.press("ctrl+p", *command)
    await until(pilot, lambda: any(command in option for option in options(pilot)[:1]))
    await pilot.press("enter")


@pytest.fixture
def client(course, tiny_base):
    Assistant().index(course(NOTES))
    return Client(model=str(tiny_base))


async def test_questions_wait_for_the_models_and_can_be_stopped_and_recalled(client):
    may_load, load = threading.Event(), client.load
    client.load = lambda: may_load.wait() and load()
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        await until(pilot, lambda: options(pilot))
        assert options(pilot) == ["Summarise sea"]
        await send(pilot, "Never mind?")
        await pilot.press("escape")
        await send(pilot, "Why do bees dance [/b]?")
        await send(pilot, "Who painted the Mona Lisa?")
        await pilot.press(*"more")
        assert (texts(pilot, ".answer")[1:], pilot.app.focused.value) == (["Waiting its turn…"] * 2, "more")
        await pilot.press("up", "up")
        assert pilot.app.focused.value == "Why do bees dance [/b]?"
        await pilot.press("down", "down")
        assert pilot.app.focused.value == "more"
        may_load.set()
        await until(pilot, lambda: len(texts(pilot, ".finished")) == 3)
        assert texts(pilot, ".aside")[0] == "Stopped."
        assert texts(pilot, ".answer")[1:] == [
            f"“{BEES}” [1]",
            "No answer was found in the course material.",
        ]
        assert texts(pilot, ".answered Source") == [f"[1] {FILE}, line 1\n{BEES}"]


async def test_a_stopped_answer_keeps_its_text_and_citations_when_reopened(client):
    may_end, stream = threading.Event(), client.stream

    def held_before_its_end(*arguments, **options):
        for event in stream(*arguments, **options):
            if isinstance(event, Answer):
                may_end.wait()
            yield event

    client.stream = held_before_its_end
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        try:
            await send(pilot, "Why do bees dance?")
            await until(pilot, lambda: "[1]" in "".join(texts(pilot, ".answer")))
            await pilot.press("escape")
            await until(pilot, lambda: texts(pilot, "Source"))
            assert (texts(pilot, ".aside"), texts(pilot, "Source")) == (
                ["Stopped."],
                [f"[1] {FILE}, line 1\n{BEES}"],
            )
            shown = texts(pilot, "ExchangeView Static")
            assert BEES in pilot.app.chat.conversation.history()[0].answer
            await until(pilot, pilot.app.course.saved_work().conversations.listed)
            await pilot.press("ctrl+n", "ctrl+o")
            await until(pilot, lambda: "1 question" in "".join(options(pilot)))
            await pilot.press("enter")
            await until(pilot, lambda: texts(pilot, "ExchangeView Source"))
            assert {"Stopped.", shown[2], shown[-1]} <= {*texts(pilot, "ExchangeView Static")}
        finally:
            may_end.set()


async def test_the_view_follows_waiting_questions_until_the_user_scrolls_back(client):
    may_answer, stream = threading.Semaphore(0), client.stream
    client.stream = lambda *given, **options: may_answer.acquire(timeout=120) and stream(*given, **options)
    async with StudybotApp(client).run_test(size=(80, 16)) as pilot:
        transcript = pilot.app.screen.query_one("#conversation")
        for _ in range(4):
            await send(pilot, "Why do bees dance?")
        may_answer.release(4)
        await until(pilot, lambda: len(texts(pilot, ".finished")) == 4)
        await until(pilot, lambda: transcript.scroll_y == transcript.max_scroll_y > 0)

        await send(pilot, "Why do bees dance?")
        await pilot.pause()
        await pilot.press("pageup")
        await pilot.pause()
        read_at = transcript.scroll_y
        may_answer.release()
        await until(pilot, lambda: len(texts(pilot, ".finished")) == 5)
        assert transcript.scroll_y == read_at < transcript.max_scroll_y


async def test_a_conversation_is_followed_saved_reopened_after_a_rebuild_and_exported(client):
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        await ask(pilot, "What are [/i] bees?")
        await ask(pilot, "Why do they dance [/u]?")
        assert texts(pilot, ".taken")[1] == "Taken as: Why do bees dance [/u]?"
        await ask(pilot, "What is a tide's period?")
        said = texts(pilot, ".answer")
        assert "τ₁" in said[2]
        await until(
            pilot,
            lambda: sum(one.questions for one in pilot.app.course.saved_work().conversations.listed()) == 3,
        )
    Assistant().index(rebuild=True)
    async with StudybotApp(client).run_test(size=(120, 40)) as pilot:
        await pilot.press("ctrl+o")
        await until(pilot, lambda: "What are [/i] bees?  3 questions" in "".join(options(pilot)))
        await pilot.press("enter")
        await until(pilot, lambda: texts(pilot, ".answer") == said)
        await from_the_palette(pilot, "Export the conversation")
        await until(pilot, lambda: texts(pilot, ".dialog"))
        await send(pilot, "talk.md")
        await until(pilot, lambda: Path("talk.md").exists() and Path("talk.md").read_text("utf-8"))
        assert r"> **\[1\] \[b\]ees.txt, line 1**" in Path("talk.md").read_text("utf-8")
        await pilot.press("ctrl+n", "ctrl+o")
        await until(pilot, lambda: "3 questions" in "".join(options(pilot)))
        await pilot.press("d", "d")
        await until(pilot, lambda: not options(pilot))


async def test_a_citation_opens_in_its_context_and_in_its_program(client, monkeypatch):
    launched = []
    monkeypatch.setattr("typer.launch", lambda path, locate: launched.append(Path(path).name))
    monkeypatch.setattr("os.startfile", lambda path: launched.append(path.name), raising=False)
    for name in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        await ask(pilot, "Why do bees dance?")
        await pilot.press("shift+tab", "enter")
        await until(pilot, lambda: texts(pilot, "#context") == [NOTES[FILE]])
        await pilot.press("o")
        await until(pilot, lambda: launched == [FILE])


async def test_tab_reaches_the_newest_citation_and_escape_or_typing_comes_back(client):
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        await ask(pilot, "Why do bees dance?")
        await ask(pilot, "What is a tide's period?")
        await pilot.press("tab")
        assert "sea.md" in str(pilot.app.focused.render())
        await pilot.press("escape")
        assert pilot.app.focused.value == ""
        await pilot.press("tab", "enter", "escape", *"why")
        assert pilot.app.focused.value == "why"


async def test_a_document_is_read_and_stepped_through(client, course):
    Assistant().index(
        course({"a.md": "---\ntitle: Night [b]life\n---\n# One\n\nOwls hunt.\n\n# Two\n\nBats [/b] fly."})
    )
    entry = "Night [b]life  a.md, 2 passages"
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        await pilot.press("f3")
        await until(pilot, lambda: entry in options(pilot))
        pilot.app.screen.query_one(OptionList).highlighted = options(pilot).index(entry)
        await pilot.press("enter")
        await until(pilot, lambda: "Bats [/b] fly." in "".join(options(pilot)))
        await pilot.press("enter", "n")
        await until(pilot, lambda: "Bats" in "".join(texts(pilot, "#context")))
        await pilot.press("n", "p")
        await until(pilot, lambda: "Owls" in texts(pilot, "#context")[0])


async def test_a_quiz_is_marked_and_overruled_and_shows_in_the_progress(client):
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        await send(pilot, "quiz me on bees")
        await until(
            pilot, lambda: texts(pilot, "#quiz .question") == [f"Fill the gap: {BEES.replace('40', '[…]')}"]
        )
        await send(pilot, "40")
        await until(pilot, lambda: "Counted as right." in texts(pilot, ".aside"))
        assert (texts(pilot, ".right"), BEES in texts(pilot, "Source")[0]) == (["Right. 40 [1]."], True)
        await pilot.press("ctrl+r")
        await until(pilot, lambda: "saved as a card" in texts(pilot, ".aside")[-1])
        await pilot.press("enter")
        await until(pilot, lambda: "0 of 1 right" in "".join(texts(pilot, "#score")))
        await pilot.press("escape", "f7")
        await until(pilot, lambda: "1 card due" in texts(pilot, "#bar")[0])
        assert FILE in on_screen(pilot)


async def test_the_plan_follows_a_miss_and_is_set_ticked_opened_and_exported(client):
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        where = Citation(n=1, source="sea.md", quote="A tide", location=Location(line=1), highlighted=False)
        missed = QuizQuestion(question="Why [/b]?", answer="So [1].", citations=[where])
        pilot.app.course.saved_work().progress.note(missed, False)
        await ask(pilot, "What should I revise?")
        assert "You missed “Why [/b]?” (answered at line 1) [1]" in texts(pilot, ".answer")[0]
        await ask(pilot, "in 3 days, half an hour a day")
        assert texts(pilot, ".answer")[1].startswith("The exam is in 3 days")
        await pilot.press("f8")
        await until(pilot, lambda: "in 3 days" in texts(pilot, "#bar")[0])
        assert ("sea.md, line 1" in options(pilot)[1], options(pilot)[3]) == (True, "• Review 1 card")
        await pilot.press("space")
        await until(pilot, lambda: options(pilot)[1].startswith("✓"))
        await pilot.press("up", "enter")
        await until(pilot, lambda: "τ₁" in "".join(options(pilot)))
        await pilot.press("escape", "d", *"[/b]", "enter", "enter")
        await until(pilot, lambda: "Can't read “[/b]”" in "".join(texts(pilot, ".heading")))
        await pilot.press(*"tmrw", "enter", *"1h", "enter")
        await until(pilot, lambda: re.search("tomorrow.* 60 minutes", "".join(texts(pilot, "#bar"))))
        await pilot.press("e", "enter")
        await until(pilot, lambda: Path("revision.ics").exists() and Path("revision.ics").read_bytes())
        assert Path("revision.ics").read_text("utf-8").count("BEGIN:VEVENT") == 2


async def test_the_help_has_every_key_that_the_footer_lacks(client):
    async with StudybotApp(client).run_test(size=(80, 60)) as pilot:
        for opening in ([], ["f5"]):
            await pilot.press(*opening)
            hidden = [
                active.binding
                for active in pilot.app.screen.active_bindings.values()
                if not active.binding.show
                and any(
                    active.binding in vars(kind).get("BINDINGS", ())
                    for kind in type(active.node).__mro__
                    if kind.__module__.startswith("studybot")
                )
            ]
            await pilot.press("f1")
            await until(pilot, lambda: texts(pilot, "#help"))
            assert hidden
            assert [one.description for one in hidden if one.description not in on_screen(pilot)] == []
            await pilot.press("escape")


async def test_the_library_indexes_again_and_search_follows_typing(client, course):
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        pilot.app.theme = "textual-light"
        await pilot.press("f3")
        await until(pilot, lambda: f"{FILE}  1 passage" in options(pilot))
        assert options(pilot)[0].startswith("Left out [i]x.bin: ")
        course({"[new].txt": "Owls hunt [/b] at night."})
        await pilot.press("r")
        await until(pilot, lambda: "[new].txt  1 passage" in options(pilot))
        await pilot.press("escape", "f2", *"owls [")
        await until(pilot, lambda: options(pilot)[:1] == ["[new].txt, line 1\nOwls hunt [/b] at night.\n"])
        await pilot.press("enter")
        await until(pilot, lambda: texts(pilot, "#context") == ["Owls hunt [/b] at night."])


async def test_cards_are_reviewed_and_an_answer_can_be_one(client):
    async with StudybotApp(client).run_test(size=(80, 24)) as pilot:
        await ask(pilot, "Why do [b]bees dance?")
        await pilot.press("ctrl+s")
        await until(pilot, lambda: pilot.app.course.saved_work().deck.cards())
        await pilot.press("f4")
        await until(pilot, lambda: texts(pilot, "#card") == ["Why do [b]bees dance?"])
        await pilot.press("4", "space")  # it can't be rated unseen
        assert "[/red]" in texts(pilot, "#card")[0]
        await pilot.press("c", "end", "!", "enter", "enter")
        await until(pilot, lambda: "dance?!" in "".join(texts(pilot, "#card")))
        await pilot.press("4")
        await until(pilot, lambda: BEES.replace("40", "[…]") in texts(pilot, "#card")[0])
        await pilot.press("d")
        await until(pilot, lambda: "all for now" in texts(pilot, "#card")[0])
        await pilot.press("u")
        await until(pilot, lambda: "1 due of 2 cards" in texts(pilot, "#bar")[0])
        await pilot.press("e", "enter")
        await until(
            pilot, lambda: isinstance(pilot.app.screen, CardsScreen) and zipfile.is_zipfile("studybot.apkg")
        )


async def test_every_experiment_of_the_lab(client):
    async with StudybotApp(client).run_test(size=(100, 40)) as pilot:

        async def run(*expected, **values):
            pane = pilot.app.screen.pane
            for control in [*pane.query(Input), *pane.query(Select)]:
                control.value = values.get(control.name, control.value)
            pane.remove_class("done")
            await pilot.press("ctrl+r")
            await until(pilot, lambda: pane.has_class("done"))
            assert all(text in on_screen(pilot) for text in expected)
            assert ("What to notice" in on_screen(pilot)) == (expected != ("not a number",))

        await pilot.press("f5")
        await run("of 2, head", "█ wholly", text="Bees [/b] dance")
        head = int(re.search(r"head (\d) of 4", on_screen(pilot))[1])
        await pilot.press(*["ctrl+g"] * (5 - head))
        assert "mean of 4 heads" in on_screen(pilot)
        await pilot.press("ctrl+t")
        await run("Loss by step", "[/b] May", steps="3", text="[/b] May")
        await pilot.press("ctrl+t")
        await run("0.8650", temperature="0,5")
        await run("not a number", top_k="[/b]")
        await pilot.press("ctrl+t")
        await run("[CLS]", "follows the first")
        await pilot.press("ctrl+t")
        await run("At 384 tokens")


async def test_with_a_server(server):
    async with StudybotApp(Client(server=server.url)).run_test(size=(80, 24)) as pilot:
        await ask(pilot, "What is BERT?")
        await ask(pilot, "What does it stand for?")
        assert "bidirectional encoder representations" in texts(pilot, ".answer")[1].lower()
        await pilot.press("ctrl+s", "f3")
        await until(pilot, lambda: any("bert-notes.md" in option for option in options(pilot)))
        await pilot.press("r")
        await until(pilot, lambda: "admin key" in texts(pilot, "#bar")[0])
        await pilot.press("escape", "f8")
        await until(pilot, lambda: any("Why replace recurrence?" in option for option in options(pilot)))
        await pilot.press("escape", "f4")
        await until(pilot, lambda: texts(pilot, "#card") == ["What does BERT stand for?"])


async def test_a_missing_index_is_explained_and_the_question_is_given_back(tmp_path):
    async with StudybotApp(Client(index=tmp_path / "none")).run_test() as pilot:
        await until(pilot, lambda: texts(pilot, "#bar.problem"))
        await send(pilot, " ")
        assert not texts(pilot, "ExchangeView")
        await ask(pilot, "Why?")
        assert "studybot index" in texts(pilot, "ExchangeView .problem")[0]
        assert pilot.app.focused.value == "Why?"


async def test_the_best_passage_is_shown_until_the_answer_a_decline_or_a_stop(client):
    may_answer, stream = threading.Semaphore(0), client.stream

    def held_after_search(*given, **options):
        events = stream(*given, **options)
        yield next(events)
        may_answer.acquire(timeout=120)
        yield from events

    client.stream = held_after_search
    async with StudybotApp(client).run_test(size=(100, 40)) as pilot:

        def being_read():
            return [str(one.render()) for one in pilot.app.screen.query(".being-read") if one.display]

        for question, kind in (
            ("Why do bees dance?", "answered"),
            ("Who painted the Mona Lisa?", "declined"),
        ):
            await send(pilot, question)
            await until(pilot, being_read)
            if kind == "answered":
                assert being_read() == [
                    f"Reading this passage (not the answer): {FILE}, line 1\n{NOTES[FILE]}"
                ]
                assert "not the answer" in on_screen(pilot)
            may_answer.release()
            await until(pilot, lambda kind=kind: texts(pilot, f".{kind} Source"))
            assert not being_read()
        await send(pilot, "Why do bees dance?")
        await until(pilot, being_read)
        await pilot.press("escape")
        assert not being_read()
        may_answer.release()


async def test_a_download_is_shown_inside_the_app(monkeypatch, tmp_path, capfd):
    with serving_as_the_hub(monkeypatch, tmp_path / "cache") as hub:
        names = ("config.json", "tokenizer.json", "model.safetensors")
        hub.commits["owner/model", MAIN] = {name: name.encode().ljust(500_000) for name in names}
        hub.may_send_weights.clear()
        async with StudybotApp(Client()).run_test(size=(100, 24), notifications=True) as pilot:
            await until(pilot, lambda: texts(pilot, "#bar.problem"))
            before = texts(pilot, "#bar")
            fetching = asyncio.create_task(asyncio.to_thread(model_folder, "owner/model"))
            await until(pilot, lambda: "downloaded 1.0 MB of 1.5 MB" in texts(pilot, "#bar")[0])
            await until(pilot, lambda: "1.5 MB  owner/model" in "".join(texts(pilot, "Toast")))
            hub.may_send_weights.set()
            await fetching
            await until(pilot, lambda: texts(pilot, "#bar") == before)
    assert "Downloading" not in "".join(capfd.readouterr())
