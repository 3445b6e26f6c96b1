"use strict";

const form = document.querySelector("form");
const button = form.querySelector("button");
const error = document.getElementById("error");
const results = document.getElementById("results");

// Strings become text nodes, so a segment is never read as HTML.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className, dir: "auto" });
  node.append(...children);
  return node;
}

function changes(diff) {
  const marked = (tag, text) => (text ? [element(tag, "", text)] : []);
  return diff.flatMap((part) =>
    typeof part === "string" ? [part] : [...marked("del", part[0]), ...marked("ins", part[1])],
  );
}

function card(source, segment, [label, tone], rows = []) {
  const changed = segment.diff.some((part) => typeof part !== "string");
  const facts = [
    ["Source", source],
    ...rows,
    ...(changed ? [["Changes", ...changes(segment.diff)]] : []),
    ...segment.warnings.map((warning) => ["Warning", warning.message]),
  ];
  return element(
    "li",
    "",
    element("span", `badge ${segment.warnings.length ? "warn" : tone}`, label),
    element("p", "text", segment.text),
    element("dl", "", ...facts.flatMap(([name, ...value]) => [element("dt", "", name), element("dd", "", ...value)])),
  );
}

async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (form.key) headers.Authorization = `Bearer ${form.key.value}`;
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer.segments;
}

const lines = (field) => field.value.split("\n").filter((line) => line.trim());

async function edit(sources) {
  const mt = lines(form.mt);
  if (mt.length !== sources.length) {
    throw new Error(`Lines of source: ${sources.length}. Lines of machine translation: ${mt.length}. They must match.`);
  }
  const segments = await post("edit", { segments: sources.map((source, i) => ({ source, mt: mt[i] })) });
  return segments.map((each, i) => card(sources[i], each, each.changed ? ["Edited", "good"] : ["Unchanged", ""]));
}

async function translate(sources) {
  return (await post("pretranslate", { sources })).map((each, i) => {
    if (each.origin === "none" && each.confidence === 1) return card(sources[i], each, ["Copied", ""]);
    if (each.origin === "none") return card(sources[i], each, ["No match: not translated", "warn"]);
    if (each.origin === "engine") return card(sources[i], each, ["Machine translation", ""]);
    const rows = each.match.source === sources[i] ? [] : [["In memory", each.match.source]];
    return card(sources[i], each, [`${Math.floor(each.match.score)}% match`, "good"], rows);
  });
}

function showTask() {
  const editing = form.task.value === "edit";
  document.getElementById("mt").hidden = form.mt.disabled = !editing;
  button.textContent = editing ? "Post-edit" : "Translate";
}

form.addEventListener("change", showTask);
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !button.disabled) form.requestSubmit();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = error.hidden = true;
  try {
    results.replaceChildren(...(await (form.task.value === "edit" ? edit : translate)(lines(form.source))));
  } catch (failure) {
    results.replaceChildren();
    Object.assign(error, { textContent: failure.message, hidden: false });
  }
  button.disabled = false;
});
showTask();
