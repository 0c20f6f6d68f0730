// Sends the files that are chosen or dropped, one at a time, and says what became of each.
import { confirmed } from "./notices.js";
import { call, refresh } from "./server.js";

export function acceptUploads(zone, picker, list) {
  let queue = Promise.resolve();
  let waiting = 0;

  function enqueue(path, file) {
    const tell = newRow(list, path);
    waiting++;
    queue = queue.then(() => upload(path, file, tell)).finally(() => waiting--);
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

async function upload(path, file, tell) {
  const { mostMegabytes } = document.getElementById("drop").dataset;
  const isPresent = [...document.querySelectorAll("#files .name")].some((name) => name.textContent === path);
  if (file.size > mostMegabytes * 1e6) return tell("Refused", "bad", `It is over ${mostMegabytes} MB. Split it, or put it in the course folder yourself.`);
  if (isPresent && !await confirmed(`${path} is in the course already. Replace it?`, "Replace")) {
    return tell("Left out", "", "The course keeps the one that it has.");
  }
  tell("Reading…", "own");
  try {
    const report = await (await call("PUT", `v1/sources/${path.split("/").map(encodeURIComponent).join("/")}`, file)).json();
    const about = (problems) => problems.filter(({ source }) => source === path).map(({ reason }) => reason).join(" ");
    await refresh();
    if (about(report.skipped)) tell("Not read", "bad", about(report.skipped));
    else tell(isPresent ? "Replaced" : "Added", "good", about(report.warnings));
  } catch (error) {
    tell("Refused", "bad", error.message);
  }
}

function newRow(list, path) {
  const row = document.getElementById("upload").content.firstElementChild.cloneNode(true);
  const [name, tag, reason] = [".name", ".tag", ".reason"].map((part) => row.querySelector(part));
  name.textContent = path;
  list.append(row);
  return (state, tone, text = "") => {
    [tag.textContent, tag.className, reason.textContent] = [state, `tag ${tone}`, text];
  };
}
