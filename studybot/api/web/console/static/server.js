// Calls the server for the open course, and brings the page up to date with it.
export const server = new URL("../..", import.meta.url);

export async function call(method, route, body) {
  const url = new URL(route, server);
  if (document.body.dataset.course) url.searchParams.set("course", document.body.dataset.course);
  const content = body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const reply = await fetch(url, { method, ...content }).catch(() => {
    throw new Error("The server can’t be reached. Check that it is running, then try again.");
  });
  if (reply.ok) return reply;
  if (reply.status === 401) throw new Error("You are signed out. Sign in again in another tab, then try again here.");
  const { error } = await reply.json().catch(() => ({}));
  throw new Error(error ? `${error.message} ${error.remedy}` : `The server replied with status ${reply.status}. Try again.`);
}

// Only the parts marked data-fresh change, and an answer that is half written stays as it is.
export async function refresh() {
  const reply = await fetch(location.href, { headers: { Accept: "text/html" } }).catch(() => null);
  if ([401, 403].includes(reply?.status)) location.reload(); // which gives the sign-in
  if (!reply?.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  const focused = document.activeElement;
  const drafts = [...document.querySelectorAll(".writer")].filter(isDraft);
  for (const part of document.querySelectorAll("[data-fresh]")) {
    part.replaceChildren(...fresh.getElementById(part.id)?.childNodes ?? []);
  }
  for (const draft of drafts) document.getElementById(draft.id)?.replaceWith(draft);
  document.title = fresh.title;
  focused.focus({ preventScroll: true });
}

function isDraft(writer) {
  return writer.open || [...writer.querySelectorAll("textarea")].some((field) => field.value !== field.defaultValue);
}
