// The parts that the box and the study page share, which each of their own parts is given.
import { announcer } from "./dom.js";
import { typesetter } from "./formulas.js";
import { Viewer } from "./viewer.js";

/** `headingLevel` is that of a question or a source's name. */
export function newStudy(server, memory, headingLevel) {
  const [status, announce] = announcer();
  const study = { server, memory, headingLevel, status, announce, typeset: typesetter(server) };
  study.viewer = new Viewer(study);
  return study;
}

/** Calls `start` with the options after the address's #, which no server or log sees, and again when they change. */
export function followLink(start) {
  let stop = null;
  let last = null;
  const check = () => {
    const stated = [...new URLSearchParams(location.hash.slice(1))];
    const options = Object.fromEntries(stated.filter(([name]) => ["key", "course", "title", "theme"].includes(name)));
    if (JSON.stringify(options) === last) return;
    last = JSON.stringify(options);
    stop?.();
    stop = start(options);
  };
  addEventListener("hashchange", check);
  check();
}
