// Typesets formulas, and sets code apart. A text is shown as written at once, and stays so unless the server has a faithful form.
import { element } from "./dom.js";

const MATHML = "http://www.w3.org/1998/Math/MathML";
const MAY_HOLD_A_FORMULA = /\$.+\$|\\[([]/s;
const INLINE_CODE = /(?<!`)(`+)(?!`)(.{1,600}?)(?<!`)\1(?!`)/;
const MOST_TEXTS = 200;
const MOST_CHARACTERS = 10_000; // in one request, as the server allows

/** Gives a function from a text to the node that shows it. Texts that come together share a request.
 * One that `hasCode` holds lines of a program, and is left wholly as it is. */
export function typesetter(server) {
  const known = new Map();
  let waiting = [];

  async function sendWaiting() {
    const batches = inBatches(waiting);
    waiting = [];
    for (const batch of batches) {
      const reply = await server.call("v1/formulas", { texts: batch.map((node) => node.data) }).catch(() => null);
      reply?.texts.forEach((parts, at) => {
        known.set(batch[at].data, parts);
        batch[at].replaceWith(...parts.map(shown));
      });
    }
  }

  function withFormulas(text) {
    if (known.has(text)) return element("span", {}, ...known.get(text).map(shown));
    const node = new Text(text);
    if (text.length <= MOST_CHARACTERS && MAY_HOLD_A_FORMULA.test(text) && waiting.push(node) === 1) queueMicrotask(sendWaiting);
    return element("span", {}, node);
  }

  return (text, hasCode = false) => {
    if (hasCode) return element("code", { class: "lines" }, text);
    // The split gives words, backticks and the code between them, in turn.
    const parts = text.split(INLINE_CODE);
    if (parts.length === 1) return withFormulas(text);
    return element("span", {}, ...parts.map((part, at) => (at % 3 === 0 ? withFormulas(part) : at % 3 === 2 && element("code", {}, part))));
  };
}

function inBatches(nodes) {
  const batches = [];
  let room = 0;
  for (const node of nodes) {
    if (node.length > room || batches.at(-1).length === MOST_TEXTS) {
      batches.push([]);
      room = MOST_CHARACTERS;
    }
    batches.at(-1).push(node);
    room -= node.length;
  }
  return batches;
}

function shown({ text, math }) {
  if (!math) return text;
  const isBlock = math.attributes.display === "block";
  return element("span", { class: isBlock ? "formula block" : "formula", title: text }, built(math));
}

function built({ tag, attributes: { style, ...attributes }, text, children }) {
  const node = document.createElementNS(MATHML, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (style) node.style.cssText = style; // a content policy allows this, but not the attribute
  node.append(text, ...children.map(built));
  return node;
}
