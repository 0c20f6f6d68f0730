// A source's sentences as a reader would expect them: headings, paragraphs, tables, code and turns of speech.
import { button, element } from "./dom.js";
import { clock, speakerName } from "./places.js";

const LONGEST_TURN_SECONDS = 30;
const UNITS = ["page", "slide", "cell"];

/** `seek` is given if there is a recording, and takes a second to play from. */
export function sourceText(study, sentences, seek) {
  const shown = element("div", { class: "source-text" });
  let lastUnit = null;
  for (const block of blocksOf(sentences)) {
    const unit = unitOf(block[0]);
    if (unit && unit !== lastUnit) shown.append(element("p", { class: "unit" }, unit));
    lastUnit = unit;
    shown.append(drawn(study, block, seek));
  }
  return shown;
}

function unitOf({ location }) {
  return UNITS.filter((unit) => location[unit]).map((unit) => `${unit} ${location[unit]}`).join(", ");
}

function blocksOf(sentences) {
  const blocks = [];
  for (const sentence of sentences) {
    if (blocks.length && goesOn(blocks.at(-1), sentence)) blocks.at(-1).push(sentence);
    else blocks.push([sentence]);
  }
  return blocks;
}

function goesOn(block, next) {
  const [first, last] = [block[0], block.at(-1)];
  if (unitOf(first) !== unitOf(next)) return false;
  if (next.kind === "row") return ["columns", "row"].includes(first.kind);
  if (next.kind !== first.kind || ["heading", "columns"].includes(next.kind)) return false;
  if (["code", "lines"].includes(next.kind)) return true;
  const [from, to] = [first.location, next.location];
  if (from.speaker !== to.speaker) return false;
  // The quote opens a turn of its own, so that its second is shown.
  const opensQuote = next.quoted && !last.quoted && to.seconds > from.seconds;
  if (to.seconds !== undefined) return to.seconds - from.seconds < LONGEST_TURN_SECONDS && !opensQuote;
  return from.line === to.line && /[.?!,;:]["'”’)\]]*$/.test(last.text);
}

function drawn(study, block, seek) {
  const { kind, location } = block[0];
  const marked = (sentence, content) =>
    element(sentence.quoted ? "mark" : "span", { class: sentence.highlighted && "highlighted" }, content);
  const joined = (between, show) => block.flatMap((sentence, at) => [at > 0 && between, marked(sentence, show(sentence.text))]);
  if (kind === "code" || kind === "lines") return element("pre", {}, ...joined("\n", String));
  if (kind === "columns" || kind === "row") {
    const row = (sentence) => element("tr", {}, ...sentence.text.split(" | ").map((cell) =>
      element(sentence.kind === "columns" && cell.trim() ? "th" : "td", {}, marked(sentence, study.typeset(cell)))));
    return element("div", { class: "table", tabindex: 0 }, element("table", {}, ...block.map(row)));
  }
  const paragraph = element("p", { class: kind }, ...joined(" ", study.typeset));
  if (location.seconds === undefined && !location.speaker) return paragraph;
  const time = location.seconds !== undefined && clock(location.seconds);
  const stamp = time && (seek
    ? button(time, () => seek(location.seconds), { class: "link", "aria-label": `Play from ${time}` })
    : element("span", {}, time));
  return element("div", { class: "turn" },
    element("p", { class: "note" }, location.speaker && element("b", {}, speakerName(location.speaker)), stamp), paragraph);
}
