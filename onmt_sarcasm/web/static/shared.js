// What this page and the rating page share.

export const byId = (id) => document.getElementById(id);

/** Make an element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const asSentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** GET a route, or POST `body` to it. An error has a message fit to show. */
export async function api(route, body, signal) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal };
  let response, answer;
  try {
    response = await fetch(`api/${route}`, body ? post : {});
    answer = await response.json();
  } catch {
    throw new Error("The server did not answer. Check that it is still running.");
  }
  if (!response.ok) throw new Error(asSentence(answer.error));
  return answer;
}
