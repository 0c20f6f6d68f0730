// The server's own page: a conversation, search, quizzes, cards and a map of one course, with its sources beside them.
import { askPanel } from "./ask.js";
import { cardsPanel } from "./cards.js";
import { coursePanel } from "./course-map.js";
import { button, element, working } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";
import { Items } from "./items.js";
import { Memory } from "./memory.js";
import { quizPanel } from "./quiz.js";
import { savedWork } from "./saved-work.js";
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
    const outline = await server.call("v1/course", {});
    showCourse(newStudy(server, new Memory(outline.id), 2), options.title ?? outline.title, outline);
  } catch (error) {
    if (!isStop(error)) alone(faultNotice(error, () => load(server, options)));
  }
}

function showCourse(study, title, outline) {
  const { memory } = study;
  const due = element("span", { class: "due" });
  const items = new Items(study, (count) => {
    due.textContent = count || "";
    due.parentNode.ariaLabel = count ? `Cards ${count} due` : null;
  });
  const choice = sourceChoice(study, outline, () => shown.update?.());
  const panels = {
    Ask: askPanel(study, choice, items, outline),
    Search: searchPanel(study, choice),
    Quiz: quizPanel(study, choice, items),
    Cards: cardsPanel(study, choice, items),
    Course: coursePanel(study, choice, items, {
      ask: (question, source) => jumpTo("Ask").ask(question, { sources: [source], highlights: false }),
      quiz: (topic, source) => jumpTo("Quiz").start(topic, { sources: [source], highlights: false }),
    }),
  };
  const tabs = Object.keys(panels).map((name) => button(name, () => {
    focusField(turnTo(name));
    choice.refresh();
  }, { "data-name": name }));
  let shown;

  function choose(chosen) {
    study.viewer.close();
    shown = panels[chosen];
    for (const panel of Object.values(panels)) panel.node.hidden = panel !== shown;
    for (const tab of tabs) tab.setAttribute("aria-current", tab.dataset.name === chosen && "page");
    shown.update?.();
    return shown;
  }

  function turnTo(name) {
    memory.put("text", { id: "panel", text: name });
    return choose(name);
  }

  /** From a button that is then out of sight, and so can't keep the focus. */
  function jumpTo(name) {
    const panel = turnTo(name);
    (panel.scroller ?? panel.node).focus();
    return panel;
  }

  // A phone keeps a page open for days, while cards fall due and the teacher adds files.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    choice.refresh();
    items.recount();
    shown.update?.();
  }, { signal: study.server.closed });

  const saved = savedWork(study, items, { id: outline.id, title }, () => location.reload());
  const work = element("div", { class: "work" }, ...Object.values(panels).map(({ node }) => node));
  tabs.find((tab) => tab.dataset.name === "Cards").append(" ", due);
  show(title, [element("nav", { "aria-label": "Ways to study" }, ...tabs), element("div", { class: "settings" }, ...choice.nodes, ...saved)],
    memory.notice, element("main", { class: "stage" }, work, study.viewer.node, study.status));
  const last = memory.get("text", "panel")?.text;
  focusField(choose(Object.hasOwn(panels, last) ? last : "Ask"));
  items.recount();
}

/** Not on a phone, where it would raise the keyboard. */
function focusField({ input }) {
  if (matchMedia("not (pointer: coarse)").matches) input?.focus();
}

function show(title, controls, ...content) {
  document.title = title === "Studybot" ? title : `${title} · Studybot`;
  document.body.replaceChildren(element("header", {}, element("h1", {}, title), ...controls), ...content);
}
