// What a student's own browser keeps. Each record has a key of its own, so that two tabs never undo each other's work.
import { element } from "./dom.js";
import { isSound } from "./records.js";
import { addressOf } from "./server.js";

const UNKEPT = "This browser is full or keeps nothing for this site, so new work will be lost when the page closes.";

export class Memory {
  #prefix;
  #unsaved = new Map(); // what the browser refused, which lasts as long as the page
  #isCleared = false;
  notice = element("p", { class: "unkept", role: "alert", hidden: true }, UNKEPT);

  /** `scope` parts one course's records from another's. */
  constructor(scope) {
    this.#prefix = `studybot ${addressOf("")} ${scope} `;
  }

  /** Null if there is none, or if it is damaged. */
  get(kind, id) {
    const key = this.#key(kind, id);
    const record = attempt(() => JSON.parse(this.#unsaved.get(key) ?? localStorage.getItem(key)));
    return isSound(kind, record) ? record : null;
  }

  /** The oldest first. */
  all(kind) {
    const start = this.#key(kind, "");
    const records = this.#keys(start).map((key) => this.get(kind, key.slice(start.length)));
    return records.filter(Boolean).sort((one, other) => one.at - other.at);
  }

  /** Gives whether it will outlast the page. */
  put(kind, record) {
    if (this.#isCleared) return false;
    const [key, text] = [this.#key(kind, record.id), JSON.stringify(record)];
    try {
      localStorage.setItem(key, text);
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, text);
    }
    this.notice.hidden = !this.#unsaved.size;
    return !this.#unsaved.has(key);
  }

  remove(kind, id) {
    this.#forget(this.#key(kind, id));
  }

  /** Nothing more is kept until the page is loaded again, not even the rest of an answer that is under way. */
  clear() {
    this.#isCleared = true;
    for (const key of this.#keys(this.#prefix)) this.#forget(key);
  }

  #forget(key) {
    attempt(() => localStorage.removeItem(key));
    this.#unsaved.delete(key);
    this.notice.hidden = !this.#unsaved.size;
  }

  #key(kind, id) {
    return `${this.#prefix}${kind} ${id}`;
  }

  #keys(start) {
    const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...this.#unsaved.keys()]);
    return [...keys].filter((key) => key.startsWith(start));
  }
}

export function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** Puts a field's text back, and keeps it from now on. */
export function keepText(memory, id, field) {
  field.value = memory.get("text", id)?.text ?? "";
  field.dispatchEvent(new Event("input"));
  field.addEventListener("input", () => (field.value ? memory.put("text", { id, text: field.value }) : memory.remove("text", id)));
}

/** A browser that blocks storage throws at the very mention of it. */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
