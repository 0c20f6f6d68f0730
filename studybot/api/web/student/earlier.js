// The list of a student's conversations, to go on with one or to delete it.
import { button, confirmed, counted, dialog, element, note, refill } from "./dom.js";

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** `chosen` and `deleted` each get a conversation's id. */
export function earlierConversations({ memory }, chosen, deleted) {
  const list = element("div", { class: "choices" });
  const shown = dialog("Your conversations", list,
    element("div", { class: "actions" }, button("Done", () => shown.close(), { class: "primary" })));
  const opener = button("Earlier conversations", () => {
    draw();
    shown.showModal();
  }, { class: "link", "aria-haspopup": "dialog", hidden: !memory.all("exchange").length });

  function draw() {
    const byId = new Map();
    for (const exchange of memory.all("exchange")) byId.set(exchange.conversation, [...(byId.get(exchange.conversation) ?? []), exchange]);
    const rows = [...byId.values()].sort((one, other) => other.at(-1).at - one.at(-1).at).map(row);
    refill(list, rows.length ? element("ul", { class: "conversations" }, ...rows) : note("There are none."));
  }

  function row(exchanges) {
    const [{ conversation: id, question }] = exchanges;
    const goOn = () => {
      shown.close();
      chosen(id);
    };
    const remove = () => {
      for (const exchange of exchanges) memory.remove("exchange", exchange.id);
      deleted(id);
      draw();
    };
    return element("li", {},
      element("button", { type: "button", class: "card", click: goOn }, element("span", { class: "body" }, element("b", { class: "quote" }, question),
        element("span", { class: "place" }, `${counted(exchanges.length, "question")}, ${DAY.format(exchanges.at(-1).at)}`))),
      confirmed("Delete", "Delete it for good", remove, { class: "small", "aria-label": `Delete “${question}”` }));
  }

  return { opener, dialog: shown };
}
