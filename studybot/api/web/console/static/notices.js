// Tells the teacher what was done, and asks before what can't be undone.
const TOAST_MILLISECONDS = 6000;
let toastTimer;

export function toast(text) {
  const shown = document.getElementById("toast");
  shown.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => shown.replaceChildren(), TOAST_MILLISECONDS);
}

/** Gives the number of the chosen action, or null for Cancel. `harmless` is one more, after the others. */
export function chosen(question, actions, harmless) {
  const dialog = document.getElementById("confirming").content.firstElementChild.cloneNode(true);
  dialog.ariaLabel = dialog.querySelector("p").textContent = question;
  dialog.querySelector("form").append(...[...actions, harmless].filter(Boolean).map((textContent, value) =>
    Object.assign(document.createElement("button"), { textContent, value, className: value < actions.length ? "primary danger" : "" })));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue ? Number(dialog.returnValue) : null);
  }));
}
