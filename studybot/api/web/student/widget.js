// The script that a site's tag names. It is no module, so it only reads that tag and fetches the box.
(() => {
  "use strict";
  const script = document.currentScript;
  const { dataset } = script;
  const options = { key: dataset.key, course: dataset.course, title: dataset.title, theme: dataset.theme };
  const isPage = "page" in script.dataset;
  import(new URL("static/box.js", script.src)).then(({ mountBox }) => mountBox(script, options, isPage));
})();
