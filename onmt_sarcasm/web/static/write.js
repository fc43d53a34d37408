// The first view: one answer, to copy or to draw again.

import { api, asSentence, byId } from "./shared.js";

const VERSIONS_A_REQUEST = 5;

// The request whose answer is shown, the versions that were shown, and those that wait their turn.
let current = null;

function show(output, note = "", failed = false) {
  byId("output").textContent = output;
  Object.assign(byId("note"), { textContent: note, className: failed ? "error" : "quiet" });
  byId("copied").textContent = "";
  byId("copy").disabled = byId("another").disabled = !output;
}

/** Return each version of the whole text. A line that was not rewritten stays as it was typed. */
function versions(lines, results) {
  const count = Math.max(...results.map(({ status, alternatives }) => (status === "ok" ? 1 + alternatives.length : 0)));
  return Array.from({ length: count }, (_, version) => {
    const made = results.map(({ status, input, output, alternatives }) => {
      const own = status === "ok" ? [output, ...alternatives] : [input];
      return own[version % own.length];
    });
    return lines.map((line) => (line.trim() ? made.shift() : line)).join("\n");
  });
}

function notes(results) {
  const left = results.filter(({ status }) => status !== "ok");
  if (results.length === 1) return left.map(({ reason }) => `No answer: ${reason}.`).join("");
  return left.map(({ input, reason }) => `“${input.slice(0, 40)}” is left as it was: ${reason}.`).join("\n");
}

/** Show the next version that has not been shown. A later request cancels this one. */
async function next(asked, n) {
  byId("answer").ariaBusy = "true";
  Object.assign(byId("note"), { textContent: "Working… A writer loads on first use.", className: "quiet" });
  let failure = null;
  if (!asked.waiting.length) {
    try {
      const { results } = await api(asked.direction, { ...asked.body, n, seed: asked.seed }, asked.stop.signal);
      asked.waiting = versions(asked.lines, results).filter((version) => !asked.shown.includes(version));
      asked.note = notes(results);
      if (n > 1) asked.seed += 1;
    } catch (error) {
      failure = error.message;
    }
  }
  if (asked !== current) return;
  const spent = asked.shown.length && !asked.waiting.length;
  if (asked.waiting.length) asked.shown.push(asked.waiting.shift());
  const note = failure ?? (spent ? "It found no new version. Ask again, or reword the message." : asked.note);
  show(asked.shown.at(-1) ?? "", asSentence(note), failure !== null);
  byId("answer").ariaBusy = "false";
}

export function run(direction, text, options) {
  const lines = direction === "reply" ? [text] : text.trim().split("\n");
  const body = { ...options, texts: lines.filter((line) => line.trim()) };
  current?.stop.abort();
  current = { direction, lines, body, seed: 0, shown: [], waiting: [], stop: new AbortController() };
  show("");
  next(current, 1);
}

byId("another").addEventListener("click", () => byId("answer").ariaBusy === "true" || next(current, VERSIONS_A_REQUEST));

byId("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(byId("output").textContent);
    byId("copied").textContent = "Copied.";
  } catch {
    // A browser lends its clipboard only to localhost and HTTPS.
    getSelection().selectAllChildren(byId("output"));
    byId("copied").textContent = "Selected. Press Ctrl+C to copy it.";
  }
});
