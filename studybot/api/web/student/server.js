// Every request to Studybot, each with a time limit.
import { Fault, SILENT, UNREACHABLE, WRONG_SITE, faultOf } from "./faults.js";

const HOME = new URL("..", import.meta.url);
const SILENCE_SECONDS = 30; // a stream that is waiting its turn says so every 10
const LONGEST_SECONDS = 600; // for a full queue on a slow machine
const MOST_TRIES = 3;
const LONGEST_RETRY_SECONDS = 30;

// Tells apart the students behind one address, for the rate limit. It is never stored.
const visitor = crypto.getRandomValues(new Uint32Array(2)).join("-");

export function addressOf(route) {
  return new URL(route, HOME);
}

export class Server {
  #key;
  #course;
  #credentials;
  #closing = new AbortController();
  closed = this.#closing.signal;

  constructor({ key, course }, credentials = "omit") {
    // What a header can't hold is no part of any key, and is refused by the server like any wrong one.
    this.#key = key?.trim().replace(/[^!-~]/g, "?");
    this.#course = course || undefined;
    this.#credentials = credentials;
  }

  /** Stops all that is under way. */
  close() {
    this.#closing.abort();
  }

  /** A slow call may wait for the models, for as long as the server shows life. */
  async call(route, body, { signal, isSlow = false } = {}) {
    const watch = new Watch([signal, this.#closing.signal], isSlow);
    try {
      const reply = await this.#send(route, body, watch);
      return reply.status === 204 ? null : await reply.json();
    } catch (error) {
      throw watch.reasonFor(error);
    } finally {
      watch.end();
    }
  }

  /** Yields [name, data] for each event. `busy` and `waiting` are our own, and an answer gains its `id`. */
  async *ask(body, signal) {
    for (let tries = 1; ; tries++) {
      try {
        return yield* this.#stream(body, signal);
      } catch (error) {
        if (!error.retrySeconds || error.retrySeconds > LONGEST_RETRY_SECONDS || tries === MOST_TRIES) throw error;
        yield ["busy"];
        await new Promise((resolve) => {
          setTimeout(resolve, error.retrySeconds * (1000 + 500 * Math.random()));
          signal.addEventListener("abort", resolve);
        });
      }
    }
  }

  async *#stream(body, signal) {
    const watch = new Watch([signal, this.#closing.signal], false);
    try {
      const reply = await this.#send("v1/ask", { ...body, stream: true, queue_events: true }, watch);
      for await (const [name, data] of serverSent(reply)) {
        watch.heard(name !== "waiting");
        if (name === "error") throw new Fault("Studybot couldn't finish this answer. Try again, or tell your teacher.");
        if (name === "answer") return yield [name, { ...data, id: reply.headers.get("X-Studybot-Answer") }];
        yield [name, data];
      }
      throw new Fault(UNREACHABLE);
    } catch (error) {
      throw watch.reasonFor(error);
    } finally {
      watch.end();
    }
  }

  async #send(route, body, { signal }) {
    const url = addressOf(route);
    const headers = { "Content-Type": "application/json", "X-Studybot-Visitor": visitor };
    if (this.#key) headers.Authorization = `Bearer ${this.#key}`;
    const sent = JSON.stringify({ ...body, course: this.#course });
    const request = { method: "POST", headers, signal, credentials: this.#credentials, body: sent };
    const reply = await fetch(url, request).catch(async () => {
      // A browser reports a refusal of this origin just as it does a reset connection or a proxy's error page.
      throw new Fault(url.origin !== location.origin && (await isRefused(signal)) ? WRONG_SITE : UNREACHABLE);
    });
    if (reply.ok) return reply;
    throw await faultOf(reply, Boolean(this.#key));
  }
}

/** Ends a request when one of `signals` does, when the server falls silent, or when it makes no progress. */
class Watch {
  #request = new AbortController();
  #silence;
  #standstill;
  #isSlow;
  signal = this.#request.signal;

  constructor(signals, isSlow) {
    this.#isSlow = isSlow;
    for (const signal of signals.filter(Boolean)) {
      if (signal.aborted) this.#request.abort();
      signal.addEventListener("abort", () => this.#request.abort(), { signal: this.signal });
    }
    this.heard(true);
  }

  heard(isProgress) {
    clearTimeout(this.#silence);
    this.#silence = this.#giveUpAfter(SILENCE_SECONDS);
    if (isProgress) {
      clearTimeout(this.#standstill);
      this.#standstill = this.#giveUpAfter(LONGEST_SECONDS);
    }
    if (this.#isSlow) {
      const probe = async () => !this.signal.aborted && (await isUp(this.signal)) && this.heard(false);
      setTimeout(probe, (1000 * SILENCE_SECONDS) / 2);
    }
  }

  reasonFor(error) {
    if (this.signal.aborted) return this.signal.reason;
    return error instanceof Fault ? error : new Fault(UNREACHABLE);
  }

  end() {
    [this.#silence, this.#standstill].forEach((timer) => clearTimeout(timer));
    this.#request.abort();
  }

  #giveUpAfter(seconds) {
    return setTimeout(() => this.#request.abort(new Fault(SILENT)), 1000 * seconds);
  }
}

function isUp(signal) {
  const request = { signal, credentials: "omit", cache: "no-store" };
  return fetch(addressOf("healthz"), request).then((reply) => reply.ok, () => false);
}

function isRefused(signal) {
  const request = { signal, credentials: "omit", cache: "no-store" };
  return fetch(addressOf("origin"), request).then((reply) => reply.json()).then(({ is_listed }) => is_listed === false, () => false);
}

async function* serverSent(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let held = "", piece; !(piece = await reader.read()).done; ) {
    const frames = (held + piece.value).split("\n\n");
    held = frames.pop();
    for (const frame of frames) {
      const found = /^event: (\w+)\ndata: (.*)$/s.exec(frame);
      yield found ? [found[1], JSON.parse(found[2])] : ["waiting"];
    }
  }
}
