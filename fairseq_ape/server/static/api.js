// Requests to the server. Each failure becomes a sentence that says what to do.

const keyField = document.getElementById("key");

async function post(path, body) {
  const isForm = body instanceof FormData;
  const headers = isForm ? {} : { "Content-Type": "application/json" };
  if (keyField) headers.Authorization = `Bearer ${key()}`;
  let response;
  try {
    response = await fetch(path, { method: "POST", headers, body: isForm ? body : JSON.stringify(body) });
  } catch {
    throw new Error("The server does not answer. Check that it is running. Your work is kept in this browser.");
  }
  if (response.ok) return response;
  if (response.status === 403 && keyField) throw new Error("The server refuses this API key. Enter the right one above.");
  const answer = await response.json().catch(() => ({ error: "the server is busy. Try again in a moment" }));
  throw new Error(`That did not work: ${answer.error}.`);
}

function key() {
  const text = keyField.value.trim();
  if (!text) throw new Error("This server needs an API key. Enter it above.");
  if (/[^ -~]/.test(text)) {
    throw new Error("The API key has a character that no key can have, such as a curly quote. Paste it again without.");
  }
  return text;
}

function withFile(file) {
  const form = new FormData();
  form.append("file", new Blob([file.bytes]), file.name);
  return form;
}

export async function openJob(file) {
  return (await post("review/open", withFile(file))).json();
}

export async function draft(tasks) {
  return (await post("review/draft", tasks)).json();
}

// Refused if the text lacks the source's tags. A server that learns takes it into its memory.
export async function confirm({ task, text, draft }) {
  await post("review/confirm", { task, text, mt: draft.mt });
}

export async function saveJob(file, segments) {
  const form = withFile(file);
  const outcomes = segments.map(({ text, confirmed, draft }) => ({ text, confirmed, draft }));
  form.append("outcomes", new Blob([JSON.stringify(outcomes)]));
  return (await post("review/save", form)).blob();
}
