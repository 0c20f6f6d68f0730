// A source's text round a quote, which grows a part at a time to either end of the file.
import { button, element } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";

export const AROUND = 3; // passages on either side of a part's middle

/** Fills `body`, which scrolls. `partAt` fetches the part whose middle is that many passages from the quote. */
export function fillWithParts(body, first, partAt, textOf) {
  /** Gives a button that puts the next part in that direction in its own place. */
  function more(part, shift, direction) {
    if (!(direction < 0 ? part.has_earlier : part.has_later)) return "";
    const nextShift = shift + direction * (2 * AROUND + 1);
    async function widen() {
      try {
        const next = await partAt(nextShift);
        const nodes = [textOf(next), more(next, nextShift, direction)];
        const fromTheEnd = body.scrollHeight - body.scrollTop;
        place.replaceWith(...(direction < 0 ? nodes.reverse() : nodes));
        dropRepeatedUnits(body);
        if (direction < 0) body.scrollTop = body.scrollHeight - fromTheEnd - body.clientHeight / 2;
        body.focus({ preventScroll: true });
      } catch (error) {
        if (!isStop(error)) place.replaceChildren(faultNotice(error, widen));
      }
    }
    const place = element("div", {}, button(direction < 0 ? "Show what comes before" : "Read on", widen, { class: "small" }));
    return place;
  }

  body.replaceChildren(more(first, 0, -1), textOf(first), more(first, 0, 1));
}

/** Each part names its first page, though the part before may have ended on it. */
function dropRepeatedUnits(body) {
  const units = [...body.querySelectorAll(".unit")];
  for (const unit of units.filter((one, at) => one.textContent === units[at - 1]?.textContent)) unit.remove();
}
