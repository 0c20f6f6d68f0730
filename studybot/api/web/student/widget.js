// The script that a site's tag names. It is no module, so it only reads that tag, guards the keys and fetches the box.
(() => {
  "use strict";
  const script = document.currentScript;
  const { dataset } = script;
  const options = { key: dataset.key, course: dataset.course, title: dataset.title, theme: dataset.theme };
  const isPage = "page" in script.dataset;

  // A site's shortcuts would take the student's typing. So a key is stopped at the first place that it passes, where
  // listeners go by their age, and the box's own get a copy that can't leave it. A site's dialog may need Tab.
  const guard = (event) => {
    if (event.target.localName !== "studybot-widget" || event.key === "Tab") return;
    event.stopImmediatePropagation();
    const copy = Object.assign(new Event(event.type, { bubbles: true }), { key: event.key });
    if (!event.isComposing) event.composedPath()[0].dispatchEvent(copy);
  };
  for (const type of ["keydown", "keypress", "keyup"]) addEventListener(type, guard, true);
  import(new URL("static/box.js", script.src)).then(({ mountBox }) => mountBox(script, options, isPage));
})();
