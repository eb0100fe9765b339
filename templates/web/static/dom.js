// Finding and copying elements, with their types. All that a player reads is in the pages' templates.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {T[]}
 */
export function all(selector, within = document) {
  return /** @type {T[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * One that the page always has.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {T}
 */
export function one(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/** @param {string} selector */
export const dialog = (selector) => /** @type {HTMLDialogElement} */ (one(selector));

/** @param {string} selector @param {ParentNode} within */
export const input = (selector, within = document) => /** @type {HTMLInputElement} */ (one(selector, within));

/**
 * A copy of a <template>, with text in each of its slots.
 * @param {string} name
 * @param {Record<string, string | number>} slots
 */
export function copyOf(name, slots = {}) {
  const template = /** @type {HTMLTemplateElement} */ (one(`#${name}-template`));
  const copy = one("*", document.importNode(template.content, true));
  for (const [slot, text] of Object.entries(slots)) {
    for (const holder of all(`[data-slot="${slot}"]`, copy)) holder.textContent = String(text);
  }
  return copy;
}

/**
 * It also works for elements that come later.
 * @template {keyof DocumentEventMap} K
 * @param {K} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[K]) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(/** @type {HTMLElement} */ (element), event);
  });
}
