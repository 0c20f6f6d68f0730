"""What a student does in the box and on the study page alike."""

import json
from contextlib import contextmanager
from unittest.mock import patch

from selenium.webdriver import Keys

OAK, WINDLASS = "How often are a lock's oak gates replaced?", "What is a windlass?"
ANSWERS = {
    WINDLASS: "A windlass is a crank that winds the paddles up.",
    OAK: "The oak gates of a lock are replaced every 25 years because they rot.",
}

# Timers of ten seconds or more wait for skip(), so that no test waits for a time limit or races one.
_HAND_WOUND_CLOCK = """
const [set, clear, timers] = [setTimeout, clearTimeout, new Set()];
let now = 0;
window.setTimeout = (action, wait = 0) => {
  if (wait < 10000) return set(action, wait);
  const timer = { action, due: now + wait };
  timers.add(timer);
  return timer;
};
window.clearTimeout = (timer) => timers.delete(timer) || clear(timer);
window.dueTimes = () => [...timers].map(({ due }) => (due - now) / 1000);
window.skip = (seconds) => {
  now += 1000 * seconds;
  for (const timer of [...timers]) if (timer.due <= now && timers.delete(timer)) timer.action();
};"""


def ask(page, question):
    page.fill("Your question", question + Keys.ENTER)


def answered(page, question):
    """Gives the exchange, once it is whole."""
    before = len(page.all(".rating"))
    ask(page, question)
    page.until(lambda: len(page.all(".rating")) > before, "an answer")
    return page.find("article")


def draft(page):
    return page.field("Your question").get_property("value")


def turn_to(page, name):
    page.click(name, "nav button")


def tick(page, source):
    page.click("Sources: ")
    page.click(source, "dialog label")
    page.click("Done")


def quizzed(page):
    """Gives the question."""
    turn_to(page, "Quiz")
    page.click("Quiz me")
    page.field("Your answer")
    return page.find(".quiz h3").text


@contextmanager
def tapped(room, path):
    """Gives the list to which the JSON of each request under that path is added."""
    app, bodies = room.line._app, []

    async def tapping(scope, receive, send):
        async def noting():
            message = await receive()
            if message.get("body") and scope["path"].startswith(path):
                bodies.append(json.loads(message["body"]))
            return message

        await app(scope, noting, send)

    with patch.object(room.line, "_app", tapping):
        yield bodies


def stop_the_clock(page):
    page.run(_HAND_WOUND_CLOCK)


def style(page, element, name):
    return page.run("return getComputedStyle(arguments[0])[arguments[1]]", element, name)
