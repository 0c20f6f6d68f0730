// The study page's conversation, with questions to start from and ways to go deeper.
import { Conversation } from "./conversation.js";
import { button, element, note } from "./dom.js";

const FOLLOW_UPS = ["Tell me more", "Explain it in simple terms", "Walk me through it", "Give an example"];

export function askPanel(study, narrowing, { sources, suggestions }) {
  const chips = (questions) => element("div", { class: "chips" }, ...questions.map((question) =>
    button(question, () => {
      conversation.ask(question);
      conversation.scroller.focus({ preventScroll: true }); // the chip is gone, and the field would raise a phone's keyboard
    })));
  const followUps = chips(FOLLOW_UPS);
  const welcome = element("div", { class: "welcome" }, element("h2", {}, "What would you like to understand?"),
    note(sources.length
      ? "Ask a question, or ask for an explanation or a summary. Each answer comes from the course, and shows where."
      : "This course has no material yet."),
    sources.length > 0 && chips([...suggestions, "What should I revise?"]));
  const restart = button("New conversation", () => {
    study.viewer.close();
    conversation.clear();
    conversation.log.append(welcome);
    restart.remove();
    conversation.input.focus();
  }, { class: "link restart" });
  const conversation = new Conversation(study, {
    narrowing,
    asked() {
      for (const node of [welcome, followUps]) node.remove();
      conversation.node.querySelector(".composer .note").append(restart);
    },
    answered({ citations }, exchange) {
      if (citations.length) exchange.append(followUps);
    },
  });
  conversation.log.append(welcome);
  return conversation;
}
