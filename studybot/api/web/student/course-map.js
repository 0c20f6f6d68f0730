// The course's files and topics, with how the student stands on each: a library and a map in one.
import { button, counted, element, heading, note, refill, textField, typed, working } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";

const MOST_WEAK = 5;
const MOST_MISSES = 3; // listed under a weak topic
const OPEN_AT_FIRST = 30; // topics. A longer course starts with its files folded
const STANDINGS = { missed: "Needs work", unseen: "Not tried", known: "Known" };

/** `go.ask` gets a question and its source, and `go.quiz` a topic and its source. */
export function coursePanel(study, choice, items, go) {
  const filter = textField("Find a file or a topic", "Find a file or a topic");
  const weak = element("div", {}, working("Mapping the course…"));
  const library = element("div", { class: "library" });
  const toggled = new Map(); // from a source to whether the student left it open
  let map = null;
  let progress = new Map();
  let drawn = null;

  async function update() {
    try {
      const version = choice.version();
      if (map?.version !== version) map = { ...(await study.server.call("v1/map", {})), version };
      const topics = await items.topics();
      const state = JSON.stringify([version, topics.map((one) => ({ ...one, last_tried: null }))]);
      if (state === drawn) return;
      drawn = state;
      progress = new Map(topics.map((one) => [one.id, one]));
      drawWeak();
      drawLibrary();
    } catch (error) {
      drawn = null;
      if (!isStop(error)) refill(weak, faultNotice(error, update));
    }
  }

  function drawWeak() {
    const topics = new Map(map.files.flatMap((file) => file.topics).map((topic) => [topic.id, topic]));
    const missed = [...progress.values()].filter(({ id, standing }) => standing === "missed" && topics.has(id));
    const rows = missed.slice(0, MOST_WEAK).map(({ id }) => topicRow(topics.get(id), true));
    refill(weak, rows.length
      ? element("section", { class: "weak" }, heading(3, "Your weakest topics"), element("ul", { class: "topics" }, ...rows))
      : note("Read a topic, have it explained, or be quizzed on it. What you get right and wrong shows here."));
    filter.hidden = topics.size <= OPEN_AT_FIRST;
  }

  function drawLibrary() {
    const wanted = typed(filter).toLowerCase();
    const fits = (...texts) => texts.some((text) => text.toLowerCase().includes(wanted));
    const found = map.files
      .map((file) => [file, fits(file.title, file.source) ? file.topics : file.topics.filter(({ title, terms }) => fits(title, ...terms))])
      .filter(([, topics]) => topics.length);
    const isShort = found.flatMap(([, topics]) => topics).length <= OPEN_AT_FIRST;
    refill(library, ...found.map(([file, topics]) => fileRows(file, topics, isShort)),
      !found.length && note(wanted ? "There is no such file or topic." : "This course has no material yet."));
  }

  function fileRows({ source, title, topics: all }, topics, isShort) {
    const standings = all.map(({ id }) => progress.get(id)?.standing ?? "unseen");
    const tally = ["known", "missed"].map((kind) => [standings.filter((one) => one === kind).length, kind])
      .filter(([count]) => count).map(([count, kind]) => `${count} ${kind === "known" ? "known" : "to work on"}`);
    const summary = element("summary", {}, element("span", { class: "name" }, element("b", {}, title), " ",
      element("span", { class: "note" }, [source !== title && source, counted(all.length, "topic"), ...tally].filter(Boolean).join(" · "))),
    element("span", { class: "strip", "aria-hidden": "true" }, ...standings.map((standing) => element("i", { class: `standing-${standing}` }))));
    // Its rows are made only once it is open, since a course may have thousands.
    const fill = () => file.open && !summary.nextSibling && file.append(
      element("ul", { class: "topics" }, ...topics.map((topic) => topicRow(topic, false))),
      all.length > 1 && topics === all ? element("div", { class: "actions whole" }, element("span", { class: "note" }, "The whole file:"),
        ...actions(title, all[0], ["Summarise", () => go.ask(`Summarise ${source}`, source)], () => go.quiz("", source))) : "");
    const file = element("details", { open: toggled.get(source) ?? isShort, toggle: fill }, summary);
    summary.addEventListener("click", () => toggled.set(source, !file.open));
    fill();
    return file;
  }

  function topicRow(topic, isWeak) {
    const { title, source, extent } = topic;
    const { standing = "unseen", right, missed, due, misses } = progress.get(topic.id) ?? {};
    const counts = [missed && `${missed} missed`, right && `${right} right`, due && `${counted(due, "card")} due`];
    return element("li", { class: `standing-${standing}` },
      element("div", { class: "name" }, element("p", {}, study.typeset(title)),
        note(element("b", {}, STANDINGS[standing]), ["", ...counts.filter(Boolean), ...[isWeak && source, extent].filter(Boolean)].join(" · ")),
        isWeak && element("ul", { class: "misses note" }, ...misses.slice(-MOST_MISSES).map(({ question }) => element("li", {}, study.typeset(question))))),
      element("div", { class: "actions" }, ...actions(title, topic, ["Explain", () => go.ask(`Explain ${title}`, source)], () => go.quiz(title, source))));
  }

  function actions(title, { opening }, explaining, quiz) {
    const read = ({ currentTarget }) => study.viewer.open({ ...opening, isOpening: true }, currentTarget);
    return [["Read", read], explaining, ["Quiz", quiz]].map(([verb, click]) => button(verb, click, { class: "small", "aria-label": `${verb}: ${title}` }));
  }

  filter.hidden = true;
  filter.addEventListener("input", drawLibrary);
  return { update, node: element("div", { class: "scroller", tabindex: -1 }, element("div", { class: "column" }, heading(2, "Course"), weak, filter, library)) };
}
