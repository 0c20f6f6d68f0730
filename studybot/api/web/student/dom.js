// Text from notes and questions only ever reaches the page as text nodes.

const MOST_CHARACTERS = 1000; // of a question, a reply or a comment, as the server allows

/** A function among the attributes is a listener. An attribute or child that is null or false is left out. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

export function button(label, click, attributes = {}) {
  return element("button", { type: "button", click, ...attributes }, label);
}

export function note(...children) {
  return element("p", { class: "note" }, ...children);
}

export function heading(level, content, attributes = {}) {
  return element(`h${level}`, attributes, content);
}

export function working(words) {
  return element("p", { class: "note working" }, words);
}

export function textField(label, placeholder) {
  return element("input", { "aria-label": label, placeholder, autocomplete: "off" });
}

export function typed(field) {
  return field.value.trim().replace(/\s+/g, " ");
}

/** As if it were typed, so that the field's listeners hear of it. */
export function setText(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input"));
}

/** Text that is too long is kept and not sent. A field's own maxlength would cut a paste in silence. */
export function form(submitted, field, ...controls) {
  const excess = element("span", { "aria-hidden": "true" }); // or each key would be an alert
  const notice = element("p", { class: "too-long", role: "alert", hidden: true },
    `That is over ${MOST_CHARACTERS.toLocaleString("en")} characters. Shorten it`, excess, " to send it.");
  const fits = () => {
    const over = [...typed(field)].length - MOST_CHARACTERS;
    excess.textContent = ` by ${over.toLocaleString("en")}`;
    field.setAttribute("aria-invalid", over > 0);
    return (notice.hidden = over <= 0);
  };
  const submit = (event) => {
    event.preventDefault();
    if (fits()) submitted();
  };
  field.addEventListener("input", fits);
  return element("form", { submit }, field, ...controls, notice);
}

/** Replaces what `node` holds. The keyboard's focus, if it was there, stays near and doesn't fall to the page's top. */
export function refill(node, ...children) {
  const hadFocus = node.contains(node.getRootNode().activeElement);
  node.replaceChildren(...children.filter(Boolean));
  if (hadFocus) node.closest("[tabindex]")?.focus({ preventScroll: true });
}

export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function dialog(title, ...children) {
  return element("dialog", { "aria-label": title, tabindex: -1 }, heading(2, title), ...children);
}

/** A region that only screen readers get, and the function that speaks through it. */
export function announcer() {
  const region = element("p", { class: "unseen", role: "status" });
  return [region, (words) => region.replaceChildren(words)];
}

/** Scrolls only `scroller`, and never the site round it. `share` is how far down it `node` should stand. */
export function scrollWithin(scroller, node, share) {
  const [outer, inner] = [scroller, node].map((one) => one.getBoundingClientRect());
  scroller.scrollTop += inner.top - outer.top - share * outer.height;
}

/** A button for what can't be undone. Its first press only changes its words to `warning`. */
export function confirmed(label, warning, action, attributes = {}) {
  const arm = (isArmed) => {
    made.textContent = isArmed ? warning : label;
    made.classList.toggle("armed", isArmed);
    made.ariaLabel = isArmed ? null : attributes["aria-label"] ?? null;
  };
  const pressed = ({ detail }) => (!made.matches(".armed") ? arm(true) : detail < 2 && action());
  const made = button(label, pressed, { ...attributes, blur: () => arm(false) });
  return made;
}
