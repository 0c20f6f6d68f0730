"""A tab as a person uses it: things are found by their words, inside shadow roots too, and waited for."""

import os
import time
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from selenium.common import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver import ActionChains

SIZES = {"desktop": (1280, 800), "phone": (360, 700)}
_PATIENCE_SECONDS = 60
_CONTROLS = "button, a[href], summary, label, [role=tab]"
_FIND = """
const [selector, words, isWhole] = arguments, found = [];
const names = (node) => [node.ariaLabel, ...[...node.labels ?? [], node].map((one) => one.innerText)]
  .filter(Boolean).map((name) => name.replace(/\\s+/g, " ").trim());
(function search(root) {
  found.push(...root.querySelectorAll(selector));
  for (const node of root.querySelectorAll("*")) if (node.shadowRoot) search(node.shadowRoot);
})(document);
return found.filter((node) => node.checkVisibility({ visibilityProperty: true })
  && (words === null || names(node).some((name) => (isWhole ? name === words : name.includes(words)))));"""
_AXE = """axe.run(document, { resultTypes: ["violations"] }).then(({ violations }) => arguments[0](violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => [id, nodes.map((node) => `${node.html} ${node.failureSummary}`)])));"""
_IS_IN_VIEW = """
const [node] = arguments, box = node.getClientRects()[0];
const [x, y] = [box.left + box.width / 2, box.top + Math.min(box.height / 2, 12)];
return node.contains(node.getRootNode().elementFromPoint(x, y));"""


@cache
def _axe_source():
    return (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")


class Page:
    def __init__(self, driver):
        self.driver, self.size, self.theme = driver, None, None

    def look(self, size="desktop", theme="light"):
        """Sets the screen's size and the device's theme, with the page left open."""
        if size != self.size:
            viewport = dict(zip(("width", "height"), SIZES[size], strict=True))
            self.driver.browsing_context.set_viewport(self.driver.current_window_handle, viewport)
        if theme != self.theme:
            self.driver.prefer(theme)
        self.size, self.theme = size, theme

    def open(self, url):
        """Loads it afresh, even if only its # differs from the open page's."""
        if "#" in url:
            self.driver.get("about:blank")
        self.driver.get(url)

    def forget(self, url):
        """Empties the storage of that page's origin."""
        self.driver.get(url)
        self.run("localStorage.clear()")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, condition, wanted="the condition"):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                if result := condition():
                    return result
            except (StaleElementReferenceException, ElementClickInterceptedException):
                pass  # the page was drawn again meanwhile
            if time.monotonic() > deadline:
                shown = [node.text for node in self.all("body, :host > *")]
                raise AssertionError(f"Waited in vain for {wanted}. The page shows: {shown}")
            time.sleep(0.03)

    def all(self, selector, words=None, *, whole=False):
        """What is shown now and has those words in its text or label."""
        return self.run(_FIND, selector, words, whole)

    def find(self, selector, words=None, *, whole=False):
        """Waits for such an element, and gives the last."""
        return self.until(lambda: self.all(selector, words, whole=whole), f"{selector} with {words!r}")[-1]

    def gone(self, selector, words=None):
        self.until(lambda: not self.all(selector, words), f"{selector} with {words!r} to go")

    def click(self, words, selector=_CONTROLS):
        """Prefers a control with just those words to one that has more."""

        def clicked():
            if found := self.all(selector, words, whole=True) or self.all(selector, words):
                self.run("arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })", found[-1])
                found[-1].click()
            return found

        self.until(clicked, f"a control with {words!r}")

    def field(self, label):
        return self.find("input, textarea, select", label)

    def fill(self, label, text):
        field = self.field(label)
        field.clear()
        field.send_keys(text)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def focused(self):
        return self.run("const at = document.activeElement; return at.shadowRoot?.activeElement ?? at")

    def is_in_view(self, element):
        """Whether its first line is on the screen, with nothing over it."""
        return self.run(_IS_IN_VIEW, element)

    def origins_called(self):
        urls = self.run("return performance.getEntriesByType('resource').map((entry) => entry.name)")
        return {f"{parts.scheme}://{parts.netloc}" for parts in map(urlsplit, urls) if parts.netloc}

    def check(self, name):
        """axe-core finds no serious fault and nothing is too wide. SCREENSHOTS=FOLDER keeps pictures."""
        before = self.theme
        for theme in ("light", "dark") if os.environ.get("SCREENSHOTS") else (before,):
            self.look(self.size, theme)
            self._check(name)
        self.look(self.size, before)

    def _check(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            self.driver.save_screenshot(f"{folder}/{name}-{self.size}-{self.theme}-{self.driver.name}.png")
        if not self.run("return 'axe' in window"):
            self.run(_axe_source())
        faults = self.driver.execute_async_script(_AXE)
        assert not faults, f"{name}, {self.size}, {self.theme}: {faults}"
        overflow = self.run("const all = document.documentElement; return all.scrollWidth - all.clientWidth")
        assert overflow <= 0, f"{name} is {overflow} px too wide for a {self.size}"

    def check_every_look(self, name):
        """Two looks cover both sizes and both themes."""
        before = self.size, self.theme
        for look in (("desktop", "light"), ("phone", "dark")):
            self.look(*look)
            self.check(name)
        self.look(*before)
