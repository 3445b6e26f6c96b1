// One segment on the page. Users' text enters only as text nodes, so it is never read as HTML.

const SURE = 0.9;
const UNSURE = 0.7;
const ADVICE = ["conflict", "length", "width"];
const ORIGINS = {
  source: "Copied",
  engine: "Machine translation",
  model: "Post-edited",
  corrections: "Corrected as before",
};
const template = document.getElementById("card").content.firstElementChild;

export const isUntouched = (segment) => !segment.confirmed && segment.text === (segment.draft?.text ?? "");

// Whether a text may leave the page without its warnings. The user's own text always may.
export function isSafe(segment) {
  const failures = segment.draft?.warnings.filter((warning) => !ADVICE.includes(warning.kind)) ?? [];
  return !isUntouched(segment) || !failures.length || segment.text === segment.task.target;
}

// Higher is riskier. A fluent draft with a warning comes before an empty one, which nobody can overlook.
export function risk({ draft, confirmed }) {
  if (confirmed || !draft) return -1;
  const doubt = 1 - (draft.confidence ?? UNSURE);
  return draft.warnings.length ? 2 + doubt : draft.origin === "none" ? 1.5 : doubt;
}

function origin({ task, draft }) {
  if (task.is_mt === false) return "Draft in the file";
  if (draft.unchecked) return "Not checked by the model";
  if (draft.origin === "memory") {
    const score = Math.floor(draft.match.score);
    return score === 100 ? "Exact match" : `${score}% match${draft.text === draft.match.target ? "" : ", repaired"}`;
  }
  return draft.text === task.target ? "Your MT, unchanged" : ORIGINS[draft.origin];
}

// The badge's words and its colour.
function verdict(segment) {
  const { draft } = segment;
  if (segment.confirmed) return ["Confirmed", "done"];
  if (!isUntouched(segment)) return ["Edited, not confirmed", ""];
  if (draft.origin === "none") return ["No translation", "warn"];
  const label = origin(segment);
  if (draft.warnings.length) return [`${label} · check the warning`, "bad"];
  if (draft.confidence === 1) return [label, "good"];
  if (draft.confidence === null || draft.unchecked) return [label, ""];
  if (draft.confidence >= SURE) return [`${label} · likely right`, "fair"];
  return draft.confidence >= UNSURE ? [`${label} · expect some edits`, ""] : [`${label} · expect many edits`, "warn"];
}

export function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

// `layers` has the spans for each tag. They count code points, as the server does.
function marked(text, layers) {
  const characters = Array.from(text);
  const cuts = [...new Set([0, characters.length, ...Object.values(layers).flat(2)])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const tags = Object.keys(layers).filter((tag) => layers[tag].some(([from, to]) => from <= start && end <= to));
    return tags.reduce((inner, tag) => element(tag, inner), characters.slice(start, end).join(""));
  });
}

// The spans of a diff's changes, in its old text (side 0) or its new one (side 1).
function changes(diff, side) {
  const spans = [];
  let position = 0;
  for (const part of diff) {
    const length = Array.from(Array.isArray(part) ? part[side] : part).length;
    if (Array.isArray(part) && length) spans.push([position, position + length]);
    position += length;
  }
  return spans;
}

export function showVerdict(card, segment) {
  const [label, tone] = verdict(segment);
  card.querySelector(".badge").textContent = label;
  card.dataset.tone = tone;
  card.querySelector(".confirm").disabled = segment.confirmed;
  card.querySelector(".warnings").hidden = segment.confirmed;
}

export function drawCard(segment) {
  const { task, draft } = segment;
  const card = template.cloneNode(true);
  const fill = (selector, ...children) => card.querySelector(selector).append(...children);
  const warnings = segment.confirmed ? [] : draft.warnings;
  const spans = (side) => warnings.flatMap((warning) => warning[side]);
  card.dataset.number = segment.number;
  fill(".number", segment.number);
  fill(".context", [task.context, task.plural != null && `plural form ${task.plural}`].filter(Boolean).join(" · "));
  fill(".source", ...marked(task.source, { ins: changes(draft.source_diff, 1), mark: spans("source_spans") }));

  // Where a word is missing, no part of the target is to blame, so all of it is marked.
  const whole = warnings.length ? [[0, Array.from(segment.text).length]] : [];
  const places = spans("target_spans").length ? spans("target_spans") : whole;
  fill(".target", ...marked(segment.text, { mark: isUntouched(segment) ? places : [] }));

  const notes = [...warnings.map((warning) => warning.message), draft.unchecked].filter(Boolean);
  fill(".warnings", ...notes.map((note) => element("li", note)));
  if (draft.match && draft.match.source !== task.source) {
    fill(".old-source", ...marked(draft.match.source, { del: changes(draft.source_diff, 0) }));
    fill(".old-target", draft.match.target);
  } else {
    card.querySelector(".match").remove();
  }
  showVerdict(card, segment);
  return card;
}
