"""What a student does in the box and on the study page alike."""

from selenium.webdriver import Keys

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


def stop_the_clock(page):
    page.run(_HAND_WOUND_CLOCK)


def style(page, element, name):
    return page.run("return getComputedStyle(arguments[0])[arguments[1]]", element, name)
