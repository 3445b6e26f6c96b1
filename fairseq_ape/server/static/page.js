// Starting a work from a file or from pasted text, and going between works. The address names the open one.

import * as api from "./api.js";
import { element } from "./card.js";
import { attempt, count } from "./messages.js";
import * as review from "./review.js";
import * as storage from "./storage.js";

const MAX_CHARACTERS = 10_000;
const MAX_FILE_BYTES = 25_000_000;
const NAME_LENGTH = 50;
const form = document.querySelector("form");
const earlier = document.getElementById("earlier");
const translates = "translates" in document.body.dataset;

async function start(work, tasks) {
  const id = Date.now();
  const segments = tasks.map(([number, task]) => ({ work: id, number, task, draft: null, text: "", confirmed: false }));
  await storage.add({ id, ...work }, segments);
  location.hash = id;
}

async function startFile(chosen) {
  if (chosen.size > MAX_FILE_BYTES) throw new Error("This file has over 25 MB. Split it, or use fairseq-ape translate.");
  const file = { name: chosen.name, bytes: await chosen.arrayBuffer() };
  const { tasks, finished } = await api.openJob(file);
  if (!tasks.length) throw new Error(`${file.name} has nothing to review: all its segments are translated or locked.`);
  await start({ name: file.name, file, finished }, tasks.map((task, index) => [index + 1, task]));
}

// A source and its MT are paired by line number.
function startText() {
  const [sources, mts] = [form.source, form.mt].map((field) => field.value.trimEnd().split("\n"));
  const tasks = sources.map((source, index) => [index + 1, { source, target: mts[index]?.trim() ? mts[index] : null }]);
  const stray = mts.findIndex((mt, index) => mt.trim() && !sources[index]?.trim());
  if (stray >= 0) throw new Error(`Line ${stray + 1} has a machine translation but no source. Line the two texts up.`);
  const filled = tasks.filter(([, task]) => task.source.trim());
  if (!filled.length) throw new Error("Paste some text first.");
  for (const [number, { source, target }] of filled) {
    if (!target && !translates) throw new Error(`Line ${number} has no machine translation. Line the two texts up.`);
    if (Math.max(source.length, target?.length ?? 0) > MAX_CHARACTERS) {
      throw new Error(`Line ${number} has over ${count(MAX_CHARACTERS, "character")}. Split it.`);
    }
  }
  const first = Array.from(filled[0][1].source.trim());
  return start({ name: first.slice(0, NAME_LENGTH).join("") + (first.length > NAME_LENGTH ? "…" : "") }, filled);
}

function drawEarlier(work) {
  const link = Object.assign(element("a", work.name), { href: `#${work.id}`, dir: "auto" });
  const button = element("button", "Delete");
  button.onclick = () => {
    if (confirm(`Delete “${work.name}” and your edits from this browser?`)) attempt(() => storage.remove(work.id).then(route));
  };
  return element("li", link, element("small", new Date(work.id).toLocaleString()), button);
}

async function route() {
  review.close();
  const [work, segments] = await storage.load(Number(location.hash.slice(1)) || 0);
  document.getElementById("start").hidden = Boolean(work);
  document.getElementById("review").hidden = !work;
  scrollTo(0, 0);
  if (work) return review.show(work, segments);
  const works = await storage.list();
  earlier.querySelector("ul").replaceChildren(...works.map(drawEarlier));
  earlier.hidden = !works.length;
}

for (const field of [form.source, form.mt, document.getElementById("key")].filter(Boolean)) {
  const name = field.name || field.id;
  field.value = sessionStorage.getItem(name) ?? "";
  field.addEventListener("input", () => sessionStorage.setItem(name, field.value));
}
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(startText);
});
form.file.addEventListener("change", () => {
  const [chosen] = form.file.files;
  attempt(() => startFile(chosen), true).then(() => (form.file.value = ""));
});
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  const [dropped] = event.dataTransfer.files;
  if (!dropped) return;
  event.preventDefault();
  attempt(() => startFile(dropped), true);
});
addEventListener("hashchange", () => attempt(route));
attempt(route);
