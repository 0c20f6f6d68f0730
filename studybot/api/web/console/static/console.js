// Sends the console's forms. A form names its call in data-call, and what follows it in data-then.
import { chosen, toast } from "./notices.js";
import { call, refresh, server } from "./server.js";
import { acceptUploads } from "./uploads.js";

const SEQUELS = {
  async update(form) {
    const part = form.closest("[data-fresh]");
    form.reset();
    form.closest(".writer")?.removeAttribute("open");
    await refresh();
    part.tabIndex = -1; // the button that had the focus is gone
    part.focus({ preventScroll: true });
    toast(form.dataset.done);
  },
  async show(form, reply) {
    const made = document.getElementById("made");
    const html = await reply.text(); // the server's own template, which escapes
    form.reset();
    made.insertAdjacentHTML("afterbegin", html);
    made.firstElementChild.focus();
    await refresh();
  },
  async enter(_, reply) {
    const { course } = await reply.json();
    const url = new URL(location.pathname.endsWith("/sign-in") ? new URL("console", server) : location);
    url.hash = "";
    if (course) url.searchParams.set("course", course);
    location.replace(url);
  },
  leave() {
    location.assign(new URL("console/sign-in", server));
  },
};

async function send(form, extra = {}) {
  const { call: stated, confirm: question, then = "update" } = form.dataset;
  if (form.ariaBusy || (question && await chosen(question, [form.querySelector("button").textContent]) === null)) return;
  form.ariaBusy = "true";
  form.querySelector(".fault")?.remove();
  try {
    const body = { ...Object.fromEntries(new FormData(form)), server: server.href, ...extra };
    await SEQUELS[then](form, await call(...stated.split(" "), body));
  } catch (error) {
    form.append(Object.assign(document.createElement("p"), { className: "fault", role: "alert", textContent: error.message }));
    form.lastChild.scrollIntoView({ block: "nearest" });
  }
  form.ariaBusy = null;
}

async function copy(text) {
  getSelection().selectAllChildren(text);
  // Over plain HTTP, a browser offers only the old command.
  const isCopied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
  toast(isCopied || document.execCommand("copy") ? "Copied." : "It is selected. Copy it with your keyboard.");
}

function signInByLink() {
  const link = new URLSearchParams(location.hash.slice(1)).get("link");
  if (!link) return;
  history.replaceState(null, "", location.pathname + location.search);
  const form = document.getElementById("sign-in");
  // With no form the teacher is signed in already, and the link can only add a course.
  if (form) send(form, { link });
  else call("POST", "console/sign-in", { link }).then(() => location.reload(), () => {});
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.call) return;
  event.preventDefault();
  send(event.target);
});
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target.previousElementSibling);
  if (!target.closest(".menu")) document.querySelector(".menu")?.removeAttribute("open");
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") target.closest(".menu[open]")?.querySelector("summary").click();
});
addEventListener("hashchange", signInByLink);
signInByLink();
if (document.getElementById("drop")) acceptUploads(...["drop", "picker", "uploads"].map((id) => document.getElementById(id)));
