// The list of a work's segments: drafting, correcting, confirming and taking them away.

import * as api from "./api.js";
import { drawCard, element, isSafe, isUntouched, risk, showVerdict } from "./card.js";
import { attempt, count, say } from "./messages.js";
import * as storage from "./storage.js";

const BATCH = 20; // Segments in a request.
const PAGE = 100;
const MAX_REDRAFTED = 40;
const MIN_RESEMBLANCE = 0.4;
const learns = "learns" in document.body.dataset;
const [list, order, more, working] = ["segments", "order", "more", "working"].map((id) => document.getElementById(id));
const words = new Intl.Segmenter(undefined, { granularity: "word" });

let work;
let segments = [];
let sorted = [];

export function show(newWork, newSegments) {
  [work, segments] = [newWork, newSegments];
  document.getElementById("name").textContent = work.name;
  sort();
  return attempt(draftTheRest, true);
}

export function close() {
  work = undefined;
}

function sort() {
  sorted = segments.filter((segment) => segment.draft);
  if (order.value === "risk") sorted.sort((one, other) => risk(other) - risk(one));
  list.replaceChildren();
  extend();
  showCounts();
}

function extend() {
  list.append(...sorted.slice(list.children.length, list.children.length + PAGE).map(drawCard));
  more.hidden = list.children.length >= sorted.length;
}

function showCounts() {
  const confirmed = segments.filter((segment) => segment.confirmed).length;
  const warned = segments.filter((segment) => !segment.confirmed && segment.draft?.warnings.length).length;
  const parts = [`${confirmed} of ${count(segments.length, "segment")} confirmed`, `${warned} with warnings`];
  if (work.finished) parts.push(`${work.finished} translated before`);
  document.getElementById("counts").textContent = parts.join(" · ");
}

// Drafts are shown as they come. They are sorted again only while nobody is working in the list.
async function draftTheRest() {
  const own = work;
  const waiting = segments.filter((segment) => !segment.draft);
  try {
    for (let done = 0; done < waiting.length; done += BATCH) {
      showProgress(done, waiting.length);
      const batch = waiting.slice(done, done + BATCH);
      await redraft(batch);
      if (work !== own) return;
      if (list.contains(document.activeElement) || scrollY > 0) {
        sorted.push(...batch);
        more.hidden = false;
        showCounts();
      } else sort();
    }
  } finally {
    if (work === own) working.hidden = true;
  }
}

function showProgress(done, total) {
  const [bar, label] = working.children;
  if (done) Object.assign(bar, { value: done, max: total });
  else bar.removeAttribute("value");
  label.textContent = `Drafting: ${done} of ${total}`;
  working.hidden = false;
}

// Gives the segments whose draft has changed. A text that was edited meanwhile stays.
async function redraft(batch) {
  const drafts = await api.draft(batch.map((segment) => segment.task));
  const changed = [];
  batch.forEach((segment, index) => {
    const draft = drafts[index];
    if (!isUntouched(segment) || JSON.stringify(draft) === JSON.stringify(segment.draft)) return;
    changed.push(Object.assign(segment, { draft, text: draft.text }));
  });
  await storage.save(changed);
  return changed;
}

const vocabularies = new WeakMap();
function vocabulary(segment) {
  if (!vocabularies.has(segment)) {
    const found = Array.from(words.segment(segment.task.source.toLowerCase()));
    vocabularies.set(segment, new Set(found.filter((each) => each.isWordLike).map((each) => each.segment)));
  }
  return vocabularies.get(segment);
}

function resemblance(one, other) {
  const [ours, theirs] = [vocabulary(one), vocabulary(other)];
  return ours.intersection(theirs).size / Math.max(ours.size, theirs.size, 1);
}

async function improveThoseLike(confirmed) {
  const own = work;
  const near = segments
    .filter((segment) => segment.draft && isUntouched(segment))
    .map((segment) => [resemblance(segment, confirmed), segment])
    .filter(([share]) => share >= MIN_RESEMBLANCE)
    .sort(([one], [other]) => other - one)
    .slice(0, MAX_REDRAFTED)
    .map(([, segment]) => segment);
  let improved = 0;
  for (let done = 0; done < near.length; done += BATCH) {
    const changed = await redraft(near.slice(done, done + BATCH));
    if (work !== own) return;
    changed.forEach(redraw);
    improved += changed.length;
  }
  showCounts();
  if (improved) say(`${count(improved, "similar segment")} drafted again.`);
}

const cardOf = (segment) => list.querySelector(`[data-number="${segment.number}"]`);
const segmentOf = (card) => segments.find((segment) => segment.number === Number(card.dataset.number));

function redraw(segment) {
  const old = cardOf(segment);
  const hadFocus = old?.contains(document.activeElement);
  old?.replaceWith(drawCard(segment));
  if (hadFocus) cardOf(segment).querySelector(".target").focus();
}

async function confirm(card) {
  const segment = segmentOf(card);
  const { text } = segment;
  if (!text.trim()) throw new Error("Write a translation before you confirm it.");
  await api.confirm(segment);
  if (segment.text !== text) return;
  segment.confirmed = true;
  await storage.save([segment]);
  redraw(segment);
  showCounts();
  cardOf(segment)?.nextElementSibling?.querySelector(".target").focus();
  if (learns) await improveThoseLike(segment);
}

// Plain lines cannot carry a warning, so a failing draft that nobody has touched is left out.
function asLines() {
  const lines = Array(segments.at(-1).number).fill("");
  segments.filter(isSafe).forEach((segment) => (lines[segment.number - 1] = segment.text.replace(/\r?\n/g, " ")));
  const withheld = segments.filter((segment) => !isSafe(segment)).length;
  const note = withheld ? ` ${count(withheld, "draft")} with warnings left empty: correct or confirm first.` : "";
  return [lines.join("\n"), note];
}

// The newer way to copy works only over HTTPS or on localhost.
function copy(text) {
  const put = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", put, { once: true });
  document.execCommand("copy");
}

async function download() {
  const [lines, note] = asLines();
  const content = work.file ? await api.saveJob(work.file, segments) : new Blob([`${lines}\n`]);
  const name = work.file?.name ?? "translation.txt";
  const link = Object.assign(element("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  say(`Downloaded ${name}.${work.file ? "" : note}`);
}

list.addEventListener("input", ({ target }) => {
  const card = target.closest("[data-number]");
  const segment = Object.assign(segmentOf(card), { text: target.innerText.replace(/\n+$/, ""), confirmed: false });
  showVerdict(card, segment);
  showCounts();
  attempt(() => storage.save([segment]));
});
list.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  attempt(() => confirm(event.target.closest("[data-number]")));
});
list.addEventListener("click", ({ target }) => {
  const card = target.closest("[data-number]");
  if (target.matches(".confirm")) attempt(() => confirm(card));
  if (target.matches(".copy")) {
    copy(segmentOf(card).text);
    say("Copied.");
  }
});
document.getElementById("copy-all").addEventListener("click", () => {
  const [lines, note] = asLines();
  copy(lines);
  say(`Copied, in the order of the source.${note}`);
});
document.getElementById("download").addEventListener("click", () => attempt(download));
more.addEventListener("click", extend);
order.addEventListener("change", () => {
  sort();
  scrollTo(0, 0);
});
