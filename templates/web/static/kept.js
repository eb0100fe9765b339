// Drafts, kept in this browser and shared by its tabs. Signing out clears them.
import { all, on } from "./dom.js";
import { isEdited } from "./live.js";

/** @param {string} key */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value null forgets it
 */
export function keep(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full or switched off, so the draft lasts only as long as its page.
  }
}

/**
 * @param {Element} holder
 * @returns {HTMLInputElement[]}
 */
const fieldsOf = (holder) => all("textarea, select, input:not([type=file], [name=once])", holder);

/** @param {HTMLElement} holder */
function markEdits(holder) {
  holder.toggleAttribute("data-edited", all("textarea, select, input", holder).some(isEdited));
}

/**
 * All the fields within an element that has `data-keep`.
 * @param {HTMLElement} holder
 */
export function keepFields(holder) {
  const fields = fieldsOf(holder);
  const values = fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
  keep(holder.dataset.keep ?? "", fields.some(isEdited) ? Object.fromEntries(values) : null);
  markEdits(holder);
}

/** @param {HTMLElement} holder */
function restoreFields(holder) {
  const values = recall(holder.dataset.keep ?? "");
  if (!values && holder instanceof HTMLFormElement) holder.reset();
  for (const field of fieldsOf(holder).filter(({ name }) => values && name in values)) {
    if (field.type === "checkbox") field.checked = values[field.name];
    else field.value = values[field.name];
  }
  markEdits(holder);
}

on("input", "[data-keep]", keepFields);
addEventListener("storage", ({ key }) => {
  for (const holder of all("[data-keep]")) if (holder.dataset.keep === key) restoreFields(holder);
});
// What was typed before this script came is newer than what was kept.
for (const holder of all("[data-keep]")) (fieldsOf(holder).some(isEdited) ? keepFields : restoreFields)(holder);
