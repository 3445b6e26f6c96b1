// What the page says at the foot of the window.

const error = document.getElementById("error");
const retry = document.getElementById("retry");
const status = document.getElementById("status");
const STATUS_MILLISECONDS = 5000;
let timer;

export function say(text) {
  status.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (status.textContent = ""), STATUS_MILLISECONDS);
}

// Runs an action, and shows its failure. One that `repeats` can be tried again from there.
export async function attempt(action, repeats = false) {
  error.hidden = true;
  try {
    await action();
  } catch (failure) {
    error.firstElementChild.textContent = failure.message;
    error.hidden = false;
    retry.hidden = !repeats;
    retry.onclick = () => attempt(action, repeats);
  }
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
