import { api, byId, element } from "./shared.js";

const RETRY_MILLISECONDS = 1000;
const REFRESH_MILLISECONDS = 2000;

let study, rater, items, position;
let given = 0;
const answers = new Map();
const unsent = [];

const slot = (rewrite, question) => `${rewrite} ${question}`;
const slots = ({ rewrites, questions }) => rewrites.flatMap(({ id }) => questions.map(({ name }) => slot(id, name)));
const unanswered = (item) => slots(item).filter((name) => !answers.has(name)).length;
const firstUnanswered = () => items.findIndex(unanswered);

function showStatus(problem = "") {
  const total = items.flatMap(slots).length;
  const done = answers.size === total;
  const saved = `Saved: ${answers.size} of ${total} answers from ${rater}.${done ? " That is all. Thank you!" : ""}`;
  byId("status").textContent = problem || (unsent.length ? "Saving…" : saved);
  byId("status").className = problem ? "error" : "quiet";
  byId("unanswered").disabled = done;
}

/** Send answers one at a time, so that a changed answer lands last, and keep each until the server has it. */
async function send() {
  while (unsent.length) {
    try {
      await api("answers", unsent[0]);
      unsent.shift();
      showStatus();
    } catch (error) {
      showStatus(`Not saved yet: ${unsent.length}. ${error.message} Keep this page open: it will try again.`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}

function answer(rewrite, question, value) {
  answers.set(slot(rewrite, question), value);
  given += 1;
  if (unsent.push({ study, rater, rewrite, question, value }) === 1) {
    showStatus();
    send();
  }
}

function remember(saved) {
  answers.clear();
  for (const { rewrite, question, value } of saved) answers.set(slot(rewrite, question), value);
}

/** Show what is stored, which another tab or an import may have changed. */
async function refresh() {
  const before = given;
  if (!items || unsent.length || document.hidden) return;
  try {
    const saved = await api(`saved?${new URLSearchParams({ study, rater })}`);
    if (given !== before) return;
    remember(saved.answers);
  } catch (error) {
    if (!unsent.length) showStatus(error.message);
    return;
  }
  for (const input of byId("rewrites").querySelectorAll("input")) {
    input.checked = answers.get(input.name) === Number(input.value);
  }
  showStatus();
}

function questionField(rewrite, question, rewrites) {
  const name = slot(rewrite.id, question.name);
  const choices = question.choices.map((value) => {
    const input = element("input", { type: "radio", name, value, checked: answers.get(name) === value });
    // A click counts on a choice that already shows as made, since another tab may have changed it since.
    input.addEventListener("click", () => answer(rewrite.id, question.name, value));
    return element("label", { className: "choice" }, input, question.kind === "binary" ? ["No", "Yes"][value] : value);
  });
  const ends = question.kind === "binary" ? "" : question.ends;
  const legend = element("legend", {}, question.text, element("small", { className: "quiet" }, ends));
  // Where the other rewrites' cards are off the screen, they must still be at hand to rank against.
  const others = question.kind === "rank" ? rewrites.filter((other) => other !== rewrite) : [];
  const rivals = others.map(({ text }) => element("p", { className: "quiet rival" }, text));
  return element("fieldset", {}, legend, ...rivals, element("div", { className: "row" }, ...choices));
}

function show(index, notice = "") {
  position = index;
  byId("notice").textContent = notice;
  const { context, source, rewrites, questions } = items[index];
  byId("position").textContent = `Original ${index + 1} of ${items.length}`;
  byId("context").textContent = context;
  byId("source").textContent = source;
  const cards = rewrites.map((rewrite) =>
    element(
      "article",
      { className: "card stack" },
      element("h3", { className: "sentence" }, rewrite.text),
      ...questions.map((question) => questionField(rewrite, question, rewrites)),
    ),
  );
  byId("rewrites").replaceChildren(...cards);
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === items.length - 1;
  byId("position").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Open the study for a rater. After a reload, `expected` is the study that this tab had. */
async function start(name, expected) {
  let found;
  try {
    found = await api(`items?${new URLSearchParams({ rater: name })}`);
  } catch (error) {
    byId("problem").textContent = error.message;
    return;
  }
  if (expected && expected !== found.study) return;
  [study, rater, items] = [found.study, name, found.items];
  history.replaceState({ study, rater }, "");
  remember(found.answers);
  byId("synthetic").hidden = !found.synthetic;
  byId("start").hidden = true;
  byId("study").hidden = false;
  const fresh = `“${rater}” is a new name here. If you have rated before, choose “Change name” and check the spelling.`;
  show(Math.max(firstUnanswered(), 0), answers.size ? "" : fresh);
  showStatus();
}

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  start(byId("rater").value.trim());
});
if (history.state && performance.getEntriesByType("navigation")[0]?.type !== "navigate") {
  start(history.state.rater, history.state.study);
}

byId("change").addEventListener("click", () => {
  history.replaceState(null, "");
  location.reload();
});
byId("previous").addEventListener("click", () => show(position - 1));
byId("next").addEventListener("click", () => {
  const left = unanswered(items[position]);
  const skipped = `Original ${position + 1} still has unanswered questions: ${left}. “Previous” goes back to it.`;
  show(position + 1, left ? skipped : "");
});
byId("unanswered").addEventListener("click", () => show(Math.max(firstUnanswered(), 0)));
addEventListener("beforeunload", (event) => {
  if (unsent.length) event.preventDefault();
});
addEventListener("focus", refresh);
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, REFRESH_MILLISECONDS);
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--original", `${byId("original").offsetHeight}px`);
}).observe(byId("original"));
