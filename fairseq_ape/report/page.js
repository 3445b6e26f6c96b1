"use strict";
// Users' text enters the page only as text nodes. Segments are drawn a page at a time.
const PAGE = 100;
const { labels, rows, corrections } = JSON.parse(document.getElementById("data").textContent);
const form = document.querySelector("form");
const section = document.getElementById("segments");
const hits = new Highlight();
const list = document.querySelector("ol");
const more = document.getElementById("more");
const buttons = [...document.querySelectorAll("#corrections button")];

const FILTERS = {
  all: () => true,
  changed: (row) => row.made.some(Array.isArray),
  better: (row) => row.after < row.before,
  worse: (row) => row.after > row.before,
};
const ORDERS = {
  line: (row) => row.line,
  gain: (row) => row.after - row.before,
  loss: (row) => row.before - row.after,
  edits: (row) => -row.after,
};
let found = [];
let wanted = "";
let correction = -1;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

// A diff is shared text and [old, new] pairs. `side` picks the old text (0) or the new (1).
function marked(diff, side, tag) {
  return diff.flatMap((part) => {
    if (!Array.isArray(part)) return [part];
    const text = part[side];
    const words = text.trim() || text;
    const start = text.indexOf(words);
    return words ? [text.slice(0, start), element(tag, "", words), text.slice(start + words.length)] : [];
  });
}

function searchable(row) {
  const plain = (diff, side) => diff.map((part) => (Array.isArray(part) ? part[side] : part)).join("");
  const texts = () => [row.source ?? "", plain(row.made ?? [], 0), plain(row.left, 0), plain(row.left, 1)];
  return (row.text ??= texts().join("\n"));
}

function draw(row) {
  const texts = element("dl", "");
  const add = (label, parts) =>
    texts.append(element("dt", "", label), Object.assign(element("dd", "", ...parts), { dir: "auto" }));
  if (row.source !== null) add("Source", [row.source]);
  if (row.made) add(labels.baseline, marked(row.made, 0, "del"));
  add(labels.system, row.made ? marked(row.made, 1, "ins") : marked(row.left, 0, "del"));
  add("Reference", marked(row.left, 1, row.made ? "u" : "ins"));

  const ter = (edits) => (row.words ? (100 * edits) / row.words : 100 * (edits > 0)).toFixed(0);
  const kind = FILTERS.better(row) ? "better" : FILTERS.worse(row) ? "worse" : "same";
  const score = kind === "same" ? ter(row.after) : `${ter(row.before)} → ${ter(row.after)}`;
  const badge = element("span", `badge ${kind}`, `TER ${score}`);
  return element("li", "", element("span", "line", String(row.line)), texts, badge);
}

// A hit may run across the marks of a diff, so it is a range over the text nodes.
function markHits(cell) {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  const places = [];
  while (walker.nextNode()) {
    for (let offset = 0; offset < walker.currentNode.length; offset++) places.push([walker.currentNode, offset]);
  }
  for (const hit of cell.textContent.matchAll(new RegExp(wanted, "giu"))) {
    const [startContainer, startOffset] = places[hit.index];
    const [endContainer, last] = places[hit.index + hit[0].length - 1];
    hits.add(new StaticRange({ startContainer, startOffset, endContainer, endOffset: last + 1 }));
  }
}

function extend() {
  const items = found.slice(list.children.length, list.children.length + PAGE).map(draw);
  list.append(...items);
  if (wanted) items.forEach((item) => item.querySelectorAll("dd").forEach(markHits));
  more.hidden = list.children.length >= found.length;
}

function update() {
  const { search, show, order, correction: chip } = form.elements;
  const key = ORDERS[order.value] ?? ORDERS.line;
  wanted = search.value && new RegExp(search.value.normalize().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "iu");
  found = (correction < 0 ? rows : corrections[correction].map((index) => rows[index]))
    .filter(FILTERS[show.value || "all"])
    .filter((row) => !wanted || wanted.test(searchable(row)))
    .sort((one, other) => key(one) - key(other));
  buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === correction));
  Object.assign(chip, { hidden: correction < 0, textContent: `${buttons[correction]?.textContent} ✕` });
  form.querySelector("output").value = `${found.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  hits.clear();
  list.replaceChildren();
  extend();
}

// The history entry holds the one state, from which a reload or Back sets both the controls and the list.
function change() {
  history.replaceState({ controls: Object.fromEntries(new FormData(form)), correction }, "");
  update();
  if (section.getBoundingClientRect().top < 0) section.scrollIntoView();
}

function checkOnly(value) {
  form.querySelectorAll("[name=show]").forEach((radio) => (radio.checked = radio.value === value));
}

function restore() {
  if (history.state) {
    const { search, show, order } = history.state.controls;
    form.elements.search.value = search;
    form.elements.order.value = order;
    checkOnly(show);
    correction = history.state.correction in corrections ? history.state.correction : -1;
  }
  update();
}

// One correction's segments are not "All", so that choice is cleared while they are shown.
function chooseCorrection(index) {
  correction = index;
  checkOnly(index < 0 && "all");
  change();
}

CSS.highlights.set("hit", hits);
buttons.forEach((button, index) =>
  button.addEventListener("click", () => {
    chooseCorrection(correction === index ? -1 : index);
    section.scrollIntoView();
  }),
);
form.elements.correction.addEventListener("click", () => chooseCorrection(-1));
form.addEventListener("input", ({ target }) => (target.name === "show" && target.value === "all" ? chooseCorrection(-1) : change()));
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", extend);
restore();
