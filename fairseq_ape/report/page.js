"use strict";
// Users' text enters the page only as text nodes. Segments are drawn a page at a time.
const PAGE = 100;
const { labels, rows, corrections } = JSON.parse(document.getElementById("data").textContent);
const form = document.querySelector("form");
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
  return (row.text ??= texts().join("\n").toLowerCase());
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

function extend() {
  list.append(...found.slice(list.children.length, list.children.length + PAGE).map(draw));
  more.hidden = list.children.length >= found.length;
}

function update() {
  const { search, show, order } = form.elements;
  const [wanted, key] = [search.value.toLowerCase(), ORDERS[order.value]];
  found = (correction < 0 ? rows : corrections[correction].map((index) => rows[index]))
    .filter(FILTERS[show.value])
    .filter((row) => !wanted || searchable(row).includes(wanted))
    .sort((one, other) => key(one) - key(other));
  buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === correction));
  const having = correction < 0 ? "" : ` with “${buttons[correction].textContent}”`;
  form.querySelector("output").value = `${found.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}${having}`;
  list.replaceChildren();
  extend();
}

rows.forEach((row, index) => (row.line = index + 1));
buttons.forEach((button, index) =>
  button.addEventListener("click", () => {
    correction = correction === index ? -1 : index;
    update();
    form.scrollIntoView({ block: "center" });
  }),
);
form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", extend);
update();
