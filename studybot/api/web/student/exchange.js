// One question and what becomes of it: an answer, a decline, a stop or a fault.
import { citedText, sourceCards } from "./citations.js";
import { element, note, working } from "./dom.js";
import { faultNotice } from "./faults.js";
import { placeWithin } from "./places.js";
import { rating } from "./rating.js";

export class Exchange {
  #study;
  #text = element("div", { class: "answer" });
  #end = element("div", { class: "end" });
  #reading = null;
  #step = "";
  #citations = [];
  written = "";

  constructor(study, question) {
    this.#study = study;
    this.question = question;
    const heading = element(`h${study.headingLevel}`, { class: "question" }, question);
    this.node = element("article", {}, heading, this.#text, this.#end);
    this.#work("Searching the course…");
  }

  /** Takes each event of the stream. */
  take(name, data) {
    if (name === "busy") this.#work("Studybot is busy. Waiting for a turn…");
    if (name === "waiting" && !this.#reading && !this.written) this.#work("Still working. Others may be ahead of you…");
    if (name === "passages") this.#found(data);
    if (name === "piece") this.#add(data);
    if (name === "answer") this.#finish(data);
  }

  stop() {
    const words = this.written ? "Stopped, so this answer is cut short." : "Stopped.";
    this.#cut(element("p", { class: "stopped" }, words));
    this.#study.announce(words);
  }

  fail(error, tryAgain) {
    this.#cut(this.written && element("p", { class: "stopped" }, "This answer is cut short."));
    this.#end.append(faultNotice(error, tryAgain));
    this.#study.announce("");
  }

  #found({ question, passages: [best] }) {
    if (question !== this.question) this.#text.before(note(`Taken as: ${question}`));
    if (!best) return;
    const place = [best.source, placeWithin(best)].filter(Boolean).join(", ");
    this.#reading = element("div", { class: "reading" },
      note(`Reading this passage (not the answer): ${place}`), element("blockquote", {}, best.text));
    this.#work("Writing the answer…");
  }

  #add({ text, citations = [], progress }) {
    this.written += text;
    this.#citations.push(...citations);
    this.#reading = null;
    this.#draw();
    this.#work(`Writing the answer…${progress ? ` ${Math.round(100 * progress)}%` : ""}`);
  }

  #finish({ answer, citations, related, id }) {
    const study = this.#study;
    [this.written, this.#citations] = [answer, citations];
    this.#draw();
    this.#endWith(sourceCards(study, citations), related.length > 0 && note("The nearest passages:"),
      sourceCards(study, related), id && rating(study, id));
    study.announce(answer);
  }

  #cut(remark) {
    this.#endWith(remark, sourceCards(this.#study, this.#citations));
  }

  #draw() {
    this.#text.replaceChildren(...citedText(this.#study, this.written, this.#citations).children);
  }

  #work(step) {
    this.#endWith(working(step), this.#reading);
    if (step !== this.#step) this.#study.announce(step);
    this.#step = step;
  }

  #endWith(...nodes) {
    this.#end.replaceChildren(...nodes.filter(Boolean));
  }
}
