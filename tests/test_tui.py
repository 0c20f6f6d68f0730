import threading

from studybot_tui.app import StudybotApp
from textual.widgets import Input

from studybot import Assistant
from studybot.client import Client


async def until(pilot, selector, count=1):
    for _ in range(2400):
        if len(pilot.app.query(selector)) >= count:
            return await pilot.pause()
        await pilot.pause(0.05)
    raise AssertionError(f"{selector} never appeared")


def texts(app, selector):
    return [str(widget.render()) for widget in app.query(selector)]


async def send(pilot, question):
    pilot.app.query_one(Input).value = question
    await pilot.press("enter")


async def test_questions_sent_while_loading_wait_their_turn_and_markup_stays_text(
    course, tmp_path, tiny_base
):
    may_load = threading.Event()

    class Slow(Client):
        def load(self):
            may_load.wait()
            return super().load()

    Assistant(tmp_path / "index").index(
        course({"[b]ees.txt": "Bees dance [/red] to show the way to flowers."})
    )
    app = StudybotApp(Slow(index=tmp_path / "index", model=str(tiny_base)))
    async with app.run_test(size=(80, 24)) as pilot:
        assert isinstance(app.focused, Input)
        await send(pilot, "Why do bees dance [/b]?")
        await send(pilot, "Who painted the Mona Lisa?")
        await pilot.press(*"more")
        assert (texts(app, ".answer"), app.focused.value) == (["Waiting its turn…"] * 2, "more")
        may_load.set()
        await until(pilot, ".finished", 2)
        assert texts(app, ".question")[0] == "Why do bees dance [/b]?"
        assert texts(app, ".answer") == [
            "“Bees dance [/red] to show the way to flowers” [1].",
            "The course material doesn't say.",
        ]
        assert texts(app, ".answered .source") == [
            "[1] [b]ees.txt, line 1\nBees dance [/red] to show the way to flowers."
        ]
        assert len(texts(app, ".declined .source")) == 1


async def test_a_missing_index_is_explained_and_the_question_is_given_back(tmp_path):
    app = StudybotApp(Client(index=tmp_path / "none"))
    async with app.run_test() as pilot:
        await until(pilot, "#status.problem")
        await send(pilot, " ")
        assert not app.query("Exchange")
        await send(pilot, "Why?")
        await until(pilot, ".finished")
        assert "studybot index" in texts(app, "Exchange .problem")[0]
        assert app.query_one(Input).value == "Why?"
