// What every page of the web does: it stays current, keeps drafts, sends forms in place, and opens the rulebook's entries.
import "/site.js";
import { dialog, input, on, one } from "./dom.js";
import { keepFields } from "./kept.js";
import { showPage, watchClosely } from "./live.js";
import { ask, send, tellRefusal } from "./server.js";

/**
 * With no new page to load, nothing that was typed is lost to an outage, and Back never sends it again.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
async function sendInPlace(form, submitter) {
  const body = new FormData(form, submitter);
  form.ariaBusy = "true";
  form.inert = true;
  const answer = await send(form.getAttribute("action") ?? "", body);
  form.ariaBusy = null;
  form.inert = false;
  submitter?.focus({ preventScroll: true });
  if (!answer) return;
  if (!answer.page.querySelector("#page[data-pulse]")) return tellRefusal(answer);
  if (answer.ok) form.reset();
  showPage(answer.page, true);
  if (answer.ok) history.replaceState(null, "", one("#page").dataset.here);
  if (form.dataset.keep && answer.ok) keepFields(form);
  document.querySelector("#trouble, #notice, #write #state")?.scrollIntoView({ block: "nearest" });
  if (document.activeElement === document.body)
    (document.getElementById("send") ?? one("#main")).focus({ preventScroll: true });
  watchClosely();
}

on("submit", "form[data-in-place]", (form, event) => {
  event.preventDefault();
  if (form instanceof HTMLFormElement && !form.ariaBusy) sendInPlace(form, event.submitter);
});

/** @type {Map<string, Document>} */
const rulebooks = new Map();

on("click", "a.term", async (link, event) => {
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const book = rulebooks.get(link.pathname) ?? (await ask(link.pathname))?.page;
  if (!book) return;
  const entry = book.getElementById(decodeURIComponent(link.hash.slice(1)));
  if (!entry) return location.assign(link.href);
  rulebooks.set(link.pathname, book);
  one("#entry > div").replaceChildren(...entry.cloneNode(true).childNodes);
  one("#entry a.button").setAttribute("href", link.href);
  dialog("#entry").showModal();
});

const DOUBLE_TAP = { milliseconds: 450, pixels: 24 };
let lastTap = { at: -Infinity, x: 0, y: 0, control: /** @type {Element | null} */ (null) };

// The second half of a double tap must not press whatever the first has uncovered.
document.addEventListener(
  "click",
  (event) => {
    if (!event.detail || !(event.target instanceof Element)) return;
    const [first, control] = [lastTap, event.target.closest("button, a")];
    lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY, control };
    const isNear = Math.hypot(event.clientX - first.x, event.clientY - first.y) < DOUBLE_TAP.pixels;
    if (!control || control === first.control || !isNear || lastTap.at - first.at > DOUBLE_TAP.milliseconds) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);

// A command's example goes into the box, on a line of its own. One that says who reads the post goes above all of it.
on("click", "[data-example]", (button) => {
  if (!document.getElementById("write")) return;
  const box = input("#write textarea");
  const [typed, { example = "", above }] = [box.value.trimEnd(), button.dataset];
  if (above === undefined) box.value = [typed, example].filter(Boolean).join("\n");
  else if (typed.split("\n")[0] !== example) box.value = `${example}\n${typed}`;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus();
});

// A guess takes the place of what was typed.
on("click", "[data-fix]", (button) => {
  const [box, { typed = "", fix = "" }] = [input("#write textarea"), button.dataset];
  box.value = box.value.replace(typed, () => fix);
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus();
  button.remove();
});

// A tap beside a dialog closes it.
on("click", "dialog", (shown, { target, clientX, clientY }) => {
  const { left, right, top, bottom } = shown.getBoundingClientRect();
  const isBeside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (target === shown && isBeside && shown instanceof HTMLDialogElement) shown.close();
});

// Back to the answer to a form would be a browser's error, so it leads to the form's own page.
const { instead } = one("#page").dataset;
if (instead) history.replaceState(null, "", instead);

// A reload does not tell again of what was done.
const address = new URL(location.href);
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}
