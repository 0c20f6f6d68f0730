// What went wrong, in words that a student can act on. The server's log has the cause.
import { button, element } from "./dom.js";

export class Fault extends Error {
  constructor(words, retrySeconds = 0) {
    super(words);
    this.retrySeconds = retrySeconds;
  }
}

export const UNREACHABLE = "Studybot can't be reached. Check your connection and try again, or tell your teacher.";
export const SILENT = "Studybot is taking too long to reply. Try again in a minute, or tell your teacher.";
export const WRONG_SITE = "Studybot isn't set up for this page. Tell your teacher, and send them this page's address.";
const NO_KEY = "This page has no key to the course. Use the link on your course's site, or ask your teacher for it.";
const OLD_KEY = "This page's key to the course no longer works. Reload the page, and if that doesn't help, tell your teacher.";
const NO_COURSE = "This page names a course that isn't here. Check the link, or tell your teacher.";
const BROKEN = "Studybot has a problem at the moment. Try again later, or tell your teacher.";
const BUSY = "Studybot is busy, or not ready. Try again in a minute, and if it goes on, tell your teacher.";

/** The server's own words are for whoever runs it, unless they are about what the student sent. */
export async function faultOf(reply, hasKey) {
  const { error } = await reply.json().catch(() => ({}));
  if (reply.status === 503) return new Fault(BUSY, Number(reply.headers.get("Retry-After")));
  if (!error || reply.status >= 500) return new Fault(BROKEN);
  if (reply.status === 401) return new Fault(hasKey ? OLD_KEY : NO_KEY);
  if (reply.status === 400 || reply.status === 403) return new Fault(WRONG_SITE);
  if (reply.status === 404 && error.message === "There is no such course.") return new Fault(NO_COURSE);
  return Object.assign(new Fault(`${error.message} ${error.remedy}`), { isInvalid: reply.status === 422 });
}

export function isStop(error) {
  return error.name === "AbortError";
}

export function explained(error) {
  if (error instanceof Fault) return error.message;
  console.error(error);
  return BROKEN;
}

export function faultNotice(error, tryAgain) {
  return element("div", { class: "fault", role: "alert" },
    element("p", {}, explained(error)), tryAgain && button("Try again", tryAgain));
}
