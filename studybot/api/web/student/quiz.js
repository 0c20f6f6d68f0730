// The study page's quiz: one question at a time, each marked against the course.
import { citedText, sourceCards } from "./citations.js";
import { button, element, form, note, textField, typed } from "./dom.js";
import { Task } from "./task.js";

const MOST_EXCLUDED = 100; // so that a request stays within the limit on its body
const VERDICTS = { right: "Right", partly: "Partly right", wrong: "Not right", unsure: "Check it yourself" };

/** A fence of code must open its line. */
function followedBy(words, answer) {
  return words + (answer.startsWith("```") ? "\n" : " ") + answer;
}

export function quizPanel(study, narrowing) {
  const input = textField("Topic of the quiz", "A topic, or blank for any");
  const current = element("div", {}, note("Studybot sets questions from the course, and marks your answers against it."));
  const score = note();
  const task = new Task(study);
  const asked = [];
  const outcomes = new Map(); // from each question to whether it was got right

  function next() {
    const body = { count: 1, topic: typed(input) || null, exclude: asked.slice(-MOST_EXCLUDED), ...narrowing() };
    task.run("Setting a question…", "v1/quiz", body, ({ questions: [item] }) => {
      study.viewer.close();
      if (item) return pose(item);
      const words = "There are no more questions on this. Try another topic, or other sources.";
      current.replaceChildren(note(words));
      study.announce(words);
    });
  }

  function pose(item) {
    asked.push(item.question);
    const reply = textField("Your answer", "Your answer");
    const check = () => typed(reply) && task.run("Marking…", "v1/quiz/mark", { question: item.question, reply: typed(reply) },
      (mark) => settle(item, answering, typed(reply), mark));
    const reveal = () => {
      task.stop();
      settle(item, answering, "", { feedback: followedBy("The course's answer:", item.answer), citations: item.citations });
    };
    const answering = element("div", {}, form(check, reply, element("button", { class: "primary" }, "Check")),
      element("div", { class: "actions" }, button("Show the answer", reveal, { class: "small" })));
    current.replaceChildren(element("article", { class: "quiz" },
      item.taken_as && note(`Taken as: ${item.taken_as}`), note(`Question ${asked.length}`), element("h3", {}, study.typeset(item.question)), answering));
    study.announce(item.question);
    reply.focus();
  }

  function settle(item, answering, reply, { verdict, feedback, citations }) {
    const shown = citations.length ? [feedback, citations] : [followedBy(feedback, item.answer), item.citations];
    const onward = button("Next question", next, { class: "primary" });
    // The marker can be wrong or unsure, so the student has the last word.
    const overrule = button("I was right", () => {
      record(item, !outcomes.get(item));
      overrule.setAttribute("aria-pressed", outcomes.get(item));
    }, { "aria-pressed": "false" });
    record(item, verdict === "right");
    answering.replaceWith(element("div", { class: "end" },
      verdict && element("p", { class: "reply" }, element("b", { class: `verdict ${verdict}` }, VERDICTS[verdict]), reply),
      citedText(study, ...shown), sourceCards(study, shown[1]),
      element("div", { class: "actions" }, onward, verdict && verdict !== "right" && overrule)));
    study.announce(feedback);
    onward.focus();
  }

  function record(item, isRight) {
    outcomes.set(item, isRight);
    score.textContent = `${[...outcomes.values()].filter(Boolean).length} of ${outcomes.size} right so far`;
  }

  const content = element("div", { class: "column" }, element("h2", {}, "Quiz"),
    form(next, input, element("button", {}, "Quiz me")), current, task.node, score);
  return { input, node: element("div", { class: "scroller" }, content) };
}
