// A slow request whose progress, Stop button and fault are shown in one place. A new one replaces the last.
import { button, element, working } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";

export class Task {
  #study;
  #running = null;
  node = element("div", { class: "task" });

  constructor(study) {
    this.#study = study;
  }

  /** `done` gets the reply, unless the request is stopped or fails. */
  async run(words, route, body, done) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    this.node.replaceChildren(working(words), button("Stop", () => this.stop(), { class: "small" }));
    this.#study.announce(words);
    try {
      const reply = await this.#study.server.call(route, body, { signal, isSlow: true });
      this.node.replaceChildren();
      done(reply);
    } catch (error) {
      if (!isStop(error)) this.node.replaceChildren(faultNotice(error, () => this.run(words, route, body, done)));
    }
  }

  stop() {
    this.#running?.abort();
    this.node.replaceChildren();
  }
}
