// The choice of sources, which narrows questions, searches and quizzes alike.
import { button, dialog, element, note, refill, textField } from "./dom.js";

const MOST_CHOSEN = 100; // as the API takes
const MOST_LISTED = 200;
const LISTED_WITHOUT_A_FILTER = 10;

/** `changed` is called once the choice, or the course itself, may have changed. */
export function sourceChoice(study, outline, changed) {
  const kept = study.memory.get("narrowing", "chosen");
  const chosen = new Set(kept?.sources);
  const list = element("div", { class: "choices" });
  const filter = textField("Find a source", "Find a source by name");
  const highlights = element("input", { type: "checkbox", checked: kept?.highlights, change: keep });
  const onlyHighlights = element("label", { class: "apart" }, highlights, "Only highlighted passages");
  const opener = button("", () => {
    shown.showModal();
    refresh();
  }, { "aria-haspopup": "dialog", class: "small" });
  const shown = dialog("Sources", note("Questions, searches and quizzes use only those that you tick. With none ticked, they use all."),
    filter, list, onlyHighlights,
    element("div", { class: "actions" }, button("Use all", useAll), button("Done", () => shown.close(), { class: "primary" })));
  const narrowing = () => ({ sources: [...chosen], highlights: highlights.checked });

  function draw() {
    const fitting = outline.sources.filter((source) => source.toLowerCase().includes(filter.value.trim().toLowerCase()));
    refill(list, ...fitting.slice(0, MOST_LISTED).map((source) => {
      const change = ({ target }) => {
        target.checked &&= chosen.size < MOST_CHOSEN;
        chosen[target.checked ? "add" : "delete"](source);
        keep();
      };
      return element("label", {}, element("input", { type: "checkbox", checked: chosen.has(source), change }), source);
    }));
    if (fitting.length > MOST_LISTED) list.append(note(`And ${fitting.length - MOST_LISTED} more. Type part of a name.`));
    if (!fitting.length) list.append(note("There is no such source."));
  }

  function describe() {
    const count = chosen.size ? `${chosen.size} of ${outline.sources.length}` : "all";
    opener.textContent = `Sources: ${count}${highlights.checked ? ", highlights" : ""}`;
    opener.classList.toggle("primary", chosen.size > 0 || highlights.checked);
  }

  function keep() {
    study.memory.put("narrowing", { id: "chosen", ...narrowing() });
    describe();
  }

  function useAll() {
    chosen.clear();
    highlights.checked = false;
    draw();
    keep();
  }

  /** A tick on what has left the course would make every search come up empty. */
  function take(latest) {
    outline = latest;
    for (const source of chosen) if (!outline.sources.includes(source)) chosen.delete(source);
    highlights.checked &&= outline.has_highlights;
    onlyHighlights.hidden = !outline.has_highlights;
    filter.hidden = !filter.value && outline.sources.length <= LISTED_WITHOUT_A_FILTER;
    draw();
    describe();
  }

  async function refresh() {
    const latest = await study.server.call("v1/course", {}).catch(() => outline); // the next real request tells of a fault
    if (latest.version === outline.version) return;
    take(latest);
    if (!shown.open) changed();
  }

  filter.addEventListener("input", draw);
  shown.addEventListener("close", changed);
  take(outline);
  return { nodes: [opener, shown], narrowing, refresh, version: () => outline.version };
}
