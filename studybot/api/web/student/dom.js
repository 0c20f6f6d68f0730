// Text from notes and questions only ever reaches the page as text nodes.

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

export function working(words) {
  return element("p", { class: "note working" }, words);
}

export function textField(label, placeholder) {
  return element("input", { "aria-label": label, placeholder, maxlength: 1000, autocomplete: "off" });
}

export function typed(field) {
  return field.value.trim().replace(/\s+/g, " ");
}

export function form(submitted, ...children) {
  const submit = (event) => {
    event.preventDefault();
    submitted();
  };
  return element("form", { submit }, ...children);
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
