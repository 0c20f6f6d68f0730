// The choice of sources, which narrows questions, searches and quizzes alike.
import { button, element, note, textField } from "./dom.js";

const MOST_CHOSEN = 100; // as the API takes
const MOST_LISTED = 200;
const LISTED_WITHOUT_A_FILTER = 10;

export function sourceChoice({ sources, has_highlights: hasHighlights }) {
  const chosen = new Set();
  const list = element("div", { class: "choices" });
  const filter = textField("Find a source", "Find a source by name");
  const highlights = element("input", { type: "checkbox", change: describe });
  const opener = button("", () => dialog.showModal(), { "aria-haspopup": "dialog", class: "small narrowing" });
  const dialog = element("dialog", { "aria-label": "Sources" },
    element("h2", {}, "Sources"),
    note("Questions, searches and quizzes use only those that you tick. With none ticked, they use all."),
    sources.length > LISTED_WITHOUT_A_FILTER && filter, list,
    hasHighlights && element("label", { class: "apart" }, highlights, "Only highlighted passages"),
    element("div", { class: "actions" }, button("Use all", useAll), button("Done", () => dialog.close(), { class: "primary" })));

  function draw() {
    const fitting = sources.filter((source) => source.toLowerCase().includes(filter.value.trim().toLowerCase()));
    list.replaceChildren(...fitting.slice(0, MOST_LISTED).map((source) => {
      const change = ({ target }) => {
        target.checked &&= chosen.size < MOST_CHOSEN;
        chosen[target.checked ? "add" : "delete"](source);
        describe();
      };
      return element("label", {}, element("input", { type: "checkbox", checked: chosen.has(source), change }), source);
    }));
    if (fitting.length > MOST_LISTED) list.append(note(`And ${fitting.length - MOST_LISTED} more. Type part of a name.`));
    if (!fitting.length) list.append(note("There is no such source."));
  }

  function describe() {
    const count = chosen.size ? `${chosen.size} of ${sources.length}` : "all";
    opener.textContent = `Sources: ${count}${highlights.checked ? ", highlights" : ""}`;
    opener.classList.toggle("primary", chosen.size > 0 || highlights.checked);
  }

  function useAll() {
    chosen.clear();
    highlights.checked = false;
    draw();
    describe();
  }

  filter.addEventListener("input", draw);
  useAll();
  return { nodes: [opener, dialog], narrowing: () => ({ sources: [...chosen], highlights: highlights.checked }) };
}
