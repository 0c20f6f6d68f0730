// The question box that stands in another site's page, inside a shadow root of its own.
import { Conversation } from "./conversation.js";
import { element } from "./dom.js";
import { Memory } from "./memory.js";
import { Server, addressOf } from "./server.js";
import { followTheme } from "./site-theme.js";
import { followLink, newStudy } from "./study.js";

const KEPT_DAYS = 30;

export async function mountBox(script, options, isPage) {
  const host = element("studybot-widget");
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = await Promise.all(["theme", "study", "viewer", "box"].map(styleSheet));
  if (!document.body) await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  if (document.body.contains(script)) script.after(host);
  else document.body.append(host);
  fallbackOf(host)?.remove();
  followTheme(host, (isPage && new URLSearchParams(location.hash.slice(1)).get("theme")) || options.theme);
  if (isPage) followLink((linked) => fill(root, { ...options, ...linked }, true));
  else fill(root, options, false);
}

/** Unlike a style element or a link, it works under a site's strict content policy. */
async function styleSheet(name) {
  const reply = await fetch(addressOf(`static/${name}.css`), { credentials: "omit" });
  if (!reply.ok) throw new Error(`Studybot's ${name}.css came with status ${reply.status}.`);
  return new CSSStyleSheet().replace(await reply.text());
}

/** The last one before the box, since a site's editor may have wrapped either in something. */
function fallbackOf(host) {
  const isBefore = (node) => node.compareDocumentPosition(host) === Node.DOCUMENT_POSITION_FOLLOWING;
  return [...document.querySelectorAll("[data-studybot-fallback]")].findLast(isBefore);
}

function fill(root, options, isPage) {
  // The draft is one for all of a site's boxes, so that it outlives a reload that brings a new key.
  const memory = new Memory("box");
  const study = newStudy(new Server(options), memory, 3);
  const id = `${options.course ?? ""} ${options.key?.trim().slice(-6) ?? ""}`; // enough of the key to tell courses apart
  const forget = (isUnwanted) => memory.all("exchange").filter(isUnwanted).forEach((old) => memory.remove("exchange", old.id));
  const keepInView = () => conversation.input.matches(":focus") && box.scrollIntoView({ block: "nearest" });
  const conversation = new Conversation(study, {
    asked: () => box.scrollIntoView({ block: "nearest" }),
    restart() {
      forget((exchange) => exchange.conversation === id);
      conversation.open(id);
    },
  });
  forget(({ at }) => Date.now() - at > KEPT_DAYS * 86_400_000); // since the room that it takes is the site's
  conversation.open(id);
  const title = options.title ?? (isPage && options.course ? `Ask ${options.course}` : "Ask the course");
  const box = element("section", { class: isPage ? "box tall" : "box", lang: "en", "aria-label": title },
    element("h2", {}, title), memory.notice, element("div", { class: "stage" }, conversation.node, study.viewer.node), study.status);
  root.replaceChildren(box);
  // The box grows with an answer, which would push its field and Stop off a phone's screen.
  const growth = new ResizeObserver(keepInView);
  growth.observe(conversation.scroller);
  if (isPage) conversation.input.focus();
  return () => {
    growth.disconnect();
    study.server.close();
  };
}
