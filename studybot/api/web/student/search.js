// The study page's search: the course's own passages, with nothing written by a model.
import { sourceCards } from "./citations.js";
import { element, form, note, textField, typed } from "./dom.js";
import { Task } from "./task.js";

const RESULTS = 10;

export function searchPanel(study, narrowing) {
  const input = textField("Search the course", "A word, a phrase or a question");
  const found = element("div", { class: "results" }, note("Find the passages that cover something, in the course's own words."));
  const task = new Task(study);

  function search() {
    if (!typed(input)) return;
    found.replaceChildren();
    task.run("Searching the course…", "v1/search", { query: typed(input), k: RESULTS, ...narrowing() }, ({ results }) => {
      const taken = results[0]?.taken_as ? `Taken as: ${results[0].taken_as}. ` : "";
      const words = results.length ? `${taken}The nearest passages, the best first.` : "Nothing was found in these sources.";
      found.replaceChildren(note(words), sourceCards(study, results, RESULTS) || "");
      study.announce(words);
    });
  }

  const content = element("div", { class: "column" }, element("h2", {}, "Search"),
    form(search, input, element("button", { class: "primary" }, "Find")), task.node, found);
  return { input, node: element("div", { class: "scroller" }, content) };
}
