// The study page's search: the course's own passages, with nothing written by a model.
import { sourceCards } from "./citations.js";
import { element, form, heading, note, refill, textField, typed } from "./dom.js";
import { Task } from "./task.js";

const RESULTS = 10;

export function searchPanel(study, choice) {
  const input = textField("Search the course", "A word, a phrase or a question");
  const found = element("div", { class: "results" }, note("Find the passages that cover something, in the course's own words."));
  const task = new Task(study);
  const state = () => JSON.stringify([choice.version(), choice.narrowing()]);
  let last = null; // the latest query, and the state of the course that it was put to

  async function search(query) {
    last = { query, state: state() };
    refill(found);
    const reply = await task.run("Searching the course…", "v1/search", { query, k: RESULTS, ...choice.narrowing() }, () => search(query));
    if (!reply) return;
    const { results } = reply;
    const taken = results[0]?.taken_as ? `Taken as: ${results[0].taken_as}. ` : "";
    const words = results.length ? `${taken}The nearest passages, the best first.` : "Nothing was found in these sources.";
    refill(found, note(words), sourceCards(study, results, RESULTS));
    study.announce(words);
  }

  /** Results are found again once the course or the choice of sources has changed. */
  function update() {
    if (last && last.state !== state()) search(last.query);
  }

  const content = element("div", { class: "column" }, heading(2, "Search"),
    form(() => typed(input) && search(typed(input)), input, element("button", { class: "primary" }, "Find")), task.node, found);
  return { input, update, node: element("div", { class: "scroller", tabindex: -1 }, content) };
}
