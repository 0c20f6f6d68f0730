// A slow request whose progress, Stop button and fault are shown in one place. A new one replaces the last.
import { button, element, refill, working } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";

export class Task {
  #study;
  #running = null;
  node = element("div", { class: "task" });

  constructor(study) {
    this.#study = study;
  }

  /** Gives the reply, or null if the request is stopped or fails. Then "Try again" calls `again`. */
  async run(words, route, body, again) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    this.node.replaceChildren(working(words), button("Stop", () => this.stop(), { class: "small" }));
    this.#study.announce(words);
    try {
      const reply = await this.#study.server.call(route, body, { signal, isSlow: true });
      refill(this.node);
      return reply;
    } catch (error) {
      if (!isStop(error)) refill(this.node, faultNotice(error, again));
      return null;
    }
  }

  stop() {
    this.#running?.abort();
    refill(this.node);
  }
}
