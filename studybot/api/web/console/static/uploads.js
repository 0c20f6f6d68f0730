// Sends the files that are chosen or dropped, one at a time, and says what became of each.
import { confirmed, toast } from "./notices.js";
import { call, refresh } from "./server.js";

export function acceptUploads(zone, picker, list) {
  let queue = Promise.resolve();
  let waiting = 0;

  function enqueue(path, file) {
    const row = newRow(list, path);
    waiting++;
    queue = queue.then(() => upload(path, file, row)).finally(() => waiting--);
  }

  picker.addEventListener("change", () => {
    for (const file of picker.files) enqueue(file.name, file);
    picker.value = "";
  });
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

// A file's row stays only if it was refused. The list of the course's files tells of the others.
async function upload(path, file, row) {
  const { mostMegabytes } = document.getElementById("drop").dataset;
  const isPresent = [...document.querySelectorAll("#files .name")].some((name) => name.textContent === path);
  if (file.size > mostMegabytes * 1e6) return tell(row, "Refused", "bad", `It is over the limit of ${mostMegabytes} MB for an upload.`);
  if (isPresent && !await confirmed(`${path} is in the course already. Replace it?`, "Replace")) return row.remove();
  tell(row, "Reading…", "own");
  try {
    const reply = await call("PUT", `v1/sources/${path.split("/").map(encodeURIComponent).join("/")}`, file);
    const isSkipped = (await reply.json()).skipped.some(({ source }) => source === path);
    await refresh();
    row.remove();
    toast(isSkipped ? `${path} was saved, but not read.` : `${isPresent ? "Replaced" : "Added"} ${path}.`);
  } catch (error) {
    tell(row, "Refused", "bad", error.message);
  }
}

function newRow(list, path) {
  const row = document.getElementById("upload").content.firstElementChild.cloneNode(true);
  row.querySelector(".name").textContent = path;
  for (const earlier of list.querySelectorAll("li:has(.bad)")) {
    if (earlier.querySelector(".name").textContent === path) earlier.remove();
  }
  return list.appendChild(row);
}

function tell(row, state, tone, reason = "") {
  Object.assign(row.querySelector(".tag"), { textContent: state, className: `tag ${tone}` });
  row.querySelector(".reason").textContent = reason;
}
