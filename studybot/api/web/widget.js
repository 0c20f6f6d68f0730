// Studybot's question box. Text from notes and questions only ever reaches the page as text nodes.
(() => {
  "use strict";
  const script = document.currentScript;
  const server = new URL(".", script.src);
  const isPage = "page" in script.dataset;
  // On the server's own page they follow the #, which no server or log sees.
  const options = { ...script.dataset, ...(isPage ? Object.fromEntries(new URLSearchParams(location.hash.slice(1))) : {}) };
  const SENT_TURNS = 6;
  const MOST_TRIES = 3;
  const LONGEST_WAIT_SECONDS = 30;
  const DARK = "--paper: #1c1f24; --ink: #e9ebee; --soft: #aab1bb; --line: #4a515c; --tint: #282d35; --accent: #8ab8ff; --fault: #ffa198; color-scheme: dark;";
  const STYLE = `
    :host { all: initial !important; display: block !important; }
    * { box-sizing: border-box; }
    section { --paper: #fff; --ink: #1b1f24; --soft: #59616c; --line: #c3c9d1; --tint: #f2f4f7; --accent: #1558b8; --fault: #b3261e;
      max-width: 736px; margin: 16px 0; padding: 16px; border: 1px solid var(--line); border-radius: 10px;
      background: var(--paper); color: var(--ink); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
    .dark { ${DARK} }
    @media (prefers-color-scheme: dark) { .auto { ${DARK} } }
    h2 { margin: 0 0 8px; font-size: 1.1em; }
    p { margin: 6px 0; }
    .log { max-height: ${isPage ? "none" : "480px"}; overflow-y: auto; position: relative; }
    article { padding: 10px 3px; border-top: 1px solid var(--line); }
    h3 { margin: 0; font-size: 1em; }
    .answer, blockquote { white-space: pre-wrap; }
    .note, summary { color: var(--soft); font-size: .875em; }
    .fault { color: var(--fault); }
    summary { cursor: pointer; padding: 2px 0; }
    blockquote { margin: 4px 0; padding: 6px 12px; border-left: 3px solid var(--accent); background: var(--tint); }
    .reading blockquote { border-left: 3px dashed var(--line); color: var(--soft); }
    a, .marker { color: var(--accent); }
    form { display: flex; gap: 8px; margin-top: 8px; }
    input { flex: 1; min-width: 0; }
    input, button { padding: 8px 12px; border: 1px solid var(--soft); border-radius: 6px; background: var(--paper); color: inherit; font: inherit; }
    button { cursor: pointer; }
    form button, [aria-pressed=true] { border-color: var(--accent); background: var(--accent); color: var(--paper); }
    .note button { margin-left: 6px; padding: 1px 10px; }
    .marker { padding: 0; border: 0; background: none; }
    :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
    .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }`;

  function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") made.addEventListener(name, value);
      else made.setAttribute(name, value);
    }
    made.append(...children);
    return made;
  }

  // Tells apart the students behind one address, for the rate limit. It is never stored.
  const visitor = crypto.getRandomValues(new Uint32Array(2)).join("-");

  async function post(route, body, signal) {
    const headers = { "Content-Type": "application/json", "X-Studybot-Visitor": visitor };
    if (options.key) headers.Authorization = `Bearer ${options.key.trim()}`;
    const request = { method: "POST", headers, signal, credentials: "omit", body: JSON.stringify({ ...body, course: options.course }) };
    const reply = await fetch(new URL(route, server), request);
    if (reply.ok) return reply;
    const stated = await reply.json().catch(() => ({}));
    throw refusal(stated.error ?? { message: `The server replied with status ${reply.status}.`, remedy: "Try again later." },
      reply.status === 503 ? Number(reply.headers.get("Retry-After")) : 0);
  }

  function refusal({ message, remedy }, retrySeconds = 0) {
    return Object.assign(new Error(`${message} ${remedy}`), { name: "Refusal", retrySeconds });
  }

  async function postPatiently(route, body, signal, tell) {
    for (let tries = 1; ; tries++) {
      try {
        return await post(route, body, signal);
      } catch (error) {
        if (!error.retrySeconds || error.retrySeconds > LONGEST_WAIT_SECONDS || tries === MOST_TRIES) throw error;
        tell("The server is busy. Waiting for a turn…");
        await new Promise((resolve) => {
          setTimeout(resolve, error.retrySeconds * (1000 + 500 * Math.random()));
          signal.addEventListener("abort", resolve);
        });
      }
    }
  }

  async function* serverSent(reply) {
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let held = "", piece; !(piece = await reader.read()).done; ) {
      const frames = (held + piece.value).split("\n\n");
      held = frames.pop();
      for (const frame of frames) {
        const found = /^event: (\w+)\ndata: (.*)$/s.exec(frame);
        if (found) yield [found[1], JSON.parse(found[2])];
      }
    }
  }

  function place({ source, location: at, highlighted }) {
    const parts = [source, ...["page", "slide", "cell", "line"].filter((unit) => at[unit]).map((unit) => `${unit} ${at[unit]}`)];
    if (at.seconds !== undefined) parts.push(new Date(at.seconds * 1000).toISOString().slice(11, 19).replace(/^0(0:0?)?/, ""));
    const notes = [at.recognised && "recognised text", highlighted && "highlighted"];
    return [...parts, at.speaker, at.heading && `“${at.heading}”`, ...notes].filter(Boolean).join(", ");
  }

  function quotation(label, origin, text) {
    const details = element("details", {}, element("summary", {}, `${label}${place(origin)}`), element("blockquote", {}, text));
    if (/^https?:\/\//i.test(origin.url)) {
      details.append(element("a", { href: origin.url, target: "_blank", rel: "noopener noreferrer" }, "Open the source"));
    }
    return details;
  }

  function beingRead(passage) {
    return element("div", { class: "reading" },
      element("p", { class: "note" }, `Reading this passage (not the answer): ${place(passage)}`), element("blockquote", {}, passage.text));
  }

  function showAnswer(article, text, answer) {
    const quotes = answer.citations.map((cited) => quotation(`[${cited.n}] `, cited, cited.quote));
    text.replaceChildren(...answer.answer.split(/(?<= )(\[\d+\])/).map((part, at) => {
      const quote = at % 2 ? quotes[part.slice(1, -1) - 1] : null;
      const open = () => { quote.open = true; quote.firstChild.focus(); };
      return quote ? element("button", { class: "marker", "aria-label": `Citation ${part.slice(1, -1)}`, click: open }, part) : part;
    }));
    article.append(...quotes, ...answer.related.map((near) => quotation("Nearest: ", near, near.excerpt ?? near.text)));
  }

  function rating(answerId) {
    const buttons = [["Yes", true], ["No", false]].map(([label, helpful]) => {
      const rate = () => post("v1/feedback", { answer_id: answerId, helpful }).then(() => {
        for (const other of buttons) other.setAttribute("aria-pressed", other === button);
        announce("Thank you.");
      }, (error) => announce(explained(error), true));
      const button = element("button", { "aria-pressed": false, click: rate }, label);
      return button;
    });
    return element("p", { class: "note", role: "group", "aria-label": "Did this help?" }, "Did this help?", ...buttons);
  }

  function explained(error) {
    if (error.name === "AbortError") return "Stopped.";
    return error.name === "Refusal" ? error.message : "Studybot can't be reached. Check your connection, or tell your teacher.";
  }

  function announce(text, isFault = false, isSeen = true) {
    status.className = isFault ? "note fault" : isSeen ? "note" : "unseen";
    status.textContent = text;
  }

  const history = [];
  let running = null;

  async function ask(question) {
    const text = element("p", { class: "answer" });
    const article = element("article", {}, element("h3", {}, question), text);
    const follow = () => { log.scrollTop = article.offsetTop; if (isPage) form.scrollIntoView({ block: "nearest" }); };
    log.append(article);
    follow();
    announce("Searching the course…");
    const body = { question, history: history.slice(-SENT_TURNS), detail: "auto", stream: true };
    let reading = null;
    try {
      const reply = await postPatiently("v1/ask", body, running.signal, announce);
      for await (const [name, data] of serverSent(reply)) {
        if (name === "error") throw refusal(data.error);
        if (name === "passages" && data.question !== question) text.before(element("p", { class: "note" }, `Taken as: ${data.question}`));
        if (name === "passages" && data.passages.length) {
          text.after(reading = beingRead(data.passages[0]));
          announce("Writing the answer…");
        }
        if (name === "piece") text.append(data.text);
        if (name === "piece" && data.progress) announce(`Writing the answer… ${Math.round(100 * data.progress)}%`);
        if (name === "answer") {
          reading?.remove();
          showAnswer(article, text, data);
          const answerId = reply.headers.get("X-Studybot-Answer");
          if (answerId) article.append(rating(answerId));
          history.push({ question, answer: data.answer });
          announce(data.answer, false, false);
          return follow();
        }
        follow();
      }
      throw new Error("The stream broke off.");
    } catch (error) {
      reading?.remove();
      if (!text.textContent) article.remove();
      input.value ||= question;
      announce(explained(error), error.name !== "AbortError");
    }
  }

  async function submit(event) {
    event.preventDefault();
    const question = input.value.trim().replace(/\s+/g, " ");
    if (running || !question) return;
    [running, input.value, send.textContent] = [new AbortController(), "", "Stop"];
    await ask(question);
    [running, send.textContent] = [null, "Ask"];
  }

  function stopOnClick(event) {
    // Enter in the box also clicks this button, and should stop nothing.
    if (running && root.activeElement !== input) running.abort();
  }

  function keepKeys(event) {
    event.stopPropagation(); // the page's own shortcuts would take the student's typing
    if (event.key === "Escape") running?.abort();
  }

  const title = options.title ?? "Ask the course";
  const input = element("input", { "aria-label": "Your question", placeholder: "Ask a question", maxlength: 1000, autocomplete: "off" });
  const send = element("button", { click: stopOnClick }, "Ask");
  const form = element("form", { submit }, input, send);
  const log = element("div", { class: "log" });
  const status = element("p", { class: "note", role: "status" });
  const host = element("studybot-widget", {});
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet(); // unlike a style element, it works under a page's strict content policy
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  const theme = ["dark", "auto"].includes(options.theme) ? options.theme : "light";
  root.append(element("section", { class: theme, lang: "en", "aria-label": title, keydown: keepKeys },
    element("h2", {}, title), log, form, status,
    element("p", { class: "note" }, "Answers come from the course material and can be wrong, so open the citations. Your teacher may see the questions, but not who asked.")));

  function mount() {
    if (document.body.contains(script)) script.after(host);
    else document.body.append(host);
    if (isPage) input.focus();
  }
  if (document.body) mount();
  else document.addEventListener("DOMContentLoaded", mount);
})();
