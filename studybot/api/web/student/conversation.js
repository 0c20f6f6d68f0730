// The log of exchanges, and the field under it.
import { button, element, form, note, scrollWithin, setText, textField, typed } from "./dom.js";
import { Exchange } from "./exchange.js";
import { isStop } from "./faults.js";
import { keepText, newId } from "./memory.js";

const SENT_TURNS = 6;
const WHOLE_COURSE = { sources: [], highlights: false };
const CAVEAT = "Answers can be wrong, so open the citations. Your teacher may see the questions, but not who asked.";

export class Conversation {
  #study;
  #hooks;
  #exchanges = [];
  #running = null;
  #send = button("Ask", (event) => this.#pressed(event), { class: "primary send" });
  #restart = button("New conversation", () => this.#restarted(), { class: "link", hidden: true });
  id;
  input = textField("Your question", "Ask a question");
  #form = form(() => this.#submit(), this.input, this.#send);
  log = element("div", { class: "log" });
  links = element("div", { class: "links" }, this.#restart);

  /** `narrowing` gives the sources to use, and `restart` opens a new conversation.
   * `asked` is told of each question, and `answered` of each whole answer. */
  constructor(study, hooks) {
    [this.#study, this.#hooks] = [study, hooks];
    this.scroller = element("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Conversation" }, this.log);
    const composer = element("div", { class: "composer" }, this.#form, element("div", { class: "foot" }, note(CAVEAT), this.links));
    const keydown = (event) => event.key === "Escape" && this.#running?.abort();
    this.node = element("div", { class: "conversation", keydown }, this.scroller, composer);
    keepText(study.memory, "draft", this.input);
  }

  /** Shows what is kept of that conversation, and goes on with it. */
  open(id) {
    this.#running?.abort();
    this.#setRunning(null);
    this.id = id;
    const records = this.#study.memory.all("exchange").filter(({ conversation }) => conversation === id);
    this.#exchanges = records.map((record) => this.#exchangeOf(record));
    for (const exchange of this.#exchanges) exchange.end();
    this.log.replaceChildren(...this.#exchanges.map(({ node }) => node));
    this.#restart.hidden = !records.length;
    if (records.at(-1)?.ending) this.#hooks.answered?.(this.#exchanges.at(-1));
    this.#showLatest();
  }

  /** It goes on from the latest exchange that has any answer. One that is under way is stopped. */
  ask(question, narrowing) {
    const latest = this.#exchanges.at(-1)?.record;
    if (latest?.question === question && !latest.answer) this.#drop(this.#exchanges.at(-1));
    return this.#run(question, this.#exchanges.findLast(({ record }) => record.answer)?.record.id, narrowing);
  }

  async #run(question, follows, narrowing = this.#hooks.narrowing?.() ?? WHOLE_COURSE) {
    const { memory, server } = this.#study;
    const record = { id: newId(), at: Date.now(), conversation: this.id, follows, question, narrowing, answer: "", citations: [], related: [] };
    const [exchange, running] = [this.#exchangeOf(record), new AbortController()];
    const body = { question, history: this.#historyTo(follows), detail: "auto", ...narrowing };
    this.#running?.abort();
    this.#setRunning(running);
    this.#exchanges.push(exchange);
    memory.put("exchange", record);
    exchange.begin();
    this.log.append(exchange.node);
    this.#restart.hidden = false;
    this.#hooks.asked?.();
    const follow = this.#follower(exchange.node);
    try {
      for await (const [name, data] of server.ask(body, running.signal)) {
        follow(() => {
          exchange.take(name, data);
          if (name === "answer") this.#hooks.answered?.(exchange);
        });
        if (record.answer) memory.put("exchange", record);
      }
    } catch (error) {
      if (this.#exchanges.includes(exchange)) this.#cut(exchange, error, this.#running === running);
    } finally {
      if (this.#running === running) this.#setRunning(null);
    }
  }

  #historyTo(id) {
    const turns = [];
    while (turns.length < SENT_TURNS) {
      const record = this.#exchanges.find((exchange) => exchange.record.id === id)?.record;
      if (!record) break;
      turns.unshift({ question: record.question, answer: record.answer });
      id = record.follows;
    }
    return turns;
  }

  /** The question stays in the log, and comes back to the field too unless the student has typed ahead. */
  #cut(exchange, error, isLatest) {
    const { record } = exchange;
    if (isStop(error)) exchange.stop();
    else exchange.end(error);
    this.#study.memory.put("exchange", record);
    if (!isLatest) return;
    if (!this.input.value && !(isStop(error) && record.answer)) setText(this.input, record.question);
    exchange.node.querySelector(".ending").scrollIntoView({ block: "nearest" });
  }

  /** A second try has the turns before the first for its history, whatever was asked since. */
  #exchangeOf(record) {
    const exchange = new Exchange(this.#study, record, (pressed, isWider) => {
      if (this.#running) return;
      if (typed(this.input) === record.question) setText(this.input, "");
      this.scroller.focus({ preventScroll: true });
      pressed.remove();
      if (!record.answer) this.#drop(exchange);
      this.#run(record.question, record.follows, isWider ? WHOLE_COURSE : record.narrowing);
    });
    return exchange;
  }

  #drop(exchange) {
    exchange.node.remove();
    this.#exchanges = this.#exchanges.filter((other) => other !== exchange);
    this.#study.memory.remove("exchange", exchange.record.id);
  }

  #restarted() {
    this.#study.viewer.close();
    this.#hooks.restart();
    this.input.focus();
  }

  #submit() {
    const question = typed(this.input);
    if (this.#running || !question) return;
    setText(this.input, "");
    this.ask(question);
  }

  /** The button never submits the form, so that Stop can't send a draft and Enter can't stop an answer. */
  #pressed(event) {
    if (event.detail > 1) return; // the second half of a double click would undo the first
    if (this.#running) this.#running.abort();
    else this.#form.requestSubmit();
  }

  #setRunning(running) {
    this.#running = running;
    this.#send.textContent = running ? "Stop" : "Ask";
    this.#send.classList.toggle("primary", !running);
  }

  /** As soon as the log has a size, which it lacks while another part of the page is shown. */
  #showLatest() {
    const sizing = new ResizeObserver(() => {
      if (!this.scroller.clientHeight) return;
      sizing.disconnect();
      if (this.#exchanges.length) scrollWithin(this.scroller, this.#exchanges.at(-1).node, 0);
    });
    sizing.observe(this.scroller);
  }

  /** Gives a function that makes a change and brings `node` up towards the top, until the student scrolls for themselves. */
  #follower(node) {
    const { scroller } = this;
    let left = null;
    const follow = (change) => {
      const end = scroller.scrollHeight - scroller.clientHeight; // which comes nearer when a phone's keyboard closes
      const isFollowed = left === null || Math.abs(scroller.scrollTop - Math.min(left, end)) < 2;
      change();
      if (!isFollowed) return;
      scrollWithin(scroller, node, 0);
      left = scroller.scrollTop;
    };
    follow(() => {});
    return follow;
  }
}
