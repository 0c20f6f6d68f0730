// Tells the teacher what was done, and asks before what can't be undone.
const TOAST_MILLISECONDS = 6000;
let toastTimer;

export function toast(text) {
  const shown = document.getElementById("toast");
  shown.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => shown.replaceChildren(), TOAST_MILLISECONDS);
}

export function confirmed(question, action) {
  const dialog = document.getElementById("confirming").content.firstElementChild.cloneNode(true);
  dialog.ariaLabel = dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=yes]").textContent = action;
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}
