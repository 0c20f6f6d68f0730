// The log of exchanges, and the field under it.
import { button, element, form, note, scrollWithin, textField, typed } from "./dom.js";
import { Exchange } from "./exchange.js";
import { isStop } from "./faults.js";

const SENT_TURNS = 6;
const CAVEAT = "Answers can be wrong, so open the citations. Your teacher may see the questions, but not who asked.";

export class Conversation {
  #study;
  #hooks;
  #history = [];
  #running = null;
  #failed = null;
  #send = button("Ask", (event) => this.#pressed(event), { class: "primary send" });
  input = textField("Your question", "Ask a question");
  log = element("div", { class: "log" });

  /** `narrowing` gives more fields for a request, `asked` is told of each question and `answered` of its answer. */
  constructor(study, hooks = {}) {
    [this.#study, this.#hooks] = [study, hooks];
    this.scroller = element("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Conversation" }, this.log);
    const composer = element("div", { class: "composer" }, form(() => this.#submit(), this.input, this.#send), note(CAVEAT));
    const keydown = (event) => event.key === "Escape" && this.#running?.abort();
    this.node = element("div", { class: "conversation", keydown }, this.scroller, composer);
  }

  async ask(question) {
    if (this.#running) return;
    if (this.#failed?.question === question && !this.#failed.written) this.#failed.node.remove();
    const exchange = new Exchange(this.#study, question);
    const history = this.#history;
    const body = { question, history: history.slice(-SENT_TURNS), detail: "auto", ...this.#hooks.narrowing?.() };
    this.#setRunning(new AbortController());
    this.log.append(exchange.node);
    this.#hooks.asked?.();
    const follow = this.#follower(exchange.node);
    try {
      for await (const [name, data] of this.#study.server.ask(body, this.#running.signal)) {
        follow(() => {
          exchange.take(name, data);
          if (name === "answer") this.#hooks.answered?.(data, exchange.node);
        });
      }
      history.push({ question, answer: exchange.written });
    } catch (error) {
      follow(() => (isStop(error) ? exchange.stop() : this.#fail(exchange, error)));
      if (isStop(error) && exchange.written) history.push({ question, answer: exchange.written });
    } finally {
      this.#setRunning(null);
    }
  }

  clear() {
    this.#running?.abort();
    this.#history = [];
    this.log.replaceChildren();
  }

  #submit() {
    const question = typed(this.input);
    if (this.#running || !question) return;
    this.input.value = "";
    this.ask(question);
  }

  /** The button never submits the form, so that Stop can't send a draft and Enter can't stop an answer. */
  #pressed(event) {
    if (event.detail > 1) return; // the second half of a double click would undo the first
    if (this.#running) this.#running.abort();
    else this.#submit();
  }

  #setRunning(running) {
    this.#running = running;
    this.#send.textContent = running ? "Stop" : "Ask";
    this.#send.classList.toggle("primary", !running);
  }

  /** The question stays in the log, and comes back to the field too unless the student has typed ahead. */
  #fail(exchange, error) {
    this.#failed = exchange;
    this.input.value ||= exchange.question;
    exchange.fail(error, ({ currentTarget }) => {
      if (this.#running) return;
      if (typed(this.input) === exchange.question) this.input.value = "";
      currentTarget.remove();
      this.#failed = exchange;
      this.#send.focus();
      this.ask(exchange.question);
    });
  }

  /** Gives a function that makes a change and keeps `node` in view, until the student scrolls away from it. */
  #follower(node) {
    const { scroller } = this;
    let left = null;
    const follow = (change) => {
      const isFollowed = left === null || scroller.scrollTop >= left - 40;
      change();
      if (!isFollowed) return;
      scrollWithin(scroller, node, 0);
      node.querySelector(".fault, .stopped")?.scrollIntoView({ block: "nearest" });
      left = scroller.scrollTop;
    };
    follow(() => {});
    return follow;
  }
}
