// Sends the files that are chosen or dropped, one at a time, and says what became of each.
import { chosen, toast } from "./notices.js";
import { call, refresh } from "./server.js";

export function acceptUploads(zone, picker, list) {
  let queue = Promise.resolve();
  let waiting = 0;
  let replaced = ""; // the file whose Replace opened the picker

  function enqueue(path, file, replaces = "") {
    const row = newRow(list, path);
    waiting++;
    queue = queue.then(() => upload(path, file, replaces, row)).finally(() => waiting--);
  }

  // One picker serves every row, since the rows are drawn again while it may be open.
  const replacer = document.getElementById("replacer");
  document.addEventListener("click", ({ target }) => {
    if (!target.dataset.replaces) return;
    replaced = target.dataset.replaces;
    replacer.click();
  });
  for (const input of [picker, replacer]) {
    input.addEventListener("change", () => {
      for (const file of input.files) enqueue(file.name, file, input === replacer ? replaced : "");
      input.value = "";
    });
  }
  // Anywhere on the page, since the browser would otherwise open a file that missed the zone.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    // The items can be read only until the first await.
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
      if (!entry?.isDirectory) enqueue(file.name, file);
      else for await (const inner of filesUnder(entry)) enqueue(inner.fullPath.slice(1), await new Promise((resolve, reject) => inner.file(resolve, reject)));
    }
  });
  addEventListener("beforeunload", (event) => waiting && event.preventDefault());
}

async function* filesUnder(folder) {
  const reader = folder.createReader();
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const entry of batch.filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory) yield* filesUnder(entry);
      else yield entry;
    }
  }
}

// A file's row stays only if it was refused or left out. The list of the course's files tells of the others.
async function upload(path, file, replaces, row) {
  const { mostMegabytes } = document.getElementById("drop").dataset;
  if (file.size > mostMegabytes * 1e6) return tell(row, "Refused", "bad", `It is over the limit of ${mostMegabytes} MB for an upload.`);
  try {
    let placed = await place(path, replaces);
    if (!placed.source) return tell(row, "Left out", "", "It is a hidden, temporary or system file.");
    const taken = placed.is_present && placed.source !== replaces ? [placed.source] : placed.namesakes;
    if (taken.length) {
      const choice = await whichToReplace(path, taken, placed.is_present);
      if (choice === null) return row.remove();
      if (!placed.is_present && choice < taken.length) placed = await place(path, (replaces = taken[choice]));
    }
    tell(row, "Reading…", "own");
    const { source } = placed;
    const isSkipped = (await (await call("PUT", routeOf(source), file)).json()).skipped.some((one) => one.source === source);
    // A file of another type has another name, and the old one goes only once the new one has been read.
    const isRenamed = replaces && replaces !== source && !isSkipped;
    if (isRenamed) await call("DELETE", routeOf(replaces));
    await refresh();
    row.remove();
    if (isSkipped) toast(`${source} was saved, but not read.`);
    else if (isRenamed) toast(`Replaced ${replaces} with ${source}.`);
    else toast(`${placed.is_present ? "Replaced" : "Added"} ${source}.`);
  } catch (error) {
    tell(row, "Refused", "bad", error.message);
    row.scrollIntoView({ block: "nearest" });
  }
}

async function place(path, replaces) {
  return (await call("POST", "console/files/place", { path, replaces })).json();
}

function whichToReplace(path, taken, isPresent) {
  if (isPresent) return chosen(`${taken[0]} is in the course already. Replace it?`, ["Replace"]);
  const question = `The course has another ${path.split("/").pop()}. If you keep both, students get answers from both.`;
  return chosen(question, taken.map((source) => `Replace ${source}`), "Keep both");
}

function routeOf(source) {
  return `v1/sources/${source.split("/").map(encodeURIComponent).join("/")}`;
}

function newRow(list, path) {
  const row = document.getElementById("upload").content.firstElementChild.cloneNode(true);
  row.querySelector(".name").textContent = path;
  for (const earlier of list.querySelectorAll("li.ended")) {
    if (earlier.querySelector(".name").textContent === path) earlier.remove();
  }
  return list.appendChild(row);
}

function tell(row, state, tone, reason = "") {
  Object.assign(row.querySelector(".tag"), { textContent: state, className: `tag ${tone}` });
  row.querySelector(".reason").textContent = reason;
  row.classList.toggle("ended", Boolean(reason));
}
