// Asking the server, and saying so while it cannot be reached.
import { dialog, one } from "./dom.js";

/** @typedef {{ ok: boolean, url: string, text: string, page: Document }} Answer */

const PATIENCE = 60_000;
const FROM_A_PROXY = [502, 503, 504];

/**
 * With a body it is a POST. It gives null if there is no answer to use.
 * @param {string} url
 * @param {URLSearchParams | FormData} [body]
 * @returns {Promise<Answer | null>}
 */
export async function ask(url, body) {
  const request = { method: body ? "POST" : "GET", body, signal: AbortSignal.timeout(PATIENCE) };
  const response = await fetch(url, request).catch(() => null);
  const text = response && !FROM_A_PROXY.includes(response.status) ? await response.text().catch(() => null) : null;
  one("#offline").hidden = text !== null;
  if (!response || text === null) return null;
  const isSignedOut = response.status === 401 || new URL(response.url).pathname === "/signin";
  one("#signed-out").hidden = !isSignedOut;
  if (isSignedOut) return null;
  return { ok: response.ok, url: response.url, text, page: new DOMParser().parseFromString(text, "text/html") };
}

/**
 * The server may first want a yes, which is asked for in a dialog. It gives null for a no.
 * @param {string} url
 * @param {URLSearchParams | FormData} body
 */
export async function send(url, body) {
  const answer = await ask(url, body);
  const question = answer?.page.querySelector("#confirm > div");
  if (!question) return answer;
  const asking = dialog("#asking");
  one("div", asking).replaceChildren(question);
  asking.returnValue = "";
  asking.showModal();
  await new Promise((closed) => asking.addEventListener("close", closed, { once: true }));
  body.set("sure", "yes");
  return asking.returnValue === "yes" ? ask(url, body) : null;
}

/**
 * The piece of a page that was asked for, or why it was refused.
 * @param {Answer} answer
 */
export function pieceOf({ ok, page }) {
  if (ok) return [...page.body.childNodes];
  const trouble = page.querySelector("#trouble");
  trouble?.removeAttribute("id");
  return trouble ? [trouble] : [];
}

/**
 * For a refusal that came in place of the page.
 * @param {Answer} answer
 */
export function tellRefusal(answer) {
  one("#refused div").replaceChildren(...pieceOf(answer));
  dialog("#refused").showModal();
}
