// "Did this help?", and after a No, the chance to say why.
import { button, element, form, note, textField, typed } from "./dom.js";
import { faultNotice } from "./faults.js";

export function rating(study, answerId) {
  const after = element("div");
  const outcome = element("div");
  const comment = textField("What was wrong or missing?", "What was wrong?");
  const commenting = form(sendComment, comment, element("button", {}, "Send"));
  const choices = [true, false].map((helpful) =>
    button(helpful ? "Yes" : "No", () => choose(helpful), { "aria-pressed": "false", class: "small" }));
  let sending = Promise.resolve();

  /** In turn, so that the last choice is the one that is kept. */
  function send(fields) {
    sending = sending.then(() => study.server.call("v1/feedback", { answer_id: answerId, ...fields })).then(
      () => { outcome.replaceChildren(); return true; },
      (error) => { outcome.replaceChildren(faultNotice(error)); return false; });
    return sending;
  }

  async function choose(helpful) {
    const chosen = choices[helpful ? 0 : 1];
    if (chosen.getAttribute("aria-pressed") === "true" || !(await send({ helpful }))) return;
    for (const choice of choices) choice.setAttribute("aria-pressed", choice === chosen);
    if (helpful) return thank("Thank you.");
    after.replaceChildren(commenting);
    comment.focus();
  }

  async function sendComment() {
    if (!typed(comment) || !(await send({ helpful: false, comment: typed(comment) }))) return;
    choices[1].focus();
    thank("Thank you. Your teacher will see your comment.");
  }

  function thank(words) {
    after.replaceChildren(note(words));
    study.announce(words);
  }

  return element("div", { class: "rating", role: "group", "aria-label": "Did this help?" },
    note("Did this help?", ...choices), after, outcome);
}
