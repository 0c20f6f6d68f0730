// The server's own page: a conversation, search and quizzes on one course, with its sources beside them.
import { askPanel } from "./ask.js";
import { button, element, working } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";
import { quizPanel } from "./quiz.js";
import { searchPanel } from "./search.js";
import { Server } from "./server.js";
import { sourceChoice } from "./source-choice.js";
import { followLink, newStudy } from "./study.js";

followLink((options) => {
  // The console's cookie lets a teacher try the page without a key.
  const server = new Server(options, options.key ? "omit" : "same-origin");
  document.documentElement.setAttribute("theme", options.theme ?? "auto");
  load(server, options);
  return () => server.close();
});

async function load(server, options) {
  const alone = (content) => show("Studybot", [], element("main", { class: "column" }, content));
  alone(working("Opening the course…"));
  try {
    study(server, options, await server.call("v1/course", {}));
  } catch (error) {
    if (!isStop(error)) alone(faultNotice(error, () => load(server, options)));
  }
}

function study(server, options, outline) {
  const shared = newStudy(server, 2);
  const { nodes: choice, narrowing } = sourceChoice(outline);
  const panels = { Ask: askPanel(shared, narrowing, outline), Search: searchPanel(shared, narrowing), Quiz: quizPanel(shared, narrowing) };
  const tabs = Object.keys(panels).map((name) => button(name, () => choose(name)));

  function choose(chosen) {
    shared.viewer.close();
    for (const [name, { node }] of Object.entries(panels)) node.hidden = name !== chosen;
    for (const tab of tabs) tab.setAttribute("aria-current", tab.textContent === chosen && "page");
    if (matchMedia("not (pointer: coarse)").matches) panels[chosen].input.focus(); // which would raise a phone's keyboard
  }

  const work = element("div", { class: "work" }, ...Object.values(panels).map(({ node }) => node));
  show(options.title ?? outline.title, [element("nav", { "aria-label": "Ways to study" }, ...tabs), ...choice],
    element("main", { class: "stage" }, work, shared.viewer.node, shared.status));
  choose("Ask");
}

function show(title, controls, main) {
  document.title = title === "Studybot" ? title : `${title} · Studybot`;
  document.body.replaceChildren(element("header", {}, element("h1", {}, title), ...controls), main);
}
