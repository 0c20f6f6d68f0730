// The study page's conversation, with questions to start from and ways to go deeper.
import { Conversation } from "./conversation.js";
import { button, element, heading, note } from "./dom.js";
import { earlierConversations } from "./earlier.js";
import { newId } from "./memory.js";

const FOLLOW_UPS = ["Tell me more", "Explain it in simple terms", "Walk me through it", "Give an example"];

export function askPanel(study, choice, items, { sources, suggestions }) {
  const chips = (questions) => element("div", { class: "chips" }, ...questions.map((question) =>
    button(question, () => {
      conversation.ask(question);
      conversation.scroller.focus({ preventScroll: true }); // the chip is gone, and the field would raise a phone's keyboard
    })));
  const followUps = chips(FOLLOW_UPS);
  const welcome = element("div", { class: "welcome" }, heading(2, "What would you like to understand?"),
    note(sources.length
      ? "Ask a question, or ask for an explanation or a summary. Each answer comes from the course, and shows where."
      : "This course has no material yet."),
    sources.length > 0 && chips([...suggestions, "What should I revise?"]));
  const conversation = new Conversation(study, {
    narrowing: choice.narrowing,
    restart: () => open(newId()),
    asked() {
      for (const node of [welcome, followUps]) node.remove();
      study.memory.put("text", { id: "conversation", text: conversation.id });
      earlier.opener.hidden = false;
    },
    answered({ record, node, afterwards }) {
      if (record.ending === "declined" && record.narrowing.sources.length) choice.refresh(); // a ticked file may have gone
      if (!record.citations.length) return;
      afterwards.append(saveButton(record));
      node.append(followUps);
    },
  });
  const earlier = earlierConversations(study, (id) => {
    study.viewer.close();
    open(id);
    conversation.scroller.focus({ preventScroll: true });
  }, (id) => id === conversation.id && open(newId()));

  function saveButton({ question, takenAs, answer, citations }) {
    const card = { question: takenAs ?? question, answer, citations };
    const save = button("Save as a card", () => {
      const isSaved = save.getAttribute("aria-pressed") !== "true";
      items.note(card, { isSaved, isDropped: false });
      save.setAttribute("aria-pressed", isSaved);
    }, { class: "small", "aria-pressed": String(items.isSaved(card.question)) });
    return save;
  }

  function open(id) {
    if (conversation.id) study.memory.put("text", { id: "conversation", text: id });
    conversation.open(id);
    if (!conversation.log.firstChild) conversation.log.append(welcome);
  }

  conversation.links.prepend(earlier.opener);
  conversation.node.append(earlier.dialog);
  open(study.memory.get("text", "conversation")?.text ?? newId());
  return conversation;
}
