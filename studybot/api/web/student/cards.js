// Reviewing the cards that have fallen due.
import { citedText, sourceCards } from "./citations.js";
import { button, counted, element, heading, note, refill, working } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";
import { toExclude } from "./items.js";
import { Task } from "./task.js";

const RATINGS = { again: "Again", hard: "Hard", good: "Good", easy: "Easy" };
const UNITS = [["year", 525_600], ["month", 43_200], ["day", 1440], ["hour", 60], ["minute", 1]]; // in minutes
const WHEN = new Intl.DateTimeFormat("en-GB", { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "numeric" });

export function cardsPanel(study, choice, items) {
  const count = note();
  const current = element("div", {}, working("Finding your cards…"));
  const aside = element("div");
  const task = new Task(study);
  let shown = null;
  let latest = 0;

  async function update() {
    const turn = ++latest;
    try {
      const found = await items.dueCards();
      if (turn === latest) draw(found);
    } catch (error) {
      shown = null;
      if (!isStop(error)) refill(current, faultNotice(error, update));
    }
  }

  function draw({ cards, due, outcomes, next_due: nextDue }) {
    const [card] = due;
    count.textContent = cards ? `${due.length} due of ${counted(cards, "card")}` : "";
    if (card && JSON.stringify(card) === JSON.stringify(shown)) return; // its answer may be on show
    const hadFocus = node.contains(document.activeElement);
    shown = card;
    if (card) refill(current, face(card, outcomes));
    else if (cards) refill(current, element("p", {}, `That is all for now. The next is due on ${WHEN.format(new Date(nextDue))}.`));
    else refill(current, note("There are no cards yet. A quiz question that you miss becomes one, and so does an answer that you save."));
    if (!hadFocus) return;
    current.querySelector(".primary")?.focus();
    study.announce(card?.question ?? current.textContent);
  }

  function face(card, outcomes) {
    const waits = Object.fromEntries(Object.entries(outcomes).map(([rating, due]) => [rating, span(Date.parse(due) - Date.now())]));
    const reveal = () => {
      const ratings = Object.entries(RATINGS).map(([rating, name]) =>
        element("button", { type: "button", click: () => rate(card, rating) }, element("b", {}, name), " ", element("span", { class: "note" }, waits[rating])));
      const back = element("div", { class: "end", tabindex: -1 }, citedText(study, card.answer, card.citations), sourceCards(study, card.citations),
        element("div", { class: "ratings", role: "group", "aria-label": "How well did you know it?" }, ...ratings));
      front.replaceWith(back);
      back.focus();
      study.announce(card.answer);
    };
    const front = element("div", {}, button("Show the answer", reveal, { class: "primary" }));
    return element("article", { class: "quiz" }, heading(3, study.typeset(card.question)), front,
      element("div", {}, button("Drop this card", () => drop(card), { class: "link note" })));
  }

  async function rate(card, rating) {
    if (shown !== card) return; // so that a double click can't rate it twice
    shown = null;
    try {
      await items.review(card, rating);
    } catch (error) {
      shown = card;
      if (!isStop(error)) refill(aside, faultNotice(error, () => rate(card, rating)));
      return;
    }
    study.viewer.close();
    refill(aside);
    update();
  }

  function drop(card, isDropped = true) {
    items.note(card, { isDropped });
    refill(aside, isDropped && note("The card is dropped. ", button("Undo", () => drop(card, false), { class: "link" })));
    update();
  }

  async function make() {
    const reply = await task.run("Making a card…", "v1/quiz", { count: 1, exclude: toExclude(items.questions()), ...choice.narrowing() }, make);
    if (!reply) return;
    const [item] = reply.questions;
    const words = item ? "A card is added." : "These sources give no more cards.";
    if (item) items.note(item, { isSaved: true });
    refill(aside, note(words));
    study.announce(words);
    update();
  }

  const node = element("div", { class: "scroller", tabindex: -1 }, element("div", { class: "column" }, heading(2, "Cards"), count, current, aside,
    element("div", {}, button("Make a card from the course", make, { class: "small" })), task.node));
  return { node, update };
}

function span(milliseconds) {
  const minutes = Math.max(1, Math.round(milliseconds / 60_000));
  const [unit, size] = UNITS.find(([, least]) => minutes >= least);
  return counted(Math.round(minutes / size), unit);
}
