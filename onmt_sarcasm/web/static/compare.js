// The second view: several systems side by side, each with its stages.

import { api, asSentence, byId, element } from "./shared.js";

const STAGES = {
  attention: "Neutralizer's attention",
  neutral: "Neutral words",
  positive: "Positive sentence",
  situation: "Negative situation",
  keywords: "Synthesizer's keywords",
};

const isWeighted = (pair) => Array.isArray(pair) && pair.length === 2 && typeof pair[1] === "number";
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

function shadedWords(pairs) {
  const heaviest = Math.max(...pairs.map(([, weight]) => weight)) || 1;
  return pairs.flatMap(([word, weight]) => {
    const node = element("span", { className: "word" }, word, element("small", {}, weight.toFixed(2)));
    node.style.setProperty("--share", weight / heaviest);
    return [node, " "];
  });
}

function stageValue(stage, value) {
  if (value === null || value?.length === 0) return [element("span", { className: "quiet" }, "(none)")];
  if (!Array.isArray(value)) return [asText(value)];
  if (stage === "attention" && value.every(isWeighted)) return shadedWords(value);
  return [element("ul", {}, ...value.map((part) => element("li", {}, asText(part))))];
}

function describe({ status, output, reason, trace }) {
  const outcome =
    status === "ok"
      ? element("p", { className: "sentence" }, output)
      : element("p", { className: status === "failed" ? "error" : "quiet" }, `${asSentence(status)}: ${reason}`);
  const inOrder = new Set([...Object.keys(STAGES).filter((stage) => stage in trace), ...Object.keys(trace)]);
  const stages = [...inOrder].flatMap((stage) => [
    element("dt", {}, Object.hasOwn(STAGES, stage) ? STAGES[stage] : asSentence(stage.replaceAll("_", " "))),
    element("dd", {}, ...stageValue(stage, trace[stage])),
  ]);
  return [outcome, element("dl", {}, ...stages)];
}

/** Return a card that fills itself in, so that a slow system holds up no other card. */
function resultCard(direction, request) {
  const waiting = element("p", { className: "quiet" }, "Working… A system loads on first use.");
  const card = element("article", { className: "card stack", ariaBusy: "true" });
  card.append(element("h2", {}, request.system), waiting);
  api(direction, request)
    .then((result) => waiting.replaceWith(...describe(result)))
    .catch((error) => waiting.replaceWith(element("p", { className: "error" }, error.message)))
    .finally(() => (card.ariaBusy = "false"));
  return card;
}

const ticked = () => [...byId("systems").querySelectorAll(":checked")].map((box) => box.value);

export function offer(systems, preferred) {
  const kept = ticked().filter((name) => systems.some((system) => system.name === name));
  const choices = systems.map(({ name, summary }) =>
    element(
      "label",
      {},
      element("input", { type: "checkbox", value: name, checked: (kept.length ? kept : [preferred]).includes(name) }),
      element("span", {}, name, element("small", { className: "quiet" }, summary)),
    ),
  );
  byId("systems").replaceChildren(...choices);
}

export function run(direction, text) {
  const seed = Number(byId("seed").value);
  if (!Number.isSafeInteger(seed)) throw new Error("The seed is not a whole number. Type one, such as 0.");
  if (!ticked().length) throw new Error("Pick at least one system.");
  byId("results").replaceChildren(...ticked().map((system) => resultCard(direction, { text, seed, system })));
  byId("results").scrollIntoView({ block: "nearest" });
}
