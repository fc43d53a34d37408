// The form that both views share. It offers only what this server can run.

import * as compare from "./compare.js";
import { api, byId, element } from "./shared.js";
import * as write from "./write.js";

const form = byId("form");
const view = () => (location.hash === "#compare" ? "compare" : "write");
let listing = { systems: [] };
let limits = {};

const able = (command) => listing.systems.filter(({ can }) => can.includes(command));
// The paper's systems and its baselines are for comparing.
const writers = (command) => able(command).filter(({ name, can }) => name === listing.default || can.includes("detect") || can.includes("tone"));

function offerDirections() {
  for (const radio of form.elements.direction) radio.parentElement.hidden = !able(radio.value).length;
  const { value: direction } = form.elements.direction;
  const names = writers(direction).map(({ name }) => name);
  const chosen = [byId("writer").value, listing.default].find((name) => names.includes(name));
  byId("writer").replaceChildren(...names.map((name) => element("option", { selected: name === chosen }, name)));
  byId("submit").textContent = form.querySelector("[name=direction]:checked").parentElement.textContent.trim();
  compare.offer(able(direction), listing.default);
  offerTones();
}

function offerTones() {
  const { value: direction } = form.elements.direction;
  const writer = listing.systems.find(({ name }) => name === byId("writer").value);
  const toned = writers(direction).find(({ can }) => can.includes("tone"));
  byId("about").textContent = writer?.summary ?? "";
  byId("tones").disabled = direction === "interpret" || !writer?.can.includes("tone");
  const cure = toned ? `Choose the writer ${toned.name}.` : "Install the “large” extra and restart the server.";
  const why = direction === "interpret" ? "Only sarcasm has a tone." : `This writer has one tone. ${cure}`;
  byId("tone-hint").textContent = byId("tones").disabled ? why : "";
}

function showView() {
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== view();
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view()}` ? "page" : null;
  byId("problem").textContent = "";
}

function submit() {
  const [direction, text] = [form.elements.direction.value, byId("text").value];
  if (!text.trim()) throw new Error("Type a message first.");
  if (view() === "compare") return compare.run(direction, text);
  if (text.split("\n").filter((line) => line.trim()).length > limits.texts) {
    throw new Error(`That is over ${limits.texts} lines. Paste fewer at once.`);
  }
  const tone = byId("tones").disabled ? "" : form.elements.tone.value;
  return write.run(direction, text, { system: byId("writer").value || listing.default, ...(tone && { tone }) });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  byId("problem").textContent = "";
  try {
    submit();
  } catch (error) {
    byId("problem").textContent = error.message;
  }
});
form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) byId("submit").click();
});
form.addEventListener("change", ({ target }) => (target.name === "direction" ? offerDirections() : offerTones()));
addEventListener("hashchange", showView);

showView();
try {
  [listing, { limits }] = await Promise.all([api("systems"), api("health")]);
  offerDirections();
  byId("submit").disabled = false;
} catch (error) {
  byId("problem").textContent = `${error.message} Then reload this page.`;
}
