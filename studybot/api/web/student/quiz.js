// The study page's quiz: one question at a time, each marked against the course.
import { citedText, sourceCards } from "./citations.js";
import { button, element, form, heading, note, refill, setText, textField, typed } from "./dom.js";
import { toExclude } from "./items.js";
import { keepText } from "./memory.js";
import { Task } from "./task.js";

const VERDICTS = { right: "Right", partly: "Partly right", wrong: "Not right", unsure: "Judge this one yourself" };
const LABEL = /^(?:You have|Your reply goes against|Still needed|The whole answer):/; // of a line of feedback

/** A fence of code must open its line. */
function followedBy(words, answer) {
  return words + (answer.startsWith("```") ? "\n" : " ") + answer;
}

export function quizPanel(study, choice, items) {
  const { memory } = study;
  const input = textField("Topic of the quiz", "A topic, or blank for any");
  const current = element("div", {}, note("Studybot sets questions from the course, and marks your answers against it. One that you miss becomes a card."));
  const [scope, score] = [note(), note()];
  const task = new Task(study);
  const outcomes = new Map(); // of this sitting: from each question to whether it was got right
  const kept = memory.get("quiz", "open");
  let within = kept?.within; // the file of a topic that was chosen on the map, until the student types another
  let round = null; // the questions since the student chose to go through them again
  let posed = null;

  async function next() {
    const exclude = toExclude([...(round ?? items.questions()), ...(posed ? [posed.question] : [])]);
    const body = { count: 1, topic: typed(input) || null, exclude, ...(within ?? choice.narrowing()) };
    const reply = await task.run("Setting a question…", "v1/quiz", body, next);
    if (!reply) return;
    study.viewer.close();
    memory.remove("text", "reply");
    const [item] = reply.questions;
    keep(item);
    if (item) return pose(item).focus();
    const words = `There are no ${exclude.length ? "more " : ""}questions on this. Try another topic, or other sources.`;
    const again = () => {
      [round, posed] = [[], null];
      next();
    };
    refill(current, note(words), exclude.length > 0 && element("div", { class: "actions" }, button("Go through them again", again, { class: "small" })));
    study.announce(words);
  }

  function keep(item) {
    posed = item;
    memory.put("quiz", { id: "open", posed, within });
    describe();
  }

  function widen() {
    [within, round] = [null, null];
    keep(posed);
  }

  function describe() {
    scope.hidden = !within;
    refill(scope, ...(within ? [`From ${within.sources[0]} only. `, button("Use the usual sources", widen, { class: "link" })] : []));
  }

  function pose(item) {
    const reply = textField("Your answer", "Your answer");
    // The reply is locked while it is marked, and read again for each try, so a mark is always that of the words beside it.
    async function check() {
      const words = typed(reply);
      if (!words || reply.readOnly) return;
      reply.readOnly = true;
      const mark = await task.run("Marking…", "v1/quiz/mark", { question: item.question, reply: words }, () => checking.requestSubmit());
      reply.readOnly = false;
      if (mark) settle(item, answering, words, mark);
    }
    const reveal = () => {
      task.stop();
      settle(item, answering, "", { feedback: "The course's answer:", citations: [] });
    };
    const checking = form(check, reply, element("button", { class: "primary" }, "Check"));
    const answering = element("div", {}, checking, element("div", { class: "actions" }, button("Show the answer", reveal, { class: "small" })));
    keepText(memory, "reply", reply);
    round?.push(item.question);
    refill(current, element("article", { class: "quiz" }, item.taken_as && note(`Taken as: ${item.taken_as}`),
      note(`Question ${outcomes.size + 1}`), heading(3, study.typeset(item.question)), answering));
    study.announce(item.question);
    return reply;
  }

  function settle(item, answering, reply, { verdict, feedback, citations }) {
    const said = feedback.startsWith(`${VERDICTS[verdict]}.`) ? feedback.slice(VERDICTS[verdict].length + 1).trimStart() : feedback;
    const shown = citations.length ? [said, citations] : [followedBy(said, item.answer), item.citations];
    const badge = element("b");
    const fate = note();
    const onward = button("Next question", next, { class: "primary" });
    // The marker can be wrong or unsure, so the student has the last word.
    const overrule = button("", () => {
      record(!outcomes.get(item.question));
      study.announce(badge.textContent);
    });

    function record(isRight) {
      const isOverruled = isRight !== (verdict === "right");
      const standing = isOverruled ? (isRight ? "right" : "wrong") : verdict;
      outcomes.set(item.question, isRight);
      items.note(item, isRight ? { isRight } : { isRight, isDropped: false });
      badge.className = `verdict ${standing}`;
      badge.textContent = isOverruled ? `${VERDICTS[standing]}, by your own mark` : VERDICTS[standing];
      overrule.textContent = isRight ? "I was wrong" : "I was right";
      fate.textContent = standing === "unsure" ? "It counts as missed, and joins your cards, unless you were right." : "It has joined your cards, and will come back.";
      fate.hidden = isRight;
      score.textContent = `${[...outcomes.values()].filter(Boolean).length} of ${outcomes.size} right so far`;
    }

    record(verdict === "right");
    keep(null);
    answering.replaceWith(element("div", { class: "end" }, verdict && element("p", { class: "reply" }, badge, reply),
      element("div", { class: `feedback ${verdict ?? ""}` }, citedText(study, ...shown, LABEL)), sourceCards(study, shown[1]), fate,
      element("div", { class: "actions" }, onward, verdict && overrule)));
    study.announce(verdict ? feedback : shown[0]);
    onward.focus({ preventScroll: true });
    current.scrollIntoView({ block: "nearest" });
  }

  function start(topic, narrowing) {
    setText(input, topic);
    [within, round] = [narrowing, null];
    refill(current);
    keep(null);
    next();
  }

  keepText(memory, "topic", input);
  input.addEventListener("input", widen);
  describe();
  if ((posed = kept?.posed)) pose(posed);
  const content = element("div", { class: "column" }, heading(2, "Quiz"),
    form(next, input, element("button", {}, "Quiz me")), scope, current, task.node, score);
  return { input, start, node: element("div", { class: "scroller", tabindex: -1 }, content) };
}
