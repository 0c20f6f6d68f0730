// The pane that opens a source at its quote: beside the answer where there is room, and else over it.
import { BackStep } from "./back.js";
import { button, element, note, scrollWithin, working } from "./dom.js";
import { faultNotice, isStop } from "./faults.js";
import { placeWithin, quoteOf } from "./places.js";
import { addressOf } from "./server.js";
import { slideFigure, sourcePages } from "./source-pages.js";
import { AROUND, fillWithParts } from "./source-parts.js";
import { sourceText } from "./source-text.js";

const WITHHELD = "The course's files aren't shared on this server, so only this passage can be read here.";

export class Viewer {
  #study;
  #opener = null;
  #loading = null;
  #title;
  #back = new BackStep(() => this.close());
  #place = note();
  #tools = element("div", { class: "tools" });
  #body = element("div", { class: "viewer-body", tabindex: 0, role: "group", "aria-label": "The source's content" });

  constructor(study) {
    this.#study = study;
    this.#title = element(`h${study.headingLevel}`, { tabindex: -1 });
    const head = element("div", { class: "viewer-head" }, element("div", {}, this.#title, this.#place),
      button("Close", () => this.close(), { class: "small", "aria-label": "Close the source" }));
    const keydown = (event) => event.key === "Escape" && this.close();
    this.node = element("section", { class: "viewer", "aria-label": "Source", hidden: true, keydown }, head, this.#tools, this.#body);
  }

  /** `origin` is a citation, a search result or, with `isOpening`, where a topic starts. `opener` gets the focus back. */
  async open(origin, opener) {
    this.#empty();
    [this.#opener, this.#loading] = [opener, new AbortController()];
    const { signal } = this.#loading;
    const quote = origin.isOpening ? element("div") : element("blockquote", {}, this.#study.typeset(quoteOf(origin)));
    opener.setAttribute("aria-current", "true");
    this.#title.textContent = origin.source;
    this.#place.replaceChildren(placeWithin(origin), outsideLink(origin));
    this.#body.replaceChildren(quote, working("Opening the source…"));
    this.#setOpen(true);
    this.#back.add();
    this.#title.focus({ preventScroll: true });
    this.node.scrollIntoView({ block: "nearest" });
    try {
      await this.#load(origin, quote, signal);
    } catch (error) {
      if (!signal.aborted && !isStop(error)) this.#body.replaceChildren(quote, faultNotice(error, () => this.open(origin, opener)));
    }
  }

  close() {
    const opener = this.#opener;
    this.#empty();
    this.#setOpen(false);
    this.#back.remove();
    // A passage that was shown while the student waited has given way to the answer.
    if (opener) (opener.isConnected ? opener : this.node.parentNode.querySelector(".scroller:not([hidden], [hidden] *)"))?.focus();
  }

  async #load(origin, quote, signal) {
    const quoted = { source: origin.source, quote: quoteOf(origin), location: origin.location };
    const partAt = (shift) => this.#study.server.call("v1/view", { ...quoted, around: AROUND, shift }, { signal });
    const view = await partAt(0);
    const seek = view.recording && this.#play(view.recording, quoted.location.seconds);
    fillWithParts(this.#body, view, partAt, ({ sentences }) => sourceText(this.#study, sentences, seek));
    if (origin.isOpening && view.is_withheld) this.#body.append(note(WITHHELD));
    this.#reveal(this.#body.querySelector("mark"));
    const figure = view.sentences.find((sentence) => sentence.quoted && sentence.location.figure)?.location;
    if (view.has_pages) await this.#addPages(quoted, origin.location.figure ? origin.location : figure, quote, signal);
    if (view.has_figure) await this.#addFigure(quoted, signal);
  }

  async #addFigure(quoted, signal) {
    const shown = await slideFigure(this.#study, quoted, signal).catch(() => note("The picture can't be shown here, so open the slides."));
    if (signal.aborted) return;
    this.#body.prepend(shown);
    this.#reveal(shown);
  }

  /** The text stays until the picture has come, and for good if it can't. */
  async #addPages(quoted, figure, quote, signal) {
    this.#tools.replaceChildren(working("Drawing the page…"));
    let pages;
    try {
      pages = await sourcePages(this.#study, quoted, figure, signal, (node) => this.#reveal(node));
    } catch {
      if (!signal.aborted) this.#tools.replaceChildren(note("The page can't be shown at the moment, so here is its text."));
      return;
    }
    if (signal.aborted) return;
    let hidden = pages.nodes;
    const swap = () => {
      const toText = hidden !== pages.nodes;
      const shown = toText ? pages.nodes : [...this.#body.childNodes];
      this.#body.replaceChildren(...hidden);
      hidden = shown;
      asText.setAttribute("aria-pressed", toText);
      pages.controls.hidden = quote.hidden = toText;
      if (toText) this.#reveal(this.#body.querySelector("mark"));
      else pages.show();
    };
    const asText = button("Text", swap, { class: "small" });
    this.#tools.replaceChildren(pages.controls, asText, quote);
    swap();
  }

  /** Gives the function that plays it from another second. */
  #play({ url, kind }, seconds) {
    const error = () => player.replaceWith(note("This browser can't play the recording, but here is what was said."));
    const source = `${addressOf(url)}#t=${seconds}`;
    const player = element(kind, { src: source, controls: true, playsinline: true, "aria-label": "The recording", error });
    // A browser may refuse to start by itself, and then the student has the player's own button.
    const start = () => player.play().catch(() => {});
    this.#tools.replaceChildren(player);
    start();
    return (second) => {
      player.currentTime = second;
      start();
    };
  }

  #reveal(node) {
    scrollWithin(this.#body, node, node?.matches(".figure, .frame") ? 0.05 : 0.3);
  }

  #setOpen(isOpen) {
    this.node.hidden = !isOpen;
    this.node.parentNode.classList.toggle("viewing", isOpen);
  }

  #empty() {
    this.#loading?.abort();
    this.#opener?.removeAttribute("aria-current");
    this.#opener = null;
    this.#tools.querySelector("audio, video")?.pause();
    this.#tools.replaceChildren();
    this.#body.replaceChildren();
  }
}

function outsideLink({ url }) {
  if (!/^https?:\/\//i.test(url)) return "";
  return element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, "Open the original");
}
