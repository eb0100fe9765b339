// Keeps a page current. It asks for a stamp now and then, and fetches the page again when that has changed.
import { all, one } from "./dom.js";
import { ask } from "./server.js";
import { Idiomorph } from "./vendor/idiomorph.js";

const SOONEST = 1_000;
const LATEST = 8_000;
let pause = SOONEST;
let timer = 0;
let isLooking = false;

/** @param {Node} field */
export function isEdited(field) {
  if (field instanceof HTMLSelectElement) {
    const usual = [...field.options].findIndex((option) => option.defaultSelected);
    return field.selectedIndex !== Math.max(usual, 0);
  }
  if (field instanceof HTMLInputElement && ["checkbox", "radio"].includes(field.type)) {
    return field.checked !== field.defaultChecked;
  }
  const isTyped = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  return isTyped && field.value !== field.defaultValue;
}

/**
 * A form that is being filled in keeps its hidden fields, which say what it was begun on.
 * @param {Node} field
 */
function isBasis(field) {
  return (
    field instanceof HTMLInputElement && field.type === "hidden" && [...(field.form?.elements ?? [])].some(isEdited)
  );
}

/**
 * Makes an element like a fresh copy. Typing, open folds, the zoom and all that is marked `data-own` stay as they are.
 * @param {Element} old
 * @param {Element} fresh
 * @param {boolean} isAnswer to something that the reader did, so that earlier notices go
 */
export function morph(old, fresh, isAnswer) {
  const focused = document.activeElement;
  const top = focused?.matches("textarea, input") ? focused.getBoundingClientRect().top : null;
  /** @param {Node} node */
  const isNotice = (node) => !isAnswer && node instanceof Element && node.matches("#notice, #trouble");
  for (const element of all("[autofocus]", fresh)) element.removeAttribute("autofocus");
  Idiomorph.morph(old, fresh, {
    callbacks: {
      beforeNodeMorphed(node, next) {
        if (node instanceof HTMLDetailsElement && next instanceof HTMLDetailsElement) next.open = node.open;
        const isOwn = node instanceof Element && node.hasAttribute("data-own");
        return !(isOwn || isEdited(node) || (!isAnswer && isBasis(node)));
      },
      beforeNodeRemoved: (node) => !isNotice(node),
      beforeAttributeUpdated: (name) => !["style", "data-edited"].includes(name),
    },
  });
  if (top !== null && focused?.isConnected) scrollBy(0, focused.getBoundingClientRect().top - top);
}

/**
 * @param {Document} fresh
 * @param {boolean} isAnswer
 */
export function showPage(fresh, isAnswer) {
  const [old, next] = [one("#page"), one("#page", fresh)];
  if (old.dataset.page !== next.dataset.page) return location.assign(next.dataset.here ?? location.pathname);
  morph(old, next, isAnswer);
  document.title = fresh.title;
}

/** A page that fetches itself, as the table does, cancels the event "pulse". */
async function look() {
  const { pulse = "", here = "" } = one("#page").dataset;
  const answer = await ask(pulse);
  if (!answer?.ok) return;
  const { stamp, left } = JSON.parse(answer.text);
  if (left) document.getElementById("left")?.replaceChildren(left);
  const known = one("#page").dataset.stamp;
  const isOurs = document.dispatchEvent(new CustomEvent("pulse", { cancelable: true, detail: stamp !== known }));
  if (!isOurs || stamp === known || document.querySelector("form[aria-busy=true]")) return;
  const fresh = await ask(here);
  if (fresh?.ok && one("#page").dataset.stamp === known) showPage(fresh.page, false);
}

async function watch() {
  clearTimeout(timer);
  if (document.hidden || isLooking || !one("#page").dataset.pulse) return;
  isLooking = true;
  try {
    await look();
  } finally {
    isLooking = false;
    pause = Math.min(LATEST, pause * 1.3);
    timer = setTimeout(watch, pause);
  }
}

/** News is likeliest just after the reader has acted. */
export function watchClosely() {
  clearTimeout(timer);
  pause = SOONEST;
  timer = setTimeout(watch, pause);
}

document.addEventListener("visibilitychange", watch);
addEventListener("online", watch);
watchClosely();
