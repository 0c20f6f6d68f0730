// Cited text, and the cards under it. A marker or a card opens its source in the viewer.
import { button, element } from "./dom.js";
import { placeWithin, quoteOf } from "./places.js";

const LIST_ITEM = /^(?:-|(\d+)\.)(?: |$)/;
const FENCED = /^(`{3,})\n([^]+?)\n\1$/m;
const drawnFrom = new WeakMap(); // from each run of words, marker and block of code to its text

/** What matches `label` at the start of a line is set in bold. */
export function citedText(study, text, citations, label) {
  const shown = element("div", { class: "answer" });
  // The split gives lines, a fence and the code within it, in turn.
  text.split(FENCED).forEach((part, at) => {
    if (at % 3 === 0) addLines(shown, study, part, citations, label);
    if (at % 3 === 2) (shown.lastChild?.querySelector("li:last-child") ?? shown).append(drawn(part, element("pre", {}, withPlainSpaces(part))));
  });
  return shown;
}

/** Makes `shown` like `fresh`, another cited text. What they share stays in place, with its focus and selection. */
export function growInto(shown, fresh) {
  const [olds, news] = [shown, fresh].map((one) => [...one.children]);
  news.forEach((node, at) => {
    const old = olds[at];
    if (!old) shown.append(node);
    else if (old.localName !== node.localName || drawnFrom.get(old) !== drawnFrom.get(node)) old.replaceWith(node);
    else if (!drawnFrom.has(node)) growInto(old, node);
  });
  for (const old of olds.slice(news.length)) old.remove();
}

function drawn(text, node) {
  drawnFrom.set(node, text);
  return node;
}

/** A source's own " [1]" comes with a no-break space, which would spoil code that is copied. */
function withPlainSpaces(text) {
  return text.replaceAll("\u00a0", " ");
}

function addLines(shown, study, text, citations, label) {
  for (const line of text.split("\n").filter((one) => one.trim())) {
    const item = LIST_ITEM.exec(line);
    const bold = label?.exec(line)?.[0];
    const content = [bold && element("b", {}, bold), ...withMarkers(study, line.slice((bold ?? item?.[0])?.length), citations)];
    if (!item) {
      shown.append(element("p", {}, ...content));
      continue;
    }
    const tag = item[1] ? "ol" : "ul";
    if (shown.lastChild?.localName !== tag) shown.append(element(tag));
    shown.lastChild.append(element("li", { value: item[1] }, ...content));
  }
}

function withMarkers(study, line, citations) {
  // The split gives words, a marker's number and the full stop after it, in turn.
  return line.split(/ \[(\d+)\](\.?)/).map((part, at, parts) => {
    if (at % 3 === 0) return part && drawn(part, study.typeset(withPlainSpaces(part)));
    if (at % 3 === 2) return null;
    const cited = citations.find(({ n }) => n === Number(part));
    const attributes = { class: "marker", "aria-label": `Citation ${part}` };
    const marker = cited ? button(part, opener(study, cited), attributes) : `[${part}]`;
    return drawn(`${Boolean(cited)} ${part}${parts[at + 1]}`, element("span", { class: "unbroken" }, "\u00a0", marker, parts[at + 1]));
  });
}

/** A long list, such as a summary's, is folded after `mostShown`. */
export function sourceCards(study, origins, mostShown = 4) {
  const cards = origins.map((origin) => element("li", {}, card(study, origin)));
  const list = element("ul", { class: "cards" }, ...cards);
  if (cards.length > mostShown) {
    const folded = cards.slice(mostShown - 1);
    const unfold = element("li", {}, button(`Show all ${cards.length} quotes`, () => {
      unfold.replaceWith(...folded);
      folded[0].firstChild.focus();
    }, { class: "small" }));
    list.replaceChildren(...cards.slice(0, mostShown - 1), unfold);
  }
  return cards.length > 0 && list;
}

/** Not on the second half of a double click, such as one on Stop, which a card may have just moved under. */
function opener(study, origin) {
  return ({ currentTarget, detail }) => detail < 2 && study.viewer.open(origin, currentTarget);
}

function card(study, origin) {
  const place = element("span", { class: "place" }, element("b", {}, origin.source), " ", placeWithin(origin));
  return element("button", { type: "button", class: "card", click: opener(study, origin) },
    origin.n && element("span", { class: "marker" }, String(origin.n)),
    element("span", { class: "body" }, place, element("span", { class: "quote" }, study.typeset(quoteOf(origin), origin.has_code))));
}
