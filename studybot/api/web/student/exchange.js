// One question and what becomes of it: an answer, a decline, a stop or a fault.
import { citedText, growInto, sourceCards } from "./citations.js";
import { button, counted, element, heading, note, refill, working } from "./dom.js";
import { faultNotice } from "./faults.js";
import { placeWithin } from "./places.js";
import { rating } from "./rating.js";

const MOST_NAMED_SOURCES = 3;

export class Exchange {
  #study;
  #again;
  #takenAs = note();
  #text = element("div", { class: "answer" });
  #end = element("div", { class: "end" });
  #step = working("");
  #meanwhile = element("div", { class: "reading" });
  afterwards = element("div", { class: "afterwards" }); // for what can be done with a whole answer

  /** It keeps `record` up to date. `again` asks anew: it gets the button, and whether to use the whole course. */
  constructor(study, record, again) {
    [this.#study, this.record, this.#again] = [study, record, again];
    this.node = element("article", {}, heading(study.headingLevel, record.question, { class: "question" }), this.#takenAs, this.#text, this.#end, this.afterwards);
    this.#draw();
  }

  begin() {
    this.#end.append(this.#step, this.#meanwhile);
    this.#work("Searching the course…");
  }

  /** Takes each event of the stream. */
  take(name, data) {
    if (name === "busy") this.#work("Studybot is busy. Waiting for a turn…");
    if (name === "queued") this.#queued(data);
    if (name === "passages") this.#found(data);
    if (name === "piece") this.#add(data);
    if (name === "answer") this.#finish(data);
  }

  stop() {
    this.record.ending = "stopped";
    this.end();
    this.#study.announce(this.#end.querySelector(".stopped").textContent);
  }

  /** Shows how it ended, with the `error` that has just cut it, if one has. */
  end(error) {
    const [study, { ending, citations, related }] = [this.#study, this.record];
    const isWhole = ending === "answered" || ending === "declined";
    refill(this.#end, !isWhole && this.#whyCut(error), ending === "declined" && this.#whatWasSearched(), sourceCards(study, citations),
      related.length > 0 && note("The nearest passages:"), sourceCards(study, related));
    if (error) study.announce("");
  }

  #whyCut(error) {
    const { answer, ending } = this.record;
    const again = ({ currentTarget }) => this.#again(currentTarget, false);
    const remark = (words) => element("p", { class: "stopped" }, words);
    const shown = (...parts) => element("div", { class: "ending" }, ...parts);
    if (error) return shown(answer && remark("This answer is cut short."), faultNotice(error, again));
    if (ending === "stopped" && answer) return shown(remark("Stopped, so this answer is cut short."));
    return shown(remark(ending === "stopped" ? "Stopped." : answer ? "This answer is cut short." : "This wasn't answered."),
      button("Try again", again, { class: "small" }));
  }

  #whatWasSearched() {
    const { sources, highlights } = this.record.narrowing;
    if (!sources.length && !highlights) return null;
    const files = sources.length > MOST_NAMED_SOURCES ? `${sources.length} sources` : new Intl.ListFormat("en").format(sources);
    const searched = [highlights && "the highlights", files].filter(Boolean).join(" in ");
    const words = `Only ${searched} ${sources.length === 1 && !highlights ? "was" : "were"} searched.`;
    return element("div", { class: "ending" }, element("p", { class: "narrowed" }, words),
      button("Ask the whole course", ({ currentTarget }) => this.#again(currentTarget, true), { class: "small" }));
  }

  #queued({ place, seconds, passages }) {
    const wait = seconds < 60 ? counted(5 * Math.ceil(seconds / 5), "second") : counted(Math.round(seconds / 60), "minute");
    this.#work(`Waiting for a turn: you are ${place === 1 ? "next" : `number ${place}`} in the line, about ${wait}.`);
    if (!passages.length || this.#meanwhile.firstChild) return;
    this.#meanwhile.append(note("Meanwhile, the nearest passages (not the answer):"), sourceCards(this.#study, passages));
  }

  #found({ question, passages: [best] }) {
    if (question !== this.record.question) this.record.takenAs = question;
    this.#draw();
    this.#work("Writing the answer…");
    if (!best) return;
    const place = [best.source, placeWithin(best)].filter(Boolean).join(", ");
    // A student who had to wait may be reading the passages that came meanwhile.
    if (!this.#meanwhile.firstChild) this.#meanwhile.append(note(`Reading this passage (not the answer): ${place}`), element("blockquote", {}, best.text));
  }

  #add({ text, citations = [], progress }) {
    this.record.answer += text;
    this.record.citations.push(...citations);
    refill(this.#meanwhile);
    this.#draw();
    this.#work(`Writing the answer…${progress ? ` ${Math.round(100 * progress)}%` : ""}`);
  }

  #finish({ status, answer, citations, related, id }) {
    Object.assign(this.record, { answer, citations, related, ending: status });
    this.#draw();
    this.end();
    if (id) this.afterwards.append(rating(this.#study, id));
    this.#study.announce([answer, this.#end.querySelector(".narrowed")?.textContent].filter(Boolean).join(" "));
  }

  #draw() {
    const { answer, citations, takenAs } = this.record;
    this.#takenAs.hidden = !takenAs;
    this.#takenAs.textContent = `Taken as: ${takenAs}`;
    growInto(this.#text, citedText(this.#study, answer, citations));
  }

  #work(step) {
    if (step === this.#step.textContent) return;
    this.#step.textContent = step;
    this.#study.announce(step);
  }
}
