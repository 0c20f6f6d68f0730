// Exports what the browser keeps of a course, brings such a file in again, or clears it all.
import { button, confirmed, counted, dialog, element, note, refill } from "./dom.js";
import { Fault, faultNotice } from "./faults.js";
import { isSound } from "./records.js";

const FORMAT = "studybot-work";
const VERSION = 1;
const MOST_BYTES = 20_000_000;
const KINDS = ["exchange", "item"];
const NOT_OURS = "That file isn't saved work from Studybot, or it is damaged. Choose one that Export made. Nothing was changed.";

/** `course` has an id and a title. `changed` is called when the dialog closes, if what is kept is no longer what the page shows. */
export function savedWork(study, items, course, changed) {
  const { memory } = study;
  const amount = element("p");
  const outcome = element("div", { role: "status" });
  const chooser = element("input", { type: "file", accept: ".json,application/json", hidden: true, change: chosen });
  const shown = dialog("Your saved work",
    note("It is kept in this browser, and the server doesn't know who you are. Export it to go on in another browser. On a shared computer, clear it when you leave."),
    amount, element("div", { class: "choices actions" }, button("Export", exportAll), button("Import", () => chooser.click()),
      confirmed("Clear", "Clear it all for good", clear)), chooser, outcome,
    element("div", { class: "actions" }, button("Done", () => shown.close(), { class: "primary" })));
  let hasChanged = false;

  function describe() {
    const conversations = new Set(memory.all("exchange").map(({ conversation }) => conversation));
    const kept = items.all().length;
    amount.textContent = `${counted(conversations.size, "conversation")}, and ${kept} ${kept === 1 ? "quiz question or card" : "quiz questions and cards"}`;
  }

  function exportAll() {
    const records = Object.fromEntries(KINDS.map((kind) => [kind, memory.all(kind)]));
    const url = URL.createObjectURL(new Blob([JSON.stringify({ format: FORMAT, version: VERSION, course, records })], { type: "application/json" }));
    element("a", { href: url, download: `studybot-${course.title}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
  }

  async function chosen() {
    const [file] = chooser.files;
    if (!file) return;
    try {
      const work = await read(file);
      if (work.course.id === course.id) return merge(work);
      refill(outcome, note(`That file is from another course, “${work.course.title}”. `, button("Import it anyway", () => merge(work), { class: "link" })));
    } catch (error) {
      refill(outcome, faultNotice(error));
    } finally {
      chooser.value = "";
    }
  }

  async function read(file) {
    const work = file.size <= MOST_BYTES && (await file.text().then(JSON.parse).catch(() => null));
    if (work?.format !== FORMAT || !work.course) throw new Fault(NOT_OURS);
    if (work.version !== VERSION) throw new Fault("That file is from a newer Studybot. Ask your teacher to upgrade this one.");
    const areSound = (kind) => Array.isArray(work.records?.[kind]) && work.records[kind].every((record) => isSound(kind, record));
    if (!KINDS.every(areSound)) throw new Fault(NOT_OURS);
    // Only the server knows a sound schedule, and one unsound would stop every card from being shown.
    await items.topics(work.records.item).catch((error) => Promise.reject(error.isInvalid ? new Fault(NOT_OURS) : error));
    return work;
  }

  /** Where both have a record, the later one stays. */
  function merge({ records }) {
    const newer = KINDS.flatMap((kind) => records[kind].filter(({ id, at }) => !(memory.get(kind, id)?.at >= at)).map((record) => [kind, record]));
    const refused = newer.filter(([kind, record]) => !memory.put(kind, record)).length;
    hasChanged ||= newer.length > 0;
    describe();
    refill(outcome, refused
      ? faultNotice(new Fault("This browser has no room for all of it. Keep the file, delete some conversations, and import it again."))
      : note(newer.length ? "It is imported, beside what was here." : "All of that was here already."));
  }

  function clear() {
    memory.clear();
    hasChanged = true;
    shown.close();
  }

  shown.addEventListener("close", () => hasChanged && changed());
  const opener = button("Saved", () => {
    describe();
    refill(outcome);
    shown.showModal();
  }, { class: "small", "aria-haspopup": "dialog", "aria-label": "Saved work" });
  return [opener, shown];
}
